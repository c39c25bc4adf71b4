"""What the XML round a place in a Word file allows an edit to do there."""

from collections.abc import Container, Iterator
from itertools import takewhile

from biascore.text.formats.word.layout import Block, is_mark_removed
from biascore.text.formats.word.markup import Element, attribute, find, qualified, tag_of

INSERTIONS = ("ins", "moveTo")
# A field or a content control would be doubled by a split, so it is not among these.
DIVISIBLE = (*INSERTIONS, "del", "hyperlink", "smartTag", "dir", "bdo")
_NOTE_MARKS = ("footnoteReference", "endnoteReference")
_REFERENCES = (*_NOTE_MARKS, "commentReference")
_NOT_TEXT = ("drawing", "pict", "object", "sym", "oMath", "footnoteRef", "endnoteRef", *_NOTE_MARKS)
_BOOKMARKS = ("bookmarkStart", "bookmarkEnd")


def place_after(point: Element, run: Element, passed: Container[Element]) -> Element:
    """Go past note marks and out of a link. The result is the run to look like, or None."""
    last = run
    while True:
        following, parent = last.getnext(), last.getparent()
        if following is None and tag_of(parent) != "p":
            run = run if tag_of(parent) in (*INSERTIONS, "del") else None
            last = parent
        elif following is not None and (following in passed or _closes(following)):
            run = None if _field_character(following) else run
            last = following
        else:
            last.addnext(point)
            return run


def place_before(point: Element, run: Element) -> Element:
    """Go out of a link or a field. The result is the run to look like, or None."""
    first = run
    while True:
        previous, parent = first.getprevious(), first.getparent()
        if previous is None and tag_of(parent) in (*DIVISIBLE, "fldSimple"):
            run, first = run if tag_of(parent) in INSERTIONS else None, parent
        elif previous is not None and _opens_field(previous):
            run, first = None, previous
        else:
            first.addprevious(point)
            return run


def keeps_own_mark(paragraph: Element) -> bool:
    """LibreOffice 7.4 loses a change to the mark of a paragraph that refers to a note."""
    notes = paragraph.iter(*(qualified(paragraph, name) for name in _NOTE_MARKS))
    return next(notes, None) is not None and tag_of(next(_neighbours(paragraph), None)) == "p"


def removable_marks(block: Block) -> list[Element]:
    """The paragraphs whose marks go with the block, once its text is deleted."""
    *others, last = block.paragraphs
    if not all(map(_is_bare, block.paragraphs)):
        return []
    if tag_of(next(_neighbours(last), None)) == "p":
        return block.paragraphs
    # The mark that ends a cell or the document cannot go, but the one before it can.
    earlier = takewhile(lambda node: tag_of(node) == "p", _neighbours(last, preceding=True))
    before = next((node for node in earlier if not is_mark_removed(node)), None)
    is_alike = before is not None and not _ends_section(before) and _look(before) == _look(last)
    return [*others, before] if is_alike else others


def usual_run(block: Block) -> Element:
    """The longest stretch of text that is not a link, or None."""
    plain = (p for p in block.pieces if p.start >= block.after_drop_cap and not _is_linked(p.node))
    longest = max(plain, key=lambda piece: piece.end - piece.start, default=None)
    return None if longest is None else longest.node.getparent()


def _is_linked(node: Element) -> bool:
    is_styled = find(node.getparent(), "rPr/rStyle") is not None
    return is_styled or any(tag_of(outer) == "hyperlink" for outer in node.iterancestors())


def _field_character(run: Element) -> str | None:
    return attribute(find(run, "fldChar"), "fldCharType") if tag_of(run) == "r" else None


def _closes(node: Element) -> bool:
    """Whether this belongs to the words before it."""
    if tag_of(node) in ("commentRangeEnd", "bookmarkEnd", "proofErr"):
        return True
    held = {tag_of(child) for child in node.iter()}
    return "t" not in held and (_field_character(node) == "end" or bool(held & {*_REFERENCES}))


def _opens_field(node: Element) -> bool:
    is_code = find(node, "instrText") is not None or _field_character(node) in ("begin", "separate")
    return is_code and find(node, "t") is None


def _neighbours(paragraph: Element, *, preceding: bool = False) -> Iterator[Element]:
    siblings = paragraph.itersiblings(preceding=preceding)
    return (node for node in siblings if tag_of(node) not in _BOOKMARKS)


def between(block: Block, following: Block) -> list[Element]:
    later = _neighbours(block.paragraphs[-1])
    return list(takewhile(lambda node: node is not following.paragraphs[0], later))


def _ends_section(paragraph: Element) -> bool:
    return find(paragraph, "pPr/sectPr") is not None


def _look(paragraph: Element) -> list[tuple[str, dict[str, str]]]:
    properties = find(paragraph, "pPr")
    own = [] if properties is None else [node for node in properties if tag_of(node) != "rPr"]
    return [(node.tag, dict(node.attrib)) for outer in own for node in outer.iter()]


def _is_bare(paragraph: Element) -> bool:
    """Whether nothing would be left of it without its mark: no picture, note or hidden text."""
    kept = paragraph.iter(*(f"{{*}}{name}" for name in _NOT_TEXT), qualified(paragraph, "t"))
    is_empty = all(tag_of(node) == "t" and not (node.text or "").strip() for node in kept)
    return is_empty and not _ends_section(paragraph)


def is_joinable(block: Block, following: Block | None) -> bool:
    last = block.paragraphs[-1]
    if following is None or following.paragraphs[0].getparent() is not last.getparent():
        return False
    if _ends_section(last) or following.after_drop_cap > following.span.start:
        return False
    return all(tag_of(node) == "p" and _is_bare(node) for node in between(block, following))


def is_ordinary(block: Block) -> bool:
    last = block.paragraphs[-1]
    is_apart = block.quoted or find(last, "pPr/numPr") is not None
    return tag_of(last.getparent()) == "body" and not is_apart


def is_in_body(block: Block) -> bool:
    """Whether a block is in no table, text box or note."""
    around = set(map(tag_of, block.paragraphs[-1].iterancestors()))
    return "body" in around and not around & {"tc", "txbxContent"}
