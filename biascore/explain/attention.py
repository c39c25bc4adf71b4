"""A model's attention on a sentence, gathered onto words so that any two models line up."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Protocol

import numpy as np

from biascore.errors import InputError
from biascore.models.inference_queue import run_queued
from biascore.models.reading import Detector
from biascore.models.tokens import TextTokenizer, Tokens
from biascore.text.spans import Span
from biascore.text.tokens import find_words, tokenize

if TYPE_CHECKING:
    import torch

MAX_TOKENS = 128
_MAX_CHARACTERS = 2_000
# Special tokens lie outside the text: before it, and after it.
_BEFORE, _AFTER = Span(-2, -1), Span(_MAX_CHARACTERS + 1, _MAX_CHARACTERS + 2)


class Explainable(Protocol):
    name: str
    threshold: float
    frozen_layers: int
    pad_id: int
    tokenizer: TextTokenizer
    device: "torch.device"

    def in_float32(self) -> Detector: ...
    def attention(self, tokens: Tokens) -> tuple[float, "torch.Tensor"]: ...
    def embeddings(self, ids: "torch.Tensor") -> "torch.Tensor": ...
    def logits(self, embeddings: "torch.Tensor") -> "torch.Tensor": ...


@dataclass(frozen=True)
class Units:
    """The columns of a view: words, or pieces of words, with or without the special tokens."""

    labels: tuple[str, ...]
    spans: tuple[Span, ...]

    def shares(self, tokens: Tokens) -> np.ndarray:
        """(units, tokens): how much of each token lies in each unit, by characters."""
        spans = [span or (_AFTER if index else _BEFORE) for index, span in enumerate(tokens.spans)]
        (starts, ends), (lows, highs) = np.array(spans).T, np.array(self.spans).T[..., None]
        overlap = (np.minimum(ends, highs) - np.maximum(starts, lows)).clip(0)
        return overlap / overlap.sum(0).clip(1)


@dataclass(frozen=True, eq=False)
class Attention:
    """Layers and heads count from 0. Attention to a word is the sum over its pieces."""

    model: str
    text: str
    probability: float
    biased: bool
    tokens: Tokens
    special_labels: tuple[str, str]
    weights: np.ndarray  # (layers, heads, from, to)
    frozen_layers: int

    @property
    def verdict(self) -> str:
        return f"{'biased' if self.biased else 'not biased'}, probability {self.probability:.3f}"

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


def check_sentence(text: str) -> None:
    if len(text) > _MAX_CHARACTERS:
        raise InputError(
            f"That is {len(text):,} characters. Attention takes one sentence of up to "
            f"{MAX_TOKENS} tokens (about 90 words). Shorten it."
        )
    if not find_words(text):
        raise InputError("There are no words to look at. Give a sentence.")


def encode(model: Explainable, text: str) -> Tokens:
    check_sentence(text)
    tokens, limit = model.tokenizer.encode(text), min(MAX_TOKENS, model.tokenizer.limit)
    if len(tokens) > limit:
        raise InputError(
            f"That is {len(tokens)} tokens for {model.name}, and attention takes up to {limit}. "
            "Shorten the sentence."
        )
    # A token that is only a space belongs to the word after it.
    spans = (
        Span(at.end, at.end + 1) if at and not text[at.start : at.end].strip() else at
        for at in tokens.spans
    )
    return Tokens(tokens.ids, tuple(spans))


def attend(model: Explainable, text: str) -> Attention:
    tokens = encode(model, text)
    probability, weights = run_queued(model.attention, tokens)
    first, last = (
        ("" if tokens.spans[i] else model.tokenizer.piece(tokens.ids[i])) for i in (0, -1)
    )
    return Attention(
        model.name,
        text,
        probability,
        probability >= model.threshold,
        tokens,
        (first, last),
        weights.numpy(),
        model.frozen_layers,
    )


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
    labels = [text[start:end] for start, end in spans]
    if not special:
        return Units(tuple(labels), tuple(spans))
    first, last = (
        " ".join(dict.fromkeys(one.special_labels[side] for one in maps)).strip() for side in (0, 1)
    )
    return Units((first, *labels, last), (_BEFORE, *spans, _AFTER))


def head_differences(a: Attention, b: Attention) -> np.ndarray:
    """(layers, heads) that both have: the share of attention that goes elsewhere, from 0 to 1."""
    units = units_of([a, b], special=True)
    layers, heads = np.minimum(a.weights.shape[:2], b.weights.shape[:2])
    gaps = (a.matrices(units, n)[:heads] - b.matrices(units, n)[:heads] for n in range(layers))
    return np.array([np.abs(gap).sum(-1).mean(-1) / 2 for gap in gaps])
