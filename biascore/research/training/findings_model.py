"""Training the findings model: one small encoder for findings, the verdict and the bias type."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer, normalizers
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from biascore.models import tagger
from biascore.models.encoder import Encoder, Packing
from biascore.models.manifest import FindingsRecipe
from biascore.models.tagger import CLEAR, CONTINUES, FINDING, VERDICT, Columns
from biascore.models.tokens import LONGEST_WHOLE, Tokens, map_by_length
from biascore.research.data.findings import Labelled
from biascore.research.data.sentences import sentence_id
from biascore.research.data.swaps import TIED_WORDS, respellings
from biascore.research.data.types import type_shares
from biascore.research.training.trainer import Trainer, shuffled_batches

_MILD = 0.85  # This is the target for a mild finding, so that clear ones rank above it.
_WEIGHTS = {"finding": 1.0, "clear": 0.15, "continues": 0.15, "reason": 0.3, "type": 0.5}


class _Row(NamedTuple):
    labelled: Labelled
    tokens: Tokens


class FindingsLearner:
    """A transformers token classifier, run through our packed forward pass."""

    def __init__(self, recipe: FindingsRecipe, device: torch.device) -> None:
        from transformers import AutoModelForTokenClassification, AutoTokenizer

        torch.manual_seed(recipe.seed)
        self.columns, self.device = Columns.new(), device
        self.network = AutoModelForTokenClassification.from_pretrained(
            recipe.base,
            revision=recipe.revision,
            num_hidden_layers=recipe.layers,
            id2label=dict(enumerate(self.columns.labels)),
        ).to(device)
        self._original = AutoTokenizer.from_pretrained(recipe.base, revision=recipe.revision)
        weights = dict(self.network.base_model.named_parameters())
        config = self.network.config.to_dict()
        self._encoder = Encoder(config, weights, self._original.backend_tokenizer)
        self.tokenizer = self._encoder.tokenizer(plain_quotes=True)
        self._dropout, self._bfloat16 = recipe.dropout, recipe.bfloat16
        self._embeddings = weights["embeddings.word_embeddings.weight"]
        self._stand_in = self._tie(self._original.get_vocab())
        with torch.no_grad():
            self.network.classifier.bias[FINDING] = -3.0  # Few tokens are in a finding.

    @torch.no_grad()
    def _tie(self, vocabulary: dict[str, int]) -> Tensor:
        """Words for rival groups share one embedding, so swapping them can change nothing."""
        stand_in = torch.arange(len(self._embeddings), device=self.device)
        for words in TIED_WORDS:
            if ids := [vocabulary[word] for word in words if word in vocabulary]:
                self._embeddings[ids[0]] = self._embeddings[ids].mean(0)
                stand_in[ids] = ids[0]
        return stand_in

    def logits(self, batch: Sequence[Tokens]) -> tuple[Tensor, Packing]:
        packing = Packing([len(tokens) for tokens in batch], self.device)
        ids = self._stand_in[[token for tokens in batch for token in tokens.ids]]
        hidden = self._encoder.place(self._encoder.look_up(ids), packing)
        dropout = self._dropout * self.network.training
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._bfloat16):
            hidden = self._encoder.run(hidden, packing, range(self._encoder.depth), dropout=dropout)
        return self.network.classifier(hidden.float()), packing

    @torch.no_grad()
    def save(self, folder: Path) -> None:
        """In half precision, which halves the file. It is widened again on loading."""
        self._embeddings.copy_(self._embeddings[self._stand_in])
        self.network.half().save_pretrained(folder)
        self._respelling_tokenizer().save_pretrained(folder)

    def _respelling_tokenizer(self) -> Any:
        """Of the general class, since BERT's own would rebuild its normalizer on loading."""
        from transformers import PreTrainedTokenizerFast

        backend = Tokenizer.from_str(self._original.backend_tokenizer.to_str())
        own = [backend.normalizer] if backend.normalizer else []
        backend.normalizer = normalizers.Sequence([*own, *respellings()])
        return PreTrainedTokenizerFast(
            tokenizer_object=backend,
            model_max_length=self._original.model_max_length,
            **self._original.special_tokens_map,
        )


def fit_findings(
    recipe: FindingsRecipe, rows: Sequence[Labelled], device: torch.device, checkpoint: Path
) -> tuple[FindingsLearner, list[dict[str, float]]]:
    """Trains on the `train` rows, and scores the `validation` rows after each epoch."""
    learner = FindingsLearner(recipe, device)
    encoded = [_Row(row, learner.tokenizer.encode(row.text)) for row in rows]
    encoded = [row for row in encoded if len(row.tokens) <= LONGEST_WHOLE]
    validation = [row for row in encoded if row.labelled.split == "validation"]
    epochs = _epochs([row for row in encoded if row.labelled.split == "train"], recipe)
    trainer = Trainer(
        learner.network,
        steps=sum(map(len, epochs)),
        learning_rate=recipe.learning_rate,
        warm_up=recipe.warm_up,
        checkpoint=checkpoint,
        job=sentence_id(repr((recipe, list(rows)))),
    )
    type_weights = _type_weights(rows, learner.columns).to(device)
    with tqdm(desc="Findings", total=trainer.steps, initial=trainer.step, unit="step") as bar:
        for epoch in range(len(trainer.history), recipe.epochs):
            learner.network.train()
            for batch in epochs[epoch][trainer.step - sum(map(len, epochs[:epoch])) :]:
                trainer.update(_loss(learner, batch, type_weights))
                bar.update()
            trainer.end_epoch(_validate(learner, validation), is_best=False)
            bar.set_postfix(trainer.history[-1])
    return learner, trainer.history


