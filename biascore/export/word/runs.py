"""Cutting Word's paragraphs and runs at exact characters, without changing what they show."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from copy import deepcopy
from datetime import datetime, tzinfo
from itertools import count, pairwise

from biascore.text.formats.word.layout import Block, Piece
from biascore.text.formats.word.markup import Element, attribute, create, qualified, tag_of
from biascore.text.formats.word.package import Package

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PROPERTIES = ("pPr", "rPr", "smartTagPr", "customXmlPr")
_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"


def xml_safe(text: str) -> str:
    """XML cannot hold control characters. Each keeps its place, so that no offset moves."""
    return _NOT_XML.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


class Signer:
    """Makes changes and comments with an author, a date and an id that the file does not use."""

    def __init__(self, package: Package, author: str, zone: tzinfo | None) -> None:
        self.author = " ".join(xml_safe(author).split()) or "biascore"
        # Word and LibreOffice show this as it stands, whatever zone it names.
        self._date = f"{datetime.now(zone):%Y-%m-%dT%H:%M:%S}"
        related = map(package.related, ("footnotes", "endnotes", "comments"))
        roots = [root for root in (package.body, *related) if root is not None]
        used = {attribute(node, "id") for root in roots for node in root.iter("{*}*")}
        self._ids = (str(number) for number in count(1) if str(number) not in used)

    def create(self, like: Element, name: str) -> Element:
        return create(like, name, id=next(self._ids), author=self.author, date=self._date)

    def split_before(self, node: Element) -> None:
        """Move what precedes the node into a copy of its parent."""
        parent = node.getparent()
        earlier = [n for n in node.itersiblings(preceding=True) if tag_of(n) not in _PROPERTIES]
        if not earlier:
            return
        copy = self.empty_copy(parent)
        parent.addprevious(copy)
        copy.extend(reversed(earlier))

    def empty_copy(self, element: Element) -> Element:
        """With the same properties. A paragraph's attributes identify it, so they stay behind."""
        copy = create(element, tag_of(element))
        if tag_of(element) != "p":
            copy.attrib.update(element.attrib)
        first = next(iter(element), None)
        if tag_of(first) in _PROPERTIES:
            copy.append(deepcopy(first))
        for change in copy.iter(qualified(element, "*")):
            if attribute(change, "author") is not None:
                change.set(qualified(change, "id"), next(self._ids))
        return copy

    def own_run(self, node: Element) -> Element:
        """A run that holds only this piece of text."""
        while tag_of(node.getparent()) != "r":
            node = node.getparent()
        self.split_before(node)
        if node.getnext() is not None:
            self.split_before(node.getnext())
        return node.getparent()


def cut(block: Block, offsets: Iterable[int]) -> None:
    """Make a piece start or end at each offset. One pass keeps a long paragraph quick."""
    cuts, pieces = sorted({*offsets, *block.span}), []
    for start, end, node in block.pieces:
        edges = [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
        if len(edges) == 2 or tag_of(node.getparent()) != "r":
            pieces.append(Piece(start, end, node))
            continue
        text = node.text
        for left, right in pairwise(edges):
            part = _text_node(node, text[left - start : right - start])
            node.addprevious(part)
            pieces.append(Piece(left, right, part))
        node.getparent().remove(node)
    block.pieces = pieces


def piece_from(block: Block, offset: int) -> Piece:
    return block.pieces[bisect_right(block.pieces, offset, key=lambda piece: piece.end)]


def piece_until(block: Block, offset: int) -> Piece:
    return block.pieces[bisect_left(block.pieces, offset, key=lambda piece: piece.start) - 1]


def new_run(like: Element, text: str, properties: Element = None) -> Element:
    run = create(like, "r")
    if properties is not None:
        run.append(deepcopy(properties))
        run[0][:] = [node for node in run[0] if tag_of(node) != "rPrChange"]
    for part in filter(None, re.split(r"(\n|\t)", xml_safe(text))):
        name = {"\n": "br", "\t": "tab"}.get(part)
        run.append(create(like, name) if name else _text_node(like, part))
    return run


def _text_node(like: Element, text: str) -> Element:
    node = create(like, "t")
    node.text = text
    node.set(_KEEP_SPACES, "preserve")
    return node
