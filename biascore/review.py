"""An editor's work on one article: its report, their edits and their decisions. Immutable."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from biascore.analyzer import Analyzer, Progress
from biascore.errors import InputError
from biascore.house_style import HouseStyle
from biascore.report import FORMAT as REPORT_FORMAT
from biascore.report import Report, Sentence
from biascore.sensitivity import carry_over
from biascore.storage import parse_versioned
from biascore.text.spans import Span

if TYPE_CHECKING:
    from biascore.explain.rewording import Suggestion

FORMAT = 1
Verdict = Literal["dismissed", "marked"]
Status = Literal["flagged", "dismissed", "marked", "allowed", "plain"]


@dataclass(frozen=True)
class Decision:
    start: int  # of its sentence
    text: str
    verdict: Verdict
    note: str = ""


@dataclass(frozen=True)
class Edit:
    start: int
    removed: str
    inserted: str
    displaced: tuple[Decision, ...] = ()  # decisions on wording that the edit changed


@dataclass(frozen=True)
class Tally:
    first_draft: int  # flags in the first draft, at the same threshold and house style
    open: int  # flagged or marked, and not dismissed
    open_quoted: int
    marked: int
    dismissed: int
    allowed: int
    edits: int

    @property
    def open_writer(self) -> int:
        return self.open - self.open_quoted


@dataclass(frozen=True)
class Review:
    report: Report
    first_draft: Report
    decisions: tuple[Decision, ...] = ()
    edits: tuple[Edit, ...] = ()
    allowed_terms: tuple[str, ...] = ()

    @classmethod
    def of(cls, report: Report, *, allowed_terms: Sequence[str] = ()) -> "Review":
        return cls(report, report, allowed_terms=tuple(allowed_terms))

    @cached_property
    def house_style(self) -> HouseStyle:
        return HouseStyle(self.allowed_terms)

    @cached_property
    def _by_start(self) -> dict[int, Decision]:
        return {decision.start: decision for decision in self.decisions}

    def note(self, sentence: Sentence) -> str:
        decision = self._by_start.get(sentence.start)
        return decision.note if decision else ""

    def status(self, sentence: Sentence) -> Status:
        if decision := self._by_start.get(sentence.start):
            return decision.verdict
        if self.house_style.silences(sentence):
            return "allowed"
        return "flagged" if sentence.biased else "plain"

    @cached_property
    def open(self) -> tuple[Sentence, ...]:
        """The sentences that still want the editor's attention."""
        return tuple(s for s in self.report.sentences if self.status(s) in ("flagged", "marked"))

    @cached_property
    def tally(self) -> Tally:
        first = self.first_draft.at_threshold(self.report.threshold).flagged
        statuses = Counter(self.status(sentence) for sentence in self.report.sentences)
        return Tally(
            first_draft=sum(not self.house_style.silences(sentence) for sentence in first),
            open=len(self.open),
            open_quoted=sum(self.house_style.apply(s).voice == "quoted" for s in self.open),
            marked=statuses["marked"],
            dismissed=statuses["dismissed"],
            allowed=statuses["allowed"],
            edits=len(self.edits),
        )

    def suggestions(self, analyzer: Analyzer, sentence: Sentence) -> list["Suggestion"]:
        """Calmer wording for an open flag, leaving alone the terms that house style allows."""
        from biascore.explain.rewording import suggest

        if self.status(sentence) not in ("flagged", "marked"):
            return []
        if self.house_style.silences(flagged := replace(sentence, biased=True)):
            return []
        return suggest(analyzer, self.report, self.house_style.apply(flagged))

    def at_threshold(self, threshold: float) -> "Review":
        return replace(self, report=self.report.at_threshold(threshold))

    def allowing(self, terms: Sequence[str]) -> "Review":
        return replace(self, allowed_terms=tuple(terms))

    def decide(self, sentence: Sentence, verdict: Verdict | None, note: str = "") -> "Review":
        """None takes the decision back."""
        kept = [decision for decision in self.decisions if decision.start != sentence.start]
        made = [Decision(sentence.start, sentence.text, verdict, note.strip())] if verdict else []
        return replace(self, decisions=_in_order(kept + made))

    def edit(
        self, analyzer: Analyzer, span: Span, inserted: str, *, progress: Progress | None = None
    ) -> "Review":
        """Replace one stretch of the text. Only sentences that changed are rescored."""
        removed = self.report.text[span.start : span.end]
        if removed == inserted:
            return self
        report, kept, displaced = self._rewrite(analyzer, span, inserted, progress)
        edit = Edit(span.start, removed, inserted, displaced)
        return replace(self, report=report, decisions=kept, edits=(*self.edits, edit))

    def undo(self, analyzer: Analyzer) -> "Review":
        """Take back the last edit, and bring back the decisions that it displaced."""
        if not self.edits:
            return self
        last = self.edits[-1]
        span = Span(last.start, last.start + len(last.inserted))
        report, kept, _ = self._rewrite(analyzer, span, last.removed, None)
        decisions = _in_order({d.start: d for d in (*last.displaced, *kept)}.values())
        return replace(self, report=report, decisions=decisions, edits=self.edits[:-1])

    def rescored(self, analyzer: Analyzer, *, progress: Progress | None = None) -> "Review":
        """The same draft, edits and decisions, as other models read them."""
        if analyzer.made(self.report):
            return self
        report = analyzer.analyze(self.report.text, progress=progress)
        first_draft = analyzer.analyze(self.first_draft.text, previous=report)
        threshold = carry_over(self.report.threshold, self.report.detector, report.detector)
        return replace(self, report=report, first_draft=first_draft).at_threshold(threshold)

    def _rewrite(
        self, analyzer: Analyzer, span: Span, inserted: str, progress: Progress | None
    ) -> tuple[Report, tuple[Decision, ...], tuple[Decision, ...]]:
        old = self.report
        text = old.text[: span.start] + inserted + old.text[span.end :]
        new = analyzer.analyze(text, previous=old, progress=progress).at_threshold(old.threshold)
        moves = _moves(old, new, span, Span(span.start, span.start + len(inserted)))
        kept = [
            replace(d, start=now.start, text=now.text)
            for d in self.decisions
            if (now := moves.get(d.start))
        ]
        return new, _in_order(kept), tuple(d for d in self.decisions if d.start not in moves)

    def to_dict(self) -> dict[str, Any]:
        """The report's JSON, less the flags that house style silences, plus the review."""
        statuses = [self.status(sentence) for sentence in self.report.sentences]
        shown = tuple(
            replace(sentence, biased=False) if status == "allowed" else sentence
            for sentence, status in zip(self.report.sentences, statuses, strict=True)
        )
        stored = replace(self.report, sentences=shown).to_dict()
        for entry, status in zip(stored["sentences"], statuses, strict=True):
            entry["status"] = status
        stored["review"] = {
            "format": FORMAT,
            "decisions": [asdict(decision) for decision in self.decisions],
            "edits": [asdict(edit) for edit in self.edits],
            "allowed_terms": list(self.allowed_terms),
            "first_draft": self.first_draft.to_dict() if self.edits else None,
        }
        return stored

    def to_json(self) -> str:
        return self._json

    @cached_property
    def _json(self) -> str:
        return json.dumps(self.to_dict())

    @classmethod
    def from_json(cls, data: bytes | str, name: str = "The review") -> "Review":
        """Opens a plain report too."""
        stored = parse_versioned(data, name, newest=REPORT_FORMAT)
        report = Report.from_dict(stored)
        if "review" not in stored:
            return cls.of(report)
        work = parse_versioned(json.dumps(stored["review"]), name, newest=FORMAT)
        try:
            review = cls(
                report,
                Report.from_dict(work["first_draft"]) if work["first_draft"] else report,
                _decisions(work["decisions"]),
                tuple(_edit(entry) for entry in work["edits"]),
                tuple(map(str, work["allowed_terms"])),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{name} is damaged (at {error}). Export it again.") from error
        review._check(name)
        return review

    def _check(self, name: str) -> None:
        text = self.first_draft.text
        for edit in self.edits:
            text = text[: edit.start] + edit.inserted + text[edit.start + len(edit.removed) :]
        sentences = {(sentence.start, sentence.text) for sentence in self.report.sentences}
        placed = all((decision.start, decision.text) in sentences for decision in self.decisions)
        if text != self.report.text or not placed:
            raise InputError(
                f"{name}: its decisions or edits do not fit its text. Export it again."
            )


def _moves(old: Report, new: Report, removed: Span, inserted: Span) -> dict[int, Sentence]:
    """What each sentence with unchanged wording has become after an edit, by its old start."""
    standing = {(sentence.start, sentence.text): sentence for sentence in new.sentences}
    rewritten: dict[tuple[str, ...], list[Sentence]] = {}
    for sentence in new.sentences:
        if inserted.overlaps(Span(sentence.start, sentence.end)):
            rewritten.setdefault(tuple(sentence.text.split()), []).append(sentence)
    moves = {}
    for sentence in old.sentences:
        if removed.overlaps(Span(sentence.start, sentence.end)):
            # Inside the edit, a repeated sentence pairs with its repeats in order.
            if repeats := rewritten.get(tuple(sentence.text.split())):
                moves[sentence.start] = repeats.pop(0)
            continue
        start = sentence.start + (inserted.end - removed.end) * (sentence.start >= removed.end)
        if moved := standing.get((start, sentence.text)):
            moves[sentence.start] = moved
    return moves


def _in_order(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
    return tuple(sorted(decisions, key=lambda decision: decision.start))


def _decisions(entries: Iterable[Mapping[str, Any]]) -> tuple[Decision, ...]:
    decisions = [
        Decision(int(e["start"]), str(e["text"]), e["verdict"], str(e["note"])) for e in entries
    ]
    for decision in decisions:
        if decision.verdict not in ("dismissed", "marked"):
            raise ValueError(repr(decision.verdict))
    return _in_order(decisions)


def _edit(entry: Mapping[str, Any]) -> Edit:
    texts = (str(entry["removed"]), str(entry["inserted"]))
    return Edit(int(entry["start"]), *texts, _decisions(entry["displaced"]))
