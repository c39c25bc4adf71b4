"""`biascore train-findings`"""

import argparse
from pathlib import Path

from biascore.commands import options
from biascore.models.manifest import FindingsRecipe

_SETTINGS = ("base", "layers", "epochs", "learning_rate", "bfloat16", "seed")


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "train-findings",
        help="train a model like the default one, which gives findings",
        description="Joins the project's labels to the text that you give, and trains on them. "
        "If it is stopped, the same command goes on where it was.",
    )
    parser.add_argument(
        "--articles", type=Path, required=True, help="a table of the labelled articles' sentences"
    )
    options.add_data(parser)
    parser.add_argument("--weak-data", help="sentences with a model's verdicts, as in Anno-lexical")
    parser.add_argument("--types-data", type=Path, help="as for train-types")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--base", help="a BERT hub id or folder, instead of e5-small-v2")
    parser.add_argument("--layers", type=options.positive, help="how many of its layers to keep")
    parser.add_argument("--epochs", type=options.positive)
    parser.add_argument("--learning-rate", type=options.learning_rate)
    parser.add_argument("--bfloat16", action="store_true", help="faster, on hardware that has it")
    parser.add_argument("--seed", type=options.seed, default=0)
    options.add_device(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.models.devices import pick_device
    from biascore.research.data.findings import read_texts
    from biascore.research.data.mixture import training_mixture
    from biascore.research.data.sentences import load_dataset
    from biascore.research.data.types import read_typed
    from biascore.research.training.findings_folder import train_findings

    recipe = options.with_options(FindingsRecipe(), arguments, *_SETTINGS)
    rows = training_mixture(
        read_texts(arguments.articles),
        load_dataset(arguments.data),
        load_dataset(arguments.weak_data).train if arguments.weak_data else (),
        read_typed(arguments.types_data) if arguments.types_data else (),
        recipe.seed,
    )
    manifest = train_findings(recipe, rows, arguments.out, pick_device(arguments.device))
    scores = (f"{name.replace('_', ' ')} {s:.3f}" for name, s in manifest.validation[-1].items())
    print(f"Saved the model in {arguments.out}. On validation rows: {', '.join(scores)}.")
    return 0
