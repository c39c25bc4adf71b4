"""The output folder of `biascore corpus`: its `corpus.json`, and the tables that it counts."""

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from biascore.errors import InputError
from biascore.report.levels import NEWS
from biascore.research.collections.scoring import TABLES
from biascore.storage import Count, Probability, read_json
from biascore.tables import open_table

FORMAT = 2
SETTINGS = "corpus.json"
FileFormat = Literal["csv", "parquet"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What `corpus.json` holds. Format 1 has no `weights`, and no table of findings."""

    format: int = FORMAT
    fingerprint: str  # Of the input.
    text_column: str
    detector: str
    types: str
    weights: tuple[str, str] | None = None  # The two models' fingerprints.
    revisions: dict[str, str] = field(default_factory=dict)  # The hub's commits.
    threshold: Probability | None
    profile: str = NEWS
    house_style: str = ""  # A fingerprint of its rules.
    packs_off: tuple[str, ...] = ()
    file_format: FileFormat
    finished: bool
    rows: dict[str, Count] = field(default_factory=dict)
    input: str = ""
    biascore: str = ""

    def __post_init__(self) -> None:
        if self.finished and self.rows.keys() != set(self.tables):
            raise ValueError(f"`rows` must count these tables: {', '.join(self.tables)}")

    @property
    def tables(self) -> list[str]:
        return [table for table in TABLES if self.format > 1 or table != "findings"]

    def file_of(self, table: str) -> str:
        return f"{table}.{self.file_format}"

    def whole_table(self, folder: Path, table: str) -> Path:
        """It may have been saved again with more columns, so rows are counted, not bytes."""
        file = folder / self.file_of(table)
        if fault := _fault(file, self.rows[table]) if file.is_file() else "is missing":
            raise InputError(
                f"{file} {fault}. Restore it from a good copy, or score again with a new --out."
            )
        return file


def read_settings(folder: Path) -> Settings | None:
    file = folder / SETTINGS
    return read_json(file, Settings, newest=FORMAT) if file.exists() else None


def _fault(file: Path, expected: int) -> str:
    try:
        problems = Counter(row.problem for row in open_table(file).rows())
    except InputError:
        return "is cut short or damaged"
    with file.open("rb") as stream:
        stream.seek(-2, os.SEEK_END)
        # A CSV file that was cut inside its last row still has every row, but no last line end.
        if any(problems) or (file.suffix == ".csv" and b"\n" not in stream.read()):
            return "is cut short or damaged"
    found = problems.total()
    return "" if found == expected else f"has {found:,} rows, where the run wrote {expected:,}"
