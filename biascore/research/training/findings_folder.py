"""From labelled sentences to the folder of a findings model, with its thresholds set."""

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
    require_no_model,
    write_manifest,
    write_seen,
)
from biascore.models.reading import Reading
from biascore.research.data.findings import Labelled, match
from biascore.research.data.sentences import wording_id
from biascore.research.training.calibration import fit_calibration
from biascore.research.training.findings_model import fit_findings
from biascore.research.training.provenance import provenance

# On whole articles, the strongest phrase ranks sentences better than the verdict does alone.
_STRONGEST = 1.0
_THRESHOLDS = np.arange(10, 95, 5) / 100


def train_findings(
    recipe: FindingsRecipe, rows: Sequence[Labelled], folder: Path, device: torch.device
) -> Manifest:
    require_no_model(folder)
    validation = [row for row in rows if row.split == "validation"]
    judged = [row for row in validation if row.source == "news"]
    verdicts = [row for row in validation if row.source == "babe"]
    if not judged:
        raise InputError(
            "None of the sentences that we labelled for validation is among the articles. "
            "The default model's card says which articles to fetch."
        )
    checkpoint = folder / "unfinished.pt"
    learner, history = fit_findings(recipe, rows, device, checkpoint)
    learner.save(folder)

    # The weights are read back, so that the thresholds fit them as they were rounded.
    head = FindingsHead(recipe, USUAL_THRESHOLD, verdict=1.0, strongest=_STRONGEST, shift=0.0)
    encoder = load_encoder(str(folder), None, device, ("bert", "roberta"))
    model = FindingsModel(folder.name, encoder, head, USUAL_THRESHOLD)
    probabilities = [reading.probability for reading in model.read([r.text for r in verdicts])]
    logits = logit(np.clip(probabilities, 1e-7, 1 - 1e-7))
    scale, shift = fit_calibration(logits, [row.biased or 0 for row in verdicts])
    threshold, f1 = best_finding_threshold(judged, model.read([row.text for row in judged]))
    head = replace(head, threshold=threshold, verdict=scale, strongest=scale * _STRONGEST)

    roles = {"train": "training", "validation": "validation"}
    write_seen(folder, {wording_id(row.text): roles[row.split] for row in rows})
    manifest = Manifest(
        findings=replace(head, shift=shift),
        revision=recipe.revision,
        threshold=USUAL_THRESHOLD,
        data=dict(Counter(f"{row.source} {roles[row.split]}" for row in rows)),
        validation=(*history[:-1], history[-1] | {"findings_f1": f1}),
        **provenance(device),
    )
    write_manifest(folder, manifest)
    checkpoint.unlink()
    return manifest


def best_finding_threshold(
    rows: Sequence[Labelled], readings: Sequence[Reading]
) -> tuple[float, float]:
    """The threshold with the best F1 of overlapping spans, and that F1."""

    def f1(threshold: float) -> float:
        hits = total = 0
        for row, reading in zip(rows, readings, strict=True):
            found = [phrase.span for phrase in reading.phrases if phrase.score >= threshold]
            labels = [label.span for label in row.findings or ()]
            hits, total = hits + len(match(labels, found)), total + len(labels) + len(found)
        return 2 * hits / max(1, total)

    best = max(_THRESHOLDS.tolist(), key=f1)
    return best, f1(best)
