"""The forward pass of a BERT or RoBERTa encoder.

Adapters are an argument of each call, never a state of the encoder, so that threads can run
different models on one copy of the weights. Sentences are packed end to end, without padding.
Shapes: B sentences, T tokens in all, L tokens in the longest, D width, H heads.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from biascore.models.tokens import TextTokenizer, Tokens

Lora = Mapping[str, tuple[Tensor, Tensor]]  # a linear map's name to its A and scaled B
OnAttention = Callable[[Tensor], None] | None  # is given each layer's weights

WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
LINEAR_MAPS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
_HAS_AVX512 = torch.backends.cpu.get_cpu_capability() == "AVX512"
_USES_ONEDNN = _HAS_AVX512 and hasattr(torch.ops.mkldnn, "_linear_pointwise")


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


class Encoder:
    def __init__(
        self, config: Mapping[str, Any], weights: Mapping[str, Tensor], tokenizer: Tokenizer
    ) -> None:
        self.weights = weights
        names = config.get("id2label", {})
        self.labels: list[str] = [names[number] for number in sorted(names, key=int)]
        self.depth: int = config["num_hidden_layers"]
        self.width: int = config["hidden_size"]
        self.device = weights[WORD_EMBEDDINGS].device
        self.pad_id: int = config["pad_token_id"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._first_position = 0 if config["model_type"] == "bert" else self.pad_id + 1
        limit = config["max_position_embeddings"] - self._first_position
        self.tokenizer = cache(partial(TextTokenizer, tokenizer.to_str(), limit=limit))

    def look_up(self, ids: Tensor) -> Tensor:
        return F.embedding(ids, self.weights[WORD_EMBEDDINGS]).float()

    def word_embeddings(self, batch: Sequence[Tokens]) -> Tensor:
        return self.look_up(torch.tensor([i for t in batch for i in t.ids], device=self.device))

    def place(self, embeddings: Tensor, packing: Packing) -> Tensor:
        """Word embeddings (T, D) to the first layer's input."""
        positions = packing.positions + self._first_position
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
        on_attention: OnAttention = None,
        dropout: float = 0.0,
    ) -> Tensor:
        """(T, D) through `layers`, to (T, D), or with `first_only` to the first tokens' (B, D)."""
        for index in layers:
            narrow = first_only and index == layers[-1]
            hidden = self._layer(hidden, packing, index, lora or {}, narrow, on_attention, dropout)
        return hidden

    def _layer(
        self,
        hidden: Tensor,
        packing: Packing,
        index: int,
        lora: Lora,
        first_only: bool,
        on_attention: OnAttention,
        dropout: float,
    ) -> Tensor:
        layer = f"encoder.layer.{index}"

        def linear(inputs: Tensor, part: str) -> Tensor:
            name = f"{layer}.{part}"
            outputs = _linear(inputs, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
            if pair := lora.get(name):
                outputs.addmm_(inputs @ pair[0].T, pair[1].T.to(outputs.dtype))
            return outputs

        def heads(inputs: Tensor, part: str) -> Tensor:  # (T, H, D / H)
            return _in_tiles(partial(linear, part=part), inputs).unflatten(1, (self._heads, -1))

        def added(inputs: Tensor, kept: Tensor, part: str) -> Tensor:
            """In place, like the GELU, since fresh memory costs more than these steps do."""
            outputs = F.dropout(linear(inputs, f"{part}.dense"), dropout).to(kept.dtype)
            return self.norm(outputs.add_(kept), f"{layer}.{part}.LayerNorm")

        def finish(mixed: Tensor, kept: Tensor) -> Tensor:
            kept = added(mixed, kept, "attention.output")
            return added(torch.ops.aten.gelu_(linear(kept, "intermediate.dense")), kept, "output")

        query, key, value = (heads(hidden, part) for part in LINEAR_MAPS[:3])
        if on_attention:
            scores = torch.einsum("bqhd,bkhd->bhqk", packing.pad(query), packing.pad(key))
            scores = scores.masked_fill(~packing.mask[:, None, None], -torch.inf)
            on_attention((scores / key.shape[-1] ** 0.5).softmax(-1))  # (B, H, L, L)
        mixed = attend(query, key, value, packing)
        if first_only:
            mixed, hidden = mixed[packing.firsts], hidden[packing.firsts]
        return _in_tiles(finish, mixed, hidden)

    def norm(self, inputs: Tensor, name: str) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return F.layer_norm(inputs, (self.width,), weight, bias, self._epsilon)


def _is_cpu_inference(inputs: Tensor) -> bool:
    return inputs.is_cpu and not (torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"))


def _linear(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """On AMD's AVX-512, oneDNN multiplies float32 twice as fast as the library under `F.linear`."""
    if _USES_ONEDNN and _is_cpu_inference(inputs):  # the operator that `torch.compile` calls
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return F.linear(inputs, weight, bias)


def _in_tiles(step: Callable[..., Tensor], *inputs: Tensor) -> Tensor:
    """oneDNN keeps a kernel for every number of rows that it meets, so `step` shows it eight."""
    if not (_USES_ONEDNN and _is_cpu_inference(inputs[0])):
        return step(*inputs)
    *tiles, last = zip(*(part.split(256) for part in inputs), strict=True)
    tiles.append(tuple(F.pad(part, (0, 0, 0, -len(part) % 32)) for part in last))
    return torch.cat([step(*tile) for tile in tiles])[: len(inputs[0])]


def attend(
    query: Tensor, key: Tensor, value: Tensor, packing: Packing, dropout: float = 0.0
) -> Tensor:
    """Queries, keys and values, each (T, H, D / H), to what attention makes of them, (T, D)."""
    if _is_cpu_inference(query):
        return _attend_unpadded(query, key, value, packing.lengths)
    query, key, value = (packing.pad(part).transpose(1, 2) for part in (query, key, value))
    if query.is_cpu:  # In training, attention's backward pass is far slower in bfloat16.
        query, key, value = query.float(), key.float(), value.float()
    mask = packing.mask[:, None, None]
    with torch.autocast("cpu", enabled=False):
        mixed = F.scaled_dot_product_attention(query, key, value, mask, dropout)
    return packing.pack(mixed.transpose(1, 2).flatten(2))


def _attend_unpadded(query: Tensor, key: Tensor, value: Tensor, lengths: list[int]) -> Tensor:
    """On a CPU, plain products for each sentence beat padding, and torch's fused attention too."""
    queries = query.div_(query.shape[-1] ** 0.5).transpose(0, 1).split(lengths, 1)  # (H, L, D / H)
    keys, values = key.permute(1, 2, 0).split(lengths, 2), value.transpose(0, 1).split(lengths, 1)
    mixed = (q.bmm(k).softmax(-1).bmm(v) for q, k, v in zip(queries, keys, values, strict=True))
    return torch.cat(list(mixed), 1).transpose(0, 1).flatten(1)
