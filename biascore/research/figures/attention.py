"""Heatmaps of attention and attribution. Each is drawn from the table that its CSV holds.

They are laid out in pixels, so that every word has room on the screen and in a download.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from biascore.explain.attention import Attention, Units
from biascore.report import Finding
from biascore.research.figures.plots import COLOURS, as_text, framed, saved_at, text_width

ATTENTION, ROLLOUT, FINDINGS = "attention", "rollout", "findings"
_WEIGHT_COLOURS = "Viridis"
_SIGNED_COLOURS = "RdBu_r"
_FINDING_COLOURS = [[0, "rgba(138, 143, 152, 0.15)"], [1, COLOURS[0]]]
_LONGEST_WORD = 60
_FONT = 13
_WORDS_IN_A_LINE, _COLUMN, _TITLE, _STRIP, _COLOUR_BAR = 36, 24, 24, 34, 86
_CELL, _CELL_FONT, _WIDEST_PAIR = 15, 12, 1100
_SLANT = 0.71  # A label at 45 degrees takes this much of its length, across and down.

# The name of a row of strips is "model: measure".
Strips = list[tuple[str, Any]]


def shown_words(words: Iterable[str]) -> list[str]:
    return [w if len(w) <= _LONGEST_WORD else f"{w[: _LONGEST_WORD - 1]}…" for w in words]


def measured(measure: str, rows: Iterable[tuple[str, np.ndarray]]) -> Strips:
    return [(f"{model}: {measure}", values) for model, values in rows]


def compared(measure: str, rows: list[tuple[str, np.ndarray]]) -> Strips:
    (a, first), (b, second) = rows
    return measured(measure, rows) + measured("difference", [(f"{a} less {b}", first - second)])


def paper_view(maps: Sequence[Attention], units: Units) -> Strips:
    return compared(ATTENTION, [(one.model, one.strip(units)) for one in maps])


def findings_strip(units: Units, model: str, findings: Sequence[Finding]) -> Strips:
    """Each word has the score and the reason of the finding that it is in, or 0 and none."""
    found = [next((f for f in findings if f.span.overlaps(at)), None) for at in units.spans]
    scores = np.array([f.score if f else 0.0 for f in found])
    reasons = [f.reason if f else "" for f in found]
    return [(f"{model}: {FINDINGS}", scores), (f"{model}: reason", reasons)]


def strips_table(units: Units, strips: Strips) -> pd.DataFrame:
    table = pd.DataFrame({"position": range(1, len(units.labels) + 1), "word": units.labels})
    for name, values in strips:
        table.insert(len(table.columns), name, values, allow_duplicates=True)
    return table


def _word_axis(words: Sequence[str], size: int) -> dict[str, Any]:
    # By position, since an axis of categories would fold a repeated word into one column.
    return {
        "tickvals": list(range(len(words))),
        "ticktext": list(map(as_text, words)),
        "tickfont": {"size": size},
        "ticks": "",
        "showgrid": False,
        "zeroline": False,
        "automargin": False,
        "fixedrange": True,
    }


class _Sheet:
    """A figure whose panels are placed by pixels from its top. Its width follows the page's."""

    def __init__(self, height: float, left: float, right: float) -> None:
        self.height = round(height)
        margin = {"l": round(left), "r": round(right), "t": 0, "b": 0, "autoexpand": False}
        self.layout: dict[str, Any] = {"height": self.height, "margin": margin, "annotations": []}
        self.panels: list[go.Heatmap] = []

    def span(self, top: float, size: float) -> tuple[float, float]:
        return max(0, 1 - (top + size) / self.height), 1 - top / self.height

    def colour_bar(self, top: float, size: float, **settings: Any) -> dict[str, Any]:
        low, high = self.span(top, size)
        place = {"y": low, "len": high - low, "yanchor": "bottom", "ypad": 0, "x": 1, "xpad": 8}
        return place | {"thickness": 10, "tickfont": {"size": 11}} | settings

    def add(self, title: str, heatmap: go.Heatmap, x: dict[str, Any], y: dict[str, Any]) -> None:
        number = len(self.panels) + 1 if self.panels else ""
        self.panels.append(heatmap.update(xaxis=f"x{number}", yaxis=f"y{number}"))
        self.layout[f"xaxis{number}"] = x | {"anchor": f"y{number}"}
        self.layout[f"yaxis{number}"] = y | {"anchor": f"x{number}"}
        self.layout["annotations"].append(
            {"text": title, "showarrow": False, "align": "left", "font": {"size": _FONT}}
            | {"xref": "paper", "x": x["domain"][0], "xanchor": "left"}
            | {"yref": "paper", "y": y["domain"][1], "yanchor": "bottom"}
        )

    def figure(self, width: float) -> go.Figure:
        """`width` is the least that the panels need between the margins."""
        margin = self.layout["margin"]
        return saved_at(go.Figure(self.panels, self.layout), margin["l"] + width + margin["r"])


