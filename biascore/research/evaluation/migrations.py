"""Release 0.1's runs, studies and card tests, in the form of today's runs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import pandas as pd

from biascore.models.manifest import USUAL_THRESHOLD
from biascore.research.data.sentences import sentence_id
from biascore.research.evaluation import run_settings
from biascore.research.evaluation.run_settings import Data, Positive, Settings, StudySettings
from biascore.storage import read_json
from biascore.tables import open_table

Stored = tuple[Settings, pd.DataFrame]
STUDY_SCORES = "scores.csv"
_OLD_NAME, _NEW_NAME = "biascore", "word-adapter"


def rename_former_default(settings: Settings, rows: pd.DataFrame) -> Stored:
    """An adapter was stored under the name that the findings model now has."""
    if "rank" not in settings.models.get(_OLD_NAME, {}) or _NEW_NAME in settings.models:
        return settings, rows
    names = {_OLD_NAME: _NEW_NAME}
    models = {names.get(name, name): recipe for name, recipe in settings.models.items()}
    models[_NEW_NAME] = models[_NEW_NAME] | {"name": _NEW_NAME}
    keys = ((key.partition("/"), fit) for key, fit in settings.fits.items())
    fits = {f"{names.get(model, model)}/{place}": fit for (model, _, place), fit in keys}
    note = f"The model stored as {_OLD_NAME} is the former default, and is shown as {_NEW_NAME}."
    warnings = (*settings.warnings, note)
    settings = msgspec.structs.replace(settings, models=models, fits=fits, warnings=warnings)
    return settings, rows.replace({"model": names})


class _Study(msgspec.Struct):
    models: tuple[str, str]
    fingerprint: str
    seed: int
    steps: Positive
    top_words: Positive
    data: str = ""
    versions: dict[str, str] = {}
    hardware: str = ""


def study(folder: Path, methods: Mapping[str, str], scores: Sequence[str]) -> Stored:
    """A study had files of its own, with a row for each method."""
    old = read_json(folder / "study.json", _Study, newest=run_settings.FORMAT)
    settings = Settings(
        protocol=run_settings.STUDY,
        seed=old.seed,
        data=Data(old.data, None, old.fingerprint),
        models={name: {} for name in old.models},
        study=StudySettings(old.steps, old.top_words),
        versions=old.versions,
        hardware=old.hardware,
    )
    table = pd.read_csv(folder / STUDY_SCORES, dtype={"sentence": str, "model": str})
    table = table.rename(columns={"log_odds_change": "logit_change"})
    table = table.set_index(["model", "sentence"])
    parts = {method: table[table["method"] == title] for method, title in methods.items()}
    rows = parts["gradients"][["probability", "convergence_error", "logit_change"]].assign(
        **{f"{method}_{name}": part[name] for method, part in parts.items() for name in scores}
    )
    return settings, rows.reset_index().assign(repeat=1, fold=1, label=1, threshold=USUAL_THRESHOLD)


def card_test(folder: Path, test: str) -> pd.DataFrame:
    """A model's folder had a bare table for each test, and two for types."""
    names = {"given": test} | ({"check": "news-types"} if test == "types" else {})
    files = {source: folder / "test" / f"{name}.csv" for source, name in names.items()}
    parts = [open_table(f).frame().assign(source=s) for s, f in files.items() if f.exists()]
    if not parts:
        return pd.DataFrame()
    rows = pd.concat(parts).rename(columns={"predicted": "predicted_type"})
    if "text" in rows:
        rows = rows.assign(sentence=rows["text"].map(sentence_id)).drop(columns="text")
    if rows.empty or "sentence" not in rows:
        raise ValueError("its sentences are missing")
    return rows
