"""A run's tables and its figure, as files for a paper."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from biascore.research.evaluation import summaries
from biascore.research.evaluation.runs import Run
from biascore.research.figures.plots import COLOURS
from biascore.research.figures.run_figures import fold_points, with_fold_labels
from biascore.research.figures.tables import to_latex
from biascore.tables.export import to_csv

_FIGURE = "f1-by-fold"
# Publishers refuse Type 3 fonts, and a dollar sign in a model's name is not mathematics.
_STYLE: dict[Any, Any] = {"pdf.fonttype": 42, "text.parse_math": False, "font.size": 9}


def write_for_print(run: Run, folder: Path, by: Sequence[str] = ()) -> list[str]:
    """Returns the names of the files."""
    rows = run.comparable()
    tables = summaries.score_tables(run, rows)
    tables["f1"] = tables["scores"].filter(["Model", "Macro F1", "Standard error"])
    if comparisons := summaries.compare_all(rows):
        tables["comparisons"] = summaries.comparison_table(comparisons)
    for column in by:
        name = summaries.slice_name(column)
        while name in tables:
            name += "-2"
        tables[name] = summaries.group_scores(rows, column)
    points = fold_points(summaries.fold_scores(rows))
    files = {f"{name}.tex": to_latex(table).encode() for name, table in tables.items()}
    files |= {f"{name}.csv": to_csv(table) for name, table in (tables | {_FIGURE: points}).items()}

    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    images = [f"{_FIGURE}.{suffix}" for suffix in ("pdf", "svg", "png")]
    with rc_context(_STYLE):
        figure = f1_by_fold(points)
        for name in images:
            figure.savefig(folder / name, dpi=300, bbox_inches="tight")
    return sorted([*files, *images])


def f1_by_fold(points: pd.DataFrame) -> Figure:
    """Markers and dashes tell the models apart in black and white too."""
    figure = Figure(figsize=(4.5, 2.8))
    axes = figure.subplots()
    points, x, y = with_fold_labels(points)
    models = points.groupby("Model", sort=False)
    styles = zip(models, cycle(COLOURS), cycle("os^DvPX"), cycle(["-", "--", ":", "-."]))
    for (_, own), colour, marker, dashes in styles:
        axes.plot(own[x], own[y], color=colour, marker=marker, linestyle=dashes)
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="0.9")
    names = list(points["Model"].unique())
    axes.legend(axes.lines, names, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
