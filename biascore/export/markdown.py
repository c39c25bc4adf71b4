"""A review as the Markdown file that it started from, changed only at the edits."""

import codecs
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from biascore.errors import InputError
from biascore.export.markdown_source import LINE_END, PREFIX, Atom, Passage, passages
from biascore.export.paragraphs import Join, Paragraph, Remove, Replace, inner_changes, steps
from biascore.review import Review
from biascore.text.changes import Change, apply_changes
from biascore.text.decoding import decode
from biascore.text.documents import read_document
from biascore.text.spans import Span, index_at

_ENCODINGS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
    "utf-8": codecs.BOM_UTF8,
}
_BREAK = re.compile(r"(?<!\s)\s*?[\r\n\u2029]\s*")
_JOINABLE_GAP = re.compile(rf"\\?\s*{PREFIX}|[\s>]*")
_REST_OF_LINE = re.compile(rf"[ \t#]*(?P<underline>{LINE_END}[ \t>]*(?:=+|-+)[ \t]*)?(?=[\r\n]|\Z)")
_FRONT_MATTER = re.compile(
    r"\s*(?:---|\+\+\+|\{)[ \t]*[\r\n].*?[\r\n](?:---|\+\+\+|\.\.\.|\})[ \t]*", re.DOTALL
)
_LINK = re.compile(r"\[|<a\s")
_HOLDS_NO_LINK = re.compile(r"[\[`]|<(?:a\s|$)")
_WHOLE = re.compile(r"[.!?][\"'”’)]*(?:\s|$)")
_WOULD_BE_MARKUP = re.compile(
    r"[\\*`]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|<(?=[a-zA-Z/!?])|&(?=#?\w+;)|(?<=\])[(\[:]|(?<=\[)\^"
)
_WOULD_START_BLOCK = re.compile(r"\d+(?=[.)](?:\s|$))|(?=[-+](?:\s|$)|#+(?:\s|$)|>|[-=]+$)")
_ENDS_STRING = {'"': r'["\\]', "'": "'", "": r": | #|^\W|:$"}
# Stands for a line that is to go.
_GONE = "\ufdd0"
_GONE_LINES = re.compile(rf"(?:^|(?<=\n)|(?<=\r)(?!\n))(?:[ \t>{_GONE}]*{LINE_END}|{_GONE}\Z)+")


def to_markdown(review: Review, original: bytes) -> bytes:
    """`original` is the Markdown file that the first draft was read from."""
    old, new = review.first_draft.text, review.report.text
    if read_document(original, "The original.md") != old:
        raise InputError(
            "That Markdown file is not the one that this review started from: its text differs. "
            "Choose the file that was first analysed, or export the revised text."
        )
    source = decode(original, "The original")
    edited = _encoded(_edited(source, old, inner_changes(old, new)), source, original)
    if _unspaced(read_document(edited, "The revised file.md")) != _unspaced(new):
        raise InputError(
            "These edits cannot be placed exactly in that Markdown file. Export the revised text."
        )
    return edited


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _encoded(edited: str, source: str, original: bytes) -> bytes:
    """In the original's encoding. Markdown has entities for what that cannot hold."""
    for encoding, mark in _ENCODINGS.items():
        if original.startswith(mark):
            return mark + edited.encode(encoding, "xmlcharrefreplace")
    return edited.encode("utf-8" if source.encode() == original else "cp1252", "xmlcharrefreplace")


def _edited(source: str, text: str, changes: list[Change]) -> str:
    found = list(passages(source, text))
    places = [_Place(source, passage) for passage in found]
    joinable = [
        bool(_JOINABLE_GAP.fullmatch(source, one.source.end, other.source.start))
        and "[^" not in source[one.source.end : other.source.start]
        for one, other in pairwise(found)
    ]
    paragraphs = [
        Paragraph(place.passage.span, joins, place.is_ordinary)
        for place, joins in zip(places, [*joinable, False], strict=True)
    ]
    edits: list[Change] = []
    replacements: dict[int, list[Replace]] = defaultdict(list)
    for step in steps(text, paragraphs, changes, _BREAK):
        if isinstance(step, Join):
            one, other = found[step.index : step.index + 2]
            edits.append(Change(one.source.end, other.source.start, ""))
        elif isinstance(step, Remove):
            edits += places[step.index].removal(text)
        else:
            replacements[step.index].append(step)
    for index, own in replacements.items():
        edits += places[index].rewriting(text, own)
    return _GONE_LINES.sub(_spacing_left, apply_changes(source, sorted(edits)))


