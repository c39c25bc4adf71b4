"""Sentences labelled with their bias types."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from biascore.errors import InputError
from biascore.report.bias_types import TYPE_LABELS
from biascore.research.data.sentences import TEXT_COLUMNS, parse_split, parse_text
from biascore.storage.paths import ASSETS
from biascore.tables import open_table, require_column

OWN_ROWS = ASSETS / "types"


@dataclass(frozen=True)
class Typed:
    text: str
    types: tuple[str, ...]  # The main one is first.
    source: str
    is_test: bool = False


def read_typed(source: Path) -> list[Typed]:
    """A table, or a folder of CSV files, with `text`, `types` and perhaps `split`."""
    if source.is_dir():
        return [row for file in sorted(source.glob("*.csv")) for row in read_typed(file)]
    table = open_table(source)
    text, types = require_column(table, *TEXT_COLUMNS), require_column(table, "types", "type")
    split = table.find("split")
    rows = []
    for number, row in table.frame().to_dict("index").items():
        where = f"{table.name}, row {number}"
        names = tuple(name.strip().casefold() for name in row[types].split("|"))
        if not set(names) <= set(TYPE_LABELS):
            raise InputError(
                f"{where}: {row[types]!r} is not a type. "
                f"Use {', '.join(TYPE_LABELS)}, with | between two."
            )
        is_test = bool(split) and parse_split(row[split], where, ("train", "test")) == "test"
        rows.append(Typed(parse_text(row[text], where), names, table.name, is_test))
    return rows


def type_shares(types: Sequence[str], labels: Sequence[str]) -> list[float]:
    """A training target. The main type gets two votes and a further type one."""
    votes = [(label in types) + (label in types[:1]) for label in labels]
    return [vote / max(1, sum(votes)) for vote in votes]
