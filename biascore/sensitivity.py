"""An editor's levels of sensitivity, as thresholds around a detector's default."""

from biascore.models.registry import default_threshold

# Multiples of the default's odds. Around 0.5, these give 0.9, 0.7, 0.5, 0.3 and 0.15.
_ODDS = {"Lowest": 9, "Low": 7 / 3, "Standard": 1, "High": 3 / 7, "Highest": 3 / 17}


def levels(detector: str) -> dict[str, float]:
    default = default_threshold(detector)
    return {
        name: round(default * times / (default * times + 1 - default), 2)
        for name, times in _ODDS.items()
    }


def carry_over(threshold: float, old_detector: str, new_detector: str) -> float:
    """The same level with another detector. A threshold that is no level stays as it is."""
    alike = zip(levels(old_detector).values(), levels(new_detector).values(), strict=True)
    return dict(alike).get(threshold, threshold)
