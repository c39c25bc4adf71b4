"""A Word file's zip archive. Only the parts asked for are parsed, so no picture or link matters."""

import io
import posixpath
import zipfile
from collections.abc import Iterable
from urllib.parse import unquote

from lxml import etree

from biascore.errors import InputError
from biascore.text.formats.limits import check_unpacked, unpacking
from biascore.text.formats.word.markup import Element, find

_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_WITH_PICTURES = 5  # Times the limit. Pictures are unpacked too, but are not parsed.
_CONTENT_TYPES = "[Content_Types].xml"
_NO_LINKS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml."


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self._damaged = (
            f"{name} is damaged or is not a Word file. Save it again as .docx, or paste its text."
        )
        self._archive = self._open(data)
        # The names of parts ignore letter case.
        self._entries = {_key(entry.filename): entry for entry in self._archive.infolist()}
        self._parsed: dict[str, Element] = {}
        self._added: dict[str, str] = {}
        self._main, self._link_family = self._link("", "officeDocument")
        self.document = self._part(self._main)
        self.body = find(self.document, "body")
        if self.body is None:
            raise InputError(self._damaged)

    def related(self, kind: str) -> Element:
        """The root of the document's "styles", "footnotes" or the like, or None."""
        return self._part(self._link(self._main, kind)[0])

    def add(self, kind: str, root: Element) -> None:
        """Give the document a part of a kind that it lacks."""
        path = self._link(self._main, kind)[0]
        links_path = _links_of(self._main)
        if self._part(links_path) is None:
            self._keep(links_path, etree.fromstring(_NO_LINKS))
        if not path:
            target = _unused(kind + "{}.xml", map(posixpath.basename, self._entries))
            path = posixpath.join(posixpath.dirname(self._main), target)
            links = self._part(links_path)
            identifier = _unused("rIdNew{}", (link.get("Id") for link in links))
            link_type = f"{self._link_family}/{kind}"
            _append(links, "Relationship", Id=identifier, Type=link_type, Target=target)
        self._keep(path, root)
        types = self._part(_CONTENT_TYPES)
        if types is None:
            raise InputError(self._damaged)
        if all(_key(entry.get("PartName", "")) != _key(path) for entry in types):
            _append(types, "Override", PartName=f"/{path}", ContentType=f"{_WORD_TYPE}{kind}+xml")

    def save(self) -> bytes:
        """Each part whose XML has not changed is copied byte for byte."""
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
            for key, entry in self._entries.items():
                content = self._read(entry)
                if key in self._parsed:
                    changed = _serialised(self._parsed[key])
                    content = content if changed == _serialised(self._parse(content)) else changed
                archive.writestr(entry.filename, content)
            for key, path in self._added.items():
                archive.writestr(path, _serialised(self._parsed[key]))
        return saved.getvalue()

    def _open(self, data: bytes) -> zipfile.ZipFile:
        if data.startswith(_OLD_OFFICE_SIGNATURE):
            cause = "" if _ENCRYPTED_STREAM in data else " or in Word's old .doc format"
            raise InputError(
                f"{self.name} is encrypted{cause}. "
                "Open it in Word and save it as .docx with no password."
            )
        with unpacking(self.name, self._damaged):
            archive = zipfile.ZipFile(io.BytesIO(data))
            parts = archive.infolist()
            markup = sum(part.file_size for part in parts if "media/" not in part.filename)
            whole = sum(part.file_size for part in parts)
            check_unpacked(max(markup, whole / _WITH_PICTURES), self.name)
            # Read in small pieces, so a part that understates its size fails harmlessly.
            if archive.testzip():
                raise zipfile.BadZipFile
        return archive

    def _link(self, source: str, kind: str) -> tuple[str, str]:
        """The path of the part of that kind, and the start of its link's type."""
        links = self._part(_links_of(source))
        for link in () if links is None else links:
            family, _, last = link.get("Type", "").rpartition("/")
            if last == kind and link.get("TargetMode") != "External":
                target = link.get("Target", "").replace("\\", "/")
                path = posixpath.join("/", posixpath.dirname(source), target)
                return posixpath.normpath(path).lstrip("/"), family
        return "", ""

    def _part(self, path: str) -> Element:
        key = _key(path)
        if key not in self._parsed and key in self._entries:
            check_unpacked(self._entries[key].file_size, self.name)
            self._parsed[key] = self._parse(self._read(self._entries[key]))
        return self._parsed.get(key)

    def _keep(self, path: str, root: Element) -> None:
        self._parsed[_key(path)], self._added[_key(path)] = root, path

    def _read(self, entry: zipfile.ZipInfo) -> bytes:
        with self._archive.open(entry) as file:
            return file.read(entry.file_size)

    def _parse(self, content: bytes) -> Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        with unpacking(self.name, self._damaged):
            return etree.fromstring(content, parser)


def _key(path: str) -> str:
    return unquote(path).replace("\\", "/").lstrip("/").lower()


def _links_of(path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _unused(pattern: str, names: Iterable[str]) -> str:
    taken = set(names)
    candidates = (pattern.format(number or "") for number in range(len(taken) + 1))
    return next(name for name in candidates if name not in taken)


def _append(parent: Element, name: str, **attributes: str) -> None:
    etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)


def _serialised(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
