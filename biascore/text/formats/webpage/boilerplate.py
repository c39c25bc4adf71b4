"""What a site prints in and round an article: labels, teasers, adverts and appeals."""

from collections import Counter

from lxml import html

from biascore.text.formats.looks import letters
from biascore.text.formats.webpage.blocks import HEADINGS, Block, pattern

_LABEL = pattern("labels", r"\W*{}\W*")
_APPEAL = pattern("appeals", r"(?:^\W*|[.!?] ){}\b")
_NAMED = pattern("furniture")
# A teaser or an appeal is no longer than this, in characters.
_SHORT = 300


def drop_heading_ids(page: html.HtmlElement) -> None:
    """An id that is made from a heading, such as "share-prices-fall", names no part of a site."""
    for heading in page.iter(*HEADINGS):
        if not _LABEL.fullmatch(words := heading.text_content()[:_SHORT]):
            for element in (heading, heading.getparent()):
                name = element.get("id", "").lower()
                if len(name) > len(letters(name)) and letters(name) in letters(words).lower():
                    del element.attrib["id"]


def find_boilerplate(blocks: list[Block]) -> set[Block]:
    sizes: Counter[html.HtmlElement] = Counter()
    for block in blocks:
        for element in block.lineage:
            sizes[element] += len(block.text)
    # A linked heading and the few words beside it are another story's card.
    cards = {
        block.element.getparent()
        for block in blocks
        if block.element.tag in HEADINGS[1:] and _is_teaser(block)
    }
    boxes = {card for card in cards if sizes[card] <= _SHORT}
    # A wrapper of the whole article may have such a word in its class too.
    boxes |= {box for box, size in sizes.items() if size <= 2 * _SHORT and _is_named(box)}
    boxes -= {box for block in blocks if block.element.tag == "h1" for box in block.lineage}
    found, links_follow = set(), False
    for block in reversed(blocks):
        is_link = _is_teaser(block)
        heads_links = links_follow and block.element.tag in HEADINGS[1:]
        is_boxed = not boxes.isdisjoint(block.lineage)
        if is_link or heads_links or is_boxed or _is_label_or_appeal(block):
            found.add(block)
        links_follow = is_link or (is_boxed and not cards.isdisjoint(block.lineage[:2]))
    return found


def _is_teaser(block: Block) -> bool:
    """Whether a block is a link to somewhere else, and not a sentence with a link in it."""
    unlinked = block.unlinked.strip()
    if block.element.tag == "h1" or len(letters(unlinked)) == len(letters(block.text)):
        return False
    if _LABEL.fullmatch(unlinked) or _LABEL.fullmatch(block.text.partition(":")[0]):
        return True
    if block.element.tag == "p" and block.ends_sentence:
        return any(element.tag == "a" for element in block.lineage)
    # A teaser in a list may be followed by its date or section.
    is_entry = (
        block.element.tag != "p" and not block.ends_sentence and block.text.endswith(unlinked)
    )
    return len(letters(unlinked)) <= (len(letters(block.text)) / 3 if is_entry else 0)


def _is_label_or_appeal(block: Block) -> bool:
    if len(block.text) > _SHORT or block.is_quoted or not {'"', "“"}.isdisjoint(block.text):
        return False
    return bool(_LABEL.fullmatch(block.text) or _APPEAL.search(block.text))


def _is_named(element: html.HtmlElement) -> bool:
    return bool(_NAMED.search(f"{element.get('class', '')} {element.get('id', '')}"))
