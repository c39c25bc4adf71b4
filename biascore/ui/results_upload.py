"""A visitor's own predictions. No column's name says that it is a model's, so the page asks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from biascore.errors import InputError
from biascore.research.evaluation.columns import Columns, kind_of, named_columns
from biascore.research.evaluation.run_settings import Settings, parse_settings
from biascore.research.evaluation.runs import PREDICTIONS, SETTINGS, Run, rows_of, run_from_table
from biascore.tables import SUFFIXES, Table, open_table
from biascore.ui.address import go_to
from biascore.ui.page import TABLE_MEGABYTES, literal

_ROLES = {
    "label": "True label",
    "text": "Text",
    "sentence": "Sentence id",
    "model": "Model's name",
    "repeat": "Repeat",
    "fold": "Fold",
    "threshold": "Threshold",
}


@dataclass
class _Upload:
    table: Table
    cells: pd.DataFrame
    settings: Settings
    columns: Columns
    run: Run | None = None


def uploaded_run(resets: Sequence[str]) -> Run | None:
    """`resets` names the choices in the address that belong to one run."""
    state = st.session_state

    def take(files: list[Any]) -> None:
        # Streamlit empties the uploader when the visitor leaves, and Back must find the table.
        state.prediction_files = {file.name: file.getvalue() for file in files}
        state.pop("predictions", None)
        if any(name in st.query_params for name in resets):
            go_to(**dict.fromkeys(resets))

    in_uploader = st.file_uploader(
        f"A run's {PREDICTIONS} (and its {SETTINGS}, if you like), or a table with a label column "
        "and a column of predictions or probabilities for each model",
        [*SUFFIXES, ".json"],
        accept_multiple_files=True,
        max_upload_size=TABLE_MEGABYTES,
        key="prediction_uploader",
        on_change=lambda: take(state.prediction_uploader),
    )
    if not (files := state.get("prediction_files")):
        st.caption("A table stays only until you reload the page, and a link does not carry it.")
        return None
    if not in_uploader:
        st.button(literal(f"Remove {' and '.join(files)}"), on_click=take, args=([],))
    if "predictions" not in state:
        state.predictions = _open(files)
    upload: _Upload = state.predictions
    _ask_columns(upload)
    if not (upload.columns.label and upload.columns.predictions):
        st.info("Choose the column of true labels, and the one of each model's predictions.")
        return None
    upload.run = upload.run or run_from_table(
        upload.table, upload.settings, name=upload.table.name, columns=upload.columns
    )
    _say_how_read(upload, upload.run)
    return upload.run


def _open(files: dict[str, bytes]) -> _Upload:
    settings = [name for name in files if name.lower().endswith(".json")]
    tables = [name for name in files if name not in settings]
    if len(tables) != 1 or len(settings) > 1:
        raise InputError(f"Give one table of predictions, and at most one {SETTINGS}.")
    table = open_table(files[tables[0]], name=tables[0])
    stated = parse_settings(files[settings[0]], settings[0]) if settings else Settings()
    cells = rows_of(table)
    return _Upload(table, cells, stated, named_columns(table, cells))


def _ask_columns(upload: _Upload) -> None:
    def control(role: str) -> dict[str, Any]:
        def changed() -> None:
            picked = st.session_state[key]
            value: Any = tuple(picked) if isinstance(picked, list) else picked
            upload.columns, upload.run = replace(upload.columns, **{role: value}), None

        current = getattr(upload.columns, role)
        key = f"column-{role}"
        st.session_state[key] = list(current) if isinstance(current, tuple) else current
        return {"options": upload.table.columns, "key": key, "on_change": changed}

    st.multiselect(
        "Which columns are models? Choose one for each: its verdict, or its probability of bias.",
        **control("predictions"),
    )
    with st.container(horizontal=True):
        for role, label in _ROLES.items():
            st.selectbox(label, index=None, width=140, placeholder="None", **control(role))
    st.caption("Choose a model's name only if the table has one row for each model and sentence.")


def _say_how_read(upload: _Upload, run: Run) -> None:
    kinds = (f"“{name}” as {kind_of(upload.cells[name])}" for name in upload.columns.predictions)
    st.markdown(literal(" ".join([f"We read {', '.join(kinds)}.", *upload.table.notes])))
    for model, rows in run.comparable().groupby("model"):
        means = rows.groupby("label")["probability"].mean()
        if len(means) == 2 and (means[1] < means[0] or rows["probability"].min() >= 0.5):
            st.warning(
                literal(f"“{model}” is lower for biased sentences, or is never under 0.5. ")
                + "Check that it is not the probability of no bias, or a confidence in a verdict."
            )
