"""Cross-validation that trains afresh in every fold, and saves each fit as it ends."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec import structs
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from biascore.errors import InputError
from biascore.models.manifest import USUAL_THRESHOLD, Recipe, read_seen
from biascore.research.data.sentences import Dataset, Example, sentence_id, wording_id
from biascore.research.data.splits import hold_out, stratified_folds
from biascore.research.evaluation import runs
from biascore.research.evaluation.run_settings import CROSS_VALIDATION, Data, Fit, Settings
from biascore.research.training.bases import require_usable_base
from biascore.research.training.calibration import fit_calibration
from biascore.research.training.fitting import fit
from biascore.research.training.learners import FeatureCache, seen_by_first_stage
from biascore.research.training.provenance import provenance
from biascore.research.training.recipes import RECIPES
from biascore.storage import require_same_job

_VALIDATION_SHARE = 0.1
_BASELINE = {"features": "TF-IDF of words and word pairs", "classifier": "logistic regression"}
_DEFAULTS = asdict(Recipe("", None, 0))  # A stored recipe may predate a setting.

Parts = dict[tuple[str, int, int], pd.DataFrame]  # by model, repeat and fold


@dataclass(frozen=True)
class Design:
    folds: int = 5
    repeats: int = 1
    by_article: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Fold:
    repeat: int
    number: int
    seed: int
    training: list[Example]
    validation: list[Example]
    test: list[Example]


def make_folds(rows: Sequence[Example], design: Design) -> list[Fold]:
    """They depend on the data and the design alone, so all models share them."""
    if design.by_article and not any(row.article for row in rows):
        raise InputError("--by-article needs a column named article, news_link or url. Add one.")
    folds = []
    for repeat in range(1, design.repeats + 1):
        seed = design.seed + 1000 * repeat
        splits = stratified_folds(rows, design.folds, seed, by_article=design.by_article)
        for number, (rest, test) in enumerate(splits, 1):
            parts = hold_out(rest, _VALIDATION_SHARE, seed + number, by_article=design.by_article)
            folds.append(Fold(repeat, number, seed + number, *parts, test))
    return folds


def cross_validate(
    models: Mapping[str, Recipe | None],
    data: Dataset,
    design: Design,
    folder: Path,
    features: FeatureCache,
) -> runs.Run:
    """A recipe of None is the baseline. Fits in `folder` are kept, and new models may join them."""
    folds = make_folds(data.rows, design)
    settings = Settings(
        protocol=CROSS_VALIDATION,
        data=Data(data.name, len(data.rows), data.fingerprint),
        models={name: asdict(recipe) if recipe else _BASELINE for name, recipe in models.items()},
        **asdict(design),
    )
    settings, parts = _resume(settings, folds, folder) if runs.holds_run(folder) else (settings, {})
    cautions = [text for n, r in models.items() if r for text in _check_recipe(n, r, data)]
    warnings = tuple(dict.fromkeys([*settings.warnings, *cautions]))
    for fold in folds:
        for name, recipe in models.items():
            if (name, fold.repeat, fold.number) in parts:
                continue
            print(f"{name}: repeat {fold.repeat}, fold {fold.number}", file=sys.stderr)
            part = name if name in RECIPES else sentence_id(name)  # A name can hold a slash.
            checkpoint = folder / f"unfinished-{part}-{fold.repeat}-{fold.number}.pt"
            probabilities, best_epoch = _fit(recipe, fold, features, checkpoint)
            facts = Fit(len(fold.training), len(fold.validation), best_epoch)
            fits = settings.fits | {f"{name}/{fold.repeat}/{fold.number}": facts}
            made = provenance(features.device)
            settings = structs.replace(settings, fits=fits, warnings=warnings, **made)
            rows = runs.example_rows(fold.test, further=True)
            parts[name, fold.repeat, fold.number] = runs.prediction_rows(
                name, rows, probabilities, USUAL_THRESHOLD, repeat=fold.repeat, fold=fold.number
            )
            runs.write_run(folder, settings, pd.concat(parts.values()))
            checkpoint.unlink(missing_ok=True)
    return runs.read_run(folder)


def _check_recipe(name: str, recipe: Recipe, data: Dataset) -> list[str]:
    """Refuses a model that cannot be trained or has seen the rows, and returns any warnings."""
    seen = seen_by_first_stage(recipe) | read_seen(Path(recipe.base))
    if any(wording_id(row.text) in seen for row in data.rows):
        raise InputError(
            f"{name} would start from a model that has seen these rows, so no fold would be "
            "held out. Start from one that was trained on other data."
        )
    architectures = require_usable_base(recipe).architectures
    if seen or not any("Classification" in kind for kind in architectures or ()):
        return []
    return [
        f"{name} starts from a model that is already fine-tuned. If that was on any of these "
        "rows, its scores are not held-out scores."
    ]


def _resume(wanted: Settings, folds: Sequence[Fold], folder: Path) -> tuple[Settings, Parts]:
    """The stored fits take any column that the user has since added to the table."""
    run, parts = runs.read_run(folder), {}
    stored = run.settings
    both = [name for name in wanted.models if name in stored.models]
    jobs = (s.job | {name: _DEFAULTS | s.models[name] for name in both} for s in (stored, wanted))
    require_same_job(folder, *jobs)
    tested = {(f.repeat, f.number): runs.example_rows(f.test, further=True) for f in folds}
    for key, part in run.predictions.groupby(["model", *runs.FIT], sort=False):
        rows = tested.get(key[1:], pd.DataFrame({"text": []}))
        # Another version of scikit-learn may deal the rows differently from the same seed.
        dealt = {"folds": list(map(sentence_id, rows["text"]))}
        require_same_job(folder, {"folds": list(part["sentence"])}, dealt)
        added = [name for name in rows if name not in (*part, "text")]
        parts[key] = part.reset_index(drop=True).join(rows[added])
    if added:
        runs.write_run(folder, stored, pd.concat(parts.values()))
    return structs.replace(stored, models=stored.models | wanted.models), parts


def _fit(
    recipe: Recipe | None, fold: Fold, features: FeatureCache, checkpoint: Path
) -> tuple[np.ndarray, int | None]:
    """The test rows' probabilities, and the epoch that gave them."""
    if recipe is None:
        return _baseline(fold), None
    seeded = replace(recipe, seed=fold.seed)
    result = fit(seeded, fold.training, fold.validation, features, checkpoint)
    return result.probabilities(fold.test), result.best_epoch


def _baseline(fold: Fold) -> np.ndarray:
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        LogisticRegression(C=10, max_iter=1000),
    )
    model.fit([row.text for row in fold.training], [row.label for row in fold.training])
    held_out = model.decision_function([row.text for row in fold.validation])
    scale, shift = fit_calibration(held_out, [row.label for row in fold.validation])
    return expit(scale * model.decision_function([row.text for row in fold.test]) + shift)
