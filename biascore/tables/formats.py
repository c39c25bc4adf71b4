"""Each table format as sheets of records, told apart by their first bytes."""

import datetime
import json
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from biascore.errors import InputError
from biascore.tables.delimited import delimited
from biascore.tables.header import KEYS, Record, Records, Sheets
from biascore.tables.source import Source

MAX_UNPACKED_BYTES = 200_000_000
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "is an old Excel file (.xls) or has a password. "
    "Save it as XLSX or CSV, with no password.",
    b"%PDF-": "is a PDF, not a table. Give a CSV or XLSX file.",
}


def sheets_of(source: Source) -> Sheets:
    with source.open() as stream:
        start = stream.read(64)
    if start.startswith(b"\x1f\x8b") and not source.gzipped:
        source = replace(source, gzipped=True)
        if isinstance(source.content, bytes):
            with source.open() as stream:
                _limit(stream.seek(MAX_UNPACKED_BYTES + 1), source)
        return sheets_of(source)
    for signature, cause in _REFUSED.items():
        if start.startswith(signature):
            raise InputError(f"{source.name} {cause}")
    suffix = Path(source.name.lower().removesuffix(".gz")).suffix
    if not start:
        return {}
    if start.startswith(b"PK\x03\x04"):
        return _workbook(source)
    if start.startswith(b"PAR1\x15") or suffix == ".parquet":
        return {"": partial(_parquet, source)}
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', start):
        return _json_lines(source)
    return delimited(source)


def _limit(unpacked: int, source: Source) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{source.name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. "
            "Split it, or give it to the command line as CSV."
        )


def _workbook(source: Source) -> Sheets:
    from openpyxl.utils.escape import unescape

    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        # zipfile never reads past a member's declared size, so the declaration can be trusted.
        _limit(sum(member.file_size for member in archive.infolist()), source)
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{source.name} is not an Excel workbook. Save it as XLSX or CSV.")

    def records(title: str) -> Records:
        with _opened_workbook(source) as book:
            book[title].reset_dimensions()  # A wrongly declared size would lose rows.
            for number, values in enumerate(book[title].iter_rows(values_only=True), 1):
                yield Record(number, [unescape(_as_text(value)) for value in values])

    with _opened_workbook(source) as book:
        titles = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return {title: partial(records, title) for title in titles}


@contextmanager
def _opened_workbook(source: Source) -> Iterator[Any]:
    import openpyxl

    # Its warnings are about styles and extensions, which are not read.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
    with source.open() as stream:
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield book


def _json_lines(source: Source) -> Sheets:
    encoding = source.encoding()

    def objects() -> Iterator[tuple[int, dict[str, str] | None]]:
        for number, line in enumerate(source.lines(encoding), 1):
            if line.strip():
                yield number, _json_object(line)

    def records() -> Records:
        yield Record(KEYS, keys)
        for number, cells in objects():
            if cells is None:
                yield Record(number, [], "the line is not a JSON object. Correct or delete it.")
            else:
                yield Record(number, [cells.get(key, "") for key in keys])

    # Any line may bring a new key, so naming the columns takes a pass over the whole file.
    keys = list(dict.fromkeys(key for _, cells in objects() for key in cells or ()))
    if not keys and next(objects(), None):
        raise InputError(
            f"{source.name} is not JSON Lines. Write one object on each line, such as "
            '{"text": "…"}, with no list around them.'
        )
    return {"": records}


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


def _parquet(source: Source) -> Records:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def texts(column: pa.Array) -> list[str]:
        if not pa.types.is_floating(column.type):
            return [_as_text(value) for value in column.to_pylist()]
        # Arrow prints a 32-bit 0.1 as 0.1, where Python would add digits.
        printed = column.cast(pa.string()).to_pylist()
        return ["" if value in (None, "nan") else value for value in printed]

    with source.open() as stream:
        # Without a buffer size, a whole row group is read at once.
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        yield Record(KEYS, file.schema_arrow.names)
        batches = file.iter_batches(batch_size=128, use_threads=False)
        rows = (row for batch in batches for row in zip(*map(texts, batch), strict=True))
        for number, cells in enumerate(rows, 1):
            yield Record(number, list(cells))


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
