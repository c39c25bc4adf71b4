"""The article with its flags and the editor's card, drawn in the browser by `static/desk.js`."""

from dataclasses import asdict
from difflib import SequenceMatcher
from importlib.resources import files
from typing import Any

import streamlit as st

from biascore.errors import BiascoreError
from biascore.render.view import CAUTION, ReviewView, legend, percent
from biascore.review import Review
from biascore.text.lexemes import find_words
from biascore.ui.page import STATIC, open_in_attention
from biascore.ui.requests import analyzer_of, sentence_at
from biascore.ui.workspace import Workspace

_CONTEXT_WORDS = 3
_REMEMBERED_SENTENCES = 200
_CSS = files("biascore.render").joinpath("static/article.css").read_text("utf-8")
_CSS += (STATIC / "desk.css").read_text("utf-8")
_JS = "\n".join((STATIC / name).read_text("utf-8") for name in ("card.js", "desk.js"))


def show_desk(work: Workspace, review: Review, view: ReviewView) -> None:
    def act() -> None:
        if action := st.session_state.desk.get("action"):
            work.requests.append(("desk", action))

    desk = st.components.v2.component("biascore_desk", css=_CSS, js=_JS)
    result = desk(
        key="desk",
        data={
            "view": asdict(view),
            "legend": [asdict(entry) for entry in legend(view)],
            "caution": CAUTION,
            "article": hash(review.first_draft.text) % 2**50,
            "edits": len(review.edits),
            "offers": _offers(work, review, st.session_state.get("desk", {}).get("selected")),
        },
        on_selected_change=lambda: None,
        on_action_change=act,
        on_attention_change=lambda: None,
    )
    if result.attention:
        open_in_attention(result.attention)


def _offers(work: Workspace, review: Review, selected: Any) -> dict[str, Any] | None:
    sentence = selected and sentence_at(review, selected["start"], selected["text"])
    if not sentence:
        return None
    key = (sentence, review.status(sentence), review.allowed_terms, review.report.detector)
    if key not in work.suggestions:
        if len(work.suggestions) >= _REMEMBERED_SENTENCES:
            work.suggestions.clear()
        try:
            work.suggestions[key] = review.suggestions(analyzer_of(review), sentence)
        except BiascoreError as error:
            return {**selected, "edits": [], "problem": str(error)}
    edits = [
        {
            "sentence": offer.sentence,
            "chance": _fall(sentence.probability, offer.probability),
            "parts": _changes(sentence.text, offer.sentence),
        }
        for offer in work.suggestions[key]
    ]
    return {**selected, "edits": edits}


def _fall(before: float, after: float) -> str:
    """With as many decimals as it takes to tell the two apart."""
    if percent(before) != percent(after):
        return f"{percent(before)} → {percent(after)}"
    return f"{before:.2%} → {after:.2%}"


def _changes(before: str, after: str) -> list[tuple[str, str]]:
    """The change with a few words around it, as (HTML tag, text)."""
    old, new = _pieces(before), _pieces(after)
    parts = []
    for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(
        _CONTEXT_WORDS
    ):
        parts.append(("span", "…" if group[0][1] else ""))
        for operation, old_start, old_end, new_start, new_end in group:
            removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
            parts += (
                [("span", removed)] if operation == "equal" else [("del", removed), ("ins", added)]
            )
        parts.append(("span", " …" if group[-1][2] < len(old) else ""))
    # The space before a changed word is not struck through with it.
    spaced = [(("span", " " * text[:1].isspace()), (tag, text.lstrip())) for tag, text in parts]
    return [part for pair in spaced for part in pair if part[1]]


def _pieces(text: str) -> list[str]:
    """Words and marks, each with the space before it."""
    ends = [span.end for span in find_words(text, punctuation=True)]
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]
