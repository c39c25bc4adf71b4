"""An editor's levels of sensitivity, as thresholds around a detector's default."""

from biascore.models.manifest import USUAL_THRESHOLD, threshold_of
from biascore.models.registry import detector_folder, named_detectors
from biascore.report.thresholds import logit, shift_logit

# For a default of 0.5. Any other default moves by the same amounts in logits.
_LEVELS = {"Lowest": 0.9, "Low": 0.7, "Standard": 0.5, "High": 0.3, "Highest": 0.15}


def levels(detector: str) -> dict[str, float]:
    """Without loading the model. An uploaded review can name anything, so only names count."""
    is_named = detector in named_detectors()
    return _around(threshold_of(detector_folder(detector)) if is_named else USUAL_THRESHOLD)


def _around(default: float) -> dict[str, float]:
    return {name: round(shift_logit(default, logit(level)), 2) for name, level in _LEVELS.items()}


def carry_over(threshold: float, old_detector: str, new_default: float) -> float:
    """The same level with another detector. A threshold that is no known level stays as it is."""
    old, new = levels(old_detector), _around(new_default)
    known = old if old_detector in named_detectors() else ["Standard"]
    return next((new[level] for level in known if old[level] == threshold), threshold)
