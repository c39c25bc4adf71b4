"""The Analyse page: bring a draft, review it, hand it back."""

import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from biascore import house_style, sensitivity
from biascore.errors import InputError
from biascore.models import registry
from biascore.paths import ASSETS
from biascore.render.track_record import how_often_right
from biascore.render.view import view_of
from biascore.review import Review
from biascore.text import documents
from biascore.text.formats.limits import MAX_CHARACTERS, MAX_FILE_BYTES, MEGABYTE
from biascore.ui.desk import show_desk
from biascore.ui.page import literal, plain_errors
from biascore.ui.requests import carry_out
from biascore.ui.workspace import (
    DRAFT_BOX,
    KEPT_ARTICLES,
    Workspace,
    clear_workspace,
    keep_in_tab,
    text_of,
    workspace,
)

EXAMPLES = {
    "Straight report": "report.txt",
    "Opinion piece": "opinion.txt",
    "Report full of quotes": "quotes.txt",
}


def show_analyse() -> None:
    work = workspace()
    # Fixed slots keep the desk mounted, with its selection, while messages come and go.
    intake, messages, toolbar, desk, foot = (st.container() for _ in range(5))
    with messages:
        carry_out(work)
    keep_in_tab(work)  # Before anything is drawn, so that what is on screen is already kept.
    with intake:
        _intake(work)
    if review := work.review:
        with messages:
            for warning in review.report.warnings:
                st.warning(literal(warning), icon=":material/warning:")
        with toolbar:
            _toolbar(work, review)
            with plain_errors():
                record = how_often_right(review.report.detector, review.report.threshold)
                st.caption(literal(record))
        view = view_of(review)
        with desk:
            show_desk(work, review, view)
        foot.caption(literal(view.credit))


def _ask(work: Workspace, kind: str, value: Callable[[], Any] = lambda: None) -> Callable[[], None]:
    def leave_request() -> None:
        work.requests.append((kind, value()))

    return leave_request


def _intake(work: Workspace) -> None:
    if work.review is None:
        st.title("Find biased wording before your readers do")
        st.write(
            "Paste an article to see which sentences may be biased, which words, and what kind. "
            "It is read on this server, never saved there, and sent nowhere else."
        )
        _draft_box(work, height=280)
        return
    label = "Your draft: edit it whole, or bring another article"
    if work.has_new_text:
        label = "Your draft has changes that are not analysed yet"
    # Keyed by the text, so that it folds away after each new analysis.
    key = f"intake-{hash(work.review.report.text)}"
    with st.expander(label, expanded=work.has_new_text, key=key, icon=":material/edit_note:"):
        _draft_box(work, height=220)


def _draft_box(work: Workspace, *, height: int) -> None:
    def keep_draft() -> None:
        work.draft = st.session_state[DRAFT_BOX]

    if st.session_state.get(DRAFT_BOX, "") != work.draft:
        st.session_state[DRAFT_BOX] = work.draft
    st.text_area(
        "Article",
        key=DRAFT_BOX,
        height=height,
        placeholder=f"Paste your article here (English, up to {MAX_CHARACTERS:,} characters)",
        label_visibility="collapsed",
        on_change=keep_draft,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        draft = _ask(work, "draft", lambda: st.session_state[DRAFT_BOX])
        st.button("Analyse", type="primary", width=140, on_click=draft)
        if work.review and work.has_new_text:
            st.button("Discard these changes", on_click=work.discard_new_text)
        st.caption("or try an example:", width="content")
        for label, name in EXAMPLES.items():
            example = partial(documents.read_file, ASSETS / "examples" / name)
            st.button(label, on_click=_ask(work, "article", example))

    def open_upload() -> None:
        if upload := st.session_state.upload:
            work.requests.append(("file", upload))

    st.file_uploader(
        "Or open a file: text, Markdown, Word, PDF, a saved web page, or a review saved as JSON",
        [*documents.SUFFIXES, ".json"],
        key="upload",
        max_upload_size=MAX_FILE_BYTES // MEGABYTE,
        on_change=open_upload,
    )
    if work.review is None:
        with st.container(horizontal=True):
            _settings(work)


def _toolbar(work: Workspace, review: Review) -> None:
    def set_threshold() -> None:
        work.review = work.review and work.review.at_threshold(st.session_state.sensitivity)

    levels = {review.report.threshold: f"From {review.report.threshold:.0%}"}
    levels |= {cut: name for name, cut in sensitivity.levels(review.report.detector).items()}
    st.session_state.sensitivity = review.report.threshold
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Sensitivity",
            sorted(levels, reverse=True),
            format_func=levels.__getitem__,
            key="sensitivity",
            required=True,
            on_change=set_threshold,
            help="Lower shows only strong flags. Higher misses less, with more false alarms.",
        )
        st.space("stretch")
        undo = _ask(work, "undo")
        st.button("Undo edit", icon=":material/undo:", disabled=not review.edits, on_click=undo)
        if work.undone:
            st.button("Redo", icon=":material/redo:", on_click=_ask(work, "redo"))
        _settings(work)
        with st.popover("Hand it back", icon=":material/download:"):
            _hand_back(review)


