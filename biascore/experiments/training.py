"""Fitting one detector: seeded, with early stopping and calibration, resumable at any step."""

import hashlib
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from sklearn.metrics import f1_score, precision_recall_curve, roc_auc_score
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss
from tqdm import tqdm

from biascore.errors import InputError
from biascore.experiments.calibration import fit_calibration
from biascore.experiments.datasets import Example
from biascore.experiments.learners import Learner, Workbench
from biascore.experiments.recipes import Recipe
from biascore.experiments.swaps import twins
from biascore.models.adapter import Adapter
from biascore.models.tokens import Tokens, map_by_length
from biascore.storage import atomic

SAVE_EVERY_SECONDS = 60.0
_TWIN_LOSS = 0.7  # the cost of each unit of log odds between twins


@dataclass(frozen=True)
class Fit:
    learner: Learner
    history: list[dict[str, float]]  # validation scores, an epoch each
    best_epoch: int
    word_threshold: float | None
    word_weight: float

    def probabilities(self, examples: Sequence[Example]) -> np.ndarray:
        odds, _ = _predict(self.learner, encode(self.learner, examples))
        return torch.tensor(odds).sigmoid().numpy()


class _Row(NamedTuple):
    example: Example
    tokens: Tokens
    twin: Tokens | None


def fit(
    recipe: Recipe,
    training: Sequence[Example],
    validation: Sequence[Example],
    bench: Workbench,
    checkpoint: Path,
) -> Fit:
    """Train on `training`; `validation` picks the epoch, the calibration and the word cut."""
    learner = bench.learner(recipe)
    inputs, held_out = encode(learner, training), encode(learner, validation)
    swapped = twins([example.text for example in training], recipe.twin_share, recipe.seed)
    encoded = encode(learner, [Example(text, training[i].label) for i, text in swapped.items()])
    twin_of = dict(zip(swapped, encoded, strict=True))
    labels = [example.label for example in validation]
    job = hashlib.sha256(repr((recipe, list(training), list(validation))).encode()).hexdigest()
    per_epoch = math.ceil(len(inputs) / recipe.batch_size)
    state = _State(learner, recipe, per_epoch * recipe.epochs, checkpoint, job)
    predicted = {}  # on the validation rows, by epoch

    with tqdm(desc=recipe.name, total=state.steps, initial=state.step, unit="step") as bar:
        while len(state.history) < recipe.epochs and not state.stalled:
            epoch = len(state.history)
            learner.network.train()
            for batch in _shuffled_batches(inputs, recipe, epoch)[state.step - epoch * per_epoch :]:
                with torch.autocast("cuda", torch.float16, enabled=state.mixed_precision):
                    rows = [_Row(training[i], inputs[i], twin_of.get(i)) for i in batch]
                    loss = _loss(learner, recipe, rows)
                state.descend(loss)
                bar.update()
            odds, token_scores = predicted[epoch] = _predict(learner, held_out)
            scores = {
                "macro_f1": float(f1_score(labels, odds >= 0, average="macro")),
                "auroc": float(roc_auc_score(labels, odds)),
            }
            if recipe.word_loss and any(example.words for example in validation):
                scores["word_f1"] = _best_word_cut(held_out, validation, token_scores)[1]
            state.close_epoch(scores)
            bar.set_postfix(state.history[-1])

    learner.network.load_state_dict(state.best_weights)
    odds, token_scores = predicted.get(state.best_epoch) or _predict(learner, held_out)
    word_threshold = (
        _best_word_cut(held_out, validation, token_scores)[0] if recipe.word_loss else None
    )
    word_weight = 0.0
    if recipe.calibrate:
        _fold_in(learner, *fit_calibration(odds, labels))
        if recipe.word_weight and word_threshold is not None:
            word_weight = _weigh_words(learner, recipe.word_weight, held_out, labels)
    return Fit(learner, state.history, state.best_epoch + 1, word_threshold, word_weight)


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


