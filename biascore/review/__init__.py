"""An editor's work on one article: its report, their edits and their decisions. Immutable."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import msgspec

from biascore.analyzer import Analyzer, Progress
from biascore.errors import InputError
from biascore.explain.rewording import Suggestion, suggest
from biascore.models.sensitivity import carry_over
from biascore.report import Finding, Fix, Report, Sentence, Voice, Word, as_json
from biascore.review.changes import Change, apply_changes
from biascore.review.decisions import (
    Decision,
    Edit,
    Verdict,
    by_place,
    follow_edit,
    in_order,
    on_sentences_of,
    passed_on_notes,
)
from biascore.sources import Corrections, Sourcing
from biascore.storage import parse_json, validate
from biascore.style import Rule, Style, apply_style
from biascore.style.checking import allowed_spans
from biascore.text.spans import Span, index_at

FORMAT = 2
Status = Literal["flagged", "dismissed", "marked", "allowed", "plain"]
FindingStatus = Literal["open", "dismissed", "allowed"]


@dataclass(frozen=True)
class Tally:
    """Counts of sentences. `Review.open_findings` has the findings."""

    first_draft: int  # The first draft had this many flags, at the same threshold and house style.
    open: int  # These are flagged or marked, and not dismissed.
    open_quoted: int
    marked: int
    dismissed: int
    allowed: int
    edits: int

    @property
    def open_writer(self) -> int:
        return self.open - self.open_quoted


class _StoredWork(msgspec.Struct):
    decisions: tuple[Decision, ...]
    edits: tuple[Edit, ...]
    allowed_terms: tuple[str, ...]
    first_draft: dict[str, Any] | None
    rules: tuple[Rule, ...] | None = None  # Format 1 has only the allowed terms.
    packs_off: tuple[str, ...] = ()
    corrections: Corrections = msgspec.field(default_factory=Corrections)

    def style(self) -> Style:
        if self.rules is None:
            return Style().allowing(self.allowed_terms)
        return Style(self.rules, self.packs_off)


@dataclass(frozen=True)
class Review:
    report: Report
    first_draft: Report
    decisions: tuple[Decision, ...] = ()
    edits: tuple[Edit, ...] = ()
    corrections: Corrections = field(default_factory=Corrections)  # These are to the sources.

    @classmethod
    def of(
        cls, report: Report, *, style: Style | None = None, allowed_terms: Sequence[str] = ()
    ) -> "Review":
        """With no `style`, it keeps the one that the report was made with."""
        style = style or report.style or Style()
        report = apply_style(report, style.allowing((*style.allowed_terms, *allowed_terms)))
        return cls(report, report)

    @property
    def style(self) -> Style:
        return self.report.style or Style()

    @property
    def allowed_terms(self) -> tuple[str, ...]:
        return self.style.allowed_terms

    @cached_property
    def _by_place(self) -> dict[tuple[int, bool], list[Decision]]:
        return by_place(self.report, self.decisions)

    def decisions_on(self, subject: Sentence | Finding) -> list[Decision]:
        return self._by_place.get((subject.start, isinstance(subject, Finding)), [])

    def verdict(self, subject: Sentence | Finding) -> Verdict | None:
        return next((d.verdict for d in self.decisions_on(subject) if d.verdict), None)

    def note(self, sentence: Sentence | Finding) -> str:
        return " ".join(d.note for d in self.decisions_on(sentence) if d.note)

    def status(self, sentence: Sentence) -> Status:
        """A flag rests on its findings, so it closes with the last of them."""
        if verdict := self.verdict(sentence):
            return verdict
        if not sentence.biased:
            return "plain"
        # A rule's finding counts here only where it stands for one of the model's.
        marked = [finding.span for finding in sentence.possible_findings]
        grounds = [f for f in sentence.findings if index_at(marked, f.span) is not None]
        if not grounds:
            return "allowed" if self._silenced(sentence) else "flagged"
        statuses = {self.finding_status(sentence, finding) for finding in grounds}
        if "open" in statuses:
            return "flagged"
        return "dismissed" if "dismissed" in statuses else "allowed"

    def finding_status(self, sentence: Sentence, finding: Finding) -> FindingStatus:
        if "dismissed" in (self.verdict(finding), self.verdict(sentence)):
            return "dismissed"
        return "allowed" if not finding.rule and self._allows(sentence, finding) else "open"

    @cached_property
    def _allowed(self) -> dict[Span, list[Span]]:
        """Where the allowed terms stand in each sentence asked about so far."""
        return {}

    def _allows(self, sentence: Sentence, words: Finding | Word) -> bool:
        if sentence.span not in self._allowed:
            self._allowed[sentence.span] = allowed_spans(sentence, self.style)
        return any(a <= words.start and words.end <= b for a, b in self._allowed[sentence.span])

    def _silenced(self, sentence: Sentence) -> bool:
        return bool(sentence.words) and all(self._allows(sentence, w) for w in sentence.words)

    def without_allowed_words(self, sentence: Sentence) -> Sentence:
        """The sentence is unchanged if its flag would have no other word to rest on."""
        others = tuple(word for word in sentence.words if not self._allows(sentence, word))
        return replace(sentence, possible_words=others) if others else sentence

    @cached_property
    def open(self) -> tuple[Sentence, ...]:
        """The sentences that still want the editor's attention."""
        return tuple(s for s in self.report.sentences if self.status(s) in ("flagged", "marked"))

    @cached_property
    def open_findings(self) -> tuple[Finding, ...]:
        return tuple(finding for s in self.report.sentences for finding in self._open_in(s))

    def _open_in(self, sentence: Sentence) -> tuple[Finding, ...]:
        return tuple(f for f in sentence.findings if self.finding_status(sentence, f) == "open")

    @cached_property
    def untouched(self) -> "Review":
        """The first draft at today's threshold and house style, with no work done on it."""
        report = self.first_draft.at_threshold(self.report.threshold)
        return replace(self, report=report, decisions=(), edits=())

    @cached_property
    def tally(self) -> Tally:
        statuses = Counter(self.status(sentence) for sentence in self.report.sentences)
        return Tally(
            first_draft=len(self.untouched.open),
            open=len(self.open),
            open_quoted=sum(self.voice(sentence) == "quoted" for sentence in self.open),
            marked=statuses["marked"],
            dismissed=statuses["dismissed"],
            allowed=statuses["allowed"],
            edits=len(self.edits),
        )

    def voice(self, sentence: Sentence) -> Voice:
        """Whose words keep the sentence open, leaving aside those dismissed or allowed."""
        if findings := self._open_in(sentence):
            return "quoted" if all(finding.quoted for finding in findings) else "writer"
        return self.without_allowed_words(sentence).voice

    def suggestions(self, analyzer: Analyzer, sentence: Sentence) -> list[Suggestion]:
        """The fixes for what is still open in a sentence, each with its new probability."""
        flagged = replace(sentence, biased=True, findings=self._open_in(sentence))
        if self.status(sentence) not in ("flagged", "marked") or self._silenced(flagged):
            flagged = replace(flagged, possible_words=())
        return suggest(analyzer, self.report, self.without_allowed_words(flagged))

    def like(self, finding: Finding) -> tuple[Finding, ...]:
        """The open findings in the writer's voice that have the same words and reason."""
        return tuple(self._by_wording.get((finding.text.casefold(), finding.reason), ()))

    @cached_property
    def _by_wording(self) -> dict[tuple[str, str], list[Finding]]:
        groups: dict[tuple[str, str], list[Finding]] = {}
        for finding in self.open_findings:
            if not finding.quoted:
                groups.setdefault((finding.text.casefold(), finding.reason), []).append(finding)
        return groups

    @cached_property
    def sourcing(self) -> Sourcing:
        return self.report.sourcing.corrected(self.corrections)

    def corrected(self, corrections: Corrections) -> "Review":
        return replace(self, corrections=corrections)

    def at_threshold(self, threshold: float) -> "Review":
        return replace(self, report=self.report.at_threshold(threshold))

    def styled(self, style: Style) -> "Review":
        """The same work under other rules. No model runs."""
        report = apply_style(self.report, style)
        first_draft = apply_style(self.first_draft, style) if self.edits else report
        return replace(self, report=report, first_draft=first_draft)

    def allowing(self, terms: Sequence[str]) -> "Review":
        return self.styled(self.style.allowing(terms))

    def decide(
        self, sentence: Sentence | Finding, verdict: Verdict | None, note: str = ""
    ) -> "Review":
        """On a sentence or on one finding. None takes the decision back, and keeps any `note`."""
        on_phrase = isinstance(sentence, Finding)
        kept = [d for d in self.decisions if d not in self.decisions_on(sentence)]
        if verdict or note.strip():
            kept.append(Decision(sentence.start, sentence.text, verdict, note.strip(), on_phrase))
        return replace(self, decisions=in_order(kept))

    def edit(
        self, analyzer: Analyzer, span: Span, inserted: str, *, progress: Progress | None = None
    ) -> "Review":
        """Replace one stretch of the text. Only sentences that changed are rescored."""
        removed = self.report.text[span.start : span.end]
        if removed == inserted:
            return self
        current = self.rescored(analyzer, progress=progress)
        report, kept, displaced = current._rewrite(analyzer, span, inserted, progress)
        edit = Edit(span.start, removed, inserted, displaced)
        kept = in_order([*passed_on_notes(displaced, current.report, report), *kept])
        return replace(current, report=report, decisions=kept, edits=(*self.edits, edit))

    def apply(self, analyzer: Analyzer, fixes: Iterable[Fix]) -> "Review":
        """Make these fixes as one edit. One that overlaps an earlier one is left unmade."""
        changes: list[Change] = []
        for fix in sorted(fixes, key=lambda fix: fix.start):
            if not changes or fix.start >= changes[-1].end:
                changes.append(Change(fix.start, fix.end, fix.inserted))
        if not changes:
            return self
        span = Span(changes[0].start, changes[-1].end)
        revised = apply_changes(self.report.text[: span.end], changes)
        return self.edit(analyzer, span, revised[span.start :])

    def fix_all(self, analyzer: Analyzer, finding: Finding, replacement: str) -> "Review":
        """Make the same fix in every finding like this one that offers it."""
        offered = (fix for other in self.like(finding) for fix in other.fixes)
        wanted = replacement.casefold()
        return self.apply(analyzer, (f for f in offered if f.replacement.casefold() == wanted))

    def undo(self, analyzer: Analyzer) -> "Review":
        """Take back the last edit, and bring back the decisions that it displaced."""
        if not self.edits:
            return self
        last = self.edits[-1]
        span = Span(last.start, last.start + len(last.inserted))
        current = self.rescored(analyzer)
        report, kept, displaced = current._rewrite(analyzer, span, last.removed, None)
        inherited = passed_on_notes(last.displaced, report, current.report)
        written_since = (decision for decision in displaced if decision not in inherited)
        notes = passed_on_notes(written_since, current.report, report)
        decisions = on_sentences_of(report, (*last.displaced, *notes, *kept))
        return replace(current, report=report, decisions=decisions, edits=self.edits[:-1])

    def rescored(self, analyzer: Analyzer, *, progress: Progress | None = None) -> "Review":
        """The same draft, edits and decisions, as other models read them."""
        if analyzer.made(self.report):
            return self
        report = analyzer.analyze(self.report.text, style=self.style, progress=progress)
        first_draft = analyzer.analyze(self.first_draft.text, style=self.style, previous=report)
        threshold = carry_over(self.report.threshold, self.report.detector, analyzer.threshold)
        decisions = on_sentences_of(report, self.decisions)
        rescored = replace(self, report=report, first_draft=first_draft, decisions=decisions)
        return rescored.at_threshold(threshold)

    def _rewrite(
        self, analyzer: Analyzer, span: Span, inserted: str, progress: Progress | None
    ) -> tuple[Report, tuple[Decision, ...], tuple[Decision, ...]]:
        old = self.report
        text = old.text[: span.start] + inserted + old.text[span.end :]
        new = analyzer.analyze(text, style=self.style, previous=old, progress=progress)
        new = new.at_threshold(old.threshold)
        now = Span(span.start, span.start + len(inserted))
        return new, *follow_edit(self.decisions, old, new, span, now)

    def to_dict(self) -> dict[str, Any]:
        """The report's JSON, less what house style allows, plus the review."""
        shown = tuple(map(self._as_shown, self.report.sentences))
        stored = replace(self.report, sentences=shown).to_dict(sourcing=self.sourcing)
        for entry, sentence in zip(stored["sentences"], self.report.sentences, strict=True):
            entry["status"] = self.status(sentence)
            statuses = (self.finding_status(sentence, finding) for finding in sentence.findings)
            listed = (status for status in statuses if status != "allowed")
            for finding, status in zip(entry["findings"], listed, strict=True):
                finding["status"] = status
        stored["review"] = {
            "format": FORMAT,
            "decisions": as_json(self.decisions),
            "edits": as_json(self.edits),
            "allowed_terms": list(self.allowed_terms),
            "rules": as_json(self.style.rules),
            "packs_off": list(self.style.packs_off),
            "corrections": as_json(self.corrections),
            "first_draft": self.first_draft.to_dict() if self.edits else None,
        }
        return stored

    def _as_shown(self, sentence: Sentence) -> Sentence:
        findings = (f for f in sentence.findings if self.finding_status(sentence, f) != "allowed")
        biased = sentence.biased and self.status(sentence) != "allowed"
        return replace(sentence, biased=biased, findings=tuple(findings))

    def to_json(self) -> str:
        return self._json

    @cached_property
    def _json(self) -> str:
        return json.dumps(self.to_dict())

    @classmethod
    def from_json(cls, data: bytes | str, name: str = "The review") -> "Review":
        """Opens a plain report too."""
        stored = parse_json(data, name)
        report = Report.from_dict(stored, name)
        if "review" not in stored:
            return cls.of(report)
        work = validate(stored["review"], _StoredWork, name, newest=FORMAT)
        first_draft = Report.from_dict(work.first_draft, name) if work.first_draft else report
        review = cls(report, first_draft, in_order(work.decisions), work.edits, work.corrections)
        review._check(name)
        return review.styled(work.style())

    def _check(self, name: str) -> None:
        text, fitting = self.first_draft.text, True
        for edit in self.edits:
            fitting &= text.startswith(edit.removed, edit.start)
            text = text[: edit.start] + edit.inserted + text[edit.start + len(edit.removed) :]
        sentences = {(sentence.start, sentence.text) for sentence in self.report.sentences}
        placed = all(
            text.startswith(d.text, d.start) if d.on_phrase else (d.start, d.text) in sentences
            for d in self.decisions
        )
        if text != self.report.text or not (fitting and placed):
            raise InputError(
                f"{name}: its decisions or edits do not fit its text. Export it again."
            )
