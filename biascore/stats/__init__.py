"""Metrics and significance tests on plain arrays. Label 1 is biased and 0 is unbiased."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special  # With scipy.stats and scikit-learn, the dashboard would take 60 MB more.

from biascore.errors import InputError
from biascore.stats.arrays import (
    as_binary,
    as_numbers,
    as_probabilities,
    as_vector,
    require_count,
    require_shape,
)

EXACT_BELOW = 25  # With fewer disagreements, chi-squared is a poor approximation.
_DRAWS_AT_ONCE = 1_000_000  # This bounds the memory of a bootstrap.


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


@dataclass(frozen=True)
class McNemar:
    statistic: float  # This is chi-squared, or for the exact test the smaller count.
    pvalue: float
    only_a: int  # Only model A gets these rows right.
    only_b: int
    exact: bool


@dataclass(frozen=True)
class TTest:
    statistic: float
    pvalue: float
    degrees_of_freedom: int


def macro_f1(labels: ArrayLike, predictions: ArrayLike) -> float:
    """Mean F1 of the classes that occur in the labels or the predictions, as in scikit-learn."""
    truth = as_binary(labels, "labels")
    predicted = as_binary(predictions, "predictions", len(truth))
    return float(_macro_f1(np.bincount(2 * truth + predicted, minlength=4)))


def flagged_at_each_threshold(
    truth: NDArray, probability: NDArray
) -> tuple[NDArray, NDArray, NDArray]:
    """Each threshold, down from infinity, with the false and the true positives that it gives."""
    negated, place = np.unique(-np.append(probability, np.inf), return_inverse=True)
    false, true = (np.bincount(place[:-1], truth == label).cumsum() for label in (0, 1))
    return -negated, false, true


def scores(labels: ArrayLike, probabilities: ArrayLike, threshold: ArrayLike = 0.5) -> Scores:
    """A row is called biased when its probability is at least the threshold, or its own threshold.

    A ratio with nothing to divide by is 0. AUROC is NaN when the labels have one class.
    """
    truth = as_binary(labels, "labels")
    probability = as_probabilities(probabilities, len(truth))
    thresholds = as_numbers(threshold, "threshold")
    if thresholds.ndim:
        thresholds = as_vector(thresholds, "threshold", len(truth))
    confusion = np.bincount(2 * truth + (probability >= thresholds), minlength=4).astype(float)
    f1_unbiased, f1_biased = _f1_by_class(confusion).tolist()
    _, false, true = flagged_at_each_threshold(truth, probability)
    pairs = false[-1] * true[-1]
    return Scores(
        count=len(truth),
        accuracy=float(confusion[[0, 3]].sum() / len(truth)),
        macro_f1=float(_macro_f1(confusion)),
        f1_biased=f1_biased,
        f1_unbiased=f1_unbiased,
        precision=float(_precision(confusion)),
        recall=float(_recall(confusion)),
        mcc=float(_mcc(confusion)),
        auroc=float(np.trapezoid(true, false) / pairs) if pairs else math.nan,
        calibration_error=calibration_error(truth, probability),
    )


def reliability(
    labels: ArrayLike, probabilities: ArrayLike, *, bins: int = 10
) -> list[ReliabilityBin]:
    """Bins of equal width that hold a row. An edge belongs to the bin below, as in scikit-learn."""
    truth = as_binary(labels, "labels")
    probability = as_probabilities(probabilities, len(truth))
    position, edges = _bin_of(probability, bins), np.linspace(0, 1, bins + 1)
    return [
        ReliabilityBin(
            low=float(edges[index]),
            high=float(edges[index + 1]),
            count=int(np.sum(position == index)),
            mean_probability=float(probability[position == index].mean()),
            share_biased=float(truth[position == index].mean()),
        )
        for index in np.unique(position)
    ]


def calibration_error(labels: ArrayLike, probabilities: ArrayLike, *, bins: int = 10) -> float:
    """The gap between mean probability and share biased, averaged over bins by their counts."""
    filled = reliability(labels, probabilities, bins=bins)
    gaps = [abs(each.mean_probability - each.share_biased) for each in filled]
    return float(np.average(gaps, weights=[each.count for each in filled]))


def standard_error(values: ArrayLike) -> float:
    """Of the mean, with n - 1 degrees of freedom. NaN for one value, whose spread is unknown."""
    sample = as_vector(values, "values")
    if len(sample) == 1:
        return math.nan
    return float(np.std(sample - sample[0], ddof=1) / math.sqrt(len(sample)))


def paired_bootstrap(
    labels: ArrayLike,
    predictions_a: ArrayLike,
    predictions_b: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    resamples: int = 2000,
    seed: int = 0,
    confidence: float = 0.95,
) -> Interval:
    """Percentile interval of A's macro F1 minus B's. Rows of one group are drawn together."""
    truth, a, b = _paired(labels, predictions_a, predictions_b)
    outcome = np.eye(4)
    confusion = np.hstack([outcome[2 * truth + a], outcome[2 * truth + b]])

    def difference(totals: NDArray) -> NDArray:
        return _macro_f1(totals[..., :4]) - _macro_f1(totals[..., 4:])

    return bootstrap_totals(confusion, difference, groups, resamples, seed, confidence)


def bootstrap_mean(
    values: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    resamples: int = 2000,
    seed: int = 0,
    confidence: float = 0.95,
) -> Interval:
    """Percentile interval of the mean. Rows of one group are drawn together.

    For a share of sentences with articles resampled, pass each sentence's flag with its article
    as the group, or each article's share with its number of sentences as the weight.
    """
    sample = as_vector(values, "values")
    weight = np.ones(len(sample)) if weights is None else as_vector(weights, "weights", len(sample))
    if weight.min() <= 0:
        raise InputError("weights must be above 0. Leave out the rows that have no weight.")

    def mean(totals: NDArray) -> NDArray:
        return totals[..., 0] / totals[..., 1]

    terms = np.column_stack([sample * weight, weight])
    return bootstrap_totals(terms, mean, groups, resamples, seed, confidence)


def share(flags: ArrayLike) -> Interval:
    """With Wilson's 95% interval which, unlike a bootstrap's, has a width at none and at all."""
    hits = as_binary(flags, "flags")
    mean, pull = float(hits.mean()), float(special.ndtri(0.975)) ** 2 / len(hits)
    reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4)
    low, high = ((mean + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return Interval(mean, low if mean > 0 else 0.0, high if mean < 1 else 1.0)


def verdict_intervals(
    labels: ArrayLike, predictions: ArrayLike, *, groups: ArrayLike | None = None
) -> VerdictIntervals:
    """95% percentile intervals. Rows of one group are drawn together."""
    truth = as_binary(labels, "labels")
    confusion = np.eye(4)[2 * truth + as_binary(predictions, "predictions", len(truth))]
    statistics = (_macro_f1, _precision, _recall, _mcc)
    return VerdictIntervals(*(bootstrap_totals(confusion, s, groups=groups) for s in statistics))


def ratio_interval(
    parts: ArrayLike, wholes: ArrayLike, *, groups: ArrayLike | None = None
) -> Interval:
    """One count's total over another's, such as words over findings, with a 95% interval."""
    part = as_vector(parts, "parts")
    terms = np.column_stack([part, as_vector(wholes, "wholes", len(part))])
    return bootstrap_totals(terms, lambda totals: _over(totals[..., 0], totals[..., 1]), groups)


def f1_interval(
    hits: ArrayLike, true: ArrayLike, found: ArrayLike, *, groups: ArrayLike | None = None
) -> Interval:
    """From each row's counts. With a column for each class, the mean over those that are true."""

    def mean_f1(totals: NDArray) -> NDArray:
        hit, labelled, predicted = np.split(totals, 3, axis=-1)
        return _over(
            (2 * hit / np.maximum(labelled + predicted, 1)).sum(-1), (labelled > 0).sum(-1)
        )

    terms = np.column_stack([as_numbers(counts, "counts") for counts in (hits, true, found)])
    return bootstrap_totals(terms, mean_f1, groups)


