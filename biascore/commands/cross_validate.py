"""`biascore cross-validate`"""

import re
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from biascore.commands import options
from biascore.commands.results import print_run
from biascore.commands.train import Base, StartFrom, feature_cache, named_recipe
from biascore.errors import InputError, complain
from biascore.models.manifest import Recipe
from biascore.models.registry import REPRODUCTIONS
from biascore.research.data import BABE
from biascore.research.training.recipes import BASELINE, RECIPES, encoder_recipe

_NAMED = [*(name for name, recipe in RECIPES.items() if not recipe.wnc_pairs), BASELINE]
_MODELS = Parameter(
    help=f"An encoder's hub id or folder, perhaps as NAME=SOURCE, or a recipe: {', '.join(_NAMED)}."
)


def cross_validate(
    *,
    out: options.Out,
    models: Annotated[tuple[str, ...], options.SEVERAL, _MODELS] = (*REPRODUCTIONS, BASELINE),
    data: options.Data = BABE,
    folds: options.Positive = 5,
    repeats: options.Positive = 1,
    by_article: bool = False,
    layers: options.Positive | None = None,
    bfloat16: bool = False,
    base: Base = None,
    start_from: StartFrom = None,
    learning_rate: options.LearningRate | None = None,
    batch_size: options.Positive | None = None,
    epochs: options.Positive | None = None,
    seed: options.Seed = 0,
    cache: options.Cache = None,
    device: options.Device = "auto",
) -> None:
    """Train and score recipes, or encoders of your own, in folds.

    It trains afresh in every fold. If it is stopped, the same command goes on where it was. Where
    --models has an encoder of your own, --learning-rate, --batch-size and --bfloat16 are for those
    alone, and the named recipes keep their settings.

    Args:
        repeats: 5, with 2 folds, is 5x2cv.
        by_article: Keep each article in one fold.
        layers: Train adapters on this many top layers of your BERT or RoBERTa, not all its weights.
        bfloat16: Faster, on hardware that has it.
    """
    if folds < 2:
        raise InputError("--folds must be at least 2: one part to train on, and one to score.")
    has_encoders = not set(models) <= set(_NAMED)
    if layers and not has_encoders:
        raise InputError("--layers is for an encoder of your own. Name one after --models.")
    settings = {"learning_rate": learning_rate, "batch_size": batch_size, "bfloat16": bfloat16}
    recipes: dict[str, Recipe | None] = {}
    for given in dict.fromkeys(models):
        if given == BASELINE:
            recipes[given] = None
            continue
        recipe = _named(given, base, start_from) if given in _NAMED else _encoder(given, layers)
        recipe = options.overridden(recipe, seed=seed, epochs=epochs)
        if not has_encoders or given not in _NAMED:
            recipe = options.overridden(recipe, **settings)
        elif any(settings.values()):
            # A rate that suits all of an encoder's weights would cripple a recipe's adapters.
            complain(f"{recipe.name} keeps its own learning rate and batch size.")
        if recipes.setdefault(recipe.name, recipe) != recipe:
            raise InputError(f"Two models are named {recipe.name}. Rename one, as NAME=SOURCE.")

    from biascore.research.data.sentences import load_dataset
    from biascore.research.evaluation import crossval

    design = crossval.Design(folds, repeats, by_article, seed)
    features = feature_cache(device, cache)
    print_run(crossval.cross_validate(recipes, load_dataset(data), design, out, features))


def _named(name: str, base: str | None, start_from: str | None) -> Recipe:
    # --start-from replaces a first stage. It must not give one to a recipe that has none.
    return named_recipe(name, base, start_from if RECIPES[name].start_from else None)


def _encoder(given: str, layers: int | None) -> Recipe:
    name, source = given, given
    if "=" in given and not Path(given).is_dir():
        name, source = (part.strip() for part in given.split("=", 1))
    if not name or name in _NAMED:
        raise InputError(f"{given!r} needs a name before the = that is not one of our recipes'.")
    if source and (folder := Path(source).expanduser()).is_dir():
        source = str(folder)
    elif not re.fullmatch(r"\w[\w.-]*/[\w.-]+", source):
        raise InputError(
            f"There is no model {source!r} to train. Give a folder, a hub id such as "
            f"google-bert/bert-base-uncased, or one of {', '.join(_NAMED)}."
        )
    return encoder_recipe(name, source, layers)
