"""`biascore train-rewording`"""

import argparse
from pathlib import Path

from biascore.commands import options
from biascore.errors import InputError
from biascore.experiments.recipes import BASE, BASE_REVISION


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "train-rewording",
        help="train the ranker of calmer wordings",
        description="Learn which edits editors make, from pairs of biased and neutral sentences.",
    )
    parser.add_argument(
        "--data", type=Path, required=True, help="a table with 'biased' and 'neutral' columns"
    )
    parser.add_argument(
        "--wordnet", type=Path, required=True, metavar="FOLDER", help="WordNet 3.0's database"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    parser.add_argument(
        "--test", type=Path, help="pairs to keep out of training, and to measure on"
    )
    parser.add_argument("--no-score", action="store_true", help="do not measure on --test yet")
    parser.add_argument(
        "--rows", type=options.positive, default=4000, help="one-word edits for the ranker"
    )
    parser.add_argument("--base", default=BASE, help="a RoBERTa hub id or folder")
    parser.add_argument("--seed", type=options.seed, default=0)
    parser.add_argument(
        "--cache", type=Path, metavar="FOLDER", help="keep the base's output for next time"
    )
    options.add_device(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.explain.rewording.wordnet import check_folder

    check_folder(arguments.wordnet)

    from biascore.experiments import train_rewording as training
    from biascore.models.devices import pick_device

    pairs = training.read_pairs(arguments.data)
    test = training.read_pairs(arguments.test) if arguments.test else []
    if arguments.test and not test:
        raise InputError(f"{arguments.test} has no pairs. Add some under its header.")
    settings = training.Settings(
        arguments.base,
        BASE_REVISION if arguments.base == BASE else None,
        arguments.rows,
        arguments.seed,
        pick_device(arguments.device),
        arguments.cache,
    )
    out = arguments.out
    shares = training.train_rewording(pairs, arguments.wordnet, out, settings, held_out=test)
    print(f"Saved in {out}. The editor's edit is among the first three:")
    _show("validation", shares)
    if test and not arguments.no_score:
        _show("test", training.measure_ranking(test, out, settings))
    return 0


def _show(rows: str, shares: dict[str, float]) -> None:
    figures = (f"{name.replace('_', ' ')} {share:.1%}" for name, share in shares.items())
    print(f"  {rows}: {', '.join(figures)}")
