"""Moving a threshold in logits, so that a step means the same near 0.9 as near 0.5."""

import math


def logit(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return math.log(probability / (1 - probability))


def logit_offset(start: float, end: float) -> float:
    """The shift that takes one threshold to the other."""
    return round(logit(end) - logit(start), 6)


def shift_logit(probability: float, offset: float) -> float:
    scaled = probability * math.exp(min(max(offset, -30), 30))
    return round(scaled / (scaled + 1 - probability), 4)
