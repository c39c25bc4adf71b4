"""A review as the Analyse page draws it. The browser adds the editor's marks, which it holds."""

from collections.abc import Iterator, Mapping

from msgspec import to_builtins

from biascore.checks.profiles import suggested_profile
from biascore.errors import BiascoreError
from biascore.export.advice import reason_title, source_of
from biascore.export.exports import own_labels
from biascore.export.points import stands_alone
from biascore.export.sources import excerpt, sources_view
from biascore.export.track_record import how_often_right
from biascore.export.view import percent, verdict_on, view_of
from biascore.report import Sentence
from biascore.report.bias_types import NO_CLEAR_TYPE, meaning
from biascore.review import Review
from biascore.style import Rule
from biascore.style.packs import HOUSE, rule_id
from biascore.ui.workspace import Json, Work, desk_rules


def check_of(review: Review, work: Work) -> Json:
    report = review.report
    try:
        record = how_often_right(report.detector, report.threshold)
    except BiascoreError as error:
        record = str(error)
    lists = {
        "Rule: This review's own style": work.borrowed,
        "Rule: Your desk's house style": desk_rules(),
        "Rule: Your own terms": work.own,
    }
    is_wanted = any(finding.rule for finding in report.findings)
    owners = {rule_id(HOUSE, r): (r, n) for n, own in lists.items() if is_wanted for r in own}
    return to_builtins(view_of(review)) | {
        "suggested": suggested_profile(report.doc),
        "record": record,
        "lacks_findings": report.finding_offset is None,
        "has_labels": bool(own_labels(review)),
        "sentences": [_sentence(review, sentence) for sentence in report.sentences],
        "findings": list(_findings(review, owners)),
        "sourcing": _sourcing(review),
    }


def _sentence(review: Review, sentence: Sentence) -> Json:
    alone, quoted = stands_alone(review, sentence), review.voice(sentence) == "quoted"
    kind = ", ".join(kind.name for kind in sentence.types) or NO_CLEAR_TYPE
    return sentence.span._asdict() | {
        "flagged": review.status(sentence) == "flagged",
        "alone": alone,
        "quoted": quoted,
        "level": "note" if quoted and review.status(sentence) == "flagged" else "query",
        "verdict": verdict_on(review, sentence),
        "kind": kind if sentence.biased else "",
        "meanings": [meaning(kind.name) for kind in sentence.types],
        "chance": percent(sentence.probability),
    }


def _findings(review: Review, owners: Mapping[str, tuple[Rule, str]]) -> Iterator[Json]:
    for sentence in review.report.sentences:
        for finding in sentence.findings:
            rule, source = owners.get(finding.rule or "", (None, ""))
            yield to_builtins(finding) | {
                "title": reason_title(finding.reason),
                "source": source or source_of(finding, review.report.detector),
                "allowed": review.finding_status(sentence, finding) == "allowed",
                "term": rule and rule.term,
                "banned": bool(finding.rule) and finding.clear,
            }


def _sourcing(review: Review) -> Json:
    view = to_builtins(sources_view(review))
    for source, shown in zip(review.sources, view["sources"], strict=True):
        for statement, words in zip(source.statements, shown["statements"], strict=True):
            words["said"] = statement.said._asdict()
    questions = [
        to_builtins(q) | {"evidence": [excerpt(review.report.text, span) for span in q.evidence]}
        for q in review.questions
    ]
    return view | {"questions": questions}
