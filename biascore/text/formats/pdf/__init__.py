"""A PDF to text. pypdf checks its size, and PDFium reads the letters and where they stand."""

import io
import logging
import threading
import unicodedata
from contextlib import closing

import pypdf
import pypdfium2
from pypdf.errors import LimitReachedError
from pypdf.generic import IndirectObject, StreamObject
from pypdfium2 import raw

from biascore.errors import InputError
from biascore.text.formats.limits import MAX_CHARACTERS, check_length, check_unpacked, unpacking
from biascore.text.formats.pdf.layout import Line
from biascore.text.formats.pdf.letters import lines_of
from biascore.text.formats.pdf.typeset import rebuild_text

MAX_PAGES = 200  # For each MAX_CHARACTERS that the caller allows.
# PDFium must not run in two threads at once, even on different files.
_PDFIUM = threading.Lock()
_SCAN_COVERS = 0.7
# A scan may carry a stamp or a page number as real text.
_STAMP_CHARACTERS = 40

# pypdf logs every repair that it makes, and with no handler that would reach the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(data: bytes, name: str, limit: int) -> str:
    damaged = f"{name} is damaged or is not a PDF. Download or export it again, or paste its text."
    with unpacking(name, damaged, LimitReachedError):
        _check_size(data, name, MAX_PAGES * max(1, limit // MAX_CHARACTERS))
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            pages = _read_pages(document, name, limit)
    text = rebuild_text(pages)
    if not text:
        raise InputError(
            f"{name} has no text: its pages are empty or scanned. "
            "Run text recognition (OCR) on it first, or paste its text."
        )
    unreadable = text.count("\ufffd") + sum(unicodedata.category(sign) == "Co" for sign in text)
    if unreadable > len(text) / 10:
        raise InputError(
            f"{name} uses fonts whose letters cannot be copied. "
            "Run text recognition (OCR) on it first, or use the original document."
        )
    return text


def _check_size(data: bytes, name: str, most_pages: int) -> None:
    reader = pypdf.PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError(f"{name} is encrypted. Open it and save a copy with no password.")
    if len(reader.pages) > most_pages:
        raise InputError(
            f"{name} has {len(reader.pages):,} pages, and the limit is {most_pages:,}. "
            "Save only the article's pages."
        )
    unpacked = 0
    for generation, numbers in list(reader.xref.items()):
        for number in list(numbers):
            item = reader.get_object(IndirectObject(number, generation, reader))
            if isinstance(item, StreamObject) and item.get("/Subtype") != "/Image":
                unpacked += len(item.get_data())
                check_unpacked(unpacked, name)


def _read_pages(document: pypdfium2.PdfDocument, name: str, limit: int) -> list[list[Line]]:
    pages, characters = [], 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            # Line ends and running heads are still in this count.
            check_length(characters * 4 // 5, name, limit)
            if text.count_chars() < _STAMP_CHARACTERS and _is_picture(page):
                raise InputError(
                    f"Page {index + 1} of {name} is a scanned picture, with no text to read. Run "
                    "text recognition (OCR) on the file, leave that page out, or paste the text."
                )
            pages.append(lines_of(text, *page.get_mediabox()[2:]))
    return pages


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    pictures = (item.get_bounds() for item in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return area >= _SCAN_COVERS * page.get_width() * page.get_height()
