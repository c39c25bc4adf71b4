"""Carrying out what a visitor asks for on the Analyse page.

Widgets only leave a request in the workspace. It is done here, in the body of the page, where
progress can be drawn, and it stays until done, so that an interrupted run loses nothing.
Drawing is what interrupts a run, so each handler changes the workspace last.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from biascore.analyzer import Analyzer, Progress, check_text
from biascore.errors import BiascoreError, InputError
from biascore.models.registry import DEFAULT
from biascore.report import Sentence
from biascore.review import Review
from biascore.text.documents import read_document
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span
from biascore.ui import models
from biascore.ui.page import literal
from biascore.ui.workspace import Workspace


def carry_out(work: Workspace) -> None:
    while work.requests:
        kind, value = work.requests[0]
        try:
            _HANDLERS[kind](work, value)
        except BiascoreError as error:
            kept = " Your draft is still here." if work.draft.strip() else ""
            st.error(literal(f"{error}{kept}"), icon=":material/error:")
        except Exception:
            work.requests.popleft()  # Or one fault would block the page for good.
            raise
        work.requests.popleft()


def analyzer_of(review: Review) -> Analyzer:
    return models.analyzer(review.report.detector, review.report.type_model)


def _chosen_analyzer() -> Analyzer:
    return models.analyzer(*(st.session_state.get(key, DEFAULT) for key in ("detector", "types")))


@contextmanager
def _reading() -> Iterator[Progress]:
    bar = st.empty()

    def show(done: int, total: int) -> None:
        if done < total:
            bar.progress(done / total, f"Read {done:,} of {total:,} sentences")

    with st.spinner("Reading the article…"):
        yield show
    bar.empty()


def _article(work: Workspace, text: str) -> None:
    check_text(text)
    if work.review is None and not work.has_new_text:
        work.draft = text  # So that it is there to retry, if the model fails to load.
    with _reading() as progress:
        review = Review.of(_chosen_analyzer().analyze(text, progress=progress))
    work.open(review)


def _draft(work: Workspace, text: str) -> None:
    check_text(text)
    review = work.review
    if review is None or not _revises(review, text):
        _article(work, text)
        return
    with _reading() as progress:
        analyzer, old = _chosen_analyzer(), review.report.text
        review = review.rescored(analyzer, progress=progress)
        if work.has_new_text:
            review = review.edit(
                analyzer, Span(0, len(old)), _line_ends(text, old), progress=progress
            )
    work.discard_new_text()
    work.show(review)


def _revises(review: Review, text: str) -> bool:
    """Whether this is another draft of the same article: half of its sentences still stand."""
    old = {" ".join(sentence.text.split()) for sentence in review.report.sentences}
    new = {" ".join(text[start:end].split()) for start, end in split_sentences(text)}
    return 2 * len(old & new) >= min(len(old), len(new))


def _line_ends(typed: str, original: str) -> str:
    """Give text from a browser's box the Windows line ends that its file had."""
    return typed.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in original else typed


def _file(work: Workspace, upload: Any) -> None:
    if upload.name.lower().endswith(".json"):
        review = Review.from_json(upload.getvalue(), upload.name)
        check_text(review.report.text)
        work.open(review)
    else:
        _article(work, read_document(upload.getvalue(), upload.name))


def _rescore(work: Workspace, _: None) -> None:
    if work.review:
        with _reading() as progress:
            review = work.review.rescored(_chosen_analyzer(), progress=progress)
        work.show(review)


def _one_text_at_a_time(work: Workspace) -> None:
    """Analysing the box would put its older wording back over an edit made now."""
    if work.has_new_text:
        raise InputError("The draft box has changes of its own. Analyse or discard those first.")


def _undo(work: Workspace, _: None) -> None:
    _one_text_at_a_time(work)
    if work.review:
        undone = [*work.undone, work.review]
        work.show(work.review.undo(analyzer_of(work.review)))
        work.undone = undone


def _redo(work: Workspace, _: None) -> None:
    _one_text_at_a_time(work)
    if work.review and work.undone:
        *rest, review = work.undone
        work.show(review.at_threshold(work.review.report.threshold).allowing(work.allowed_terms))
        work.undone = rest


def sentence_at(review: Review, start: Any, text: Any) -> Sentence | None:
    return next((s for s in review.report.sentences if (s.start, s.text) == (start, text)), None)


def _desk(work: Workspace, action: dict[str, Any]) -> None:
    review = work.review
    sentence = sentence_at(review, action["start"], action["text"]) if review else None
    if review is None or sentence is None:
        raise InputError("That sentence has changed since. Select it again.")
    if action["kind"] == "edit":
        _one_text_at_a_time(work)
        span, inserted = Span(sentence.start, sentence.end), action["inserted"]
        if not inserted.strip():  # A deleted sentence takes the space after it along.
            following = review.report.text[span.end :]
            span, inserted = Span(span.start, span.end + following.startswith(" ")), ""
        elif inserted.splitlines() == sentence.text.splitlines():
            return
        inserted = _line_ends(inserted, review.report.text)
        work.show(review.edit(analyzer_of(review), span, inserted))
    else:
        verdict = action["kind"] if action["kind"] in ("dismissed", "marked") else None
        work.show(review.decide(sentence, verdict, action.get("note", "")))


_HANDLERS = {
    "article": _article,
    "draft": _draft,
    "file": _file,
    "rescore": _rescore,
    "undo": _undo,
    "redo": _redo,
    "desk": _desk,
}
