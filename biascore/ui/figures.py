"""Figures and tables with their downloads."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from biascore.research.figures.tables import number_format, to_latex
from biascore.tables.export import to_csv
from biascore.ui.page import STATIC

_BUTTONS = "".join(f'<button data-format="{f}">{f.upper()}</button>' for f in ("svg", "png"))
_BUTTON_CSS = """
button { font: inherit; font-size: 0.875rem; color: inherit; background: none; border: 0;
  padding: 0.5rem 0; cursor: pointer; }
button + button { margin-left: 1rem; }
button:hover { color: var(--st-primary-color); }
"""
_CONFIG = {"displayModeBar": False}


def show_figure(
    name: str,
    figure: go.Figure,
    numbers: pd.DataFrame,
    *,
    min_width: int = 0,
    on_click: Callable[[int], object] | None = None,
) -> None:
    """`name` is unique on the page, and `numbers` is the table that the figure was drawn from.

    Narrower than `min_width`, the figure scrolls sideways. `on_click` is given the clicked
    point's place in its trace.
    """

    def selected() -> None:
        if on_click and (points := st.session_state[name]["selection"]["points"]):
            on_click(points[0]["point_index"])

    if min_width:
        st.html(
            f"<style>.st-key-frame-{name} {{ overflow: auto hidden; }} "
            f".st-key-{name} {{ min-width: {min_width}px; }}</style>"
        )
    with st.container(gap=None):
        with st.container(key=f"frame-{name}"):
            st.plotly_chart(
                figure, key=name, config=_CONFIG,
                on_select=selected if on_click else "ignore", selection_mode="points",
            )  # fmt: skip
        with _downloads():
            script = (STATIC / "save_figure.js").read_text("utf-8")
            save = st.components.v2.component(
                "biascore_save", html=_BUTTONS, css=_BUTTON_CSS, js=script
            )
            save(key=f"save-{name}", data={"name": name}, width="content")
            csv_button(name, numbers)


def show_table(name: str, table: pd.DataFrame, *, numbers: pd.DataFrame | None = None) -> None:
    """`numbers` is what the CSV holds, for a table whose cells are text."""
    # The grid formats the numbers itself, so that it sorts them as numbers.
    formats = {
        column: st.column_config.NumberColumn(format=number_format(column))
        for column in table.select_dtypes("float")
    }
    with st.container(gap=None):
        st.dataframe(
            table, hide_index=True, height="content", column_config=formats, placeholder="–"
        )
        with _downloads():
            csv_button(name, table if numbers is None else numbers)
            file_button("LaTeX", f"{name}.tex", partial(to_latex, table))


def csv_button(name: str, table: pd.DataFrame, label: str = "CSV") -> None:
    file_button(label, f"{name}.csv", partial(to_csv, table))


def file_button(
    label: str, file: str, content: Callable[[], str | bytes], icon: str | None = None
) -> None:
    """The content is made only when it is asked for."""
    name, _, suffix = file.rpartition(".")
    key = f"{suffix}-{name}"
    st.download_button(label, content, file, key=key, type="tertiary", on_click="ignore", icon=icon)


def _downloads() -> "st.delta_generator.DeltaGenerator":
    row = st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center")
    row.caption("Download", width="content")
    return row
