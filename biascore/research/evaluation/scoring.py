"""Scoring finished models on labelled rows, as a stored run."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from msgspec import structs
from sklearn.model_selection import KFold
from tqdm import trange

from biascore.errors import InputError
from biascore.models.manifest import is_ours, read_manifest, read_seen
from biascore.models.registry import AnyDetector, detector_folder, load_detector, revision_of
from biascore.report.bias_types import NO_GROUP
from biascore.research.data.sentences import Dataset, Example, wording_id
from biascore.research.evaluation import runs
from biascore.research.evaluation.run_settings import FIXED_MODELS, PAPER, Data, Settings
from biascore.research.evaluation.stored_findings import Marked, Thresholds, findings_cell, to_cell
from biascore.research.training.provenance import provenance

_STEP = 256
_NOTEBOOK_FOLDS, _NOTEBOOK_SEED = 5, 42


def evaluate(
    names: Sequence[str],
    data: Dataset,
    folder: Path,
    *,
    paper_protocol: bool = False,
    threshold: float | None = None,
    device: str = "auto",
) -> runs.Run:
    """On the test rows, if the data has a split. The paper's protocol takes folds of all rows."""
    if runs.holds_run(folder):
        raise InputError(f"{folder} already holds a run. Choose another folder, or delete it.")
    examples = data.rows if paper_protocol else data.test or data.rows
    rows = runs.example_rows(examples, further=True)
    folds = _notebook_folds(len(rows)) if paper_protocol else 1
    models = {name: load_detector(name, device=device) for name in names}
    source, design = Data(data.name, len(rows), data.fingerprint), dict[str, Any]()
    gives_phrases = any(model.finding_threshold is not None for model in models.values())
    if gives_phrases and any(row.words for row in examples):
        rows["marked"] = list(map(_marked, examples))
    run = joined([fixed_run(n, m, detector_folder(n), rows, source) for n, m in models.items()])
    if "marked" in rows and (lost := sum(bool(r.words) and not r.loaded for r in examples)):
        note = f"Rows whose biased_words are not in their text: {lost:,}. Those score no phrases."
        design["warnings"] = (note, *run.settings.warnings)
    if paper_protocol:
        design |= {"protocol": PAPER, "folds": _NOTEBOOK_FOLDS, "seed": _NOTEBOOK_SEED}
    scored = run.predictions.assign(fold=np.resize(folds, len(run.predictions)))
    scored = scored if threshold is None else scored.assign(threshold=threshold)
    runs.write_run(folder, structs.replace(run.settings, **design), scored)
    return runs.read_run(folder)


def _marked(row: Example) -> str:
    """Empty if the row's phrases are unknown. An unbiased row that is left blank has none."""
    is_known = row.loaded or row.words == () or not (row.label or row.words)
    return to_cell(Marked(*span) for span in row.loaded) if is_known else ""


def _notebook_folds(count: int) -> np.ndarray:
    if count < _NOTEBOOK_FOLDS:
        raise InputError(f"The paper's protocol needs at least {_NOTEBOOK_FOLDS} rows. Add more.")
    folds = np.zeros(count, int)
    splitter = KFold(_NOTEBOOK_FOLDS, shuffle=True, random_state=_NOTEBOOK_SEED)
    for number, (_, held) in enumerate(splitter.split(folds), 1):
        folds[held] = number
    return folds


def fixed_run(
    name: str, model: AnyDetector, folder: Path, rows: pd.DataFrame, data: Data, **options: bool
) -> runs.Run:
    seen, warnings = _seen_by(name, folder, rows["text"])
    recipe = recipe_of(folder)
    if model.finding_threshold is not None:
        recipe["thresholds"] = Thresholds(model.threshold, model.finding_threshold)
    settings = Settings(
        protocol=FIXED_MODELS,
        data=data,
        has_unlabelled_rows=bool(rows["label"].isna().any()),
        models={name: recipe},
        warnings=(*warnings, *model.warnings),
        **provenance(model.device),
    )
    return runs.Run(name, settings, predictions(name, model, rows, **options).assign(seen=seen))


def joined(parts: Sequence[runs.Run]) -> runs.Run:
    """Runs of different models on the same rows."""
    models = {name: recipe for part in parts for name, recipe in part.settings.models.items()}
    warnings = tuple(text for part in parts for text in part.settings.warnings)
    settings = structs.replace(parts[0].settings, models=models, warnings=warnings)
    return replace(parts[0], settings=settings, predictions=pd.concat(p.predictions for p in parts))


def predictions(
    name: str, detector: AnyDetector, rows: pd.DataFrame, *, with_types: bool = False
) -> pd.DataFrame:
    texts = list(rows["text"])
    starts = trange(0, len(texts), _STEP, desc=detector.name, unit="batch")
    readings = [one for start in starts for one in detector.read(texts[start : start + _STEP])]
    if with_types:
        rows = rows.assign(
            predicted_type=[r.types[0].name if r.types else NO_GROUP for r in readings]
        )
    if detector.finding_threshold is not None:
        rows = rows.assign(findings=list(map(findings_cell, texts, readings)))
    probabilities = [reading.probability for reading in readings]
    return runs.prediction_rows(name, rows, probabilities, detector.threshold)


def recipe_of(folder: Path) -> dict[str, Any]:
    manifest = read_manifest(folder) if is_ours(folder) else None
    recipe = manifest and (manifest.findings.recipe if manifest.findings else manifest.recipe)
    if recipe:
        return asdict(recipe)
    source = folder.as_posix()
    return {"source": source} | ({"revision": commit} if (commit := revision_of(source)) else {})


def _seen_by(name: str, folder: Path, texts: Iterable[str]) -> tuple[list[str], list[str]]:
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
