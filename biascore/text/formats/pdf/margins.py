"""Page numbers, headers and footers."""

import re
from collections import Counter

from biascore.text.formats.looks import ends_sentence
from biascore.text.formats.pdf.layout import Line, joined
from biascore.text.lines import starts_in_lower_case

_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:page )?\d{1,3}(?: ?(?:of|/) ?\d{1,3})?[-–— ]*")
# What a browser prints in the margins: the address and page, or the time and title.
_BROWSER_STAMP = re.compile(r"(?:https?|file|about):\S+\s\d+/\d+|[\d/.-]{6,10}, \d\d?:\d\d\b.*")
# As shares of the page's height: where a line may repeat, and where a page number may stand.
_MARGIN_SHARE, _NUMBER_MARGIN_SHARE = 0.12, 0.2
# Word processors start the body outside the first, and only a browser prints it in the second.
_HEADER_SHARE, _EDGE_SHARE = 0.09, 0.07


def without_margins(pages: list[list[Line]], body: float) -> list[Line]:
    """`body` is the usual height of a line."""
    margins = [_in_margins(page) for page in pages]
    repeats = Counter(key for margin in margins for key in set(map(_likeness, margin.values())))
    return [
        line
        for page, margin in zip(pages, margins, strict=True)
        for line in page
        if line not in margin
        or not (
            repeats[_likeness(margin[line])] >= max(2, len(pages) // 3)
            or _PAGE_NUMBER.fullmatch(margin[line].text)
            or _BROWSER_STAMP.fullmatch(margin[line].text)
            or (len(pages) == 1 and _stands_off(margin[line], page, body))
        )
    ]


def _in_margins(page: list[Line]) -> dict[Line, Line]:
    """The lines that stand apart at the top and the foot of a page, each with its whole row."""
    found: dict[Line, Line] = {}
    for edge in (min, max) if page else ():
        outer = edge(page, key=lambda line: line.bottom)
        near = [
            line
            for line in page
            if abs(line.bottom - outer.bottom) < 1.8 * outer.height and line.is_size_of(outer)
        ]
        share = _NUMBER_MARGIN_SHARE if _PAGE_NUMBER.fullmatch(outer.text) else _MARGIN_SHARE
        if min(outer.bottom, outer.page_height - outer.bottom) >= share * outer.page_height:
            continue
        if all(abs(line.bottom - outer.bottom) < outer.height / 2 for line in near):
            found |= dict.fromkeys(near, joined(near))
        else:
            found |= {line: line for line in near if _PAGE_NUMBER.fullmatch(line.text)}
    return found


def _likeness(line: Line) -> tuple[str, int, int]:
    return re.sub(r"\d+", "0", line.text), round(line.bottom), round(line.height)


def _stands_off(row: Line, page: list[Line], body: float) -> bool:
    """One page has no repeats to go by, so its header is told by its place and its type."""
    others = [line for line in page if abs(line.bottom - row.bottom) > row.height / 2]
    if not others or row.height > 1.05 * body or starts_in_lower_case(row.text):
        return False
    nearest = min(others, key=lambda line: abs(line.bottom - row.bottom))
    gap = abs(nearest.bottom - row.bottom) / body
    share = min(row.bottom, row.page_height - row.bottom) / row.page_height
    if share < _EDGE_SHARE and gap > 2.6:
        return True
    is_lesser = row.height < 0.95 * nearest.height or gap > 2.6
    return share < _HEADER_SHARE and is_lesser and not ends_sentence(row.text)
