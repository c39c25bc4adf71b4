"""Each table format as column names and a stream of records."""

import csv
import datetime
import gzip
import io
import json
import re
import warnings
import zipfile
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from biascore.errors import InputError
from biascore.tables.export import from_text_cell
from biascore.tables.header import Record, first_rows, split_at_header
from biascore.text.decoding import require_text, stream_encoding

MAX_UNPACKED_BYTES = 200_000_000
MAX_CELL_CHARACTERS = 10_000_000
SEPARATORS = ",;\t|"
_ONE_COLUMN = "\uffff"  # This is not a character, so it separates nothing.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]*', re.IGNORECASE)

# The limit is shared by the whole process, and its default is shorter than a long article.
csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))

Records = Generator[Record, None, None]


@dataclass(frozen=True)
class Source:
    content: Path | bytes
    name: str
    gzipped: bool = False

    def open(self) -> IO[bytes]:
        if isinstance(self.content, Path):
            return cast(IO[bytes], (gzip.open if self.gzipped else open)(self.content, "rb"))
        stream = io.BytesIO(self.content)
        return cast(IO[bytes], gzip.open(stream)) if self.gzipped else stream

    def lines(self, encoding: str) -> Generator[str, None, None]:
        # Bytes that do not decode become surrogates, which mark their row and spare the rest.
        with io.TextIOWrapper(self.open(), encoding, "surrogateescape", newline="") as stream:
            yield from stream

    def encoding(self) -> str:
        encoding = stream_encoding(self.open(), self.name)
        with io.TextIOWrapper(self.open(), encoding, "replace") as stream:
            require_text(stream.read(65_536), self.name)
        return encoding


@dataclass(frozen=True)
class Layout:
    names: dict[int, str]  # The key is a position in a record.
    records: Callable[[], Records]
    header_number: int = 0
    notes: tuple[str, ...] = ()
    keeps_empty_rows: bool = False
    titles: tuple[str, ...] = ()  # These are the sheet's name and the text above the header.
    other_sheets: tuple[str, ...] = ()
    is_workbook: bool = False


def delimited(source: Source) -> Layout:
    encoding = source.encoding()
    with closing(source.lines(encoding)) as lines:
        first_line = next(lines, "")
    if first_line.startswith("```"):
        raise InputError(f"{source.name} starts with a code fence. Delete the lines with ```.")
    declared = _SEPARATOR_LINE.fullmatch(first_line)

    def records(separator: str, *, spaced: bool) -> Records:
        with closing(source.lines(encoding)) as lines:
            if declared:
                next(lines)
            yield from _split_lines(lines, separator, spaced=spaced)

    def sample(separator: str) -> list[Record]:
        with closing(records(separator, spaced=True)) as stream:
            return first_rows(stream)

    fits = {separator: _fit(sample(separator)) for separator in SEPARATORS}
    separator = max(fits, key=fits.__getitem__) if any(fits.values()) else _ONE_COLUMN
    if declared:
        separator = declared[1]
    rows = sample(separator)
    if not any(row.problem or "".join(row.cells).strip(f"{SEPARATORS} ") for row in rows):
        raise empty_table(source.name)
    header, below = split_at_header(rows)
    if header.problem:
        raise InputError(f"{source.name}, row {header.number}: {header.problem}")
    return Layout(
        _names(header, below, width=len(header.cells)),
        lambda: records(separator, spaced=header.spaced),
        header.number,
        _title_note(header, rows),
        titles=_titles(header, rows),
    )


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


def _split_lines(lines: Iterator[str], separator: str, *, spaced: bool) -> Records:
    taken: list[str] = []
    returned: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := returned.popleft() if returned else next(lines, ""):
            taken.append(line)
            yield line

    def start_reader() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=separator, skipinitialspace=spaced, strict=True)

    reader = start_reader()
    number = 0
    while True:
        number += 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # An open quotation mark swallows the lines after it: give them back.
            returned.extendleft(reversed(taken[1:]))
            reader = start_reader()
            yield _misquoted(number, taken[0], separator, too_long="field limit" in str(error))
        else:
            line = taken[0]
            is_spaced = len(cells) > 1 and line.count(separator) == line.count(f"{separator} ")
            yield Record(number, [from_text_cell(cell) for cell in cells], spaced=is_spaced)


def _misquoted(number: int, line: str, separator: str, *, too_long: bool) -> Record:
    if too_long:
        return Record(
            number,
            [],
            f"a cell is over {MAX_CELL_CHARACTERS:,} characters long, or a quotation mark is "
            "never closed. Shorten the cell or close the mark.",
        )
    if separator in ("\t", _ONE_COLUMN) and line.count('"') % 2 == 0:
        # Such files are often written with no quoting, and news sentences open with quotations.
        return Record(number, line.rstrip("\r\n").split(separator))
    return Record(
        number,
        [],
        "a quotation mark is not closed, or text follows it. Put the whole cell in quotation "
        'marks and double those inside it ("").',
    )


