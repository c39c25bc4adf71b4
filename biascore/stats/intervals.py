"""Standard errors and confidence intervals, most of them by the bootstrap."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special  # With scipy.stats and scikit-learn, the dashboard would take 60 MB more.

from biascore.errors import InputError
from biascore.stats.arrays import (
    as_binary,
    as_numbers,
    as_paired,
    as_probabilities,
    as_vector,
    require_count,
    require_shape,
)
from biascore.stats.metrics import bin_of, macro_f1_of, mcc_of, precision_of, recall_of

_DRAWS_AT_ONCE = 1_000_000  # bounds the memory of a bootstrap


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
    truth, a, b = as_paired(labels, predictions_a, predictions_b)
    outcome = np.eye(4)
    confusion = np.hstack([outcome[2 * truth + a], outcome[2 * truth + b]])

    def difference(totals: NDArray) -> NDArray:
        return macro_f1_of(totals[..., :4]) - macro_f1_of(totals[..., 4:])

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
    statistics = (macro_f1_of, precision_of, recall_of, mcc_of)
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
    position = bin_of(probability, bins)
    gaps = np.eye(bins)[position] * (probability - truth)[:, None]
    return bootstrap_totals(gaps, lambda totals: np.abs(totals).sum(axis=-1) / len(truth))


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


def _over(part: NDArray, whole: NDArray) -> NDArray:
    """A ratio of counts, which is NaN where there is nothing to count."""
    return part / np.where(whole > 0, whole, np.nan)


def _sum_by_group(terms: NDArray, groups: ArrayLike) -> NDArray:
    names = np.asarray(groups, dtype=object)
    require_shape(names, "groups", len(terms))
    _, group = np.unique(names.astype(str), return_inverse=True)
    return np.column_stack([np.bincount(group, weights=term) for term in terms.T])
