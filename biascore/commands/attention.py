"""`biascore attention` and `biascore attention-study`"""

import argparse
import json
import sys
from pathlib import Path

from biascore.commands import options
from biascore.errors import InputError
from biascore.models.registry import REPRODUCTIONS, load_detector


def add_to(commands: options.Commands) -> None:
    view = commands.add_parser("attention", help="compare two models' attention on a sentence")
    view.add_argument("sentence", metavar="SENTENCE")
    view.add_argument("--format", choices=("text", "json", "csv"), default="text")
    view.add_argument("--pieces", action="store_true", help="word pieces instead of whole words")
    view.add_argument("--special", action="store_true", help="show the special tokens too")
    view.set_defaults(run=show)

    study = commands.add_parser(
        "attention-study",
        help="measure how well attention finds the words that experts marked",
        description="If it is stopped, the same command goes on where it was.",
    )
    options.add_data(study)
    study.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    study.add_argument("--sentences", type=options.positive, default=200)
    study.add_argument("--seed", type=options.seed, default=0)
    study.set_defaults(run=measure)

    for parser in (view, study):
        parser.add_argument(
            "--models",
            nargs=2,
            default=REPRODUCTIONS,
            metavar="MODEL",
            help="names, hub ids or folders",
        )
        options.add_device(parser)


def show(arguments: argparse.Namespace) -> int:
    from biascore.explain.attention import attend, check_sentence, units_of
    from biascore.research.figures.attention import paper_view, strips_table
    from biascore.research.figures.tables import formatted
    from biascore.tables.export import to_csv

    check_sentence(arguments.sentence)
    models = [load_detector(name, device=arguments.device) for name in arguments.models]
    maps = [attend(model, arguments.sentence) for model in models]
    units = units_of(maps, pieces=arguments.pieces, special=arguments.special)
    table = strips_table(units, paper_view(maps, units))
    if arguments.format == "json":
        entries = [
            {
                "name": one.model,
                "revision": model.revision or None,
                "probability": one.probability,
                "biased": one.biased,
                "words": [
                    {"text": label, "attention": weight}
                    for label, weight in zip(units.labels, one.strip(units).tolist(), strict=True)
                ],
            }
            for one, model in zip(maps, models, strict=True)
        ]
        print(json.dumps({"format": 1, "models": entries}))
    elif arguments.format == "csv":
        sys.stdout.buffer.write(to_csv(table))
    else:
        for one in maps:
            print(f"{one.model}: {one.verdict}")
        print("\nAttention from the first token, in the last layer, as the mean of heads:")
        print(formatted(table).to_string(index=False))
    return 0


def measure(arguments: argparse.Namespace) -> int:
    from biascore.research.data.sentences import load_dataset
    from biascore.research.evaluation.rank_words import run_study

    if len(set(arguments.models)) < 2:
        raise InputError("The study compares two models. Name two different ones.")
    data = load_dataset(arguments.data)
    models = [load_detector(name, device=arguments.device) for name in arguments.models]
    study = run_study(
        models, data, arguments.out, sentences=arguments.sentences, seed=arguments.seed
    )
    print(study.table().to_string(index=False), study.finding(), study.convergence(), sep="\n")
    return 0
