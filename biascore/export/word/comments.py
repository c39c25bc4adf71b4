"""What a review has to say, as comments on exact words."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from biascore.export.advice import advice, source_of
from biascore.export.sources import sources_view
from biascore.review import Review
from biascore.text.spans import Span
from biascore.text.words import INVISIBLE

CHECKED_WITH = "Checked with the model"
_WORD = re.compile(rf"[^\s{INVISIBLE}]+")


class Comment(NamedTuple):
    span: Span
    lines: list[str]


def comments_on(review: Review, where: Callable[[int], str]) -> list[Comment]:
    """All that is said about the same words is one comment. The last is about the whole article.

    `where` names the place in the file of an offset in the revised text.
    """
    report = review.report
    said: dict[Span, list[str]] = defaultdict(list)
    for finding in review.open_findings:
        said[finding.span].append(advice(finding))
        if finding.rule:
            said[finding.span].append(f"{source_of(finding, report.detector)}.")
    for sentence in review.open:
        if review.status(sentence) == "marked":
            said[sentence.span].append("The editor marked this sentence for another look.")
        elif not sentence.findings:
            said[sentence.span].append("This sentence may read as biased. Check its wording.")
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
    for question in sourcing.open_questions:
        said[Span(question.evidence[0].start, question.evidence[0].end)] += question.lines
    summary = [] if said else ["No flags are open in this article."]
    places = {
        source.line: source.line.replace(
            f"in paragraph {source.paragraph}", where(source.statements[0].start)
        )
        for source in sourcing.sources
    }
    summary += [places.get(line, line) for line in sourcing.lines]
    summary += [*report.warnings, f"{CHECKED_WITH} {report.detector}."]
    about_all = [Comment(_word_near(report.text, 0), summary)] if report.sentences else []
    return [*(Comment(span, said[span]) for span in sorted(said)), *about_all]


def _word_near(text: str, offset: int) -> Span:
    """The next word, or else the last."""
    found = _WORD.search(text, offset) or [None, *_WORD.finditer(text)][-1]
    return Span(*found.span()) if found else Span(0, 0)
