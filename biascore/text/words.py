"""Facts about English punctuation and words that line and sentence splitting share."""

import re

from biascore.text.spans import Span
from biascore.text.word_lists import word_lists

OPENERS = "\"'“‘„«‹([{"
CLOSERS = "\"'”’»›)]}"
# Byte order mark, zero-width space, direction marks and word joiner.
INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"
# A reader starts each line of a block quotation with this em quad. Nobody types one, unlike a tab.
QUOTATION_INDENT = "\u2001"
WORDS = word_lists("text/sentences")


def any_of(name: str) -> str:
    """A pattern for any word of a list."""
    return f"(?:{'|'.join(map(re.escape, sorted(WORDS[name])))})"


def begins_sentences(word: str) -> bool:
    """Whether this is a common word that has a capital only at the start of a sentence."""
    bare = word.lstrip(OPENERS).rstrip(",").replace("’", "'")
    return bare.partition("'")[0] in WORDS["sentence_openers"]


def trim(text: str, start: int, end: int) -> Span | None:
    """The stretch without blank characters at its ends, or None if nothing is left."""
    while start < end and (text[start].isspace() or text[start] in INVISIBLE):
        start += 1
    while start < end and (text[end - 1].isspace() or text[end - 1] in INVISIBLE):
        end -= 1
    return Span(start, end) if start < end else None
