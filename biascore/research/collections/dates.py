"""Dates as people type them in a column."""

import re
import warnings

import pandas as pd

_DATE_LIKE = (
    r"\d{1,4}[-/.]\d{1,2}(?:[-/.]\d{1,4}|$)|\d{1,2}[-/.]\d{4}$"
    r"|[A-Za-z]{3}.*\d{4}|\d{1,2}[ -][A-Za-z]{3}"
)
_BARE_NUMBER = r"(?:19|20)\d\d(?:\d{4})?$"  # A date only under a name that says so.
_DATE_NAME = re.compile(r"date|time|published|year|month", re.IGNORECASE)
_DAY_NAME = re.compile(r"date|published", re.IGNORECASE)
_SERIAL, _SERIAL_ORIGIN = r"[2-5]\d{4}(?:\.\d+)?", "1899-12-30"  # A spreadsheet counts days so.
_TIDYING = {
    r"(?<=\d)T\d.*|(?: at)?[ ,]+\d{1,2}:\d\d.*": "",  # The time of day, with its zone.
    r"(?i)\b(?:the )?(\d{1,2})(?:st|nd|rd|th|\.(?= ))(?: of)?(?=[ ,])": r"\1",
    r"^(\d{1,2})[-/.](\d{4})$": r"\2-\1",
}
_SAMPLE, _ENOUGH = 200, 0.7


def holds_dates(cells: pd.Series) -> bool:
    filled = _tidied(cells[cells.str.strip() != ""].head(_SAMPLE))
    pattern = f"{_DATE_LIKE}|{_BARE_NUMBER}" if _DATE_NAME.search(str(cells.name)) else _DATE_LIKE
    alike = len(filled) > 0 and filled.str.match(pattern).mean() > _ENOUGH
    return bool(alike and parse_dates(filled, day_first=False).notna().mean() > _ENOUGH)


def parse_dates(cells: pd.Series, *, day_first: bool) -> pd.Series:
    """The calendar day as it was typed, whatever its time zone. Anything else is NaT."""
    days = _tidied(cells)
    year_first = days.str.match(r"\d{4}")

    def parse(part: pd.Series, day_first: bool) -> pd.Series:
        with warnings.catch_warnings(action="ignore"):
            dates = pd.to_datetime(
                part, format="mixed", dayfirst=day_first, errors="coerce", utc=True
            )
        return dates.dt.tz_localize(None).where(dates.dt.year > 1)  # "March 4" has no year.

    return parse(days.where(year_first), False).fillna(parse(days.mask(year_first), day_first))


def day_comes_first(cells: pd.Series) -> bool | None:
    """Read off dates such as 13/02/2024. None when they leave it open, as 01/02/2024 does."""
    numbers = cells.str.extract(r"^\s*(\d{1,2})[-/.](\d{1,2})[-/.]\d").dropna().astype(int)
    first, second = (bool((numbers[place] > 12).any()) for place in (0, 1))
    return first if first != second or numbers.empty else None


def _tidied(cells: pd.Series) -> pd.Series:
    cells = cells.str.strip()
    if _DAY_NAME.search(str(cells.name)):
        serials = pd.to_numeric(cells.where(cells.str.fullmatch(_SERIAL)))
        days = pd.to_datetime(serials, unit="D", origin=_SERIAL_ORIGIN)
        cells = cells.mask(days.notna(), days.dt.strftime("%Y-%m-%d"))
    for pattern, replacement in _TIDYING.items():
        cells = cells.str.replace(re.compile(pattern), replacement, regex=True)
    return cells
