"""CSV and its kin: which separator, and what to make of a stray quotation mark."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from biascore.errors import InputError
from biascore.tables.export import from_text_cell
from biascore.tables.header import Record, Records, Sheets, first_rows, split_at_header
from biascore.tables.source import Source

MAX_CELL_CHARACTERS = 10_000_000
SEPARATORS = ",;\t|"
_ONE_COLUMN = "\uffff"  # Not a character, so it separates nothing.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]*', re.IGNORECASE)
_PROSE_COMMA = re.compile(r",\s|(?<=\d),(?=\d{3}\b)")
_TOO_LONG = (
    f"a cell is over {MAX_CELL_CHARACTERS:,} characters long, or a quotation mark is never "
    "closed. Shorten the cell or close the mark."
)
_MISQUOTED = (
    "a quotation mark is not closed, or text follows it. Put the whole cell in quotation marks "
    'and double those inside it ("").'
)

# The limit is shared by the whole process, and its default is shorter than a long article.
csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


def delimited(source: Source) -> Sheets:
    encoding = source.encoding()
    with closing(source.lines(encoding)) as lines:
        first_line = next(lines, "")
    if first_line.startswith("```"):
        raise InputError(f"{source.name} starts with a code fence. Delete the lines with ```.")
    declared = _SEPARATOR_LINE.fullmatch(first_line)

    def records(separator: str, spaced: bool = True) -> Records:
        with closing(source.lines(encoding)) as lines:
            if declared:
                next(lines)
            yield from _split_lines(lines, separator, spaced)

    # Libraries' sniffers split a lone column of prose at its commas, or trip over a title.
    fits = {separator: _fit(first_rows(records(separator))) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__) if any(fits.values()) else _ONE_COLUMN
    rows = first_rows(records(separator := declared[1] if declared else best))
    if not any(row.problem or "".join(row.cells).strip(f"{SEPARATORS} ") for row in rows):
        return {}
    return {"": partial(records, separator, split_at_header(rows)[0].spaced)}


def _fit(rows: list[Record]) -> tuple[float, ...]:
    """How well a separator explains the rows. Empty when it leaves the header in one piece."""
    if not rows:
        return ()
    header, below = split_at_header(rows)
    width = len(header.cells)
    if width < 2:
        return ()
    matching = 1 + sum(len(row.cells) == width for row in below)
    return matching / len(rows), not header.spaced, width


def _split_lines(lines: Iterator[str], separator: str, spaced: bool) -> Records:
    taken: list[str] = []
    returned: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := returned.popleft() if returned else next(lines, ""):
            taken.append(line)
            yield line

    number = 0
    while True:
        number += 1
        taken.clear()
        reader = csv.reader(feed(), delimiter=separator, skipinitialspace=spaced, strict=True)
        try:
            cells, problem = next(reader), None
        except StopIteration:
            return
        except csv.Error as error:
            cells, problem = [], _TOO_LONG if "field limit" in str(error) else _MISQUOTED
        line, merged = taken[0], _are_rows(taken, separator, len(cells))
        if not (problem or merged):
            is_spaced = len(cells) > 1 and line.count(separator) == line.count(f"{separator} ")
            yield Record(number, [from_text_cell(cell) for cell in cells], spaced=is_spaced)
            continue
        returned.extendleft(reversed(taken[1:]))  # An open mark swallowed these lines.
        if separator in ("\t", _ONE_COLUMN) and (merged or line.count('"') % 2 == 0):
            # Such files are often written with no quoting, and news opens with quotations.
            yield Record(number, line.rstrip("\r\n").split(separator))
        else:
            yield Record(number, [], problem or _MISQUOTED)


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one quoted cell are each a row, run together by two stray marks."""
    lines = [line.strip(" \r\n") for line in lines if line.strip()]
    if len(lines) < 2:
        return False
    if separator != ",":  # The others are rare in prose, bar an indent and "; ".
        return all(separator in line.lstrip().replace("; ", "") for line in lines)
    return width > 1 and all(_PROSE_COMMA.sub("", line).count(",") == width - 1 for line in lines)
