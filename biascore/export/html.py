"""A review as one page to read or print, with no scripts and nothing to fetch."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import TypeVar

from jinja2 import Environment, PackageLoader

from biascore.export.advice import advice, reason_title, source_of
from biascore.export.points import open_points
from biascore.export.sources import excerpt, sources_view
from biascore.export.view import CAUTION, describe, runs, view_of
from biascore.report import Finding
from biascore.report.levels import LEVELS, Level, reaches
from biascore.report.sources import Question
from biascore.review import Review
from biascore.text.changes import word_changes
from biascore.text.spans import Span, context

_TEMPLATES = Environment(loader=PackageLoader("biascore.export", "static"), autoescape=True)
_TEMPLATES.globals.update(advice=advice, source_of=source_of, describe=describe, runs=runs)
_CONTEXT_CHARACTERS = 50
Levelled = TypeVar("Levelled", Finding, Question)


def to_html(review: Review, least: Level = "note") -> bytes:
    report = review.report
    statuses = {f: review.finding_status(s, f) for s in report.sentences for f in s.findings}
    listed = (f for f, status in statuses.items() if status != "allowed" or review.note(f))
    reasons = Counter(reason_title(f.reason) for f in review.open_findings if f.level != "note")
    old = review.first_draft.text
    changes = [
        (context(old, Span(start, end), _CONTEXT_CHARACTERS), old[start:end], inserted)
        for start, end, inserted in word_changes(old, report.text)
    ]
    page = _TEMPLATES.get_template("report.html").render(
        review=review,
        caution=CAUTION,
        view=view_of(review),
        reasons=reasons.most_common(),
        sourcing=sources_view(review),
        excerpt=excerpt,
        serious=open_points(review, "serious"),
        paragraphs=groupby(report.sentences, lambda s: report.doc.block_at(s.span)),
        questions=_by_harm(review.questions, least),
        numbers={finding: n for n, finding in enumerate(_by_harm(listed, least), 1)},
        statuses=statuses,
        changes=changes,
    )
    return page.encode("utf-8", "replace")


def _by_harm(items: Iterable[Levelled], least: Level) -> list[Levelled]:
    wanted = (item for item in items if reaches(item.level, least))
    return sorted(wanted, key=lambda item: LEVELS.index(item.level))
