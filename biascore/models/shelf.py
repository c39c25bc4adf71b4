"""Keeping models loaded between requests, within a budget for their weights."""

import gc
import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from biascore.errors import ModelError

BUDGET_SETTING = "BIASCORE_MODEL_MEMORY_MB"
_DEFAULT_MEGABYTES = 1100  # The bundled models and one published one, or two published ones.


@dataclass(frozen=True)
class Wanted:
    name: str
    load: Callable[[str], Any]
    weights: frozenset[Path]  # A file that models share counts once.


def budget_megabytes() -> int:
    value = os.environ.get(BUDGET_SETTING, "").strip() or str(_DEFAULT_MEGABYTES)
    if not value.isdecimal():
        raise ModelError(f"{BUDGET_SETTING} is {value!r}. Set a whole number, such as 1100.")
    return int(value)


class Shelf:
    def __init__(self, megabytes: int) -> None:
        self._budget = megabytes
        self._held: dict[Wanted, Any] = {}  # the least recently used first
        # A released model still takes room until its last request ends.
        self._alive: WeakValueDictionary[Wanted, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    def take(self, *wanted: Wanted) -> list[Any]:
        """Room is made before anything loads, so that the budget also holds at the peak."""
        names = " and ".join(dict.fromkeys(model.name for model in wanted))
        if (needed := _megabytes(wanted)) > self._budget:
            raise ModelError(
                f"{names} would take {needed:,.0f} MB, and this server allows {self._budget:,}. "
                f"Choose another model, or ask its host to raise {BUDGET_SETTING}."
            )
        with self._lock:
            spares = (model for model in list(self._held) if model not in wanted)
            while not self._fits(wanted):
                spare = next(spares, None)
                if spare:
                    del self._held[spare]
                gc.collect()
                if not spare and not self._fits(wanted):
                    raise ModelError(
                        f"There is no room for {names} while other visitors' models are at work. "
                        "Try again in a moment."
                    )
            for model in wanted:
                loaded = model.load(model.name)
                self._held.pop(model, None)
                self._held[model] = self._alive[model] = loaded
            return [self._held[model] for model in wanted]

    def _fits(self, wanted: Iterable[Wanted]) -> bool:
        return _megabytes([*self._alive, *wanted]) <= self._budget


def _megabytes(models: Iterable[Wanted]) -> float:
    files = {file for model in models for file in model.weights}
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6
