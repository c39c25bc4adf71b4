"""What the look of a text means: which paragraphs are quotations, and which digits are powers."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from biascore.text.lines import LIST_MARKER
from biascore.text.quotations import as_block_quotation
from biascore.text.words import CLOSERS, QUOTATION_INDENT

# The names that Word, LibreOffice, pandoc and publishers' templates use.
_QUOTATION = re.compile(r"(intense|block|pull)?[ _-]?quot(e|ations?)|block ?text|extract", re.I)
_DIGITS, _RAISED = "0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISING, _LOWERING = str.maketrans(_DIGITS, _RAISED), str.maketrans(_RAISED, _DIGITS)
_POINTS = {"in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pt": 1}
_LEAST_INDENT = 12  # Points.
_DISPLAY_TYPE = 1.25  # Times the size of the body's type.
_PULL_QUOTATION_WORDS = range(5, 50)


class Look(NamedTuple):
    """A paragraph, with lengths in points. A format leaves out what it does not know."""

    text: str
    styles: Sequence[str] = ()  # Its style's name, and those that it is based on.
    indent: float | None = None  # Of all its lines. None in a list, a table or a note.
    size: float = 0
    is_italic: bool = False
    is_boxed: bool = False


def raised(text: str) -> str:
    """A superscript, spelt so that 10⁶ does not become 106."""
    return text.translate(_RAISING)


def unformatted(text: str) -> str:
    """Without powers and quotations' indents, which a review from an older release may lack."""
    return text.translate(_LOWERING).replace(QUOTATION_INDENT, "")


def points(length: str, *, bare: float = 1 / 20) -> float:
    """A length such as "1.27cm". A number with no unit counts `bare` points."""
    found = re.fullmatch(r"(-?\d*\.?\d+)(in|cm|mm|pt)?", length)
    return float(found[1]) * _POINTS.get(found[2], bare) if found else 0


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def ends_sentence(text: str) -> bool:
    return text.rstrip(CLOSERS + _RAISED).endswith((".", "!", "?", "…", ":"))


def as_text(looks: Sequence[Look]) -> str:
    marked = zip(looks, which_are_quoted(looks), strict=True)
    return "\n\n".join(as_block_quotation(p.text) if quoted else p.text for p, quoted in marked)


def which_are_quoted(looks: Sequence[Look]) -> list[bool]:
    """A quotation has a style that says so, is indented past the body, or is pulled out of it."""
    prose = [look for look in looks if ends_sentence(look.text)]
    indents = sorted(look.indent for look in prose if look.indent is not None)
    margin = max(0, indents[len(indents) // 5]) if indents else float("inf")
    sizes: Counter[float] = Counter()
    for look in looks:
        sizes[look.size] += 0 if look.is_boxed else len(look.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    whole = "".join(letters(look.text) for look in looks).lower()

    def is_pulled(look: Look, before: Look | None) -> bool:
        if len(look.text.split()) not in _PULL_QUOTATION_WORDS:
            return False
        # Large type is a headline or a standfirst, unless it stands among the body's sentences.
        is_among = before and before.size <= body_size and ends_sentence(before.text)
        is_display = look.size > _DISPLAY_TYPE * body_size and bool(is_among)
        if look.is_italic or (ends_sentence(look.text) and not look.text.endswith("?")):
            is_box = look.is_boxed and look.is_italic and look.size >= body_size
            if is_display or (is_box and is_among):
                return True
        is_apart = is_display or (look.is_boxed and bool(is_among))
        return is_apart and whole.count(letters(look.text).lower()) > 1

    return [
        _is_set_off(look, margin) or is_pulled(look, before)
        for look, before in zip(looks, [None, *looks], strict=False)
    ]


def _is_set_off(look: Look, margin: float) -> bool:
    if any(map(_QUOTATION.fullmatch, look.styles)):
        return True
    is_other = any(re.match(r"(?i)list|heading|(sub)?title|toc|caption", s) for s in look.styles)
    if look.indent is None or is_other or LIST_MARKER.match(look.text):
        return False
    return look.indent >= margin + _LEAST_INDENT
