"""Find biased wording in news: `biascore.load().analyze(text)`."""

from functools import lru_cache, partial
from typing import Any

from biascore.analyzer import Analyzer
from biascore.errors import BiascoreError, ModelError
from biascore.models.registry import DEFAULT, load_pair
from biascore.report import Report

__all__ = ["Analyzer", "BiascoreError", "Report", "load"]
__version__ = "0.2.0"


def load(
    detector: str = DEFAULT, *, types: str = DEFAULT, device: str = "auto", float32: bool = False
) -> Analyzer:
    """`detector` and `types` are each a model's name, a hub id or a folder.

    `float32` matters only on CUDA, where models other than the default use half precision.
    """
    first, second = load_pair(detector, types, device=device)
    if float32:
        exact = first.in_float32()
        first, second = exact, exact if second is first else second.in_float32()
    analyzer = Analyzer(first, second)
    options = {"types": types, "device": device, "float32": float32}
    analyzer.reload = partial(_reload, analyzer.fingerprint, detector, **options)
    return analyzer


@lru_cache(maxsize=1)  # A worker unpickles an analyzer for every task.
def _reload(fingerprint: str, detector: str, **options: Any) -> Analyzer:
    analyzer = load(detector, **options)
    if analyzer.fingerprint != fingerprint:
        raise ModelError(
            f"The weights of {detector} have changed since it was pickled. Load it anew."
        )
    return analyzer