def _epochs(rows: Sequence[_Row], recipe: FindingsRecipe) -> list[list[list[_Row]]]:
    """Real sentences with no finding are plentiful and teach little, so each epoch has some."""
    random = np.random.default_rng(recipe.seed)
    phases = random.integers(recipe.plain_every, size=len(rows))
    epochs = []
    for epoch in range(recipe.epochs):
        chosen = [
            row
            for row, phase in zip(rows, phases, strict=True)
            if not _is_plentiful(row.labelled) or phase == epoch % recipe.plain_every
        ]
        batches = shuffled_batches([len(row.tokens) for row in chosen], recipe.batch_size, random)
        epochs.append([[chosen[index] for index in batch] for batch in batches])
    return epochs


def _is_plentiful(row: Labelled) -> bool:
    return not row.findings and row.source not in ("written", "babe")


def _type_weights(rows: Sequence[Labelled], columns: Columns) -> Tensor:
    """Rare types count as much in macro F1 as common ones."""
    main = [row.types[0] for row in rows if row.types and row.split == "train"]
    counts = torch.tensor([main.count(name) + 1.0 for name in columns.types])
    return counts**-0.3 * counts.sum() / (counts**0.7).sum()


def _token_targets(row: _Row, columns: Columns) -> np.ndarray:
    """For each token: its weight, then whether in a finding, clear, continuing, and the reason."""
    targets = np.zeros((len(row.tokens), 5), np.float32)
    targets[:, 0] = row.labelled.findings is not None
    for label in row.labelled.findings or ():
        inside = [
            i for i, span in enumerate(row.tokens.spans) if span and span.overlaps(label.span)
        ]
        # A long phrase is still one finding, so each of its tokens counts for less.
        weight = min(1.0, math.sqrt(2 / max(1, len(inside))))
        clear, reason = label.strength == 2, columns.reasons.index(label.reason)
        targets[inside] = weight, 1.0 if clear else _MILD, clear, 1, reason
        targets[inside[:1], 3] = 0
    return targets


def _loss(learner: FindingsLearner, batch: Sequence[_Row], type_weights: Tensor) -> Tensor:
    columns, rows = learner.columns, [row.labelled for row in batch]
    logits, packing = learner.logits([row.tokens for row in batch])
    targets = torch.from_numpy(np.concatenate([_token_targets(row, columns) for row in batch]))
    weight, finding, clear, continues, reason = targets.to(learner.device).T
    inside = weight * (finding > 0)

    def log_loss(outputs: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
        return F.binary_cross_entropy_with_logits(outputs, wanted, weights, reduction="sum")

    def tensor(values: Sequence[Any]) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=learner.device)

    pooled = tagger.pool(logits, packing, columns)
    reasons = F.cross_entropy(logits[:, columns.reason_slice], reason.long(), reduction="none")
    shares = tensor([type_shares(row.types or (), columns.types) for row in rows])
    losses = {
        "finding": log_loss(logits[:, FINDING], finding, weight),
        "clear": log_loss(logits[:, CLEAR], clear, inside),
        "continues": log_loss(logits[:, CONTINUES], continues, inside),
        "reason": reasons @ inside,
        "type": F.cross_entropy(pooled.types, shares, type_weights, reduction="sum"),
    }
    # People's verdicts count for more than a vote of models.
    trust = [0 if row.biased is None else 1.0 if row.source == "babe" else 0.3 for row in rows]
    verdicts = log_loss(pooled.verdict, tensor([row.biased or 0 for row in rows]), tensor(trust))
    return (verdicts + sum(_WEIGHTS[name] * loss for name, loss in losses.items())) / len(batch)


def _validate(learner: FindingsLearner, rows: Sequence[_Row]) -> dict[str, float]:
    from sklearn.metrics import average_precision_score

    @torch.no_grad()
    def run(batch: list[Tokens]) -> list[Tensor]:
        logits, packing = learner.logits(batch)
        return list(logits[:, [FINDING, VERDICT]].cpu().split(packing.lengths))

    learner.network.eval()
    judged = [row for row in rows if row.labelled.findings is not None]
    scores = torch.cat(map_by_length(run, [row.tokens for row in judged]))[:, 0]
    wanted = np.concatenate([_token_targets(row, learner.columns)[:, 1] > 0 for row in judged])
    return {"token_average_precision": float(average_precision_score(wanted, scores))}
