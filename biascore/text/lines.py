"""Tell a line end that closes a paragraph, headline or list item from one that only wraps."""

import re
from collections.abc import Iterator

from biascore.text.spans import Span
from biascore.text.words import (
    CLOSERS,
    INVISIBLE,
    OPENERS,
    QUOTATION_INDENT,
    WORDS,
    any_of,
    begins_sentences,
    trim,
)

LIST_MARKER = re.compile(r"(?:[-*+–•◦▪▫‣●○■·\uf0b7]|\(?\d{1,2}[.)]|\(?[a-z]\))\s+|[•◦▪‣●■]")

_LINE_END = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_BYLINE = re.compile(r"(?:By|BY) [A-Z][\w.'’-]* [A-Z][^!?]{0,60}(?<!\.)$")
_DATELINE = re.compile(r"[A-Z][A-Z .]{2,30}(?:, [\w. ]{2,20})?(?: \(\w+\))? ?(?:--|[—–]|- )")
_SENTENCE_INSIDE = re.compile(r"[a-z]{4}[.!?][\"”’']? ")
_STOP_INSIDE = re.compile(r"\b[a-z]{4,}\.[\"”’']? [A-Z]")
_UNFINISHED = re.compile(rf"(?:[,&/]|\w[-\u00ad]|(?<![\w-])(?:{any_of('unfinished')}|\w+['’]s))$")
_PROSE_START = re.compile(rf"\W*{any_of('prose_openers')}\b")

# No page or terminal wraps wider than this, so a longer line is a whole paragraph.
_WIDEST_WRAP = 140
_LONGEST_HEADLINE = 200
_NEARBY_LINES = 6
# Proportional type fits a varying number of characters on a line.
_FULL_SHARE = 0.8


def find_blocks(text: str) -> list[Span]:
    """Paragraphs, headlines, bylines and list items, trimmed. No sentence runs across two."""
    blocks = []
    for run in _runs_of_lines(text):
        lines = [text[start:end] for start, end in run]
        start = run[0].start
        for index, line in enumerate(run[:-1]):
            if not _wraps(lines, index, opens_block=start == line.start):
                blocks.append(Span(start, line.end))
                start = run[index + 1].start
        blocks.append(Span(start, run[-1].end))
    return blocks


def is_quoted(text: str, line: Span) -> bool:
    """Whether a line or block is part of a block quotation."""
    return text.endswith(QUOTATION_INDENT, 0, line.start)


def is_headline(block: str) -> bool:
    """Whether a text's first block is one line with no full stop, and is no byline or lead-in."""
    if len(block) > _LONGEST_HEADLINE or _LINE_END.search(block) or _BYLINE.match(block):
        return False
    has_stop = block.rstrip(CLOSERS).endswith((".", ",", ":", ";")) or _STOP_INSIDE.search(block)
    return not has_stop and any(map(str.isalpha, block))


def _runs_of_lines(text: str) -> Iterator[list[Span]]:
    """The trimmed lines between blank lines, and between the ends of a block quotation."""
    run: list[Span] = []
    start = 0
    for line_end in _LINE_END.finditer(text + "\n\n\n"):
        line = trim(text, start, min(line_end.start(), len(text)))
        start = line_end.end()
        if line and run and is_quoted(text, line) != is_quoted(text, run[-1]):
            yield run
            run = []
        if line:
            run.append(line)
        if run and (not line or line_end.group() == "\u2029"):
            yield run
            run = []


def _wraps(lines: list[str], index: int, *, opens_block: bool) -> bool:
    line, following = lines[index], lines[index + 1]
    if starts_item(line, following):
        return False
    if starts_in_lower_case(following):
        return True
    if len(line) > _WIDEST_WRAP or _BYLINE.match(following):
        return False
    next_word = following.split(maxsplit=1)[0]
    if line.rstrip(CLOSERS).endswith((".", "!", "?", "…")):
        # "Sen." may end a wrapped line, so the sentence splitter decides.
        return len(following) <= _WIDEST_WRAP
    if not any(character.isalnum() for character in line):
        return False
    if _UNFINISHED.search(line[-30:]):
        return len(following) <= _WIDEST_WRAP and not (
            line[-1].isalpha() and begins_sentences(next_word) and not _is_full(lines, index)
        )
    if opens_block and is_heading(line):
        return False
    if len(following) > _WIDEST_WRAP or not _is_full(lines, index):
        return False
    if not opens_block:
        return True
    if begins_sentences(next_word):
        return False
    return reads_as_prose(line) or (not following.isupper() and _runs_on(lines, index))


def starts_item(line: str, following: str) -> bool:
    marker = LIST_MARKER.match(following)
    if not marker:
        return False
    # A wrap can leave the "4." of "on May 4." or a spaced dash at the start of a line.
    ambiguous = following[0].isdigit() or following[0] == "–"
    mid_sentence = line[-1].isalpha() and not LIST_MARKER.match(line) and reads_as_prose(line)
    return not (ambiguous and mid_sentence and not following.startswith(("1.", "1)")))


def starts_in_lower_case(line: str) -> bool:
    word = line.split(maxsplit=1)[0].lstrip(OPENERS + INVISIBLE)
    is_name = word[1:2].isupper() or "://" in word or word.startswith("www.")
    return word[:1].islower() and not is_name


def _is_full(lines: list[str], index: int) -> bool:
    """Whether the next line's first word would have overflowed this one."""
    nearby = lines[max(0, index - _NEARBY_LINES) : index + _NEARBY_LINES]
    width = max((len(line) for line in nearby if len(line) <= _WIDEST_WRAP), default=0)
    next_word = lines[index + 1].split(maxsplit=1)[0]
    return len(lines[index]) + 1 + len(next_word) >= _FULL_SHARE * width


def _runs_on(lines: list[str], index: int) -> bool:
    """Whether the lines below are wrapped, or this one is too long for most headlines."""
    below = lines[index + 2 : index + _NEARBY_LINES]
    if any(starts_in_lower_case(line) for line in below):
        return True
    ends_sentence = lines[index + 1].rstrip(CLOSERS).endswith((".", "!", "?"))
    return ends_sentence and len(lines[index]) >= 55 and len(lines[index + 1]) <= len(lines[index])


def is_heading(line: str) -> bool:
    """Whether a line is a byline, or is capitalised as a title."""
    is_title = all(word in WORDS["small_in_titles"] for word in line.split() if word.islower())
    is_title = is_title and not _DATELINE.match(line)
    return (is_title or bool(_BYLINE.match(line))) and not _UNFINISHED.search(line[-30:])


def reads_as_prose(line: str) -> bool:
    has_prose_words = any(word.islower() and len(word) > 2 for word in line.split())
    opens_like_prose = line[0].islower() or line[0] in '"“' or _PROSE_START.match(line)
    return has_prose_words and bool(opens_like_prose or _SENTENCE_INSIDE.search(line))
