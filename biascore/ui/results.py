"""The Results page. It loads no model: everything measured comes from stored predictions."""

from typing import Any

import pandas as pd
import streamlit as st

from biascore.models.registry import REPRODUCTIONS
from biascore.research.evaluation import answers
from biascore.research.evaluation.runs import SETTINGS, Run, read_run
from biascore.research.evaluation.stored_tests import BABE_TEST
from biascore.research.figures.run_figures import intervals
from biascore.storage.paths import RESULTS
from biascore.ui.address import choose, keep_place, show_tabs
from biascore.ui.figures import show_figure
from biascore.ui.page import literal, plain_errors
from biascore.ui.results_upload import uploaded_run
from biascore.ui.results_views import Views

_TITLES = {
    answers.FOLDS: "Five folds, trained afresh in each",
    "babe-5fold-by-article": "Five folds, with each article kept in one",
    answers.HALVES: "Five repeats of two folds (5x2cv)",
    BABE_TEST: "Finished models on BABE's test rows",
    answers.PAPERS_WAY: "The authors' way, on training rows too",
}
_TITLES |= {name + answers.FULL: f"{title} (full recipe)" for name, title in _TITLES.items()}
_OF_A_RUN = ("a", "b", "threshold", "by", "page")
_THRESHOLDS = ["own", *(f"{hundredths / 100:.2f}" for hundredths in range(101))]


def show_results() -> None:
    is_own = st.query_params.get("run") == "upload"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Your results" if is_own else "Does the paper's detector hold up?")
        label = "See our results" if is_own else "Upload your own"
        address = {} if is_own else {"run": "upload"}
        st.button(label, on_click=st.query_params.from_dict, args=[address])
    with plain_errors():
        if not is_own:
            _show_answers()
        if run := uploaded_run(_OF_A_RUN) if is_own else _shipped_run():
            _show_run(run, shipped=not is_own)
    keep_place()


@st.cache_resource(show_spinner=False)
def _stored() -> dict[str, Run]:
    found = {file.parent.name: file.parent for file in sorted(RESULTS.glob(f"*/{SETTINGS}"))}
    return {name: read_run(found[name]) for name in _TITLES | found if name in found}


@st.cache_resource(show_spinner=False)
def _answers() -> tuple[pd.DataFrame, dict[str, str]]:
    return (headline := answers.headline_scores(_stored())), answers.answers(headline, _stored())


def _show_answers() -> None:
    st.write(
        "Ghosh, Mosharafa and Groh (2025) trained a model, bias-detector, on BABE: 4,121 news "
        "sentences that experts marked as biased or not. We trained our own versions of it and its "
        "rival. Scores are F1, where 1 is perfect."
    )
    (headline, found), (words, figure) = _answers(), st.columns(2, gap="large")
    for question, answer in found.items():
        words.markdown(f"**{literal(question)}**  \n{literal(answer)}")
    with figure:
        show_figure("headline", intervals(headline, "F1, with 95% intervals"), headline)
    st.caption(literal(answers.whose_scores(_stored())))


def _shipped_run() -> Run:
    st.header("Look into one experiment", anchor=False)
    names = list(_stored())
    titles = [_TITLES.get(name, name) for name in names]
    number = choose(st.selectbox, "Run", titles, "run", words=names, resets=_OF_A_RUN, width=420)
    run = _stored()[names[number]]
    former = " word-adapter is our former default model." * ("word-adapter" in run.models)
    st.caption(f"Stored as {run.name}. Small models end in -repro, and full ones in -full.{former}")
    return run


def _show_run(run: Run, *, shipped: bool) -> None:
    if run.fits_done < run.fits_planned:
        st.warning(
            f"This run is unfinished: {run.fits_done} of {run.fits_planned} fits are stored. "
            "Its figures cover only the folds that every model has finished."
        )
    for warning in run.settings.warnings:
        st.warning(literal(warning))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        views = Views(run, _pair(run, shipped), _threshold(run), shipped)
    views.show_comparison()
    show_tabs(views.tabs, "tab")


def _pair(run: Run, shipped: bool) -> tuple[str, str]:
    if len(run.models) == 1:
        return run.models[0], run.models[0]

    def model(label: str, name: str, offered: list[str]) -> str:
        default = next((offered.index(each) for each in REPRODUCTIONS if each in offered), 0)
        # An upload's names are the visitor's own text, so the address holds their numbers.
        words = offered if shipped else [str(run.models.index(each)) for each in offered]
        settings: dict[str, Any] = {"words": words, "resets": ["page"], "width": 220}
        return offered[choose(st.selectbox, label, offered, name, default, **settings)]

    first = model("Compare", "a", run.models)
    return first, model("With", "b", [name for name in run.models if name != first])


def _threshold(run: Run) -> float | None:
    """None while each model keeps its own."""
    settings: dict[str, Any] = {"words": _THRESHOLDS, "resets": ["page"], "width": 280}
    settings["help"] = "One that you choose by looking at these rows gives no held-out score."
    if number := choose(st.select_slider, "Threshold", _THRESHOLDS, "threshold", **settings):
        return float(_THRESHOLDS[number])
    own = run.predictions.groupby("threshold")["model"].unique()
    stored = "; ".join(f"{value:g} for {', '.join(models)}" for value, models in own[:5].items())
    st.caption(literal(f"Each model has its own: {stored}."), width=320)
    return None
