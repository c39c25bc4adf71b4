"""What a review has to say, as comments on exact words."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import starmap
from operator import attrgetter
from typing import NamedTuple

from biascore.export.advice import count
from biascore.export.points import Point, by_harm, open_points, tally
from biascore.export.sources import sources_view
from biascore.fixes.inflection import stem
from biascore.report.levels import Level
from biascore.review import Review
from biascore.text.spans import Span
from biascore.text.words import INVISIBLE

CHECKED_WITH = "Checked with the model"
_MOST_LISTED, _FIRST, _MOST_FOR_HABIT = 10, 3, 3
_WORD = re.compile(rf"[^\s{INVISIBLE}]+")


class Comment(NamedTuple):
    span: Span
    lines: list[str]


def comments_on(
    review: Review, where: Callable[[int], str], least: Level, *, again: bool
) -> list[Comment]:
    """In order of harm, with all that is said about the same words in one comment.

    Word's margin follows the text, so the three that matter most are repeated on the first word,
    before the summary, or in it when the file is checked `again`. `where` names the place in the
    file of an offset in the revised text.
    """
    text, points = review.report.text, by_harm(open_points(review, least))
    said: dict[Span, list[str]] = defaultdict(list)
    for point in points:
        said[point.span].append("Serious. " * (point.level == "serious") + point.advice)
        said[point.span] += [f"Also: {words}" for words in point.also]
        said[point.span] += [f"{point.source}."] * point.is_rule
    first = _foremost(text, points) if len(said) > _FIRST else []
    for decision in filter(attrgetter("note"), review.decisions):
        span, label = decision.span, "Note"
        if span.start == span.end:
            span = _word_near(text, span.start)
            label = f"Note on deleted words “{' '.join(decision.text.split())}”"
        elif decision.verdict == "dismissed":
            label = "Note on a dismissed flag"
        said[span] += f"{label}: {decision.note}".splitlines()

    def placed(point: Point) -> str:
        opening = "Serious" if point.level == "serious" else "Check first"
        return f"{opening}, {where(point.span.start)}: {point.advice}"

    serious = [point for point in points if point.level == "serious" and point not in first]
    summary = [f"{tally(open_points(review)) or 'Nothing to check'}."]
    summary += [*map(placed, first * again + serious[:_MOST_LISTED]), *_who_speaks(review, where)]
    summary += [*review.report.warnings, f"{CHECKED_WITH} {review.report.detector}."]
    top = _word_near(text, 0)
    return [
        *(Comment(top, [placed(point)]) for point in first if not again),
        *starmap(Comment, said.items()),
        *([Comment(top, summary)] if review.report.sentences else []),
    ]


def _foremost(text: str, points: list[Point]) -> list[Point]:
    """Words that recur, bare or with a modifier, take one place, and weigh more as a habit."""
    phrases = [stem(text[slice(*point.span)].lower()) for point in points]
    alike: dict[str, list[Point]] = {phrase: [] for phrase in phrases}
    for point, phrase in zip(points, phrases, strict=True):
        bare = phrase.partition(" ")[2]
        alike[bare if bare in alike else phrase].append(point)
    folded = []
    for point, *others in filter(None, alike.values()):
        if more := len({other.span for other in others} - {point.span}):
            advice = f"{point.advice} It recurs in {count(more, 'other place')}."
            point = point._replace(advice=advice, weight=point.weight + min(more, _MOST_FOR_HABIT))
        folded += [point] * (point.level != "note")
    return by_harm(folded)[:_FIRST]


def _who_speaks(review: Review, where: Callable[[int], str]) -> list[str]:
    view = sources_view(review)
    lines = [source.line(where(source.statements[0].start)) for source in view.sources]
    return [f"Who speaks: {view.summary}", *lines, view.method] if lines else []


def _word_near(text: str, offset: int) -> Span:
    """The next word, or else the last."""
    found = _WORD.search(text, offset) or [None, *_WORD.finditer(text)][-1]
    return Span(*found.span()) if found else Span(0, 0)
