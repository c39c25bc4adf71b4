"""A detector trained from labelled sentences: an adapter, and perhaps a type head, on RoBERTa."""

from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import load_file
from torch import Tensor

from biascore.models import type_head
from biascore.models.adapter import Adapter, AdapterShape, reading_weights
from biascore.models.devices import pick_device
from biascore.models.encoder import Packing
from biascore.models.encoder_files import shared_base
from biascore.models.manifest import Manifest, read_manifest
from biascore.models.packed_model import OnAttention, PackedModel
from biascore.models.reading import Phrase, Reading, clear_types, clearest
from biascore.models.tokens import Tokens
from biascore.models.type_head import TypeHead
from biascore.report import BiasType
from biascore.report.reasons import LOADED_WORD
from biascore.text.spans import index_at
from biascore.text.tokens import find_words


class AdapterModel(PackedModel):
    finding_threshold: float | None = None

    def __init__(
        self, name: str, adapter: Adapter, types: TypeHead | None, manifest: Manifest
    ) -> None:
        assert manifest.recipe
        half = adapter.encoder.device.type == "cuda"
        super().__init__(
            name, adapter.encoder, plain_quotes=manifest.recipe.plain_quotes, half=half
        )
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
        types = (
            _load_types(folder, encoder.width, manifest.types.labels) if manifest.types else None
        )
        return cls(name, adapter, types, manifest)

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return list(map(_merge, texts, self._over(texts, self._read)))

    def classify(self, texts: Sequence[str]) -> list[tuple[BiasType, ...]]:
        return list(map(clearest, self._over(texts, lambda batch: self._lower_pass(batch)[2])))

    def _sentence_logits(
        self, hidden: Tensor, packing: Packing, on_attention: OnAttention = None
    ) -> Tensor:
        hidden = self.encoder.run(hidden, packing, self.adapter.frozen, on_attention=on_attention)
        return self.adapter(hidden, packing, on_attention).sentences

    def _lower_pass(
        self, batch: list[Tokens]
    ) -> tuple[Tensor, Packing, list[tuple[BiasType, ...]]]:
        hidden, packing = self.encoder.embed(batch)
        hidden = self.encoder.run(hidden, packing, self.adapter.frozen)
        if self._types is None:
            return hidden, packing, [()] * len(batch)
        shares = self._types(self.encoder.word_embeddings(batch), hidden, packing).softmax(1)
        named = (dict(zip(self._types.labels, row, strict=True)) for row in shares.tolist())
        return hidden, packing, [clear_types(row) for row in named]

    def _read(self, batch: list[Tokens]) -> list[Reading]:
        hidden, packing, types = self._lower_pass(batch)
        logits = self.adapter(hidden, packing)
        probabilities, scores = (
            logits.sentences.float().sigmoid().tolist(),
            _split(logits.tokens, packing),
        )
        return [
            Reading(probabilities[index], types[index], self._loaded(tokens, scores[index]))
            for index, tokens in enumerate(batch)
        ]

    def _loaded(self, tokens: Tokens, scores: list[float]) -> tuple[Phrase, ...]:
        if self.word_threshold is None:
            return ()
        scored = zip(tokens.spans, scores, strict=True)
        return tuple(
            Phrase(span, LOADED_WORD, score, clear=False)
            for span, score in scored
            if span and score >= self.word_threshold
        )


def _split(token_logits: Tensor | None, packing: Packing) -> list[list[float]]:
    if token_logits is None:
        return [[] for _ in packing.lengths]
    return [part.tolist() for part in token_logits.sigmoid().split(packing.lengths)]


def _merge(text: str, windows: list[Reading]) -> Reading:
    """A sentence is as biased as its worst window, and a word as loaded as its worst piece."""
    words, loaded = find_words(text), {}
    for piece in sorted((p for window in windows for p in window.phrases), key=lambda p: p.score):
        if (at := index_at(words, piece.span)) is not None:
            loaded[at] = piece._replace(span=words[at])
    probability = max(window.probability for window in windows)
    types = clearest([window.types for window in windows])
    return Reading(probability, types, tuple(sorted(loaded.values())))


def _load_types(folder: Path, width: int, labels: Sequence[str]) -> TypeHead:
    head, file = TypeHead(width, labels), folder / type_head.WEIGHTS_FILE
    with reading_weights(file):
        head.load_state_dict(load_file(file))
    return head