def calibration_interval(
    labels: ArrayLike, probabilities: ArrayLike, *, bins: int = 10
) -> Interval:
    """Resampling adds noise to every bin's gap, so this interval leans high."""
    truth = as_binary(labels, "labels")
    probability = as_probabilities(probabilities, len(truth))
    position = _bin_of(probability, bins)
    gaps = np.eye(bins)[position] * (probability - truth)[:, None]
    return bootstrap_totals(gaps, lambda totals: np.abs(totals).sum(axis=-1) / len(truth))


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
    truth, a, b = _paired(labels, predictions_a, predictions_b)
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


def _over(part: NDArray, whole: NDArray) -> NDArray:
    """A ratio of counts, which is NaN where there is nothing to count."""
    return part / np.where(whole > 0, whole, np.nan)


def _f1_by_class(confusion: NDArray) -> NDArray:
    """From counts of true negatives, false positives, false negatives and true positives."""
    twice_right = 2 * confusion[..., [0, 3]]  # (..., class)
    return twice_right / np.maximum(twice_right + confusion[..., 1:3].sum(-1, keepdims=True), 1)


def _macro_f1(confusion: NDArray) -> NDArray:
    occurs = confusion[..., [0, 3]] + confusion[..., 1:3].sum(-1, keepdims=True) > 0
    return _f1_by_class(confusion).sum(-1) / occurs.sum(-1)


