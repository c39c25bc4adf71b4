"""A Word file to text, as it reads with its tracked changes accepted."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from biascore.errors import InputError
from biascore.text.formats.limits import MAX_UNPACKED_BYTES, check_length, too_large_unpacked

_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
# Pictures are unpacked too, but are not parsed.
_MAX_PACKAGE_BYTES = 5 * MAX_UNPACKED_BYTES

# Word stores each text box twice, the second time under Fallback.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_REMOVED = (qn("w:del"), qn("w:moveFrom"))
_CHARACTERS = {
    qn("w:tab"): "\t",
    qn("w:ptab"): "\t",
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
}


def read_word(data: bytes, name: str) -> str:
    if data.startswith(_OLD_OFFICE_SIGNATURE):
        if _ENCRYPTED_STREAM in data:
            raise InputError(f"{name} is encrypted. Open it in Word and save it with no password.")
        raise InputError(
            f"{name} is encrypted or in Word's old .doc format. "
            "Open it in Word and save it as .docx with no password."
        )
    try:
        _check_size(data, name)
        stories = _stories(data)
    except InputError:
        raise
    # zipfile, zlib, lxml and python-docx each fail in their own way on a damaged file.
    except Exception as error:
        raise InputError(
            f"{name} is damaged or is not a Word file. Save it again as .docx, or paste its text."
        ) from error
    paragraphs, length = [], 0
    for story in stories:
        for paragraph in _paragraphs(story):
            paragraphs.append(paragraph)
            length += len(paragraph)
            check_length(length, name)
    if not paragraphs and next(stories[0].iter(qn("w:drawing"), qn("w:pict")), None) is not None:
        raise InputError(
            f"{name} holds only pictures, such as scanned pages. "
            "Run text recognition (OCR) on it first, or paste its text."
        )
    return "\n\n".join(paragraphs)


def _check_size(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        markup = sum(part.file_size for part in parts if "/media/" not in part.filename)
        if markup > MAX_UNPACKED_BYTES or sum(p.file_size for p in parts) > _MAX_PACKAGE_BYTES:
            raise too_large_unpacked(name)
        # This reads in small pieces, so a part that understates its size fails harmlessly.
        if archive.testzip():
            raise zipfile.BadZipFile


def _stories(data: bytes) -> list[Any]:
    """The XML of the body, then of the footnotes and endnotes."""
    document = docx.Document(io.BytesIO(data))
    notes = [
        parse_xml(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
    ]
    return [document.element, *notes]


def _paragraphs(story: Any) -> Iterator[str]:
    # Paragraph.text would leave out tracked insertions, content controls and text boxes.
    text = ""
    for paragraph in story.iter(qn("w:p")):
        if next(paragraph.iterancestors(_FALLBACK, *_REMOVED), None) is not None:
            continue
        text += "".join(_pieces(paragraph))
        mark = f"{qn('w:pPr')}/{qn('w:rPr')}/"
        joins_next = any(paragraph.find(mark + tag) is not None for tag in _REMOVED)
        if not joins_next:
            if text.strip():
                yield text.strip()
            text = ""
    if text.strip():
        yield text.strip()


def _pieces(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == qn("w:t"):
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in (qn("w:p"), qn("w:pPr"), *_REMOVED) and not _is_hidden(child):
            yield from _pieces(child)


def _is_hidden(run: Any) -> bool:
    hidden = run.find(f"{qn('w:rPr')}/{qn('w:vanish')}")
    return hidden is not None and hidden.get(qn("w:val")) not in ("0", "false", "off")
