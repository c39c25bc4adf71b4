"""A review as one page to read or print, with no scripts and nothing to fetch."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from jinja2 import Environment, PackageLoader

from biascore.export.points import open_points
from biascore.export.sources import QuestionView, sources_view
from biascore.export.view import CAUTION, FindingView, describe, view_of
from biascore.report.levels import LEVELS, Level, reaches
from biascore.review import Review
from biascore.text.changes import word_changes
from biascore.text.spans import Span, context

_TEMPLATES = Environment(loader=PackageLoader("biascore.export", "static"), autoescape=True)
_CONTEXT_CHARACTERS = 50
Levelled = TypeVar("Levelled", FindingView, QuestionView)


class _Change(NamedTuple):
    before: str
    old: str
    new: str
    after: str


def to_html(review: Review, least: Level = "note") -> bytes:
    sourcing = sources_view(review)
    view = view_of(review)
    listed = [f for s in view.sentences for f in s.findings if f.status != "allowed" or f.note]
    page = _TEMPLATES.get_template("report.html").render(
        view=view,
        sourcing=sourcing,
        serious=open_points(review, "serious"),
        caution=CAUTION,
        questions=_by_harm(sourcing.questions, least),
        findings={f.start: (n, f) for n, f in enumerate(_by_harm(listed, least), 1)},
        sentences=[s for s in view.sentences if s.is_open or s.stands_alone],
        changes=_changes(review.first_draft.text, review.report.text),
        describe=describe,
    )
    return page.encode("utf-8", "replace")


def _by_harm(items: Iterable[Levelled], least: Level) -> list[Levelled]:
    wanted = (item for item in items if reaches(item.level, least))
    return sorted(wanted, key=lambda item: LEVELS.index(item.level))


def _changes(old: str, new: str) -> list[_Change]:
    changes = []
    for change in word_changes(old, new):
        before, after = context(old, Span(change.start, change.end), _CONTEXT_CHARACTERS)
        changes.append(_Change(before, old[change.start : change.end], change.inserted, after))
    return changes
