"""The Results page. It loads no model: everything measured comes from stored predictions."""

from typing import Any

import streamlit as st

from biascore.models.registry import REPRODUCTIONS
from biascore.research.evaluation import summaries
from biascore.research.evaluation.runs import Run
from biascore.research.training.recipes import WORD_ADAPTER
from biascore.ui import shipped_runs
from biascore.ui.address import choose, go_to, show_tabs
from biascore.ui.page import literal, plain_errors
from biascore.ui.results_upload import uploaded_run
from biascore.ui.results_views import Views

_FORMER = f" {WORD_ADAPTER} is the recipe of the former default model, which gave no findings."
_OWN = "Upload your own"
_OF_A_RUN = ("a", "b", "threshold", "by", "page")
_THRESHOLDS = [f"{hundredths / 100:.2f}" for hundredths in range(101)]


def show_results() -> None:
    st.title("Results")
    answer = st.container()
    names = shipped_runs.names()
    settings: dict[str, Any] = {"words": [*names, "upload"], "resets": _OF_A_RUN, "width": 320}
    number = choose(st.selectbox, "Run", [*names, _OWN], "run", **settings)
    with plain_errors():
        shipped = number < len(names)
        run = shipped_runs.read(names[number]) if shipped else uploaded_run(_OF_A_RUN)
        if run is None:
            return
        if shipped:
            description = shipped_runs.DESCRIPTIONS.get(run.name, "")
            st.caption(description + (_FORMER if WORD_ADAPTER in run.models else ""))
        _warnings(run)
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            views = Views(run, _pair(run, shipped), _threshold(run), shipped)
        with answer:
            _answer(views)
        show_tabs(views.tabs, "tab")


def _warnings(run: Run) -> None:
    if run.fits_done < run.fits_planned:
        st.warning(
            f"This run is unfinished: {run.fits_done} of {run.fits_planned} fits are stored. "
            "Its figures cover only the folds that every model has finished."
        )
    for warning in run.settings.warnings:
        st.warning(literal(warning))


def _pair(run: Run, shipped: bool) -> tuple[str, str]:
    if len(run.models) == 1:
        return run.models[0], run.models[0]

    def model(label: str, name: str, offered: list[str], usual: list[str]) -> str:
        default = next((offered.index(each) for each in usual if each in offered), 0)
        # An upload's names are the visitor's own text, so the address holds their numbers.
        words = offered if shipped else [str(run.models.index(each)) for each in offered]
        settings: dict[str, Any] = {"words": words, "resets": ["page"], "width": 220}
        return offered[choose(st.selectbox, label, offered, name, default, **settings)]

    first = model("Compare", "a", run.models, list(REPRODUCTIONS))
    others = [name for name in run.models if name != first]
    return first, model("With", "b", others, list(REPRODUCTIONS))


def _threshold(run: Run) -> float | None:
    """None while each model keeps its stored threshold."""
    stored = run.predictions["threshold"]
    number = choose(
        st.select_slider,
        "Threshold",
        _THRESHOLDS,
        "threshold",
        round(100 * stored.median()),
        words=_THRESHOLDS,
        resets=["page"],
        width=280,
        help="Until you move it, each model keeps its stored threshold. One that you choose by "
        "looking at these rows no longer gives a held-out score.",
    )
    if st.query_params.get("threshold") in _THRESHOLDS:
        st.button("Use the stored thresholds", on_click=go_to, kwargs={"threshold": None})
        return number / 100
    if stored.nunique() > 1:
        shared = {"threshold": _THRESHOLDS[number]}
        st.button(f"Use {_THRESHOLDS[number]} for every model", on_click=go_to, kwargs=shared)
    return None


def _answer(views: Views) -> None:
    run, pair, threshold = views.run, views.pair, views.threshold
    if not views.compares:
        return
    comparison = summaries.compare(views.rows, *pair)
    setting = run.name + (f" at a threshold of {threshold:.2f}" if threshold is not None else "")
    so_far = " so far" if run.fits_done < run.fits_planned else ""
    seen = ", which scores training rows too" if summaries.has_seen_rows(views.rows) else ""
    st.subheader(literal(f"In {setting}{so_far}{seen}, {comparison.sentence}"), anchor=False)
    note = " A name that ends in -repro is our reproduction, and not the published weights."
    ours = views.shipped and bool(set(pair) & set(REPRODUCTIONS))
    st.caption(literal(comparison.interval + note * ours))
    if (halves := views.companion) and set(pair) <= set(halves.models):
        # The two designs can disagree, and a reader must not have to find that in a tab.
        second = summaries.compare(halves.comparable(threshold), *pair).sentence
        st.write(literal(f"In {halves.name}, which trains on half the rows, {second}"))
