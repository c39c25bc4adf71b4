"""The two kinds of model that the training loop can fit: adapters, or every weight."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from biascore.errors import InputError, ModelError
from biascore.models.adapter import Adapter, AdapterShape
from biascore.models.encoder import Encoder, Packing, attend
from biascore.models.encoder_files import ENCODER_FILES, shared_base
from biascore.models.hub import fetch, fetch_checkpoint
from biascore.models.manifest import Recipe, read_seen
from biascore.models.tokens import Tokens, map_by_length
from biascore.storage import atomic
from biascore.storage.paths import MODELS

_SHARD = 512


class FrozenFeatures:
    """Output of the frozen layers, computed once a sentence and, given a folder, kept on disk."""

    def __init__(
        self, encoder: Encoder, layers: range, folder: Path | None, bfloat16: bool
    ) -> None:
        self._bfloat16 = bfloat16
        self._encoder, self._layers, self._folder = encoder, layers, folder
        self._known: dict[str, Tensor] = {}
        for shard in sorted(folder.glob("*.safetensors")) if folder else []:
            self._known |= load_file(shard)

    def prepare(self, inputs: Sequence[Tokens]) -> None:
        missing = list({t.ids: t for t in inputs if _key(t) not in self._known}.values())
        with tqdm(total=len(missing), desc="Frozen layers", disable=not missing) as bar:
            for start in range(0, len(missing), _SHARD):
                part = missing[start : start + _SHARD]
                shard = dict(zip(map(_key, part), map_by_length(self._compute, part), strict=True))
                self._known |= shard
                if self._folder:
                    with atomic(self._folder / f"{_key(part[0])}.safetensors") as scratch:
                        save_file(shard, scratch)
                bar.update(len(part))

    def __call__(self, batch: Sequence[Tokens]) -> tuple[Tensor, Packing]:
        device = self._encoder.device
        hidden = torch.cat([self._known[_key(tokens)] for tokens in batch]).to(device)
        return hidden, Packing([len(tokens) for tokens in batch], device)

    @torch.no_grad()
    def _compute(self, batch: list[Tokens]) -> list[Tensor]:
        hidden, packing = self._encoder.embed(batch)
        with torch.autocast(hidden.device.type, torch.bfloat16, enabled=self._bfloat16):
            hidden = self._encoder.run(hidden, packing, self._layers).float().cpu()
        return [part.clone() for part in hidden.split(packing.lengths)]


def _key(tokens: Tokens) -> str:
    return hashlib.sha256(str(tokens.ids).encode()).hexdigest()[:24]


class FeatureCache:
    """What the fits of one command share: the device, and the frozen layers' output."""

    def __init__(self, device: torch.device, cache: Path | None = None) -> None:
        self.device, self._cache = device, cache
        self._features: dict[str, FrozenFeatures] = {}

    def frozen_layers(
        self, base: str, revision: str | None, layers: range, *, bfloat16: bool = False
    ) -> FrozenFeatures:
        name = hashlib.sha256(f"{base} {revision} {layers}".encode()).hexdigest()[:12]
        name += "-bfloat16" if bfloat16 else ""
        if name not in self._features:
            folder = self._cache and self._cache / name
            self._features[name] = FrozenFeatures(
                shared_base(base, revision, self.device), layers, folder, bfloat16
            )
        return self._features[name]


def first_stage(name: str) -> Path:
    for folder in (MODELS / name, Path(name)):
        if folder.is_dir():
            return folder
    raise InputError(
        f"The first stage {name} was not found. Train it with `biascore train`, "
        "then give its folder as --start-from."
    )


def seen_by_first_stage(recipe: Recipe) -> dict[str, str]:
    return read_seen(first_stage(recipe.start_from)) if recipe.start_from else {}


class AdapterLearner:
    def __init__(self, recipe: Recipe, features: FeatureCache) -> None:
        assert recipe.layers
        self._recipe, self.device, self.bfloat16 = recipe, features.device, recipe.bfloat16
        encoder = shared_base(recipe.base, recipe.revision, features.device)
        self.tokenizer = encoder.tokenizer(plain_quotes=recipe.plain_quotes)
        shape = AdapterShape(recipe.layers, recipe.rank, marks_words=False)
        self.network = Adapter(encoder, shape)
        self.last_map = self.network.classifier["out_proj"]
        if recipe.start_from:
            self.network.restore(first_stage(recipe.start_from))
        self._features = features.frozen_layers(
            recipe.base, recipe.revision, self.network.frozen, bfloat16=recipe.bfloat16
        )

    def prepare(self, inputs: Sequence[Tokens]) -> None:
        self._features.prepare(inputs)

    def logits(self, batch: Sequence[Tokens]) -> Tensor:
        return self.network(*self._features(batch)).sentences.float()

    def save(self, folder: Path) -> None:
        self.network.save(folder, base=self._recipe.base, revision=self._recipe.revision)


