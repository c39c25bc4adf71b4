"""`biascore evaluate`"""

import argparse
from pathlib import Path

from biascore.commands import options
from biascore.commands.results import print_run
from biascore.models.registry import DEFAULT


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "evaluate",
        help="score fixed models on labelled rows",
        description="Scores the test rows of a data set with a split, and otherwise every row.",
    )
    parser.add_argument(
        "--models",
        nargs="+",
        default=[DEFAULT],
        metavar="MODEL",
        help="names, hub ids or folders",
    )
    options.add_data(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    parser.add_argument(
        "--paper-protocol",
        action="store_true",
        help="as the authors' notebook does: five folds of all rows, training rows included",
    )
    parser.add_argument("--threshold", type=options.probability, help="instead of each model's own")
    options.add_cache(parser)
    options.add_device(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.research.data.sentences import load_dataset

    data = load_dataset(arguments.data)

    from biascore.research.evaluation.evaluate import evaluate

    keys = ("paper_protocol", "threshold", "device", "cache")
    chosen = {key: getattr(arguments, key) for key in keys}
    print_run(evaluate(arguments.models, data, arguments.out, **chosen))
    return 0
