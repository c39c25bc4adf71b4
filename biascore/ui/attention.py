"""The Attention page: two models on one sentence."""

from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from biascore.errors import ModelError
from biascore.explain.attention import Attention, attend
from biascore.explain.explanation import MAX_TOKENS, check_sentence
from biascore.models import registry
from biascore.research.evaluation import attention_study as studies
from biascore.ui.address import choose, go_to, keep_place, kept_value, token_for, value_of
from biascore.ui.attention_views import remembered, show_views
from biascore.ui.figures import show_table
from biascore.ui.page import literal, plain_errors

PRESETS = {
    "Praise in superlatives": (
        "Governor Ilse Marchetti is the boldest, most brilliant leader this state has ever known."
    ),
    "Neutral, with a charged term": (
        "A Dunmere committee will hear from pro-life and abortion rights groups on Tuesday."
    ),
    "Plainly loaded": "The mayor unveiled a reckless parking scheme.",
}
PAIRS = {"Our reproductions": registry.REPRODUCTIONS, "Published pair": registry.PUBLISHED}


def show_attention() -> None:
    st.title("How two models read a sentence")
    text, own = _sentence()
    with plain_errors():
        names = _pair()
        check_sentence(text)
        if maps := _attend(text, names):
            show_views(maps)
    st.divider()
    with plain_errors():
        _show_studies()
    keep_place(own)


def _sentence() -> tuple[str, tuple[str, str] | None]:
    """Also the visitor's own sentence and its note, if that is shown, for the browser to keep.

    The address holds an example's number or a token, and never the sentence.
    """
    state, asked = st.session_state, st.query_params.get("sentence", "")
    examples = {str(number): text for number, text in enumerate(PRESETS.values(), 1)}
    if kept := kept_value():
        state.setdefault("address_tokens", {})[tuple(kept)] = asked
    own = value_of(asked)
    if not asked and "own_sentence" in state:
        own = state.own_sentence, ""
    state.sentence, note = own or (examples.get(asked, examples["1"]), "")
    if asked and asked not in examples and not own:
        note = "A link does not carry a sentence of your own. Type it again."

    def typed() -> None:
        state.own_sentence = state.sentence
        go_to(sentence=token_for((state.sentence, "")))

    if note:
        st.info(literal(note))
    label = f"Sentence, up to {MAX_TOKENS} tokens (about 90 words). Press Enter to compare."
    text = st.text_input(label, key="sentence", on_change=typed)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Try:", width="content")
        for number, label in zip(examples, PRESETS, strict=True):
            st.button(label, on_click=go_to, kwargs={"sentence": number})
    return text, own


def _pair() -> tuple[str, str]:
    named, select = list(registry.named_detectors()), partial(choose, st.selectbox, width=230)

    def model(label: str, name: str, offered: list[str], usual: tuple[str, ...]) -> str:
        default = next(offered.index(each) for each in usual if each in offered)
        return offered[select(label, offered, name, default, words=offered)]

    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = model("First model", "a", named, registry.REPRODUCTIONS)
        others = [name for name in named if name != first]
        second = model("Second model", "b", others, registry.REPRODUCTIONS[::-1])
        for label, (a, b) in PAIRS.items():
            if (a, b) != (first, second):
                st.button(label, on_click=go_to, kwargs={"a": a, "b": b})
    return first, second


def _attend(text: str, names: tuple[str, str]) -> list[Attention]:
    try:
        with st.spinner("Reading the sentence…"):
            return [remembered(attend, name, text) for name in names]
    except ModelError as error:
        st.error(literal(str(error)), icon=":material/error:")
        with st.container(horizontal=True):
            if names != registry.REPRODUCTIONS:
                bundled = {"a": None, "b": None}
                st.button("Use the bundled pair", type="primary", on_click=go_to, kwargs=bundled)
            st.button("Try again")
        return []


@st.cache_data(show_spinner=False)
def _study(folder: Path) -> tuple[str, Any, str]:
    study = studies.read_study(folder)
    return studies.finding(study), studies.method_table(study), studies.method_note(study)


def _show_studies() -> None:
    st.header("Does one model attend to more meaningful words?")
    st.write(
        "We ranked the words of BABE's biased test sentences. Average precision says how high a "
        "method ranks those that experts marked. The weights are ours, not the published ones."
    )
    for folder in sorted(studies.STUDIES.glob("*/"), reverse=True):  # The full model's is first.
        finding, table, method = _study(folder)
        st.markdown(f"**{literal(finding)}**")
        show_table(f"{folder.name}-study", table)
        st.caption(method)
