"""Figures of a scored collection. Each is drawn from a table of `collections/comparison.py`."""

import pandas as pd
import plotly.express as px
import plotly.graph_objects as go

from biascore.export.advice import count, reason_title
from biascore.report.bias_types import NO_CLEAR_TYPE
from biascore.research.figures.plots import COLOURS, as_text, error_bars, framed, grid, lines

_LONGEST_LABEL = 28
_BAR_OPACITY = 0.45  # An interval's lower half must show through its bar.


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
        error_x=error_bars(rates["rate"], rates["low"], rates["high"]) | {"color": COLOURS[0]},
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
    above, below = error_bars(rates["rate"], rates["low"], rates["high"]).values()
    bars = {"error_y": above, "error_y_minus": below}
    figure = lines(rates, "period", "rate", "group", markers=True, **bars)
    figure.update_traces(error_y_thickness=1, hovertemplate="%{x}: %{y:.1f}")
    periods = rates["period"].drop_duplicates().sort_values()
    figure.update_xaxes(tickformat=date_format, tickvals=periods[:: 1 + len(periods) // 12])
    # Side by side, one group's interval does not hide another's.
    figure.update_layout(scattermode="group", scattergap=0.8)
    return framed(figure.update_yaxes(rangemode="tozero"), title, y=measure, height=420)


def reasons_figure(reasons: pd.DataFrame, title: str) -> go.Figure:
    names = [as_text(reason_title(reason)) for reason in reasons["reason"]]
    look = {"colorscale": ["#fbf4ec", COLOURS[0]], "textfont": {"color": "#111", "size": 13}}
    figure = grid(names, reasons["group"].map(as_text), reasons["rate"], ".1f", **look)
    return _with_group_axis(figure, reasons["group"], title)


def types_figure(types: pd.DataFrame) -> go.Figure:
    named = types.assign(group=types["group"].map(as_text), type=types["type"].map(as_text))
    commonest = named.groupby("type")["sentences"].sum().sort_values(ascending=False).index
    figure = px.bar(
        named,
        "share",
        "group",
        color="type",
        text="type",
        hover_data={"share": ":.0%", "sentences": True},
        category_orders={"type": sorted(commonest, key=lambda name: name == NO_CLEAR_TYPE)},
        color_discrete_sequence=[*COLOURS[:-1], *px.colors.qualitative.Set3],
        color_discrete_map={NO_CLEAR_TYPE: COLOURS[-1]},
    )
    figure.update_traces(textposition="inside").update_xaxes(tickformat=".0%")
    figure.update_layout(uniformtext={"minsize": 10, "mode": "hide"}, legend_title=None)
    _with_group_axis(figure, types["group"], "Types of bias in flagged sentences")
    return figure.update_layout(height=figure.layout.height + 40)
