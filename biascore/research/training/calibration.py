"""From a model's logits to honest probabilities, and from those to a default threshold."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import matthews_corrcoef

# The two ends serve only as neighbours.
_THRESHOLDS = np.arange(45, 100, 5) / 100
_TIE = 0.01  # A score can be level, to within this, over a wide range of thresholds.


def fit_calibration(logits: np.ndarray, labels: Sequence[int]) -> tuple[float, float]:
    """Platt scaling's slope and shift."""
    # Standardised, so that the penalty is the same whatever the scale of the model's logits.
    spread = float(logits.std()) or 1.0
    platt = LogisticRegression(C=10).fit(logits[:, None] / spread, labels)
    return float(platt.coef_[0, 0]) / spread, float(platt.intercept_[0])


def choose_threshold(scores: Mapping[float, float], *, strictest: bool = True) -> float:
    """Of the thresholds that tie for the best score, the strictest or else the most lenient."""
    best = max(scores.values())
    tied = [threshold for threshold, score in scores.items() if score >= best - _TIE]
    return float(max(tied) if strictest else min(tied))


def best_threshold(rows: pd.DataFrame, settled: float | None = None) -> float:
    """Of those that tie for the best MCC, the strictest, which gives the fewest false alarms.

    One that users are `settled` on stays, so long as it ties.
    """
    scores = [matthews_corrcoef(rows["label"], rows["probability"] >= t) for t in _THRESHOLDS]
    # Few sentences are biased, so one threshold's score is noisy.
    smooth = pd.Series(scores, _THRESHOLDS).rolling(3, center=True).mean()
    if settled and smooth.get(settled, -1) >= smooth.max() - _TIE:
        return settled
    return choose_threshold(smooth.dropna().to_dict())
