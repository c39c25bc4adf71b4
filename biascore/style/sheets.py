"""A style file of any format as sheets of rows, before any meaning is given to them."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from biascore.errors import InputError
from biascore.style.headings import is_header, status_of, status_of_heading
from biascore.text.decoding import decode
from biascore.text.documents import read_document
from biascore.text.lines import LIST_MARKER

_TABLES = (".csv", ".tsv", ".xlsx")
SUFFIXES = (".txt", ".md", ".docx", *_TABLES)
MAX_BYTES = 2_000_000
_LONGEST_LINE = 5_000
_SWAP = re.compile(
    r"(.+?)(?:->|=>|→|(?:[(:,]|\s[-–—]) ?(?:use|write|say|prefer):? )(.+?)(?: instead)?\.?\)?"
)
_BESIDE = re.compile(r"(.+?)(?::\s|\s[-–—=]\s|\s\((?=.*\)$))(.+?)\)?")
_ITEM = re.compile(r'\s*("[^"]*"|“[^”]*”|(?:[^,;]|,(?=\d))+)')
_MARKUP = re.compile(r"^\*\*(.+)\*\*$|</?[biu]>|\x1b\[[\d;]*m|\x00")
Rows = list[tuple[int, list[str]]]  # Each has its number in the file.


def sheets_of(data: bytes, name: str) -> dict[str, Rows]:
    """Cells lose any markup that was pasted with them, which no article's words would match."""
    sheets = _as_typed(data, name).items()
    bare = {title: [(n, [*map(_bare, cells)]) for n, cells in rows] for title, rows in sheets}
    return {title: [row for row in rows if "".join(row[1]).strip()] for title, rows in bare.items()}


def _bare(cell: str) -> str:
    return unicodedata.normalize("NFC", re.sub("&nbsp;|\u00a0", " ", _MARKUP.sub(r"\1", cell)))


def _as_typed(data: bytes, name: str) -> dict[str, Rows]:
    if len(data) > MAX_BYTES:
        raise InputError(
            f"{name} is over {MAX_BYTES // 10**6} MB, the limit for a style file. "
            "Save the terms alone, as CSV."
        )
    suffix = PurePath(name).suffix.lower()
    if suffix in _TABLES:
        from biascore.tables import open_sheets

        return {one.sheet: [*one.as_typed().items()] for one in open_sheets(data, name=name)}
    # An article's reader refuses bad files, but it drops the columns that a table needs.
    text = read_document(data, name)
    if suffix == ".md":
        text = "\n".join(re.sub(r"\*\*|`", "", decode(data, name)).splitlines())
        text = re.sub(r"(?m)^#+ (.*)", lambda heading: heading[1].rstrip(" :") + ":", text)
    lines = (_word_text(data, name) if suffix == ".docx" else text).splitlines()
    if max(map(len, lines), default=0) > _LONGEST_LINE:
        raise InputError(f"{name} has a very long line. Put one term on each line.")
    return {"": list(_rows(lines))}


def _word_text(data: bytes, name: str) -> str:
    """Each paragraph is a line, and so is each row of a table, with tabs between its cells."""
    from biascore.text.formats.word.layout import lay_out
    from biascore.text.formats.word.package import Package

    text, blocks = lay_out(Package(data, name))
    rows: dict[object, list[list[str]]] = {}
    for block in blocks:
        words, paragraph = text[slice(*block.span)], block.paragraphs[-1]
        cell = next(paragraph.iterancestors("{*}tc"), None)
        if cell is None:
            styles = (v for node in paragraph.iterfind("{*}pPr/{*}pStyle") for v in node.values())
            heads = any(style.startswith(("Heading", "Title")) for style in styles)
            rows[paragraph] = [[f"{words.rstrip(':')}:" if heads else words]]
            continue
        cells = rows.setdefault(row := cell.getparent(), [[] for _ in row.findall("{*}tc")])
        cells[row.findall("{*}tc").index(cell)].append(" ".join(words.split()))
    return "\n".join("\t".join("; ".join(cell) for cell in row) for row in rows.values())


def _rows(lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Cells lie between tabs or bars, or between the commas or semicolons of a header."""
    separator = ""
    for number, typed in enumerate(lines, 1):
        line = re.sub(r"(?<=\S)\s+# .*", "", typed.strip(" ")).removeprefix("|").removesuffix("|")
        if not re.search(r"[^\s|:=-]", line):
            continue
        if marker := LIST_MARKER.match(line.lstrip()):
            line = line.lstrip()[marker.end() :]
        marks = (mark for mark in ";," if mark in line and is_header(line.split(mark)))
        separator = separator or next(marks, "")
        mark = next((mark for mark in "\t|" if mark in line), separator)
        if line.startswith("# "):
            yield number, [line]
        elif mark:
            yield number, next(csv.reader([line], delimiter=mark))
        else:
            yield from ((number, cells) for cells in _rows_in(line))


def _rows_in(line: str) -> list[list[str]]:
    """A line of a plain list has terms, or one term and something about it."""
    if swap := _SWAP.fullmatch(line):
        return [[swap[1], "", swap[2]]]
    beside = _BESIDE.fullmatch(line)
    if beside and status_of_heading(beside[1]) and not status_of(beside[2]):
        return [[term, status_of_heading(beside[1]) or ""] for term in _ITEM.findall(beside[2])]
    if beside and not line.startswith(('"', "“")):
        return [[*beside.groups()]]
    items = [item for item in _ITEM.findall(line) if item.strip()]
    # Two may be two terms, a term and its replacement, or "Washington, D.C.".
    if len(items) == 2 or (items[1:] and status_of(items[1])):
        return [[*items[:3], ", ".join(items[3:])]]
    return [[item] for item in items]
