"""Find quoted speech, so that a source's words can be told from the writer's.

A mark counts only once its partner is found. `doubts.py` deals with those that have none.

A block quotation has no marks. A file's reader indents it with `as_block_quotation`, and so it
stays one wherever the plain text goes: through edits, into a saved review and back.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from biascore.text.lines import find_blocks, is_quoted
from biascore.text.spans import Span, last_begun
from biascore.text.words import QUOTATION_INDENT, any_of

_LINE_START = re.compile(r"(?:^|(?<=[\n\r\u2028\u2029]))[^\S\n\r\u2028\u2029]*(?=\S)")
_DOUBLE = re.compile(r"[\"“”„«»]|``|''")
_SINGLE = re.compile(r"(?<!')['‘’](?!')")
_BEFORE_REOPENING = re.compile(r"(?<=[.!?…])[ \t]*[\r\n]\s*(?=[\"“‘'])")
_BEFORE_OPENING = "([{—–-/:\"“‘'\ufeff\u200b*_>"
_ENDS_CLAUSE = ".,!?…;"
_ELISION = re.compile(rf"(?:\d\ds?(?![\w%]|[.,]\d)|{any_of('elided')}\b(?!-))", re.IGNORECASE)
_SIGNATURE = re.compile(r"[—–] ?[^—–\n]{0,60}\(@\w+\),? \w+ \d+, \d{4}$")  # of an embedded post
# How many paragraphs a quotation may cross without being reopened.
_MOST_PARAGRAPHS = 8


def as_block_quotation(text: str) -> str:
    """The text with each line indented, so that `find_quotations` gives it to a source."""
    return _LINE_START.sub(QUOTATION_INDENT, text)


def find_quotations(text: str, blocks: list[Span] | None = None) -> list[Span]:
    """The outermost quotations in order, with their marks. A block quotation has none."""
    found: list[Span] = []
    paragraphs = list(_paragraphs(text, blocks or find_blocks(text)))
    posts = set(_posts(text, paragraphs))
    for is_block, run in groupby(paragraphs, lambda one: one in posts or is_quoted(text, one)):
        blocks = list(run)
        if is_block:
            found.append(Span(blocks[0].start, blocks[-1].end))
        else:
            doubles = _pair(text, blocks, [], single=False)
            found += doubles + _pair(text, blocks, doubles, single=True)
    outermost: list[Span] = []
    for span in sorted(found, key=lambda span: (span.start, -span.end)):
        if not outermost or span.start >= outermost[-1].end:
            outermost.append(span)
    return outermost


def _paragraphs(text: str, blocks: list[Span]) -> Iterator[Span]:
    """Short paragraphs on adjacent lines pass for one block, until a mark opens one of them."""
    for start, end in blocks:
        for gap in _BEFORE_REOPENING.finditer(text, start, end):
            yield Span(start, gap.start())
            start = gap.end()
        yield Span(start, end)


def _posts(text: str, blocks: list[Span]) -> Iterator[Span]:
    """Pasted from a web page, a social post keeps only its signature, at its end or under it."""
    for at, block in enumerate(blocks):
        if signature := _SIGNATURE.search(text, *block):
            yield blocks[at - 1] if at and signature.start() == block.start else block


def _pair(text: str, blocks: list[Span], doubles: list[Span], *, single: bool) -> list[Span]:
    found: list[Span] = []
    opened: list[tuple[int, int]] = []  # Each is a mark's offset and its latest block.
    doubtful = None  # A quotation ends here, unless a surer closing mark follows.

    def settle() -> None:
        nonlocal doubtful
        if doubtful is not None:
            found.append(Span(opened.pop()[0], doubtful))
            doubtful = None

    for number, block in enumerate(blocks):
        for mark in (_SINGLE if single else _DOUBLE).finditer(text, block.start, block.end):
            role = _role(text, mark, block, single=single)
            if role == "opens":
                settle()
                if mark.start() == block.start and opened and opened[-1][1] == number - 1:
                    start = opened[-1][0]
                    reopens = _is_speech(text, start, blocks[number - 1])
                    opened[:] = [(start if reopens else mark.start(), number)]
                    continue
                # Only double marks nest in their own kind, and only within a paragraph.
                if opened and (single or opened[-1][1] != number):
                    opened.clear()
                opened.append((mark.start(), number))
            elif role and opened:
                start, seen_in = opened[-1]
                if _enclosing(doubles, mark.start()) != _enclosing(doubles, start):
                    continue
                if seen_in != number and not (
                    role == "closes"
                    and number - seen_in <= _MOST_PARAGRAPHS
                    and text[mark.start() - 1] in _ENDS_CLAUSE
                ):
                    continue
                if role == "closes":
                    doubtful = mark.end()
                    settle()
                elif doubtful is None and _may_close(text, start, mark, single=single):
                    doubtful = mark.end()
        settle()
    return sorted(found)


def _role(text: str, mark: re.Match[str], block: Span, *, single: bool) -> str | None:
    """Whether a mark "opens", "closes", "may close" or has no part in a quotation."""
    before = text[mark.start() - 1] if mark.start() > block.start else " "
    after = text[mark.end()] if mark.end() < block.end else " "
    sign = mark.group()
    if sign in ("„", "«", "``"):
        return "opens"
    if single and before.isalnum() and after.isalnum():
        return None
    if single and not before.isalnum() and _ELISION.match(text, mark.end()):
        return None
    may_open = before.isspace() or before in _BEFORE_OPENING or after.isalnum()
    if sign in "“‘" and (may_open or not after.isspace()):
        return "opens"
    if sign in ("”", "»"):
        return "may close" if before.isdigit() else "closes"
    if before.isdigit():
        return "may close"
    if sign != "’" and may_open and not after.isspace() and after not in ",;:!?)":
        return "opens"
    if before.isspace() or (single and after.isalnum()):
        return None
    is_apostrophe = before in "sS" or text.endswith(("in", " o", "'n", "’n", "‘n"), 0, mark.start())
    return "may close" if single and is_apostrophe else "closes"


def _may_close(text: str, start: int, mark: re.Match[str], *, single: bool) -> bool:
    """An inch mark or a plural's apostrophe can close only a quotation within one sentence."""
    if text[mark.end() : mark.end() + 1] in (*_ENDS_CLAUSE, "") and single:
        return True
    return mark.start() - start < 300 and not re.search(
        r"[a-z]{3}[.!?]\s", text[start : mark.start()]
    )


def _is_speech(text: str, start: int, block: Span) -> bool:
    """Whether a quotation left open in this block reads as speech that the next one continues."""
    first = text[start + 1 : start + 3].lstrip("`' ")[:1]
    return text[block.end - 1] in ".!?…:'’\"”)]" and (start <= block.start or not first.islower())


def _enclosing(spans: list[Span], offset: int) -> Span | None:
    index = last_begun(spans, offset)
    return spans[index] if index >= 0 and offset < spans[index].end else None
