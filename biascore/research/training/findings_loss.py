"""What a findings model should say of a sentence, and how far it is from saying so.

A label counts where there is one, and a teacher's output elsewhere.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from biascore.models.encoder import Packing
from biascore.models.tagger import CLEAR, CONTINUES, FINDING, ROLES, Columns, pool
from biascore.research.data.findings import Labelled
from biascore.research.data.types import type_shares
from biascore.research.training.teacher import Taught

_MILD = 0.85  # the target for a mild finding, so that clear ones rank above it
_DECISION = 3.0  # the weight of an editor's own judgement
_WEIGHTS = {"finding": 1, "clear": 0.15, "continues": 0.15, "reason": 0.3, "type": 0.5}
_WEIGHTS |= {"role": 0.1, "fix": 0.1}
_COMMON_FIXES = 1000


class Targets(NamedTuple):
    tokens: np.ndarray  # (tokens, labels), with zeros for a choice that is unknown
    judged: np.ndarray  # (tokens,), the weight of being in a finding or not
    inside: np.ndarray  # (tokens,), the weight of what only a finding has
    sentence: np.ndarray  # the verdict, its weight, and the share of each type
    fixes: np.ndarray  # (tokens,), the number of the fix at a finding's two ends, and else -1


def number_fixes(rows: Sequence[Labelled]) -> dict[str | None, int]:
    """From 1, since 0 stands for any rarer fix."""
    counts = Counter(label.fix for row in rows for label in row.findings or ())
    return {fix: number for number, (fix, _) in enumerate(counts.most_common(_COMMON_FIXES), 1)}


def targets_of(
    row: Labelled,
    taught: Taught | None,
    spans: np.ndarray,
    columns: Columns,
    numbers: Mapping[str | None, int],
) -> Targets:
    """`spans` are the tokens' offsets in the row's text, (tokens, 2), and -1 for a special one."""
    (starts, ends), real = spans.T, spans[:, 0] >= 0
    wanted = np.zeros((len(spans), len(columns.labels)), np.float32)
    judged, inside = np.zeros((2, len(spans)), np.float32)
    verdict, trust, types = 0.0, 0.0, np.zeros(len(columns.types))
    fixes = np.full(len(spans), -1)
    if taught and len(taught.starts):
        # A token takes the outputs of the teacher's token in which it starts.
        theirs = (np.searchsorted(taught.starts, starts, "right") - 1).clip(0)
        wanted[real, : taught.outputs.shape[1]] = taught.outputs[theirs[real]]
        wanted[starts > taught.starts[theirs], CONTINUES] = 1
        judged[:], inside[:] = 1, wanted[:, FINDING]
        # Only slanted sentences had their type labelled, so others teach theirs faintly.
        verdict, trust, types = taught.verdict, 0.5, taught.types * max(0.2, inside.max())
    if row.findings is not None:
        wanted[:, : columns.type_slice.start], judged[:], inside[:] = 0, 1, 0
    for label in row.findings or ():
        at = np.flatnonzero((starts < label.end) & (ends > label.start))
        # A long phrase is still one finding, so each of its tokens counts for less.
        judged[at] = inside[at] = min(1.0, math.sqrt(2 / max(1, len(at))))
        wanted[at, FINDING], wanted[at, CLEAR] = (1, 1) if label.strength == 2 else (_MILD, 0)
        wanted[at[1:], CONTINUES] = wanted[at, columns.labels.index(f"reason:{label.reason}")] = 1
        fixes[at[:1]] = fixes[at[-1:]] = numbers.get(label.fix, 0)
    for is_finding, decided in enumerate((row.dismissed, row.confirmed)):
        for start, end in decided:
            at = np.flatnonzero((starts < end) & (ends > start))
            wanted[at, FINDING], judged[at] = is_finding, _DECISION
    if row.roles is not None:
        for start, end, role in ((0, len(row.text), "none"), *row.roles):
            at = np.flatnonzero(real & (starts < end) & (ends > start))
            wanted[at, columns.role_slice] = np.array(ROLES) == role
    if row.biased is not None:  # People's verdicts count for more than a vote of models.
        verdict, trust = row.biased, 0.3 if row.source in ("anno-lexical", "sampled") else 1.0
    if row.types:
        types = np.array(type_shares(row.types, columns.types))
    return Targets(wanted, judged, inside, np.array([[verdict, trust, *types]], np.float32), fixes)


def type_weights(rows: Sequence[Labelled], columns: Columns) -> Tensor:
    """Rare types count as much in macro F1 as common ones."""
    main = [row.types[0] for row in rows if row.types]
    counts = torch.tensor([main.count(name) + 1.0 for name in columns.types])
    return counts**-0.3 * counts.sum() / (counts**0.7).sum()


def loss_of(
    network: Any,
    hidden: Tensor,
    packing: Packing,
    batch: Sequence[Targets],
    columns: Columns,
    by_type: Tensor,
) -> Tensor:
    parts = (torch.from_numpy(np.concatenate(part)) for part in zip(*batch, strict=True))
    wanted, judged, inside, sentences, fixes = (part.to(hidden.device) for part in parts)
    logits = network.classifier(hidden)
    guesses = hidden[fixes >= 0] @ network.fix_guesser
    pooled, log_loss = pool(logits, packing, columns), F.binary_cross_entropy_with_logits

    def yes_or_no(column: int) -> Tensor:
        return log_loss(logits[:, column], wanted[:, column], reduction="none")

    def one_of(choice: slice) -> Tensor:
        return -(logits[:, choice].log_softmax(1) * wanted[:, choice]).sum(1)

    losses = {
        "finding": yes_or_no(FINDING) @ judged,
        "clear": yes_or_no(CLEAR) @ inside,
        "continues": yes_or_no(CONTINUES) @ inside,
        "reason": one_of(columns.reason_slice) @ inside,
        "role": one_of(columns.role_slice).sum(),
        "fix": F.cross_entropy(guesses, fixes[fixes >= 0], reduction="sum"),
        "type": F.cross_entropy(pooled.types, sentences[:, 2:], by_type, reduction="sum"),
    }
    verdicts = log_loss(pooled.verdict, sentences[:, 0], sentences[:, 1], reduction="sum")
    return (verdicts + sum(_WEIGHTS[name] * loss for name, loss in losses.items())) / len(batch)
