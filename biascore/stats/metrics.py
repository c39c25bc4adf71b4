"""Metrics of a classifier, on plain arrays."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from biascore.stats.arrays import as_binary, as_numbers, as_probabilities, as_vector, require_count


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
    truth = as_binary(labels, "labels")
    predicted = as_binary(predictions, "predictions", len(truth))
    return float(macro_f1_of(np.bincount(2 * truth + predicted, minlength=4)))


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
        macro_f1=float(macro_f1_of(confusion)),
        f1_biased=f1_biased,
        f1_unbiased=f1_unbiased,
        precision=float(precision_of(confusion)),
        recall=float(recall_of(confusion)),
        mcc=float(mcc_of(confusion)),
        auroc=float(np.trapezoid(true, false) / pairs) if pairs else math.nan,
        calibration_error=calibration_error(truth, probability),
    )


def reliability(
    labels: ArrayLike, probabilities: ArrayLike, *, bins: int = 10
) -> list[ReliabilityBin]:
    """Bins of equal width that hold a row. An edge belongs to the bin below, as in scikit-learn."""
    truth = as_binary(labels, "labels")
    probability = as_probabilities(probabilities, len(truth))
    position, edges = bin_of(probability, bins), np.linspace(0, 1, bins + 1)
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


def _f1_by_class(confusion: NDArray) -> NDArray:
    """From counts of true negatives, false positives, false negatives and true positives."""
    twice_right = 2 * confusion[..., [0, 3]]  # (..., class)
    return twice_right / np.maximum(twice_right + confusion[..., 1:3].sum(-1, keepdims=True), 1)


def macro_f1_of(confusion: NDArray) -> NDArray:
    occurs = confusion[..., [0, 3]] + confusion[..., 1:3].sum(-1, keepdims=True) > 0
    return _f1_by_class(confusion).sum(-1) / occurs.sum(-1)


def precision_of(confusion: NDArray) -> NDArray:
    return confusion[..., 3] / np.maximum(confusion[..., 3] + confusion[..., 1], 1)


def recall_of(confusion: NDArray) -> NDArray:
    return confusion[..., 3] / np.maximum(confusion[..., 3] + confusion[..., 2], 1)


def mcc_of(confusion: NDArray) -> NDArray:
    tn, fp, fn, tp = np.moveaxis(confusion, -1, 0)
    return (tp * tn - fp * fn) / np.maximum((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn), 1) ** 0.5


def bin_of(probability: NDArray, bins: int) -> NDArray:
    require_count(bins, "bins")
    return np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], probability)