class _State:
    """Everything that a killed fit needs in order to go on exactly where it was."""

    def __init__(self, learner: Learner, recipe: Recipe, steps: int, file: Path, job: str) -> None:
        self.steps, self.step = steps, 0
        self.history: list[dict[str, float]] = []
        self.best_weights: dict[str, Tensor] = {}
        self.mixed_precision = learner.device.type == "cuda" and recipe.layers is None
        self._recipe, self._file, self._job = recipe, file, job
        self._network = learner.network
        self._optimizer = torch.optim.AdamW(self._network.parameters(), foreach=True)
        self._scaler = torch.amp.GradScaler(enabled=self.mixed_precision)
        self._saved_at = time.monotonic()
        if file.exists():
            self._restore(torch.load(file, map_location="cpu"))

    @property
    def best_epoch(self) -> int:
        if self._recipe.stop_on == "last":
            return len(self.history) - 1
        return int(np.argmax([scores[self._recipe.stop_on] for scores in self.history]))

    @property
    def stalled(self) -> bool:
        return bool(self.history) and len(self.history) > self.best_epoch + self._recipe.patience

    def descend(self, loss: Tensor) -> None:
        warm_up = max(1.0, self.steps * self._recipe.warm_up)
        decay = (self.steps - self.step) / max(1.0, self.steps - warm_up)
        share = min((self.step + 1) / warm_up, decay)
        self._optimizer.param_groups[0]["lr"] = self._recipe.learning_rate * share
        self._optimizer.zero_grad()
        self._scaler.scale(loss).backward()
        self._scaler.unscale_(self._optimizer)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        self._scaler.step(self._optimizer)
        self._scaler.update()
        self.step += 1
        if time.monotonic() - self._saved_at >= SAVE_EVERY_SECONDS:
            self._save()

    def close_epoch(self, scores: dict[str, float]) -> None:
        self.history.append(scores)
        if self.best_epoch == len(self.history) - 1:
            self.best_weights = {n: w.cpu().clone() for n, w in self._network.state_dict().items()}
        self._save()

    def _parts(self) -> dict[str, Any]:
        return {"network": self._network, "optimizer": self._optimizer, "scaler": self._scaler}

    def _save(self) -> None:
        saved = {name: part.state_dict() for name, part in self._parts().items()}
        saved |= {"job": self._job, "step": self.step, "history": self.history}
        saved |= {"best": self.best_weights, "random": torch.get_rng_state()}
        saved["cuda_random"] = torch.cuda.get_rng_state_all()
        with atomic(self._file) as scratch:
            torch.save(saved, scratch)
        self._saved_at = time.monotonic()

    def _restore(self, saved: dict[str, Any]) -> None:
        if saved["job"] != self._job:
            raise InputError(
                f"{self._file} is an unfinished fit with other data or settings. "
                "Repeat that command to finish it, or delete the file to start afresh."
            )
        for name, part in self._parts().items():
            part.load_state_dict(saved[name])
        self.step, self.history, self.best_weights = saved["step"], saved["history"], saved["best"]
        torch.set_rng_state(saved["random"])
        if saved["cuda_random"]:
            torch.cuda.set_rng_state_all(saved["cuda_random"])


def _shuffled_batches(inputs: Sequence[Tokens], recipe: Recipe, epoch: int) -> list[np.ndarray]:
    random = np.random.default_rng([recipe.seed, epoch])
    # Roughly by length, yet with other neighbours in every epoch.
    order = np.argsort([len(tokens) for tokens in inputs] * random.uniform(0.8, 1.2, len(inputs)))
    batches = [order[i : i + recipe.batch_size] for i in range(0, len(order), recipe.batch_size)]
    return [batches[index] for index in random.permutation(len(batches))]


def _loss(learner: Learner, recipe: Recipe, rows: list[_Row]) -> Tensor:
    batch, examples = [row.tokens for row in rows], [row.example for row in rows]
    paired = {index: row.twin for index, row in enumerate(rows) if row.twin}
    logits = learner.logits([*batch, *paired.values()])
    odds, twin_odds = logits.sentences.split([len(rows), len(paired)])
    labels = torch.tensor([float(example.label) for example in examples], device=learner.device)
    loss = log_loss(odds, labels)
    if paired:
        loss = loss + _TWIN_LOSS * (odds[list(paired)] - twin_odds).abs().sum() / len(rows)
    if logits.tokens is not None:
        marks = torch.tensor(_marks(batch, examples), device=learner.device)
        if (known := ~marks.isnan()).any():
            scored = logits.tokens[: len(marks)][known]
            loss = loss + recipe.word_loss * log_loss(scored, marks[known])
    return loss


def _marks(inputs: Sequence[Tokens], examples: Sequence[Example]) -> list[float]:
    pairs = zip(inputs, examples, strict=True)
    return [mark for tokens, example in pairs for mark in example.marks(tokens.spans)]


def _predict(learner: Learner, inputs: Sequence[Tokens]) -> tuple[np.ndarray, list[float]]:
    """Each sentence's log odds, and all tokens' scores end to end."""

    @torch.no_grad()
    def run(batch: list[Tokens]) -> list[tuple[float, list[float]]]:
        logits = learner.logits(batch)
        scores: list[list[float]] = [[] for _ in batch]
        if logits.tokens is not None:
            scores = [p.tolist() for p in logits.tokens.sigmoid().split([len(t) for t in batch])]
        return list(zip(logits.sentences.tolist(), scores, strict=True))

    learner.network.eval()
    results = map_by_length(run, inputs)
    return np.array([odds for odds, _ in results]), [s for _, scores in results for s in scores]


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


def _best_word_cut(
    inputs: Sequence[Tokens], examples: Sequence[Example], scores: Sequence[float]
) -> tuple[float | None, float]:
    """The cut and its token F1. With no marked word to judge by, the model will mark none."""
    marks = np.array(_marks(inputs, examples))
    known = ~np.isnan(marks)
    if not marks[known].any():
        return None, 0.0
    precision, recall, cuts = precision_recall_curve(marks[known], np.array(scores)[known])
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
    return round(float(cuts[f1[:-1].argmax()]), 3), float(f1.max())
