"""Figures of a stored run. Each is drawn from nothing but the table that its CSV holds."""

import pandas as pd
import plotly.graph_objects as go

from biascore import stats
from biascore.research.figures.plots import framed, saved_at, series, text_width

CURVES = {"roc": "ROC", "precision-recall": "Precision and recall", "reliability": "Reliability"}
_CLASSES = ("unbiased", "biased")
_MARKERS = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "x")
_LEGEND_LINE = 20


def fold_points(folds: pd.DataFrame) -> pd.DataFrame:
    return folds[["Model", "Repeat", "Fold", "Macro F1"]]


def fold_axis(points: pd.DataFrame) -> tuple[str, dict[tuple[int, int], str]]:
    """The axis's title, and the label of each repeat and fold, in order."""
    fits = sorted(set(zip(points["Repeat"], points["Fold"], strict=True)))
    if points["Repeat"].nunique() > 1:
        return "Repeat and fold", {(r, f): f"{r}.{f}" for r, f in fits}
    return "Fold", {(r, f): str(f) for r, f in fits}


def f1_by_fold(points: pd.DataFrame, title: str, span: tuple[float, float]) -> go.Figure:
    """The measure is the table's last column."""
    measure, (axis, labels) = points.columns[-1], fold_axis(points)
    figure = go.Figure()
    for index, (model, own) in enumerate(points.groupby("Model", sort=False)):
        own = own.sort_values(["Repeat", "Fold"])
        figure.add_scatter(
            x=[labels[fit] for fit in zip(own["Repeat"], own["Fold"], strict=True)],
            y=own[measure],
            mode="lines+markers",
            marker={"symbol": _MARKERS[index % len(_MARKERS)], "size": 8},
            **series(index, str(model)),
        )
    figure.update_xaxes(type="category", categoryarray=list(labels.values()))
    figure.update_yaxes(range=span).update_layout(showlegend=True)
    return saved_at(framed(figure, title, axis, measure, 400), 640)


def intervals(table: pd.DataFrame, title: str) -> go.Figure:
    """The columns are a model, how it was scored, the score, and the ends of its interval."""
    models, ways, scores, lows, highs = (table[column] for column in table)
    names = models + ",<br>" + ways
    bars = {"array": highs - scores, "arrayminus": scores - lows}
    figure = go.Figure().add_scatter(
        x=scores, y=names, error_x=bars, mode="markers+text", marker_size=10, **series(0, "")
    )
    figure.update_traces(texttemplate="%{x:.3f}", textposition="top center", cliponaxis=False)
    figure.update_yaxes(range=(len(table) - 0.5, -0.5))
    return saved_at(framed(figure, title, str(scores.name), height=130 + 50 * len(table)), 560)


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
    heatmap = go.Heatmap(
        x=table["Predicted"],
        y=table["Label"],
        z=table["Sentences"],
        zmin=0,
        colorscale="Blues",
        showscale=False,
        texttemplate="%{z:,}",
        textfont_size=16,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    figure = go.Figure(heatmap).update_xaxes(showgrid=False)
    figure.update_yaxes(autorange="reversed", showgrid=False)
    model = table["Model"].iloc[0]
    width = max(360, 100 + text_width(model, 14))
    return saved_at(framed(figure, model, "Predicted", "Label", height=260), width)


def curve_tables(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By the keys of `CURVES`. After the model, the first two columns are the axes."""
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in CURVES}
    for model, own in rows.groupby("model", sort=False):
        labels, probabilities = own["label"].to_numpy(), own["probability"].to_numpy()
        bins = stats.reliability(labels, probabilities)
        found: dict[str, dict[str, object]] = {
            "reliability": {
                "Mean probability": [part.mean_probability for part in bins],
                "Share biased": [part.share_biased for part in bins],
                "Sentences": [part.count for part in bins],
            }
        }
        if labels.min() != labels.max():
            thresholds, false, true = stats.flagged_at_each_threshold(labels, probabilities)
            found["roc"] = {
                "False positive rate": false / false[-1],
                "True positive rate": true / true[-1],
                "Threshold": thresholds,
            }
            found["precision-recall"] = {  # The first threshold flags nothing.
                "Recall": true[1:] / true[-1],
                "Precision": true[1:] / (true + false)[1:],
                "Threshold": thresholds[1:],
            }
        for name, columns in found.items():
            parts[name].append(pd.DataFrame({"Model": model} | columns))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items() if tables}


def curve(name: str, table: pd.DataFrame) -> go.Figure:
    figure, (x, y) = go.Figure(), table.columns[1:3]
    if name != "precision-recall":
        figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line={"color": "#8a8f98", "width": 1})
    for index, (model, own) in enumerate(table.groupby("Model", sort=False)):
        style = series(index, str(model)) | {"mode": "lines+markers" if len(own) < 5 else "lines"}
        if "Sentences" in own:
            counts = own["Sentences"].map("{:,} sentences".format)
            style |= {"mode": "lines+markers", "text": counts}
        figure.add_scatter(x=own[x], y=own[y], **style)
    figure.update_xaxes(range=(-0.02, 1.02), dtick=0.2).update_layout(showlegend=True)
    height = 380 + _LEGEND_LINE * len(figure.data)
    return saved_at(framed(figure, CURVES[name], x, y, height), 460)
