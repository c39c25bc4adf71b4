"""CSV that a spreadsheet opens as text and numbers, never as formulas."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Leading apostrophes count, so that text which already looks escaped survives a round trip.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
# A spreadsheet that expects semicolons starts a cell at each of these, whatever the quoting.
_INNER_FORMULA = re.compile(r"""(?<=[;\t\r\n])(?=(?:['"]|[^\S\t\r\n])*[=+\-@＝＋－＠])""")
_INNER_ESCAPE = re.compile(r"""(?<=[;\t\r\n])'(?=(?:['"]|[^\S\t\r\n])*[=+\-@＝＋－＠])""")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?%?")
# Any separator that a reader might guess, not only the comma.
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^\s')


def as_text_cell(value: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. Numbers stay as they are."""
    value = _INNER_FORMULA.sub("'", value)
    return f"'{value}" if _opens_formula(value) else value


def from_text_cell(value: str) -> str:
    """Undo `as_text_cell`."""
    if "'" not in value:
        return value
    return _INNER_ESCAPE.sub("", value[value[0] == "'" and _opens_formula(value[1:]) :])


def _opens_formula(value: str) -> bool:
    return bool(_FORMULA.match(value) and not _NUMBER.fullmatch(value))


def csv_line(values: Iterable[object]) -> str:
    """One exported row with its line end, for a writer that streams. Missing values are empty."""
    return ",".join(map(_field, values)) + "\r\n"


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 with the byte order mark that Excel needs. No encoding holds half a pasted emoji."""
    return "".join(map(csv_line, rows)).encode("utf-8-sig", "replace")


def to_csv(frame: "pd.DataFrame") -> bytes:
    return csv_file([frame.columns, *frame.itertuples(index=False, name=None)])


def _field(value: object) -> str:
    cell = "" if _is_missing(value) else as_text_cell(str(value))
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def _is_missing(value: object) -> bool:
    if value is None or isinstance(value, str | int | float):
        return value is None or value != value  # NaN differs from itself.
    import pandas as pd  # 60 MB, which plain values do not need.

    return pd.isna(value) is True
