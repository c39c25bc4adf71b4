"""What every model has in common, and what those on our own encoder add."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from typing import Self

import torch
from torch import Tensor

from biascore.models.devices import read_windows
from biascore.models.encoder import Encoder, OnAttention, Packing
from biascore.models.tokens import T, TextTokenizer, Tokens


class Model:
    warnings: tuple[str, ...] = ()
    fingerprint = revision = ""  # The registry sets these from the model's files.
    finding_threshold: float | None = None
    frozen_layers = 0

    def __init__(self, name: str, tokenizer: TextTokenizer, device: torch.device) -> None:
        self.name, self.tokenizer, self.device = name, tokenizer, device
        self._half = device.type == "cuda"

    def in_float32(self) -> Self:
        exact = copy(self)
        exact._half = False
        return exact

    def _over(self, texts: Sequence[str], run: Callable[[list[Tokens]], list[T]]) -> list[list[T]]:
        return read_windows(run, self.tokenizer, texts, self.device, half=self._half)


class PackedModel(Model, ABC):
    def __init__(self, name: str, encoder: Encoder, *, plain_quotes: bool) -> None:
        super().__init__(name, encoder.tokenizer(plain_quotes=plain_quotes), encoder.device)
        self.encoder, self.pad_id = encoder, encoder.pad_id

    @abstractmethod
    def _sentence_logits(
        self, hidden: Tensor, packing: Packing, on_attention: OnAttention = None
    ) -> Tensor:
        """From the first layer's input, (T, D), to each sentence's logit of bias, (B,)."""

    @torch.no_grad()
    def attention(self, batch: list[Tokens]) -> list[tuple[float, Tensor]]:
        """Each sentence's probability, and its padded weights as (layers, heads, from, to)."""
        layers: list[Tensor] = []
        logits = self._sentence_logits(*self.encoder.embed(batch), layers.append)
        return list(zip(logits.sigmoid().tolist(), torch.stack(layers, 1).cpu(), strict=True))

    def embeddings(self, ids: Tensor) -> Tensor:
        return self.encoder.look_up(ids)

    def logits(self, embeddings: Tensor) -> Tensor:
        """From word embeddings (B, L, D), differentiably."""
        packing = Packing([embeddings.shape[1]] * len(embeddings), self.device)
        return self._sentence_logits(self.encoder.place(embeddings.flatten(0, 1), packing), packing)
