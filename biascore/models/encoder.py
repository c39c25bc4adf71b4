"""The frozen RoBERTa that every bundled model shares.

Adapters are an argument of each call, never a state of the encoder, so that threads can run
different models on one copy of the weights. Sentences are packed end to end, without padding.
Shapes: B sentences, T tokens in all, L tokens in the longest, D width, H heads.
"""

import copy
import json
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from biascore.errors import ModelError
from biascore.models import linear_maps
from biascore.models.hub import fetch
from biascore.models.tokens import TextTokenizer, Tokens
from biascore.models.weights import BaseWeights

Lora = Mapping[str, tuple[Tensor, Tensor]]  # a linear map's name to its A and scaled B

BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
LINEAR_MAPS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


class Packing:
    """Where each sentence lies among packed tokens."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.lengths = list(lengths)
        self.sizes = torch.tensor(self.lengths, device=device)  # (B,)
        self.firsts = self.sizes.cumsum(0) - self.sizes  # (B,)
        steps = torch.arange(max(lengths), device=device)
        self.mask = steps < self.sizes[:, None]  # (B, L)
        self._slots = self.mask.flatten().nonzero()[:, 0]  # (T,)
        self._sources = (self.firsts[:, None] + steps * self.mask).flatten()  # (B * L,)
        self.positions = self._slots % len(steps)  # (T,)

    def pad(self, packed: Tensor) -> Tensor:
        """(T, D) to (B, L, D). Slots past a sentence's end hold filler: use `mask`."""
        return packed.index_select(0, self._sources).unflatten(0, self.mask.shape)

    def pack(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self._slots)

    def mean(self, packed: Tensor) -> Tensor:
        return (self.pad(packed) * self.mask[..., None]).sum(1) / self.sizes[:, None]


# Queries, keys and values, each (T, H, D / H), to what attention makes of them, (T, D).
Attend = Callable[[Tensor, Tensor, Tensor, Packing], Tensor]


def attend_together(query: Tensor, key: Tensor, value: Tensor, packing: Packing) -> Tensor:
    query, key, value = (packing.pad(part).transpose(1, 2) for part in (query, key, value))
    mixed = F.scaled_dot_product_attention(query, key, value, packing.mask[:, None, None])
    return packing.pack(mixed.transpose(1, 2).flatten(2))


def attend_apart(query: Tensor, key: Tensor, value: Tensor, packing: Packing) -> Tensor:
    """A sentence at a time, so that not even the last digit depends on the batch."""
    parts = (part.transpose(0, 1)[None].split(packing.lengths, 2) for part in (query, key, value))
    mixed = map(F.scaled_dot_product_attention, *parts)
    return torch.cat([sentence[0].transpose(0, 1) for sentence in mixed]).flatten(1)


