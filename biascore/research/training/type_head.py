"""Training the bias-type head of an adapter model."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import save_file
from sklearn.metrics import f1_score
from torch import Tensor
from tqdm import trange

from biascore.errors import InputError, ModelError
from biascore.models.adapter_model import AdapterModel
from biascore.models.manifest import TypeHeadFacts, is_ours, read_manifest, write_manifest
from biascore.models.reading import clear_types
from biascore.models.tokens import Tokens, map_by_length
from biascore.models.type_head import WEIGHTS_FILE, TypeHead
from biascore.report.bias_types import NO_GROUP, TYPE_LABELS
from biascore.research.data.sentences import wording_id
from biascore.research.data.types import Typed, type_shares
from biascore.research.training.learners import FeatureCache
from biascore.storage import atomic

EPOCHS = 12
_BATCH = 32
_VALIDATION_SHARE = 0.12


def type_macro_f1(truth: Sequence[str], first_types: Sequence[str]) -> float:
    """Over the 11 types. Giving no type to a sentence that has one is a miss."""
    present = sorted(set(truth) - {NO_GROUP})
    return float(f1_score(truth, first_types, labels=present, average="macro", zero_division=0))


def train_types(
    folder: Path,
    rows: Sequence[Typed],
    features: FeatureCache,
    *,
    seed: int = 0,
    epochs: int = EPOCHS,
) -> dict[str, float]:
    """Add a type head to the model in `folder`. Returns validation macro F1 by source."""
    if not is_ours(folder) or not read_manifest(folder).is_adapter:
        raise ModelError(f"{folder} is not an adapter model. Make one with `biascore train`.")
    manifest = read_manifest(folder)
    model = AdapterModel.from_pretrained(folder.name, str(folder), str(features.device))
    training, validation = _split(rows, seed)
    inputs = {row: model.tokenizer.encode(row.text) for row in training + validation}
    if long := [row for row, tokens in inputs.items() if len(tokens) > model.tokenizer.limit]:
        raise InputError(f"{long[0].text[:40]!r}… is too long. Give one sentence a row.")
    frozen = features.frozen_layers(*model.base, model.adapter.frozen)
    frozen.prepare(list(inputs.values()))
    torch.manual_seed(seed)
    head = TypeHead(model.encoder.width, TYPE_LABELS).to(features.device)

    def logits(batch: list[Tokens]) -> Tensor:
        return head(model.encoder.word_embeddings(batch), *frozen(batch))

    targets = torch.tensor(
        [type_shares(row.types, TYPE_LABELS) for row in training], device=features.device
    )
    weights = (targets.sum(0) + 1).rsqrt()  # Rare types count as much in macro F1.
    loss = torch.nn.CrossEntropyLoss(weights / weights.mean(), label_smoothing=0.05)
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    steps = epochs * -(-len(training) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-3, total_steps=steps)
    for _ in trange(epochs, desc="Bias types", unit="epoch"):
        for batch in torch.randperm(len(training)).split(_BATCH):
            optimizer.zero_grad()
            loss(logits([inputs[training[i]] for i in batch]), targets[batch]).backward()
            optimizer.step()
            schedule.step()

    head.eval().requires_grad_(False)
    shares = map_by_length(lambda b: logits(b).softmax(1).tolist(), [inputs[r] for r in validation])
    scores = _scores_by_source(validation, shares)
    with atomic(folder / WEIGHTS_FILE) as scratch:
        save_file({name: weight.cpu() for name, weight in head.state_dict().items()}, scratch)
    sizes = {"training": len(training), "validation": len(validation)}
    facts = TypeHeadFacts(TYPE_LABELS, seed, epochs, sizes, scores)
    write_manifest(folder, replace(manifest, types=facts))
    return scores


def _split(rows: Sequence[Typed], seed: int) -> tuple[list[Typed], list[Typed]]:
    tested = {wording_id(row.text) for row in rows if row.is_test}
    distinct = {wording_id(row.text): row for row in rows}
    usable = [row for wording, row in distinct.items() if wording not in tested]
    random.Random(seed).shuffle(usable)
    held = max(1, round(len(usable) * _VALIDATION_SHARE))
    return usable[held:], usable[:held]


def _scores_by_source(rows: list[Typed], shares: list[list[float]]) -> dict[str, float]:
    shown = [clear_types(dict(zip(TYPE_LABELS, row, strict=True))) for row in shares]
    first = {
        row: kinds[0].name if kinds else NO_GROUP for row, kinds in zip(rows, shown, strict=True)
    }
    groups = {s: [r for r in rows if r.source == s] for s in sorted({r.source for r in rows})}
    return {
        source: round(type_macro_f1([r.types[0] for r in part], [first[r] for r in part]), 4)
        for source, part in {**groups, "all": rows}.items()
    }
