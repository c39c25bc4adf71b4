"""The quick way through an adapter model on a CPU: int8, and plain sentences leave early.

Rounding magnifies the least difference, so no sum here may depend on a sentence's neighbours.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional as F

from biascore.models.adapter import Adapter, Logits, pooled
from biascore.models.encoder import LINEAR_MAPS, Encoder, Packing, attend_apart
from biascore.models.linear_maps import Int8Map
from biascore.storage import atomic

WEIGHTS_FILE = "quick.safetensors"


@dataclass(frozen=True)
class Exit:
    """Linear guesses, from a middle layer, at the log odds that the last layer would give."""

    sentence_weight: Tensor  # (1, 2D)
    sentence_bias: Tensor
    token_weight: Tensor  # (1, D)
    token_bias: Tensor
    cut: Tensor  # A sentence whose guess is lower leaves here.

    def __call__(self, hidden: Tensor, packing: Packing) -> tuple[Tensor, Tensor]:
        odds = F.linear(pooled(hidden, packing), self.sentence_weight, self.sentence_bias)
        return odds[:, 0], F.linear(hidden, self.token_weight, self.token_bias)[:, 0]


@dataclass(frozen=True)
class Tuning:
    ranges: dict[str, Tensor]  # for each linear map, its inputs' centre and scale, (2, in)
    exits: dict[int, Exit]  # by the number of layers before it

    def save(self, folder: Path) -> None:
        tensors = {f"range.{name}": value for name, value in self.ranges.items()}
        for depth, head in self.exits.items():
            tensors |= {f"exit.{depth}.{part}": value for part, value in vars(head).items()}
        with atomic(folder / WEIGHTS_FILE) as scratch:
            save_file({name: value.contiguous() for name, value in tensors.items()}, scratch)

    @classmethod
    def load(cls, folder: Path) -> "Tuning":
        stored = load_file(folder / WEIGHTS_FILE)

        def under(prefix: str) -> dict[str, Tensor]:
            return {n.removeprefix(prefix): t for n, t in stored.items() if n.startswith(prefix)}

        depths = {int(name.partition(".")[0]) for name in under("exit.")}
        return cls(under("range."), {d: Exit(**under(f"exit.{d}.")) for d in depths})


class Quick:
    """Stands in for an adapter with a word head, and for its encoder."""

    def __init__(self, adapter: Adapter, tuning: Tuning) -> None:
        self._adapter, self._exits = adapter, tuning.exits
        layers = range(adapter.encoder.depth)
        names = (f"encoder.layer.{index}.{part}" for index in layers for part in LINEAR_MAPS)
        self._ranges = {name: tuning.ranges[name] for name in names}
        self._encoder: Encoder | None = None
        self._building = threading.Lock()

    @property
    def encoder(self) -> Encoder:
        """Built on first use, since explanations never need it."""
        with self._building:
            if self._encoder is None:
                maps = self._int8_maps()
                self._encoder = self._adapter.encoder.using(
                    lambda _: lambda inputs, name: maps[name](inputs), attend_apart
                )
            return self._encoder

    def _int8_maps(self) -> dict[str, Int8Map]:
        base, lora, maps = self._adapter.encoder, self._adapter.lora(), {}
        # One buffer for all, since freed ones would leave holes that the process keeps.
        weight = torch.empty(0, dtype=torch.float64)
        for name, (centre, scale) in self._ranges.items():
            stored = base.weights.borrow(f"{name}.weight")
            weight.resize_(stored.shape).copy_(stored)
            if pair := lora.get(name):
                weight.addmm_(pair[1].double(), pair[0].double())
            maps[name] = Int8Map(weight, base.weights[f"{name}.bias"], centre, scale)
        return maps

    def __call__(
        self,
        hidden: Tensor,
        packing: Packing,
        on_layer: Callable[[int, Tensor], None] | None = None,
    ) -> Logits:
        """From the output of the frozen layers, (T, D)."""
        odds, marks = hidden.new_empty(len(packing.lengths)), hidden.new_empty(len(hidden))
        sentences, tokens = torch.arange(len(odds)), torch.arange(len(marks))  # still being read
        for depth in self._adapter.adapted:
            if on_layer:
                on_layer(depth, hidden)
            if head := self._exits.get(depth):
                odds[sentences], marks[tokens] = head(hidden, packing)
                staying = odds[sentences] >= head.cut
                if not staying.any():
                    return Logits(odds, marks)
                their_tokens = staying.repeat_interleave(packing.sizes)
                sentences, tokens = sentences[staying], tokens[their_tokens]
                hidden = hidden[their_tokens]
                packing = Packing(packing.sizes[staying].tolist(), hidden.device)
            hidden = self.encoder.run(hidden, packing, range(depth, depth + 1))
        odds[sentences], marks[tokens] = self._adapter.word_heads(hidden, packing)
        return Logits(odds, marks)
