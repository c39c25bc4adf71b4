"""An editor's work on one article: its report, their edits and their decisions. Immutable."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from biascore.analyzer import Analyzer
from biascore.checks.questions import with_questions
from biascore.errors import InputError
from biascore.explain.rewording import Suggestion, suggest
from biascore.fixes.together import together
from biascore.models.sensitivity import carry_over
from biascore.report import Finding, Fix, Report, Sentence, Voice
from biascore.report.sources import Question, Source
from biascore.review.decisions import MAX_NOTE, Decision, Edit, Verdict, by_place, follow, in_order
from biascore.review.stored import Work, read_work
from biascore.sources.corrections import Corrections
from biascore.storage import as_json, parse_json
from biascore.style import Style, apply_style
from biascore.style.checking import allowed_spans
from biascore.text.changes import Change, apply_changes, word_changes
from biascore.text.spans import Span, index_at

Status = Literal["flagged", "dismissed", "marked", "allowed", "plain"]
FindingStatus = Literal["open", "dismissed", "allowed"]


@dataclass(frozen=True)
class Review:
    report: Report
    first_draft: Report
    decisions: tuple[Decision, ...] = ()
    edits: tuple[Edit, ...] = ()
    corrections: Corrections = field(default_factory=Corrections)  # to the sources

    @classmethod
    def of(cls, report: Report, *, style: Style | None = None) -> "Review":
        """With no `style`, it keeps the one that the report was made with."""
        report = apply_style(report, style or report.style or Style())
        return cls(report, report)

    @property
    def style(self) -> Style:
        return self.report.style or Style()

    @cached_property
    def _by_place(self) -> dict[tuple[int, bool], list[Decision]]:
        return by_place(self.report, self.decisions)

    def decisions_on(self, subject: Sentence | Finding) -> list[Decision]:
        return self._by_place.get((subject.start, isinstance(subject, Finding)), [])

    def verdict(self, subject: Sentence | Finding) -> Verdict | None:
        return next((d.verdict for d in self.decisions_on(subject) if d.verdict), None)

    def note(self, subject: Sentence | Finding) -> str:
        return " ".join(d.note for d in self.decisions_on(subject) if d.note)

    def status(self, sentence: Sentence) -> Status:
        """A flag rests on its findings, so it closes with the last of them."""
        if verdict := self.verdict(sentence):
            return verdict
        if not sentence.biased:
            return "plain"
        # A rule's finding counts here only where it stands for one of the model's.
        marked = [finding.span for finding in sentence.possible_findings]
        grounds = [f for f in sentence.findings if index_at(marked, f.span) is not None]
        statuses = {self.finding_status(sentence, finding) for finding in grounds}
        if "open" in statuses or not statuses:
            return "flagged"
        return "dismissed" if "dismissed" in statuses else "allowed"

    def finding_status(self, sentence: Sentence, finding: Finding) -> FindingStatus:
        if "dismissed" in (self.verdict(finding), self.verdict(sentence)):
            return "dismissed"
        return "allowed" if not finding.rule and self._allows(sentence, finding) else "open"

    @cached_property
    def _allowed(self) -> dict[Span, list[Span]]:
        return allowed_spans(self.report, self.style)

    def _allows(self, sentence: Sentence, finding: Finding) -> bool:
        allowed = self._allowed.get(sentence.span, ())
        return any(a <= finding.start and finding.end <= b for a, b in allowed)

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
        first = replace(self, report=self.first_draft, decisions=(), edits=())
        return first._set_like(self.report)

    @property
    def open_writer(self) -> int:
        """How many open sentences are in the writer's own voice."""
        return sum(self.voice(sentence) == "writer" for sentence in self.open)

    def voice(self, sentence: Sentence) -> Voice:
        """Whose words keep the sentence open, leaving aside those dismissed or allowed."""
        if findings := self._open_in(sentence):
            return "quoted" if all(finding.quoted for finding in findings) else "writer"
        return sentence.voice

    def suggestions(self, analyzer: Analyzer, sentence: Sentence) -> list[Suggestion]:
        """The fixes for what is still open in a sentence, each with its new probability."""
        return suggest(analyzer, self.report, replace(sentence, findings=self._open_in(sentence)))

    @cached_property
    def sources(self) -> tuple[Source, ...]:
        """As corrected. The report has them as they were found."""
        return self.corrections.applied(self.report.text, self.report.sources)

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        asked = self.report.questions
        if self.sources != self.report.sources:
            asked = with_questions(replace(self.report, sources=self.sources)).questions
        return tuple(replace(q, dismissed=q.id in self.corrections.dismissed) for q in asked)

    def corrected(self, corrections: Corrections) -> "Review":
        return replace(self, corrections=corrections)

    def at_threshold(self, threshold: float) -> "Review":
        is_same = threshold == self.report.threshold
        return self if is_same else replace(self, report=self.report.at_threshold(threshold))

    def with_profile(self, name: str) -> "Review":
        is_same = name == self.report.profile
        return self if is_same else replace(self, report=self.report.with_profile(name))

    def _set_like(self, report: Report) -> "Review":
        return self.with_profile(report.profile).at_threshold(report.threshold)

    def styled(self, style: Style) -> "Review":
        """The same work under other rules. No model runs."""
        report = apply_style(self.report, style)
        first_draft = apply_style(self.first_draft, style) if self.edits else report
        return replace(self, report=report, first_draft=first_draft)

    def decide(
        self, subject: Sentence | Finding, verdict: Verdict | None, note: str = ""
    ) -> "Review":
        """None takes the decision back, and keeps any `note`."""
        note, on_phrase = note.strip(), isinstance(subject, Finding)
        if len(note) > MAX_NOTE and note != self.note(subject):  # An older one may be longer.
            raise InputError(
                f"The note has {len(note):,} characters, and the limit is {MAX_NOTE:,}. Shorten it."
            )
        kept = [d for d in self.decisions if d not in self.decisions_on(subject)]
        if verdict or note:
            kept.append(Decision(subject.start, subject.text, verdict, note, on_phrase))
        return replace(self, decisions=in_order(kept))

    def edit(self, analyzer: Analyzer, span: Span, inserted: str) -> "Review":
        """Replace one stretch of the text. Only sentences that changed are rescored."""
        change = Change(*span, inserted)
        return self._edited(analyzer, change, self._by_word(change))

    def apply(self, analyzer: Analyzer, fixes: Iterable[Fix]) -> "Review":
        """Make these fixes as one edit. One that cannot follow its neighbour is left unmade."""
        spans = {fix: found.span for found in self.report.findings for fix in found.fixes}
        placed = ((spans.get(fix, Span(fix.start, fix.end)), fix) for fix in fixes)
        if not (changes := [fix.change for fix in together(self.report.doc, placed).values()]):
            return self
        start, end = changes[0].start, changes[-1].end
        whole = Change(start, end, apply_changes(self.report.text[:end], changes)[start:])
        return self._edited(analyzer, whole, [c for one in changes for c in self._by_word(one)])

    def undo(self, analyzer: Analyzer) -> "Review":
        """Take back the last edit, and bring back the decisions that it displaced."""
        if not self.edits:
            return self
        last = self.edits[-1]
        undone = self._edited(analyzer, last.inverse, self._by_word(last.inverse))
        restored = {(decision.text, decision.note) for decision in last.displaced}
        kept = (d for d in undone.decisions if not (d.deleted and (d.text, d.note) in restored))
        return replace(undone, decisions=in_order([*last.displaced, *kept]), edits=self.edits[:-1])

    def rescored(self, analyzer: Analyzer) -> "Review":
        """The same draft, edits and decisions, as other models read them."""
        if analyzer.made(self.report):
            return self
        report = analyzer.analyze(self.report.text, style=self.style)
        first_draft = analyzer.analyze(self.first_draft.text, style=self.style, previous=report)
        threshold = carry_over(self.report.threshold, self.report.detector, analyzer.threshold)
        rescored = replace(self, report=report, first_draft=first_draft)
        return rescored.with_profile(self.report.profile).at_threshold(threshold)

    def _by_word(self, change: Change) -> list[Change]:
        at, old = change.start, self.report.text[change.start : change.end]
        return [Change(at + a, at + b, new) for a, b, new in word_changes(old, change.inserted)]

    def _edited(self, analyzer: Analyzer, whole: Change, parts: Sequence[Change]) -> "Review":
        if not parts:
            return self
        current = self.rescored(analyzer)
        old = current.report
        new = analyzer.analyze(apply_changes(old.text, [whole]), style=self.style, previous=old)
        kept, displaced = follow(self.decisions, parts, old, new)
        edit = Edit(whole.start, old.text[whole.start : whole.end], whole.inserted, displaced)
        edited = replace(current, report=new, decisions=in_order(kept), edits=(*self.edits, edit))
        pinned = self.corrections.before_an_edit(old.text, old.sources)
        return edited.corrected(pinned)._set_like(old)

    def to_dict(self) -> dict[str, Any]:
        """The report's JSON, less what house style allows, plus the review."""
        stored, shown = self.shown.to_dict(), self.shown.sentences
        rows = zip(stored["sentences"], self.report.sentences, shown, strict=True)
        for entry, sentence, seen in rows:
            entry["status"] = self.status(sentence)
            for listed, finding in zip(entry["findings"], seen.findings, strict=True):
                listed["status"] = self.finding_status(sentence, finding)
        work = Work(
            decisions=self.decisions,
            edits=self.edits,
            rules=self.style.rules,
            packs_off=self.style.packs_off,
            corrections=self.corrections,
            found_sources=self.report.sources if self.corrections else None,
            first_draft=self.first_draft.to_dict() if self.edits else None,
        )
        return stored | {"review": as_json(work)}

    @cached_property
    def shown(self) -> Report:
        """The report less what house style allows, with the sources as corrected."""
        shown = tuple(map(self._as_shown, self.report.sentences))
        return replace(self.report, sentences=shown, sources=self.sources, questions=self.questions)

    def _as_shown(self, sentence: Sentence) -> Sentence:
        findings = (f for f in sentence.findings if self.finding_status(sentence, f) != "allowed")
        biased = sentence.biased and self.status(sentence) != "allowed"
        return sentence.showing(biased, findings, (sentence.if_flagged or sentence).words)

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    @classmethod
    def from_json(cls, data: bytes | str, name: str = "The review") -> "Review":
        """Opens a plain report too."""
        stored = parse_json(data, name)
        report = Report.from_dict(stored, name)
        if "review" not in stored:
            return cls.of(report)
        work, first_draft = read_work(stored["review"], report, name)
        if (found := work.found_sources) is not None:
            report = with_questions(replace(report, sources=found))
        review = cls(report, first_draft, in_order(work.decisions), work.edits, work.corrections)
        return review.styled(Style(work.rules, work.packs_off))
