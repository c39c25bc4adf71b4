"""The figures in a headline that its story does not bear out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from biascore.text.spans import Span
from biascore.text.tokens import Token
from biascore.text.word_lists import word_lists

_WORDS = word_lists("checks/figures")
_NUMBERS, _SCALES = (
    {word: float(value) for word, value in map(str.split, _WORDS[name])}
    for name in ("numbers", "scales")
)
_DIGITS = re.compile(r"(\d{1,15}(?:,\d{3}){0,4}(?:\.\d+)?)([a-z]*)")
_NOT_A_COUNT = re.compile(
    r"(?:19|20)\d\d|\d\.0|.*\d(?:st|nd|rd|th|s)\b.*|.*\d-\d.*|one.*|[^\d]+-\d+"
)
_ROUNDED, _LOOSE = 0.12, 0.25  # how far apart two figures may be, as a share
_MOST_ADDED, _NEAR = 4, 20  # figures in a total; tokens between two of them


class Figure(NamedTuple):
    value: float
    part: range  # of the tokens
    is_percent: bool


def unsupported(headline: Sequence[Token], story: Sequence[Token]) -> Iterator[Span]:
    """Years, scores, names such as "Article 50" and the count of a list are not figures."""
    words, told = [token.norm for token in headline], [token.norm for token in story]
    figures = list(_figures(told))
    known = [(figure.value, figure.is_percent) for figure in figures]
    # "Ohio and 15 other states" are 16.
    others = {at for at, word in enumerate(told) if word in ("other", "others")}
    known += [(figure.value + 1, False) for figure in figures if figure.part.stop in others]
    known += _totals(figures)
    present = set(told)
    known += [(float(n), True) for w, n in map(str.split, _WORDS["implied"]) if w in present]
    for value, part, is_percent in _figures(words):
        before, after = words[part.start - 1] if part.start else "", words[part.stop :]
        is_name = before in (*_WORDS["labels"], "'", "’") or "/" in (before, *after[:1])
        is_name |= words[part.start].endswith("-word") or after[:1] in (["word"], ["words"])
        is_list = value <= 30 and (before == "the" or _WORDS["listed"].intersection(after[:3]))
        is_since = "since" in present and _WORDS["periods"].intersection(after[:1])
        if is_name or is_list or is_since or _NOT_A_COUNT.fullmatch(words[part.start]):
            continue
        first = part.start - (before in ("$", "£", "€"))
        low, high = _range(value, words[first - 1] if first else "")
        if not any(low <= other <= high and percent >= is_percent for other, percent in known):
            last = part.stop - 1 + (after[:1] == ["%"])
            yield Span(headline[first].start, headline[last].end)


def _totals(figures: list[Figure]) -> Iterator[tuple[float, bool]]:
    """A headline may add up neighbours, as in "seven soldiers and five civilians"."""
    for at, first in enumerate(figures):
        total = first.value
        for last, figure in pairwise(figures[at : at + _MOST_ADDED]):
            if figure.part.start - last.part.stop > _NEAR or figure.is_percent != first.is_percent:
                break
            yield (total := total + figure.value), first.is_percent


def _range(value: float, before: str) -> tuple[float, float]:
    """What rounds, or is cut short, to this figure at its last significant digit."""
    digits, _, exponent = f"{value:.9e}".partition("e")
    step = 10.0 ** (int(exponent) - len(digits.rstrip("0")) + 2)
    slack = max(min(step, value * _ROUNDED), min(step, 1) / 2)
    low = value * (1 - _LOOSE) if before in _WORDS["below"] else value - min(slack, step / 2)
    high = value + slack * 0.999
    if before in _WORDS["above"]:  # "More than $1 billion" is true of $1.4 billion.
        high = value + max(value * _LOOSE, step / 2)
    return low, high


def _figures(words: list[str]) -> Iterator[Figure]:
    """Reads "2m", "2,000,000", "two million", "twenty-five" and "a 45-year-old"."""
    pieces = [(at, piece) for at, word in enumerate(words) for piece in word.split("-")]
    value, start, end = 0.0, 0, 0
    for at, piece in [*pieces, (len(words), "")]:
        digits = _DIGITS.fullmatch(piece)
        if piece in _SCALES and (value or len(piece) > 3):
            start, value = start if value else at, (value or 1) * _SCALES[piece]
        elif piece in _NUMBERS and value >= 20 and value % 10 == 0:
            value += _NUMBERS[piece]
        elif (piece, value) == ("half", 0) and "a" in words[at + 1 : at + 2]:
            start, value = at, 0.5
        elif (piece, value) != ("a", 0.5) and not (piece == "and" and words[at - 1] == "hundred"):
            if value:
                is_percent = not _WORDS["percent"].isdisjoint(words[end - 1 : end + 3])
                yield Figure(value, range(start, end), is_percent)
            start, value = at, _NUMBERS.get(piece, 0.0)
            if digits:
                value = float(digits[1].replace(",", "")) * _SCALES.get(digits[2], 1)
        end = at + 1
