"""`biascore train`"""

import argparse

from biascore.commands import options
from biascore.research.training.recipes import RECIPES, WORD_ADAPTER


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "train",
        help="train a detector on sentences labelled biased or not",
        description="Train a detector. If it is stopped, the same command goes on where it was.",
    )
    parser.add_argument("--recipe", choices=RECIPES, default=WORD_ADAPTER)
    options.add_training(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.research.data.sentences import load_dataset, load_pairs, load_sample

    recipe = options.chosen_recipe(arguments.recipe, arguments)
    recipe = options.with_options(recipe, arguments, "learning_rate", "batch_size")
    if recipe.wnc_pairs:
        data = load_pairs(arguments.data, recipe.wnc_pairs, recipe.seed)
    elif recipe.sample_rows:
        data = load_sample(arguments.data, recipe.sample_rows, recipe.seed, short_first=True)
    else:
        data = load_dataset(arguments.data)

    from biascore.research.training.detector import train_detector

    result = train_detector(recipe, data, arguments.out, options.chosen_feature_cache(arguments))
    scores = result.history[result.best_epoch - 1]
    print(
        f"Saved epoch {result.best_epoch} in {arguments.out}. On validation rows: "
        f"macro F1 {scores['macro_f1']:.3f}, AUROC {scores['auroc']:.3f}."
    )
    return 0
