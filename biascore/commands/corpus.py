"""`biascore corpus`"""

import argparse
from functools import partial
from itertools import islice
from pathlib import Path

from biascore.commands import options
from biascore.errors import complain

_LISTED = 10
_FORMAT_1_NOTES = {  # This is keyed by whether the run had finished.
    True: "was scored by an earlier release, which kept no findings and no record of the model's "
    "weights. It is left as it is. To score with today's model, choose another folder for --out.",
    False: "was begun by an earlier release, whose batches have no findings. To finish it, every "
    "article is scored afresh.",
}


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "corpus",
        help="score a whole collection of articles",
        description="If it is stopped, the same command goes on where it was.",
    )
    parser.add_argument(
        "input",
        type=Path,
        metavar="INPUT",
        help="a folder of documents, or a CSV, TSV, XLSX, JSON Lines or Parquet table",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--text-column", metavar="NAME", help="the column that holds the articles")
    parser.add_argument("--format", choices=("csv", "parquet"), default="csv")
    parser.add_argument(
        "--ray", nargs="?", const="local", metavar="ADDRESS", help="run on Ray: local, or a cluster"
    )
    parser.add_argument(
        "--workers", type=options.positive, default=2, help="with --ray (default: 2)"
    )
    options.add_models(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.research.collections.collection import output_table
    from biascore.research.collections.folder import read_settings
    from biascore.research.collections.inputs import open_source
    from biascore.research.collections.job import Models, score_collection, score_here
    from biascore.research.collections.on_ray import score_on_ray
    from biascore.tables import open_table

    out, suffix = arguments.out, arguments.format
    source = open_source(arguments.input, text_column=arguments.text_column, skip=out)
    for note in source.notes:
        complain(note)
    if kind := output_table(source.columns):
        complain(
            f"{source.name} is the table of {kind} from an earlier run. "
            "Each of its rows is scored afresh, as an article."
        )
    engine = partial(score_here, device=arguments.device)
    if arguments.ray:
        engine = partial(
            score_on_ray, address=arguments.ray, workers=arguments.workers, device=arguments.device
        )
    models = Models(arguments.detector, arguments.types, arguments.threshold)
    if (earlier := read_settings(out)) and not earlier.weights:
        complain(f"{out} {_FORMAT_1_NOTES[earlier.finished]}")
    settings = score_collection(source, out, models=models, file_format=suffix, engine=engine)
    rows = settings.rows
    found = f", {rows['findings']:,} findings" if rows.get("findings") else ""
    files = ", ".join(settings.file_of(table) for table in rows if table != "problems")
    print(
        f"{arguments.detector} scored {rows['articles'] - rows['problems']:,} of "
        f"{rows['articles']:,} articles, from the column {source.text_column!r}: "
        f"{rows['sentences']:,} sentences{found}. In {out}, see {files}."
    )
    if rows["problems"]:
        complain(f"{rows['problems']:,} could not be scored; all are in problems.{suffix}.")
        for row in islice(open_table(out / f"problems.{suffix}").rows(), _LISTED):
            complain(f"{row.cells['where']}: {row.cells['problem']}")
    return 0
