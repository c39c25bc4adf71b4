"""Figures of a scored collection. Each is drawn from a table of `collections/comparison.py`."""

from itertools import cycle
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import qualitative

from biascore.export.advice import count, reason_title
from biascore.report.bias_types import NO_CLEAR_TYPE
from biascore.research.figures.plots import COLOURS, as_text, framed, series

_GREY = "#8a8f98"
_LONGEST_LABEL = 28
_BAR_OPACITY = 0.45  # An interval's lower half must show through its bar.


def _intervals(rates: pd.DataFrame, colour: str) -> dict[str, Any]:
    above, below = rates["high"] - rates["rate"], rates["rate"] - rates["low"]
    return {"array": above, "arrayminus": below, "thickness": 1, "color": colour}


def _with_group_axis(figure: go.Figure, groups: pd.Series, title: str, x: str = "") -> go.Figure:
    names = list(groups.unique())
    short = [n if len(n) <= _LONGEST_LABEL else f"{n[: _LONGEST_LABEL - 1]}…" for n in names]
    figure.update_yaxes(
        type="category",
        autorange="reversed",
        categoryarray=list(map(as_text, names)),
        tickvals=list(map(as_text, names)),
        ticktext=list(map(as_text, short)),
    )
    return framed(figure, title, x, height=150 + 36 * len(names))


def rates_figure(rates: pd.DataFrame, title: str, measure: str) -> go.Figure:
    """One bar for each row, in the table's order."""
    bars = go.Bar(
        y=rates["group"].map(as_text),
        x=rates["rate"],
        error_x=_intervals(rates, COLOURS[0]) | {"thickness": 2},
        orientation="h",
        marker={"color": COLOURS[0], "opacity": _BAR_OPACITY},
        unselected={"marker": {"opacity": _BAR_OPACITY}},
        hovertemplate="%{y}: %{x:.1f}<extra></extra>",
    )
    figure = go.Figure(bars).update_layout(dragmode=False, bargap=0.35)
    figure.update_xaxes(rangemode="tozero", showgrid=True)
    figure = _with_group_axis(figure, rates["group"], title, measure)
    labels = zip(figure.layout.yaxis.ticktext, rates["articles"], strict=True)
    return figure.update_yaxes(ticktext=[f"{name}<br>{count(n, 'article')}" for name, n in labels])


def trend_figure(rates: pd.DataFrame, title: str, measure: str, date_format: str) -> go.Figure:
    figure = go.Figure()
    for index, (group, rows) in enumerate(rates.groupby("group", sort=False)):
        style = series(index, str(group))
        figure.add_scatter(
            x=rows["period"],
            y=rows["rate"],
            error_y=_intervals(rows, style["line"]["color"]),
            mode="lines+markers",
            hovertemplate="%{x}: %{y:.1f}",
            **style,
        )
    periods = rates["period"].drop_duplicates().sort_values()
    figure.update_xaxes(tickformat=date_format, tickvals=periods[:: 1 + len(periods) // 12])
    # Side by side, one group's interval does not hide another's.
    figure.update_layout(showlegend=True, scattermode="group", scattergap=0.8)
    return framed(figure.update_yaxes(rangemode="tozero"), title, y=measure, height=420)


def reasons_figure(reasons: pd.DataFrame, title: str) -> go.Figure:
    cells = go.Heatmap(
        x=[as_text(reason_title(reason)) for reason in reasons["reason"]],
        y=reasons["group"].map(as_text),
        z=reasons["rate"],
        zmin=0,
        zmax=reasons["rate"].max() or 1,
        colorscale=[[0, "#fbf4ec"], [1, COLOURS[0]]],
        showscale=False,
        xgap=2,
        ygap=2,
        texttemplate="%{z:.1f}",
        textfont={"color": "#111", "size": 13},
        hovertemplate="%{y}, %{x}: %{z:.2f}<extra></extra>",
    )
    figure = go.Figure(cells).update_xaxes(showgrid=False).update_yaxes(showgrid=False)
    return _with_group_axis(figure, reasons["group"], title)


def types_figure(types: pd.DataFrame) -> go.Figure:
    figure = go.Figure()
    commonest = types.groupby("type")["sentences"].sum().sort_values(ascending=False).index
    colours = cycle([*COLOURS[:-1], *qualitative.Set3])
    for name in sorted(commonest, key=lambda name: name == NO_CLEAR_TYPE):
        rows = types[types["type"] == name]
        colour = _GREY if name == NO_CLEAR_TYPE else next(colours)
        figure.add_bar(
            y=rows["group"].map(as_text),
            x=rows["share"],
            name=as_text(name),
            orientation="h",
            marker_color=colour,
            text=as_text(name),
            textposition="inside",
            customdata=rows["sentences"],
            hovertemplate="%{customdata} sentences, %{x:.0%}",
        )
    figure.update_layout(
        barmode="stack", uniformtext={"minsize": 10, "mode": "hide"}, legend_traceorder="normal"
    )
    figure.update_xaxes(tickformat=".0%")
    _with_group_axis(figure, types["group"], "Types of bias in flagged sentences")
    return figure.update_layout(showlegend=True, height=figure.layout.height + 40)
