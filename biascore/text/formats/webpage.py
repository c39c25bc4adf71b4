"""A saved web page to the text of its article.

trafilatura finds the article. Its own output leaves out bylines, some lists and short paragraphs,
so the words are then read from that part of the page, exactly as written.
"""

import copy
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree, html

from biascore.errors import InputError
from biascore.text.formats.limits import MAX_CHARACTERS, check_length

with warnings.catch_warnings(action="ignore"):  # about proxies, which only its downloader uses
    import trafilatura

MAX_TAGS = 30_000
_TOO_DEEP = "*/" * 255 + "*"

_NEVER_ARTICLE = frozenset(
    """title script style template noscript svg iframe nav aside footer button select textarea
    dialog del""".split()  # noqa: SIM905
)
_FURNITURE = re.compile(
    r"(?:^|\s)(?:(?:site|main|top|article|post|story)[-_]+)?(?:nav|navbar|navigation|menu|footer"
    r"|sidebar|breadcrumbs?|cookies?|consent|share|sharing|related|newsletter|promo|ads?|advert"
    r"|advertisement|(?P<comments>comments)|sr-only|visually-hidden)(?![a-z])",
    re.IGNORECASE,
)
_BLOCK_TAG = re.compile(
    r"p|div|h[1-6]|li|[ou]l|d[ldt]|t[dhr]|table|caption|blockquote|pre|figure|figcaption|hr"
    r"|article|section|main|header|address|center|form|body|html"
)
# The article is the innermost element with this share of what trafilatura kept.
_ARTICLE_SHARE = 0.85


@dataclass(frozen=True)
class _Block:
    element: html.HtmlElement
    text: str


def read_webpage(source: str, name: str) -> str:
    page = _parse(source, name)
    _remove_furniture(page)
    blocks = list(_blocks(page))
    # Text outside the article is still in this count.
    check_length(sum(len(block.text) for block in blocks), name, limit=2 * MAX_CHARACTERS)
    extracted = trafilatura.extract(copy.deepcopy(page), include_comments=False, fast=True)
    letters = _letters(extracted or "")
    kept = [block for block in blocks if _letters(block.text)[:80] in letters]
    if not letters or not kept:
        raise InputError(
            f"{name} has no article text: the page is empty, or loads it with a script or after "
            "a login. Copy the text from the browser and paste it."
        )
    inside = set(_article(kept).iter())
    inside.update(block.element for block in kept if block.element.tag == "p")
    first = next(index for index, block in enumerate(blocks) if block.element in inside)
    if not any(element.tag == "h1" for element in inside):
        headlines = [block.element for block in blocks[:first] if block.element.tag == "h1"]
        for headline in headlines[-1:]:
            header = next(headline.iterancestors("header"), headline)
            inside.update(header.iter("h1", "p"))
    return "\n\n".join(block.text for block in blocks if block.element in inside)


def _parse(source: str, name: str) -> html.HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    # lxml refuses to store control characters, and a page shows none.
    cleaned = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", source)
    if len(re.findall(r"<[A-Za-z]", cleaned)) > MAX_TAGS:
        raise InputError(
            f"{name} has more than {MAX_TAGS:,} tags, which is the limit. "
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
    return page


def _remove_furniture(page: html.HtmlElement) -> None:
    for element in list(page.iterdescendants()):
        is_hidden = "display:none" in element.get("style", "").replace(" ", "")
        if element.tag in _NEVER_ARTICLE or is_hidden or "hidden" in element.attrib:
            element.drop_tree()
    # A wrapper may be named after what stands beside the article, as in "sidebar-layout".
    wrappers = {
        wrapper for heart in page.iter("h1", "main") for wrapper in (heart, *heart.iterancestors())
    }
    length = len(page.text_content())
    for element in list(page.iterdescendants()):
        named = _FURNITURE.search(" ".join(element.get(key, "") for key in ("class", "id", "role")))
        if element in wrappers or element.tag in ("body", "article", "a"):
            continue
        if _is_link_list(element) or (
            named and (named["comments"] or len(element.text_content()) < length / 2)
        ):
            element.drop_tree()


def _is_link_list(element: html.HtmlElement) -> bool:
    """A list or row that is nothing but links."""
    children = list(element)
    is_row = element.tag == "div" and len(children) > 1 and all(c.tag == "a" for c in children)
    if not (is_row or element.tag in ("ul", "ol")):
        return False
    linked = "".join(link.text_content() for link in element.iter("a"))
    return _letters(linked) == _letters(element.text_content())


def _blocks(page: html.HtmlElement) -> Iterator[_Block]:
    open_blocks = [page]
    pieces: list[str] = []
    for event, element in etree.iterwalk(page, events=("start", "end")):
        if _BLOCK_TAG.fullmatch(str(element.tag)):
            lines = (re.sub(" +", " ", line).strip() for line in "".join(pieces).split("\n"))
            if text := "\n".join(lines).strip():
                yield _Block(open_blocks[-1], text)
            pieces = []
            if event == "start":
                open_blocks.append(element)
            else:
                open_blocks.pop()
        elif element.tag == "br" and event == "start":
            pieces.append("\n")
        elif element.tag == "q":
            pieces.append("“" if event == "start" else "”")
        piece = ((element.text if event == "start" else element.tail) or "").replace("\u00ad", "")
        pieces.append(piece if open_blocks[-1].tag == "pre" else re.sub(r"[\t\r\n]", " ", piece))


def _article(kept: list[_Block]) -> html.HtmlElement:
    weights: Counter[html.HtmlElement] = Counter()
    for block in kept:
        for element in (block.element, *block.element.iterancestors()):
            weights[element] += len(block.text)
    enough = _ARTICLE_SHARE * max(weights.values())
    holders = [element for element, weight in weights.items() if weight >= enough]
    innermost = max(holders, key=lambda element: len(list(element.iterancestors())))
    outwards = [innermost, *innermost.iterancestors()]
    articles = [element for element in outwards if element.tag == "article"]
    sections = [
        element for element in outwards if element.tag in ("div", "section", "main", "td", "body")
    ]
    return (articles or sections or outwards)[0]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
