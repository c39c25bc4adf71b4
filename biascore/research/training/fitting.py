"""Fitting a sentence detector: seeded, with early stopping and calibration, and resumable."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from biascore import stats
from biascore.errors import InputError
from biascore.models.manifest import Recipe
from biascore.models.tokens import Tokens, map_by_length
from biascore.research.data.sentences import Example
from biascore.research.training.calibration import fit_calibration
from biascore.research.training.learners import FeatureCache, Learner, new_learner
from biascore.research.training.trainer import Trainer, shuffled_batches


@dataclass(frozen=True)
class Fit:
    learner: Learner
    history: list[dict[str, float]]  # validation scores, an epoch each
    best_epoch: int

    def probabilities(self, examples: Sequence[Example]) -> np.ndarray:
        return expit(_predict(self.learner, _encode(self.learner, examples)))


def fit(
    recipe: Recipe,
    training: Sequence[Example],
    validation: Sequence[Example],
    features: FeatureCache,
    checkpoint: Path,
) -> Fit:
    """Trains on `training`. `validation` picks the epoch and the calibration."""
    learner = new_learner(recipe, features)
    inputs, held_out = _encode(learner, training), _encode(learner, validation)
    targets = torch.tensor([float(example.label) for example in training], device=learner.device)
    labels, lengths = [example.label for example in validation], list(map(len, inputs))
    epochs = [
        shuffled_batches(lengths, recipe.batch_size, np.random.default_rng([recipe.seed, epoch]))
        for epoch in range(recipe.epochs)
    ]
    half = learner.device.type == "cuda" and recipe.layers is None and not recipe.bfloat16
    trainer = Trainer(
        learner.network,
        steps=sum(map(len, epochs)),
        learning_rate=recipe.learning_rate,
        warm_up=recipe.warm_up,
        checkpoint=checkpoint,
        job=hashlib.sha256(repr((recipe, list(training), list(validation))).encode()).hexdigest(),
        mixed_precision=half,
    )

    def loss_of(batch: np.ndarray) -> Tensor:
        with torch.autocast("cuda", torch.float16) if half else _precision(learner):
            logits = learner.logits([inputs[index] for index in batch])
        return binary_cross_entropy_with_logits(logits, targets[batch.tolist()])

    def validate() -> dict[str, float]:
        logits = _predict(learner, held_out)
        auroc = float(roc_auc_score(labels, logits))
        return {"macro_f1": stats.macro_f1(labels, logits >= 0), "auroc": auroc}

    best = trainer.run(epochs, loss_of, validate, best_by=recipe.stop_on, patience=recipe.patience)
    if recipe.calibrate:
        _fold_in(learner, *fit_calibration(_predict(learner, held_out), labels))
    return Fit(learner, trainer.history, best)


def _encode(learner: Learner, examples: Sequence[Example]) -> list[Tokens]:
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


@torch.no_grad()
def _predict(learner: Learner, inputs: Sequence[Tokens]) -> np.ndarray:
    with _precision(learner):
        return np.array(map_by_length(lambda batch: learner.logits(batch).tolist(), inputs))


@torch.no_grad()
def _fold_in(learner: Learner, scale: float, shift: float) -> None:
    """Calibrates inside the last linear map, so that any tool gets calibrated probabilities."""
    weight, bias = learner.last_map.parameters()
    weight.mul_(scale)
    bias.mul_(scale)[1] += shift
