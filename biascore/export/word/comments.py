"""What a review has to say, as comments on exact words."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from biascore.export.points import open_points, tally
from biascore.export.sources import sources_view
from biascore.report.levels import Level
from biascore.review import Review
from biascore.text.spans import Span
from biascore.text.words import INVISIBLE

CHECKED_WITH = "Checked with the model"
_MOST_LISTED, _FIRST = 10, 3
_WORD = re.compile(rf"[^\s{INVISIBLE}]+")


class Comment(NamedTuple):
    span: Span
    lines: list[str]


def comments_on(review: Review, where: Callable[[int], str], least: Level) -> list[Comment]:
    """All that is said about the same words is one comment. The serious ones come first.

    The last is about the whole article, and stands on its first word. `where` names the place
    in the file of an offset in the revised text.
    """
    report = review.report
    said: dict[Span, list[str]] = defaultdict(list)
    points = open_points(review, least)
    for point in points:
        said[point.span].append("Serious. " * (point.level == "serious") + point.advice)
        said[point.span] += [f"Also: {words}" for words in point.also]
        if point.is_rule:
            said[point.span].append(f"{point.source}.")
    for decision in review.decisions:
        if decision.note:
            span, label = decision.span, "Note"
            if span.start == span.end:
                span = _word_near(report.text, span.start)
                label = f"Note on deleted words “{' '.join(decision.text.split())}”"
            elif decision.verdict == "dismissed":
                label = "Note on a dismissed flag"
            said[span] += f"{label}: {decision.note}".splitlines()
    sourcing = sources_view(review)
    summary = [f"{tally(open_points(review)) or 'Nothing to check'}."]
    serious = [point for point in points if point.level == "serious"]
    summary += [f"Serious, {where(p.span.start)}: {p.advice}" for p in serious[:_MOST_LISTED]]
    # Word shows comments in the order of the text, whatever they weigh.
    queries = [f for f in review.open_findings if f.level == "query" and least != "serious"]
    if len(queries) > _FIRST:
        surest = sorted(queries, key=lambda f: (not f.clear, -f.score))[:_FIRST]
        summary += [f"Check first, {where(f.start)}: “{' '.join(f.text.split())}”" for f in surest]
    places = {
        source.line: source.line.replace(
            f"in paragraph {source.paragraph}", where(source.statements[0].start)
        )
        for source in sourcing.sources
    }
    summary += [places.get(line, line) for line in sourcing.lines]
    summary += [*report.warnings, f"{CHECKED_WITH} {report.detector}."]
    grave = {point.span for point in serious}
    order = sorted(said, key=lambda span: (span not in grave, span))
    about_all = [Comment(_word_near(report.text, 0), summary)] if report.sentences else []
    return [*(Comment(span, said[span]) for span in order), *about_all]


def _word_near(text: str, offset: int) -> Span:
    """The next word, or else the last."""
    found = _WORD.search(text, offset) or [None, *_WORD.finditer(text)][-1]
    return Span(*found.span()) if found else Span(0, 0)
