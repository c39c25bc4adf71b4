"""Find biased wording in news: `biascore.load().analyze(text)`."""

from typing import Any

from biascore.analyzer import Analyzer
from biascore.errors import BiascoreError
from biascore.models.registry import DEFAULT, load_detector, load_type_model
from biascore.report import Report

__all__ = ["Analyzer", "BiascoreError", "Report", "load"]
__version__ = "0.1.0"


def load(
    *, detector: str = DEFAULT, types: str = DEFAULT, device: str = "auto", float32: bool = False
) -> Analyzer:
    """`detector` and `types` are each a model's name, a hub id or a folder.

    `float32` gives up the short cuts that make reading quick.
    """
    finder, namer = load_detector(detector, device=device), load_type_model(types, device=device)
    if not float32:
        return Analyzer(finder, namer)
    exact: Any = finder.in_float32()
    return Analyzer(exact, exact if namer is finder else namer.in_float32())
