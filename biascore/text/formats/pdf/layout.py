"""Put the pieces of text on a page in reading order, whatever order the file stores them in.

Lines that are stored one under another are a block, and blocks go from top to bottom and from left
to right. Where the file stores columns by row, or in no order, they are parted at their gutters.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise
from statistics import median
from typing import NamedTuple, TypeVar

# In line heights: the least width of a gutter and of a column.
GUTTER = 0.6
_COLUMN = 6.0
# A drop capital is at least this many times as high as the text beside it.
DROP_CAPITAL = 1.7
_CELL_GAP, _WIDE_COLUMN = 1.5, 25
_EDGES_TRIED = 16
_MOST_BLOCKS = 200


@dataclass(frozen=True)
class Line:
    """A line or a piece of one. Positions are in points from the page's lower left corner."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    page_height: float
    stored: range  # The numbers of its pieces in the file's order.
    font: str

    def is_size_of(self, other: "Line") -> bool:
        return abs(self.height - other.height) <= 0.15 * other.height


class _Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def precedes(self, other: "_Box") -> bool:
        if self.right <= other.left:
            return self.bottom < other.top and other.bottom < self.top
        return self.left < other.right and self.top > other.top


Row = list[Line]
Item = TypeVar("Item")


def gathered(
    items: Iterable[Item], goes_on: Callable[[list[Item], Item], bool]
) -> list[list[Item]]:
    """Each item joins the group before it, or else starts the next."""
    groups: list[list[Item]] = []
    for item in items:
        if groups and goes_on(groups[-1], item):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def in_reading_order(pieces: list[Line]) -> list[Line]:
    rows = gathered(pieces, lambda row, one: _is_level(row[-1], one) and one.left > row[-1].left)
    blocks = [list(chain(*block)) for block in gathered(rows, _is_under)]
    is_scrambled = len(blocks) > min(_MOST_BLOCKS, len(rows) / 2)
    return [
        line for block in ([pieces] if is_scrambled else _sorted(blocks)) for line in _cut(block)
    ]


def _is_level(one: Line, other: Line) -> bool:
    return abs(one.bottom - other.bottom) < other.height / 2


def _is_under(block: list[Row], row: Row) -> bool:
    line, above = joined(row), joined(block[-1])
    overlaps = line.left < above.right and above.left < line.right
    step = above.bottom - line.bottom
    return overlaps and line.is_size_of(above) and 0 < step < 2.5 * line.height


def _sorted(blocks: list[Row]) -> Iterator[Row]:
    """As they are stored, but none before a block that is over it or to its left."""
    boxes = {
        number: _Box(
            min(piece.left for piece in block),
            max(piece.right for piece in block),
            min(piece.bottom for piece in block),
            max(piece.bottom + piece.height for piece in block),
        )
        for number, block in enumerate(blocks)
    }
    waits = {n: {m for m in boxes if boxes[m].precedes(boxes[n])} for n in boxes}
    while waits:
        number = min(waits, key=lambda n: not waits.keys().isdisjoint(waits[n]))
        del waits[number]
        yield blocks[number]


def joined(row: Row) -> Line:
    """A tab parts the cells of a table."""
    first, *rest = ordered = sorted(row, key=lambda piece: piece.left)
    gaps = [(piece.left - before.right) / piece.height for before, piece in pairwise(ordered)]
    # Justifying a line widens all its spaces alike, and much only in a narrow column.
    is_table = max(gaps, default=0) > _CELL_GAP and (
        any(" " in piece.text for piece in row)
        or max(gaps) > 1.2 * min(gaps)
        or ordered[-1].right - first.left > _WIDE_COLUMN * first.height
    )
    text = first.text
    for gap, piece in zip(gaps, rest, strict=True):
        space = "\t" if is_table and gap > _CELL_GAP else " "
        text += piece.text if abs(gap) < 0.1 else space + piece.text
    right = max(piece.right for piece in row)
    longest = max(row, key=lambda piece: len(piece.text))
    stored = range(min(p.stored.start for p in row), max(p.stored.stop for p in row))
    return replace(longest, text=text, left=first.left, right=right, stored=stored)


def _cut(pieces: list[Line]) -> Iterator[Line]:
    downwards = sorted(pieces, key=lambda piece: -piece.bottom)
    rows = gathered(downwards, lambda row, piece: _is_level(row[0], piece))
    gutters = list(_gutters(pieces, rows)) if pieces else []
    if not gutters:
        yield from map(joined, rows)
        return
    _, edge, start, end = min(gutters)
    beside = [piece for row in rows[start:end] for piece in row]
    yield from _cut([piece for row in rows[:start] for piece in row])
    yield from _cut([piece for piece in beside if piece.left < edge])
    yield from _cut([piece for piece in beside if piece.left >= edge])
    yield from _cut([piece for row in rows[end:] for piece in row])


def _gutters(pieces: list[Line], rows: list[Row]) -> Iterator[tuple[float, float, int, int]]:
    """Each gutter's rank (tallest first), its right edge, and the rows that it runs between."""
    height = median(piece.height for piece in pieces)
    margin = min(piece.left for piece in pieces) + _COLUMN * height
    edges = Counter(round(piece.left) - 1 for piece in pieces if piece.left > margin)
    for edge, _ in edges.most_common(_EDGES_TRIED):
        clear_from = edge + 1.5 - GUTTER * height
        blocked = [any(p.left < edge and p.right > clear_from for p in row) for row in rows]
        for is_blocked, run in groupby(range(len(rows)), blocked.__getitem__):
            numbers = list(run)
            start, end = numbers[0], numbers[-1] + 1
            if not is_blocked and _divides_columns(rows[start:end], edge):
                yield start - end, edge, start, end


def _divides_columns(rows: list[Row], edge: float) -> bool:
    """Wide spaces line up too, but seldom for long, and the file stores their words in order."""
    flush = [(piece, row) for row in rows for piece in row if edge <= piece.left < edge + 2]
    right_edges: Counter[int] = Counter()
    for piece, row in flush:
        if before := [other for other in row if other.left < edge]:
            if piece.stored.start not in [other.stored.stop for other in before]:
                return True
            right_edges[round(max(other.right for other in before))] += 1
    # In a line that is spaced out to justify it, each word is a piece, but both edges are straight.
    phrases = sum(" " in piece.text for piece, _ in flush)
    is_long = max([phrases, *right_edges.values()]) >= 3
    return is_long and any(piece.left < edge for row in rows for piece in row)
