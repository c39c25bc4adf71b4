"""A detector trained from labelled sentences: an adapter, and perhaps a type head, on RoBERTa."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from biascore.models.adapter import Adapter, AdapterShape, reading_weights
from biascore.models.devices import pick_device
from biascore.models.encoder import OnAttention, Packing
from biascore.models.encoder_files import shared_base
from biascore.models.manifest import Manifest, read_manifest
from biascore.models.model import PackedModel
from biascore.models.reading import Phrase, Reading, clear_types, clearest
from biascore.models.tokens import Tokens
from biascore.report import BiasType
from biascore.report.reasons import LOADED_WORD
from biascore.text.spans import index_at
from biascore.text.tokens import find_words

_TYPES_FILE, _UNITS = "types.safetensors", 256


class TypeHead(nn.Module):
    """Only earlier releases trained one. Each unit keeps its strongest token."""

    def __init__(self, width: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = tuple(labels)
        self.tokens = nn.Linear(2 * width, _UNITS)
        self.classes = nn.Sequential(nn.Identity(), nn.Linear(_UNITS, len(labels)))  # as stored

    def forward(self, embedded: Tensor, hidden: Tensor, packing: Packing) -> Tensor:
        """The words out of context and in it, each (T, D), to logits (B, labels)."""
        scaled = [nn.functional.layer_norm(x, x.shape[1:]) for x in (embedded, hidden)]
        units = packing.pad(self.tokens(torch.cat(scaled, dim=1)).relu())
        return self.classes((units * packing.mask[..., None]).amax(1))


class AdapterModel(PackedModel):
    def __init__(
        self, name: str, adapter: Adapter, types: TypeHead | None, manifest: Manifest
    ) -> None:
        assert manifest.recipe
        super().__init__(name, adapter.encoder, plain_quotes=manifest.recipe.plain_quotes)
        self.threshold, self.word_threshold = manifest.threshold, manifest.word_threshold
        self.adapter = adapter.requires_grad_(False).eval()
        self.frozen_layers = len(adapter.frozen)
        self._types = types.to(self.device).eval() if types else None

    @classmethod
    def from_pretrained(cls, name: str, source: str, device: str = "auto") -> "AdapterModel":
        folder = Path(source)
        manifest = read_manifest(folder)
        recipe = manifest.recipe
        assert recipe and recipe.layers
        encoder = shared_base(recipe.base, manifest.revision, pick_device(device))
        adapter = Adapter(encoder, AdapterShape(recipe.layers, recipe.rank, recipe.word_loss > 0))
        adapter.restore(folder)
        adapter.word_weight = manifest.word_weight
        types = None
        if manifest.types:
            types = TypeHead(encoder.width, manifest.types.labels)
            with reading_weights(folder / _TYPES_FILE):
                types.load_state_dict(load_file(folder / _TYPES_FILE))
        return cls(name, adapter, types, manifest)

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return list(map(_merge, texts, self._over(texts, self._read)))

    def classify(self, texts: Sequence[str]) -> list[tuple[BiasType, ...]]:
        return [reading.types for reading in self.read(texts)]

    def _sentence_logits(
        self, hidden: Tensor, packing: Packing, on_attention: OnAttention = None
    ) -> Tensor:
        hidden = self.encoder.run(hidden, packing, self.adapter.frozen, on_attention=on_attention)
        return self.adapter(hidden, packing, on_attention).sentences

    def _read(self, batch: list[Tokens]) -> list[Reading]:
        hidden, packing = self.encoder.embed(batch)
        hidden = self.encoder.run(hidden, packing, self.adapter.frozen)
        sentences, tokens = self.adapter(hidden, packing)
        types: list[tuple[BiasType, ...]] = [()] * len(batch)
        if self._types:
            shares = self._types(self.encoder.word_embeddings(batch), hidden, packing).softmax(1)
            types = [clear_types(self._types.labels, row) for row in shares.tolist()]
        loaded: list[tuple[Phrase, ...]] = [()] * len(batch)
        if tokens is not None:
            loaded = list(map(self._loaded, batch, tokens.sigmoid().split(packing.lengths)))
        return list(map(Reading, sentences.float().sigmoid().tolist(), types, loaded))

    def _loaded(self, tokens: Tokens, scores: Tensor) -> tuple[Phrase, ...]:
        return tuple(
            Phrase(span, LOADED_WORD, score, clear=False)
            for span, score in zip(tokens.spans, scores.tolist(), strict=True)
            if span and self.word_threshold is not None and score >= self.word_threshold
        )


def _merge(text: str, windows: list[Reading]) -> Reading:
    """A sentence is as biased as its worst window, and a word as loaded as its worst piece."""
    words, loaded = find_words(text), {}
    for piece in sorted((p for window in windows for p in window.phrases), key=lambda p: p.score):
        if (at := index_at(words, piece.span)) is not None:
            loaded[at] = piece._replace(span=words[at])
    probability = max(window.probability for window in windows)
    types = clearest([window.types for window in windows])
    return Reading(probability, types, tuple(sorted(loaded.values())))
