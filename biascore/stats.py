"""Metrics, intervals and significance tests on plain arrays. Label 1 is biased and 0 unbiased."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special  # With scipy.stats and scikit-learn, the dashboard would take 60 MB more.

from biascore.errors import InputError

EXACT_BELOW = 25  # With fewer disagreements, chi-squared is a poor approximation.
_DRAWS_AT_ONCE = 1_000_000  # Bounds the memory of a bootstrap.


@dataclass(frozen=True)
class Scores:
    """Precision and recall are those of the biased class."""

    count: int
    accuracy: float
    macro_f1: float
    f1_biased: float
    f1_unbiased: float
    precision: float
    recall: float
    mcc: float
    auroc: float
    calibration_error: float


@dataclass(frozen=True)
class ReliabilityBin:
    low: float
    high: float
    count: int
    mean_probability: float
    share_biased: float


def macro_f1(labels: ArrayLike, predictions: ArrayLike) -> float:
    """Mean F1 of the classes that occur in the labels or the predictions, as in scikit-learn."""
    return float(_measures(_outcomes(labels, predictions).sum(0))["macro_f1"])


def scores(labels: ArrayLike, probabilities: ArrayLike, threshold: ArrayLike = 0.5) -> Scores:
    """A row is called biased when its probability is at least the threshold, or its own threshold.

    A ratio with nothing to divide by is 0. AUROC is NaN when the labels have one class.
    """
    truth, probability = _labelled(labels, probabilities)
    if (limit := _numbers(threshold, "threshold")).ndim:
        limit = _vector(limit, "threshold", len(truth))
    measures = _measures(_outcomes(truth, probability >= limit).sum(0))
    _, false, true = flagged_at_each_threshold(truth, probability)
    return Scores(
        len(truth),
        **{name: float(value) for name, value in measures.items()},
        auroc=float(_over(np.trapezoid(true, false), false[-1] * true[-1])),
        calibration_error=calibration_error(truth, probability),
    )


def flagged_at_each_threshold(truth: NDArray, probability: NDArray) -> tuple[NDArray, ...]:
    """Each threshold, down from infinity, with the false and the true positives that it gives."""
    negated, place = np.unique(-np.append(probability, np.inf), return_inverse=True)
    false, true = (np.bincount(place[:-1], truth == label).cumsum() for label in (0, 1))
    return -negated, false, true


def reliability(
    labels: ArrayLike, probabilities: ArrayLike, *, bins: int = 10
) -> list[ReliabilityBin]:
    """Bins of equal width that hold a row. An edge belongs to the bin below, as in scikit-learn."""
    truth, probability = _labelled(labels, probabilities)
    rows = np.column_stack([probability, truth])
    return [
        ReliabilityBin(at / bins, (at + 1) / bins, int(held.sum()), *rows[held].mean(0).tolist())
        for at, held in enumerate(_binned(probability, bins).T)
        if held.any()
    ]


def calibration_error(labels: ArrayLike, probabilities: ArrayLike, *, bins: int = 10) -> float:
    """The gap between mean probability and share biased, averaged over bins by their counts."""
    return float(np.abs(_gaps(labels, probabilities, bins).mean(0)).sum())


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class VerdictIntervals:
    macro_f1: Interval
    precision: Interval
    recall: Interval
    mcc: Interval


def standard_error(values: ArrayLike) -> float:
    """Of the mean, with n - 1 degrees of freedom. NaN for one value, whose spread is unknown."""
    sample = _vector(values, "values")
    if len(sample) == 1:
        return math.nan
    return float(np.std(sample - sample[0], ddof=1) / math.sqrt(len(sample)))


def share(flags: ArrayLike) -> Interval:
    """With Wilson's 95% interval which, unlike a bootstrap's, has a width at none and at all."""
    hits = _binary(flags, "flags")
    mean, pull = float(hits.mean()), float(special.ndtri(0.975)) ** 2 / len(hits)
    reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4)
    low, high = ((mean + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return Interval(mean, low if mean > 0 else 0.0, high if mean < 1 else 1.0)


def bootstrap_totals(
    terms: NDArray,
    statistic: Callable[[NDArray], NDArray],
    groups: ArrayLike | None = None,
    resamples: int = 2000,
    seed: int = 0,
    confidence: float = 0.95,
) -> Interval:
    """Percentile interval of a statistic of the column totals of `terms` (row, term).

    Rows of one group are drawn together. A resample on which the statistic is NaN, such as one
    without a rare class, is left out. The intervals below pass on these keywords.
    """
    _require_count(resamples, "resamples")
    if not 0 < confidence < 1:
        raise InputError(f"confidence must be between 0 and 1, such as 0.95, not {confidence}.")
    if groups is not None:
        _, group = np.unique(np.asarray(groups, object).astype(str), return_inverse=True)
        _vector(group, "groups", len(terms))
        terms = np.column_stack([np.bincount(group, weights=term) for term in terms.T])
    # Equal rows are interchangeable, so it is enough to draw how often each kind comes up.
    kinds, counts = np.unique(terms, axis=0, return_counts=True)
    random, step = np.random.default_rng(seed), max(1, _DRAWS_AT_ONCE // len(kinds))
    estimates = []
    for done in range(0, resamples, step):
        draws = random.multinomial(len(terms), counts / len(terms), min(step, resamples - done))
        estimates.append(statistic(draws @ kinds))
    tail = (1 - confidence) / 2
    low, high = np.nanquantile(np.concatenate(estimates), [tail, 1 - tail])
    return Interval(float(statistic(counts @ kinds)), float(low), float(high))


def ratio_interval(parts: ArrayLike, wholes: ArrayLike, **options: Any) -> Interval:
    """One count's total over another's, such as words over findings."""
    part = _vector(parts, "parts")
    terms = np.column_stack([part, _vector(wholes, "wholes", len(part))])
    return bootstrap_totals(terms, lambda totals: _over(*totals.T), **options)


def bootstrap_mean(
    values: ArrayLike, *, weights: ArrayLike | None = None, **options: Any
) -> Interval:
    sample = _vector(values, "values")
    weight = np.ones(len(sample)) if weights is None else _vector(weights, "weights", len(sample))
    if weight.min() <= 0:
        raise InputError("weights must be above 0. Leave out the rows that have no weight.")
    return ratio_interval(sample * weight, weight, **options)


def paired_bootstrap(
    labels: ArrayLike, predictions_a: ArrayLike, predictions_b: ArrayLike, **options: Any
) -> Interval:
    """Of A's macro F1 less B's."""

    def difference(totals: NDArray) -> NDArray:
        return _measures(totals[..., :4])["macro_f1"] - _measures(totals[..., 4:])["macro_f1"]

    terms = np.hstack(_paired(labels, predictions_a, predictions_b))
    return bootstrap_totals(terms, difference, **options)


def verdict_intervals(
    labels: ArrayLike, predictions: ArrayLike, **options: Any
) -> VerdictIntervals:
    def interval(name: str) -> Interval:
        terms = _outcomes(labels, predictions)
        return bootstrap_totals(terms, lambda totals: _measures(totals)[name], **options)

    return VerdictIntervals(*map(interval, ("macro_f1", "precision", "recall", "mcc")))


def f1_interval(hits: ArrayLike, true: ArrayLike, found: ArrayLike, **options: Any) -> Interval:
    """From each row's counts. With a column for each class, the mean over those that are true."""

    def mean_f1(totals: NDArray) -> NDArray:
        hit, labelled, predicted = np.split(totals, 3, axis=-1)
        each = 2 * hit / np.maximum(labelled + predicted, 1)
        return _over(each.sum(-1), (labelled > 0).sum(-1))

    terms = np.column_stack([_numbers(counts, "counts") for counts in (hits, true, found)])
    return bootstrap_totals(terms, mean_f1, **options)


