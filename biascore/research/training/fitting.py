"""Fitting one detector: seeded, with early stopping and calibration, resumable at any step."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from sklearn.metrics import precision_recall_curve, roc_auc_score
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss
from tqdm import tqdm

from biascore import stats
from biascore.errors import InputError
from biascore.models.adapter import Adapter
from biascore.models.manifest import Recipe
from biascore.models.tokens import Tokens, map_by_length
from biascore.research.data.sentences import Example
from biascore.research.data.swaps import twins
from biascore.research.training.calibration import fit_calibration
from biascore.research.training.learners import FeatureCache, Learner, new_learner
from biascore.research.training.trainer import Trainer, shuffled_batches

_TWIN_LOSS = 0.7  # This is the cost of each unit of difference between twins' logits.


@dataclass(frozen=True)
class Fit:
    learner: Learner
    history: list[dict[str, float]]  # These are validation scores, an epoch each.
    best_epoch: int
    word_threshold: float | None
    word_weight: float

    def probabilities(self, examples: Sequence[Example]) -> np.ndarray:
        logits, _ = _predict(self.learner, encode(self.learner, examples))
        return torch.tensor(logits).sigmoid().numpy()


class _Row(NamedTuple):
    example: Example
    tokens: Tokens
    twin: Tokens | None


def fit(
    recipe: Recipe,
    training: Sequence[Example],
    validation: Sequence[Example],
    features: FeatureCache,
    checkpoint: Path,
) -> Fit:
    """Train on `training`; `validation` picks the epoch, the calibration and the word threshold."""
    learner = new_learner(recipe, features)
    inputs, held_out = encode(learner, training), encode(learner, validation)
    swapped = twins([example.text for example in training], recipe.twin_share, recipe.seed)
    encoded = encode(learner, [Example(text, training[i].label) for i, text in swapped.items()])
    twin_of = dict(zip(swapped, encoded, strict=True))
    labels = [example.label for example in validation]
    job = hashlib.sha256(repr((recipe, list(training), list(validation))).encode()).hexdigest()
    per_epoch = math.ceil(len(inputs) / recipe.batch_size)
    half = learner.device.type == "cuda" and recipe.layers is None and not recipe.bfloat16
    trainer = Trainer(
        learner.network,
        steps=per_epoch * recipe.epochs,
        learning_rate=recipe.learning_rate,
        warm_up=recipe.warm_up,
        checkpoint=checkpoint,
        job=job,
        mixed_precision=half,
    )
    predicted = {}  # Each epoch's predictions on the validation rows are kept.

    with tqdm(desc=recipe.name, total=trainer.steps, initial=trainer.step, unit="step") as bar:
        while len(trainer.history) < recipe.epochs and not _stalled(recipe, trainer.history):
            epoch = len(trainer.history)
            learner.network.train()
            random = np.random.default_rng([recipe.seed, epoch])
            batches = shuffled_batches(list(map(len, inputs)), recipe.batch_size, random)
            for batch in batches[trainer.step - epoch * per_epoch :]:
                with torch.autocast("cuda", torch.float16) if half else _precision(learner):
                    rows = [_Row(training[i], inputs[i], twin_of.get(i)) for i in batch]
                    loss = _loss(learner, recipe, rows)
                trainer.update(loss)
                bar.update()
            logits, token_scores = predicted[epoch] = _predict(learner, held_out)
            scores = {
                "macro_f1": stats.macro_f1(labels, logits >= 0),
                "auroc": float(roc_auc_score(labels, logits)),
            }
            if recipe.word_loss and any(example.words for example in validation):
                scores["word_f1"] = _best_word_threshold(held_out, validation, token_scores)[1]
            is_best = _best_epoch(recipe, [*trainer.history, scores]) == epoch
            trainer.end_epoch(scores, is_best=is_best)
            bar.set_postfix(trainer.history[-1])

    best_epoch = _best_epoch(recipe, trainer.history)
    learner.network.load_state_dict(trainer.best_weights)
    logits, token_scores = predicted.get(best_epoch) or _predict(learner, held_out)
    word_threshold = (
        _best_word_threshold(held_out, validation, token_scores)[0] if recipe.word_loss else None
    )
    word_weight = 0.0
    if recipe.calibrate:
        _fold_in(learner, *fit_calibration(logits, labels))
        if recipe.word_weight and word_threshold is not None:
            word_weight = _weigh_words(learner, recipe.word_weight, held_out, labels)
    return Fit(learner, trainer.history, best_epoch + 1, word_threshold, word_weight)


def encode(learner: Learner, examples: Sequence[Example]) -> list[Tokens]:
    inputs = [learner.tokenizer.encode(example.text) for example in examples]
    for example, tokens in zip(examples, inputs, strict=True):
        if len(tokens) > learner.tokenizer.limit:
            raise InputError(
                f"The text that starts {example.text[:40]!r} has {len(tokens)} tokens, and "
                f"training takes {learner.tokenizer.limit}. Give one sentence a row."
            )
    learner.prepare(inputs)
    return inputs


def _precision(learner: Learner) -> torch.autocast:
    return torch.autocast(learner.device.type, torch.bfloat16, enabled=learner.bfloat16)


def _best_epoch(recipe: Recipe, history: Sequence[dict[str, float]]) -> int:
    if recipe.stop_on == "last":
        return len(history) - 1
    return int(np.argmax([scores[recipe.stop_on] for scores in history]))


def _stalled(recipe: Recipe, history: Sequence[dict[str, float]]) -> bool:
    return bool(history) and len(history) > _best_epoch(recipe, history) + recipe.patience


def _loss(learner: Learner, recipe: Recipe, rows: list[_Row]) -> Tensor:
    batch, examples = [row.tokens for row in rows], [row.example for row in rows]
    paired = {index: row.twin for index, row in enumerate(rows) if row.twin}
    outputs = learner.logits([*batch, *paired.values()])
    logits, twin_logits = outputs.sentences.split([len(rows), len(paired)])
    labels = torch.tensor([float(example.label) for example in examples], device=learner.device)
    loss = log_loss(logits, labels)
    if paired:
        loss = loss + _TWIN_LOSS * (logits[list(paired)] - twin_logits).abs().sum() / len(rows)
    if outputs.tokens is not None:
        marks = torch.tensor(_marks(batch, examples), device=learner.device)
        if (known := ~marks.isnan()).any():
            scored = outputs.tokens[: len(marks)][known]
            loss = loss + recipe.word_loss * log_loss(scored, marks[known])
    return loss


def _marks(inputs: Sequence[Tokens], examples: Sequence[Example]) -> list[float]:
    pairs = zip(inputs, examples, strict=True)
    return [mark for tokens, example in pairs for mark in example.marks(tokens.spans)]


def _predict(learner: Learner, inputs: Sequence[Tokens]) -> tuple[np.ndarray, list[float]]:
    """Each sentence's logits, and all tokens' scores end to end."""

    @torch.no_grad()
    def run(batch: list[Tokens]) -> list[tuple[float, list[float]]]:
        with _precision(learner):
            logits = learner.logits(batch)
        scores: list[list[float]] = [[] for _ in batch]
        if logits.tokens is not None:
            scores = [p.tolist() for p in logits.tokens.sigmoid().split([len(t) for t in batch])]
        return list(zip(logits.sentences.tolist(), scores, strict=True))

    learner.network.eval()
    results = map_by_length(run, inputs)
    return np.array([logits for logits, _ in results]), [s for _, scores in results for s in scores]


@torch.no_grad()
def _fold_in(learner: Learner, scale: float, shift: float) -> None:
    """Calibrate inside the last linear map, so that any tool gets calibrated probabilities."""
    weight, bias = learner.last_map.parameters()
    weight.mul_(scale)
    bias.mul_(scale)[1] += shift


def _weigh_words(
    learner: Learner, weight: float, held_out: Sequence[Tokens], labels: Sequence[int]
) -> float:
    """In whole articles, a loaded word says more than the tone that the sentence head learns."""
    adapter = learner.network
    assert isinstance(adapter, Adapter)
    adapter.word_weight = weight
    scale, shift = fit_calibration(_predict(learner, held_out)[0], labels)
    _fold_in(learner, scale, shift)
    adapter.word_weight *= scale
    return adapter.word_weight


def _best_word_threshold(
    inputs: Sequence[Tokens], examples: Sequence[Example], scores: Sequence[float]
) -> tuple[float | None, float]:
    """The threshold and its token F1. With no marked word to judge by, the model will mark none."""
    marks = np.array(_marks(inputs, examples))
    known = ~np.isnan(marks)
    if not marks[known].any():
        return None, 0.0
    precision, recall, thresholds = precision_recall_curve(marks[known], np.array(scores)[known])
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
    return round(float(thresholds[f1[:-1].argmax()]), 3), float(f1.max())
