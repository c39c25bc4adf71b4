"""From a recipe and a data set to a model folder."""

from pathlib import Path

from biascore.models.manifest import (
    USUAL_THRESHOLD,
    Manifest,
    Recipe,
    require_no_model,
    write_manifest,
    write_seen,
)
from biascore.research.data.sentences import Dataset, wording_id
from biascore.research.data.splits import hold_out
from biascore.research.training.bases import require_usable_base
from biascore.research.training.fitting import Fit, fit
from biascore.research.training.learners import FeatureCache, seen_by_first_stage
from biascore.research.training.provenance import provenance


def train_detector(recipe: Recipe, data: Dataset, folder: Path, features: FeatureCache) -> Fit:
    """Never reads `data.test`, except to leave out training rows that repeat it."""
    require_no_model(folder)
    require_usable_base(recipe, to_keep=True)
    training, validation = hold_out(
        data.trainable(), recipe.validation_share, recipe.seed, by_article=recipe.wnc_pairs > 0
    )
    checkpoint = folder / "unfinished.pt"
    result = fit(recipe, training, validation, features, checkpoint)
    result.learner.save(folder)
    roles = {"training": training, "validation": validation}
    if not recipe.wnc_pairs:
        seen = {wording_id(row.text): role for role, rows in roles.items() for row in rows}
        write_seen(folder, seen | seen_by_first_stage(recipe))
    counts = {role: len(rows) for role, rows in roles.items()}
    manifest = Manifest(
        recipe=recipe,
        revision=recipe.revision,
        threshold=USUAL_THRESHOLD,
        data={"name": data.name, "fingerprint": data.fingerprint, **counts},
        validation=tuple(result.history),
        best_epoch=result.best_epoch,
        **provenance(features.device),
    )
    write_manifest(folder, manifest)
    checkpoint.unlink()
    return result
