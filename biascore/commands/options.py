"""Options that several commands share."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from biascore.errors import complain
from biascore.models.manifest import BASE, FindingsRecipe, Recipe
from biascore.models.registry import DEFAULT
from biascore.research.data import BABE
from biascore.research.training.recipes import FORMER_NAME, NEWS_STAGE, RECIPES, WORD_ADAPTER
from biascore.style import PACKS, Style, read_rules

if TYPE_CHECKING:
    from biascore.research.training.learners import FeatureCache

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
AnyRecipe = TypeVar("AnyRecipe", Recipe, FindingsRecipe)


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number above 0")
    return int(value)


def seed(value: str) -> int:
    if not value.isdecimal() or int(value) >= 2**31:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number from 0 to {2**31 - 1}")
    return int(value)


def probability(value: str) -> float:
    if not 0 <= float(value) <= 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not between 0 and 1")
    return float(value)


def share(value: str) -> float:
    number = float(value[:-1]) / 100 if value.endswith("%") else float(value)
    if not 0 <= number <= 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a share, such as 0.1 or 10%")
    return number


def learning_rate(value: str) -> float:
    if not 0 < float(value) <= 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a learning rate, such as 2e-5")
    return float(value)


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", default="auto", help="auto (the default), cuda, mps or cpu")


def add_models(parser: argparse.ArgumentParser, *, threshold: bool = True) -> None:
    for option, job in (("--detector", "finds bias"), ("--types", "names its type")):
        parser.add_argument(
            option, default=DEFAULT, metavar="MODEL", help=f"name, hub id or folder that {job}"
        )
    if threshold:
        parser.add_argument(
            "--threshold", type=probability, help="flag at this probability or above"
        )
    add_device(parser)


def add_style(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--style",
        "--allow",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="your desk's table of term, status, replacement and note, or a list of allowed terms",
    )
    parser.add_argument(
        "--no-pack",
        action="append",
        default=[],
        choices=[*PACKS, "all"],
        metavar="PACK",
        help=f"switch off a bundled pack of rules; may be repeated: {', '.join(PACKS)} or all",
    )


def chosen_style(arguments: argparse.Namespace) -> Style:
    rules = [rule for file in arguments.style for rule in read_rules(file.read_bytes(), file.name)]
    return Style(tuple(rules), tuple(PACKS if "all" in arguments.no_pack else arguments.no_pack))


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        default=BABE,
        help="a labelled table, or a folder with train and test tables (default: BABE on the hub)",
    )


def add_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cache", type=Path, metavar="FOLDER", help="keep the frozen layers' output for next time"
    )


def add_fitting(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=seed, default=0)
    parser.add_argument("--epochs", type=positive, help="instead of the recipe's")
    add_cache(parser)
    add_device(parser)


def add_training(parser: argparse.ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--base", help="a RoBERTa hub id or folder, instead of roberta-base")
    parser.add_argument("--start-from", metavar="FOLDER", help="a first stage to go on from")
    parser.add_argument("--learning-rate", type=learning_rate, help="instead of the recipe's")
    parser.add_argument("--batch-size", type=positive, help="instead of the recipe's")
    add_fitting(parser)


def with_options(recipe: AnyRecipe, arguments: argparse.Namespace, *names: str) -> AnyRecipe:
    given = {name: getattr(arguments, name) for name in names}
    return replace(recipe, **{name: value for name, value in given.items() if value is not None})


def chosen_recipe(name: str, arguments: argparse.Namespace) -> Recipe:
    if name == FORMER_NAME:
        complain(
            f"The recipe {name} is now called {WORD_ADAPTER}. "
            "The default model comes from `biascore train-findings`."
        )
    recipe = with_options(RECIPES[name], arguments, "seed", "epochs", "base", "start_from")
    if arguments.start_from and (stage := Path(arguments.start_from)).is_dir():
        recipe = replace(recipe, start_from=str(stage.resolve()))  # Not a bundled namesake.
    if recipe.start_from == NEWS_STAGE and recipe.base != BASE:
        complain(f"{NEWS_STAGE} belongs to {BASE}, so {name} starts without it.")
        return replace(recipe, start_from=None)
    return recipe


def chosen_feature_cache(arguments: argparse.Namespace) -> "FeatureCache":
    from biascore.models.devices import pick_device
    from biascore.research.training.learners import FeatureCache

    return FeatureCache(pick_device(arguments.device), arguments.cache)
