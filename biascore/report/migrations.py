"""What earlier releases stored, as parsed JSON, brought up to today's formats."""

from collections.abc import Callable
from copy import deepcopy
from itertools import accumulate, pairwise
from typing import Any

from biascore.errors import InputError
from biascore.report.reasons import LOADED_WORD, NO_REASON
from biascore.text.doc import Doc
from biascore.text.spans import Span

REPORT_FORMAT, REVIEW_FORMAT = 2, 3
NO_SOURCES = "This review was saved with no list of sources. Analyse it again to see who speaks."

Json = dict[str, Any]


def upgraded(stored: Any, name: str, step: Callable[[Json], None]) -> Any:
    """Anything but the first format is left for its validation to judge."""
    if isinstance(stored, dict) and stored.get("format") == 1:
        try:
            step(stored := deepcopy(stored) | {"format": 2})
        except (LookupError, TypeError, AttributeError) as error:
            remedy = "Restore it from a good copy."
            raise InputError(f"{name} is damaged ({error!r}). {remedy}") from error
    return stored


def to_report_2(report: Json) -> None:
    """Loaded words become findings, and the sources are kept as stored."""
    doc = Doc(report["text"])
    report.pop("summary", None)
    for sentence in report["sentences"]:
        hidden = sentence.setdefault("hidden_findings", [])
        for finding in sentence.get("findings", []) + hidden:
            if not doc.is_writers(Span(finding["start"], finding["end"])):
                finding["fixes"] = []
        if report.get("finding_offset") is None:
            unexplained = {"quoted": False, "reason": LOADED_WORD, "message": NO_REASON}
            hidden += [unexplained | w for w in (sentence.get("if_flagged") or sentence)["words"]]
    if "sources" not in report:
        report["warnings"].append(NO_SOURCES)
    reassigned = (report.get("review") or {}).get("corrections", {}).get("reassignments", [])
    for source in report.get("sources", []):
        _complete_statements(source, doc.text, [one["said"] for one in reassigned])


def _complete_statements(source: Json, text: str, reassigned: list[str]) -> None:
    """Only a source's totals were stored, so its statements share them by length."""
    statements = source["statements"]
    for key, weights in (
        ("words", [s["end"] - s["start"] for s in statements]),
        ("quoted_words", [(s["end"] - s["start"]) * s["direct"] for s in statements]),
    ):
        whole = sum(weights) or 1
        edges = [round(source[key] * part / whole) for part in accumulate(weights, initial=0)]
        for statement, (before, after) in zip(statements, pairwise(edges), strict=True):
            statement[key] = after - before
    for statement in statements:
        start, end = statement["said"] = [statement["start"], statement["end"]]
        for said in reassigned:  # A reassignment finds its statement by these words.
            if (at := text.find(said, start, end)) >= 0:
                statement["said"] = [at, at + len(said)]


def to_review_2(review: Json) -> None:
    """Format 3 only leaves out `allowed_terms`, which is passed over."""
    review["rules"] = [{"term": t, "status": "allow"} for t in review["allowed_terms"] if t.strip()]
