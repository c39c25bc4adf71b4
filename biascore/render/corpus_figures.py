"""Figures of a scored collection."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import qualitative

from biascore.bias_types import NO_CLEAR_TYPE
from biascore.render.plots import COLOURS, as_text, framed, series

_SHARE = "Share of sentences flagged"


def _voices(shares: pd.DataFrame) -> list[tuple[int, str, pd.DataFrame, dict[str, Any]]]:
    apart = shares[shares["voice"] != "Both"].groupby("voice", sort=False)
    return [
        (
            index,
            str(voice),
            rows,
            {
                "array": rows["high"] - rows["share"],
                "arrayminus": rows["share"] - rows["low"],
                "thickness": 1,
                "color": "#8a8f98",
            },
        )
        for index, (voice, rows) in enumerate(apart)
    ]


def _group_axis(figure: go.Figure, groups: int, row_pixels: int, title: str, x: str) -> go.Figure:
    figure.update_yaxes(type="category", autorange="reversed").update_xaxes(tickformat=".0%")
    return framed(figure, title, x, height=170 + row_pixels * groups)


def shares_figure(shares: pd.DataFrame) -> go.Figure:
    figure = go.Figure()
    for index, voice, rows, bars in _voices(shares):
        figure.add_bar(
            y=rows["group"].map(as_text),
            x=rows["share"],
            error_x=bars,
            name=voice,
            orientation="h",
            marker={"color": COLOURS[index], "pattern_shape": "/" * index},
            hovertemplate="%{y}: %{x:.1%}",
        )
    return _group_axis(
        figure, shares["group"].nunique(), 48, "Flagged sentences, with 95% intervals", _SHARE
    )


def trend_figure(shares: pd.DataFrame, date_format: str) -> go.Figure:
    figure = go.Figure()
    for index, voice, rows, bars in _voices(shares):
        figure.add_scatter(
            x=rows["group"],
            y=rows["share"],
            error_y=bars,
            mode="lines+markers",
            **series(index, voice),
        )
    figure.update_yaxes(tickformat=".0%", rangemode="tozero")
    periods = shares["group"].drop_duplicates()
    figure.update_xaxes(tickformat=date_format, tickvals=periods[:: 1 + len(periods) // 12])
    return framed(figure, "Over time, with 95% intervals", y=_SHARE)


def types_figure(types: pd.DataFrame) -> go.Figure:
    figure = go.Figure()
    mix = types.assign(share=types["flags"] / types.groupby("group")["flags"].transform("sum"))
    for index, (name, rows) in enumerate(mix.groupby("type", sort=False)):
        colour = (
            "#8a8f98" if name == NO_CLEAR_TYPE else qualitative.Set3[index % len(qualitative.Set3)]
        )
        figure.add_bar(
            y=rows["group"].map(as_text),
            x=rows["share"],
            name=as_text(name),
            orientation="h",
            marker_color=colour,
            text=as_text(name),
            textposition="inside",
            customdata=rows["flags"],
            hovertemplate="%{customdata} flags, %{x:.0%}",
        )
    figure.update_layout(
        barmode="stack", uniformtext={"minsize": 10, "mode": "hide"}, legend_traceorder="normal"
    )
    return _group_axis(figure, types["group"].nunique(), 48, "The mix of types", "Share of flags")
