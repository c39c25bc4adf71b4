"""Articles from a folder of documents, an export of a news database, or a table."""

from pathlib import Path

from biascore.errors import InputError
from biascore.research.collections.articles import Source
from biascore.research.collections.from_documents import (
    documents_source,
    folder_source,
    is_document,
)
from biascore.research.collections.from_tables import table_source
from biascore.tables import open_sheets


def open_source(path: Path, *, text_column: str | None = None, skip: Path | None = None) -> Source:
    """`skip` is the output folder, which may lie inside a folder of documents."""
    if not (path.is_dir() or (path.is_file() and is_document(path, path.name))):
        return table_source(open_sheets(path), text_column)
    if text_column:
        raise InputError(f"{path} is not a table, so it has no columns. Leave out --text-column.")
    if path.is_dir():
        return folder_source(path, skip)
    return documents_source(path.name, {path.name: path})
