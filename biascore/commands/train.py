"""`biascore train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from biascore.commands import options
from biascore.errors import InputError
from biascore.models.manifest import Recipe
from biascore.models.registry import DEFAULT
from biascore.research.data import BABE
from biascore.research.training.recipes import RECIPES

if TYPE_CHECKING:
    from biascore.research.training.learners import FeatureCache

Base = Annotated[str | None, Parameter(help="A RoBERTa hub id or folder, instead of roberta-base.")]
StartFrom = Annotated[str | None, Parameter(help="The folder of a model to go on from.")]


def train(
    *,
    out: options.Out,
    recipe: Annotated[str | None, Parameter(choices=list(RECIPES))] = None,
    data: options.Data = BABE,
    base: Base = None,
    start_from: StartFrom = None,
    learning_rate: options.LearningRate | None = None,
    batch_size: options.Positive | None = None,
    epochs: options.Positive | None = None,
    bfloat16: bool = False,
    seed: options.Seed = 0,
    cache: options.Cache = None,
    device: options.Device = "auto",
) -> None:
    """Teach the default model your desk's judgements, or train one of the paper's detectors.

    A setting that is left out is the recipe's. If it is stopped, the same command goes on.

    Args:
        data: A folder of saved reviews, a labelled table, a folder with a train table, or BABE.
        recipe: One of the paper's recipes, which judge whole sentences and give no findings.
        bfloat16: Faster, on hardware that has it.
    """
    from biascore.research.data.sentences import load_dataset, load_pairs

    settings = {"epochs": epochs, "learning_rate": learning_rate, "batch_size": batch_size}
    settings["bfloat16"] = bfloat16
    if recipe is None:
        if base or cache:
            raise InputError("--base and --cache are for the paper's recipes. Give a --recipe.")
        from biascore.models.devices import pick_device
        from biascore.research.data.desk import desk_rows
        from biascore.research.training.desk import RECIPE, teach

        lesson = options.overridden(RECIPE, base=start_from or DEFAULT, seed=seed, **settings)
        teach(lesson, judged := desk_rows(data), out, pick_device(device))
        print(f"Saved the model in {out}, after {len(judged):,} of your sentences.")
        return
    chosen = options.overridden(named_recipe(recipe, base, start_from), seed=seed, **settings)
    rows = load_pairs(data, chosen.wnc_pairs, seed) if chosen.wnc_pairs else load_dataset(data)

    from biascore.research.training.detector import train_detector

    result = train_detector(chosen, rows, out, feature_cache(device, cache))
    scores = result.history[result.best_epoch - 1]
    print(
        f"Saved epoch {result.best_epoch} in {out}. On validation rows: "
        f"macro F1 {scores['macro_f1']:.3f}, AUROC {scores['auroc']:.3f}."
    )


def named_recipe(name: str, base: str | None, start_from: str | None) -> Recipe:
    if start_from and Path(start_from).is_dir():
        start_from = str(Path(start_from).resolve())  # Not a bundled namesake.
    return options.overridden(RECIPES[name], base=base, start_from=start_from)


def feature_cache(device: str, folder: Path | None) -> "FeatureCache":
    from biascore.models.devices import pick_device
    from biascore.research.training.learners import FeatureCache

    return FeatureCache(pick_device(device), folder)
