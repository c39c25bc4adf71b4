"""A visitor's own predictions, and which of their columns was taken for what."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from biascore.errors import InputError
from biascore.research.evaluation.columns import Columns, guess_columns, kind_of
from biascore.research.evaluation.run_settings import Settings, parse_settings
from biascore.research.evaluation.runs import PREDICTIONS, SETTINGS, Run, rows_of, run_from_table
from biascore.tables import SUFFIXES, Table, open_table
from biascore.ui.address import go_to
from biascore.ui.page import TABLE_MEGABYTES, literal

# Each role has the label of its control, and the words for it in a sentence.
_ROLES = {
    "label": ("True label", "the true label"),
    "text": ("Text", "the text"),
    "sentence": ("Sentence id", "the sentence's id"),
    "model": ("Model's name", "each row's model"),
    "repeat": ("Repeat", "the repeat"),
    "fold": ("Fold", "the fold"),
    "threshold": ("Threshold", "the threshold"),
}


@dataclass
class _Upload:
    table: Table
    cells: pd.DataFrame
    settings: Settings
    columns: Columns
    doubts: dict[str, str]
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
    try:
        upload.run = upload.run or run_from_table(
            upload.table, upload.settings, name=upload.table.name, columns=upload.columns
        )
    finally:
        _show_columns(upload)
    return upload.run


def _open(files: dict[str, bytes]) -> _Upload:
    settings = [name for name in files if name.lower().endswith(".json")]
    tables = [name for name in files if name not in settings]
    if len(tables) != 1 or len(settings) > 1:
        raise InputError(f"Give one table of predictions, and at most one {SETTINGS}.")
    table = open_table(files[tables[0]], name=tables[0])
    stated = parse_settings(files[settings[0]], settings[0]) if settings else Settings()
    cells = rows_of(table)
    return _Upload(table, cells, stated, *guess_columns(table, cells))


def _show_columns(upload: _Upload) -> None:
    columns, names = upload.columns, upload.table.columns
    if upload.run:
        st.markdown(literal(" ".join([_taken(upload, upload.run), *upload.table.notes])))
    doubts = [
        literal(f"“{name}” was not taken for a model: {why}")
        for name, why in upload.doubts.items()
        if name not in columns.taken
    ]
    if doubts:
        st.warning("  \n".join(doubts))

    def control(role: str) -> dict[str, Any]:
        def changed() -> None:
            picked = st.session_state[key]
            value: Any = tuple(picked) if isinstance(picked, list) else picked
            upload.columns, upload.run = replace(upload.columns, **{role: value}), None

        current = getattr(columns, role)
        key = f"column-{role}"
        st.session_state[key] = list(current) if isinstance(current, tuple) else current
        return {"options": names, "key": key, "on_change": changed, "placeholder": "None"}

    if upload.run is None:
        st.session_state["change-columns"] = True
    with st.expander("Change the columns", key="change-columns", on_change="rerun"):
        st.multiselect("Predictions, one column for each model", **control("predictions"))
        with st.container(horizontal=True):
            for role, (label, _) in _ROLES.items():
                st.selectbox(label, index=None, width=140, **control(role))
        st.caption(
            "Choose a model's name only if the table has one row for each model and sentence."
        )


def _taken(upload: _Upload, run: Run) -> str:
    columns = upload.columns
    parts = [f"“{name}” as {kind_of(upload.cells[name])}" for name in columns.predictions]
    for role, (_, words) in _ROLES.items():
        if name := getattr(columns, role):
            parts.append(f"“{name}” as {words}")
    groups = f" You can group the scores by {', '.join(run.slices)}." if run.slices else ""
    return f"We read {', '.join(parts[:-1])} and {parts[-1]}.{groups}"
