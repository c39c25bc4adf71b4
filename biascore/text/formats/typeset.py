"""Undo typesetting: from lines on pages back to paragraphs."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from spellchecker import SpellChecker

from biascore.text.lines import is_heading, starts_in_lower_case, starts_item

_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:page )?\d{1,3}(?: ?(?:of|/) ?\d{1,3})?[-–— ]*")
# What a browser prints in the margins: the address and page, or the time and title.
_BROWSER_STAMP = re.compile(r"(?:https?|file)://\S+ \d+/\d+|[\d/.-]{6,10}, \d\d?:\d\d\b.*")
_BULLET = re.compile(r"^[•◦▪▫‣●○■\uf0b7] ?")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]+)-\n([\w-]+)")

_MARGIN_SHARE = 0.12
_NEARBY_LINES = 6
# In line heights: how much room a ragged right edge may leave, and how deep an indent is.
_RAGGED_ROOM = 4.0
_INDENT = 0.6


@dataclass(frozen=True)
class Line:
    """Positions are in points from the page's lower left corner."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    page_height: float


def rebuild_text(pages: list[list[Line]]) -> str:
    """Each paragraph on one line, with a blank line after it."""
    lines = _without_running_heads(pages)
    spacing = _line_spacing(lines)
    paragraphs: list[list[str]] = []
    for index, line in enumerate(lines):
        if index and _continues(lines, index, spacing, is_second=len(paragraphs[-1]) == 1):
            paragraphs[-1].append(line.text)
        else:
            paragraphs.append([_BULLET.sub("", line.text)])
    words = set(re.findall(r"[\w-]+", " ".join(line.text for line in lines).lower()))
    return "\n\n".join(filter(None, (_unwrap(paragraph, words) for paragraph in paragraphs)))


def _without_running_heads(pages: list[list[Line]]) -> list[Line]:
    margins = [_in_margins(page) for page in pages]
    repeats = Counter(key for margin in margins for key in set(map(_likeness, margin)))
    return [
        line
        for page, margin in zip(pages, margins, strict=True)
        for line in page
        if line not in margin
        or not (
            repeats[_likeness(line)] >= max(2, len(pages) // 3)
            or _PAGE_NUMBER.fullmatch(line.text)
            or _BROWSER_STAMP.fullmatch(line.text)
        )
    ]


def _in_margins(page: list[Line]) -> set[Line]:
    """The highest and the lowest row of a page, where they stand apart near its edge."""
    found: set[Line] = set()
    for edge in (min, max) if page else ():
        outer = edge(page, key=lambda line: line.bottom)
        near = [
            line
            for line in page
            if abs(line.bottom - outer.bottom) < 1.8 * outer.height and _same_size(line, outer)
        ]
        is_apart = all(abs(line.bottom - outer.bottom) < outer.height / 2 for line in near)
        from_edge = min(outer.bottom, outer.page_height - outer.bottom)
        if from_edge < _MARGIN_SHARE * outer.page_height:
            found.update(line for line in near if is_apart or _PAGE_NUMBER.fullmatch(line.text))
    return found


def _same_size(line: Line, other: Line) -> bool:
    return abs(line.height - other.height) <= 0.15 * other.height


def _likeness(line: Line) -> tuple[str, int, int]:
    return re.sub(r"\d+", "0", line.text), round(line.bottom), round(line.height)


def _line_spacing(lines: list[Line]) -> float:
    """The usual step between a paragraph's lines, in line heights."""
    steps = sorted(
        (above.bottom - below.bottom) / below.height
        for above, below in pairwise(lines)
        if above.bottom - below.bottom > below.height / 2 and starts_in_lower_case(below.text)
    )
    return steps[len(steps) // 2] if steps else 1.4


def _continues(lines: list[Line], index: int, spacing: float, *, is_second: bool) -> bool:
    above, line = lines[index - 1], lines[index]
    if not _same_size(above, line) or starts_item(above.text, line.text):
        return False
    if starts_in_lower_case(line.text):
        return True
    # The step is negative at the top of a new page or column.
    step = (above.bottom - line.bottom) / line.height
    if step > 1.2 * spacing:
        return False
    is_indented = step > 0 and line.left - above.left > _INDENT * line.height
    if is_indented and above.text.rstrip("\"”’'").endswith((".", "!", "?")):
        return False
    column = [
        other
        for other in lines[max(0, index - _NEARBY_LINES) : index + _NEARBY_LINES]
        if abs(other.left - above.left) < 4 * above.height and _same_size(other, above)
    ]
    room = max(other.right for other in column) - above.right
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    if room > first_word + _RAGGED_ROOM * line.height:
        return False
    # Lines of the same width show that this one is full. Failing that, its wording decides.
    if sum(abs(other.right - above.right) < above.height for other in column) > 2:
        return True
    return not (is_second and is_heading(above.text)) or (
        is_heading(line.text) and not line.text.startswith("By ")
    )


def _unwrap(lines: list[str], words: set[str]) -> str:
    text = re.sub("\u00ad\n?", "", "\n".join(lines))
    text = _BROKEN_WORD.sub(lambda halves: _mend(halves[1], halves[2], words), text)
    # A line may break beside a dash that has no spaces around it.
    return re.sub(r"(?<=\S[—–])\n|\n(?=—\S)", "", text).replace("\n", " ").strip()


def _mend(head: str, tail: str, words: set[str]) -> str:
    """Drop the typesetter's hyphen in "con-tract", and keep the writer's in "far-right"."""
    left, right = head.rpartition("-")[2], tail.partition("-")[0]
    solid, hyphenated = (left + right).lower(), f"{left}-{right}".lower()
    if not solid.isalpha() or (right[:1].isupper() and not left.isupper()):
        is_one_word = False
    elif solid in words or hyphenated in words:
        is_one_word = hyphenated not in words
    else:
        known = _dictionary()
        is_one_word = solid in known or not (left in known and right in known)
    return head + tail if is_one_word else f"{head}-{tail}"


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker(language="en")