class Encoder:
    def __init__(
        self,
        source: tuple[str, str | None],
        config: Mapping[str, Any],
        weights_file: Path,
        tokenizer: Tokenizer,
        device: torch.device,
    ) -> None:
        self.source = source  # the base's name and revision
        self.weights = BaseWeights(weights_file, device)
        self.depth: int = config["num_hidden_layers"]
        self.width: int = config["hidden_size"]
        self.device = self.weights["embeddings.word_embeddings.weight"].device
        self.pad_id: int = config["pad_token_id"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._limit: int = config["max_position_embeddings"] - self.pad_id - 1
        self._tokenizers = {
            plain: TextTokenizer(tokenizer, limit=self._limit, plain_quotes=plain)
            for plain in (False, True)
        }
        self.linear = linear_maps.plain(self.weights)
        self._attend: Attend = attend_together
        self._origin: Encoder | None = None

    def using(
        self,
        linear: Callable[[BaseWeights], linear_maps.Linear],
        attend: Attend = attend_together,
    ) -> "Encoder":
        """The same weights, with another way to apply the linear maps."""
        view = copy.copy(self)
        view.linear, view._origin = linear(self.weights), self  # Keeps the shared copy alive.
        view._attend = attend
        return view

    def tokenizer(self, *, plain_quotes: bool = False) -> TextTokenizer:
        return self._tokenizers[plain_quotes]

    def look_up(self, ids: Tensor) -> Tensor:
        return F.embedding(ids, self.weights["embeddings.word_embeddings.weight"])

    def word_embeddings(self, batch: Sequence[Tokens]) -> Tensor:
        return self.look_up(torch.tensor([i for t in batch for i in t.ids], device=self.device))

    def place(self, embeddings: Tensor, packing: Packing) -> Tensor:
        """Word embeddings (T, D) to the first layer's input."""
        positions = packing.positions + self.pad_id + 1
        hidden = embeddings + self.weights["embeddings.token_type_embeddings.weight"][0]
        hidden = hidden + self.weights["embeddings.position_embeddings.weight"][positions]
        return self.norm(hidden, "embeddings.LayerNorm")

    def embed(self, batch: Sequence[Tokens]) -> tuple[Tensor, Packing]:
        packing = Packing([len(tokens) for tokens in batch], self.device)
        return self.place(self.word_embeddings(batch), packing), packing

    def run(
        self,
        hidden: Tensor,
        packing: Packing,
        layers: range,
        *,
        lora: Lora | None = None,
        first_only: bool = False,
        on_attention: Callable[[Tensor], None] | None = None,
    ) -> Tensor:
        """(T, D) through `layers`, to (T, D), or with `first_only` to the first tokens' (B, D)."""
        for index in layers:
            narrow = first_only and index == layers[-1]
            hidden = self._layer(hidden, packing, index, lora or {}, narrow, on_attention)
        return hidden

    def _layer(
        self,
        hidden: Tensor,
        packing: Packing,
        index: int,
        lora: Lora,
        first_only: bool,
        on_attention: Callable[[Tensor], None] | None,
    ) -> Tensor:
        layer = f"encoder.layer.{index}"

        def linear(inputs: Tensor, part: str) -> Tensor:
            outputs = self.linear(inputs, f"{layer}.{part}")
            if pair := lora.get(f"{layer}.{part}"):
                outputs.addmm_(inputs @ pair[0].T, pair[1].T.to(outputs.dtype))
            return outputs

        def heads(inputs: Tensor, part: str) -> Tensor:  # (T, H, D / H)
            return linear(inputs, part).unflatten(1, (self._heads, -1))

        if first_only:
            kept = hidden[packing.firsts]
            query = heads(kept, "attention.self.query")
            mixed = self._attend_from_first(query, packing.pad(hidden), packing.mask, layer, lora)
        else:
            kept = hidden
            query, key, value = (heads(hidden, part) for part in LINEAR_MAPS[:3])
            if on_attention:
                scores = torch.einsum("bqhd,bkhd->bhqk", packing.pad(query), packing.pad(key))
                scores = scores.masked_fill(~packing.mask[:, None, None], -torch.inf)
                on_attention((scores / key.shape[-1] ** 0.5).softmax(-1))  # (B, H, L, L)
            mixed = self._attend(query, key, value, packing)
        kept = kept + linear(mixed, "attention.output.dense")
        kept = self.norm(kept, f"{layer}.attention.output.LayerNorm")
        kept = kept + linear(F.gelu(linear(kept, "intermediate.dense")), "output.dense")
        return self.norm(kept, f"{layer}.output.LayerNorm")

    def _attend_from_first(
        self, query: Tensor, padded: Tensor, mask: Tensor, layer: str, lora: Lora
    ) -> Tensor:
        """With one query a head, (B, H, D / H), it is cheaper to map that than every token."""

        def by_head(name: str) -> Tensor:  # (H, D / H, D)
            weight = self.weights[f"{name}.weight"]
            if pair := lora.get(name):
                weight = weight.addmm(pair[1], pair[0])
            return weight.unflatten(0, (self._heads, -1))

        key, value = f"{layer}.attention.self.key", f"{layer}.attention.self.value"
        # The key's bias adds the same to all of a head's scores, so the softmax cancels it.
        probes = torch.einsum("bhd,hdw->bhw", query / query.shape[-1] ** 0.5, by_head(key))
        shares = (probes @ padded.mT).masked_fill(~mask[:, None], -torch.inf).softmax(-1)
        mixed = torch.einsum("bhw,hdw->bhd", shares @ padded, by_head(value))
        return mixed.flatten(1) + self.weights[f"{value}.bias"]

    def norm(self, inputs: Tensor, name: str) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return F.layer_norm(inputs, (self.width,), weight, bias, self._epsilon)


_loaded: WeakValueDictionary[tuple[str, str | None, torch.device], Encoder] = WeakValueDictionary()
_loading = threading.Lock()


def shared_encoder(base: str, revision: str | None, device: torch.device) -> Encoder:
    """The one copy of this base, for as long as any model uses it."""
    with _loading:
        encoder = _loaded.get((base, revision, device))
        if encoder is None:
            encoder = _loaded[base, revision, device] = _load(base, revision, device)
        return encoder


def _load(base: str, revision: str | None, device: torch.device) -> Encoder:
    config_file, tokenizer_file, weights_file = fetch(base, BASE_FILES, revision=revision)
    try:
        config = json.loads(config_file.read_bytes())
        tokenizer = Tokenizer.from_buffer(tokenizer_file.read_bytes())
        if config.get("model_type") not in ("roberta", "xlm-roberta"):
            raise ModelError(f"{base} is not a RoBERTa model. Adapters need a RoBERTa base.")
        return Encoder((base, revision), config, weights_file, tokenizer, device)
    except (OSError, ValueError, SafetensorError) as error:
        raise ModelError(
            f"The base model in {weights_file.parent} is damaged or incomplete ({error}). "
            "Replace that folder, or delete it if it is a download."
        ) from error
