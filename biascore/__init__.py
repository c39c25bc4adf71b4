"""Find biased wording in news: `biascore.load().analyze(text)`."""

from biascore.analyzer import Analyzer
from biascore.errors import BiascoreError
from biascore.models.registry import DEFAULT, load_detector, load_type_model
from biascore.report import Report

__all__ = ["Analyzer", "BiascoreError", "Report", "load"]
__version__ = "0.1.0"


def load(*, detector: str = DEFAULT, types: str = DEFAULT, device: str = "auto") -> Analyzer:
    """`detector` and `types` are each a model's name, a hub id or a folder."""
    return Analyzer(load_detector(detector, device=device), load_type_model(types, device=device))
