"""A client's text without its markup, and the way back to the client's own offsets."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

import msgspec

from biascore.errors import InputError
from biascore.text.spans import Span, index_at, overlapping

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_MARKUP = re.compile(
    r"<(?P<closes>/?)(?P<quotation>blockquote|q)(?:\s[^<>]*)?>"
    r"|</?[a-z][^<>]*>"  # Any other tag, whose > may start a line.
    # In Markdown, perhaps in a list item. It runs on until a blank line or a heading.
    r"|(?P<lines>(?<![^\r\n])[ \t]*+(?:(?:[-*+]|\d+[.)])[ \t]++)*+(?:>|&gt;)[^\r\n]*"
    r"(?:(?:\r\n?|\n)[ \t]*+(?!#)[^\r\n]+)*)",
    re.IGNORECASE,
)


class Part(msgspec.Struct, rename="camel"):
    """Either text, or markup with what it reads as, such as a paragraph break."""

    text: str | None = None
    markup: str | None = None
    interpret_as: str | None = None


class Draft:
    """`text` is what the model reads, and `source` is what the client holds."""

    def __init__(self, parts: Iterable[Part]) -> None:
        texts, sources = [], []
        self.runs: list[Span] = []  # Stretches of `text` with no markup inside.
        self._shifts: list[int] = []  # Each run starts this much later in `source`.
        at = shift = 0
        joined = False
        for part in parts:
            read, held = _read_and_held(part)
            if part.text and joined:
                self.runs[-1] = Span(self.runs[-1].start, at + len(read))
            elif part.text:
                self.runs.append(Span(at, at + len(read)))
                self._shifts.append(shift)
            if read or held:
                joined = bool(part.text)
            texts.append(read)
            sources.append(held)
            at, shift = at + len(read), shift + len(held) - len(read)
        # JavaScript can send half of an emoji. Its stand-in is one UTF-16 unit too.
        self.text, self.source = (_HALF_A_PAIR.sub("\ufffd", "".join(x)) for x in (texts, sources))
        self._wide = [found.start() for found in _TWO_UNITS.finditer(self.source)]
        self._quotations = list(_marked_quotations(self.source))

    def is_quoted(self, span: Span) -> bool:
        """Whether the client's markup puts any of this stretch of `text` in a quotation."""
        parts = (run.within(span) for run in overlapping(self.runs, span))
        return any(index_at(self._quotations, self.in_source(p)) is not None for p in parts)

    def in_source(self, span: Span) -> Span:
        """The span must lie within one run."""
        index = index_at(self.runs, span)
        assert index is not None
        return span.shifted(self._shifts[index])

    def units(self, start: int, end: int) -> int:
        """The length of `source[start:end]` in UTF-16 units, which the protocol counts in."""
        return end - start + bisect_left(self._wide, end) - bisect_left(self._wide, start)


def _marked_quotations(source: str) -> Iterator[Span]:
    """In order, and the outermost only. One that is never closed runs to the end."""
    depth = start = 0
    for found in _MARKUP.finditer(source):
        if found["lines"] and not depth:
            yield Span(*found.span())
        elif found["quotation"] and not found["closes"]:
            start, depth = start if depth else found.start(), depth + 1
        elif found["quotation"] and depth and not (depth := depth - 1):
            yield Span(start, found.end())
    if depth:
        yield Span(start, len(source))


def _read_and_held(part: Part) -> tuple[str, str]:
    if part.markup is not None and part.text is None:
        return part.interpret_as or "", part.markup
    if part.text is not None and part.markup is None and not part.interpret_as:
        return part.text, part.text
    raise InputError(
        "Each item of 'annotation' needs either 'text' or 'markup', and only 'markup' may have "
        "'interpretAs'."
    )
