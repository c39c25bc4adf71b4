"""A new Word file for text that did not come from one."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import pairwise

from lxml import etree

from biascore.export.word.runs import new_run, timestamp, xml_safe
from biascore.text.formats.word.markup import TRANSITIONAL, create
from biascore.text.formats.word.package import WORD_TYPE
from biascore.text.lines import find_blocks
from biascore.text.quotations import as_block_quotation
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span

_SCHEMAS = "http://schemas.openxmlformats.org"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_LINE_ENDS = r"\n\r\v\f\x85\u2028\u2029"
_LINE_END = re.compile(f"[{_LINE_ENDS}]")
_LINE = re.compile(rf"\S(?:[^{_LINE_ENDS}]*\S)?")

_CONTENT_TYPES = f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/word/document.xml" ContentType="{WORD_TYPE}document.main+xml"/>
<Override PartName="/word/styles.xml" ContentType="{WORD_TYPE}styles+xml"/>
<Override PartName="/word/settings.xml" ContentType="{WORD_TYPE}settings+xml"/>
<Override PartName="/docProps/core.xml"
 ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>
</Types>"""
_PACKAGE_LINKS = f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_LINKS}/officeDocument" Target="word/document.xml"/>
<Relationship Id="rId2" Type="{_SCHEMAS}/package/2006/relationships/metadata/core-properties"
 Target="docProps/core.xml"/>
</Relationships>"""
_DOCUMENT_LINKS = f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_LINKS}/styles" Target="styles.xml"/>
<Relationship Id="rId2" Type="{_LINKS}/settings" Target="settings.xml"/>
</Relationships>"""
_STYLES = f"""<w:styles xmlns:w="{TRANSITIONAL}"><w:docDefaults>
<w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/><w:sz w:val="24"/></w:rPr>
</w:rPrDefault>
<w:pPrDefault><w:pPr><w:spacing w:after="160" w:line="278" w:lineRule="auto"/></w:pPr>
</w:pPrDefault></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/>
</w:style>
<w:style w:type="paragraph" w:styleId="Quote"><w:name w:val="Quote"/><w:basedOn w:val="Normal"/>
<w:qFormat/><w:pPr><w:ind w:left="720" w:right="720"/></w:pPr></w:style>
</w:styles>"""
# Without this setting, Word opens the file in compatibility mode.
_SETTINGS = f"""<w:settings xmlns:w="{TRANSITIONAL}"><w:compat>
<w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word"
 w:val="15"/></w:compat></w:settings>"""
_PROPERTIES = f"""<cp:coreProperties xmlns:cp="{_SCHEMAS}/package/2006/metadata/core-properties"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/"
 xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><dc:creator/>
<dcterms:created xsi:type="dcterms:W3CDTF">{{now}}</dcterms:created>
<dcterms:modified xsi:type="dcterms:W3CDTF">{{now}}</dcterms:modified>
</cp:coreProperties>"""


def as_paragraphs(text: str) -> str:
    """With a blank line between paragraphs, and wrapped lines joined. Only spacing changes."""
    paragraphs, done = [], 0
    for start, end in _paragraphs(text):
        gap = text[done:start]
        words = re.sub(r"\s+", _unwrapped, text[start:end])
        quoted = as_block_quotation(words)
        is_quoted = gap.endswith(quoted.removesuffix(words))
        paragraphs.append(quoted if is_quoted else words)
        done = end
    return xml_safe("\n\n".join(paragraphs))


def _paragraphs(text: str) -> Iterator[Span]:
    """A line end between two sentences ends a paragraph, unless wrapping accounts for it."""
    ends = {sentence.end for sentence in split_sentences(text)}
    for start, end in find_blocks(text):
        lines = list(_LINE.finditer(text, start, end))
        is_wrapped = any(line.end() not in ends for line in lines[:-1])
        width = max((len(line[0]) for line in lines), default=0)
        for line, following in pairwise(lines):
            has_room = len(f"{line[0]} {following[0].split()[0]}") <= width
            if line.end() in ends and (has_room or not is_wrapped):
                yield Span(start, line.end())
                start = following.start()
        yield Span(start, end)


def _unwrapped(spacing: re.Match[str]) -> str:
    return " " if _LINE_END.search(spacing[0]) else spacing[0]


def new_file(text: str, author: str) -> bytes:
    """`text` comes from `as_paragraphs`."""
    document = etree.fromstring(f'<w:document xmlns:w="{TRANSITIONAL}"><w:body/></w:document>')
    for words in text.split("\n\n"):
        document[0].append(paragraph := create(document, "p"))
        if words[:1].isspace():
            paragraph.append(create(document, "pPr"))
            paragraph[0].append(create(document, "pStyle", val="Quote"))
        paragraph.append(new_run(document, words.strip()))
    document[0].append(section := create(document, "sectPr"))
    section.append(create(document, "pgSz", w="12240", h="15840"))
    margins = dict.fromkeys(("top", "right", "bottom", "left"), "1440")
    section.append(create(document, "pgMar", **margins, header="720", footer="720", gutter="0"))
    properties = etree.fromstring(_PROPERTIES.format(now=timestamp()))
    properties[0].text = xml_safe(author)
    parts = {
        "[Content_Types].xml": _CONTENT_TYPES,
        "_rels/.rels": _PACKAGE_LINKS,
        "word/document.xml": etree.tostring(document, encoding="unicode"),
        "word/_rels/document.xml.rels": _DOCUMENT_LINKS,
        "word/styles.xml": _STYLES,
        "word/settings.xml": _SETTINGS,
        "docProps/core.xml": etree.tostring(properties, encoding="unicode"),
    }
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(
                name, f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            )
    return saved.getvalue()
