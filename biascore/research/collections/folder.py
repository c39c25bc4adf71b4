"""The output folder of `biascore corpus`: its `corpus.json`, its lock and its tables."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from biascore.errors import InputError
from biascore.report.levels import NEWS
from biascore.research.collections.scoring import TABLES, Row
from biascore.storage import Count, Probability, atomic, read_json
from biascore.tables import csv_line, open_table

FORMAT = 2
SETTINGS = "corpus.json"
BATCHES = ".batches"
_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}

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


def read_settings(folder: Path) -> Settings | None:
    file = folder / SETTINGS
    return read_json(file, Settings, newest=FORMAT) if file.exists() else None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system frees the lock when its process ends, so a killed run never blocks the next."""
    (folder / BATCHES).mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / BATCHES / "lock")
    try:
        held = lock.acquire(timeout=0)
    except Timeout as error:
        raise InputError(
            f"Another run is writing to {folder}. Wait for it, or choose another folder for --out."
        ) from error
    with held:
        yield


def require_whole(folder: Path, settings: Settings, table: str) -> None:
    """A table may have been saved again with more columns, so rows are counted, not bytes."""
    file, expected = folder / settings.file_of(table), settings.rows[table]
    if not file.is_file():
        fault = "is missing"
    elif (found := _count_rows(file)) is None:
        fault = "is cut short or damaged"
    elif found != expected:
        fault = f"has {found:,} rows, where the run wrote {expected:,}"
    else:
        return
    raise InputError(
        f"{file} {fault}. Restore it from a good copy, or run `biascore corpus` with a new --out."
    )


def _count_rows(file: Path) -> int | None:
    count = 0
    try:
        for row in open_table(file).rows():
            if row.problem:
                return None
            count += 1
    except InputError:
        return None
    with file.open("rb") as stream:
        stream.seek(-2, os.SEEK_END)
        # A CSV file that was cut inside its last row still has every row, but no last line end.
        return count if file.suffix != ".csv" or b"\n" in stream.read() else None


def write_table(file: Path, schema: dict[str, type], batches: Iterable[list[Row]]) -> int:
    """Returns the number of rows."""
    count = 0
    with atomic(file) as scratch, scratch.open("wb") as out:
        if file.suffix == ".parquet":
            arrow = pa.schema({name: _ARROW_TYPES[kind] for name, kind in schema.items()})
            with pq.ParquetWriter(out, arrow) as writer:
                for rows in filter(None, batches):
                    writer.write_table(pa.Table.from_pylist(rows, arrow))
                    count += len(rows)
        else:
            out.write(csv_line(schema).encode("utf-8-sig"))
            for rows in batches:
                out.writelines(csv_line(row.values()).encode(errors="replace") for row in rows)
                count += len(rows)
    return count
