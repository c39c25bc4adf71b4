"""An OpenDocument text file to text, as it reads with its tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator

from odfdo import Document, Element
from odfdo.security import SecurityError

from biascore.errors import InputError
from biascore.text.formats.limits import check_length, check_unpacked, unpacking
from biascore.text.formats.looks import Look, as_text, points, raised

_PARAGRAPHS = ("text:p", "text:h")
_CHARACTERS = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}
_APART = ("text:list", "table:table")
_NOT_SHOWN = (
    *("text:tracked-changes", "text:hidden-text", "text:note-citation", "text:ruby-text"),
    *("text:number", "text:table-of-content", "office:annotation", "office:binary-data"),
    *("svg:title", "svg:desc", "draw:image", "draw:object"),
)


def read_opendocument(data: bytes, name: str, limit: int) -> str:
    damaged = f"{name} is damaged or is not an OpenDocument file. Save it again, or paste its text."
    with unpacking(name, damaged, SecurityError):
        _check_package(data, name)
        document = Document(io.BytesIO(data))
        if document.body.tag != "office:text":
            raise InputError(f"{name} is not a text document. Give an .odt file from Writer.")
        return as_text(list(_Reader(document, name, limit).read()))


def _check_package(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # odfdo unpacks every part, and a picture hardly grows when it is unpacked.
        check_unpacked(sum(part.file_size for part in archive.infolist()) - len(data), name)
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise InputError(f"{name} is encrypted. Open it and save a copy with no password.")


class _Reader:
    def __init__(self, document: Document, name: str, limit: int) -> None:
        self._body, self._name, self._limit = document.body, name, limit
        self._notes: list[Element] = []
        self._length = 0
        styles = [
            *document.styles.get_elements("//office:styles/style:style"),
            *document.content.get_elements("//style:style"),
        ]
        self._parents = {_get(s, "style:name"): _get(s, "style:parent-style-name") for s in styles}
        self._properties = {
            (_get(style, "style:name"), key): value
            for style in styles
            for properties in style.children
            for key, value in properties.attributes.items()
        }

    def read(self) -> Iterator[Look]:
        """The body, then the notes. A text box follows the paragraph that holds it."""
        yield from self._paragraphs(self._body, is_apart=False)
        for note in self._notes:
            yield from self._paragraphs(note, is_apart=True)

    def _paragraphs(self, element: Element, *, is_apart: bool) -> Iterator[Look]:
        if element.tag in _NOT_SHOWN or _get(element, "text:display") == "none":
            return
        inner: list[Element] = []
        if element.tag not in _PARAGRAPHS:
            inner = element.children
        elif text := "".join(self._pieces(element, inner, hidden=False)).strip():
            self._length += len(text)
            check_length(self._length, self._name, self._limit)
            hanging = min(0, points(self._property(element, "fo:text-indent")))
            indent = points(self._property(element, "fo:margin-left")) + hanging
            names = [name.replace("_20_", " ") for name in self._styles_of(element)]
            is_boxed = element.parent is not None and element.parent.tag == "draw:text-box"
            yield Look(text, names, None if is_apart else indent, is_boxed=is_boxed)
        for child in inner:
            yield from self._paragraphs(child, is_apart=is_apart or element.tag in _APART)

    def _pieces(self, element: Element, boxes: list[Element], *, hidden: bool) -> Iterator[str]:
        display = self._property(element, "text:display")
        hidden = display == "none" if display else hidden
        is_raised = re.match(r"super|[1-9]", self._property(element, "style:text-position"))
        yield "" if hidden else (raised if is_raised else str)(_collapsed(element.text))
        for child in element.children:
            if child.tag in _CHARACTERS:
                yield "" if hidden else _CHARACTERS[child.tag]
            elif child.tag == "text:note":
                self._notes += [] if hidden else [child]
            elif child.tag in _PARAGRAPHS:
                boxes += [] if hidden else [child]
            elif child.tag not in _NOT_SHOWN:
                yield from self._pieces(child, boxes, hidden=hidden)
            yield "" if hidden else _collapsed(child.tail)

    def _property(self, element: Element, key: str) -> str:
        values = (self._properties.get((name, key)) for name in self._styles_of(element))
        return next(filter(None, values), "")

    def _styles_of(self, element: Element) -> list[str]:
        """Its style, then those that it is based on."""
        names, name = [], _get(element, "text:style-name")
        while name and name not in names:
            names.append(name)
            name = self._parents.get(name, "")
        return names


def _get(element: Element, attribute: str) -> str:
    return element.get_attribute_string(attribute) or ""


def _collapsed(text: str | None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", (text or "").replace("\u00ad", ""))
