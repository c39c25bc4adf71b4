"""Scoring fixed models on labelled rows."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from biascore.errors import InputError
from biascore.models.devices import pick_device
from biascore.models.registry import detector_folder, load_detector
from biascore.research.data.sentences import Dataset, Example
from biascore.research.evaluation import scoring
from biascore.research.evaluation.run_settings import FIXED_MODELS, PAPER, Data, Settings
from biascore.research.evaluation.runs import Run, example_rows, holds_run, read_run, write_run
from biascore.research.evaluation.stored_findings import Marked, Thresholds, to_cell
from biascore.research.training.provenance import provenance

_NOTEBOOK_FOLDS, _NOTEBOOK_SEED = 5, 42


def evaluate(
    names: Sequence[str],
    data: Dataset,
    folder: Path,
    *,
    paper_protocol: bool = False,
    threshold: float | None = None,
    device: str = "auto",
) -> Run:
    """On the test rows, if the data has a split. The paper's protocol takes folds of all rows."""
    if holds_run(folder):
        raise InputError(f"{folder} already holds a run. Choose another folder, or delete it.")
    examples = data.rows if paper_protocol else data.test or data.rows
    rows = example_rows(examples, further=True)
    folds = _notebook_folds(len(rows)) if paper_protocol else np.ones(len(rows), int)
    detectors = {name: load_detector(name, device=device) for name in names}
    parts, warnings, models = [], [], {}
    if any(row.loaded for row in examples):
        rows["marked"] = list(map(_marked, examples))
    if lost := sum(bool(row.words) and not row.loaded for row in examples):
        warnings.append(
            f"Rows whose biased_words are not in their text: {lost:,}. Those score no phrases."
        )
    for name, detector in detectors.items():
        seen, cautions = scoring.seen_by(name, detector_folder(name), rows["text"])
        warnings += [*cautions, *detector.warnings]
        scored = scoring.predictions(name, detector, rows.assign(seen=seen)).assign(fold=folds)
        parts.append(scored if threshold is None else scored.assign(threshold=threshold))
        models[name] = scoring.recipe_of(detector_folder(name))
        if detector.finding_threshold is not None:
            models[name]["thresholds"] = Thresholds(detector.threshold, detector.finding_threshold)
    settings = Settings(
        protocol=PAPER if paper_protocol else FIXED_MODELS,
        folds=int(folds.max()),
        seed=_NOTEBOOK_SEED if paper_protocol else None,
        data=Data(data.name, len(rows), data.fingerprint),
        models=models,
        warnings=tuple(warnings),
        **provenance(pick_device(device)),
    )
    write_run(folder, settings, pd.concat(parts))
    return read_run(folder)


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