def _spacing_left(lines: re.Match[str]) -> str:
    """Of the blank lines round those that go, one stretch stays: the least quoted."""
    if _GONE not in lines[0]:
        return lines[0]
    if lines.start() == 0 or lines.end() == len(lines.string):
        return ""
    stretches = filter(None, re.split(rf"{_GONE}{LINE_END}", lines[0]))
    return min(stretches, key=lambda stretch: stretch.count(">"), default="")


class _Place:
    """A passage with the marks round it, which say what kind of block it is."""

    def __init__(self, source: str, passage: Passage) -> None:
        self.source, self.passage = source, passage
        start, end = passage.source
        self.line_start = source.rfind("\n" if "\n" in source else "\r", 0, start) + 1
        self.prefix = source[self.line_start : start]
        self.rest = _REST_OF_LINE.match(source, end)
        self.starts_line = bool(re.fullmatch(PREFIX, self.prefix))
        self.is_heading = "#" in self.prefix or bool(self.rest and self.rest["underline"])
        self.is_ordinary = not self.prefix.strip() and not self.is_heading
        self.front_matter = None
        if self.prefix.lstrip(' \t"').lower().startswith("title"):
            self.front_matter = _FRONT_MATTER.match(source)

    def removal(self, text: str) -> Iterator[Change]:
        is_all_text = all(atom.kind != "other" for atom in self.passage.atoms)
        if self.starts_line and self.rest and is_all_text and "[^" not in self.prefix:
            yield Change(self.line_start, self.rest.end(), _GONE)
        else:
            yield from self.rewriting(text, [Replace(0, *self.passage.span, [""])])

    def rewriting(self, text: str, replacements: list[Replace]) -> Iterator[Change]:
        newline = found[0] if (found := re.search(LINE_END, self.source)) else "\n"
        if self.front_matter:
            yield from self._retitling(text, replacements, newline)
            return
        separator, span = self._separator(newline), self.passage.span
        first = replacements[0]
        if self.is_heading and self.starts_line and self.rest:
            # New paragraphs next to a heading go outside its marks.
            if first.parts[1:] and first.start == span.start and first.end < span.end:
                added = "".join(_escaped(part, True) + newline * 2 for part in first.parts[:-1])
                yield Change(self.line_start, self.line_start, added)
                replacements[0] = Replace(0, first.start, first.end, first.parts[-1:])
            if (last := replacements[-1]).parts[1:] and last.end == span.end:
                added = "".join(separator + _escaped(part, True) for part in last.parts[1:])
                yield Change(self.rest.end(), self.rest.end(), added)
                replacements[-1] = Replace(0, last.start, last.end, last.parts[:1])
        atoms = list(_replaced(self.passage.atoms, replacements, separator))
        # A link goes with its sentence, but outlives a change to its own words.
        cuts = [Span(r.start, r.end) for r in replacements if _WHOLE.search(text, r.start, r.end)]
        atoms = _tidied(_with_links_kept(atoms, cuts))
        breaks = [atom for atom in atoms if atom.kind == "other" and atom.source == separator]
        if breaks and self.is_heading and self.starts_line and self.rest:
            # The first part of a split heading keeps the closing marks or the underline.
            breaks[0].source = self.rest[0] + separator
            yield Change(*self.rest.span(), "")
        yield Change(*self.passage.source, "".join(atom.source for atom in atoms))

    def _separator(self, newline: str) -> str:
        """What starts another block like this one."""
        if not self.starts_line:
            return "<br>"
        prefix = re.sub(r"#+\s+", "", re.sub(r"\[\^.*\]:\s*", "    ", self.prefix))
        is_item = bool(prefix.strip("> \t"))
        return newline + ("" if is_item else prefix.rstrip() + newline) + prefix

    def _retitling(self, text: str, replacements: list[Replace], newline: str) -> Iterator[Change]:
        """A title in front matter is a quoted string, and is not Markdown."""
        assert self.front_matter
        (start, end), shift = self.passage.source, self.passage.span.start
        changes = (Change(r.start - shift, r.end - shift, "\n".join(r.parts)) for r in replacements)
        title, *added = apply_changes(text[slice(*self.passage.span)], changes).split("\n")
        quote = self.prefix[-1] if self.prefix.endswith(("'", '"')) else ""
        if not title or re.search(_ENDS_STRING[quote], title):
            title = title and json.dumps(title, ensure_ascii=False)
            start, end = start - len(quote), end + len(quote)
        yield Change(start, end, title)
        after = self.front_matter.end()
        if added:
            paragraphs = "".join(newline * 2 + _escaped(part, True) for part in added)
            yield Change(after, after, paragraphs + newline)


