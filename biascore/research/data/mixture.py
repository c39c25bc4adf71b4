"""Everything that the findings model learns from, as one list of labelled sentences."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from biascore.research.data.attributions import attribution_rows
from biascore.research.data.findings import Labelled, Split, with_texts, written_examples
from biascore.research.data.sentences import Dataset, Example, sentence_id, wording_id
from biascore.research.data.splits import hold_out
from biascore.research.data.types import OWN_ROWS, Typed, read_typed

_VALIDATION_SHARE = 0.1


def training_mixture(
    articles: Iterable[str],
    verdicts: Dataset,
    *,
    weak_verdicts: Sequence[Example] = (),
    typed: Sequence[Typed] = (),
    attributions: Path | None = None,
    sampled: Iterable[str] = (),
    unlabelled: Iterable[str] = (),
    held_out: Iterable[str] = (),
    seed: int = 0,
) -> list[Labelled]:
    """Training and validation rows. None repeats a test row, and no training row a validation row.

    `verdicts` are people's, as in BABE. `weak_verdicts` are a model's, and count only on the
    sentences whose findings we have labelled, as do the `sampled` ones. Nothing is trained on a
    `held_out` sentence.
    """
    training, validation = hold_out(verdicts.trainable(), _VALIDATION_SHARE, seed)
    weak = {example.text: example.label for example in weak_verdicts}
    judged = (row.text for row in (*training, *validation))
    labelled = with_texts([*articles, *sampled, *weak, *judged])
    rows = {row.text: replace(row, biased=weak.get(row.text)) for row in labelled}
    tested = {wording_id(example.text) for example in verdicts.test}
    tested |= {wording_id(entry.text) for entry in typed if entry.is_test}
    tested |= {wording_id(row.text) for row in labelled if row.split == "test"}

    parts: dict[Split, list[Example]] = {"train": training, "validation": validation}
    for split, examples in parts.items():
        for text, label in ((example.text, example.label) for example in examples):
            row = rows.get(text) or Labelled(sentence_id(text), "babe", split, text=text)
            rows[text] = replace(row, source="babe", split=split, biased=label)
    for entry in (*typed, *read_typed(OWN_ROWS / "news.csv")):
        row = Labelled(sentence_id(entry.text), "types", "train", None, entry.types)
        rows.setdefault(entry.text, replace(row, text=entry.text))
    rows |= {row.text: row for row in written_examples()}

    unseen = tested | set(map(wording_id, held_out))
    unseen |= {wording_id(row.text) for row in rows.values() if row.split == "validation"}
    for row in attribution_rows(attributions, unseen) if attributions else ():
        rows[row.text] = replace(rows.get(row.text, row), roles=row.roles)
    for text in unlabelled:
        rows.setdefault(text, Labelled(sentence_id(text), "unlabelled", "train", text=text))
    return [
        row
        for row in rows.values()
        if wording_id(row.text) not in (tested if row.split == "validation" else unseen)
    ]