def strips_figure(table: pd.DataFrame, notes: Sequence[str] = ()) -> go.Figure:
    """A long sentence wraps, as text does. `notes` go beside the names of the first strips."""
    names = list(table.select_dtypes("float"))
    titles = [f"{name} ({note})" for name, note in zip(names, notes, strict=False)]
    titles += names[len(notes) :]
    measures = [name.rpartition(": ")[2] for name in names]
    lines = np.array_split(np.arange(len(table)), -(-len(table) // _WORDS_IN_A_LINE))
    words = [shown_words(table["word"].iloc[line]) for line in lines]
    reach = [[_SLANT * text_width(word, _FONT) for word in line] for line in words]
    # A word slants down to the left of its column, and the first ones reach into the margin.
    left = max(10, *(10 + r - _COLUMN * (i + 0.5) for line in reach for i, r in enumerate(line)))
    step = _TITLE + _STRIP
    heights = [step * len(names) + max(line) + 24 for line in reach]
    sheet = _Sheet(sum(heights), left, _COLOUR_BAR)

    for number, line in enumerate(lines):
        axis = _word_axis(words[number], _FONT) | {"tickangle": -45, "domain": (0, 1)}
        axis["range"] = (-0.5, len(lines[0]) - 0.5)
        for row, (name, measure) in enumerate(zip(names, measures, strict=True)):
            top = sum(heights[:number]) + row * step + _TITLE
            alike = [other for other, own in zip(names, measures, strict=True) if own == measure]
            colours, ticks = _scale(measure, table.loc[_are_words(table["word"]), alike].to_numpy())
            bar = sheet.colour_bar(
                top, step * len(alike) - _TITLE, tickvals=ticks, tickformat=".2~r"
            )
            heatmap = go.Heatmap(
                z=[table[name].iloc[line].tolist()],
                customdata=[list(map(as_text, table["word"].iloc[line]))],
                zmin=ticks[0],
                zmax=ticks[-1],
                xgap=1,
                colorscale=colours,
                colorbar=bar,
                showscale=name == alike[0],
                hoverongaps=False,
                hovertemplate="%{customdata}: %{z:.4f}<extra></extra>",
            )
            x = axis | {"showticklabels": row == len(names) - 1}
            y = {"visible": False, "fixedrange": True, "domain": sheet.span(top, _STRIP)}
            sheet.add(as_text(titles[row] if number == 0 else name), heatmap, x, y)
    return sheet.figure(max(_COLUMN * len(lines[0]), *(text_width(t, _FONT) for t in titles)))


def _are_words(labels: pd.Series) -> pd.Series:
    """Only words set a colour scale, since a full stop can draw enough to leave the rest blank."""
    return labels.map(lambda label: any(map(str.isalnum, label)))


def _scale(measure: str, values: np.ndarray) -> tuple[Any, list[float]]:
    """The colours, and the ticks from the lowest value to the highest."""
    if measure == FINDINGS:
        return _FINDING_COLOURS, [0, 1]
    top = float(np.nanmax(np.abs(values))) or 1.0
    if measure in (ATTENTION, ROLLOUT):
        return _WEIGHT_COLOURS, [0, top / 2, top]
    return _SIGNED_COLOURS, [-top, 0, top]


def matrices_table(units: Units, matrices: Sequence[tuple[str, np.ndarray]]) -> pd.DataFrame:
    return pd.DataFrame(
        [
            (title, source + 1, units.labels[source], target + 1, units.labels[target], weight)
            for title, matrix in matrices
            for (source, target), weight in np.ndenumerate(matrix)
        ],
        columns=["view", "from_position", "from_word", "to_position", "to_word", "attention"],
    )


def matrices_figure(table: pd.DataFrame, notes: Sequence[str]) -> go.Figure:
    """Side by side where they fit on a page, and otherwise one above the other."""
    views = list(table.groupby("view", sort=False))
    words = shown_words(table.drop_duplicates("to_position")["to_word"])
    room = 14 + max(text_width(word, _CELL_FONT) for word in words)
    side, gap, heading = max(380, _CELL * len(words)), 30, 44
    beside = room + len(views) * (side + gap) + _COLOUR_BAR <= _WIDEST_PAIR
    width = len(views) * (side + gap) - gap if beside else side
    step = heading + side + room
    sheet = _Sheet(step if beside else step * len(views), room, _COLOUR_BAR)
    axis = _word_axis(words, _CELL_FONT)
    highest = table.loc[_are_words(table["to_word"]), "attention"].max()
    labels = list(map(as_text, words))

    for index, ((view, rows), note) in enumerate(zip(views, notes, strict=True)):
        start, top = (index * (side + gap), heading) if beside else (0, index * step + heading)
        heatmap = go.Heatmap(
            z=rows.pivot(index="from_position", columns="to_position", values="attention"),
            customdata=[[f"{source} → {target}" for target in labels] for source in labels],
            zmin=0,
            zmax=highest,
            colorscale=_WEIGHT_COLOURS,
            colorbar=sheet.colour_bar(top, min(side, 380)),
            showscale=index == 0 or not beside,
            hovertemplate="%{customdata}: %{z:.4f}<extra></extra>",
        )
        x = axis | {"tickangle": -90, "domain": (start / width, (start + side) / width)}
        y = axis | {"autorange": "reversed", "domain": sheet.span(top, side)}
        y["showticklabels"] = start == 0
        sheet.add(f"{as_text(view)}<br>{as_text(note)}", heatmap, x, y)
    return sheet.figure(width)


def overview_table(differences: np.ndarray) -> pd.DataFrame:
    cells = [(layer + 1, head + 1, value) for (layer, head), value in np.ndenumerate(differences)]
    return pd.DataFrame(cells, columns=["layer", "head", "difference"])


def overview_figure(table: pd.DataFrame, title: str) -> go.Figure:
    heatmap = go.Heatmap(
        x=table["head"],
        y=table["layer"],
        z=table["difference"],
        zmin=0,
        xgap=1,
        ygap=1,
        colorscale="Blues",
        colorbar_thickness=10,
        texttemplate="%{z:.2f}",
        hovertemplate="Layer %{y}, head %{x}: %{z:.3f}<extra></extra>",
    )
    figure = go.Figure(heatmap).update_xaxes(dtick=1, showgrid=False)
    figure.update_yaxes(dtick=1, showgrid=False)
    framed(figure, title, "Head", "Layer", 120 + 30 * table["layer"].max())
    return saved_at(figure, max(640, 140 + 40 * table["head"].max()))
