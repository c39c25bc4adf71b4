"""Split text into sentences, keeping exact offsets.

General splitters keep a whole quotation in one sentence and take "no." for an abbreviation, so
these rules follow news style instead.
"""

import re
from collections.abc import Iterator

from biascore.text.abbreviations import ends_sentence
from biascore.text.lines import LIST_MARKER, find_blocks
from biascore.text.spans import Span
from biascore.text.words import CLOSERS, INVISIBLE, OPENERS, WORDS, any_of, begins_sentences, trim

# A mark that is set off by a space belongs with the word that it faces.
_WORD = re.compile(rf"(?:[(\[“‘] )?[^\s{INVISIBLE}]+(?: [)\]”’\"](?!\S))?")
_FOOTNOTES = re.compile(
    r"(?<=[.!?\"”’])(?:(?:\[\^?\d[\d ,–-]{0,200}\]){1,20}|[⁰¹²³⁴-⁹†‡*_]+"
    r"|(?:(?<=[a-z]{4}\.)|(?<=\.[\"”]))\d\d?(?= [A-Z]))"
)
_STOPS = (".", "!", "?", "…", "。", "！", "？")
# Some editors curl a closing mark the wrong way.
_CLOSERS = CLOSERS + "“‘"
_LAST_CHARACTERS = frozenset([*_STOPS, *_CLOSERS])
_LIST_NUMBER = re.compile(r"(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4}|[IVX]{2,4})\.")
_ATTRIBUTION = re.compile(
    r"(?:[A-Z][\w.'’-]* ){1,3}"
    rf"(?:{any_of('speech_verbs')}(?:[.,]| (?:in|on|at|of|during)\b)|told )"
)


def split_sentences(text: str, blocks: list[Span] | None = None) -> list[Span]:
    """Every visible character is in exactly one span, and no span starts or ends in a blank."""
    sentences = []
    for block in blocks or find_blocks(text):
        start = block.start
        for cut in [*_cuts(text[block.start : block.end]), block.end - block.start]:
            if sentence := trim(text, start, block.start + cut):
                sentences.append(sentence)
            start = block.start + cut
    return sentences


def _cuts(block: str) -> Iterator[int]:
    """Where the second and later sentences of a block start."""
    marker = LIST_MARKER.match(block)
    # Footnote marks become closing brackets, which stay with the sentence before them.
    block = _FOOTNOTES.sub(lambda notes: "]" * len(notes.group()), block)
    matches = list(_WORD.finditer(block, marker.end() if marker else 0))
    words = [match.group().replace(" ", "") for match in matches]
    first = 0
    for index, word in enumerate(words[:-1]):
        if word[-1] not in _LAST_CHARACTERS:
            continue
        previous = words[index - 1] if index > first else ""
        following = words[index + 1 : index + 6]
        if not _numbers_an_item(previous, word) and _is_last(previous, word, following):
            first = index + 1
            yield matches[first].start()


def _numbers_an_item(previous: str, word: str) -> bool:
    """A list's number opens a sentence or follows a colon. "The score: 4. It held." has none."""
    if previous.endswith(":"):
        return word in ("1.", "a.", "i.")
    is_placed = not previous or previous.endswith(";")
    return is_placed and bool(_LIST_NUMBER.fullmatch(word))


def _is_last(previous: str, word: str, following: list[str]) -> bool:
    unclosed = word.rstrip(_CLOSERS)
    ending = unclosed.lstrip(OPENERS + "`")
    opening = following[0].lstrip(OPENERS + "`")
    if not ending.endswith(_STOPS) or not opening or opening[0] in ".,;:!?…":
        return False
    is_closed = unclosed != word
    if ending.endswith(("..", "…")) or ending == ".":
        # An ellipsis with a space before it more often marks words left out than an end.
        is_inside = not (ending.strip(".…") or is_closed) and (ending != "." or previous == ".")
        return opening != "I" and (begins_sentences(opening) if is_inside else opening[0].isupper())
    if not ending.endswith("."):
        is_attributed = is_closed and _ATTRIBUTION.match(" ".join(following))
        return not (opening[0].islower() or is_attributed or word in WORDS["names_with_a_mark"])
    if is_closed and (opening[0].islower() or word[-1] not in ")]"):
        return not opening[0].islower()
    stem = re.split(r"[-–—/(]|(?<=[a-z]{3})\.", ending[:-1])[-1]
    return ends_sentence(previous, stem, following[:2])