def workbook(source: Source) -> Layout:
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        # zipfile never reads past a member's declared size, so the declaration can be trusted.
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_big(source.name, "Save it as CSV, or split it.")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{source.name} is not an Excel workbook. Save it as XLSX or CSV.")
    with _open_workbook(source) as book:
        samples = {
            sheet.title: rows
            for sheet in book.worksheets
            if sheet.sheet_state == "visible" and (rows := first_rows(_sheet_records(sheet)))
        }
    if not samples:
        raise empty_table(source.name)
    title = min(samples, key=lambda title: _is_notes(samples[title]))
    header, below = split_at_header(samples[title])
    notes = _title_note(header, samples[title])
    if others := [other for other in samples if other != title]:
        notes += (f"Only the sheet “{title}” was read, not “{'”, “'.join(others)}”.",)

    def records() -> Records:
        with _open_workbook(source) as book:
            yield from _sheet_records(book[title])

    width = max(len(row.cells) for row in [header, *below])
    names, titles = _names(header, below, width=width), (title, *_titles(header, samples[title]))
    return Layout(
        names,
        records,
        header.number,
        notes,
        titles=titles,
        other_sheets=tuple(others),
        is_workbook=True,
    )


def sheets(source: Source) -> dict[str, list[Record]]:
    with _open_workbook(source) as book:
        visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        records = {sheet.title: list(_sheet_records(sheet)) for sheet in visible}
    return {title: rows for title, rows in records.items() if first_rows(rows)}


@contextmanager
def _open_workbook(source: Source) -> Iterator[Any]:
    import openpyxl

    # Its warnings are about styles and extensions, which are not read.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
    with source.open() as stream:
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield book


def _sheet_records(sheet: Any) -> Records:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs declare a wrong size, which would lose rows.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield Record(number, [unescape(_as_text(value)) for value in values])


def _is_notes(rows: list[Record]) -> bool:
    header, _ = split_at_header(rows)
    return len(header.filled) == 1 and header.words > 2


def json_lines(source: Source) -> Layout:
    encoding = source.encoding()

    def objects() -> Iterator[tuple[int, dict[str, str] | None]]:
        for number, line in enumerate(source.lines(encoding), 1):
            if line.strip():
                yield number, _json_object(line)

    # Any line may bring a new key, so naming the columns takes a pass over the whole file.
    keys = list(dict.fromkeys(key for _, cells in objects() for key in cells or ()))
    if not keys:
        if next(objects(), None) is None:
            raise empty_table(source.name)
        raise InputError(
            f"{source.name} is not JSON Lines. Write one object on each line, such as "
            '{"text": "…"}, with no list around them.'
        )

    def records() -> Records:
        for number, cells in objects():
            if cells is None:
                yield Record(number, [], "the line is not a JSON object. Correct or delete it.")
            else:
                yield Record(number, [cells.get(key, "") for key in keys])

    return Layout(dict(enumerate(keys)), records, keeps_empty_rows=True)


def _json_object(line: str) -> dict[str, str] | None:
    try:
        values = json.loads(line, strict=False)
        if not isinstance(values, dict):
            return None
        if any(isinstance(value, float) for value in values.values()):
            typed = json.loads(line, strict=False, parse_float=str)  # So 1.50 stays 1.50.
            values |= {key: typed[key] for key in values if isinstance(values[key], float)}
        return {key: _as_text(value) for key, value in values.items()}
    except (ValueError, RecursionError):
        return None


def parquet(source: Source) -> Layout:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def texts(column: pa.Array) -> list[str]:
        if not pa.types.is_floating(column.type):
            return [_as_text(value) for value in column.to_pylist()]
        # Arrow prints a 32-bit 0.1 as 0.1, where Python would add digits.
        printed = column.cast(pa.string()).to_pylist()
        return ["" if value in (None, "nan") else value for value in printed]

    def records() -> Records:
        with source.open() as stream:
            # Without a buffer size, a whole row group is read at once.
            file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            batches = file.iter_batches(batch_size=128, use_threads=False)
            rows = (row for batch in batches for row in zip(*map(texts, batch), strict=True))
            for number, cells in enumerate(rows, 1):
                yield Record(number, list(cells))

    with source.open() as stream:
        names = pq.read_schema(stream).names
    if not names:
        raise empty_table(source.name)
    return Layout(dict(enumerate(names)), records, keeps_empty_rows=True)


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:  # NaN and NaT differ from themselves.
        return ""
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _names(header: Record, below: list[Record], *, width: int) -> dict[int, str]:
    """Columns with a name or a value. The name of an unnamed one is empty."""
    used = {index for row in [header, *below] for index in row.filled if index < width}
    cells = header.cells + [""] * width
    return {index: cells[index] for index in sorted(used)}


def _titles(header: Record, rows: list[Record]) -> tuple[str, ...]:
    return tuple(row.cells[at] for row in rows if row.number < header.number for at in row.filled)


def _title_note(header: Record, rows: list[Record]) -> tuple[str, ...]:
    if header is rows[0]:
        return ()
    return (f"Row {header.number} was taken as the header, and the text above it as a title.",)


def empty_table(name: str) -> InputError:
    return InputError(f"{name} is empty. Give a table with a header row and rows below it.")


def too_big(name: str, remedy: str) -> InputError:
    return InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. {remedy}")
