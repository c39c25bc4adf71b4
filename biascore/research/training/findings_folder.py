"""From labelled sentences to the folder of a findings model, in stages that each resume."""

import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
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
# A findings model has seen the articles' labels many times, so it is only reminded of them.
GOING_ON = FindingsRecipe(
    layers=None,
    epochs=2,
    dropout=0.0,
    plain_every=8,
    marked_every=2,
    swap_share=0.5,
    base_share=0.5,
)


def train_findings(
    recipe: FindingsRecipe,
    rows: Sequence[Labelled],
    folder: Path,
    device: torch.device,
    teacher: str | None = None,
) -> Manifest:
    """A teacher that is not yet a findings model is first trained on the labels."""
    require_no_model(folder)
    if not any(row.split == "validation" and row.source == "news" for row in rows):
        raise InputError(
            "None of the sentences that we labelled for validation is among the articles. "
            "The default model's card says which articles to fetch."
        )
    guide = teacher
    if teacher and not is_ours(detector_folder(teacher)):
        place = folder / "stages" / "teacher"
        if not is_ours(place):
            stage = replace(_TEACHER, base=teacher, bfloat16=recipe.bfloat16, seed=recipe.seed)
            labelled = [row for row in rows if row.source not in ("attributions", "unlabelled")]
            fit(stage, None, labelled, place, device)
            write_manifest(place, calibrate(stage, labelled, place, device))
        guide = str(place)
    fit(recipe, guide, rows, folder, device)
    manifest = calibrate(recipe, rows, folder, device)
    if (model := open_unfinished(folder, manifest, device)).finds_roles:
        train_fixes(model, rows, folder)
    start = detector_folder(recipe.base)
    write_seen(folder, read_seen(start) | read_seen(folder))
    data = manifest.data | {"teacher": teacher or "none"}
    write_manifest(folder, replace(manifest, threshold=threshold_of(start), data=data))
    shutil.rmtree(folder / "stages", ignore_errors=True)
    return manifest


def fit(
    recipe: FindingsRecipe,
    teacher: str | None,
    rows: Sequence[Labelled],
    folder: Path,
    device: torch.device,
) -> None:
    """Saves the weights, if a run has not yet. A teacher labels the rows that have no findings."""
    if (folder / "config.json").exists() and not (folder / "unfinished.pt").exists():
        return
    taught = {}
    if teacher:
        model = load_detector(teacher, device=str(device))
        if not isinstance(model, FindingsModel):
            raise InputError(f"{teacher} gives no findings. Name one that does, such as biascore.")
        texts = [row.text for row in rows if row.split == "train" and row.findings is None]
        taught = soft_labels(model, list(dict.fromkeys(texts)), folder / "stages" / "taught")
    start = detector_folder(recipe.base)
    fit_findings(
        recipe, str(start) if is_ours(start) else recipe.base, rows, taught, folder, device
    )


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