def calibration_interval(
    labels: ArrayLike, probabilities: ArrayLike, *, bins: int = 10
) -> Interval:
    """Resampling adds noise to every bin's gap, so the interval leans high."""
    gaps = _gaps(labels, probabilities, bins)
    return bootstrap_totals(gaps, lambda totals: np.abs(totals).sum(-1) / len(gaps))


@dataclass(frozen=True)
class McNemar:
    statistic: float  # Chi-squared, or for the exact test the smaller count.
    pvalue: float
    only_a: int  # Rows that only model A gets right.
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
    a, b = (side[:, 0] + side[:, 3] for side in _paired(labels, predictions_a, predictions_b))
    only_a, only_b, disagreements = int(np.sum(a > b)), int(np.sum(a < b)), int(np.sum(a != b))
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
    if (table := _numbers(differences, "differences")).shape != (5, 2):
        raise InputError(f"differences has shape {table.shape}. Give 5 rows (repeats) of 2 folds.")
    first, spread = float(table[0, 0]), math.sqrt(table.var(axis=1, ddof=1).mean())
    if first == 0:
        return TTest(0.0, 1.0, 5)
    statistic = first / spread if spread else math.copysign(math.inf, first)
    return TTest(statistic, float(2 * special.stdtr(5, -abs(statistic))), 5)


