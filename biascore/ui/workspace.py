"""The work that a browser holds on one article, and the review that it comes to."""

import os
import secrets
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec
import streamlit as st

from biascore.analyzer import Analyzer, Progress, check_text
from biascore.errors import InputError
from biascore.models import registry, sensitivity
from biascore.report import Report
from biascore.report.levels import NEWS
from biascore.review import Review
from biascore.review.decisions import Decision, Edit, Verdict, in_order
from biascore.sources.corrections import Corrections, Reassignment
from biascore.storage import Count, Probability
from biascore.storage.paths import STYLE_SETTING
from biascore.style import Rule, Style, apply_style, read_rules
from biascore.text.changes import Change, apply_changes
from biascore.ui import models
from biascore.ui.page import PAGES

Json = dict[str, Any]


class Mark(msgspec.Struct):
    """Anything that the editor has decided. `static/analyse/work.js` says which kind has what."""

    kind: Literal["phrase", "sentence", "speaker", "merge", "question"]
    id: str = ""
    start: Count = 0
    end: Count = 0
    text: str = ""
    verdict: Verdict | None = None
    note: str = ""
    speaker: str | None = None
    name: str = ""
    into: str = ""


class Reading(msgspec.Struct):
    """With no model named, the default reads. A threshold stands in place of the level."""

    detector: str | None = None
    types: str | None = None
    level: str = "Standard"
    threshold: Probability | None = None

    @property
    def names(self) -> tuple[str, str]:
        return self.detector or registry.DEFAULT, self.types or registry.DEFAULT


class Work(msgspec.Struct):
    first: str
    changes: tuple[tuple[Count, Count, str], ...] = ()  # in the first draft, in order
    marks: tuple[Mark, ...] = ()  # in the text as it stands
    reading: Reading = msgspec.field(default_factory=Reading)
    profile: str = NEWS
    borrowed: tuple[Rule, ...] = ()  # from someone else's review
    own: tuple[Rule, ...] = ()
    packs_off: tuple[str, ...] = ()

    def review(self, reports: dict[str, Report], progress: Progress) -> Review:
        """`reports` holds this visitor's last ones, and is brought up to date."""
        changes = [Change(*one) for one in self.changes if self.first[one[0] : one[1]] != one[2]]
        check_text(text := apply_changes(self.first, changes))
        analyzer = models.analyzer(*self.reading.names)
        style = Style((*self.borrowed, *desk_rules(), *self.own), self.packs_off)
        report = reports["now"] = _read(analyzer, text, style, reports, progress)
        first = reports["first"] = _read(analyzer, self.first, style, reports, progress)
        decisions = (_decision(m, text) for m in self.marks if m.verdict or m.note.strip())
        review = Review(report, first, in_order(decisions), self._edits(changes))
        if (threshold := self.reading.threshold) is None:
            threshold = sensitivity.levels(self.reading.names[0])[self.reading.level]
        review = review.corrected(self._corrections(review))
        return review.at_threshold(threshold).with_profile(self.profile)

    def _edits(self, changes: list[Change]) -> tuple[Edit, ...]:
        edits, shift = [], 0
        for start, end, inserted in changes:
            edits.append(Edit(start + shift, self.first[start:end], inserted))
            shift += len(inserted) - (end - start)
        return tuple(edits)

    def _corrections(self, review: Review) -> Corrections:
        text, corrections = review.report.text, Corrections()
        for merge in (mark for mark in self.marks if mark.kind == "merge"):
            corrections = corrections.merging(review.first_draft.sources, merge.name, merge.into)
        speakers = (mark for mark in self.marks if mark.kind == "speaker" and mark.start < mark.end)
        return replace(
            corrections,
            reassignments=tuple(
                Reassignment(text[mark.start : mark.end], mark.start, mark.speaker)
                for mark in speakers
            ),
            dismissed=tuple(mark.id for mark in self.marks if mark.kind == "question"),
        )


def _read(
    analyzer: Analyzer, text: str, style: Style, reports: dict[str, Report], progress: Progress
) -> Report:
    known = [report for report in reports.values() if analyzer.made(report)]
    # An equal style has its terms compiled already.
    style = next((report.style for report in known if report.style == style), style)
    if same := next((report for report in known if report.text == text), None):
        return apply_style(same, style)
    return analyzer.analyze(text, style=style, previous=next(iter(known), None), progress=progress)


def _decision(mark: Mark, text: str) -> Decision:
    words = text[mark.start : mark.end]
    was = mark.text if mark.verdict and words not in ("", mark.text) else ""
    on_phrase, note = mark.kind == "phrase", mark.note.strip()
    return Decision(mark.start, words or mark.text, mark.verdict, note, on_phrase, not words, was)


@cache
def desk_rules() -> tuple[Rule, ...]:
    """The house style that the host gives every visitor."""
    if not (name := os.environ.get(STYLE_SETTING)):
        return ()
    try:
        return read_rules(Path(name).read_bytes(), Path(name).name)
    except OSError as error:
        raise InputError(
            f"Cannot open the desk's house style {name}: {error.strerror}. Give a file's path."
        ) from error


def open_in_analyse(text: str, **reading: str | float) -> None:
    """For other pages. A `detector`, `types` or `threshold` holds for this article alone."""
    article = {"id": secrets.token_hex(8), "text": text.replace("\r\n", "\n"), "reading": reading}
    st.session_state.sent_article = article
    # Clearing the address would add a step to the history, and Back would lose the place.
    st.switch_page(PAGES["Analyse"], query_params=st.query_params.to_dict())
