"""A saved web page to the text of its article.

trafilatura says which blocks of the page are the article. It reads one container only, so the
headline, the lead and any part beyond an advertisement are added from the page's structure.
"""

import copy
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator

from lxml import html

from biascore.errors import InputError
from biascore.text.formats.limits import check_length
from biascore.text.formats.looks import letters
from biascore.text.formats.webpage.blocks import HEADINGS, Block, blocks_of, parse, pattern
from biascore.text.formats.webpage.boilerplate import drop_heading_ids, find_boilerplate
from biascore.text.quotations import as_block_quotation

with warnings.catch_warnings(action="ignore"):  # They are about proxies, for its downloader.
    import trafilatura

_NEVER_ARTICLE = ("nav", "aside", "footer", "button", "select", "textarea", "dialog")
_LEAD, _BESIDE_THE_TEXT = pattern("lead"), pattern("beside_the_text")
_AFTER_THE_TEXT = pattern("after_the_text")
# Shorter text than this, in letters, could occur in the article by chance.
_DISTINCT = 40


def read_webpage(source: str, name: str, limit: int) -> str:
    page = parse(source, name)
    for element in list(page.iter(*_NEVER_ARTICLE)):
        if element.find(".//article") is None and element.find(".//h1") is None:
            element.drop_tree()
    drop_heading_ids(page)
    blocks = list(blocks_of(page))
    # Text outside the article is still in this count.
    check_length(sum(len(block.text) for block in blocks) // 2, name, limit)
    boilerplate = find_boilerplate(blocks)
    candidates = [block for block in blocks if block not in boilerplate]
    body = _extracted(page, candidates)
    if not body:
        raise InputError(
            f"{name} has no article text: the page is empty, or loads it with a script or after "
            "a login. Copy the text from the browser and paste it."
        )
    paragraphs = _main_paragraphs(candidates, body)
    first, last = blocks.index(paragraphs[0]), blocks.index(paragraphs[-1])
    article = {*body, *paragraphs, *_set_among(blocks[first:last], paragraphs)}
    # A headline that links to its own page looks like a teaser, so boilerplate is searched too.
    if headline := _headline(page, blocks[: first + 1]):
        start = blocks.index(headline)
        article.update(filter(_is_lead, blocks[start:first]))
        article.update(_continuation(candidates, headline, paragraphs))
        boilerplate.update(block for block in article if block.text == headline.text)
    kept = _without_copies(
        block
        for block in blocks
        if block is headline or (block in article and block not in boilerplate)
    )
    return "\n\n".join(as_block_quotation(b.text) if b.is_quoted else b.text for b in kept)


def _extracted(page: html.HtmlElement, blocks: list[Block]) -> list[Block]:
    """The blocks that trafilatura keeps. Its own text loses quotations and some spaces."""
    text = trafilatura.extract(copy.deepcopy(page), include_comments=False, fast=True) or ""
    whole, lines = letters(text), set(map(letters, re.split(r"[\n|]", text))) - {""}

    def is_kept(line: str) -> bool:
        ends = (line[:_DISTINCT], line[-_DISTINCT:]) if len(line) >= _DISTINCT else ()
        return line in lines or any(end in whole for end in ends)

    return [b for b in blocks if any(is_kept(letters(line)) for line in b.text.split("\n"))]


def _main_paragraphs(blocks: list[Block], body: list[Block]) -> list[Block]:
    """The blocks with the same tags and classes, from the root down, as most of the body."""
    weights: Counter[tuple[str, ...]] = Counter()
    for block in body:
        weights[block.path] += len(block.text)
    [(main, _)] = weights.most_common(1)
    kept, stories = set(body), set(map(_story, body))
    return [
        block
        for block in blocks
        if (block in kept or (block.ends_sentence and _story(block) in stories))
        and block.path == main
    ]


def _set_among(between: list[Block], paragraphs: list[Block]) -> Iterator[Block]:
    """The subheadings, lists and quotations that stand between the paragraphs."""
    containers = {block.element.getparent() for block in paragraphs}
    for block in between:
        element = block.element.getparent() if block.element.tag == "li" else block.element
        is_text = element.tag in ("p", "ul", "ol", *HEADINGS) and element.getparent() in containers
        if block.is_quoted or (is_text and not _is_named(block, _BESIDE_THE_TEXT)):
            yield block


def _continuation(blocks: list[Block], headline: Block, body: list[Block]) -> Iterator[Block]:
    """Prose that runs on in another container, inside what holds the headline and the body."""
    last = body[-1]
    frame = next(element for element in last.lineage if element in headline.lineage)
    shared, has_ended = set(last.lineage), False
    for block in blocks[blocks.index(body[0]) :]:
        if frame not in block.lineage or frame.tag in ("body", "html"):
            return
        own = block.path[: next(n for n, element in enumerate(block.lineage) if element in shared)]
        is_long = block.element.tag == "p" and len(letters(block.text)) >= _DISTINCT
        is_prose = block.is_quoted or (is_long and block.ends_sentence)
        if is_prose and not any(map(_AFTER_THE_TEXT.search, own)):
            yield block
        elif has_ended:
            return
        has_ended = has_ended or block is last


def _headline(page: html.HtmlElement, above: list[Block]) -> Block | None:
    """The heading that the page's title repeats or, failing that, the last h1."""
    titles = page.xpath("//title/text() | //meta[@property='og:title']/@content")
    title = letters(" ".join(titles)).lower()
    headings = [block for block in reversed(above) if block.element.tag in HEADINGS]
    repeated = [
        block
        for block in headings
        if len(block.text.split()) > 3 and letters(block.text).lower() in title
    ]
    largest = sorted(repeated, key=lambda block: block.element.tag)
    return next(iter(largest + [block for block in headings if block.element.tag == "h1"]), None)


def _is_lead(block: Block) -> bool:
    """Whether a block between the headline and the body is a byline or the opening words."""
    if _is_named(block, _BESIDE_THE_TEXT) and not block.is_quoted:
        return False
    is_prose = block.ends_sentence or block.element.tag in HEADINGS or _is_named(block, _LEAD)
    return block.text.startswith("By ") or (is_prose and len(block.text) >= _DISTINCT)


def _without_copies(blocks: Iterable[Block]) -> Iterator[Block]:
    """Pages repeat text in pull quotes, galleries and layouts for other screens."""
    homes: dict[str, html.HtmlElement] = {}
    for block in blocks:
        home, spelling = block.element.getparent(), letters(block.text)
        if homes.setdefault(spelling, home) is home or len(spelling) < _DISTINCT:
            yield block


def _story(block: Block) -> html.HtmlElement | None:
    return next(block.element.iterancestors("article"), None)


def _is_named(block: Block, names: re.Pattern[str]) -> bool:
    return any(map(names.search, block.path[:2]))
