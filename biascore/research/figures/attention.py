"""Heatmaps of attention and attribution. Each is drawn from the table that its CSV holds.

They are laid out in pixels, so that every word has room on the screen and in a download.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import diverging, sequential
from plotly.subplots import make_subplots

from biascore.explain.explanation import Explanation, Units
from biascore.report import Finding
from biascore.research.figures.plots import COLOURS, as_text, framed, grid, text_width

_FINDING_COLOURS = [[0, "rgba(138, 143, 152, 0.15)"], [1, COLOURS[0]]]
_OFF_THE_SCALE = "#8a8f98"
_LONGEST_WORD = 60
_FONT = 13
_WORDS_IN_A_LINE, _COLUMN, _TITLE, _STRIP, _COLOUR_BAR = 36, 24, 24, 34, 86
_CELL, _CELL_FONT, _WIDEST_PAIR = 15, 12, 1100
_SLANT = 0.71  # A label at 45 degrees takes this much of its length, across and down.
_BAR = {"ypad": 0, "x": 1, "xpad": 8, "thickness": 10, "tickfont_size": 11, "yanchor": "top"}
_HOVER = "%{customdata}: %{z:.4f}<extra></extra>"

Strips = dict[str, Any]  # each strip's values, by "model: measure"


def shown_words(words: Iterable[str]) -> list[str]:
    return [w if len(w) <= _LONGEST_WORD else f"{w[: _LONGEST_WORD - 1]}…" for w in words]


def strips_of(found: Iterable[Explanation], units: Units) -> Strips:
    return {f"{one.model}: {one.measure}": one.strip(units) for one in found}


def with_difference(strips: Strips) -> Strips:
    """Of the first strip and the last."""
    names, rows = [name.rpartition(": ")[0] for name in strips], list(strips.values())
    return strips | {f"{names[0]} less {names[-1]}: difference": rows[0] - rows[-1]}


def findings_strip(units: Units, model: str, findings: Sequence[Finding]) -> Strips:
    """Each word has the score and the reason of the finding that it is in, or 0 and none."""
    found = [next((f for f in findings if f.span.overlaps(at)), None) for at in units.spans]
    scores = {f"{model}: findings": [f.score if f else 0.0 for f in found]}
    return scores | {f"{model}: reason": [f.reason if f else "" for f in found]}


def strips_table(units: Units, strips: Strips) -> pd.DataFrame:
    return pd.DataFrame(
        {"position": range(1, len(units.labels) + 1), "word": units.labels} | strips
    )


def _word_axis(words: Sequence[str], size: int) -> dict[str, Any]:
    # By position, since an axis of categories would fold a repeated word into one column.
    ticks = {"tickvals": list(range(len(words))), "ticktext": list(map(as_text, words))}
    bare = dict.fromkeys(("showgrid", "zeroline", "automargin"), False)
    return ticks | bare | {"tickfont_size": size, "ticks": "", "fixedrange": True}


def _sized(figure: go.Figure, width: float, height: float, **margin: float) -> go.Figure:
    """`width` is the least that the panels need between the margins."""
    figure.update_layout(height=height, margin={"r": _COLOUR_BAR, "autoexpand": False} | margin)
    return figure.update_layout(meta={"width": round(margin["l"] + width + _COLOUR_BAR)})


def strips_figure(table: pd.DataFrame, notes: Sequence[str] = ()) -> go.Figure:
    """A long sentence wraps, as text does. `notes` go beside the names of the first strips."""
    names = list(table.select_dtypes("float"))
    titles = [f"{name} ({note})" for name, note in zip(names, notes, strict=False)]
    titles += names[len(notes) :]
    measures = {name: name.rpartition(": ")[2] for name in names}
    lines = np.array_split(np.arange(len(table)), -(-len(table) // _WORDS_IN_A_LINE))
    words = [shown_words(table["word"].iloc[line]) for line in lines]
    reach = [[_SLANT * text_width(word, _FONT) for word in line] for line in words]
    # A word slants down to the left of its column, and the first ones reach into the margin.
    left = max(10, *(10 + r - _COLUMN * (i + 0.5) for line in reach for i, r in enumerate(line)))
    step = _TITLE + _STRIP
    heights = [step * len(names) + round(max(line)) + 24 for line in reach]
    figure, height = go.Figure(), sum(heights)

    for panel, (number, row) in enumerate(np.ndindex(len(lines), len(names)), 1):
        name, part = names[row], table.iloc[lines[number]]
        top = 1 - (sum(heights[:number]) + row * step + _TITLE) / height
        alike = [other for other in names if measures[other] == measures[name]]
        colours, ticks = _scale(measures[name], table.loc[_are_words(table["word"]), alike])
        bar = {"y": top, "len": (step * len(alike) - _TITLE) / height, "tickformat": ".2~r"}
        figure.add_heatmap(
            z=[part[name].tolist()],
            customdata=[list(map(as_text, part["word"]))],
            **colours,
            xgap=1,
            colorbar=_BAR | bar | {"tickvals": ticks},
            showscale=name == alike[0],
            hoverongaps=False,
            hovertemplate=_HOVER,
            xaxis=f"x{panel}",
            yaxis=f"y{panel}",
        )
        x = _word_axis(words[number], _FONT) | {"tickangle": -45, "anchor": f"y{panel}"}
        x |= {"range": (-0.5, len(lines[0]) - 0.5), "showticklabels": name == names[-1]}
        y = {"visible": False, "fixedrange": True, "domain": (top - _STRIP / height, top)}
        figure.update_layout({f"xaxis{panel}": x, f"yaxis{panel}": y})
        figure.add_annotation(
            text=as_text(name if number else titles[row]), y=top, yanchor="bottom"
        )
    figure.update_annotations(
        x=0, xref="paper", yref="paper", xanchor="left", showarrow=False, font_size=_FONT
    )
    width = max(_COLUMN * len(lines[0]), *(text_width(title, _FONT) for title in titles))
    return _sized(figure, width, height, l=left, t=0, b=0)


def _are_words(labels: pd.Series) -> pd.Series:
    """Only words set a colour scale, since a full stop can draw enough to leave the rest blank."""
    return labels.map(lambda label: any(map(str.isalnum, label)))


def _scale(measure: str, values: pd.DataFrame) -> tuple[dict[str, Any], list[float]]:
    """A heatmap's colours, and its ticks from the lowest value to the highest."""
    if measure == "findings":
        return {"colorscale": _FINDING_COLOURS, "zmin": 0, "zmax": 1}, [0, 1]
    top = float(np.nanmax(values.abs())) or 1.0
    is_signed = measure not in ("attention", "rollout")
    ticks = [-top, 0, top] if is_signed else [0, top / 2, top]
    shades = diverging.RdBu_r if is_signed else sequential.Viridis
    # A sliver at each end is grey, so that what runs past the scale does not outshine the words.
    sliver, shades = (top - ticks[0]) / 1000, [_OFF_THE_SCALE, *shades, _OFF_THE_SCALE]
    stops = [0, *np.linspace(1, 1001, len(shades) - 2) / 1002, 1]
    ends = {"zmin": ticks[0] - sliver, "zmax": top + sliver}
    return ends | {"colorscale": list(zip(stops, shades, strict=True))}, ticks


