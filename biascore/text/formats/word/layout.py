"""A Word file's text, with the XML behind each character. Reading and marking up share this."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from biascore.text.formats.limits import MAX_CHARACTERS, check_length
from biascore.text.formats.looks import raised, which_are_quoted
from biascore.text.formats.word.markup import Element, find, qualified, tag_of
from biascore.text.formats.word.package import Package
from biascore.text.formats.word.styles import Styles
from biascore.text.quotations import as_block_quotation
from biascore.text.spans import Span

_REMOVED = ("del", "moveFrom")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Word shows a line end that is written into the XML as a space.
_AS_SPACES = str.maketrans("\r\n\u2028\u2029", "    ")


class Piece(NamedTuple):
    """A stretch of text, a tab or a line break."""

    start: int
    end: int
    node: Element


@dataclass
class Block:
    """What reads as one paragraph. Its pieces include the spacing just outside its span."""

    span: Span
    pieces: list[Piece]
    paragraphs: list[Element]  # A drop cap, or a deleted paragraph mark, makes more than one.
    quoted: bool
    after_drop_cap: int  # The start of the span, where there is no drop cap.


class _Shown(NamedTuple):
    node: Element
    text: str
    paragraph: Element


class Layout(NamedTuple):
    text: str
    blocks: list[Block]


def lay_out(package: Package, limit: int = MAX_CHARACTERS) -> Layout:
    """The body, then the footnotes and endnotes. A text box follows the paragraph that holds it."""
    styles = Styles(package.related("styles"))
    stories = (package.body, package.related("footnotes"), package.related("endnotes"))
    found, looks, position = [], [], 0
    for story in (story for story in stories if story is not None):
        for group in _paragraph_groups(story, styles):
            shown = [_Shown(*one, p) for p in group for one in _shown_text(p, p, styles)]
            if words := "".join(one.text for one in shown).strip():
                check_length(position := position + len(words), package.name, limit)
                longest = max(shown, key=lambda one: len(one.text)).node.getparent()
                found.append((group, shown))
                looks.append(styles.look(words, group[-1], longest))
    texts, blocks, position = [], [], 0
    for (group, shown), quoted in zip(found, which_are_quoted(looks), strict=True):
        text, block = _block(group, shown, styles, position, quoted=quoted)
        texts.append(text)
        blocks.append(block)
        position = block.span.end + 2
    return Layout("\n\n".join(texts), blocks)


def is_mark_removed(paragraph: Element) -> bool:
    properties = find(paragraph, "pPr/rPr")
    return properties is not None and any(tag_of(node) in _REMOVED for node in properties)


def _paragraph_groups(container: Element, styles: Styles) -> Iterator[list[Element]]:
    group: list[Element] = []
    holding_boxes: list[Element] = []

    def flush() -> Iterator[list[Element]]:
        if group:
            yield list(group)
        for paragraph in holding_boxes:
            yield from _paragraph_groups(paragraph, styles)
        group.clear()
        holding_boxes.clear()

    for child in _shown_children(container):
        if tag_of(child) == "p":
            group.append(child)
            if next(child.iterdescendants(child.tag), None) is not None:
                holding_boxes.append(child)
            if is_mark_removed(child) or styles.is_drop_cap(child):
                continue
            if find(child, "pPr/rPr/ins") is None:
                yield from flush()
            else:
                # A box waits for the rest of a paragraph that a tracked change has split.
                yield list(group)
                group.clear()
        elif len(child):
            yield from flush()
            yield from _paragraph_groups(child, styles)
    yield from flush()


def _shown_children(element: Element) -> Iterator[Element]:
    if tag_of(element) == "AlternateContent":
        # Word stores a text box or an emoji twice, and one of the two may hold no plain text.
        yield from [branch for branch in element if list(branch.iter("{*}t", "{*}delText"))][:1]
        return
    for child in element:
        tag = tag_of(child)
        is_removed = tag in _REMOVED or (tag == "tr" and find(child, "trPr/del") is not None)
        if not is_removed and tag not in ("pPr", "rPr", "rt"):
            yield child


def _shown_text(
    element: Element, paragraph: Element, styles: Styles
) -> Iterator[tuple[Element, str]]:
    for child in _shown_children(element):
        tag = tag_of(child)
        if tag in _CHARACTERS or (tag == "t" and child.text):
            if (run := next(child.iterancestors(qualified(child, "r")), None)) is not None:
                text = _CHARACTERS.get(tag) or child.text.translate(_AS_SPACES)
                yield child, raised(text) if styles.raises(run) else text
        elif tag != "p" and not (tag == "r" and styles.hides(child, paragraph)):
            yield from _shown_text(child, paragraph, styles)


def _block(
    paragraphs: list[Element], shown: list[_Shown], styles: Styles, position: int, *, quoted: bool
) -> tuple[str, Block]:
    parts, pieces, length, drop_cap_length, starts_line = [], [], 0, 0, False
    for node, own, paragraph in shown:
        is_indented = quoted and starts_line and own.strip()
        parts.append(as_block_quotation(own).rjust(len(own)) if is_indented else own)
        starts_line = own == "\n" or (starts_line and own.isspace())
        length += len(parts[-1])
        pieces.append(Piece(length - len(own), length, node))
        if paragraph is not paragraphs[-1] and styles.is_drop_cap(paragraph):
            drop_cap_length = length
    whole = "".join(parts)
    words = whole.strip()
    text = as_block_quotation(words[:1]) + words[1:] if quoted else words
    span = Span(position + len(text) - len(words), position + len(text))
    shift = span.start - (len(whole) - len(whole.lstrip()))
    pieces = [Piece(start + shift, end + shift, node) for start, end, node in pieces]
    after_drop_cap = drop_cap_length + shift
    if not span.start < after_drop_cap < span.end:
        after_drop_cap = span.start
    return text, Block(span, pieces, paragraphs, quoted, after_drop_cap)
