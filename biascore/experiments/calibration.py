"""Platt scaling: the slope and shift that turn a model's log odds into honest probabilities."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression


def fit_calibration(odds: np.ndarray, labels: Sequence[int]) -> tuple[float, float]:
    # Standardised, so that the penalty is the same whatever the scale of the model's odds.
    spread = float(odds.std()) or 1.0
    platt = LogisticRegression(C=10).fit(odds[:, None] / spread, labels)
    return float(platt.coef_[0, 0]) / spread, float(platt.intercept_[0])
