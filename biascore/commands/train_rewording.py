"""`biascore train-rewording`"""

from pathlib import Path
from typing import Annotated

from biascore.commands import options
from biascore.errors import complain


def train_rewording(
    *, out: options.Out, texts: Annotated[tuple[Path, ...], options.SEVERAL] = ()
) -> None:
    """Build the glossary of fixes.

    It builds the glossary and its ranker from the project's written entries and sentences, and from
    the training labels of the text that you give.

    Args:
        texts: Tables with the sentences that the project's labels refer to.
    """
    from biascore.fixes.building import Example, read_written
    from biascore.fixes.context import Context
    from biascore.fixes.glossary import NO_SWAP
    from biascore.fixes.training import train, word_table
    from biascore.fixes.words import WORDS_FILE
    from biascore.research.data.findings import read_texts, with_texts, written_examples
    from biascore.text.quotations import find_quotations
    from biascore.text.spans import Span, index_at

    written = read_written()
    sentences = (text for table in texts for text in read_texts(table))
    labelled = [row for row in with_texts(sentences) if row.split == "train"]
    if not labelled:
        complain("--texts gave no labelled sentence, so the glossary will be small.")
    labelled += written_examples()
    examples = []
    for row, label in ((r, label) for r in labelled for label in r.findings or ()):
        if index_at(find_quotations(row.text), label.span) is None:
            context = Context.of(row.text, Span(0, len(row.text)), label.span)
            fix = NO_SWAP if label.fix is None else label.fix
            examples.append(Example(context, label.reason, fix, row.article or row.sentence))
    word_table().write(out / WORDS_FILE)
    fixer = train(examples, written, (row.text for row in labelled))
    fixer.write(out)
    print(
        f"Saved a glossary of {len(fixer.glossary.lines):,} rows in {out}, from "
        f"{len(labelled):,} sentences and {len(written):,} written entries."
    )
