"""All that is open in a review, in order of harm."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from biascore.export.advice import advice, source_of
from biascore.export.sources import excerpt
from biascore.report import Finding, Report, Sentence
from biascore.report.levels import LEVELS, WEIGHTS, Level, reaches
from biascore.report.thresholds import logit
from biascore.review import Review
from biascore.text.spans import Span, index_at

WHOLE_SENTENCE = "sentence"
_MARKED = "The editor marked this sentence for another look."
_FLAGGED = "This sentence may read as biased. Check its wording."
_BY_AN_EDITOR, _BY_A_RULE, _IF_CLEAR, _AT_THE_TOP = 20.0, 8.75, 1.5, 1.0  # weights
_IF_REPORTED = -2.5  # The words may be a source's, and the reader is told whose view they give.


class Point(NamedTuple):
    """A finding, a question, or a sentence that no finding accounts for."""

    level: Level
    span: Span
    kind: str
    advice: str
    source: str
    weight: float  # how much it matters, within its level
    also: tuple[str, ...] = ()  # a question's other evidence

    @property
    def is_rule(self) -> bool:
        return self.source.startswith("Rule")


def open_points(review: Review, least: Level = "note") -> list[Point]:
    wanted = (point for point in _points(review) if reaches(point.level, least))
    return sorted(wanted, key=lambda point: (LEVELS.index(point.level), point.span))


def by_harm(points: Sequence[Point]) -> list[Point]:
    return sorted(points, key=lambda point: (LEVELS.index(point.level), -point.weight, point.span))


def tally(points: Sequence[Point]) -> str:
    """Such as "2 serious, 5 to check". Notes do not count."""
    counts = Counter(point.level for point in points)
    parts = {"serious": counts["serious"], "to check": counts["query"]}
    return ", ".join(f"{number:,} {name}" for name, number in parts.items() if number)


def stands_alone(review: Review, sentence: Sentence) -> bool:
    if sentence.biased and not any(finding.rule is None for finding in sentence.findings):
        return review.report.finding_offset is None or not sentence.findings
    return review.status(sentence) == "marked"


def _points(review: Review) -> Iterator[Point]:
    text, detector = review.report.text, review.report.detector
    model = f"Model: {detector}"
    reported = sorted(s.said for one in review.report.sources for s in one.statements if s.verb)
    for f in review.open_findings:
        is_reported = not f.rule and index_at(reported, f.span) is not None
        weight = _weight(f, review.report) + _IF_REPORTED * is_reported
        yield Point(f.level, f.span, f.reason, advice(f), source_of(f, detector), weight)
    for sentence in review.open:
        if review.status(sentence) == "marked":
            yield Point("query", sentence.span, WHOLE_SENTENCE, _MARKED, "Editor", _BY_AN_EDITOR)
        elif stands_alone(review, sentence):
            level: Level = "note" if review.voice(sentence) == "quoted" else "query"
            weight = logit(sentence.probability)
            yield Point(level, sentence.span, WHOLE_SENTENCE, _FLAGGED, model, weight)
    for q in review.questions:
        if not q.dismissed:
            also = tuple(excerpt(text, span).text for span in q.evidence[1:4])
            span, weight = Span(*q.evidence[0]), WEIGHTS.get(q.kind, 0)
            yield Point(q.level, span, q.kind, q.message, "Rule: Story checks", weight, also)


def _weight(finding: Finding, report: Report) -> float:
    """Most readers see only the headline and the lead."""
    by_the_model = WEIGHTS.get(finding.reason, 0) + logit(min(finding.score, 0.99))
    is_at_the_top = finding.start < report.sentences[: 1 + bool(report.doc.headline)][-1].end
    extra = _IF_CLEAR * finding.clear + _AT_THE_TOP * is_at_the_top
    return (_BY_A_RULE if finding.rule else by_the_model) + extra
