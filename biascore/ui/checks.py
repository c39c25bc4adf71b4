"""A review as the Analyse page draws it. The browser adds the editor's marks, which it holds."""

from collections.abc import Mapping
from typing import Any

from biascore.errors import BiascoreError
from biascore.export.exports import own_labels
from biascore.export.sources import sources_view
from biascore.export.track_record import how_often_right
from biascore.export.view import FindingView, SentenceView, view_of
from biascore.report import Finding
from biascore.review import Review
from biascore.storage import as_json
from biascore.style import Rule
from biascore.style.packs import HOUSE, rule_id
from biascore.ui.workspace import Work, desk_rules

Json = dict[str, Any]


def check_of(review: Review, work: Work) -> Json:
    view, report = view_of(review), review.report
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
    shown = [finding for sentence in view.sentences for finding in sentence.findings]
    words = ("headline", "verdict", "progress", "credit", "all_clear", "warnings")
    return {name: getattr(view, name) for name in words} | {
        "record": record,
        "lacks_findings": report.finding_offset is None,
        "has_labels": bool(own_labels(review)),
        "sentences": [_sentence(sentence) for sentence in view.sentences],
        "findings": [_finding(*pair, owners) for pair in zip(report.findings, shown, strict=True)],
        "sourcing": _sourcing(review),
    }


def _sentence(sentence: SentenceView) -> Json:
    return {
        "start": sentence.start,
        "end": sentence.start + len(sentence.text),
        "flagged": sentence.status == "flagged",
        "alone": sentence.alone,
        "quoted": sentence.voice == "quoted",
        "level": "note" if sentence.voice == "quoted" and sentence.alone else "query",
        "verdict": sentence.verdict,
        "kind": sentence.kind,
        "meanings": [kind.meaning for kind in sentence.types],
        "chance": sentence.chance,
    }


def _finding(finding: Finding, view: FindingView, owners: Mapping[str, tuple[Rule, str]]) -> Json:
    rule, source = owners.get(finding.rule or "", (None, view.source))
    return as_json(finding) | {
        "title": view.title,
        "source": source,
        "allowed": view.status == "allowed",
        "term": rule and rule.term,
        "banned": bool(finding.rule) and finding.clear,
    }


def _sourcing(review: Review) -> Json:
    view = as_json(sources_view(review))
    for source, shown in zip(review.sources, view["sources"], strict=True):
        for statement, excerpt in zip(source.statements, shown["statements"], strict=True):
            excerpt["said"] = statement.said._asdict()
    return view
