"""An editor's decisions and edits, and where a decision stands once the text has changed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from biascore.report import Report, Sentence
from biascore.review.changes import shared_units
from biascore.storage import Count
from biascore.text.spans import Span, index_at

Verdict = Literal["dismissed", "marked"]
_WORD_OR_MARK = re.compile(r"\w+|\S")


@dataclass(frozen=True)
class Decision:
    """On the sentence, or the phrase, that has this text and starts here."""

    start: Count
    text: str
    verdict: Verdict | None  # It is None where the editor has only left a note.
    note: str = ""
    on_phrase: bool = False

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))


@dataclass(frozen=True)
class Edit:
    start: Count
    removed: str
    inserted: str
    displaced: tuple[Decision, ...] = ()  # These were made on wording that the edit changed.


def in_order(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
    """Of two on the same sentence or phrase, the later stands."""
    latest = {(decision.start, decision.on_phrase): decision for decision in decisions}
    return tuple(latest[place] for place in sorted(latest))


def by_place(
    report: Report, decisions: Iterable[Decision]
) -> dict[tuple[int, bool], list[Decision]]:
    """The decisions that each sentence or finding shows, by its start and whether it is a phrase.

    A phrase's edges can move when its sentence is read again, and it can stop being a finding.
    A dismissal then holds for a finding that starts in its words. A note shows on any finding that
    overlaps them, or else on their sentence.
    """
    spans, places = [sentence.span for sentence in report.sentences], defaultdict(list)
    for decision in decisions:
        place, span = (decision.start, decision.on_phrase), decision.span
        if decision.on_phrase:
            home = report.sentences[index_at(spans, span) or 0]
            near = [finding for finding in home.findings if finding.span.overlaps(span)]
            if near and (not decision.verdict or span.start <= near[0].start):
                place = (near[0].start, True)
            elif not decision.verdict:
                place = (home.start, False)
        places[place].append(decision)
    return dict(places)


def on_sentences_of(report: Report, decisions: Iterable[Decision]) -> tuple[Decision, ...]:
    """For decisions on the same text, which an earlier release may have split differently."""
    placed = []
    for decision in decisions:
        if decision.on_phrase:
            placed.append(decision)
            continue
        under = (s for s in report.sentences if s.span.overlaps(decision.span))
        placed += [
            replace(decision, start=sentence.start, text=sentence.text) for sentence in under
        ]
    return in_order(placed)


def follow_edit(
    decisions: Sequence[Decision], old: Report, new: Report, removed: Span, inserted: Span
) -> tuple[tuple[Decision, ...], tuple[Decision, ...]]:
    """The decisions that still stand, at their new places, and those that the edit displaced."""
    moves = _moved_sentences(old, new, removed, inserted)
    words = {}
    if any(decision.on_phrase and removed.overlaps(decision.span) for decision in decisions):
        shared = shared_units(old.text[slice(*removed)], new.text[slice(*inserted)], _WORD_OR_MARK)
        words = {removed.start + was.start: inserted.start + now.start for was, now in shared}
    spans = [sentence.span for sentence in old.sentences]
    kept, displaced = [], []
    for decision in decisions:
        home = old.sentences[index_at(spans, decision.span) or 0]
        now = moves.get(home.start)
        if not decision.on_phrase:
            moved = now and replace(decision, start=now.start, text=now.text)
        elif now and now.text == home.text:
            moved = replace(decision, start=decision.start - home.start + now.start)
        else:
            moved = _moved_phrase(decision, words, new.text, removed, inserted)
        if moved:
            kept.append(moved)
        else:
            displaced.append(decision)
    return in_order(kept), tuple(displaced)


def passed_on_notes(displaced: Iterable[Decision], old: Report, new: Report) -> list[Decision]:
    """A note for the reporter outlives the words that it was on, and passes to their sentence.

    The reason for a dismissal or a mark does not, since it was about those words.
    """
    before = {sentence.text for sentence in old.sentences}
    changed = [sentence for sentence in new.sentences if sentence.text not in before]
    spans, notes = [sentence.span for sentence in old.sentences], defaultdict(list)
    for decision in displaced:
        if changed and decision.verdict is None:
            words = set(old.sentences[index_at(spans, decision.span) or 0].text.split())
            heir = max(changed, key=lambda sentence: len(words.intersection(sentence.text.split())))
            notes[heir.start, heir.text].append(decision.note)
    return [Decision(start, text, None, " ".join(said)) for (start, text), said in notes.items()]


def _moved_sentences(
    old: Report, new: Report, removed: Span, inserted: Span
) -> dict[int, Sentence]:
    """What each sentence with unchanged wording has become after an edit, by its old start."""
    standing = {(sentence.start, sentence.text): sentence for sentence in new.sentences}
    rewritten: dict[tuple[str, ...], list[Sentence]] = {}
    for sentence in new.sentences:
        if inserted.overlaps(sentence.span):
            rewritten.setdefault(tuple(sentence.text.split()), []).append(sentence)
    moves = {}
    for sentence in old.sentences:
        if removed.overlaps(sentence.span):
            # Inside the edit, a repeated sentence pairs with its repeats in order.
            if repeats := rewritten.get(tuple(sentence.text.split())):
                moves[sentence.start] = repeats.pop(0)
            continue
        shift = (inserted.end - removed.end) * (sentence.start >= removed.end)
        if moved := standing.get((sentence.start + shift, sentence.text)):
            moves[sentence.start] = moved
    return moves


def _moved_phrase(
    decision: Decision, words: dict[int, int], new: str, removed: Span, inserted: Span
) -> Decision | None:
    """A phrase keeps its decision while its own words stand, whatever changes round them."""
    if not removed.overlaps(decision.span):
        shift = (inserted.end - removed.end) * (decision.start >= removed.end)
        return replace(decision, start=decision.start + shift)
    start = words.get(decision.start)
    if start is None or not new.startswith(decision.text, start):
        return None
    return replace(decision, start=start)
