"""Tests of whether two classifiers differ."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import special  # With scipy.stats and scikit-learn, the dashboard would take 60 MB more.

from biascore.errors import InputError
from biascore.stats.arrays import as_numbers, as_paired, as_probabilities

EXACT_BELOW = 25  # With fewer disagreements, chi-squared is a poor approximation.


@dataclass(frozen=True)
class McNemar:
    statistic: float  # chi-squared, or for the exact test the smaller count
    pvalue: float
    only_a: int  # rows that only model A gets right
    only_b: int
    exact: bool


@dataclass(frozen=True)
class TTest:
    statistic: float
    pvalue: float
    degrees_of_freedom: int


def mcnemar(
    labels: ArrayLike,
    predictions_a: ArrayLike,
    predictions_b: ArrayLike,
    *,
    exact: bool | Literal["auto"] = False,
) -> McNemar:
    """Chi-squared with continuity correction, (|a - b| - 1)² / (a + b), or the binomial test.

    "auto" is exact under 25 disagreements. With none, the statistic is 0 and the p-value 1.
    """
    if exact not in (True, False, "auto"):
        raise InputError(f'exact must be True, False or "auto", not {exact!r}.')
    truth, a, b = as_paired(labels, predictions_a, predictions_b)
    only_a = int(np.sum((a == truth) & (b != truth)))
    only_b = int(np.sum((a != truth) & (b == truth)))
    disagreements = only_a + only_b
    is_exact = disagreements < EXACT_BELOW if exact == "auto" else bool(exact)
    if disagreements == 0:
        statistic, pvalue = 0.0, 1.0
    elif is_exact:
        statistic = min(only_a, only_b)
        pvalue = min(1.0, 2 * special.bdtr(statistic, disagreements, 0.5))
    else:
        statistic = (abs(only_a - only_b) - 1) ** 2 / disagreements
        pvalue = special.chdtrc(1, statistic)
    return McNemar(float(statistic), float(pvalue), only_a, only_b, is_exact)


def paired_t_5x2cv(differences: ArrayLike) -> TTest:
    """Dietterich's (1998) two-sided test, on score differences of 5 repeats by 2 folds.

    The numerator is the first fold's difference alone. When that is 0, t is 0 and the p-value 1.
    Otherwise, with no variance within any repeat, t is infinite and the p-value 0.
    """
    table = as_numbers(differences, "differences")
    if table.shape != (5, 2):
        raise InputError(
            f"differences has shape {table.shape}. Give 5 rows (repeats) of 2 values (folds)."
        )
    first = float(table[0, 0])
    spread = math.sqrt(table.var(axis=1, ddof=1).mean())
    if first == 0:
        return TTest(0.0, 1.0, 5)
    statistic = first / spread if spread else math.copysign(math.inf, first)
    return TTest(statistic, float(2 * special.stdtr(5, -abs(statistic))), 5)


def holm(pvalues: ArrayLike) -> list[float]:
    """Holm's (1979) correction for making several tests at once, in the order given."""
    given = as_probabilities(pvalues, None, "pvalues")
    order = np.argsort(given)
    corrected = np.maximum.accumulate(given[order] * np.arange(len(given), 0, -1)).clip(max=1)
    return corrected[np.argsort(order)].tolist()
