"""A model's attention on a sentence, gathered onto words so that any two models line up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from biascore.explain.explanation import AFTER, BEFORE, Explanation, Units, encode, one_or_many
from biascore.models.inference_queue import run_queued
from biascore.models.registry import AnyDetector
from biascore.models.tokens import Tokens, map_by_length
from biascore.text.spans import Span
from biascore.text.tokens import tokenize


@dataclass(frozen=True, eq=False, repr=False)
class Attention(Explanation):
    """Layers and heads count from 0. Attention to a word is the sum over its pieces."""

    measure = "attention"
    tokens: Tokens
    special_labels: tuple[str, ...]  # of the first token and the last
    weights: np.ndarray  # (layers, heads, from, to)
    frozen_layers: int

    def strip(self, units: Units) -> np.ndarray:
        """The paper's view: the last layer, from the first token, as the mean of heads."""
        return units.shares(self.tokens) @ self.weights[-1, :, 0].mean(0)

    def matrices(self, units: Units, layer: int | None = -1) -> np.ndarray:
        """(heads, units, units). Attention from a word is the mean over its pieces."""
        shares = units.shares(self.tokens)
        weights = self.weights.mean(0) if layer is None else self.weights[layer]
        return (shares / shares.sum(1, keepdims=True).clip(1e-9)) @ weights @ shares.T

    def matrix(self, units: Units, layer: int | None = -1, head: int | None = None) -> np.ndarray:
        """None takes the mean over layers, or over heads."""
        heads = self.matrices(units, layer)
        return heads.mean(0) if head is None else heads[head]

    def rollout(self, units: Units) -> np.ndarray:
        """What reaches the first token through all layers, giving the residual path half."""
        flow = identity = np.eye(len(self.tokens))
        for layer in self.weights.mean(1):
            flow = (layer + identity) / 2 @ flow
        return units.shares(self.tokens) @ flow[0]


@one_or_many
def attend(model: AnyDetector, texts: list[str]) -> list[Attention]:
    """Every head's weights. Like the other explanations, it gives a list for a list."""
    inputs, maps = [encode(model, text) for text in texts], []
    found = map_by_length(partial(run_queued, model.attention), inputs)
    for text, tokens, (probability, padded) in zip(texts, inputs, found, strict=True):
        ends = tuple(
            "" if tokens.spans[i] else model.tokenizer.piece(tokens.ids[i]) for i in (0, -1)
        )
        weights = padded[..., : len(tokens), : len(tokens)].numpy().copy()
        read = model.name, text, probability, model.threshold
        maps.append(Attention(*read, tokens, ends, weights, model.frozen_layers))
    return maps


def units_of(maps: Sequence[Attention], *, pieces: bool = False, special: bool = False) -> Units:
    """Columns that these models share. With `pieces`, a word is cut wherever any cuts it."""
    text = maps[0].text
    spans = [token.span for token in tokenize(text)]
    if pieces:
        cuts = {edge for one in maps for span in one.tokens.spans if span for edge in span}
        spans = [
            Span(*edges)
            for start, end in spans
            for edges in pairwise([start, *sorted(c for c in cuts if start < c < end), end])
        ]
    units = Units.at(text, spans)
    if not special:
        return units
    first, last = (
        " ".join(dict.fromkeys(one.special_labels[side] for one in maps)).strip() for side in (0, 1)
    )
    return Units((first, *units.labels, last), (BEFORE, *spans, AFTER))


def head_differences(a: Attention, b: Attention) -> np.ndarray:
    """(layers, heads) that both have: the share of attention that goes elsewhere, from 0 to 1."""
    units = units_of([a, b], special=True)
    layers, heads = np.minimum(a.weights.shape[:2], b.weights.shape[:2])
    gaps = (a.matrices(units, n)[:heads] - b.matrices(units, n)[:heads] for n in range(layers))
    return np.array([np.abs(gap).sum(-1).mean(-1) / 2 for gap in gaps])
