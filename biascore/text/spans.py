"""Stretches of a text, by Python character offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

_START, _END = attrgetter("start"), attrgetter("end")
_REACH = 500

Spanned = TypeVar("Spanned")  # Anything with a `start` and an `end`.


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def within(self, bounds: "Span") -> "Span":
        return Span(max(self.start, bounds.start), min(self.end, bounds.end))


def overlap(spans: Sequence[Spanned], wanted: Span) -> slice:
    """Where those of these sorted, separate spans stand that overlap `wanted`."""
    first = bisect_right(spans, wanted.start, key=_END)
    return slice(first, bisect_left(spans, wanted.end, first, key=_START))


def overlapping(spans: Sequence[Spanned], wanted: Span) -> list[Spanned]:
    return list(spans[overlap(spans, wanted)])


def index_at(spans: Sequence[Span], wanted: Span) -> int | None:
    """The first of these sorted, separate spans that overlaps `wanted`."""
    index = bisect_right(spans, wanted.start, key=_END)
    return index if index < len(spans) and spans[index].overlaps(wanted) else None


def last_begun(spans: Sequence[Span], offset: int) -> int:
    """The last of these sorted spans that starts at or before the offset, or -1."""
    return bisect_right(spans, offset, key=_START) - 1


def excerpt_round(sentence: str, span: Span) -> str:
    """For a row about one finding. Repeating all of an endless sentence would be quadratic."""
    if len(sentence) <= 2 * _REACH:
        return sentence
    before, after = context(sentence, span, _REACH)
    return before + sentence[span.start : span.end] + after


def context(text: str, span: Span, characters: int) -> tuple[str, str]:
    """The whole words on each side of a span, with an ellipsis where there are more."""
    before = text[max(0, span.start - characters) : span.start]
    after = text[span.end : span.end + characters]
    if span.start > characters:
        before = "…" + before.partition(" ")[2]
    if span.end + characters < len(text):
        after = after.rpartition(" ")[0] + "…"
    return before, after
