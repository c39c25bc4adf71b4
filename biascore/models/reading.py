"""What a model says about one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from biascore.report import BiasType
from biascore.report.bias_types import NO_GROUP
from biascore.text.spans import Span

CLEAR_FIRST_TYPE = 0.35
CLEAR_FURTHER_TYPE = 0.25


class Swap(NamedTuple):
    span: Span
    replacement: str  # empty for a deletion
    chosen: float  # the chance that a labeller would pick it
    sound: float  # and that it keeps the grammar and the facts


class Role(NamedTuple):
    span: Span
    kind: str  # "source", "cue" or "content"
    score: float


class Phrase(NamedTuple):
    span: Span
    reason: str
    score: float
    clear: bool
    swaps: tuple[Swap, ...] = ()


@dataclass(frozen=True)
class Reading:
    probability: float
    types: tuple[BiasType, ...] = ()
    phrases: tuple[Phrase, ...] = ()
    roles: tuple[Role, ...] = ()


def likeliest_first(names: Sequence[str], shares: Sequence[float]) -> list[BiasType]:
    return sorted(map(BiasType, names, shares), key=lambda kind: -kind.probability)


def clear_types(names: Sequence[str], shares: Sequence[float]) -> tuple[BiasType, ...]:
    """The types worth showing from a softmax: none if "no group" leads, or nothing does."""
    ranked = likeliest_first(names, shares)
    if ranked[0].name.casefold() == NO_GROUP or ranked[0].probability < CLEAR_FIRST_TYPE:
        return ()
    groups = [kind for kind in ranked if kind.name.casefold() != NO_GROUP]
    return tuple(kind for kind in groups if kind.probability >= CLEAR_FURTHER_TYPE)


def clearest(windows: Sequence[tuple[BiasType, ...]]) -> tuple[BiasType, ...]:
    """A long sentence takes its types from the window that is surest of one."""
    return max(windows, key=lambda types: types[0].probability if types else 0.0)
