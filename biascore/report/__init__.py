"""The frozen result of analysing one text, and its JSON form."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec

from biascore.errors import InputError
from biascore.report.bias_types import NO_CLEAR_TYPE
from biascore.report.thresholds import shift_logit
from biascore.sources import Question, Source, Sourcing
from biascore.storage import Count, Probability, validate
from biascore.text.spans import Span, index_at

if TYPE_CHECKING:
    from biascore.style import Style

FORMAT = 1
Voice = Literal["writer", "quoted"]


@dataclass(frozen=True)
class BiasType:
    name: str
    probability: Probability


@dataclass(frozen=True)
class Word:
    text: str
    start: Count
    end: Count
    score: Probability
    quoted: bool = False


@dataclass(frozen=True)
class Fix:
    """Putting `inserted` for `text[start:end]` makes the whole edit, with its repairs."""

    replacement: str  # This takes the finding's place, and is empty for a deletion.
    start: Count
    end: Count
    inserted: str


@dataclass(frozen=True)
class Finding:
    text: str
    start: Count
    end: Count
    reason: str
    score: Probability
    quoted: bool
    message: str
    rule: str | None = None
    fixes: tuple[Fix, ...] = ()
    clear: bool = False  # Most editors would change a clear finding, and some a mild one.

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True)
class Sentence:
    """The `possible_` fields hold what the model would show at a lower threshold."""

    text: str
    start: int
    end: int
    probability: float
    biased: bool
    mostly_quoted: bool = False
    possible_words: tuple[Word, ...] = ()
    possible_types: tuple[BiasType, ...] = ()
    possible_findings: tuple[Finding, ...] = ()
    rule_findings: tuple[Finding, ...] = ()  # These show at every threshold.
    findings: tuple[Finding, ...] = ()

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def words(self) -> tuple[Word, ...]:
        return self.possible_words if self.biased else ()

    @property
    def types(self) -> tuple[BiasType, ...]:
        return self.possible_types if self.biased else ()

    @property
    def voice(self) -> Voice:
        quoted = all(word.quoted for word in self.words) if self.words else self.mostly_quoted
        return "quoted" if quoted else "writer"

    @property
    def main_type(self) -> str:
        return self.types[0].name if self.types else NO_CLEAR_TYPE

    def at_thresholds(self, threshold: float, finding_threshold: float) -> "Sentence":
        """A biased sentence always shows a phrase, even if its strongest is a weak one."""
        biased = self.probability >= threshold
        if biased and self.possible_findings:
            strongest = max(finding.score for finding in self.possible_findings)
            finding_threshold = min(finding_threshold, strongest)
        # A rule's finding takes the place of the model's on the same words.
        ruled = [finding.span for finding in self.rule_findings]
        strong = (f for f in self.possible_findings if f.score >= finding_threshold)
        shown = [*self.rule_findings, *(f for f in strong if index_at(ruled, f.span) is None)]
        return replace(self, biased=biased, findings=tuple(sorted(shown, key=lambda f: f.start)))

    def to_dict(self) -> dict[str, Any]:
        evidence = {
            "types": as_json(self.possible_types),
            "words": as_json(self.possible_words),
        }
        shown = evidence if self.biased else {"types": [], "words": [], "if_flagged": evidence}
        plain = ("text", "start", "end", "probability", "biased", "voice", "mostly_quoted")
        findings = {
            "findings": self.findings,
            "hidden_findings": [f for f in self.possible_findings if f not in self.findings],
        }
        return {name: getattr(self, name) for name in plain} | shown | as_json(findings)


@dataclass(frozen=True)
class Summary:
    sentences: int
    biased: int
    writer: int  # These biased sentences are in the writer's own voice.
    quoted: int
    types: dict[str, int]  # Biased sentences count under their likeliest type, commonest first.
    findings: int
    reasons: dict[str, int]  # Only findings in the writer's own words count, commonest first.


@dataclass(frozen=True)
class Report:
    text: str
    sentences: tuple[Sentence, ...]
    threshold: float
    detector: str
    type_model: str
    quotations: tuple[Span, ...] = ()
    warnings: tuple[str, ...] = ()
    fingerprint: str = ""  # This is a hash of both models' weights.
    finding_offset: float | None = None  # It is None if the detector gives no findings.
    # This gave the rule findings. A review stores it, and a report's own JSON does not.
    style: "Style | None" = field(default=None, compare=False, repr=False)
    # Each model that came from the hub has its commit here, under its name.
    revisions: dict[str, str] = field(default_factory=dict, hash=False)

    @property
    def flagged(self) -> tuple[Sentence, ...]:
        return tuple(sentence for sentence in self.sentences if sentence.biased)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for sentence in self.sentences for finding in sentence.findings)

    @property
    def summary(self) -> Summary:
        flagged, findings = self.flagged, self.findings
        quoted = sum(sentence.voice == "quoted" for sentence in flagged)
        types = dict(Counter(sentence.main_type for sentence in flagged).most_common())
        reasons = dict(Counter(f.reason for f in findings if not f.quoted).most_common())
        counts = (len(self.sentences), len(flagged), len(flagged) - quoted, quoted)
        return Summary(*counts, types, len(findings), reasons)

    @cached_property
    def sourcing(self) -> Sourcing:
        """Rules work this out from the text when it is first wanted, so no model runs."""
        return Sourcing.of(self.text, [s.span for s in self.sentences], self.quotations)

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.sourcing.sources

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.sourcing.questions

    def at_threshold(self, threshold: float) -> "Report":
        """The same scores under another threshold. No model runs."""
        if not 0 <= threshold <= 1:
            raise InputError(f"The threshold is {threshold}. Give one between 0 and 1.")
        # The threshold for findings keeps its distance in logits, so one setting moves both.
        for_findings = shift_logit(threshold, self.finding_offset or 0.0)
        sentences = (s.at_thresholds(threshold, for_findings) for s in self.sentences)
        return replace(self, sentences=tuple(sentences), threshold=threshold)

    def to_dict(self, *, sourcing: Sourcing | None = None) -> dict[str, Any]:
        """A review passes its own `sourcing`, which has the editor's corrections."""
        return {
            "format": FORMAT,
            "model": {"detector": self.detector, "types": self.type_model},
            "fingerprint": self.fingerprint,
            "revisions": dict(self.revisions),
            "threshold": self.threshold,
            "finding_offset": self.finding_offset,
            "summary": asdict(self.summary),
            "warnings": list(self.warnings),
            "sentences": [sentence.to_dict() for sentence in self.sentences],
            "quotations": [span._asdict() for span in self.quotations],
            **(sourcing or self.sourcing).to_dict(),
            "text": self.text,
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any], name: str = "The report") -> "Report":
        read = validate(stored, _StoredReport, name, newest=FORMAT)
        report = cls(
            read.text,
            tuple(sentence.restored() for sentence in read.sentences),
            read.threshold,
            read.model.detector,
            read.model.types,
            tuple(Span(quotation.start, quotation.end) for quotation in read.quotations),
            read.warnings,
            read.fingerprint,
            read.finding_offset,
            revisions=read.revisions,
        )
        for sentence in report.sentences:
            parts: list[Sentence | Word | Finding] = [sentence, *sentence.possible_words]
            parts += sentence.possible_findings + sentence.rule_findings
            if any(read.text[part.start : part.end] != part.text for part in parts):
                raise InputError(f"{name}: its sentences do not match its text. Export it again.")
        return report.at_threshold(report.threshold)