def _precision(confusion: NDArray) -> NDArray:
    return confusion[..., 3] / np.maximum(confusion[..., 3] + confusion[..., 1], 1)


def _recall(confusion: NDArray) -> NDArray:
    return confusion[..., 3] / np.maximum(confusion[..., 3] + confusion[..., 2], 1)


def _mcc(confusion: NDArray) -> NDArray:
    tn, fp, fn, tp = np.moveaxis(confusion, -1, 0)
    return (tp * tn - fp * fn) / np.maximum((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn), 1) ** 0.5


def _bin_of(probability: NDArray, bins: int) -> NDArray:
    require_count(bins, "bins")
    return np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], probability)


def bootstrap_totals(
    terms: NDArray,
    statistic: Callable[[NDArray], NDArray],
    groups: ArrayLike | None = None,
    resamples: int = 2000,
    seed: int = 0,
    confidence: float = 0.95,
) -> Interval:
    """Resample a statistic that depends only on the column totals of `terms` (row, term).

    A resample on which the statistic is NaN, such as one without a rare class, is left out.
    """
    require_count(resamples, "resamples")
    if not 0 < confidence < 1:
        raise InputError(f"confidence must be between 0 and 1, such as 0.95, not {confidence}.")
    units = terms if groups is None else _sum_by_group(terms, groups)
    # Equal units are interchangeable, so it is enough to draw how often each kind comes up.
    kinds, counts = np.unique(units, axis=0, return_counts=True)
    random = np.random.default_rng(seed)
    step = max(1, _DRAWS_AT_ONCE // len(kinds))
    estimates = []
    for done in range(0, resamples, step):
        draws = random.multinomial(len(units), counts / len(units), min(step, resamples - done))
        estimates.append(statistic(draws @ kinds))
    tail = (1 - confidence) / 2
    low, high = np.nanquantile(np.concatenate(estimates), [tail, 1 - tail])
    return Interval(float(statistic(counts @ kinds)), float(low), float(high))


def _sum_by_group(terms: NDArray, groups: ArrayLike) -> NDArray:
    names = np.asarray(groups, dtype=object)
    require_shape(names, "groups", len(terms))
    _, group = np.unique(names.astype(str), return_inverse=True)
    return np.column_stack([np.bincount(group, weights=term) for term in terms.T])


def _paired(labels: ArrayLike, a: ArrayLike, b: ArrayLike) -> tuple[NDArray, NDArray, NDArray]:
    truth = as_binary(labels, "labels")
    return (
        truth,
        as_binary(a, "predictions_a", len(truth)),
        as_binary(b, "predictions_b", len(truth)),
    )