def _base_folder(recipe: Recipe) -> Path:
    if recipe.revision:
        return fetch(recipe.base, ENCODER_FILES, revision=recipe.revision)[-1].parent
    return Path(recipe.base) if Path(recipe.base).is_dir() else fetch_checkpoint(recipe.base)


def _open_with_two_classes(folder: Path, name: str) -> tuple[Any, Any, bool]:
    """A network with two classes, its tokenizer, and whether the folder held a head for it."""
    from transformers import logging

    from biascore.models.checkpoints import open_classifier

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # It would report the new head as missing, in every fold.
    try:
        network, tokenizer, loading = open_classifier(
            folder,
            name,
            id2label={0: "unbiased", 1: "biased"},
            label2id={"unbiased": 0, "biased": 1},
            problem_type="single_label_classification",
            ignore_mismatched_sizes=True,
        )
    finally:
        logging.set_verbosity(verbosity)
    untrained = [*loading["missing_keys"], *(key for key, *_ in loading["mismatched_keys"])]
    prefix = f"{network.base_model_prefix}."
    if lost := sorted(key for key in untrained if key.startswith(prefix) and "pooler" not in key):
        raise ModelError(
            f"{name} lacks weights that its config.json needs, such as {lost[0]}. Restore it."
        )
    return network, tokenizer, not untrained


class FullLearner:
    """The paper's way: transformers' sequence classifier, with every weight trained."""

    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        from biascore.models.checkpoints import text_tokenizer

        self.device, self.bfloat16 = device, recipe.bfloat16
        source = first_stage(recipe.start_from) if recipe.start_from else _base_folder(recipe)
        network, self._original, had_head = _open_with_two_classes(
            source, recipe.start_from or recipe.base
        )
        self.last_map = [part for part in network.modules() if isinstance(part, nn.Linear)][-1]
        if had_head and not recipe.start_from:
            self.last_map.reset_parameters()  # A classifier's own labels may mean anything.
        self.network = network.to(device)
        self.tokenizer = text_tokenizer(network, self._original)

    def prepare(self, inputs: Sequence[Tokens]) -> None:
        """Nothing is frozen, so nothing can be computed ahead."""

    def logits(self, batch: Sequence[Tokens]) -> Tensor:
        rows = [torch.tensor(tokens.ids, device=self.device) for tokens in batch]
        ids = pad_sequence(rows, batch_first=True, padding_value=self._original.pad_token_id)
        packing = Packing(list(map(len, batch)), self.device)
        if self.network.config.model_type == "roberta":
            classes = self._packed(ids, packing)
        else:
            classes = self.network(input_ids=ids, attention_mask=packing.mask.long()).logits
        return classes[:, 1].float() - classes[:, 0].float()

    def _packed(self, ids: Tensor, packing: Packing) -> Tensor:
        """RoBERTa's own pass, less the work on padding and on last states that no head reads."""
        body, heads = self.network.roberta, self.network.config.num_attention_heads
        hidden = packing.pack(body.embeddings(ids))
        for layer in body.encoder.layer:
            own = layer.attention.self
            query, key, value = (
                part(hidden).unflatten(1, (heads, -1)) for part in (own.query, own.key, own.value)
            )
            mixed = attend(query, key, value, packing, own.dropout.p if own.training else 0.0)
            if layer is body.encoder.layer[-1]:
                mixed, hidden = mixed[packing.firsts], hidden[packing.firsts]
            hidden = layer.feed_forward_chunk(layer.attention.output(mixed, hidden))
        return self.network.classifier(hidden[:, None])

    def save(self, folder: Path) -> None:
        self.network.save_pretrained(folder)
        self._original.save_pretrained(folder)


Learner = AdapterLearner | FullLearner


def new_learner(recipe: Recipe, features: FeatureCache) -> Learner:
    """A fresh, seeded model for this recipe."""
    torch.manual_seed(recipe.seed)
    if recipe.layers:
        return AdapterLearner(recipe, features)
    return FullLearner(recipe, features.device)
