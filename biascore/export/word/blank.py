"""A new Word file for text that did not come from one."""

import io
import re
import tomllib
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from html import escape
from itertools import pairwise

from biascore.export.word.runs import xml_safe
from biascore.storage.paths import ASSETS
from biascore.text.lines import find_blocks
from biascore.text.quotations import as_block_quotation
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_LINE_ENDS = r"\n\r\v\f\x85\u2028\u2029"
_LINE_END = re.compile(f"[{_LINE_ENDS}]")
_LINE = re.compile(rf"\S(?:[^{_LINE_ENDS}]*\S)?")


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
    values = {
        "paragraphs": "".join(map(_paragraph, text.split("\n\n"))),
        "author": escape(xml_safe(author)),
        "now": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, xml in tomllib.loads((ASSETS / "text/word.toml").read_text("utf-8")).items():
            archive.writestr(name, _DECLARATION + xml.format(**values))
    return saved.getvalue()


def _paragraph(words: str) -> str:
    style = '<w:pPr><w:pStyle w:val="Quote"/></w:pPr>' if words[:1].isspace() else ""
    pieces = (f'<w:t xml:space="preserve">{escape(p)}</w:t>' for p in words.strip().split("\t"))
    return f"<w:p>{style}<w:r>{'<w:tab/>'.join(pieces)}</w:r></w:p>"
