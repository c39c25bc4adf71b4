"""Which words the verdict depends on. Attention alone does not say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.polynomial.legendre import leggauss

from biascore.errors import InputError
from biascore.explain.explanation import Explanation, Units, encode, one_or_many
from biascore.models.inference_queue import run_queued
from biascore.models.registry import AnyDetector
from biascore.models.tokens import Tokens
from biascore.text.spans import Span, index_at
from biascore.text.tokens import find_words

STEPS = 24
_GRADIENT_TOKENS = 128  # Each token of a batch holds over half a megabyte until the backward pass.


@dataclass(frozen=True, eq=False, repr=False)
class Gradients(Explanation):
    """The scores are in logits of bias. They should add up to `change`, and miss it by `error`."""

    measure = "integrated gradients"
    tokens: Tokens
    scores: np.ndarray
    change: float  # the sentence's logit less the baseline's

    @property
    def error(self) -> float:
        return float(self.scores.sum()) - self.change

    def strip(self, units: Units) -> np.ndarray:
        return units.shares(self.tokens) @ self.scores


@dataclass(frozen=True, eq=False, repr=False)
class Falls(Explanation):
    measure = "leave one word out"
    falls: dict[Span, float]  # in the probability of bias

    def strip(self, units: Units) -> np.ndarray:
        """Each piece shows its word's fall. Punctuation is never removed, and is NaN."""
        found = ((f for word, f in self.falls.items() if word.overlaps(u)) for u in units.spans)
        return np.array([next(falls, np.nan) for falls in found])


@one_or_many
def integrated_gradients(
    model: AnyDetector, texts: list[str], *, steps: int = STEPS
) -> list[Gradients]:
    """Over word embeddings, from a baseline with the padding token in place of every word."""
    if not isinstance(steps, int) or steps < 1:
        raise InputError(f"steps must be a whole number of 1 or more, not {steps!r}.")
    return [_integrate(model, text, steps) for text in texts]


def _integrate(model: AnyDetector, text: str, steps: int) -> Gradients:
    """The points of one sentence's path fill whole batches."""
    tokens, words = encode(model, text), find_words(text)
    # Punctuation stays: the output jumps where a full stop fades in, which no few steps can follow.
    blank = [
        model.pad_id if span and index_at(words, span) is not None else token
        for token, span in zip(tokens.ids, tokens.spans, strict=True)
    ]
    ends = model.embeddings(torch.tensor([blank, tokens.ids], device=model.device)).detach()
    path, size = ends[1] - ends[0], max(1, _GRADIENT_TOKENS // len(tokens))
    # Gauss-Legendre points, moved from (-1, 1) onto the path from the baseline to the sentence.
    points, weights = path.new_tensor(np.array(leggauss(steps)))[..., None, None] / 2

    @torch.enable_grad()
    def weighted_gradient(at: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        inputs = (ends[0] + (at + 0.5) * path).requires_grad_()
        return (torch.autograd.grad(model.logits(inputs).sum(), inputs)[0] * weight).sum(0)

    batches = zip(points.split(size), weights.split(size), strict=True)
    mean = sum(run_queued(weighted_gradient, *batch) for batch in batches)
    scores = (mean * path).sum(-1).cpu().numpy()
    start, end = run_queued(torch.no_grad()(model.logits), ends)
    probability, change = end.sigmoid().item(), (end - start).item()
    return Gradients(model.name, text, probability, model.threshold, tokens, scores, change)


def without(text: str, words: Sequence[Span]) -> str:
    for start, end in sorted(words, reverse=True):
        before, after = text[:start], re.sub(r"^['’]s\b", "", text[end:])
        # Close the gap too: a space before a comma is itself a change.
        text = (
            before.rstrip() + after if re.match(r"[,.;:!?]|$", after) else before + after.lstrip()
        )
    return text


@one_or_many
def leave_one_out(model: AnyDetector, texts: list[str]) -> list[Falls]:
    """How far the probability of bias falls when each word is removed."""
    lesser = {text: {word: without(text, [word]) for word in find_words(text)} for text in texts}
    asked = [*lesser, *(less for by_word in lesser.values() for less in by_word.values())]
    readings = zip(asked, model.in_float32().read(asked), strict=True)
    chance = {text: reading.probability for text, reading in readings}

    def falls(text: str) -> dict[Span, float]:
        return {word: chance[text] - chance[less] for word, less in lesser[text].items()}

    return [Falls(model.name, text, chance[text], model.threshold, falls(text)) for text in texts]
