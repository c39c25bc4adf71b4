"""Figures of a stored run. Each is drawn from nothing but the table that its CSV holds."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from biascore import stats
from biascore.research.figures.plots import COLOURS, error_bars, framed, grid, lines, text_width

CURVES = {"roc": "ROC", "precision-recall": "Precision and recall", "reliability": "Reliability"}
_CLASSES = ("unbiased", "biased")
_LEGEND_LINE = 20


def fold_points(folds: pd.DataFrame) -> pd.DataFrame:
    return folds[["Model", "Repeat", "Fold", "Macro F1"]]


def with_fold_labels(points: pd.DataFrame) -> tuple[pd.DataFrame, str, str]:
    """Also the columns for the two axes. The measure is the table's last column."""
    axis, labels = "Fold", points["Fold"].astype(str)
    if points["Repeat"].nunique() > 1:
        axis, labels = "Repeat and fold", points["Repeat"].astype(str) + "." + labels
    return points.assign(**{axis: labels}), axis, points.columns[-1]


def f1_by_fold(points: pd.DataFrame, title: str, span: tuple[float, float]) -> go.Figure:
    points, x, y = with_fold_labels(points)
    figure = lines(points, x, y, "Model", symbol="Model", range_y=span).update_traces(marker_size=8)
    return framed(figure.update_xaxes(type="category"), title, x, y, height=400, width=640)


def intervals(table: pd.DataFrame, title: str) -> go.Figure:
    """The columns are a model, how it was scored, the score, and the ends of its interval."""
    models, ways, scores, lows, highs = (table[column] for column in table)
    figure = go.Figure().add_scatter(
        x=scores,
        y=models + ",<br>" + ways,
        error_x=error_bars(scores, lows, highs),
        mode="markers+text",
        marker={"size": 10, "color": COLOURS[0]},
    )
    figure.update_traces(texttemplate="%{x:.3f}", textposition="top center", cliponaxis=False)
    figure.update_yaxes(range=(len(table) - 0.5, -0.5))
    return framed(figure, title, str(scores.name), height=130 + 50 * len(table), width=560)


def confusion_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Of one model's rows."""
    counts = rows.value_counts(["label", "biased"])
    return pd.DataFrame(
        {"Model": rows["model"].iloc[0], "Label": label, "Predicted": predicted}
        | {"Sentences": counts.get((truth, verdict), 0)}
        for truth, label in enumerate(_CLASSES)
        for verdict, predicted in enumerate(_CLASSES)
    )


def confusion(table: pd.DataFrame) -> go.Figure:
    figure = grid(table["Predicted"], table["Label"], table["Sentences"], ",", textfont_size=16)
    figure.update_yaxes(autorange="reversed")
    width = max(360, 100 + text_width(model := table["Model"].iloc[0], 14))
    return framed(figure, model, "Predicted", "Label", height=260, width=width)


def curve_tables(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By the keys of `CURVES`. After the model, the first two columns are the axes."""
    models = rows.groupby("model", sort=False)
    found = {model: _curves(own["label"], own["probability"]) for model, own in models}
    return {
        name: pd.concat(pd.DataFrame({"Model": model} | own[name]) for model, own in found.items())
        for name in (CURVES if rows["label"].nunique() > 1 else ["reliability"])
    }


def _curves(labels: pd.Series, chances: pd.Series) -> dict[str, dict[str, Any]]:
    limits, false, true = stats.flagged_at_each_threshold(labels.to_numpy(), chances.to_numpy())
    recall, bins = true / max(true[-1], 1), stats.reliability(labels, chances)
    return {
        "roc": {
            "False positive rate": false / max(false[-1], 1),
            "True positive rate": recall,
            "Threshold": limits,
        },
        "precision-recall": {  # The first threshold flags nothing.
            "Recall": recall[1:],
            "Precision": true[1:] / (true + false)[1:],
            "Threshold": limits[1:],
        },
        "reliability": {
            "Mean probability": [part.mean_probability for part in bins],
            "Share biased": [part.share_biased for part in bins],
            "Sentences": [part.count for part in bins],
        },
    }


def curve(name: str, table: pd.DataFrame) -> go.Figure:
    by, x, y, further = table.columns
    figure = lines(table, x, y, by, hover_data=[further], range_x=(-0.02, 1.02))
    figure.update_traces(mode="lines+markers", selector=lambda line: len(line.x) <= 10)
    if name != "precision-recall":
        figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line={"color": "#8a8f98", "width": 1})
    height = 380 + _LEGEND_LINE * len(figure.data)
    return framed(figure.update_xaxes(dtick=0.2), CURVES[name], x, y, height=height, width=460)
