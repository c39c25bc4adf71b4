"""Articles from a folder of documents or a table, one at a time."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median

from biascore.errors import InputError
from biascore.tables import Table, open_table
from biascore.text.documents import read_file

_TEXT_NAMES = (
    "text",
    "body",
    "content",
    "article",
    "story",
    "full text",
    "article text",
    "body text",
)
_SAMPLE_ROWS = 200
_PROSE_WORDS = 4


@dataclass(frozen=True)
class Article:
    number: int  # It counts from 1, in the order of the input.
    cells: dict[str, str]
    where: str  # This is the row or file, as the user knows it.
    problem: str = ""


@dataclass(frozen=True)
class Source:
    name: str
    columns: list[str]
    text_column: str
    articles: Callable[[], Iterator[Article]]
    count: int
    fingerprint: str  # It changes when the input does.
    notes: tuple[str, ...] = ()


def open_source(path: Path, *, text_column: str | None = None, skip: Path | None = None) -> Source:
    """`skip` is the output folder, which may lie inside a folder of documents."""
    if not path.is_dir():
        return table_source(open_table(path), text_column)
    if text_column:
        raise InputError(f"{path} is a folder, which has no columns. Leave out --text-column.")
    if skip and skip.resolve() == path.resolve():
        raise InputError(f"--out is {path} itself. Name a folder of its own for the tables.")
    left_out = skip.resolve() if skip and path.resolve() in skip.resolve().parents else None
    files = sorted(
        name.as_posix()
        for name in (file.relative_to(path) for file in path.rglob("*") if file.is_file())
        if not any(part.startswith((".", "~$")) for part in name.parts)  # Hidden and lock files.
        if left_out not in (path / name).resolve().parents
    )
    if not files:
        raise InputError(f"{path} has no documents. Choose a folder of articles, or a table.")
    digest = hashlib.sha256()
    for name in files:
        facts = (path / name).stat()
        digest.update(ascii((name, facts.st_size, facts.st_mtime_ns)).encode())

    def articles() -> Iterator[Article]:
        for number, name in enumerate(files, 1):
            text, problem = "", ""
            try:
                text = read_file(path / name)
            except InputError as error:
                problem = str(error)
            shown = _legible(name)
            cells = {"file": shown, "folder": shown.rpartition("/")[0], "text": text}
            yield Article(number, cells, shown, _legible(problem))

    columns = ["file", "folder", "text"]
    return Source(_legible(path.name), columns, "text", articles, len(files), digest.hexdigest())


def _legible(text: str) -> str:
    """A byte of a file's name that is not UTF-8 is spelled out, so that tables can hold it."""
    return text.encode("utf-8", sys.getfilesystemencodeerrors()).decode("utf-8", "backslashreplace")


def table_source(table: Table, text_column: str | None = None) -> Source:
    asked = text_column and (
        text_column if text_column in table.columns else table.find(text_column)
    )
    column = asked if text_column else plain_text_column(table)
    if not column:
        cause = f"has no column {text_column!r}" if text_column else "has no one plain text column"
        raise InputError(
            f"{table.name} {cause}. Its columns are: {', '.join(table.columns)}. "
            "Name the one with the articles, with --text-column."
        )

    def articles() -> Iterator[Article]:
        for number, row in enumerate(table.rows(), 1):
            cells = {name: row.cells.get(name, "") for name in table.columns}
            yield Article(number, cells, f"row {row.number}", row.problem or "")

    digest, count = hashlib.sha256(), 0
    for article in articles():
        digest.update(ascii(article.cells).encode())
        count += 1
    if not count:
        raise InputError(f"{table.name} has no rows under its header. Add an article in each row.")
    name, notes = _legible(table.name), tuple(table.notes)
    return Source(name, table.columns, column, articles, count, digest.hexdigest(), notes)


def plain_text_column(table: Table) -> str | None:
    """The one column that is named like text and not outdone by another, or is the only prose."""
    sample = [row.cells for row in islice(table.rows(), _SAMPLE_ROWS) if not row.problem]
    words = {
        name: median([len(cells[name].split()) for cells in sample if cells[name].strip()] or [0])
        for name in table.columns
    }
    longest = max(words.values())
    # A headline is prose too, but far shorter than its article.
    prose = [name for name, size in words.items() if size >= max(_PROSE_WORDS, longest / 4)]
    contenders = prose or list(words)
    named = [
        name for name in contenders if name.casefold().replace("_", " ").strip() in _TEXT_NAMES
    ]
    chosen = named or contenders
    return chosen[0] if len(chosen) == 1 else None
