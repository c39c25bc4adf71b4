"""Running any detector over many sentences, and its answers as rows of a stored run."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from biascore.models.manifest import is_ours, read_manifest, read_seen
from biascore.models.reading import Detector, Reading
from biascore.models.registry import revision_of
from biascore.report.bias_types import NO_GROUP
from biascore.research.data.sentences import wording_id
from biascore.research.evaluation.runs import prediction_rows
from biascore.research.evaluation.stored_findings import findings_cell

_STEP = 256


def _read(detector: Detector, texts: Sequence[str]) -> list[Reading]:
    readings: list[Reading] = []
    with tqdm(total=len(texts), desc=detector.name, unit="sentence") as bar:
        for start in range(0, len(texts), _STEP):
            readings += detector.read(texts[start : start + _STEP])
            bar.update(len(readings) - start)
    return readings


def predictions(
    name: str, detector: Detector, rows: pd.DataFrame, *, with_types: bool = False
) -> pd.DataFrame:
    readings = _read(detector, list(rows["text"]))
    if with_types:
        rows = rows.assign(
            predicted_type=[r.types[0].name if r.types else NO_GROUP for r in readings]
        )
    if detector.finding_threshold is not None:
        rows = rows.assign(findings=list(map(findings_cell, rows["text"], readings)))
    probabilities = [reading.probability for reading in readings]
    return prediction_rows(name, rows, probabilities, detector.threshold)


def recipe_of(folder: Path) -> dict[str, Any]:
    manifest = read_manifest(folder) if is_ours(folder) else None
    recipe = manifest and (manifest.findings.recipe if manifest.findings else manifest.recipe)
    if recipe:
        return asdict(recipe)
    source = folder.as_posix()
    return {"source": source} | ({"revision": commit} if (commit := revision_of(source)) else {})


def seen_by(name: str, folder: Path, texts: Iterable[str]) -> tuple[list[str], list[str]]:
    """Each text's part in making the model, and warnings if its score is not held out."""
    roles = read_seen(folder)
    seen = [roles.get(wording_id(text), "unseen") if roles else "unknown" for text in texts]
    warnings = []
    if shaped := sum(role in ("training", "validation") for role in seen):
        warnings.append(
            f"{name} was trained or tuned on {shaped:,} of these {len(seen):,} rows, "
            "so its score is not a held-out score."
        )
    if roles and (source := _unrecorded_tuning(folder, len(roles))):
        warnings.append(
            f"{name} had its threshold tuned on {source} by a release that did not record the "
            "rows, so whether it has seen these is unknown. Run `biascore tune` to record them."
        )
        seen = ["unknown" if role == "unseen" else role for role in seen]
    return seen, warnings


def _unrecorded_tuning(folder: Path, recorded: int) -> str | None:
    """The name of the data that set the threshold, if `seen.csv` lists only the training's rows."""
    manifest = read_manifest(folder)
    trained = sum(count for count in manifest.data.values() if isinstance(count, int))
    if manifest.format == 1 and manifest.threshold_data and recorded <= trained:
        return str(manifest.threshold_data.get("name", "other data"))
    return None
