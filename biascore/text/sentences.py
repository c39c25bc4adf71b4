"""Split text into sentences, keeping exact offsets.

sentencex proposes the boundaries in each block of text. It reads a copy with the quotation marks
taken out, since it would keep a whole quotation in one sentence, and a few rules of news style
correct it.
"""

import re
from collections.abc import Iterator

import sentencex

from biascore.text.lines import LIST_MARKER, find_blocks
from biascore.text.spans import Span
from biascore.text.words import CLOSERS, INVISIBLE, OPENERS, begins_sentences, trim

_WORD = re.compile(rf"[^\s{INVISIBLE}]+")
_MARKS = str.maketrans("", "", OPENERS + CLOSERS + "`")
_FOOTNOTES = re.compile(r"(?<=[.!?\"”’])(?:\[\d[\d ,–-]{0,200}\]){1,20}")
_INITIALISM = re.compile(r"(?:[A-Za-z]\.){2,}")

# sentencex takes quadratic time on some text, so it gets a bounded window of shortened words.
_WINDOW_WORDS = 100
_CONTEXT_WORDS = 10

# Abbreviations that stand before a name, and those that stand before a number.
_TITLES = frozenset(
    """Mr Mrs Ms Mx Messrs Dr Drs Prof Sen Sens Rep Reps Gov Govs Pres Gen Lt Col Maj Capt Cmdr
    Adm Brig Sgt Cpl Pvt Pfc Spc Det Insp Supt Atty Amb Cong Sec Rev Fr Msgr Hon Rt Cllr Ald
    St Mt Ft v vs""".split()  # noqa: SIM905
)
_BEFORE_NUMBERS = frozenset(
    "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec No Nos Prop Art Vol Fig Rs approx".split()  # noqa: SIM905
)
# Abbreviations that may stand inside a sentence or end it.
_EITHER_WAY = frozenset(
    """Inc Corp Co Ltd Bros Jr Sr Ave Blvd Rd Dept Univ etc Ala Ariz Ark Calif Colo Conn Del Fla
    Ga Ill Ind Kan Ky La Md Mass Mich Minn Miss Mo Mont Neb Nev Okla Ore Pa Tenn Va Vt Wash Wis
    Wyo""".split()  # noqa: SIM905
)
_ATTRIBUTION = re.compile(
    r"(?:[A-Z][\w.'’-]* ){1,3}"
    r"(?:(?:said|says|asked|asks|added|wrote|tweeted|shouted|yelled|replied)"
    r"(?:[.,]| (?:in|on|at|of|during)\b)|told )"
)


def split_sentences(text: str) -> list[Span]:
    """Every visible character is in exactly one span, and no span starts or ends in a blank."""
    sentences = []
    for block in find_blocks(text):
        start = block.start
        for cut in [*_cuts(text[block.start : block.end]), block.end - block.start]:
            if sentence := trim(text, start, block.start + cut):
                sentences.append(sentence)
            start = block.start + cut
    return sentences


def _cuts(block: str) -> Iterator[int]:
    """Where the second and later sentences of a block start."""
    marker = LIST_MARKER.match(block)
    # Footnote numbers become closing brackets, which stay with the sentence before them.
    block = _FOOTNOTES.sub(lambda notes: "]" * len(notes.group()), block)
    matches = list(_WORD.finditer(block, marker.end() if marker else 0))
    words = [match.group() for match in matches]
    proposed = _proposed_starts(words)
    for index in range(1, len(words)):
        if _starts_sentence(words, index, proposed=index in proposed):
            yield matches[index].start()


def _proposed_starts(words: list[str]) -> set[int]:
    """The words with which sentencex starts a sentence."""
    bare = [word.translate(_MARKS).encode(errors="replace").decode() for word in words]
    bare = [word if len(word) <= 30 else word[:15] + word[-15:] for word in bare]
    starts = set()
    for first in range(0, len(bare), _WINDOW_WORDS):
        lead = min(first, _CONTEXT_WORDS)
        window = bare[first - lead : first + _WINDOW_WORDS + _CONTEXT_WORDS]
        boundaries = sentencex.get_sentence_boundaries("en", " ".join(window))
        offsets = {boundary["start_index"] for boundary in boundaries}
        offset = 0
        for index, word in enumerate(window, first - lead):
            if word and offset in offsets and first <= index < first + _WINDOW_WORDS:
                starts.add(index)
            offset += len(word) + 1
    return starts


def _starts_sentence(words: list[str], index: int, *, proposed: bool) -> bool:
    before, word = words[index - 1], words[index]
    # Some editors curl a closing mark the wrong way.
    unclosed = before.rstrip(CLOSERS + "“‘")
    ending = unclosed.lstrip(OPENERS)
    if not ending.endswith((".", "!", "?", "…")):
        return proposed
    opening = word.lstrip(OPENERS)
    if not opening or opening[0] in ".,;:!?…":
        return False
    is_closed = unclosed != before
    if is_closed and opening[0].islower():
        return False
    if not ending.endswith("."):
        is_attributed = is_closed and _ATTRIBUTION.match(" ".join(words[index : index + 5]))
        return proposed and not is_attributed
    stem = re.split(r"[-–—/]", ending[:-1])[-1]
    if not is_closed and (stem in _TITLES or (stem.isupper() and stem.title() in _TITLES)):
        return stem == "St" and begins_sentences(word)
    if stem in _BEFORE_NUMBERS and opening[0].isdigit():
        return False
    is_initial = len(stem) == 1 and stem.isupper()
    if is_initial or stem in _EITHER_WAY or _INITIALISM.fullmatch(stem + "."):
        opens_quotation = word[0] in '"“‘' and opening[0].isupper()
        return begins_sentences(word) or opens_quotation or (is_closed and before[-1] not in ")]")
    return proposed or (begins_sentences(word) and stem[-1:].isalnum())
