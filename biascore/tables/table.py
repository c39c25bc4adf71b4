"""The one reader of tables, for training, evaluation and corpora."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from biascore.errors import InputError
from biascore.tables import formats
from biascore.tables.header import Record

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet", ".gz")
_UNDECODED = re.compile("[\ud800-\udfff]")
_DAMAGED = (
    "a character is damaged, or not in the encoding of the rest of the file. "
    "Retype it and save the file as UTF-8."
)


@dataclass(frozen=True)
class Row:
    number: int  # This is the row or line of the file, counting from 1.
    cells: dict[str, str]
    problem: str | None = None  # With one, the cells are not to be trusted.


class Table:
    def __init__(self, name: str, layout: formats.Layout) -> None:
        self.name = name
        self.notes = list(layout.notes)  # These say what was passed over, such as a title.
        self.titles, self.other_sheets = layout.titles, layout.other_sheets
        self._layout = layout
        self._typed_names = [
            _UNDECODED.sub("\ufffd", typed.strip()) or f"column {position + 1}"
            for position, typed in layout.names.items()
        ]
        self.columns = _numbered_apart(self._typed_names)

    def find(self, *names: str) -> str | None:
        """The column with the first of these names, ignoring case, spaces, _ and -."""
        for name in names:
            if self._typed_names.count(name) <= 1 and name in self.columns:
                return name
            pairs = zip(self.columns, self._typed_names, strict=True)
            found = [column for column, typed in pairs if _plain(typed) == _plain(name)]
            if len(found) > 1:
                raise InputError(
                    f"{self.name} has {len(found)} columns named “{name}”. "
                    "Rename or delete all but one."
                )
            if found:
                return found[0]
        return None

    def rows(self) -> Iterator[Row]:
        """Each call reads the file afresh."""
        layout = self._layout
        with _reading(self.name), closing(layout.records()) as records:
            for record in records:
                is_data = record.number > layout.header_number
                if is_data and (layout.keeps_empty_rows or not record.empty):
                    yield self._row(record)

    def frame(self) -> "pd.DataFrame":
        """Every row as strings, indexed by row number. A malformed row is an InputError."""
        import pandas as pd

        cells = {}
        for row in self.rows():
            if row.problem:
                raise InputError(f"{self.name}, row {row.number}: {row.problem}")
            cells[row.number] = list(row.cells.values())
        index = pd.Index(list(cells), dtype="int64", name="row")
        return pd.DataFrame(list(cells.values()), index=index, columns=self.columns, dtype=str)

    def _row(self, record: Record) -> Row:
        positions = self._layout.names
        values = [record.cells[at] if at < len(record.cells) else "" for at in positions]
        problem = record.problem
        if stray := [at for at in record.filled if at not in positions]:
            problem = (
                f"it has a value in column {stray[0] + 1}, which has no name in the header. "
                "Name the column, or put quotation marks around text that holds a separator."
            )
        if any(not value.isascii() and _UNDECODED.search(value) for value in values):
            values = [_UNDECODED.sub("\ufffd", value) for value in values]
            problem = _DAMAGED
        return Row(record.number, dict(zip(self.columns, values, strict=True)), problem)


def open_table(source: Path | bytes, *, name: str | None = None) -> Table:
    """Read the header of a file or an upload. `name` stands for it in messages."""
    file = _source(source, name)
    with _reading(file.name):
        return Table(file.name, _layout(file))


def read_sheets(
    source: Path | bytes, *, name: str | None = None
) -> dict[str, dict[int, list[str]]]:
    """Each sheet's filled rows by number, titles and header too, for a caller that finds its own.

    A file that is no workbook has one sheet, named "". A malformed row is an InputError.
    """
    file = _source(source, name)
    with _reading(file.name):
        layout = _layout(file)
        sheets = formats.sheets(file) if layout.is_workbook else {"": list(layout.records())}
    if layout.keeps_empty_rows:
        sheets[""].insert(0, Record(0, list(layout.names.values())))
    for record in (record for records in sheets.values() for record in records):
        if problem := record.problem or (_UNDECODED.search("".join(record.cells)) and _DAMAGED):
            raise InputError(f"{file.name}, row {record.number}: {problem}")
    return {
        title: {record.number: record.cells for record in records if not record.empty}
        for title, records in sheets.items()
    }


def _source(source: Path | bytes, name: str | None) -> formats.Source:
    if isinstance(source, bytes):
        return formats.Source(source, name or "The table")
    return formats.Source(Path(source), name or Path(source).name)


def require_column(table: Table, *names: str) -> str:
    column = table.find(*names)
    if column is None:
        raise InputError(
            f"{table.name} has no {names[0]!r} column; it has {', '.join(table.columns)}. "
            f"Rename the right one to {names[0]!r}."
        )
    return column


def _layout(file: formats.Source) -> formats.Layout:
    with file.open() as stream:
        start = stream.read(64)
    if start.startswith(b"\x1f\x8b") and not file.gzipped:
        file = replace(file, gzipped=True)
        if isinstance(file.content, bytes):
            _check_unpacked_size(file)
        return _layout(file)
    if not start:
        raise formats.empty_table(file.name)
    if start.startswith(b"PK\x03\x04"):
        return formats.workbook(file)
    if start.startswith(b"PAR1\x15"):
        return formats.parquet(file)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{file.name} is an old Excel file (.xls) or has a password. "
            "Save it as XLSX or CSV, with no password."
        )
    if start.startswith(b"%PDF-"):
        raise InputError(f"{file.name} is a PDF, not a table. Give a CSV or XLSX file.")
    suffix = Path(file.name.lower().removesuffix(".gz")).suffix
    if suffix == ".parquet":
        return formats.parquet(file)
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', start):
        return formats.json_lines(file)
    return formats.delimited(file)


def _check_unpacked_size(file: formats.Source) -> None:
    with file.open() as stream:
        stream.seek(formats.MAX_UNPACKED_BYTES)
        if stream.read(1):
            raise formats.too_big(file.name, "Split it, or use the command line.")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise InputError(
            f"{name} cannot be opened: {str(error.strerror).lower()}. Check the path."
        ) from error
    # A damaged file raises almost any type from within gzip, zipfile, openpyxl and pyarrow.
    except Exception as error:
        raise InputError(
            f"{name} is damaged or incomplete ({error}). Save or download it again."
        ) from error


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def _numbered_apart(names: list[str]) -> list[str]:
    """A repeated name becomes "name (2)", "name (3)" and so on."""
    taken = set(names)
    copies: dict[str, int] = {}
    columns = []
    for name in names:
        column = name
        while name in copies and column in taken:
            copies[name] += 1
            column = f"{name} ({copies[name]})"
        copies.setdefault(name, 1)
        taken.add(column)
        columns.append(column)
    return columns
