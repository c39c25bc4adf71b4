"""`biascore train-types`"""

import argparse
from pathlib import Path

from biascore.commands import options


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser("train-types", help="add a bias-type head to a trained model")
    parser.add_argument("model", type=Path, metavar="FOLDER", help="made by `biascore train`")
    parser.add_argument(
        "--data",
        type=Path,
        required=True,
        help="a table with text, types and perhaps split columns, or a folder of such CSV files",
    )
    parser.add_argument("--babe", metavar="DATA", help="BABE, to add the rows that we gave types")
    options.add_fitting(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.research.data.sentences import load_dataset
    from biascore.research.data.types import own_rows, read_typed
    from biascore.research.training.type_head import EPOCHS, train_types

    babe = load_dataset(arguments.babe).trainable() if arguments.babe else []
    scores = train_types(
        arguments.model,
        read_typed(arguments.data) + own_rows(babe),
        options.chosen_feature_cache(arguments),
        seed=arguments.seed,
        epochs=arguments.epochs or EPOCHS,
    )
    by_source = ", ".join(f"{source} {score:.3f}" for source, score in scores.items())
    print(f"Saved the type head in {arguments.model}. Validation macro F1: {by_source}.")
    return 0