def holm(pvalues: ArrayLike) -> list[float]:
    """Holm's (1979) correction for making several tests at once, in the order given."""
    given = _probabilities(pvalues, "pvalues")
    order = np.argsort(given)
    corrected = np.maximum.accumulate(given[order] * np.arange(len(given), 0, -1)).clip(max=1)
    return corrected[np.argsort(order)].tolist()


def _outcomes(labels: ArrayLike, predictions: ArrayLike, name: str = "predictions") -> NDArray:
    """A 1 in each row: for a true negative, false positive, false negative or true positive."""
    truth = _binary(labels, "labels")
    return np.eye(4)[2 * truth + _binary(predictions, name, len(truth))]


def _paired(labels: ArrayLike, a: ArrayLike, b: ArrayLike) -> tuple[NDArray, NDArray]:
    return _outcomes(labels, a, "predictions_a"), _outcomes(labels, b, "predictions_b")


def _measures(outcomes: NDArray) -> dict[str, NDArray]:
    """From the totals of `_outcomes`."""
    tn, fp, fn, tp = outcomes.T
    biased, unbiased = (2 * right / np.maximum(2 * right + fp + fn, 1) for right in (tp, tn))
    margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return {
        "accuracy": (tp + tn) / outcomes.sum(-1),
        "macro_f1": (unbiased + biased) / (np.sign(tp + fp + fn) + np.sign(tn + fp + fn)),
        "f1_biased": biased,
        "f1_unbiased": unbiased,
        "precision": tp / np.maximum(tp + fp, 1),
        "recall": tp / np.maximum(tp + fn, 1),
        "mcc": (tp * tn - fp * fn) / np.maximum(margins, 1) ** 0.5,
    }


def _binned(probability: NDArray, bins: int) -> NDArray:
    _require_count(bins, "bins")
    return np.eye(bins, dtype=bool)[np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], probability)]


def _gaps(labels: ArrayLike, probabilities: ArrayLike, bins: int) -> NDArray:
    """Each row's probability less its label, in the column of its bin."""
    truth, probability = _labelled(labels, probabilities)
    return _binned(probability, bins) * (probability - truth)[:, None]


def _over(part: ArrayLike, whole: NDArray) -> NDArray:
    """A ratio of counts, which is NaN where there is nothing to count."""
    return part / np.where(whole > 0, whole, np.nan)


def _labelled(labels: ArrayLike, probabilities: ArrayLike) -> tuple[NDArray, NDArray]:
    truth = _binary(labels, "labels")
    return truth, _probabilities(probabilities, "probabilities", len(truth))


def _binary(values: ArrayLike, name: str, length: int | None = None) -> NDArray:
    vector = _vector(values, name, length)
    if (other := vector[(vector != 0) & (vector != 1)]).size:
        raise InputError(f"{name} holds {other[0]:g}. Use 1 for biased and 0 for unbiased.")
    return vector.astype(int)


def _probabilities(values: ArrayLike, name: str, length: int | None = None) -> NDArray:
    vector = _vector(values, name, length)
    if (other := vector[(vector < 0) | (vector > 1)]).size:
        raise InputError(f"{name} holds {other[0]:g}. Give values from 0 to 1.")
    return vector


def _vector(values: ArrayLike, name: str, length: int | None = None) -> NDArray:
    array = _numbers(values, name)
    if array.ndim != 1 or array.size == 0:
        raise InputError(f"{name} has shape {array.shape}. Give a flat list of one value or more.")
    if length is not None and len(array) != length:
        raise InputError(f"{name} has {len(array)} values for {length} rows. Give one for each.")
    return array


def _numbers(values: ArrayLike, name: str) -> NDArray:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array of numbers. Give numbers only.") from error
    if not np.isfinite(array).all():
        raise InputError(f"{name} has a missing or infinite value. Leave out that row.")
    return array


def _require_count(value: int, name: str) -> None:
    if not isinstance(value, int | np.integer) or value < 1:
        raise InputError(f"{name} must be a whole number of 1 or more, not {value!r}.")
