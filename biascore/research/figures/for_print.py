"""A run's tables and its figure, as files for a paper."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from biascore.research.evaluation import summaries
from biascore.research.evaluation.intervals import interval_table
from biascore.research.evaluation.runs import Run
from biascore.research.figures.plots import COLOURS
from biascore.research.figures.run_figures import fold_axis, fold_points
from biascore.research.figures.tables import to_latex
from biascore.tables.export import to_csv

_FIGURE = "f1-by-fold"
# Publishers refuse Type 3 fonts, and a dollar sign in a model's name is not mathematics.
_STYLE: dict[Any, Any] = {"pdf.fonttype": 42, "text.parse_math": False, "font.size": 9}


def write_for_print(run: Run, folder: Path, by: Sequence[str] = ()) -> list[str]:
    """Returns the names of the files."""
    rows = run.comparable()
    folds = summaries.fold_scores(rows)
    scores = summaries.model_scores(folds)
    tables = {"f1": scores.filter(["Model", "Macro F1", "Standard error"]), "scores": scores}
    tables["intervals"] = interval_table(run, rows)
    if comparisons := summaries.compare_all(rows):
        tables["comparisons"] = summaries.comparison_table(comparisons)
    for column in by:
        name = summaries.slice_name(column)
        while name in tables:
            name += "-2"
        tables[name] = summaries.group_scores(rows, column)
    points = fold_points(folds)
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
    table = points.pivot_table("Macro F1", ["Repeat", "Fold"], "Model")
    models, places = list(points["Model"].unique()), range(1, len(table) + 1)
    styles = zip(models, cycle(COLOURS), cycle("os^DvPX"), cycle(["-", "--", ":", "-."]))
    lines = [
        axes.plot(places, table[model], color=colour, marker=marker, linestyle=dashes)[0]
        for model, colour, marker, dashes in styles
    ]
    axis, labels = fold_axis(points)
    axes.set_xticks(places, [labels[fit] for fit in table.index])
    axes.set(xlabel=axis, ylabel="Macro F1")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="0.9")
    axes.legend(lines, models, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
