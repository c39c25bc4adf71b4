"""A file as the user has it, to the text of its article. All in memory, with no network."""

import pkgutil
from pathlib import Path, PurePath
from typing import NamedTuple

from biascore.errors import InputError
from biascore.text.decoding import decode
from biascore.text.formats.limits import MAX_CHARACTERS, MAX_FILE_BYTES, MEGABYTE, check_length
from biascore.text.words import trim


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    reader: str | None  # A module and function in `formats`, imported when first needed.
    signature: bytes | None = None  # None for text, which is decoded for its reader.
    warning: str = ""


class Reading(NamedTuple):
    text: str
    warning: str  # What to check, where the layout is a guess. Otherwise empty.


_PDF_WARNING = (
    "A PDF does not say what order its text goes in, or which of it is the article. "
    "Check the text that was read, and cut any captions, page headings or other stories."
)
_PAGE_WARNING = (
    "A web page does not say which of its text is the article. "
    "Check that none is missing from the text that was read, and cut any adverts or teasers."
)


# Add a format here. The command line, the dashboard and collections all follow this list.
FORMATS = (
    Format("Word", (".docx",), "word:read_word", b"PK\x03\x04"),
    Format("PDF", (".pdf",), "pdf:read_pdf", b"%PDF-", _PDF_WARNING),
    Format("OpenDocument", (".odt",), "opendocument:read_opendocument", b"PK\x03\x04"),
    Format("Rich Text", (".rtf",), "rtf:read_rtf", b"{\\rtf"),
    Format("Markdown", (".md",), "markdown:read_markdown"),
    Format("plain text", (".txt",), None),
    Format("a saved web page", (".html", ".htm"), "webpage:read_webpage", None, _PAGE_WARNING),
)
_BY_SUFFIX = {suffix: format_ for format_ in FORMATS for suffix in format_.suffixes}
SUFFIXES = tuple(_BY_SUFFIX)


def read_file(path: Path) -> str:
    return open_file(path).text


def read_document(data: bytes, name: str) -> str:
    return open_document(data, name).text


def open_file(path: Path) -> Reading:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else (error.strerror or str(error)).lower()
        raise InputError(
            f"Cannot open {path}: {cause}. Give the path of a file that you can read."
        ) from error
    return open_document(data, path.name)


def open_document(data: bytes, name: str, *, limit: int = MAX_CHARACTERS) -> Reading:
    """The suffix of `name` picks the format. With no suffix, the data is plain text."""
    suffix = PurePath(name).suffix.lower() or ".txt"
    if suffix not in SUFFIXES:
        raise InputError(
            f"{name} is a {suffix} file, which cannot be read. Save it as one of "
            f"{', '.join(SUFFIXES)}, or paste its text."
        )
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{name} is larger than {MAX_FILE_BYTES // MEGABYTE} MB, which is the limit. "
            "Save a copy without pictures, or paste its text."
        )
    text = _read(data, name, _BY_SUFFIX[suffix], limit) if data else ""
    if not trim(text, 0, len(text)):
        raise InputError(
            f"{name} is empty: it has no text. Choose another file, or paste the text."
        )
    check_length(len(text), name, limit)
    return Reading(text, _BY_SUFFIX[suffix].warning)


def _read(data: bytes, name: str, named: Format, limit: int) -> str:
    likely = [other for other in FORMATS if other.signature and data.startswith(other.signature)]
    if likely and named not in likely:
        raise InputError(
            f"{name} looks like a {' or '.join(other.name for other in likely)} file. Give it a "
            f"name that ends in {' or '.join(other.suffixes[0] for other in likely)}."
        )
    content = data if named.signature else decode(data, name)
    if named.reader is None:
        return str(content)
    return pkgutil.resolve_name(f"biascore.text.formats.{named.reader}")(content, name, limit)