def _escaped(text: str, starts_block: bool) -> str:
    text = _WOULD_BE_MARKUP.sub(r"\\\g<0>", text).replace("|", "\\|")
    found = _WOULD_START_BLOCK.match(text) if starts_block else None
    return f"{found[0]}\\{text[found.end() :]}" if found else text


def _replaced(atoms: list[Atom], replacements: list[Replace], separator: str) -> Iterator[Atom]:
    """New words take the place of the first old one. Markup stays, even among deleted words."""
    pending, opened = replacements[::-1], list[Atom]()
    deleted_to = 0
    atoms = [*atoms, Atom("text", "", replacements[-1].end)]
    for atom in atoms:
        while pending and pending[-1].start <= atom.offset and _gives_way(atom, pending[-1]):
            step = pending.pop()
            deleted_to = step.end
            for number, part in enumerate(step.parts):
                if number:
                    # Emphasis and links cannot cross paragraphs, so they close and open again.
                    yield from (mark.partner for mark in reversed(opened) if mark.partner)
                    yield Atom("other", separator, step.start)
                    yield from opened
                is_code = any(mark.source.startswith("`") for mark in opened)
                starts_block = number > 0 or step.start == atoms[0].offset
                spelt = part if is_code else _escaped(part, starts_block)
                for word in re.findall(r"\s+|\S+", spelt):
                    yield Atom("space" if word.isspace() else "text", word, step.start, is_new=True)
        if atom.kind == "open":
            opened.append(atom)
        elif atom.kind == "close":
            opened.pop()
        if atom.kind not in ("text", "space") or atom.offset >= deleted_to:
            yield atom


def _gives_way(atom: Atom, step: Replace) -> bool:
    """Words that replace none go between one span of markup and the next, and not inside either."""
    return atom.kind in ("text", "space") or (atom.kind == "open" and step.start == step.end)


def _with_links_kept(atoms: list[Atom], cuts: list[Span]) -> list[Atom]:
    """A link that has lost its words takes those that replaced them, or else a neighbour."""
    for link in [atom for atom in atoms if atom.kind == "open" and _LINK.match(atom.source)]:
        first = atoms.index(link)
        last = atoms.index(link.partner or link, first)
        is_empty = all(atom.kind != "text" for atom in atoms[first:last])
        is_picture = any(atom.kind == "other" for atom in atoms[first:last])
        is_cut = index_at(cuts, Span(link.offset, link.offset + 1)) is not None
        if is_empty and not is_picture and not is_cut:
            rest = [*atoms[:first], *atoms[first + 1 : last], *atoms[last + 1 :]]
            if word := _unlinked_word(rest, first):
                start, end = word
                atoms = [*rest[:start], link, *rest[start:end], atoms[last], *rest[end:]]
    return atoms


def _unlinked_word(atoms: list[Atom], near: int) -> tuple[int, int] | None:
    spelling, depth = "", 0
    for atom in atoms:
        opening = atom.partner if atom.kind == "close" else atom
        if atom.kind in ("open", "close") and opening and _HOLDS_NO_LINK.match(opening.source):
            depth += 1 if atom.kind == "open" else -1
        is_word = atom.kind == "text" and not depth and re.match(r"[\w'’]", atom.source)
        spelling += ("n" if atom.is_new else "w") if is_word else " "
    words = [(found.span(), "n" in found[0]) for found in re.finditer(r"\w+", spelling)]
    before = [word for word in words if word[0][1] <= near][-1:]
    after = [word for word in words if word[0][1] > near][:1]
    is_replacement = before and before[0][1] and near - before[0][0][1] <= 1
    choices = before if is_replacement else after + before
    return choices[0][0] if choices else None


def _tidied(atoms: list[Atom]) -> list[Atom]:
    """Markdown allows no space just inside emphasis, and shows the marks of an empty span."""
    tidy: list[Atom] = []
    for atom in atoms:
        place = len(tidy)
        passes = {"space": "open", "close": "space"}.get(atom.kind)
        while place and tidy[place - 1].kind == passes:
            place -= 1
        if atom.kind == "close" and place and tidy[place - 1] is atom.partner:
            del tidy[place - 1]
        else:
            tidy.insert(place, atom)
    return tidy
