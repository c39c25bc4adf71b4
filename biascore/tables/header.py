"""Finding the header among the first rows of a sheet or a CSV file."""

import re
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import mode

SAMPLE_ROWS = 100
MAX_TITLE_ROWS = 20
KEYS = 0  # The number of a header that the format declares, as Parquet does.
_NOT_A_NAME = re.compile(r"^\W*\d[\d\W]*$|[.!:\"”]$|\n")
_YEAR = re.compile(r"(19|20)\d\d")
_FIGURE = re.compile(r"\W*\d[\W\dTZ]*")
_SENTENCE = re.compile(r"(?:\S+\s+){2}.*[.!…\"”]|(?:\S+\s+){9}.*[^?:]", re.DOTALL)
_COMMENT = re.compile(r"#.*:")


@dataclass(frozen=True)
class Record:
    """A row as the file has it, before its cells have column names."""

    number: int
    cells: list[str]
    problem: str | None = None
    spaced: bool = False  # A space follows every separator, as in prose.

    @cached_property
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if cell.strip()]

    @property
    def empty(self) -> bool:
        return not (self.filled or self.problem)

    @property
    def words(self) -> int:
        return sum(len(cell.split()) for cell in self.cells)


Records = Generator[Record, None, None]
Sheets = dict[str, Callable[[], Records]]  # By title. Each call reads the sheet afresh.


def first_rows(records: Records) -> list[Record]:
    with closing(records):
        return list(islice((record for record in records if not record.empty), SAMPLE_ROWS))


def split_at_header(rows: list[Record]) -> tuple[Record, list[Record]]:
    """The header and the rows below it. The first row is the header unless it is plainly not."""
    if rows[0].number == KEYS:
        return rows[0], rows[1:]
    while len(rows) > 1 and _is_title(*rows[:3]):
        rows = rows[1:]
    first, below = rows[0], rows[1:]
    if not below or (_is_full_header(first) and not _gap_between(first, below[0])):
        return first, below

    # Under the name of a lone column, commas followed by spaces are sentences, not columns.
    may_be_one_column = first.words == 1 or not _gap_between(first, below[0])
    widest = 1
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if len(row.filled) <= widest:
            continue
        widest = len(row.filled)
        rest = rows[index + 1 :]
        is_prose = row.spaced and may_be_one_column
        if (index == 0 or (_reads_as_names(row) and not is_prose)) and _heads(row, rest):
            return row, rest
    return first, below


def is_data(header: Record, below: list[Record]) -> bool:
    """Whether a header is just the first row: a sentence over sentences, or a figure over more."""
    if header.number == KEYS or header.cells == [str(at) for at in range(len(header.cells))]:
        return False  # pandas numbers the columns that have no name.
    pairs = {
        (_kind(header.cells[at]), mode(kinds))
        for at in header.filled
        if (kinds := [_kind(row.cells[at]) for row in below if at in row.filled])
    }
    named = pairs & {("name", "figure"), ("name", "sentence")}
    return ("sentence", "sentence") in pairs or (("figure", "figure") in pairs and not named)


def _kind(cell: str) -> str:
    if _FIGURE.fullmatch(cell := cell.strip()) and not _YEAR.fullmatch(cell):
        return "figure"
    return "sentence" if _SENTENCE.fullmatch(cell) else "name"


def _is_title(row: Record, following: Record, third: Record | None = None) -> bool:
    """A title that width cannot reveal: above one column, or itself in several cells."""
    if len(row.filled) > 1 and not row.spaced:
        return row.cells[0].strip().endswith(":") and _is_full_header(following)
    if row.cells and _COMMENT.match(row.cells[0]):
        return True
    if not third or row.words <= following.words or not _reads_as_names(following):
        return False
    if _is_full_header(following) and not _reads_as_names(third):
        return True
    # In a double-spaced file, an empty row marks nothing.
    return _gap_between(row, following) and not _gap_between(following, third)


def _is_full_header(row: Record) -> bool:
    return 1 < len(row.filled) == len(row.cells) and not row.spaced and _reads_as_names(row)


def _gap_between(row: Record, following: Record) -> bool:
    return following.number > row.number + 1


def _reads_as_names(row: Record) -> bool:
    """The first cell and most others are short labels. Years count for neither side."""
    cells = [row.cells[index].strip() for index in row.filled]
    cells[1:] = [cell for cell in cells[1:] if not _YEAR.fullmatch(cell)]
    named = [len(cell.split()) <= 5 and not _NOT_A_NAME.search(cell) for cell in cells]
    return bool(named) and named[0] and sum(named) > len(named) * 2 / 3


def _heads(header: Record, rows: list[Record]) -> bool:
    """Most rows have values only under its names, or left of them, where pandas puts an index."""
    columns = {*range(header.filled[0]), *header.filled}
    if len(header.filled) > 1 and rows and all(len(row.cells) == 1 for row in rows):
        return False
    return 2 * sum(columns.issuperset(row.filled) for row in rows) >= len(rows)
