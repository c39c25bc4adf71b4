"""What the models that run on our own encoder have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from typing import Self

import torch
from torch import Tensor

from biascore.models.devices import read_windows
from biascore.models.encoder import Encoder, Packing
from biascore.models.tokens import T, Tokens

OnAttention = Callable[[Tensor], None] | None


class PackedModel(ABC):
    warnings: tuple[str, ...] = ()
    fingerprint = revision = ""  # The registry sets these from the model's files.

    def __init__(self, name: str, encoder: Encoder, *, plain_quotes: bool, half: bool) -> None:
        self.name, self.encoder = name, encoder
        self.device, self.pad_id = encoder.device, encoder.pad_id
        self.tokenizer = encoder.tokenizer(plain_quotes=plain_quotes)
        self.is_float32 = not half

    @abstractmethod
    def _sentence_logits(
        self, hidden: Tensor, packing: Packing, on_attention: OnAttention = None
    ) -> Tensor:
        """From the first layer's input, (T, D), to each sentence's logit of bias, (B,)."""

    def in_float32(self) -> Self:
        exact = copy(self)
        exact.is_float32 = True
        return exact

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

    def _over(self, texts: Sequence[str], run: Callable[[list[Tokens]], list[T]]) -> list[list[T]]:
        return read_windows(run, self.tokenizer, texts, self.device, half=not self.is_float32)
