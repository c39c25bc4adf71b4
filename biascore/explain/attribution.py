"""Which words the verdict depends on. Attention alone does not say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from biascore.explain.attention import Explainable, Units, encode
from biascore.models.inference_queue import run_queued
from biascore.models.tokens import Tokens
from biascore.text.spans import Span, index_at
from biascore.text.tokens import find_words

STEPS = 24
_GRADIENT_TOKENS = 128  # Each token of a batch holds over half a megabyte until the backward pass.


@dataclass(frozen=True, eq=False)
class Gradients:
    """The scores are in logits of bias. They should add up to `change`, and miss it by `error`."""

    tokens: Tokens
    scores: np.ndarray
    change: float  # the sentence's logit less the baseline's
    error: float

    def on(self, units: Units) -> np.ndarray:
        return units.shares(self.tokens) @ self.scores


def integrated_gradients(model: Explainable, text: str, *, steps: int = STEPS) -> Gradients:
    """Over word embeddings, from a baseline with the padding token in place of every word."""
    tokens = encode(model, text)
    words = find_words(text)
    # Punctuation stays: the output jumps where a full stop fades in, which no few steps can follow.
    blank = [
        model.pad_id if span and index_at(words, span) is not None else token
        for token, span in zip(tokens.ids, tokens.spans, strict=True)
    ]
    sentence, baseline = (
        model.embeddings(torch.tensor([ids], device=model.device)) for ids in (tokens.ids, blank)
    )
    # Gauss-Legendre points, moved from (-1, 1) onto the path from the baseline to the sentence.
    points, weights = (
        torch.tensor(part, dtype=sentence.dtype, device=model.device)[:, None, None] / 2
        for part in np.polynomial.legendre.leggauss(steps)
    )
    path, size = (sentence - baseline).detach(), max(1, _GRADIENT_TOKENS // len(tokens))

    @torch.enable_grad()
    def weighted_gradient(at: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        inputs = (baseline + (at + 0.5) * path).detach().requires_grad_()
        return (torch.autograd.grad(model.logits(inputs).sum(), inputs)[0] * weight).sum(0)

    batches = zip(points.split(size), weights.split(size), strict=True)
    mean = sum(run_queued(weighted_gradient, *batch) for batch in batches)
    scores = (mean * path[0]).sum(-1).cpu().numpy()
    start, end = run_queued(torch.no_grad()(model.logits), torch.cat([baseline, sentence])).tolist()
    return Gradients(tokens, scores, end - start, float(scores.sum()) - (end - start))


def without(text: str, words: Sequence[Span]) -> str:
    for start, end in sorted(words, reverse=True):
        before, after = text[:start], re.sub(r"^['’]s\b", "", text[end:])
        # Close the gap too: a space before a comma is itself a change.
        text = (
            before.rstrip() + after if re.match(r"[,.;:!?]|$", after) else before + after.lstrip()
        )
    return text


def leave_one_out(model: Explainable, text: str) -> dict[Span, float]:
    """How far the probability of bias falls when each word is removed."""
    words = find_words(text)
    whole, *rest = model.in_float32().read([text, *(without(text, [word]) for word in words)])
    return {w: whole.probability - less.probability for w, less in zip(words, rest, strict=True)}


def falls_on(units: Units, falls: dict[Span, float]) -> np.ndarray:
    """Each piece shows its word's fall. Punctuation is never removed, and is NaN."""
    return np.array(
        [next((f for word, f in falls.items() if word.overlaps(u)), np.nan) for u in units.spans]
    )
