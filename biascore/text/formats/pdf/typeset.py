"""Undo typesetting: from lines on pages back to paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise

from biascore.text.english import frequency, is_english
from biascore.text.formats.looks import Look, as_text, ends_sentence
from biascore.text.formats.pdf.layout import DROP_CAPITAL, Line
from biascore.text.formats.pdf.margins import without_margins
from biascore.text.lines import LIST_MARKER, is_heading, starts_in_lower_case, starts_item
from biascore.text.word_lists import word_lists

_BULLET = re.compile(r"^[•◦▪▫‣●○■\uf0b7]\s?")
_INITIAL = re.compile(r"[\"“‘']?[A-ZÀ-Þ]")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]+)-\n([\w-]+)")

# Less a final "e", so that each also starts its other forms.
_HYPHEN_MATTERS = tuple(
    word.removesuffix("e") for word in word_lists("text/files")["hyphen_matters"]
)
_MOST_INITIALS = 100
_MOST_INSERTS = 4
_NEARBY_LINES = 6
# In line heights: how much room a ragged right edge may leave, and how deep an indent is.
_RAGGED_ROOM = 4.0
_INDENT, _DEEPEST = 0.6, 6.5


def with_drop_capitals_joined(pieces: list[Line]) -> list[Line]:
    """Each large initial put back on the first of the lines that stand beside it."""
    mended = dict(zip(pieces, pieces, strict=True))
    for capital in [piece for piece in pieces if _INITIAL.fullmatch(piece.text)][:_MOST_INITIALS]:
        beside = [
            piece
            for piece in mended
            if capital.height > DROP_CAPITAL * piece.height
            and -0.5 < (piece.left - capital.right) / piece.height < 1.5
            and 0 < piece.bottom + piece.height / 2 - capital.bottom < 0.8 * capital.height
        ]
        if beside:
            first = max(beside, key=lambda piece: piece.bottom)
            mended[first] = replace(first, text=_after_initial(capital.text, first.text))
            del mended[capital]
    return list(mended.values())


def _after_initial(initial: str, text: str) -> str:
    """The page shows no difference between "A" before "new" and before "fter"."""
    letter, word = initial[-1], re.split(r"\W", text)[0]
    if letter not in "AI" or (not word and text[0] in "'’"):
        return initial + text
    is_word = not word.isalpha() or (word.istitle() and len(word) > 1)
    is_likelier_apart = frequency(letter) * frequency(word) > frequency(letter + word)
    return initial + (" " if is_word or is_likelier_apart else "") + text


def rebuild_text(pages: list[list[Line]]) -> str:
    """Each paragraph on one line, with a blank line after it."""
    types = Counter((line.font, round(line.height, 1)) for line in chain(*pages) for _ in line.text)
    if not types:
        return ""
    usual = types.most_common(1)[0][0]
    body = next(line for line in chain(*pages) if (line.font, round(line.height, 1)) == usual)
    lines = without_margins(pages, body.height)
    words = set(re.findall(r"[\w-]+", " ".join(line.text for line in lines).lower()))
    paragraphs = _paragraphs(lines, body)
    looks = (
        Look(
            _unwrap([line.text for line in own], words),
            indent=indent,
            size=round(own[0].height),
            is_italic=all(re.search("Ital|Obli", line.font) for line in own),
        )
        for own, indent in zip(paragraphs, _indents(paragraphs), strict=True)
    )
    return as_text([look for look in looks if look.text])


def _paragraphs(lines: list[Line], body: Line) -> list[list[Line]]:
    """A caption, a pull quotation or a note that cuts into a sentence follows its paragraph."""
    spacing = _line_spacing(lines)
    paragraphs: list[list[Line]] = []
    current: list[Line] = []
    waiting: list[Line] = []  # The last paragraph in the body's type.
    for index, line in enumerate(lines):
        nearby = lines[max(0, index - _NEARBY_LINES) : index + _NEARBY_LINES]
        is_body = line.font == body.font and line.is_size_of(body)
        if not (current and _continues(current, line, nearby, spacing)):
            is_cut = waiting is not current and waiting in paragraphs[-1 - _MOST_INSERTS :]
            if is_body and is_cut and _resumes(waiting, line):
                current = waiting
            else:
                paragraphs.append(current := [])
        current.append(line)
        waiting = current if is_body else waiting
    return paragraphs


def _resumes(paragraph: list[Line], line: Line) -> bool:
    last = paragraph[-1]
    is_wrapped = (
        len(paragraph) > 1 and last.right > paragraph[-2].right - _RAGGED_ROOM * last.height
    )
    return not ends_sentence(last.text) and (is_wrapped or starts_in_lower_case(line.text))


def _indents(paragraphs: list[list[Line]]) -> Iterator[float | None]:
    """How far each stands in from the paragraphs round it, or None in a list or a table."""
    # Where first lines are indented, a paragraph of one line shows nothing.
    steps_in = any(5 < own[0].left - own[1].left < 50 for own in paragraphs if own[1:])
    in_list = False
    for index, own in enumerate(paragraphs):
        around = list(chain(*paragraphs[max(0, index - 2) : index + 3]))
        first, middle, last = (
            _step(line, around) for line in (own[0], own[len(own) // 2], own[-1])
        )
        if _BULLET.match(own[0].text) or LIST_MARKER.match(own[0].text):
            in_list = True
        elif last < 1:
            in_list = False
        is_flush = abs(middle - last) < 1 and bool(own[1:] or not steps_in)
        is_other = in_list or "\t" in own[0].text
        yield None if is_other else min(first, last) * is_flush


def _step(line: Line, around: list[Line]) -> float:
    # Much further in, a line is in another column, or beside a picture.
    steps = (line.left - other.left for other in around if other.is_size_of(line))
    return max(step for step in steps if step < _DEEPEST * line.height)


def _line_spacing(lines: list[Line]) -> float:
    """The usual step between a paragraph's lines, in line heights."""
    steps = sorted(
        (above.bottom - below.bottom) / below.height
        for above, below in pairwise(lines)
        if above.bottom - below.bottom > below.height / 2 and starts_in_lower_case(below.text)
    )
    return steps[len(steps) // 2] if steps else 1.4


def _continues(paragraph: list[Line], line: Line, nearby: list[Line], spacing: float) -> bool:
    above, is_second = paragraph[-1], len(paragraph) == 1
    # A spaced dash often wraps to the start of a line, so the layout decides for it.
    is_open = not ends_sentence(above.text)
    is_dash = line.text.startswith("–") or (is_open and line.text.startswith("- "))
    is_item = starts_item(above.text, line.text) and not is_dash
    if is_item or not above.is_size_of(line):
        return False
    # The step is negative at the top of a new page or column.
    step = (above.bottom - line.bottom) / line.height
    is_next, is_same_font = 0 < step <= 1.2 * spacing, above.font == line.font
    if starts_in_lower_case(line.text):
        return is_next or is_same_font or is_open
    if "\t" in above.text + line.text or not (is_next or (step <= 0 and is_same_font)):
        return False
    # Beside a picture, lines are short that are full.
    is_below = is_next and is_same_font and abs(line.left - above.left) < 1
    if is_open and is_below and not (is_second or is_dash):
        return True
    is_indented = step > 0 and line.left - above.left > _INDENT * line.height
    if is_indented and not is_open:
        return False
    column = [
        other
        for other in nearby
        if abs(other.left - above.left) < 4 * above.height and other.is_size_of(above)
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
    text = re.sub("\u00ad\n?", "", _BULLET.sub("", "\n".join(lines)))
    text = _BROKEN_WORD.sub(lambda halves: _mend(halves[1], halves[2], words), text)
    # A line may break beside a dash that has no spaces around it.
    return re.sub(r"(?<=\S[—–])\n|\n(?=—\S)", "", text).replace("\n", " ").strip()


def _mend(head: str, tail: str, words: set[str]) -> str:
    """Drop the typesetter's hyphen in "con-tract", and keep the writer's in "far-right"."""
    left, right = head.rpartition("-")[2], tail.partition("-")[0]
    solid, hyphenated = (left + right).lower(), f"{left}-{right}".lower()
    is_name = right[:1].isupper() and not left.isupper()
    if is_name or not solid.isalpha() or hyphenated in words:
        is_one_word = False
    elif solid in words or hyphenated.startswith(_HYPHEN_MATTERS):
        is_one_word = solid in words
    else:
        is_one_word = is_english(solid) or not (is_english(left) and is_english(right))
    return head + tail if is_one_word else f"{head}-{tail}"
