"""Figures of a stored run."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go
from sklearn.metrics import confusion_matrix, precision_recall_curve, roc_curve

from biascore import stats
from biascore.render.plots import framed, series

_CLASSES = ["unbiased", "biased"]


def f1_by_fold(
    scores: Mapping[str, Sequence[float]], title: str, measure: str, span: tuple[float, float]
) -> go.Figure:
    figure = go.Figure()
    for index, (name, values) in enumerate(scores.items()):
        figure.add_scatter(x0=1, y=list(values), mode="lines+markers", **series(index, name))
    folds = max(map(len, scores.values()))
    figure.update_xaxes(dtick=1, range=(0.5, folds + 0.5)).update_yaxes(range=span)
    return framed(figure, title, "Fold", measure).update_layout(showlegend=True)


def confusion(rows: pd.DataFrame, model: str) -> go.Figure:
    counts = confusion_matrix(rows["label"], rows["biased"], labels=[0, 1])
    heatmap = go.Heatmap(
        z=counts.tolist(),
        x=_CLASSES,
        y=_CLASSES,
        zmin=0,
        colorscale="Blues",
        showscale=False,
        texttemplate="%{z:,}",
        textfont_size=16,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    figure = go.Figure(heatmap).update_yaxes(autorange="reversed")
    return framed(figure, model, "Predicted", "Label", height=260)


def curves(rows: pd.DataFrame) -> dict[str, go.Figure]:
    roc, precision_recall, reliability = go.Figure(), go.Figure(), go.Figure()
    for figure in (roc, reliability):
        figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line={"color": "#8a8f98", "width": 1})
    for index, (model, own) in enumerate(rows.groupby("model", sort=False)):
        style, labels, probabilities = series(index, str(model)), own["label"], own["probability"]
        if labels.nunique() == 2:
            false_rate, true_rate, _ = roc_curve(labels, probabilities)
            roc.add_scatter(x=false_rate, y=true_rate, mode="lines", **style)
            precision, recall, _ = precision_recall_curve(
                labels, probabilities, drop_intermediate=True
            )
            precision_recall.add_scatter(x=recall, y=precision, mode="lines", **style)
        bins = [part for part in stats.reliability(labels, probabilities) if part.count]
        reliability.add_scatter(
            x=[part.mean_probability for part in bins],
            y=[part.share_biased for part in bins],
            text=[f"{part.count:,} sentences" for part in bins],
            mode="lines+markers",
            **style,
        )
    return {
        "roc": framed(roc, "ROC", "False positive rate", "True positive rate", 400),
        "precision-recall": framed(
            precision_recall, "Precision and recall", "Recall", "Precision", 400
        ),
        "reliability": framed(reliability, "Reliability", "Mean probability", "Share biased", 400),
    }
