"""The runs that come with biascore, read once for all visitors."""

from pathlib import Path

import streamlit as st

from biascore.research.evaluation.runs import SETTINGS, Run, read_run
from biascore.research.evaluation.stored_tests import BABE_TEST
from biascore.storage.paths import RESULTS

MAIN_RUN, FIVE_BY_TWO, PAPER_PROTOCOL = "babe-5fold", "babe-5x2", "babe-paper-protocol"
DESCRIPTIONS = {
    MAIN_RUN: "Stratified five-fold cross-validation on all of BABE, trained afresh in every fold.",
    "babe-5fold-by-article": "Five folds with each article kept in one, so none is partly seen.",
    FIVE_BY_TWO: "Five repeats of two folds, for Dietterich's paired t-test.",
    BABE_TEST: "Finished models on BABE's test rows, which none of them was trained on.",
    PAPER_PROTOCOL: "Fixed models, scored as the authors' notebook does: on training rows too.",
}


def names() -> list[str]:
    found = {file.parent.name for file in RESULTS.glob(f"*/{SETTINGS}")}
    return [name for name in DESCRIPTIONS if name in found] + sorted(found - set(DESCRIPTIONS))


def read(name: str) -> Run:
    folder = RESULTS / name
    return _read(folder, tuple(file.stat().st_mtime_ns for file in sorted(folder.glob("[pr]*"))))


@st.cache_resource(show_spinner=False, max_entries=16)
def _read(folder: Path, changed: tuple[int, ...]) -> Run:
    return read_run(folder)
