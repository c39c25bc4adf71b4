"""Checking the arrays that a caller gives to `biascore.stats`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from biascore.errors import InputError


def as_binary(values: ArrayLike, name: str, length: int | None = None) -> NDArray:
    vector = as_vector(values, name, length)
    if (other := vector[(vector != 0) & (vector != 1)]).size:
        raise InputError(f"{name} holds {other[0]:g}. Use 1 for biased and 0 for unbiased.")
    return vector.astype(int)


def as_probabilities(values: ArrayLike, length: int | None, name: str = "probabilities") -> NDArray:
    vector = as_vector(values, name, length)
    if (other := vector[(vector < 0) | (vector > 1)]).size:
        raise InputError(f"{name} holds {other[0]:g}. Give values from 0 to 1.")
    return vector


def as_vector(values: ArrayLike, name: str, length: int | None = None) -> NDArray:
    vector = as_numbers(values, name)
    require_shape(vector, name, length)
    return vector


def as_numbers(values: ArrayLike, name: str) -> NDArray:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array of numbers. Give numbers only.") from error
    if not np.isfinite(array).all():
        raise InputError(f"{name} has a missing or infinite value. Leave out that row.")
    return array


def require_shape(array: NDArray, name: str, length: int | None) -> None:
    if array.ndim != 1 or array.size == 0:
        raise InputError(f"{name} has shape {array.shape}. Give a flat list of one value or more.")
    if length is not None and len(array) != length:
        raise InputError(f"{name} has {len(array)} values for {length} rows. Give one for each.")


def require_count(value: int, name: str) -> None:
    if not isinstance(value, int | np.integer) or value < 1:
        raise InputError(f"{name} must be a whole number of 1 or more, not {value!r}.")


def as_paired(labels: ArrayLike, a: ArrayLike, b: ArrayLike) -> tuple[NDArray, NDArray, NDArray]:
    truth = as_binary(labels, "labels")
    return (
        truth,
        as_binary(a, "predictions_a", len(truth)),
        as_binary(b, "predictions_b", len(truth)),
    )
