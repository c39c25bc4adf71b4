"""A collection from a table with an article in each row, on one sheet or several."""

import ast
import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from statistics import median

from biascore.errors import InputError
from biascore.research.collections.articles import Article, Source, legible
from biascore.tables import Table

_TEXT_NAME = re.compile(r"(?:full |article |body )?text|body|content|article|story")
_SAMPLE_ROWS = 200
_PROSE_WORDS, _ARTICLE_WORDS = 4, 20
_STRING = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""", re.DOTALL)
# As JSON, Python, NumPy, R and PostgreSQL print a list, nested or not.
_LIST = re.compile(rf"\s*(?:[\[{{]|c\()(?:[\s,\[\]{{}})]|null|None|{_STRING.pattern})*+", re.DOTALL)
_RECORDS = re.compile(r"""[\s\[]*\{\s*["'][^"']*["']\s*:""")
_ENDED = re.compile(r"[.!?…][\"”’')\]]*$")


def table_source(sheets: list[Table], text_column: str | None = None) -> Source:
    main = main_sheet(sheets)
    column = main.find(text_column) if text_column else plain_text_column(main)
    if not column:
        cause = f"has no column {text_column!r}" if text_column else "has no one plain text column"
        raise InputError(
            f"{main.name} {cause}. Its columns are: {', '.join(main.columns)}. Name the one with "
            "the articles, with --text-column, or add a row of names if it has none."
        )
    read = [sheet for sheet in sheets if sheet.find(column)]
    notes = [note for sheet in read for note in sheet.notes]
    for sheet in (sheet for sheet in sheets if sheet not in read):
        lack = f"The sheet “{sheet.sheet}” of {main.name} has no column {column!r}"
        if max(_lengths(sheet).values()) >= max(_ARTICLE_WORDS, _lengths(main)[column] / 2):
            raise InputError(f"{lack}, yet seems to hold articles. Name its column so, or hide it.")
        notes.append(f"{lack}, and was not read.")
    columns: list[str] = []
    for sheet in (main, *read):
        taken = {sheet.find(name) for name in columns if name not in sheet.columns}
        columns += [name for name in sheet.columns if name not in (*columns, *taken)]
    label = "sheet in the file" if "sheet" in columns else "sheet"

    def articles() -> Iterator[Article]:
        number = 0
        for sheet in read:
            own = {name: name if name in sheet.columns else sheet.find(name) for name in columns}
            for row in sheet.rows():
                number += 1
                cells = {name: row.cells[theirs] if theirs else "" for name, theirs in own.items()}
                where, problem = f"row {row.number}", row.problem or ""
                if len(read) > 1:
                    cells[label], where = sheet.sheet, f"sheet {sheet.sheet}, {where}"
                if _RECORDS.match(cells[column]):
                    problem = "The cell holds records. Give plain text, or a list of sentences."
                cells[column] = _as_prose(cells[column])
                yield Article(number, cells, where, problem)

    digest, count = hashlib.sha256(), 0
    for article in articles():
        digest.update(ascii(article.cells).encode())
        count += 1
    if not count:
        raise InputError(f"{main.name} has no rows under its header. Add an article in each row.")
    names = [*columns, label] if len(read) > 1 else columns
    return Source(legible(main.name), names, column, articles, count, digest.hexdigest(), (*notes,))


def main_sheet(sheets: list[Table]) -> Table:
    """The one with the most text, which a page of notes will not be."""
    main = max(sheets, key=lambda sheet: sum(len("".join(row.values())) for row in _sample(sheet)))
    main.require_header()
    return main


def plain_text_column(table: Table) -> str | None:
    """The one column that is named like text and not outdone by another, or is the only prose."""
    words = _lengths(table)
    # A headline is prose too, but far shorter than its article.
    least = max(_PROSE_WORDS, max(words.values()) / 4)
    prose = [name for name, size in words.items() if size >= least]
    named = [n for n in prose or words if _TEXT_NAME.fullmatch(n.casefold().replace("_", " "))]
    chosen = named or prose or list(words)
    # A long name may be a first row of headlines, with no header above it.
    return chosen[0] if len(chosen) == 1 and len(chosen[0].split()) < _PROSE_WORDS else None


def _sample(table: Table) -> list[dict[str, str]]:
    return [row.cells for row in islice(table.rows(), _SAMPLE_ROWS) if not row.problem]


def _lengths(table: Table) -> dict[str, float]:
    sample = _sample(table)
    return {
        name: median([len(cells[name].split()) for cells in sample if cells[name].strip()] or [0])
        for name in table.columns
    }


def _as_prose(cell: str) -> str:
    """Items run on in one paragraph, so that a quotation can span them, until one opens a new."""
    if not _LIST.fullmatch(cell):
        return cell
    items = [item for typed in _STRING.findall(cell) if (item := _unquoted(typed).strip())]
    gaps = (
        " " if _ENDED.search(a[-9:]) and b[0] not in '"“' else "\n\n" for a, b in pairwise(items)
    )
    return "".join(gap + item for gap, item in zip(("", *gaps), items, strict=False))


def _unquoted(typed: str) -> str:
    with suppress(ValueError):
        return json.loads(typed, strict=False)
    with suppress(ValueError, SyntaxError):
        return ast.literal_eval(typed)
    return typed[1:-1]
