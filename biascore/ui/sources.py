"""The Sources view of the Analyse page: its data, and the actions that correct it."""

from itertools import pairwise
from typing import Any

from biascore.errors import InputError
from biascore.export.sources import sources_view
from biascore.report.sources import Statement
from biascore.review import Review
from biascore.sources import Corrections
from biascore.sources.corrections import MAX_NAME
from biascore.storage import as_json
from biascore.text.lines import find_blocks
from biascore.text.spans import Span, index_at
from biascore.ui.editing import current
from biascore.ui.workspace import Action, Workspace


def sources_data(review: Review) -> dict[str, Any]:
    text = review.report.text
    placed = review.corrections.placed(text, review.report.sources)
    return as_json(sources_view(review)) | {
        "paragraphs": _paragraphs(review),
        "corrected": [
            {"start": statement.start, "said": one[-1].said, "speaker": one[-1].speaker}
            for statement, one in sorted(placed.items())
        ],
        "longest_name": MAX_NAME,
    }


def _paragraphs(review: Review) -> list[list[dict[str, Any]]]:
    """The text in runs, cut at the edges of every statement and every piece of evidence."""
    text, blocks = review.report.text, find_blocks(review.report.text)
    statements = sorted(s.span for source in review.sources for s in source.statements)
    evidence = [span for question in review.questions for span in question.evidence]
    edges = sorted({edge for span in (*blocks, *statements, *evidence) for edge in span})
    paragraphs: list[list[dict[str, Any]]] = [[] for _ in blocks]
    for span in map(Span._make, pairwise(edges)):
        if (block := index_at(blocks, span)) is not None:
            index = index_at(statements, span)
            statement = None if index is None else statements[index].start
            run = {"text": text[span.start : span.end], "start": span.start, "statement": statement}
            paragraphs[block].append(run)
    return paragraphs


def _keep(work: Workspace, corrections: Corrections) -> None:
    """The text is unchanged, so what was undone can still be redone."""
    work.review = current(work).corrected(corrections)


def _statement(review: Review, action: Action) -> Statement:
    found = (s for source in review.report.sources for s in source.statements)
    statement = next((s for s in found if s.start == action["start"]), None)
    if statement is None or action["edits"] != len(review.edits):
        raise InputError("The text has changed since you chose that statement. Choose it again.")
    return statement


def merge(work: Workspace, action: Action) -> None:
    review = current(work)
    if not {action["name"], action["into"]} <= {source.name for source in review.sources}:
        raise InputError("The sources have changed since you chose them. Choose them again.")
    _keep(work, review.corrections.merging(review.report.sources, action["name"], action["into"]))


def separate(work: Workspace, action: Action) -> None:
    _keep(work, current(work).corrections.separating(action["name"]))


def reassign(work: Workspace, action: Action) -> None:
    review = current(work)
    statement, text = _statement(review, action), review.report.text
    earlier = review.corrections.placed(text, review.report.sources).get(statement, [])
    corrections = review.corrections.without(earlier)
    if "speaker" in action:  # With none, the statement goes back to the rules' speaker.
        corrections = corrections.reassigning(
            text, review.report.sources, statement, action["speaker"]
        )
    _keep(work, corrections)


def dismiss(work: Workspace, action: Action) -> None:
    _keep(work, current(work).corrections.dismissing(action["question"], action["dismissed"]))


HANDLERS = {
    "merge-sources": merge,
    "separate-source": separate,
    "reassign-statement": reassign,
    "dismiss-question": dismiss,
}
