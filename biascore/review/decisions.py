"""An editor's decisions and edits, and where a decision stands once the text has changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

from biascore.report import Report
from biascore.storage import Count
from biascore.text.changes import Change
from biascore.text.spans import Span, last_begun, overlap, overlapping

Verdict = Literal["dismissed", "marked"]
MAX_NOTE = 2_000


@dataclass(frozen=True, slots=True)
class Decision:
    """Holds for the sentences, or else the findings, that its words overlap."""

    start: Count
    text: str
    verdict: Verdict | None  # None where the editor has only left a note
    note: str = ""
    on_phrase: bool = False
    deleted: bool = False  # `text` is what its words were
    was: str = ""  # the words that the verdict was given on, if they have changed since

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + (0 if self.deleted else len(self.text)))


@dataclass(frozen=True, slots=True)
class Edit:
    """A change as a review's history keeps it, with what it takes to undo it."""

    start: Count
    removed: str
    inserted: str
    displaced: tuple[Decision, ...] = ()  # made on wording that the edit changed

    @property
    def change(self) -> Change:
        return Change(self.start, self.start + len(self.removed), self.inserted)

    @property
    def inverse(self) -> Change:
        return Change(self.start, self.start + len(self.inserted), self.removed)


def in_order(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
    """Of two on the same words, the later stands, unless that would lose a note."""
    latest = {(d.start, d.on_phrase, d.text, d.note): d for d in decisions}
    return tuple(latest[place] for place in sorted(latest))


def by_place(
    report: Report, decisions: Iterable[Decision]
) -> dict[tuple[int, bool], list[Decision]]:
    """The decisions that each sentence or finding shows, by its start and whether it is a phrase.

    A note whose words are gone, or are no longer a finding, shows on their sentence.
    """
    sentences = [sentence.span for sentence in report.sentences]
    findings, places = [finding.span for finding in report.findings], defaultdict(list)
    for decision in decisions:
        spans = findings if decision.on_phrase else sentences
        under = () if decision.deleted else overlapping(spans, decision.span)
        for span in under:
            places[span.start, decision.on_phrase].append(decision)
        if not under and decision.note and sentences:
            home = max(last_begun(sentences, decision.start), 0)
            places[sentences[home].start, False].append(replace(decision, verdict=None))
    return dict(places)


def follow(
    decisions: Iterable[Decision], changes: Sequence[Change], old: Report, new: Report
) -> tuple[list[Decision], tuple[Decision, ...]]:
    """The decisions at their places in the new text, and those whose wording has changed.

    A note for the reporter outlives its words. A verdict does not, since it was about them.
    """
    shifts = list(accumulate((len(c.inserted) - c.end + c.start for c in changes), initial=0))
    before, after = ({sentence.span for sentence in one.sentences} for one in (old, new))
    kept, displaced = [], []
    for decision in decisions:
        (start, end), hit = decision.span, overlap(changes, decision.span)
        at = min(start, changes[hit.start].start) if hit.start < len(changes) else start
        span = Span(at + shifts[hit.start], end + shifts[hit.stop])
        words = new.doc[span]
        # Words joined to either end of a sentence are new wording too.
        has_grown = not decision.on_phrase and decision.span in before and span not in after
        if decision.deleted:
            kept.append(replace(decision, start=span.start))
        elif words.split() == decision.text.split() and not has_grown:
            kept.append(replace(decision, start=span.start, text=words))
        else:
            displaced.append(decision)
            if not decision.verdict:
                kept.append(replace(decision, start=span.start, deleted=True))
    return kept, tuple(displaced)
