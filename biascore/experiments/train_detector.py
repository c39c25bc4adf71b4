"""From a recipe and a data set to a model folder."""

from dataclasses import asdict
from pathlib import Path

from biascore.errors import InputError
from biascore.experiments.datasets import Dataset, wording_id
from biascore.experiments.learners import Workbench, seen_by_first_stage
from biascore.experiments.provenance import provenance
from biascore.experiments.recipes import Recipe
from biascore.experiments.splits import hold_out
from biascore.experiments.training import Fit, fit
from biascore.models.manifest import is_ours, write_manifest, write_seen


def train_detector(recipe: Recipe, data: Dataset, folder: Path, bench: Workbench) -> Fit:
    """Never reads `data.test`, except to leave out training rows that repeat it."""
    if is_ours(folder):
        raise InputError(f"{folder} already holds a model. Choose another folder, or delete it.")
    training, validation = hold_out(
        data.trainable(), recipe.validation_share, recipe.seed, by_article=recipe.wnc_pairs > 0
    )
    checkpoint = folder / "unfinished.pt"
    result = fit(recipe, training, validation, bench, checkpoint)
    result.learner.save(folder)
    roles = {"training": training, "validation": validation}
    if not recipe.wnc_pairs:
        seen = {wording_id(row.text): role for role, rows in roles.items() for row in rows}
        write_seen(folder, seen | seen_by_first_stage(recipe))
    counts = {role: len(rows) for role, rows in roles.items()}
    write_manifest(
        folder,
        {
            "recipe": asdict(recipe),
            "revision": recipe.revision,
            "threshold": 0.5,
            "word_threshold": result.word_threshold,
            "word_weight": result.word_weight,
            "data": {"name": data.name, "fingerprint": data.fingerprint, **counts},
            "validation": result.history,
            "best_epoch": result.best_epoch,
            **provenance(bench.device),
        },
    )
    checkpoint.unlink()
    return result
