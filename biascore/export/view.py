"""A review laid out for reading, in the words that every view of it shares.

Text is cut into runs here, so no view has to count characters: JavaScript counts them differently.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from biascore.analyzer import NOT_ENGLISH
from biascore.export.advice import advice, count, reason_title, source_of
from biascore.export.points import open_points, stands_alone, tally
from biascore.report import Finding, Sentence, Voice
from biascore.report.bias_types import NO_CLEAR_TYPE, meaning
from biascore.report.levels import Level
from biascore.review import FindingStatus, Review, Status
from biascore.text.spans import Span, index_at, overlapping
from biascore.text.words import QUOTATION_INDENT

CAUTION = (
    "A finding is advice about wording, not about truth or intent. "
    "Some are false alarms, and some slant is missed, so judge each one for yourself."
)
NO_FINDINGS_HEAD = (
    "This reading judges whole sentences only. It gives no reasons or fixes, "
    "apart from those of style rules."
)
_ALL_CLEAR = "No wording of the writer's is left to check. Facts and balance are not checked."
_VERDICTS: dict[Status, str] = {
    "flagged": "Reads as biased",
    "marked": "Marked as biased by you",
    "dismissed": "Flag dismissed",
    "allowed": "Allowed by house style",
    "plain": "Not biased as a whole",
}


@dataclass(frozen=True)
class Run:
    text: str
    finding: int | None = None  # the start of the finding that the run lies in
    quoted: bool = False


@dataclass(frozen=True)
class FindingView:
    start: int
    text: str
    reason: str
    title: str
    message: str
    advice: str
    source: str
    is_rule: bool
    level: Level
    clear: bool
    quoted: bool
    status: FindingStatus
    note: str
    fixes: tuple[str, ...]


@dataclass(frozen=True)
class TypeView:
    name: str
    meaning: str


@dataclass(frozen=True)
class SentenceView:
    start: int
    text: str
    gap: str  # the white space before it, inside its paragraph
    indented: bool  # opens a line of a block quotation
    runs: tuple[Run, ...]
    findings: tuple[FindingView, ...]
    status: Status
    voice: Voice
    probability: float
    chance: str
    verdict: str
    kind: str  # the types in one phrase
    types: tuple[TypeView, ...]
    words: tuple[str, ...]
    note: str
    alone: bool  # flagged or marked, with no finding to account for it
    stands_alone: bool  # has a flag, a decision or a note that no finding accounts for

    @property
    def is_open(self) -> bool:
        return self.status in ("flagged", "marked")


@dataclass(frozen=True)
class ReasonCount:
    reason: str
    title: str
    count: int


@dataclass(frozen=True)
class ReviewView:
    headline: str
    detail: str
    verdict: str
    progress: str
    credit: str
    all_clear: str  # said in place of an empty list of findings
    warnings: tuple[str, ...]
    reasons: tuple[ReasonCount, ...]
    paragraphs: tuple[tuple[SentenceView, ...], ...]

    @property
    def sentences(self) -> list[SentenceView]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]


def percent(probability: float) -> str:
    """Never 0% or 100%: no model is that sure."""
    if not 0.005 <= probability < 0.995:
        return "under 1%" if probability < 0.5 else "over 99%"
    return f"{probability:.0%}"


def view_of(review: Review) -> ReviewView:
    report = review.report
    blocks = [block.span for block in report.doc.blocks]
    paragraphs: dict[int | None, list[SentenceView]] = {}
    end = 0
    for sentence in report.sentences:
        paragraph = paragraphs.setdefault(index_at(blocks, sentence.span), [])
        gap = report.text[end : sentence.start] if paragraph else ""
        paragraph.append(_sentence(review, sentence, gap))
        end = sentence.end
    points = open_points(review)
    notes = sum(point.level == "note" for point in points)
    reasons = Counter(f.reason for f in review.open_findings if f.level != "note")
    credit = f"Read by the {report.detector} model"
    credit += (
        f", with types from {report.type_model}." if report.type_model != report.detector else "."
    )
    return ReviewView(
        tally(points) or ("Nothing to check" if _is_english(review) else "Not checked"),
        f"{count(notes, 'note')} on quotations or on what is normal in such copy." if notes else "",
        _verdict(review),
        _progress(review),
        credit,
        _ALL_CLEAR if _is_english(review) else "",
        report.warnings + ((NO_FINDINGS_HEAD,) if report.finding_offset is None else ()),
        tuple(ReasonCount(name, reason_title(name), n) for name, n in reasons.most_common()),
        tuple(map(tuple, paragraphs.values())),
    )


def _is_english(review: Review) -> bool:
    """Finding nothing in a text that the model cannot read is no all-clear."""
    return NOT_ENGLISH not in review.report.warnings


def _verdict(review: Review) -> str:
    own = [sentence for sentence in review.open if review.voice(sentence) == "writer"]
    total = count(len(review.report.sentences), "sentence")
    if not own:
        return (
            "No sentence of the writer's reads as biased as a whole." if _is_english(review) else ""
        )
    types = Counter(sentence.main_type for sentence in own if sentence.types).most_common()
    kinds = ", ".join(f"{name} ({number})" for name, number in types) or "none is clear"
    verb = "reads" if len(own) == 1 else "read"
    return f"{len(own):,} of {total} {verb} as biased. Bias type: {kinds}."


def _progress(review: Review) -> str:
    dismissed = sum(decision.verdict == "dismissed" for decision in review.decisions)
    if not review.edits and not dismissed:
        return ""
    first = len(open_points(review.untouched, "query"))
    done = [count(len(review.edits), "edit")] if review.edits else []
    done += [f"{dismissed:,} dismissed"] if dismissed else []
    return f"{', '.join(done)}. The first draft had {first:,} to check."


def _sentence(review: Review, sentence: Sentence, gap: str) -> SentenceView:
    status, voice = review.status(sentence), review.voice(sentence)
    alone = stands_alone(review, sentence)
    kind = ", ".join(kind.name for kind in sentence.types) or NO_CLEAR_TYPE
    in_quotation = status == "flagged" and voice == "quoted"
    decided = bool(review.verdict(sentence) or review.note(sentence))
    allowed = [f.span for f in sentence.findings if review.finding_status(sentence, f) == "allowed"]
    return SentenceView(
        start=sentence.start,
        text=sentence.text,
        gap=gap,
        indented=review.report.text.endswith(QUOTATION_INDENT, 0, sentence.start),
        runs=_runs(sentence, review.report.doc.quotations),
        findings=tuple(_finding(review, sentence, finding) for finding in sentence.findings),
        status=status,
        voice=voice,
        probability=sentence.probability,
        chance=percent(sentence.probability),
        verdict="Biased wording in a quotation" if in_quotation else _VERDICTS[status],
        kind=kind if sentence.biased else "",
        types=tuple(TypeView(kind.name, meaning(kind.name)) for kind in sentence.types),
        words=tuple(
            w.text for w in sentence.words if not overlapping(allowed, Span(w.start, w.end))
        ),
        note=review.note(sentence),
        alone=alone,
        stands_alone=alone or decided,
    )


def _finding(review: Review, sentence: Sentence, finding: Finding) -> FindingView:
    return FindingView(
        start=finding.start,
        text=finding.text,
        reason=finding.reason,
        title=reason_title(finding.reason),
        message=finding.message,
        advice=advice(finding),
        source=source_of(finding, review.report.detector),
        is_rule=finding.rule is not None,
        level=finding.level,
        clear=finding.clear,
        quoted=finding.quoted,
        status=review.finding_status(sentence, finding),
        note=review.note(finding),
        fixes=tuple(fix.replacement for fix in finding.fixes),
    )


def _runs(sentence: Sentence, quotations: list[Span]) -> tuple[Run, ...]:
    findings = [finding.span for finding in sentence.findings]
    edges = {edge for span in (*findings, *overlapping(quotations, sentence.span)) for edge in span}
    inner = sorted(edge for edge in edges if sentence.start < edge < sentence.end)
    runs = []
    for span in map(Span._make, pairwise([sentence.start, *inner, sentence.end])):
        index = index_at(findings, span)
        runs.append(
            Run(
                sentence.text[span.start - sentence.start : span.end - sentence.start],
                finding=None if index is None else findings[index].start,
                quoted=index_at(quotations, span) is not None,
            )
        )
    return tuple(runs)


def describe(sentence: SentenceView) -> str:
    """A whole sentence's verdict in one line, for a footnote or a terminal."""
    parts = [f"{sentence.verdict}."]
    if sentence.types:
        parts.append(f"Type: {sentence.kind}.")
    return " ".join(parts)
