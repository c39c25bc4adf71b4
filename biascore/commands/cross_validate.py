"""`biascore cross-validate`"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from biascore.commands import options
from biascore.commands.results import print_run
from biascore.errors import InputError, complain
from biascore.models.manifest import Recipe
from biascore.models.registry import REPRODUCTIONS
from biascore.research.training.recipes import (
    BASELINE,
    FORMER_NAME,
    RECIPES,
    WORD_ADAPTER,
    encoder_recipe,
)

_NAMED = [*(name for name, recipe in RECIPES.items() if not recipe.is_first_stage), BASELINE]
_SETTINGS = ("learning_rate", "batch_size", "bfloat16")


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "cross-validate",
        help="train and score recipes, or encoders of your own, in folds",
        description="Trains afresh in every fold. If stopped, the same command resumes. Where "
        "--models has an encoder of your own, --learning-rate, --batch-size and --bfloat16 are "
        "for those alone, and the named recipes keep their settings.",
    )
    parser.add_argument(
        "--models",
        nargs="+",
        metavar="MODEL",
        default=[*REPRODUCTIONS, BASELINE],
        help="an encoder's hub id or folder, perhaps as NAME=SOURCE, or a recipe: "
        + ", ".join(name for name in _NAMED if name != FORMER_NAME),
    )
    parser.add_argument("--folds", type=options.positive, default=5)
    parser.add_argument(
        "--repeats", type=options.positive, default=1, help="5, with 2 folds, is 5x2cv"
    )
    parser.add_argument("--by-article", action="store_true", help="keep each article in one fold")
    parser.add_argument(
        "--layers",
        type=options.positive,
        help="train adapters on this many top layers of your BERT or RoBERTa, not all its weights",
    )
    parser.add_argument("--bfloat16", action="store_true", help="faster, on hardware that has it")
    options.add_training(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    if arguments.folds < 2:
        raise InputError("--folds must be at least 2: one part to train on, and one to score.")
    models = _chosen_models(arguments)

    from biascore.research.data.sentences import load_dataset
    from biascore.research.evaluation.crossval import Design, cross_validate

    design = Design(arguments.folds, arguments.repeats, arguments.by_article, arguments.seed)
    features = options.chosen_feature_cache(arguments)
    print_run(cross_validate(models, load_dataset(arguments.data), design, arguments.out, features))
    return 0


def _chosen_models(arguments: argparse.Namespace) -> dict[str, Recipe | None]:
    """The baseline has no recipe."""
    has_encoders = not set(arguments.models) <= set(_NAMED)
    if arguments.layers and not has_encoders:
        raise InputError("--layers is for an encoder of your own. Name one after --models.")
    models: dict[str, Recipe | None] = {}
    for given in dict.fromkeys(arguments.models):
        if given == BASELINE:
            models[given] = None
            continue
        recipe = _named(given, arguments) if given in _NAMED else _encoder(given, arguments)
        if not has_encoders or given not in _NAMED:
            recipe = options.with_options(recipe, arguments, *_SETTINGS)
        elif any(getattr(arguments, setting) for setting in _SETTINGS):
            # A rate that suits all of an encoder's weights would cripple a recipe's adapters.
            complain(f"{recipe.name} keeps its own learning rate and batch size.")
        if models.setdefault(recipe.name, recipe) != recipe:
            raise InputError(f"Two models are named {recipe.name}. Rename one, as NAME=SOURCE.")
    return models


def _named(name: str, arguments: argparse.Namespace) -> Recipe:
    recipe = options.chosen_recipe(name, arguments)
    # --start-from replaces a first stage. It must not give one to a recipe that has none.
    if not RECIPES[name].start_from:
        recipe = replace(recipe, start_from=None)
    # The former default's recipe must not be stored under the default model's name.
    return replace(recipe, name=WORD_ADAPTER) if name == FORMER_NAME else recipe


def _encoder(given: str, arguments: argparse.Namespace) -> Recipe:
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
    recipe = encoder_recipe(name, source, arguments.layers)
    return options.with_options(recipe, arguments, "seed", "epochs")
