"""What a bundled detector adds to the frozen base: LoRA on the top layers, and its heads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from biascore.errors import ModelError
from biascore.models.encoder import LINEAR_MAPS, Encoder, OnAttention, Packing
from biascore.storage import atomic, write_json

WEIGHTS_FILE = "adapter_model.safetensors"
_SCALE = 2
_NO_WORD = -12.0


class Logits(NamedTuple):
    sentences: Tensor  # (B,) logits of bias
    tokens: Tensor | None = None  # (T,) logits that a token is loaded


@dataclass(frozen=True)
class AdapterShape:
    layers: int
    rank: int
    marks_words: bool  # Otherwise it has the paper's head, a softmax on the first token.


@contextmanager
def reading_weights(file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, SafetensorError, KeyError, TypeError, RuntimeError) as error:
        raise ModelError(
            f"{file} is damaged or belongs to another recipe ({error}). "
            "Restore it, or train it again."
        ) from error


class Adapter(nn.Module):
    def __init__(self, encoder: Encoder, shape: AdapterShape) -> None:
        super().__init__()
        self.encoder, self.shape = encoder, shape
        self.word_weight = 0.0  # Share of the top token's logit added to the sentence's.
        self.frozen = range(max(0, encoder.depth - shape.layers))
        self.adapted = range(len(self.frozen), encoder.depth)
        self._maps = [f"encoder.layer.{i}.{part}" for i in self.adapted for part in LINEAR_MAPS]
        self.down, self.up = nn.ParameterList(), nn.ParameterList()
        for name in self._maps:
            outputs, inputs = encoder.weights[f"{name}.weight"].shape
            self.down.append(nn.Linear(inputs, shape.rank).weight)
            self.up.append(torch.zeros(outputs, shape.rank))
        width = encoder.width
        self.classifier = nn.ModuleDict(
            {"out_proj": nn.Linear(2 * width, 2), "words": nn.Linear(width, 1)}
            if shape.marks_words
            else {"out_proj": nn.Linear(width, 2), "dense": nn.Linear(width, width)}
        )
        self.to(encoder.device)

    def forward(self, hidden: Tensor, packing: Packing, on_attention: OnAttention = None) -> Logits:
        """From the output of the frozen layers, (T, D)."""
        pairs = zip(self._maps, self.down, self.up, strict=True)
        hidden = self.encoder.run(
            hidden,
            packing,
            self.adapted,
            lora={name: (down, up * _SCALE) for name, down, up in pairs},
            first_only=not self.shape.marks_words,
            on_attention=on_attention,
        )
        if not self.shape.marks_words:
            return Logits(self._logit(self.classifier["dense"](hidden).tanh()))
        tokens = self.classifier["words"](hidden)[:, 0]
        logits = self._logit(torch.cat([hidden[packing.firsts], packing.mean(hidden)], dim=1))
        edges = torch.cat([packing.firsts, packing.firsts + packing.sizes - 1])  # special tokens
        most_loaded = packing.pad(tokens.index_fill(0, edges, _NO_WORD)).amax(1)
        return Logits(logits + self.word_weight * most_loaded, tokens)

    def _logit(self, sentences: Tensor) -> Tensor:
        classes = self.classifier["out_proj"](sentences)
        return classes[:, 1] - classes[:, 0]

    def save(self, folder: Path, *, base: str, revision: str | None) -> None:
        """In PEFT's format, so that other tools can open the adapter too."""
        with atomic(folder / WEIGHTS_FILE) as scratch:
            save_file({name: part.detach().cpu() for name, part in self._by_peft_name()}, scratch)
        config = {
            "peft_type": "LORA",
            "task_type": "SEQ_CLS",
            "base_model_name_or_path": base,
            "revision": revision,
            "r": self.shape.rank,
            "lora_alpha": self.shape.rank * _SCALE,
            "target_modules": LINEAR_MAPS,
            "layers_to_transform": list(self.adapted),
        }
        write_json(folder / "adapter_config.json", config)

    @torch.no_grad()
    def restore(self, folder: Path) -> None:
        with reading_weights(folder / WEIGHTS_FILE):
            stored = load_file(folder / WEIGHTS_FILE)
            for name, parameter in self._by_peft_name():
                parameter.copy_(stored[name].view_as(parameter))

    def _by_peft_name(self) -> list[tuple[str, Tensor]]:
        named = [(f"classifier.{n}", p) for n, p in self.classifier.named_parameters()]
        for name, down, up in zip(self._maps, self.down, self.up, strict=True):
            named += [
                (f"roberta.{name}.lora_A.weight", down),
                (f"roberta.{name}.lora_B.weight", up),
            ]
        return [(f"base_model.model.{name}", parameter) for name, parameter in named]
