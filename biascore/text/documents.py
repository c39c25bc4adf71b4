"""A file as the user has it, to the text of its article. All in memory, with no network."""

from pathlib import Path, PurePath

from biascore.errors import InputError
from biascore.text.decoding import decode
from biascore.text.formats.limits import MAX_FILE_BYTES, MEGABYTE, check_length
from biascore.text.words import trim

SUFFIXES = (".txt", ".md", ".docx", ".pdf", ".html", ".htm")

# Files that carry the wrong name, told by their first bytes.
_SIGNATURES = {
    b"%PDF-": "a PDF. Give it a name that ends in .pdf",
    b"PK\x03\x04": "a Word file or another zip archive. If it is from Word, end its name in .docx",
    b"{\\rtf": "in Rich Text Format. Save it as .docx or as plain text",
}


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else (error.strerror or str(error)).lower()
        raise InputError(
            f"Cannot open {path}: {cause}. Give the path of a file that you can read."
        ) from error
    return read_document(data, path.name)


def read_document(data: bytes, name: str) -> str:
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
    text = _read(data, name, suffix) if data else ""
    if not trim(text, 0, len(text)):
        raise InputError(
            f"{name} is empty: it has no text. Choose another file, or paste the text."
        )
    check_length(len(text), name)
    return text


def _read(data: bytes, name: str, suffix: str) -> str:
    if suffix == ".pdf":
        from biascore.text.formats.pdf import read_pdf

        return read_pdf(data, name)
    if suffix == ".docx":
        from biascore.text.formats.word import read_word

        return read_word(data, name)
    for signature, explanation in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is not text: it is {explanation}.")
    source = decode(data, name)
    if suffix == ".md":
        from biascore.text.formats.markdown import read_markdown

        return read_markdown(source, name)
    if suffix in (".html", ".htm"):
        from biascore.text.formats.webpage import read_webpage

        return read_webpage(source, name)
    return source
