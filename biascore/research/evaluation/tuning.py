"""Choosing a model's default thresholds, on rows that are never test rows."""

import numpy as np
import pandas as pd

from biascore.research.evaluation.stored_findings import Thresholds, finding_counts
from biascore.research.training.calibration import choose_threshold

# An editor should meet a query in at most a third of sentences, and other copy will differ a bit.
MOST_QUERIED = 0.30
_THRESHOLDS = (np.arange(10, 92, 2) / 100).tolist()


def finding_trials(
    threshold: float, news: pd.DataFrame, labelled: pd.DataFrame | None
) -> pd.DataFrame:
    """What each threshold for findings gives, beside this threshold for sentences."""
    if "marked" not in news:
        news = news.assign(marked=[()] * len(news))
    trials = []
    for finding in _THRESHOLDS:
        thresholds = Thresholds(threshold, finding)
        total = finding_counts(news, thresholds).sum()
        trial = {"Threshold": finding, "Queried": total["queried"] / total["sentences"]}
        if total["marked"]:
            trial["Marked spans found"] = total["matched"] / total["marked"]
        if labelled is not None:
            total = finding_counts(labelled, thresholds).sum()
            trial["F1"] = 2 * total["matched"] / max(1, total["marked"] + total["found"])
            trial["Clear findings caught"] = total["clear_matched"] / max(1, total["clear"])
        trials.append(trial)
    return pd.DataFrame(trials)


def choose_finding_threshold(trials: pd.DataFrame, current: float) -> float:
    """The lowest that ties for the best F1 of those that query few enough sentences.

    With no F1 to go by, the current one stays unless it queries too many.
    """
    quiet = trials[trials["Queried"] <= max(MOST_QUERIED, trials["Queried"].min())]
    if "F1" not in quiet:
        return max(current, float(quiet["Threshold"].min()))
    return choose_threshold(quiet.set_index("Threshold")["F1"].to_dict(), strictest=False)
