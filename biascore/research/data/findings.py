"""Sentences labelled with findings: the project's labels, joined to text that a user fetches."""

import bz2
import gzip
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from biascore.errors import InputError
from biascore.research.data.sentences import TEXT_COLUMNS, sentence_id
from biascore.storage.paths import ASSETS
from biascore.tables import open_table, require_column
from biascore.text.decoding import decode
from biascore.text.spans import Span

LABELS = ASSETS / "labels"
_MARKED = re.compile(r"\[([^][|]+)\|(\w+) ([12])\|([^][|]*)\]")

Split = Literal["train", "validation", "test"]


class Label(msgspec.Struct, frozen=True, array_like=True):
    start: int
    end: int
    reason: str
    strength: int  # 2 is clear, and 1 is mild.
    fix: str | None  # An empty fix deletes the phrase, and None means that no swap will do.

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Labelled(msgspec.Struct, frozen=True, omit_defaults=True):
    """A field is None where nobody judged it."""

    sentence: str  # The hash stands for the text, which is not ours to ship.
    source: str
    split: Split
    findings: tuple[Label, ...] | None = None
    types: tuple[str, ...] | None = None
    biased: int | None = None
    article: str = ""
    text: str = ""
    roles: tuple[tuple[int, int, str], ...] | None = None  # start, end, and source, cue or content
    dismissed: tuple[Span, ...] = ()  # by an editor, so surely no findings
    confirmed: tuple[Span, ...] = ()  # and surely findings, of whatever reason


def stored_labels() -> list[Labelled]:
    stored = gzip.decompress((LABELS / "findings.jsonl.gz").read_bytes())
    return msgspec.json.Decoder(Labelled).decode_lines(stored)


def with_texts(texts: Iterable[str]) -> list[Labelled]:
    """The stored labels of those sentences that are among `texts`."""
    known: Mapping[str, str] = {sentence_id(text): text for text in texts}
    rows = (row for row in stored_labels() if row.sentence in known)
    return [msgspec.structs.replace(row, text=known[row.sentence]) for row in rows]


def read_texts(source: Path, *, held_out: bool = False) -> Iterator[str]:
    """From a table with a sentence in each row, or a list of an article's `sentences`.

    `held_out` gives only the rows that a `split` column keeps from training.
    """
    table = open_table(source)
    column = require_column(table, "sentences", *TEXT_COLUMNS)
    listed = column == table.find("sentences")
    cells, split = table.frame(), table.find("split")
    if held_out:
        cells = cells[cells[split].str.strip().str.casefold() != "train"] if split else cells[:0]
    for number, cell in cells[column].items():
        try:
            yield from msgspec.json.decode(cell, type=list[str]) if listed else [cell]
        except msgspec.DecodeError as error:
            raise InputError(
                f"{table.name}, row {number}: {column!r} is not a list of sentences ({error}). "
                'Write it as ["One.", "Two."], or give one sentence a row under "text".'
            ) from error


def read_lines(source: Path) -> list[str]:
    unpack = {".bz2": bz2.decompress, ".gz": gzip.decompress}.get(source.suffix, bytes)
    lines = decode(unpack(source.read_bytes()), source.name).splitlines()
    return [line for line in lines if line.strip()]


def written_examples() -> list[Labelled]:
    files = sorted(LABELS.glob("written*.txt"), reverse=True)
    lines = (line for file in files for line in file.read_text("utf-8").splitlines())
    return [parse_marked(line) for line in lines if line and not line.startswith("#")]


def parse_marked(line: str) -> Labelled:
    """Reads `The mayor [slammed|attribution 2|criticized] them. ## political`."""
    marked, _, types = line.partition(" ## ")
    labels = []
    for found in _MARKED.finditer(marked):
        start = len(_MARKED.sub(r"\1", marked[: found.start()]))
        phrase, reason, strength, fix = found.groups()
        labels.append(
            Label(start, start + len(phrase), reason, int(strength), None if fix == "-" else fix)
        )
    text = _MARKED.sub(r"\1", marked)
    kinds = tuple((types or "none").split("+")) if labels else None
    return Labelled(sentence_id(text), "written", "train", tuple(labels), kinds, text=text)


def match(labels: Sequence[Span], found: Sequence[Span]) -> dict[int, int]:
    """The index of the found span that overlaps each label, where each is used only once."""
    pairs: dict[int, int] = {}
    for index, label in enumerate(labels):
        free = (
            i for i, span in enumerate(found) if i not in pairs.values() and span.overlaps(label)
        )
        if (partner := next(free, None)) is not None:
            pairs[index] = partner
    return pairs
