"""From labelled sentences to the folder of a findings model, in stages that each resume.

The first stage learns the labels. The second goes on from it, and learns roles and a teacher's
soft labels. The teacher is a larger encoder trained on the labels, or else the first stage itself.
"""

import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from msgspec.structs import replace as replace_fields
from scipy.special import logit

from biascore.errors import InputError
from biascore.models.encoder_files import load_encoder
from biascore.models.findings_model import FindingsModel
from biascore.models.manifest import (
    USUAL_THRESHOLD,
    FindingsHead,
    FindingsRecipe,
    Manifest,
    is_ours,
    read_manifest,
    read_seen,
    require_no_model,
    threshold_of,
    write_manifest,
    write_seen,
)
from biascore.models.reading import Reading
from biascore.models.registry import detector_folder, load_detector
from biascore.research.data.findings import Labelled, match
from biascore.research.data.sentences import wording_id
from biascore.research.training.calibration import choose_threshold, fit_calibration
from biascore.research.training.findings_model import fit_findings
from biascore.research.training.fix_head import train_fixes
from biascore.research.training.provenance import provenance
from biascore.research.training.teacher import soft_labels

_THRESHOLDS = np.arange(10, 95, 5) / 100
_ROLES = {"train": "training", "validation": "validation"}
_TEACHER = FindingsRecipe(layers=None, epochs=2, learning_rate=5e-5, plain_every=2, frozen=1)
_DISTILLING = FindingsRecipe(layers=None, epochs=2, dropout=0.05, swap_share=0.5)
# With no better teacher there is little more to learn from the labels, so few are seen again.
_GOING_ON = replace(_DISTILLING, learning_rate=1.5e-4, plain_every=16, marked_every=8, frozen=2)


def train_findings(
    recipe: FindingsRecipe,
    rows: Sequence[Labelled],
    folder: Path,
    device: torch.device,
    teacher: str | None = None,
) -> Manifest:
    """`recipe` is the first stage's. A base or teacher that is a findings model stays as is."""
    require_no_model(folder)
    if not any(row.split == "validation" and row.source == "news" for row in rows):
        raise InputError(
            "None of the sentences that we labelled for validation is among the articles. "
            "The default model's card says which articles to fetch."
        )
    stages = folder / "stages"
    labelled = [row for row in rows if row.source not in ("attributions", "unlabelled")]
    labelled = [replace_fields(row, roles=None) for row in labelled]

    def learn_labels(stage: FindingsRecipe, place: Path) -> str:
        if is_ours(detector_folder(stage.base)):
            return stage.base
        if not is_ours(place):
            fit_findings(stage, stage.base, labelled, {}, place, device)
            write_manifest(place, calibrate(stage, labelled, place, device))
        return str(place)

    if not teacher and len(labelled) == len(rows) and not is_ours(detector_folder(recipe.base)):
        return read_manifest(Path(learn_labels(recipe, folder)))
    first = guide = learn_labels(recipe, stages / "first")
    common: dict[str, Any] = {"bfloat16": recipe.bfloat16, "seed": recipe.seed}
    if teacher:
        guide = learn_labels(replace(_TEACHER, base=teacher, **common), stages / "teacher")
    second = replace(_DISTILLING if teacher else _GOING_ON, base=recipe.base, **common)
    if not (folder / "config.json").exists() or (folder / "unfinished.pt").exists():
        go_on(second, first, guide, rows, folder, device)
    manifest = calibrate(second, rows, folder, device)
    if (model := open_unfinished(folder, manifest, device)).finds_roles:
        train_fixes(model, rows, folder)
    write_seen(folder, read_seen(detector_folder(first)) | read_seen(folder))
    data = manifest.data | {"teacher": teacher or "none"}
    write_manifest(
        folder, replace(manifest, threshold=threshold_of(detector_folder(first)), data=data)
    )
    shutil.rmtree(stages)
    return manifest


def go_on(
    recipe: FindingsRecipe,
    start: str,
    teacher: str,
    rows: Sequence[Labelled],
    folder: Path,
    device: torch.device,
) -> None:
    """Trains the findings model `start` further, with soft labels where the rows have no others."""
    model = load_detector(teacher, device=str(device))
    if not isinstance(model, FindingsModel):
        raise InputError(f"{teacher} gives no findings. Name a model that does, such as biascore.")
    texts = [row.text for row in rows if row.split == "train" and row.findings is None]
    taught = soft_labels(model, list(dict.fromkeys(texts)), folder / "stages" / "taught")
    fit_findings(recipe, str(detector_folder(start)), rows, taught, folder, device)


def calibrate(
    recipe: FindingsRecipe, rows: Sequence[Labelled], folder: Path, device: torch.device
) -> Manifest:
    """On the weights as they were saved, so that the thresholds fit them after rounding."""
    validation = [row for row in rows if row.split == "validation"]
    judged = [row for row in validation if row.source == "news"]
    verdicts = [row for row in validation if row.source == "babe"]
    # On whole articles, the strongest phrase ranks sentences better than the verdict does alone.
    manifest = Manifest(
        findings=FindingsHead(recipe, USUAL_THRESHOLD, verdict=1.0, strongest=1.0, shift=0.0),
        revision=recipe.revision,
        threshold=USUAL_THRESHOLD,
        data=dict(Counter(f"{row.source} {_ROLES[row.split]}" for row in rows)),
        **provenance(device),
    )
    model = open_unfinished(folder, manifest, device)
    probabilities = [reading.probability for reading in model.read([r.text for r in verdicts])]
    logits = logit(np.clip(probabilities, 1e-7, 1 - 1e-7))
    scale, shift = fit_calibration(logits, [row.biased or 0 for row in verdicts])
    readings = model.read([row.text for row in judged])
    scores = {at: findings_f1(judged, readings, at) for at in _THRESHOLDS.tolist()}
    head = FindingsHead(recipe, threshold := choose_threshold(scores), scale, scale, shift)
    write_seen(folder, {wording_id(row.text): _ROLES[row.split] for row in rows})
    return replace(manifest, findings=head, validation=({"findings_f1": scores[threshold]},))


def open_unfinished(folder: Path, manifest: Manifest, device: torch.device) -> FindingsModel:
    assert manifest.findings
    encoder = load_encoder(str(folder), None, device, ("bert", "roberta"))
    return FindingsModel(folder.name, encoder, manifest.findings, manifest.threshold, None)


def findings_f1(rows: Sequence[Labelled], readings: Sequence[Reading], threshold: float) -> float:
    """Of overlapping spans."""
    hits = total = 0
    for row, reading in zip(rows, readings, strict=True):
        found = [phrase.span for phrase in reading.phrases if phrase.score >= threshold]
        labels = [label.span for label in row.findings or ()]
        hits, total = hits + len(match(labels, found)), total + len(labels) + len(found)
    return 2 * hits / max(1, total)
