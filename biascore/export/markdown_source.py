"""Where each character of a Markdown file's text stands in its source."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from biascore.text.formats.looks import raised
from biascore.text.spans import Span

LINE_END = r"(?:\r\n|\r|\n)"
# The marks of quotations, lists, footnotes and headings.
PREFIX = r"(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t\u00a0]|\[\^[^\]\s]+\]:)*(?:#{1,6}[ \t\u00a0]+)?"
_LINE_PREFIX = re.compile(rf"(?:^|(?<=[\r\n])){PREFIX}")
_BRACKETED = r"\[(?:\\.|[^\[\]\\]|\[[^\[\]]*\])*\]"
_ADDRESS = (
    r"\(\s*(?:<[^<>\n]*>|(?:\\.|[^\s()\\]++|\([^\s()]*\))*+)(?:\s+(?:\"[^\"]*\"|'[^']*'))?\s*\)"
)
_TARGET = rf"(?:{_ADDRESS}|\[(?!\^)[^\[\]]*\])"
_MARKUP = re.compile(
    rf"""(?P<character>\\[!-/:-@\[-`{{-~]|&\#?\w{{1,32}};)
    |(?P<other>\[\^[^\]\s]+\]|!{_BRACKETED}{_TARGET}?|<!--.*?-->|<(?:img|br|hr)\b[^<>]*>
        |\{{(?:[\#:]|\{{[<%]|%)[^{{}}\n]*\}}\}}?|\[(?:[ xX]|![A-Z]+)\](?=\s)
        |<(?P<code>script|style)\b.*?</(?P=code)>)
    |(?P<close>\]{_TARGET}?|</[a-zA-Z][^<>]*>)
    |(?P<open>\[|<(?=[\w+.-]+[:@][^\s<>]+>)|<[a-zA-Z][\w-]*(?:\s[^<>]*)?/?>)
    |(?P<space>\\?[ \t]*{LINE_END}[ \t>]*|\s)
    |(?P<delimiter>\*+|_+|~~|`+)""",
    re.VERBOSE | re.DOTALL,
)
_WORD = re.compile("[A-Za-z]+")  # No change starts inside one.
_TITLE = re.compile(r"\s*\"?title\"?\s*[:=]\s*[\"']?", re.IGNORECASE)

Kind = Literal["text", "space", "open", "close", "other"]


@dataclass(eq=False, slots=True)
class Atom:
    """One word or other character of the text as the source spells it, or one piece of markup."""

    kind: Kind
    source: str
    offset: int  # In the text. Markup has the offset of the character after it.
    partner: "Atom | None" = None  # An opening mark and its closing one name each other.
    is_new: bool = False


@dataclass
class Passage:
    """A line of the text, which is a paragraph, heading, list item or cell of the source."""

    span: Span
    source: Span
    atoms: list[Atom]


def passages(source: str, text: str) -> Iterator[Passage]:
    """The reader puts each passage on the line where it starts in the source."""
    line_starts = [0, *(found.end() for found in re.finditer(LINE_END, source))]
    position = line = counted = 0
    for found in re.finditer(r"\S(?:[^\n\u2029]*\S)?", text):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        position = max(position, line_starts[min(line, len(line_starts) - 1)])
        for opening in (_LINE_PREFIX, _TITLE):
            skipped = opening.match(source, position)
            if skipped and not (skipped[0].strip() and found[0].startswith(skipped[0].strip())):
                position = skipped.end()
        passage = _passage(source, position, text, Span(*found.span()))
        position = passage.source.end
        yield passage


def _passage(source: str, position: int, text: str, span: Span) -> Passage:
    """Walk the source and the text together. Whatever the text lacks is markup."""
    atoms: list[Atom] = []
    opened: list[Atom] = []
    offset = span.start
    while position < len(source):
        if (word := _WORD.match(source, position)) and text.startswith(word[0], offset, span.end):
            atoms.append(Atom("text", word[0], offset))
            position, offset = word.end(), offset + len(word[0])
            continue
        found = _MARKUP.match(source, position)
        kind, spelling = (found.lastgroup, found[0]) if found else ("character", source[position])
        if spelling == ">" and opened and opened[-1].source == "<":
            kind = "close"
        elif kind == "space" and spelling[0] == "\\" == text[offset : offset + 1]:
            kind, spelling = "character", "\\"  # In code, this is no line break.
        if offset >= span.end and not (opened and kind in ("close", "delimiter", "other")):
            break
        meaning = spelling[1:] if spelling[1:] and spelling[0] == "\\" else html.unescape(spelling)
        if kind == "space" or (kind == "character" and meaning.isspace()):
            # Several spaces or a line end read as one space.
            is_first = offset < span.end and text[offset].isspace()
            atoms.append(Atom("space", spelling, offset if is_first else offset - 1))
            offset += is_first
        elif kind == "character" and text.startswith((meaning, raised(meaning)), offset, span.end):
            atoms.append(Atom("text", spelling, offset))
            offset += len(meaning)
        elif text.startswith(spelling.split()[0], offset, span.end):  # Only looks like markup.
            atoms.append(Atom("text", spelling := spelling[0], offset))
            offset += 1
        elif kind == "delimiter":
            can_close = bool(atoms) and atoms[-1].kind != "space"
            for mark in [spelling] if spelling[0] in "~`" else spelling:
                closes = can_close and bool(opened) and opened[-1].source == mark
                can_close = closes
                atoms.append(_paired(Atom("close" if closes else "open", mark, offset), opened))
        elif kind in ("open", "close"):
            atom = Atom("open" if kind == "open" else "close", spelling, offset)
            atoms.append(_paired(atom, opened))
        elif text[offset : offset + 1].isspace() and offset < span.end and kind == "character":
            offset += 1
            continue
        else:
            atoms.append(Atom("other", spelling, offset))
        position += len(spelling)
    for atom in opened:
        atom.kind = "other"
    starts = (i for i, atom in enumerate(atoms) if atom.kind in ("text", "open"))
    atoms = atoms[next(starts, len(atoms)) :]
    return Passage(span, Span(position - sum(len(atom.source) for atom in atoms), position), atoms)


def _paired(atom: Atom, opened: list[Atom]) -> Atom:
    if atom.kind == "open":
        opened.append(atom)
    elif opened:
        atom.partner = opened.pop()
        atom.partner.partner = atom
    else:
        atom.kind = "other"
    return atom
