"""Fitting the quick path to a trained model: the ranges for int8, and the early exits."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.special import logit
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import cross_val_predict
from torch import Tensor
from tqdm import tqdm

from biascore.errors import InputError, ModelError
from biascore.experiments.datasets import Dataset
from biascore.models import linear_maps
from biascore.models.adapter import Adapter, pooled
from biascore.models.bundled import BundledModel
from biascore.models.manifest import read_manifest, write_manifest
from biascore.models.quick import Exit, Quick, Tuning
from biascore.models.tokens import Tokens, batches_by_length

SENTENCES = 3000
_FEWEST_SENTENCES = 50
_RANGE_SENTENCES = 128
_PLAIN = 0.3  # No exit takes a sentence that it rates higher.
_MARGIN = 2.1  # nor one within so many of its typical errors of even odds
_PENALTY = 10.0
_TOKEN_STRIDE = 4


def add_quick_path(folder: Path, sample: Dataset) -> None:
    manifest = read_manifest(folder)
    if not (manifest["recipe"]["layers"] and manifest["recipe"]["word_loss"]):
        raise ModelError(f"{folder} has no word head. The quick path is for the biascore recipe.")
    if not linear_maps.has_onednn(torch.device("cpu")):
        raise ModelError("The quick path needs an x86 processor. Tune the model on one.")
    if len(sample.rows) < _FEWEST_SENTENCES:
        raise InputError(f"{sample.name} needs {_FEWEST_SENTENCES} rows or more. Add some.")
    model = BundledModel.from_pretrained(folder.name, str(folder), "cpu")
    inputs = [window for row in sample.rows for window in model.tokenizer.windows(row.text)]
    _fit_quick_path(model.adapter, inputs).save(folder)
    source = {"name": sample.name, "fingerprint": sample.fingerprint, "rows": len(sample.rows)}
    write_manifest(folder, manifest | {"quick": source})


@torch.no_grad()
def _fit_quick_path(adapter: Adapter, inputs: Sequence[Tokens]) -> Tuning:
    """Needs no labels: the exits learn to imitate the model itself."""
    ranges = _input_ranges(adapter, inputs[:_RANGE_SENTENCES])
    quick = Quick(adapter, Tuning(ranges, {}))
    sentences: dict[int, list[Tensor]] = defaultdict(list)
    tokens: dict[int, list[Tensor]] = defaultdict(list)
    odds, marks = [], []
    for batch in tqdm(list(batches_by_length([len(t) for t in inputs])), desc="Early exits"):
        hidden, packing = quick.encoder.embed([inputs[index] for index in batch])
        layers: dict[int, Tensor] = {}
        hidden = quick.encoder.run(hidden, packing, adapter.frozen)
        logits = quick(hidden, packing, layers.__setitem__)
        assert logits.tokens is not None
        odds.append(logits.sentences)
        marks.append(logits.tokens[::_TOKEN_STRIDE])
        for depth, states in layers.items():
            sentences[depth].append(pooled(states, packing))
            tokens[depth].append(states[::_TOKEN_STRIDE].clone())
    exits = {
        depth: _fit_exit(
            *(torch.cat(p).numpy() for p in (sentences[depth], odds, tokens[depth], marks))
        )
        for depth in sentences
    }
    return Tuning(ranges, exits)


def _input_ranges(adapter: Adapter, inputs: Sequence[Tokens]) -> dict[str, Tensor]:
    """A few of RoBERTa's channels are far wider than the rest, and would take up all 8 bits.

    Scaling shares each channel's width between inputs and weights (SmoothQuant, Xiao et al. 2023).
    """
    seen: dict[str, list[Tensor]] = defaultdict(list)
    base = adapter.encoder

    def record(rows: Tensor, name: str) -> Tensor:
        seen[name].append(torch.stack([rows.mean(0), rows.std(0)]))
        return linear_maps.plain(base.weights)(rows, name)

    watched = base.using(lambda _: record)
    for batch in batches_by_length([len(tokens) for tokens in inputs]):
        hidden, packing = watched.embed([inputs[index] for index in batch])
        watched.run(hidden, packing, range(base.depth), lora=adapter.lora())
    ranges = {}
    for name, batches in seen.items():
        centre, spread = torch.stack(batches).mean(0)
        weight = base.weights[f"{name}.weight"].abs().amax(0)
        scale = (spread.clamp(min=spread.median() / 4) / weight).sqrt()
        ranges[name] = torch.stack([centre, scale]).half()
    return ranges


def _fit_exit(
    sentences: np.ndarray, odds: np.ndarray, tokens: np.ndarray, marks: np.ndarray
) -> Exit:
    unseen = cross_val_predict(Ridge(_PENALTY), sentences, odds, cv=5)
    cut = min(logit(_PLAIN), -_MARGIN * root_mean_squared_error(odds, unseen))
    heads = Ridge(_PENALTY).fit(sentences, odds), Ridge(_PENALTY).fit(tokens, marks)
    parts = [part for head in heads for part in (head.coef_[None], [head.intercept_])]
    return Exit(*(torch.tensor(part, dtype=torch.float32) for part in (*parts, cut)))
