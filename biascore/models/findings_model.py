"""The default kind of model: one small encoder for findings, the verdict and the bias type."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from biascore.errors import ModelError
from biascore.models import tagger
from biascore.models.devices import pick_device
from biascore.models.encoder import Encoder, Packing
from biascore.models.encoder_files import load_encoder
from biascore.models.manifest import FindingsHead, read_manifest
from biascore.models.packed_model import OnAttention, PackedModel
from biascore.models.reading import Reading, clear_types, clearest
from biascore.models.tokens import Tokens
from biascore.report import BiasType
from biascore.report.reasons import REASONS


class _Window(NamedTuple):
    tokens: Tokens
    outputs: np.ndarray  # (tokens, labels)
    probability: float
    types: tuple[BiasType, ...]


class FindingsModel(PackedModel):
    frozen_layers = 0

    def __init__(self, name: str, encoder: Encoder, head: FindingsHead, threshold: float) -> None:
        super().__init__(name, encoder, plain_quotes=True, half=False)
        self.threshold, self._head = threshold, head
        self.finding_threshold: float | None = head.threshold
        self.columns = tagger.Columns(encoder.labels)
        if not self.columns.reasons or not set(self.columns.reasons) <= REASONS.keys():
            raise ModelError(f"{name} does not name reasons that biascore knows. Restore it.")

    @classmethod
    def from_pretrained(cls, name: str, source: str, device: str = "auto") -> "FindingsModel":
        manifest = read_manifest(Path(source))
        assert manifest.findings
        encoder = load_encoder(source, None, pick_device(device), ("bert", "roberta"))
        return cls(name, encoder, manifest.findings, manifest.threshold)

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return list(map(self._reading, texts, self._over(texts, self._read)))

    def classify(self, texts: Sequence[str]) -> list[tuple[BiasType, ...]]:
        return [reading.types for reading in self.read(texts)]

    def _forward(
        self, hidden: Tensor, packing: Packing, on_attention: OnAttention = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of the tokens, of the sentences and of the sentences' types."""
        layers, weights = range(self.encoder.depth), self.encoder.weights
        hidden = self.encoder.run(hidden, packing, layers, on_attention=on_attention)
        logits = F.linear(hidden, weights["classifier.weight"], weights["classifier.bias"])
        pooled, head = tagger.pool(logits, packing, self.columns), self._head
        sentences = head.verdict * pooled.verdict + head.strongest * pooled.strongest + head.shift
        return logits, sentences, pooled.types

    def _sentence_logits(
        self, hidden: Tensor, packing: Packing, on_attention: OnAttention = None
    ) -> Tensor:
        return self._forward(hidden, packing, on_attention)[1]

    def _read(self, batch: list[Tokens]) -> list[_Window]:
        hidden, packing = self.encoder.embed(batch)
        logits, sentences, types = self._forward(hidden, packing)
        reasons = self.columns.reason_slice
        outputs = logits.sigmoid()
        outputs[:, reasons] = logits[:, reasons].softmax(1)
        by_sentence = (part.numpy() for part in torch.split(outputs.cpu(), packing.lengths))
        shares = (dict(zip(self.columns.types, r, strict=True)) for r in types.softmax(1).tolist())
        probabilities = sentences.sigmoid().tolist()
        return list(map(_Window, batch, by_sentence, probabilities, map(clear_types, shares)))

    def _reading(self, text: str, windows: list[_Window]) -> Reading:
        """A sentence is as biased as its most biased window."""
        phrases = tagger.find_phrases(text, [window[:2] for window in windows], self.columns)
        floor = min(self._head.threshold, max((phrase.score for phrase in phrases), default=0))
        return Reading(
            max(window.probability for window in windows),
            tuple((phrase.span, phrase.score) for phrase in phrases if phrase.score >= floor),
            clearest([window.types for window in windows]),
            phrases,
        )
