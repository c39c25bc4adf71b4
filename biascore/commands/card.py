"""`biascore card`"""

import argparse
from pathlib import Path

from biascore.commands import options
from biascore.errors import InputError
from biascore.models import registry
from biascore.models.manifest import is_ours


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "card", help="score a finished model on test rows, and put the scores in its card"
    )
    parser.add_argument("model", type=Path, metavar="FOLDER", help="made by `biascore train`")
    options.add_data(parser)
    parser.add_argument("--types-data", type=Path, help="as for train-types; its test rows count")
    options.add_device(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.experiments import cards
    from biascore.experiments.datasets import load_dataset
    from biascore.experiments.train_types import OWN_ROWS, read_typed

    folder = arguments.model.resolve()
    if not is_ours(folder):
        raise InputError(f"{folder} is not a model from `biascore train`. Use `biascore evaluate`.")
    detector = registry.load_detector(str(folder), device=arguments.device)
    cards.score_sentences(detector, load_dataset(arguments.data).test, folder)
    if arguments.types_data:
        types = registry.load_type_model(str(folder), device=arguments.device)
        rows = [row for row in read_typed(arguments.types_data) if row.is_test]
        if not rows:
            raise InputError(f"{arguments.types_data} has no rows whose split is 'test'. Add some.")
        cards.score_types(types, rows, folder / "test" / "types.csv")
        cards.score_types(
            types, read_typed(OWN_ROWS / "check.csv"), folder / "test" / "news-types.csv"
        )
    cards.write_card(folder)
    print(cards.scores_block(folder))
    return 0