def matrices_table(units: Units, matrices: Mapping[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame(
        [
            (title, source + 1, units.labels[source], target + 1, units.labels[target], weight)
            for title, matrix in matrices.items()
            for (source, target), weight in np.ndenumerate(matrix)
        ],
        columns=["view", "from_position", "from_word", "to_position", "to_word", "attention"],
    )


def matrices_figure(table: pd.DataFrame, notes: Sequence[str]) -> go.Figure:
    """Side by side where they fit on a page, and otherwise one above the other."""
    views = dict(list(table.groupby("view", sort=False)))
    words = shown_words(table.drop_duplicates("to_position")["to_word"])
    room = 14 + max(text_width(word, _CELL_FONT) for word in words)
    side, gap, heading = max(380, _CELL * len(words)), 30, 44
    beside = room + len(views) * (side + gap) + _COLOUR_BAR <= _WIDEST_PAIR
    rows, columns = (1, len(views)) if beside else (len(views), 1)
    width, height = columns * (side + gap) - gap, rows * (heading + side + room)
    figure = make_subplots(
        rows,
        columns,
        shared_yaxes=True,
        horizontal_spacing=gap / width,
        vertical_spacing=(room + heading) / (height - room - heading) * (not beside),
        subplot_titles=[f"{as_text(v)}<br>{as_text(n)}" for v, n in zip(views, notes, strict=True)],
    )
    labels = list(map(as_text, words))
    for index, part in enumerate(views.values()):
        figure.add_heatmap(
            z=part.pivot(index="from_position", columns="to_position", values="attention"),
            customdata=[[f"{source} → {target}" for target in labels] for source in labels],
            **_scale("attention", table.loc[_are_words(table["to_word"]), ["attention"]])[0],
            colorbar=_BAR | {"y": 1, "len": 380, "lenmode": "pixels"},
            showscale=index == 0,
            hovertemplate=_HOVER,
            row=index // columns + 1,
            col=index % columns + 1,
        )
    axis = _word_axis(words, _CELL_FONT)
    figure.update_xaxes(axis, tickangle=-90).update_yaxes(axis, autorange="reversed")
    figure.update_annotations(font_size=_FONT)
    return _sized(figure, width, height, l=room, t=heading, b=room)


def overview_table(differences: np.ndarray) -> pd.DataFrame:
    cells = [(layer + 1, head + 1, value) for (layer, head), value in np.ndenumerate(differences)]
    return pd.DataFrame(cells, columns=["layer", "head", "difference"])


def overview_figure(table: pd.DataFrame, title: str) -> go.Figure:
    figure = grid(table["head"], table["layer"], table["difference"], ".2f")
    size = {"height": 120 + 30 * table["layer"].max(), "width": 160 + 40 * table["head"].max()}
    return framed(
        figure.update_xaxes(dtick=1).update_yaxes(dtick=1), title, "Head", "Layer", **size
    )
