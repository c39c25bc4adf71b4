"""Heatmaps of attention and attribution, and the numbers behind each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from biascore.explain.attention import Attention, Units
from biascore.render.plots import as_text

_WEIGHT_COLOURS = "Viridis"
_SIGNED_COLOURS = "RdBu_r"


@dataclass(frozen=True, eq=False)
class Strips:
    """Rows of one measure, drawn on one colour scale."""

    measure: str
    rows: list[tuple[str, np.ndarray]]
    signed: bool = False


def paper_view(maps: Sequence[Attention], units: Units) -> list[Strips]:
    return compared("attention", [(one.model, one.strip(units)) for one in maps])


def compared(measure: str, rows: list[tuple[str, np.ndarray]]) -> list[Strips]:
    (a, first), (b, second) = rows
    return [Strips(measure, rows), Strips("difference", [(f"{a} less {b}", first - second)], True)]


def strips_table(units: Units, groups: Sequence[Strips]) -> pd.DataFrame:
    table = pd.DataFrame({"position": range(1, len(units.labels) + 1), "word": units.labels})
    for group in groups:
        for name, values in group.rows:
            table.insert(
                len(table.columns), f"{name}: {group.measure}", values, allow_duplicates=True
            )
    return table


def _word_axis(units: Units) -> dict[str, Any]:
    # By position, since an axis of categories would fold a repeated word into one column.
    labels = [as_text(label) for label in units.labels]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
    }


def strips_figure(units: Units, groups: Sequence[Strips], notes: Sequence[str] = ()) -> go.Figure:
    """`notes` go beside the names of the first group's rows."""
    titles = [f"{as_text(name)}: {group.measure}" for group in groups for name, _ in group.rows]
    for index, note in enumerate(notes):
        titles[index] += f" ({as_text(note)})"
    figure = make_subplots(
        len(titles), shared_xaxes=True, subplot_titles=titles, vertical_spacing=0.46 / len(titles)
    )
    labels, row = [[as_text(label) for label in units.labels]], 0
    for group in groups:
        top = float(np.nanmax(np.abs([values for _, values in group.rows]))) or 1.0
        highest = figure.get_subplot(row + 1, 1).yaxis.domain[1]
        lowest = figure.get_subplot(row + len(group.rows), 1).yaxis.domain[0]
        bar = {
            "y": lowest,
            "len": highest - lowest,
            "yanchor": "bottom",
            "thickness": 10,
            "ypad": 0,
        }
        ticks = [-top, 0, top] if group.signed else [0, top / 2, top]
        for place, (_, values) in enumerate(group.rows):
            row += 1
            heatmap = go.Heatmap(
                z=[values.tolist()],
                customdata=labels,
                zmin=ticks[0],
                zmax=top,
                xgap=1,
                colorscale=_SIGNED_COLOURS if group.signed else _WEIGHT_COLOURS,
                colorbar=bar | {"tickvals": ticks, "tickformat": ".2f", "tickfont_size": 10},
                showscale=place == 0,
                hoverongaps=False,
                hovertemplate="%{customdata}: %{z:.4f}<extra></extra>",
            )
            figure.add_trace(heatmap, row, 1)
    figure.update_xaxes(**_word_axis(units), tickangle=-45, automargin=True, tickfont_size=13)
    figure.update_yaxes(visible=False)
    figure.update_annotations(x=0, xanchor="left", font_size=13)
    margin = {"l": 30, "r": 10, "t": 28, "b": 90}
    return figure.update_layout(height=110 + 64 * len(titles), margin=margin)


def matrices_figure(
    units: Units, matrices: Sequence[tuple[str, np.ndarray]], notes: Sequence[str]
) -> go.Figure:
    titles = [
        f"{as_text(t)}<br>{as_text(note)}" for (t, _), note in zip(matrices, notes, strict=True)
    ]
    figure = make_subplots(
        1, len(titles), shared_yaxes=True, subplot_titles=titles, horizontal_spacing=0.03
    )
    labels = [as_text(label) for label in units.labels]
    pairs = [[f"{source} → {target}" for target in labels] for source in labels]
    for column, (_, matrix) in enumerate(matrices, 1):
        hover = "%{customdata}: %{z:.4f}<extra></extra>"
        heatmap = go.Heatmap(
            z=matrix.tolist(), customdata=pairs, coloraxis="coloraxis", hovertemplate=hover
        )
        figure.add_trace(heatmap, 1, column)
    size = 12 if len(labels) <= 32 else 9
    figure.update_xaxes(**_word_axis(units), tickangle=-90, automargin=True, tickfont_size=size)
    figure.update_yaxes(
        **_word_axis(units), autorange="reversed", automargin=True, tickfont_size=size
    )
    figure.update_annotations(font_size=13)
    return figure.update_layout(
        coloraxis={"colorscale": _WEIGHT_COLOURS, "cmin": 0, "colorbar_thickness": 10},
        height=max(540, 140 + 13 * len(labels)),
        margin={"l": 10, "r": 10, "t": 50, "b": 10},
    )


def matrices_table(units: Units, matrices: Sequence[tuple[str, np.ndarray]]) -> pd.DataFrame:
    return pd.DataFrame(
        [
            (title, source + 1, units.labels[source], target + 1, units.labels[target], weight)
            for title, matrix in matrices
            for (source, target), weight in np.ndenumerate(matrix)
        ],
        columns=["view", "from_position", "from_word", "to_position", "to_word", "attention"],
    )


def overview_table(differences: np.ndarray) -> pd.DataFrame:
    cells = [(layer + 1, head + 1, value) for (layer, head), value in np.ndenumerate(differences)]
    return pd.DataFrame(cells, columns=["layer", "head", "difference"])


def overview_figure(differences: np.ndarray, title: str) -> go.Figure:
    heatmap = go.Heatmap(
        z=differences.tolist(),
        x0=1,
        y0=1,
        zmin=0,
        xgap=1,
        ygap=1,
        colorscale=_WEIGHT_COLOURS,
        colorbar_thickness=10,
        texttemplate="%{z:.2f}",
        hovertemplate="Layer %{y}, head %{x}: %{z:.3f}<extra></extra>",
    )
    return go.Figure(heatmap).update_layout(
        title={"text": as_text(title), "font_size": 13},
        xaxis={"title": "Head", "dtick": 1},
        yaxis={"title": "Layer", "dtick": 1},
        height=480,
        margin={"l": 10, "r": 10, "t": 40, "b": 10},
    )