def as_json(value: object) -> Any:
    """Dataclasses and tuples as the dictionaries and lists that JSON would give back."""
    if isinstance(value, (str, int, float)):  # Most values are plain, so this comes first.
        return value
    if isinstance(value, tuple | list):
        return [as_json(item) for item in value]
    if hasattr(value, "__dataclass_fields__"):
        return {name: as_json(getattr(value, name)) for name in value.__dataclass_fields__}
    return {k: as_json(v) for k, v in value.items()} if isinstance(value, dict) else value


class _Evidence(msgspec.Struct):
    types: tuple[BiasType, ...]
    words: tuple[Word, ...]


class _StoredSentence(_Evidence):
    text: str
    start: Count
    end: Count
    probability: Probability
    mostly_quoted: bool
    if_flagged: _Evidence | None = None
    findings: tuple[Finding, ...] = ()
    hidden_findings: tuple[Finding, ...] = ()

    def restored(self) -> Sentence:
        evidence = self.if_flagged or self
        findings = sorted(self.findings + self.hidden_findings, key=lambda finding: finding.start)
        plain = (self.text, self.start, self.end, self.probability, False, self.mostly_quoted)
        models = tuple(finding for finding in findings if finding.rule is None)
        rules = tuple(finding for finding in findings if finding.rule is not None)
        return Sentence(*plain, evidence.words, evidence.types, models, rules)


class _StoredModels(msgspec.Struct):
    detector: str
    types: str


class _StoredSpan(msgspec.Struct):
    start: Count
    end: Count


class _StoredReport(msgspec.Struct):
    text: str
    sentences: tuple[_StoredSentence, ...]
    threshold: Probability
    model: _StoredModels
    quotations: tuple[_StoredSpan, ...]
    warnings: tuple[str, ...]
    fingerprint: str = ""
    revisions: dict[str, str] = {}
    finding_offset: Annotated[float, msgspec.Meta(ge=-30, le=30)] | None = None
