"""Labelled sentences: BABE from the hub, a folder or a file, WNC pairs, or a user's own table."""

import ast
import hashlib
import math
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from biascore.errors import InputError, complain
from biascore.research.data import BABE
from biascore.tables import Table, open_table, require_column
from biascore.text.spans import Span

TEXT_COLUMNS = ("text", "sentence")
LABEL_COLUMNS = ("label", "label_bias", "biased")
_BIASED = re.compile(r"1([.,]0+)?(e\+0+)?|biased|true|yes", re.IGNORECASE)
_UNBIASED = re.compile(
    r"0([.,]0+)?(e\+0+)?|(non|not|un)[-_ ]?biased|neutral|false|no", re.IGNORECASE
)
_SIDES = ("", "left", "center", "centre", "right")
_SHORT_PAIR_WORDS = 30


def sentence_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def wording_id(text: str) -> str:
    """The same for texts that differ only in case, spacing and punctuation."""
    return sentence_id(re.sub(r"[\W_]+", "", text.casefold()))


@dataclass(frozen=True)
class Example:
    text: str
    label: int
    words: tuple[str, ...] | None = None  # The loaded words, or None if unknown.
    article: str = ""
    outlet: str = ""
    topic: str = ""
    leaning: str = ""
    # The table's other cells, by column; never shown to a model.
    further: tuple[tuple[str, str], ...] = field(default=(), repr=False, compare=False)

    @property
    def loaded(self) -> list[Span]:
        """Every place where one of `words` stands."""
        patterns = (rf"(?i)(?<!\w){re.escape(word)}(?!\w)" for word in self.words or ())
        return sorted({Span(*at.span()) for one in patterns for at in re.finditer(one, self.text)})

    def marks(self, spans: Sequence[Span | None]) -> list[float]:
        """For each span, 1 inside a loaded word, 0 outside, and NaN when that is unknown."""
        if self.words is None:
            return [math.nan] * len(spans)
        loaded = self.loaded
        return [float(any(map(span.overlaps, loaded))) if span else math.nan for span in spans]


@dataclass(frozen=True)
class Dataset:
    name: str
    train: tuple[Example, ...]
    test: tuple[Example, ...] = ()  # It is empty if the source has no split.

    @property
    def rows(self) -> tuple[Example, ...]:
        return self.train + self.test

    @property
    def fingerprint(self) -> str:
        return sentence_id(repr([(row.text, row.label) for row in self.rows]))

    def trainable(self) -> list[Example]:
        """The training rows, less any that repeat a test row."""
        tested = {wording_id(row.text) for row in self.test}
        return [row for row in self.train if wording_id(row.text) not in tested]


def load_dataset(source: str) -> Dataset:
    """A table, a folder with `train` and `test` tables, or BABE's hub id."""
    path = Path(source)
    if path.is_dir():
        return Dataset(path.resolve().name, _read_split(path, "train"), _read_split(path, "test"))
    if source.casefold() == BABE.casefold():
        from biascore.models.hub import fetch

        files = [f"data/{split}-00000-of-00001.parquet" for split in ("train", "test")]
        train, test = (read_examples(open_table(f)) for f in fetch(BABE, files, kind="dataset"))
        return Dataset(BABE, train, test)
    return Dataset(path.name, read_examples(open_table(path)))


def _read_split(folder: Path, split: str) -> tuple[Example, ...]:
    files = [
        file
        for file in sorted([*folder.glob("*"), *folder.glob("data/*")])
        if re.match(rf"{split}(-\d+-of-\d+)?\.", file.name, re.IGNORECASE)
    ]
    if not files and split == "train":
        raise InputError(f"{folder} has no train.csv or train.parquet. Name the table itself.")
    if len({file.suffix for file in files}) > 1:
        raise InputError(f"{folder} has its {split} rows in several formats. Keep one.")
    return tuple(row for file in files for row in read_examples(open_table(file)))


def parse_label(value: str, where: str) -> int:
    for label, spelling in enumerate((_UNBIASED, _BIASED)):
        if spelling.fullmatch(value.strip()):
            return label
    raise InputError(f"{where}: {value!r} is not a label. Use 1 for biased and 0 for unbiased.")


def parse_text(value: str, where: str) -> str:
    if not value.strip():
        raise InputError(f"{where} has no text. Fill it in, or delete the row.")
    return value


def parse_split(value: str, where: str, choices: Sequence[str]) -> str:
    """Strict, since a misspelt test row would be left out or trained on."""
    if (split := value.strip().casefold()) not in choices:
        raise InputError(f"{where}: {value!r} is not a split. Use {' or '.join(choices)}.")
    return split


def read_examples(table: Table) -> tuple[Example, ...]:
    text, label = require_column(table, *TEXT_COLUMNS), require_column(table, *LABEL_COLUMNS)
    words, cells = table.find("biased_words"), table.frame()
    facts = {
        "article": table.find("article", "news_link", "url"),
        "outlet": table.find("outlet"),
        "topic": table.find("topic"),
        "leaning": table.find("leaning"),
    }
    # BABE calls the leaning `type`, but another table may mean anything by that.
    if (kind := table.find("type")) and cells[kind].str.strip().str.casefold().isin(_SIDES).all():
        facts["leaning"] = facts["leaning"] or kind
    taken = (text, label, words, facts["outlet"], facts["topic"], facts["leaning"])
    further = [column for column in cells if column not in taken]
    examples, undecided = [], 0
    for number, row in cells.to_dict("index").items():
        where = f"{table.name}, row {number}"
        if row[label].strip().casefold() == "no agreement":
            undecided += 1
            continue
        examples.append(
            Example(
                parse_text(row[text], where),
                parse_label(row[label], where),
                _parse_words(row[words], where) if words else None,
                **{fact: row[column].strip() for fact, column in facts.items() if column},
                further=tuple((column, row[column]) for column in further),
            )
        )
    if undecided:
        complain(f"{table.name}: left out {undecided} labelled 'No agreement'.")
    if not examples:
        raise InputError(f"{table.name} has no labelled rows. Add some under its header.")
    return tuple(examples)


def _parse_words(cell: str, where: str) -> tuple[str, ...] | None:
    if not cell.strip():
        return None
    try:
        words = ast.literal_eval(cell.strip()) if "[" in cell else re.split("[,;|]", cell)
        return tuple(word.strip() for word in words if word.strip())
    except (ValueError, SyntaxError, AttributeError, TypeError) as error:
        raise InputError(
            f"{where}: cannot read the loaded words {cell!r}. Write them as ['one', 'two']."
        ) from error


def load_pairs(source: str, count: int, seed: int) -> Dataset:
    """`count` biased and neutralised pairs; short ones first, since they cost less to train on."""
    table = open_table(Path(source))
    columns = [require_column(table, "biased"), require_column(table, "neutral")]
    pairs = table.frame()[columns].to_numpy().tolist()
    random.Random(seed).shuffle(pairs)
    pairs.sort(key=lambda pair: max(len(text.split()) for text in pair) > _SHORT_PAIR_WORDS)
    examples = [
        Example(text, label, article=str(index))
        for index, pair in enumerate(pairs[:count])
        for text, label in zip(pair, (1, 0), strict=True)
    ]
    return Dataset(table.name, tuple(examples))
