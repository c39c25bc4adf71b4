"""The frozen result of analysing one text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from biascore.errors import InputError
from biascore.report import notebook
from biascore.report.findings import Finding, Sentence
from biascore.report.levels import NEWS, profile_named
from biascore.report.migrations import REPORT_FORMAT, to_report_2, upgraded
from biascore.report.sources import Place, Question, Source
from biascore.report.thresholds import shift_logit
from biascore.storage import Probability, as_json, validate
from biascore.text.doc import Doc

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Models:
    detector: str
    types: str


@dataclass(frozen=True)
class Summary:
    sentences: int
    biased: int
    writer: int  # biased sentences in the writer's own voice
    quoted: int
    types: dict[str, int]  # biased sentences by their likeliest type, commonest first
    findings: int
    reasons: dict[str, int]  # findings in the writer's own words, commonest first

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Summary":
        flagged = [sentence for sentence in sentences if sentence.biased]
        findings = [finding for sentence in sentences for finding in sentence.findings]
        quoted = sum(sentence.voice == "quoted" for sentence in flagged)
        types = dict(Counter(sentence.main_type for sentence in flagged).most_common())
        reasons = dict(Counter(f.reason for f in findings if not f.quoted).most_common())
        counts = (len(sentences), len(flagged), len(flagged) - quoted, quoted)
        return cls(*counts, types, len(findings), reasons)


@dataclass(frozen=True)
class ReportSchema:
    """What `biascore analyze --format json` prints. Offsets count Unicode code points."""

    text: str
    sentences: tuple[Sentence, ...]
    threshold: Probability
    model: Models
    quotations: tuple[Place, ...] = ()
    sources: tuple[Source, ...] = ()
    questions: tuple[Question, ...] = ()
    warnings: tuple[str, ...] = ()
    fingerprint: str = ""  # a hash of both models' weights
    revisions: dict[str, str] = field(default_factory=dict, hash=False)  # hub commits, by model
    # From the threshold's logit to that for findings. None if the detector gives no reasons.
    finding_offset: Annotated[float, msgspec.Meta(ge=-30, le=30)] | None = None
    profile: str = NEWS  # the kind of copy, which set the levels
    summary: Summary = field(init=False, compare=False, default_factory=lambda: Summary.of(()))
    format: int = REPORT_FORMAT

    def __post_init__(self) -> None:
        object.__setattr__(self, "summary", Summary.of(self.sentences))


@dataclass(frozen=True)
class Report(ReportSchema):
    """The three fields added here are never stored. They spare work when the text is edited."""

    doc: Doc = field(default=Doc(""), compare=False, repr=False)
    style: Any = field(default=None, compare=False, repr=False)  # gave the rule findings
    cache: Any = field(default=None, compare=False, repr=False)  # the model's readings

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.doc.text != self.text:
            object.__setattr__(self, "doc", Doc(self.text))

    @property
    def detector(self) -> str:
        return self.model.detector

    @property
    def type_model(self) -> str:
        return self.model.types

    @property
    def flagged(self) -> tuple[Sentence, ...]:
        return tuple(sentence for sentence in self.sentences if sentence.biased)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for sentence in self.sentences for finding in sentence.findings)

    def at_threshold(self, threshold: float) -> "Report":
        """The same scores under another threshold. No model runs."""
        if not 0 <= threshold <= 1:
            raise InputError(f"The threshold is {threshold}. Give one between 0 and 1.")
        # The threshold for findings keeps its distance in logits, so one setting moves both.
        offset = self.finding_offset
        for_findings = None if offset is None else shift_logit(threshold, offset)
        sentences = (s.at_thresholds(threshold, for_findings) for s in self.sentences)
        return replace(self, sentences=tuple(sentences), threshold=threshold)

    def with_profile(self, name: str) -> "Report":
        """The same findings and questions, with their levels in this kind of copy."""
        profile = profile_named(name)
        sentences = tuple(sentence.with_levels(profile) for sentence in self.sentences)
        questions = tuple(replace(q, level=profile.level(q.level, q.kind)) for q in self.questions)
        return replace(self, sentences=sentences, questions=questions, profile=name)

    def to_dict(self) -> dict[str, Any]:
        return as_json(_stored_fields(self))

    def to_frame(self) -> "pd.DataFrame":
        """A row for each finding. `sentence` is an index of `sentences`."""
        import pandas as pd

        rows = (
            asdict(f) | {"fixes": [fix.replacement for fix in f.fixes], "sentence": index}
            for index, sentence in enumerate(self.sentences)
            for f in sentence.findings
        )
        return pd.DataFrame(rows, columns=[*(one.name for one in fields(Finding)), "sentence"])

    def _repr_html_(self) -> str:
        about = f"Read by {self.detector}. Shaded sentences are biased: {len(self.flagged)} of "
        notes = [f"{about}{len(self.sentences)}.", *(q.message for q in self.questions)]
        return notebook.cell(notebook.marked(self.text, self.sentences), [*notes, *self.warnings])

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any], name: str = "The report") -> "Report":
        stored = upgraded(stored, name, to_report_2)
        read = validate(stored, ReportSchema, name, newest=REPORT_FORMAT)
        if not _fits_its_text(read):
            raise InputError(f"{name}: its sentences do not match its text. Export it again.")
        given = _stored_fields(read)
        del given["summary"]
        return cls(**given).with_profile(read.profile).at_threshold(read.threshold)


def _stored_fields(report: ReportSchema) -> dict[str, Any]:
    return {one.name: getattr(report, one.name) for one in fields(ReportSchema)}


def _fits_its_text(report: ReportSchema) -> bool:
    findings = [f for s in report.sentences for f in s.findings + s.hidden_findings]
    parts: list[Sentence | Finding] = [*report.sentences, *findings]
    fixes = (fix for finding in findings for fix in finding.fixes)
    return all(report.text[part.start : part.end] == part.text for part in parts) and all(
        fix.start <= fix.end <= len(report.text) for fix in fixes
    )
