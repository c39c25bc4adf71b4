"""Changes to a flat text, restated as what happens to each paragraph of the file behind it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from biascore.text.changes import Change, word_changes
from biascore.text.spans import Span, last_begun

_LINE_END = re.compile(r"[\r\n\u2029]")


@dataclass(frozen=True)
class Paragraph:
    span: Span
    joinable: bool  # To the next one, as a table's cell is not.
    ordinary: bool  # Body text, so a new paragraph may take its look.

    @property
    def fit(self) -> tuple[bool, int]:
        """As the model for a new neighbour. A heading is often only bold, so length counts too."""
        return self.ordinary, self.span.end - self.span.start


@dataclass(frozen=True)
class Replace:
    index: int
    start: int
    end: int
    parts: list[str]  # A paragraph break goes between each two.


@dataclass(frozen=True)
class Remove:
    index: int


@dataclass(frozen=True)
class Join:
    """A paragraph that runs on into the next."""

    index: int


Step = Replace | Remove | Join


def inner_changes(old: str, new: str) -> list[Change]:
    """The changes, leaving aside any spacing before the first word or after the last."""
    shift = len(old) - len(old.lstrip())
    changes = word_changes(old.strip(), new.strip())
    return [Change(start + shift, end + shift, inserted) for start, end, inserted in changes]


def steps(
    text: str, paragraphs: Sequence[Paragraph], changes: Sequence[Change], breaks: re.Pattern[str]
) -> list[Step]:
    """In the order of the text. `breaks` matches a paragraph break in inserted text."""
    planned: list[Step] = []
    for first, last, (start, end, inserted) in _simplified(text, paragraphs, changes, breaks):
        opening, closing = paragraphs[first].span, paragraphs[last].span
        inserted = inserted.lstrip() if start == opening.start else inserted
        parts = breaks.split(inserted.rstrip() if end == closing.end else inserted)
        if first < last and start > opening.start and end < closing.end:
            planned.append(Replace(first, start, opening.end, parts))
            for index in range(first + 1, last + 1):
                span = paragraphs[index].span
                planned += [Join(index - 1), Replace(index, span.start, min(end, span.end), [""])]
            continue
        kept = first if end == closing.end else last
        for index in range(first, last + 1):
            span = paragraphs[index].span
            own = Span(start, end).within(span)
            if index != kept or (own == span and parts == [""]):
                planned.append(Remove(index))
                continue
            adds_in_front = len(parts) > 1 and own.start == span.start and own != span
            follows_kept = index and planned[-1:] != [Remove(index - 1)]
            if adds_in_front and follows_kept and paragraphs[index - 1].fit > paragraphs[index].fit:
                after = paragraphs[index - 1].span.end
                planned.append(Replace(index - 1, after, after, ["", *parts[:-1]]))
                parts = parts[-1:]
            planned.append(Replace(index, *own, parts))
    return [s for s in planned if not isinstance(s, Replace) or s.start < s.end or s.parts != [""]]


def _simplified(
    text: str, paragraphs: Sequence[Paragraph], changes: Sequence[Change], breaks: re.Pattern[str]
) -> Iterator[tuple[int, int, Change]]:
    """Changes that the file can hold, each with the first and last paragraph that it touches."""
    spans = [paragraph.span for paragraph in paragraphs]
    pending = [_snapped(text, spans, change) for change in reversed(changes)]
    while pending:
        start, end, inserted = change = pending.pop()
        first, last = last_begun(spans, start), last_begun(spans, end)
        joins = start > spans[first].start and end < spans[last].end
        if first < last and (found := breaks.search(inserted)):
            # A break that is deleted and put in again stays as it is.
            pending.append(Change(spans[first + 1].start, end, inserted[found.end() :]))
            pending.append(Change(start, spans[first].end, inserted[: found.start()]))
        elif joins and not all(paragraph.joinable for paragraph in paragraphs[first:last]):
            # The rest of the last paragraph moves up instead.
            while pending and pending[-1].start <= spans[last_begun(spans, end)].end:
                following = pending.pop()
                inserted += text[end : following.start] + following.inserted
                end = following.end
            rest = Span(end, spans[last_begun(spans, end)].end)
            pending.append(Change(start, rest.end, inserted + text[rest.start : rest.end]))
        else:
            yield first, last, change


def _snapped(text: str, spans: Sequence[Span], change: Change) -> Change:
    """The same change, with neither end in the spacing between two paragraphs."""

    def inside(offset: int) -> int:
        index = last_begun(spans, offset)
        is_past = _LINE_END.search(text, spans[index].end, offset)
        return spans[index + 1].start if is_past else min(offset, spans[index].end)

    end = inside(change.end)
    return Change(inside(change.start), end, change.inserted + text[change.end : end])
