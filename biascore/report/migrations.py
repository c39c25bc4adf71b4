"""What earlier releases stored, as parsed JSON, brought up to today's formats."""

from collections.abc import Callable
from copy import deepcopy
from itertools import accumulate, pairwise
from typing import Any

import msgspec

from biascore.errors import InputError
from biascore.report.findings import Finding, Word
from biascore.storage import as_json
from biascore.text.doc import Doc
from biascore.text.spans import Span

REPORT_FORMAT, REVIEW_FORMAT = 2, 3
NO_SOURCES = "This review was saved with no list of sources. Analyse it again to see who speaks."

Json = dict[str, Any]


def upgrade_report(stored: Any, name: str) -> Any:
    return _upgraded(stored, name, {1: _report_2})


def upgrade_review(stored: Any, name: str) -> Any:
    """The `review` part of a saved review."""
    return _upgraded(stored, name, {1: _review_2, 2: _review_3})


def _upgraded(stored: Any, name: str, steps: dict[int, Callable[[Json], None]]) -> Any:
    """Anything but an earlier format is left for its validation to judge."""
    for version, step in steps.items():
        if isinstance(stored, dict) and stored.get("format") == version:
            stored = deepcopy(stored) | {"format": version + 1}
            try:
                step(stored)
            except (LookupError, TypeError, AttributeError, msgspec.ValidationError) as error:
                raise InputError(
                    f"{name} is damaged ({error!r}). Restore it from a good copy."
                ) from error
    return stored


def _report_2(report: Json) -> None:
    """Loaded words become findings, and the sources are kept as stored."""
    doc = Doc(report["text"])
    report.pop("summary", None)
    for sentence in report["sentences"]:
        hidden = sentence.setdefault("hidden_findings", [])
        for finding in sentence.get("findings", []) + hidden:
            if not doc.is_writers(Span(finding["start"], finding["end"])):
                finding["fixes"] = []
        if report.get("finding_offset") is None:
            words = msgspec.convert((sentence.get("if_flagged") or sentence)["words"], list[Word])
            hidden += as_json([Finding.of_word(word) for word in words])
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


def _review_2(review: Json) -> None:
    review["rules"] = [{"term": t, "status": "allow"} for t in review["allowed_terms"] if t.strip()]


def _review_3(review: Json) -> None:
    """The allowed terms are among the rules."""
    del review["allowed_terms"]
