"""HTML to the blocks of text that a browser would show, exactly as written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lxml import etree, html

from biascore.errors import InputError
from biascore.text.formats.looks import ends_sentence, raised
from biascore.text.word_lists import word_lists

MAX_TAGS = 30_000
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TOO_DEEP = "*/" * 255 + "*"

_UNSEEN = ("script", "style", "template", "noscript", "svg", "iframe", "del")
_HIDING = re.compile(r"(?i)display: *none|visibility: *hidden")
_LONGEST_NOTE = 600
# The comments in a Google Docs export, and their marks.
_GOOGLE_COMMENTS = (
    "//div[p[1]/a[starts-with(@href, '#cmnt_ref')]] | //a[starts-with(@id, 'cmnt_ref')]"
)
_BLOCK_TAG = re.compile(
    r"p|div|h[1-6]|li|[ou]l|d[ldt]|t[dhr]|table|caption|blockquote|pre|figure|figcaption|hr"
    r"|article|section|main|header|footer|aside|nav|address|details|summary|center|form|body|html"
)


@dataclass(frozen=True, eq=False)
class Block:
    element: html.HtmlElement
    text: str
    unlinked: str  # The part of the text that is in no link.

    @cached_property
    def lineage(self) -> list[html.HtmlElement]:
        """The element, then those that hold it."""
        return [self.element, *self.element.iterancestors()]

    @cached_property
    def path(self) -> tuple[str, ...]:
        """The tag and classes of each element of the lineage."""
        return tuple(f"{element.tag}.{element.get('class', '')}" for element in self.lineage)

    @property
    def is_quoted(self) -> bool:
        return any(element.tag == "blockquote" for element in self.lineage)

    @property
    def ends_sentence(self) -> bool:
        return ends_sentence(self.text)


def pattern(name: str, around: str = "{}") -> re.Pattern[str]:
    """Any entry of a list in `assets/text/web.toml`."""
    entries = "|".join(sorted(word_lists("text/web")[name]))
    return re.compile(around.format(f"(?:{entries})"), re.IGNORECASE)


def parse(source: str, name: str, most_tags: int = MAX_TAGS) -> html.HtmlElement:
    """The page without what is hidden."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    # lxml refuses to store control characters, and a page shows none.
    cleaned = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", source)
    if len(re.findall(r"<[A-Za-z]", cleaned)) > most_tags:
        raise InputError(
            f"{name} has more than {most_tags:,} tags, which is the limit. "
            "Save the browser's reader view, or paste the text."
        )
    page = etree.fromstring(cleaned.encode(), parser)
    if page is None:
        return html.Element("html")
    was_cut = any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log)
    if was_cut or page.xpath(_TOO_DEEP):
        raise InputError(
            f"{name} is damaged, or nests its tags too deeply. Paste the article's text instead."
        )
    for element in dict.fromkeys(_unseen(page)):  # Each once, however many ways it is hidden.
        element.drop_tree()
    return page


def _unseen(page: html.HtmlElement) -> Iterator[html.HtmlElement]:
    by_name, by_sheet = pattern("hidden"), _hidden_by_sheets(page)
    for element in page.iterdescendants():
        classes = element.get("class", "")
        names = {f"#{element.get('id')}", *(f".{name}" for name in classes.split())}
        is_named = by_name.search(classes) or names & by_sheet or element.get("role") == "tooltip"
        is_styled = _HIDING.search(element.get("style", "")) or "hidden" in element.attrib
        # A script or a later rule often shows a long part that starts hidden.
        is_note = is_named and len(element.text_content()) < _LONGEST_NOTE
        if element.tag in _UNSEEN or is_styled or is_note or _is_card(element):
            yield element
    yield from page.xpath(_GOOGLE_COMMENTS)


def _hidden_by_sheets(page: html.HtmlElement) -> set[str]:
    """The classes and ids that the page's own style sheets hide, and never show."""
    hidden, shown = set[str](), set[str]()
    for sheet in page.iter("style"):
        depth = 0
        for rule in (sheet.text or "").split("}"):
            selectors, declarations = ["", *rule.split("{")][-2:]
            depth = max(0, depth + rule.count("{") - 1)
            if _HIDING.search(declarations):
                hidden.update(() if depth else map(str.strip, selectors.split(",")))
            elif "display" in declarations and ":hover" not in selectors:
                shown.update(re.findall(r"[.#][\w-]+", selectors))
    return hidden - shown


def _is_card(element: html.HtmlElement) -> bool:
    """Links with nothing between them, inside a sentence, are a card that shows on hovering."""
    if element.tag != "span" or len(element.findall("a")) < 3:
        return False
    in_paragraph = next(element.iterancestors("p"), None) is not None
    return in_paragraph and not "".join(element.xpath("text()")).strip()


def blocks_of(page: html.HtmlElement) -> Iterator[Block]:
    open_blocks, open_links, open_powers = [page], 0, 0
    text = unlinked = ""
    for event, element in etree.iterwalk(page, events=("start", "end")):
        starts = event == "start"
        is_block = _BLOCK_TAG.fullmatch(str(element.tag))
        # Two line breaks in a row are how many pages end a paragraph.
        if is_block or (starts and element.tag == "br" and text.rstrip(" ").endswith("\n")):
            lines = (re.sub(" +", " ", line).strip() for line in text.split("\n"))
            if shown := "\n".join(lines).strip():
                yield Block(open_blocks[-1], shown, unlinked)
            text = unlinked = ""
        if is_block:
            open_blocks = [*open_blocks, element] if starts else open_blocks[:-1]
        elif element.tag == "br" and starts:
            text += "\n"
        elif element.tag == "q":
            text += "“" if starts else "”"
        elif element.tag == "a" and "href" in element.attrib:
            open_links += 1 if starts else -1
        elif element.tag == "sup":
            open_powers += 1 if starts else -1
        elif element.tag == "title" and starts:
            continue
        if piece := ((element.text if starts else element.tail) or "").replace("\u00ad", ""):
            piece = raised(piece) if open_powers else piece
            text += piece if open_blocks[-1].tag == "pre" else re.sub(r"[\t\r\n]", " ", piece)
            unlinked += "" if open_links else piece
