"""A visitor's own predictions. No column's name says that it is a model's, so the page asks."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from biascore.errors import InputError
from biascore.research.evaluation.columns import Columns, kind_of, named_columns
from biascore.research.evaluation.run_settings import Settings, parse_settings
from biascore.research.evaluation.runs import PREDICTIONS, SETTINGS, Run, run_from_table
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
    table, settings = state.predictions
    columns = _ask_columns(table)
    if not (columns.label and columns.predictions):
        st.info("Choose the column of true labels, and the one of each model's predictions.")
        return None
    if state.predictions_read[0] != columns:
        run = run_from_table(table, settings, name=table.name, columns=columns)
        cells = table.frame()
        kinds = ", ".join(f"“{name}” as {kind_of(cells[name])}" for name in columns.predictions)
        state.predictions_read = columns, run, " ".join([f"We read {kinds}.", *table.notes])
    _, run, how = state.predictions_read
    st.markdown(literal(how))
    _warn_of_misreading(run)
    return run


def _open(files: dict[str, bytes]) -> tuple[Table, Settings]:
    """Also sets the questions' first answers, from the names of the columns."""
    settings = [name for name in files if name.lower().endswith(".json")]
    tables = [name for name in files if name not in settings]
    if len(tables) != 1 or len(settings) > 1:
        raise InputError(f"Give one table of predictions, and at most one {SETTINGS}.")
    table = open_table(files[tables[0]], name=tables[0])
    named = named_columns(table, table.frame())
    answers = vars(named) | {"predictions": list(named.predictions)}
    st.session_state.update({f"column-{role}": name for role, name in answers.items()})
    st.session_state.predictions_read = (None,)
    return table, parse_settings(files[settings[0]], settings[0]) if settings else Settings()


def _ask_columns(table: Table) -> Columns:
    asked: dict[str, Any] = {"options": table.columns, "persist_state": "session"}
    models = st.multiselect(
        "Which columns are models? Choose one for each: its verdict, or its probability of bias.",
        key="column-predictions",
        **asked,
    )
    asked |= {"index": None, "width": 140, "placeholder": "None"}
    with st.container(horizontal=True):
        roles = {r: st.selectbox(label, key=f"column-{r}", **asked) for r, label in _ROLES.items()}
    st.caption("Choose a model's name only if the table has one row for each model and sentence.")
    return Columns(predictions=tuple(models), **roles)


def _warn_of_misreading(run: Run) -> None:
    for model, rows in run.comparable().groupby("model"):
        means = rows.groupby("label")["probability"].mean()
        if len(means) == 2 and (means[1] < means[0] or rows["probability"].min() >= 0.5):
            st.warning(
                literal(f"“{model}” is lower for biased sentences, or is never under 0.5. ")
                + "Check that it is not the probability of no bias, or a confidence in a verdict."
            )
