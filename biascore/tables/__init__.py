"""Spreadsheets and other tables: a sheet's records under the names in its header."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from biascore.errors import InputError
from biascore.tables.export import to_csv as to_csv
from biascore.tables.formats import sheets_of
from biascore.tables.header import KEYS, Record, Records, first_rows, is_data, split_at_header
from biascore.tables.source import Source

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
    number: int  # The row or line of the file, counting from 1.
    cells: dict[str, str]
    problem: str | None = None  # With one, the cells are not to be trusted.


class Table:
    def __init__(self, name: str, records: Callable[[], Records], sheet: str = "") -> None:
        self.name, self._records = name, records
        self.sheet = sheet  # Empty if the file is no workbook.
        rows = first_rows(records())
        header, below = split_at_header(rows)
        if header.problem:
            raise InputError(f"{name}, row {header.number}: {header.problem}")
        self._header, self._is_headless = header, is_data(header, below)
        self.notes = []  # What was passed over.
        if header is not rows[0]:
            self.notes.append(
                f"Row {header.number} was taken as the header, and the text above it as a title."
            )
        # In a sheet a column may have no name. In a CSV file that is a stray separator.
        used = {at for row in rows[rows.index(header) :] for at in row.filled}
        self._positions = sorted(at for at in used if sheet or at < len(header.cells))
        self._typed_names = [
            _UNDECODED.sub("\ufffd", cell.strip()) or f"column {at + 1}"
            for at, cell in zip(self._positions, self._values(header), strict=True)
        ]
        self.columns = _numbered_apart(self._typed_names)

    def require_header(self) -> None:
        if self._is_headless:
            where = f", sheet “{self.sheet}”," * bool(self.sheet)
            raise InputError(
                f"{self.name}{where} has no header: row {self._header.number} is like the rows "
                "below it. Add a row above it with a short name for each column, such as 'text'."
            )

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
        top = self._header.number
        with _reading(self.name), closing(self._records()) as records:
            for record in records:
                if record.number > top and (top == KEYS or not record.empty):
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

    def as_typed(self) -> dict[int, list[str]]:
        """The filled rows by number, titles and header too, for a caller that finds its own."""
        with _reading(self.name):
            filled = [record for record in self._records() if not record.empty]
        for record in filled:
            if problem := _problem(record):
                raise InputError(f"{self.name}, row {record.number}: {problem}")
        return {record.number: record.cells for record in filled}

    def _values(self, record: Record) -> list[str]:
        return [record.cells[at] if at < len(record.cells) else "" for at in self._positions]

    def _row(self, record: Record) -> Row:
        values, problem = self._values(record), _problem(record)
        if stray := set(record.filled).difference(self._positions):
            problem = (
                f"it has a value in column {min(stray) + 1}, which has no name in the header. "
                "Name the column, or put quotation marks around text that holds a separator."
            )
        if problem:
            values = [_UNDECODED.sub("\ufffd", value) for value in values]
        return Row(record.number, dict(zip(self.columns, values, strict=True)), problem)


def open_table(source: Path | bytes, *, name: str | None = None) -> Table:
    """Read the header of a file or an upload. `name` stands for it in messages."""
    tables = open_sheets(source, name=name)
    # A page of notes opens with a lone phrase, where a table has names.
    table = min(tables, key=lambda t: len(t._header.filled) == 1 and t._header.words > 2)
    table.require_header()
    if others := [other.sheet for other in tables if other is not table]:
        table.notes.append(f"Only the sheet “{table.sheet}” was read, not “{'”, “'.join(others)}”.")
    return table


def open_sheets(source: Path | bytes, *, name: str | None = None) -> list[Table]:
    """A table for each sheet that has anything in it. The caller must `require_header`."""
    content = source if isinstance(source, bytes) else Path(source)
    name = name or ("The table" if isinstance(content, bytes) else content.name)
    with _reading(name):
        sheets = sheets_of(Source(content, name)).items()
        tables = [Table(name, read, title) for title, read in sheets if first_rows(read())]
    if not tables:
        raise InputError(f"{name} is empty. Give a table with a header row and rows below it.")
    return tables


def require_column(table: Table, *names: str) -> str:
    column = table.find(*names)
    if column is None:
        raise InputError(
            f"{table.name} has no {names[0]!r} column; it has {', '.join(table.columns)}. "
            f"Rename the right one to {names[0]!r}."
        )
    return column


def _problem(record: Record) -> str | None:
    damaged = any(not cell.isascii() and _UNDECODED.search(cell) for cell in record.cells)
    return record.problem or (_DAMAGED if damaged else None)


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
