"""A model trained by biascore: an adapter, and perhaps a type head, on the shared base."""

from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from biascore.models import quick, type_head
from biascore.models.adapter import Adapter, AdapterShape, reading_weights
from biascore.models.devices import pick_device, read_windows
from biascore.models.encoder import Packing, shared_encoder
from biascore.models.linear_maps import has_onednn
from biascore.models.manifest import read_manifest
from biascore.models.quick import Quick, Tuning
from biascore.models.reading import Reading, clear_types, clearest
from biascore.models.tokens import T, Tokens
from biascore.models.type_head import TypeHead
from biascore.report import BiasType
from biascore.text.spans import Span


class BundledModel:
    warnings: tuple[str, ...] = ()

    def __init__(
        self,
        name: str,
        adapter: Adapter,
        *,
        types: TypeHead | None,
        quick_path: Quick | None,
        threshold: float,
        word_threshold: float | None,
        plain_quotes: bool,
    ) -> None:
        self.name, self.threshold, self.word_threshold = name, threshold, word_threshold
        self.adapter = adapter.requires_grad_(False).eval()
        self.encoder, self.device = adapter.encoder, adapter.encoder.device
        self.frozen_layers, self.pad_id = len(adapter.frozen), self.encoder.pad_id
        self.tokenizer = self.encoder.tokenizer(plain_quotes=plain_quotes)
        self._types = types.to(self.device).eval() if types else None
        self._quick, self._half = quick_path, self.device.type == "cuda"

    @classmethod
    def from_pretrained(cls, name: str, source: str, device: str = "auto") -> "BundledModel":
        folder = Path(source)
        manifest = read_manifest(folder)
        recipe, labels = manifest["recipe"], manifest.get("types", {}).get("labels")
        shape = AdapterShape(recipe["layers"], recipe["rank"], recipe["word_loss"] > 0)
        encoder = shared_encoder(recipe["base"], manifest["revision"], pick_device(device))
        adapter = Adapter(encoder, shape)
        adapter.restore(folder)
        adapter.word_weight = manifest.get("word_weight", 0.0)
        types = _load_types(folder, encoder.width, labels) if labels else None
        cuts = {key: manifest[key] for key in ("threshold", "word_threshold")}
        is_quick = "quick" in manifest and has_onednn(encoder.device)
        fast = _load_quick(folder, adapter) if is_quick else None
        quotes = recipe["plain_quotes"]
        return cls(name, adapter, types=types, quick_path=fast, plain_quotes=quotes, **cuts)

    @property
    def is_float32(self) -> bool:
        return not (self._quick or self._half)

    def in_float32(self) -> "BundledModel":
        """The same model with no short cuts: full precision, and every layer."""
        exact = copy(self)
        exact._quick, exact._half = None, False
        return exact

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return [_merge(windows) for windows in self._over(texts, self._read)]

    def classify(self, texts: Sequence[str]) -> list[tuple[BiasType, ...]]:
        return list(map(clearest, self._over(texts, lambda batch: self._lower_pass(batch)[2])))

    @torch.no_grad()
    def attention(self, tokens: Tokens) -> tuple[float, Tensor]:
        """The probability, and the weights as (layers, heads, from, to)."""
        layers: list[Tensor] = []
        hidden, packing = self.encoder.embed([tokens])
        hidden = self.encoder.run(hidden, packing, self.adapter.frozen, on_attention=layers.append)
        logits = self.adapter(hidden, packing, layers.append)
        return logits.sentences.sigmoid().item(), torch.cat(layers).cpu()

    def embeddings(self, ids: Tensor) -> Tensor:
        return self.encoder.look_up(ids)

    def log_odds(self, embeddings: Tensor) -> Tensor:
        """From word embeddings (B, L, D), differentiably."""
        packing = Packing([embeddings.shape[1]] * len(embeddings), self.device)
        hidden = self.encoder.place(embeddings.flatten(0, 1), packing)
        hidden = self.encoder.run(hidden, packing, self.adapter.frozen)
        return self.adapter(hidden, packing).sentences

    def _over(self, texts: Sequence[str], run: Callable[[list[Tokens]], list[T]]) -> list[list[T]]:
        return read_windows(run, self.tokenizer, texts, self.device, half=self._half)

    def _lower_pass(
        self, batch: list[Tokens]
    ) -> tuple[Tensor, Packing, list[tuple[BiasType, ...]]]:
        hidden, packing = self.encoder.embed(batch)
        hidden = (self._quick or self).encoder.run(hidden, packing, self.adapter.frozen)
        if self._types is None:
            return hidden, packing, [()] * len(batch)
        shares = self._types(self.encoder.word_embeddings(batch), hidden, packing).softmax(1)
        named = (dict(zip(self._types.labels, row, strict=True)) for row in shares.tolist())
        return hidden, packing, [clear_types(row) for row in named]

    def _read(self, batch: list[Tokens]) -> list[Reading]:
        hidden, packing, types = self._lower_pass(batch)
        logits = (self._quick or self.adapter)(hidden, packing)
        probabilities, scores = (
            logits.sentences.float().sigmoid().tolist(),
            _split(logits.tokens, packing),
        )
        return [
            Reading(probabilities[index], self._loaded(tokens, scores[index]), types[index])
            for index, tokens in enumerate(batch)
        ]

    def _loaded(self, tokens: Tokens, scores: list[float]) -> tuple[tuple[Span, float], ...]:
        if self.word_threshold is None:
            return ()
        scored = zip(tokens.spans, scores, strict=True)
        return tuple(
            (span, score) for span, score in scored if span and score >= self.word_threshold
        )


def _split(token_logits: Tensor | None, packing: Packing) -> list[list[float]]:
    if token_logits is None:
        return [[] for _ in packing.lengths]
    return [part.tolist() for part in token_logits.sigmoid().split(packing.lengths)]


def _merge(windows: list[Reading]) -> Reading:
    """A sentence is as biased as its most biased window."""
    strongest = max(windows, key=lambda window: window.probability)
    loaded = tuple(token for window in windows for token in window.loaded)
    return Reading(strongest.probability, loaded, clearest([window.types for window in windows]))


def _load_types(folder: Path, width: int, labels: Sequence[str]) -> TypeHead:
    head, file = TypeHead(width, labels), folder / type_head.WEIGHTS_FILE
    with reading_weights(file):
        head.load_state_dict(load_file(file))
    return head


def _load_quick(folder: Path, adapter: Adapter) -> Quick:
    with reading_weights(folder / quick.WEIGHTS_FILE):
        return Quick(adapter, Tuning.load(folder))
