"""`biascore train-rewording`"""

import argparse
from pathlib import Path

from biascore.commands import options
from biascore.errors import complain

# These served WordNet, a masked language model and Wikipedia's edits, which no fix comes from.
_RETIRED = ("data", "test", "wordnet", "rows", "base", "seed", "cache", "device")


def add_to(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "train-rewording",
        help="build the glossary of fixes",
        description="Builds the glossary and its ranker from the project's written entries and "
        "sentences, and from the training labels of the text that you give.",
    )
    parser.add_argument(
        "--texts",
        type=Path,
        nargs="+",
        default=[],
        metavar="TABLE",
        help="tables with the sentences that the project's labels refer to",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    for name in _RETIRED:
        parser.add_argument(f"--{name}", metavar="X", help="no longer has any effect")
    parser.add_argument(
        "--no-score", action="store_true", default=None, help="no longer has any effect"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from biascore.fixes.building import Example, read_written
    from biascore.fixes.context import Context
    from biascore.fixes.glossary import NO_SWAP
    from biascore.fixes.training import train, word_table
    from biascore.fixes.words import WORDS_FILE
    from biascore.research.data.findings import read_texts, with_texts, written_examples
    from biascore.text.quotations import find_quotations
    from biascore.text.spans import Span, index_at

    for name in (*_RETIRED, "no_score"):
        if getattr(arguments, name) is not None:
            flag = "--" + name.replace("_", "-")
            complain(f"{flag} no longer has any effect: fixes come from a glossary.")
    written = read_written()
    texts = (text for table in arguments.texts for text in read_texts(table))
    labelled = [row for row in with_texts(texts) if row.split == "train"]
    if not labelled:
        complain("--texts gave no labelled sentence, so the glossary will be small.")
    labelled += written_examples()
    examples = []
    for row, label in ((r, label) for r in labelled for label in r.findings or ()):
        if index_at(find_quotations(row.text), label.span) is None:
            context = Context.of(row.text, Span(0, len(row.text)), label.span)
            fix = NO_SWAP if label.fix is None else label.fix
            examples.append(Example(context, label.reason, fix, row.article or row.sentence))
    word_table().write(arguments.out / WORDS_FILE)
    fixer = train(examples, written, (row.text for row in labelled))
    fixer.write(arguments.out)
    print(
        f"Saved a glossary of {len(fixer.glossary.lines):,} rows in {arguments.out}, from "
        f"{len(labelled):,} sentences and {len(written):,} written entries."
    )
    return 0
