"""Each model's own scores with 95% intervals: for verdicts, and for phrases if any are marked."""

from dataclasses import astuple

import msgspec
import pandas as pd

from biascore import stats
from biascore.errors import InputError
from biascore.research.evaluation.runs import Run
from biascore.research.evaluation.stored_findings import Thresholds, finding_counts, from_cell


def interval_table(run: Run, rows: pd.DataFrame) -> pd.DataFrame:
    """From `run.comparable()`, pooled over folds. A sentence's repeats are drawn together."""
    table = []
    for model, own in rows.groupby("model", sort=False):
        verdicts = stats.verdict_intervals(own["label"], own["biased"], groups=own["sentence"])
        table.append((model, "Macro F1", len(own), *astuple(verdicts.macro_f1)))
        thresholds = run.settings.models.get(str(model), {}).get("thresholds")
        marked = own[own["marked"] != ""] if {"marked", "findings"} <= set(own) else own[:0]
        if thresholds and len(marked):
            scores = _phrase_scores(run, marked, thresholds).items()
            table += [(model, name, len(marked), *astuple(score)) for name, score in scores]
    return pd.DataFrame(table, columns=["Model", "Measure", "Rows", "Score", "From", "To"])


def _phrase_scores(run: Run, rows: pd.DataFrame, stored: object) -> dict[str, stats.Interval]:
    try:
        cells = {name: rows[name].apply(from_cell, column=name) for name in ("marked", "findings")}
        thresholds = msgspec.convert(stored, Thresholds).at(rows["threshold"].max())
    except msgspec.MsgspecError as error:
        raise InputError(f"The phrases in {run.name} are damaged ({error}). Restore it.") from error
    counts = finding_counts(rows.assign(**cells), thresholds)
    hits, groups = counts["matched"], rows["sentence"]
    scores = {
        "Phrase F1": stats.f1_interval(hits, counts["marked"], counts["found"], groups=groups)
    }
    for name, whole in (("Phrase precision", "found"), ("Phrase recall", "marked")):
        if counts[whole].any():
            scores[name] = stats.ratio_interval(hits, counts[whole], groups=groups)
    return scores
