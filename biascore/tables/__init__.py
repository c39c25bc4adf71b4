"""Spreadsheets and other tables, in and out."""

from biascore.tables.export import as_text_cell, csv_line, to_csv
from biascore.tables.table import (
    SUFFIXES,
    Row,
    Table,
    open_sheets,
    open_table,
    read_sheets,
    require_column,
)

__all__ = [
    "SUFFIXES",
    "Row",
    "Table",
    "as_text_cell",
    "csv_line",
    "open_sheets",
    "open_table",
    "read_sheets",
    "require_column",
    "to_csv",
]
