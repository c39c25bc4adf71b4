"""The part that a review adds to its report's JSON."""

from typing import Any

import msgspec

from biascore.errors import InputError
from biascore.report import Report
from biascore.report.migrations import REVIEW_FORMAT, to_review_2, upgraded
from biascore.report.sources import Source
from biascore.review.decisions import Decision, Edit
from biascore.sources.corrections import Corrections
from biascore.storage import validate
from biascore.style import Rule
from biascore.text.changes import apply_changes


class Work(msgspec.Struct, kw_only=True):
    format: int = REVIEW_FORMAT
    decisions: tuple[Decision, ...]
    edits: tuple[Edit, ...]
    rules: tuple[Rule, ...]
    packs_off: tuple[str, ...] = ()
    corrections: Corrections = msgspec.field(default_factory=Corrections)
    found_sources: tuple[Source, ...] | None = None  # before the corrections, if there are any
    first_draft: dict[str, Any] | None


def read_work(stored: object, report: Report, name: str) -> tuple[Work, Report]:
    """The work and the first draft, which must lead to this report's text."""
    work = validate(upgraded(stored, name, to_review_2), Work, name, newest=REVIEW_FORMAT)
    first_draft = Report.from_dict(work.first_draft, name) if work.first_draft else report
    text, fitting = first_draft.text, True
    for edit in work.edits:
        fitting &= text.startswith(edit.removed, edit.start)
        text = apply_changes(text, [edit.change])
    placed = all(text.startswith("" if d.deleted else d.text, d.start) for d in work.decisions)
    if text != report.text or not (fitting and placed):
        raise InputError(f"{name}: its decisions or edits do not fit its text. Export it again.")
    return work, first_draft