def _articles(work: Workspace) -> None:
    st.caption(f"This browser tab keeps up to {KEPT_ARTICLES} earlier articles, with your work.")
    for index, article in enumerate(work.earlier):
        opening = textwrap.shorten(text_of(article)[:200], 60, placeholder="…")
        label = opening + " (not analysed)" * isinstance(article, str)
        st.button(
            literal(label),
            key=f"earlier-{index}",
            on_click=work.open,
            args=(article,),
            width="stretch",
        )
    st.button(
        "Erase this article and all earlier ones",
        icon=":material/delete:",
        on_click=clear_workspace,
        type="tertiary",
    )


def _settings(work: Workspace) -> None:
    if work.review or work.earlier:
        with st.popover("Articles", icon=":material/history:"):
            _articles(work)
    with st.popover("House style", icon=":material/rule:"):
        _house_style(work)
    with st.popover("Models", icon=":material/tune:"), plain_errors():
        report = work.review and work.review.report
        choices = (
            ("detector", "Finds bias", registry.named_detectors(), report and report.detector),
            ("types", "Names its type", registry.named_type_models(), report and report.type_model),
        )
        for key, label, named, speaking in choices:
            if speaking in named:  # Show the model that spoke, also after another failed to load.
                st.session_state[key] = speaking
            rescore = _ask(work, "rescore")
            name = st.selectbox(
                label, list(named), key=key, on_change=rescore, persist_state="session"
            )
            download = " A download of about 500 MB." if named[name].origin == "published" else ""
            st.caption(literal(f"{named[name].description}.".replace("..", ".") + download))


def _house_style(work: Workspace) -> None:
    def allow(read: Callable[[], tuple[str, ...]]) -> None:
        try:
            work.allowed_terms = read()
        except InputError as error:
            st.session_state.terms_problem = str(error)
            return
        work.review = work.review and work.review.allowing(work.allowed_terms)

    def from_file() -> tuple[str, ...]:
        upload = st.session_state.terms_file
        added = house_style.read_terms(upload.getvalue(), upload.name) if upload else ()
        return house_style.parse_terms("\n".join(work.allowed_terms + added))

    if problem := st.session_state.pop("terms_problem", None):
        st.error(literal(problem))
    else:
        st.session_state.terms = "\n".join(work.allowed_terms)
    st.text_area(
        "Terms that your newsroom allows, one on each line",
        key="terms",
        on_change=allow,
        args=(lambda: house_style.parse_terms(st.session_state.terms),),
    )
    st.file_uploader(
        "Or add them from a file",
        house_style.SUFFIXES,
        key="terms_file",
        on_change=allow,
        args=(from_file,),
        max_upload_size=1,
    )
    st.caption("A flag that rests only on these terms is silenced.")


def _hand_back(review: Review) -> None:
    from biascore.render.exports import EXPORTS, decision_table

    st.caption(
        "Copy the revised text with the button in the corner of this box, or download a file."
    )
    st.code(review.report.text, language=None, wrap_lines=True, height=120)
    for kind, export in EXPORTS.items():
        st.download_button(
            export.label,
            partial(export.render, review),
            export.file_name,
            export.mime,
            on_click="ignore",
            disabled=kind == "labels" and decision_table(review).empty,
            width="stretch",
        )
