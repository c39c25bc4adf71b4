"""The letters that PDFium finds on a page, gathered into lines."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from pypdfium2 import PdfTextPage, raw

from biascore.text.formats.looks import raised
from biascore.text.formats.pdf.layout import DROP_CAPITAL, GUTTER, Line, gathered, in_reading_order
from biascore.text.formats.pdf.typeset import with_drop_capitals_joined

# What PDFium gives for a hyphen that ends a line.
_LINE_END_HYPHENS = str.maketrans("\x02\ufffe", "--")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_MOST_BULLETS = 100
_HEIGHT_TO_SIZE = 1.15
_NARROWEST_SPACE = 0.1  # In line heights.


class _Letter(NamedTuple):
    number: int
    turns: int  # The quarter turns that made it upright.
    left: float
    right: float
    baseline: float
    height: float


def lines_of(page: PdfTextPage, width: float, height: float) -> list[Line]:
    """In reading order. Text that runs another way than most, as a photo credit may, comes last."""
    codes = (raw.FPDFText_GetUnicode(page, number) for number in range(page.count_chars()))
    characters = "".join(map(chr, codes))
    directions: dict[int, list[_Letter]] = defaultdict(list)
    for number, character in enumerate(characters):
        if not character.isspace():
            letter = _letter(page, number, width, height)
            directions[letter.turns].append(letter)
    lines, bullets = [], list(islice(_drawn_bullets(page), _MOST_BULLETS))
    for letters in sorted(directions.values(), key=len, reverse=True):
        pieces = []
        for number, run in enumerate(gathered(letters, partial(_runs_on, characters))):
            first, middle, last = run[0], _usual(run), run[-1]
            piece = Line(
                text=_plain(_spelt(run, characters)),
                left=first.left,
                right=last.right,
                bottom=middle.baseline,
                height=middle.height,
                page_height=width if first.turns % 2 else height,
                stored=range(number, number + 1),
                font=_font(page, middle.number),
            )
            has_bullet = any(
                0 < piece.left - x < 1.5 * piece.height and 0 < y - piece.bottom < piece.height / 2
                for x, y in bullets
            )
            pieces.append(replace(piece, text=f"• {piece.text}") if has_bullet else piece)
        lines += in_reading_order(with_drop_capitals_joined(pieces))
    return lines


def _drawn_bullets(page: PdfTextPage) -> Iterator[tuple[float, float]]:
    """A browser draws a list's bullets, and without them an item would pass for a quotation."""
    for shape in page.page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1):
        left, bottom, right, top = shape.get_bounds()
        if 2 < right - left < 8 and 2 < top - bottom < 8:
            yield right, (bottom + top) / 2


def _usual(run: list[_Letter]) -> _Letter:
    """A letter that is no superscript."""
    middle = run[len(run) // 2]
    return max([middle, *run[len(run) // 4 : -len(run) // 4]], key=lambda letter: letter.height)


def _font(page: PdfTextPage, number: int) -> str:
    name = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(page, number, name, len(name), None)
    return name.value.decode("latin-1").rpartition("+")[2]


def _letter(page: PdfTextPage, number: int, width: float, height: float) -> _Letter:
    matrix, origin = raw.FS_MATRIX(), (c_double(), c_double())
    raw.FPDFText_GetMatrix(page, number, matrix)
    raw.FPDFText_GetCharOrigin(page, number, *origin)
    x, y = origin[0].value, origin[1].value
    left, bottom, right, top = page.get_charbox(number, loose=True)
    turns = round(-math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
    for side in (height, width, height)[:turns]:
        x, y = side - y, x
        left, bottom, right, top = side - top, left, side - bottom, right
    # The box's height varies with the letter in some fonts, and bitmap fonts have no true size.
    size = abs(raw.FPDFText_GetFontSize(page, number)) * math.hypot(matrix.c, matrix.d)
    line_height = _HEIGHT_TO_SIZE * size if size > (top - bottom) / 3 else top - bottom
    return _Letter(number, turns, left, right, y, max(line_height, 1.0))


def _runs_on(characters: str, run: list[_Letter], letter: _Letter) -> bool:
    """Letters stand side by side in a run, which ends at any space wide enough to be a gutter."""
    before = run[-1]
    small, large = sorted((before.height, letter.height))
    is_near = before.left - small < letter.left < before.right + GUTTER * small
    is_level = abs(before.baseline - letter.baseline) < large / 2
    is_next = not characters[before.number + 1 : letter.number].strip()
    is_drop_capital = large > DROP_CAPITAL * small and len(run) <= 2
    return is_near and is_level and is_next and not is_drop_capital


def _spelt(run: list[_Letter], characters: str) -> str:
    """PDFium loses a space that kerning has narrowed, as in "NASA Administrator"."""
    gaps = [letter.left - before.right for before, letter in pairwise(run)]
    widest = max(0.0, median(gaps or [0.0])) + _NARROWEST_SPACE * run[0].height
    text, usual = characters[run[0].number], _usual(run)
    for gap, (before, letter) in zip(gaps, pairwise(run), strict=True):
        pair = characters[before.number : letter.number + 1]
        is_small = letter.height < 0.9 * usual.height
        if is_small and letter.baseline > usual.baseline + letter.height / 5:
            pair = raised(pair)
        text += (" " if gap > widest and pair.isalpha() and pair.isupper() else "") + pair[1:]
    return text


def _plain(text: str) -> str:
    # PDFium hands over a character beyond U+FFFF in two halves.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    spaced = " ".join(whole.translate(_LIGATURES | _LINE_END_HYPHENS).split())
    return "".join("\ufffd" if character < " " else character for character in spaced)
