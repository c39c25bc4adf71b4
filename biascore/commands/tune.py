"""`biascore tune`"""

import argparse
from pathlib import Path

from biascore.commands import options
from biascore.errors import InputError
from biascore.models import registry
from biascore.models.manifest import is_ours, read_manifest, write_manifest


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "tune", help="make a trained model quick on a CPU, and pick its default threshold"
    )
    parser.add_argument("model", type=Path, metavar="FOLDER", help="made by `biascore train`")
    parser.add_argument("--speed-data", help="labelled sentences like those that it will read")
    parser.add_argument(
        "--news-data",
        type=Path,
        help="labelled whole articles; the `tune` split sets the threshold",
    )
    parser.add_argument("--seed", type=options.seed, default=0)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.experiments import quick_path
    from biascore.experiments.calibration import best_threshold
    from biascore.experiments.datasets import load_sample
    from biascore.experiments.news import read_news
    from biascore.experiments.scoring import with_probabilities

    folder = arguments.model.resolve()
    if not is_ours(folder):
        raise InputError(f"{folder} is not a model from `biascore train`. Give such a folder.")
    if not arguments.speed_data and not arguments.news_data:
        raise InputError("There is nothing to tune on. Give --speed-data, --news-data or both.")
    news = read_news(arguments.news_data, "tune") if arguments.news_data else None
    if news is not None and news["label"].nunique() < 2:
        raise InputError(f"{arguments.news_data} needs biased and unbiased sentences. Add some.")
    if arguments.speed_data:
        sample = load_sample(arguments.speed_data, quick_path.SENTENCES, arguments.seed)
        quick_path.add_quick_path(folder, sample)
        print(f"Saved the quick path in {arguments.model}.")
    if news is not None:
        scored = with_probabilities(registry.load_detector(str(folder), device="cpu"), news)
        threshold = best_threshold(scored)
        source = {"name": arguments.news_data.name, "rows": len(news)}
        write_manifest(
            folder, read_manifest(folder) | {"threshold": threshold, "threshold_data": source}
        )
        print(f"The default threshold is now {threshold:.2f}.")
    return 0
