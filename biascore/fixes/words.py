"""What a word can be, from closed lists and a table of common words. Nothing here is a tagger."""

import gzip
import sys
from functools import cache

from biascore.storage.paths import ASSETS
from biascore.text.word_lists import word_lists

TABLE = ASSETS / "fixes" / "words.tsv.gz"  # Made by scripts/build_word_kinds.py

# An open word's kind has one letter for each thing that it can be.
SINGULAR, PLURAL, ADJECTIVE, ADVERB = "N", "S", "J", "R"
BASE, PRESENT, PAST, PARTICIPLE, GERUND = "V", "Z", "D", "P", "G"
NOUN, VERB = SINGULAR + PLURAL, BASE + PRESENT + PAST + PARTICIPLE + GERUND
DESCRIBING = ADJECTIVE + PARTICIPLE + GERUND

_CLOSED = dict(word_lists("fixes/kinds"))
PREPOSITIONS = _CLOSED.pop("prepositions")
DETERMINERS = frozenset(("a", "the", "its", "this", "her", "'s"))
_KINDS = {word: word for word in PREPOSITIONS | _CLOSED.pop("alone")}
_KINDS |= {word: kind for kind, words in _CLOSED.items() for word in words}
_ENDINGS = (
    ("ly", ADVERB),
    ("ed", PAST + PARTICIPLE),
    ("ing", GERUND),
    (("ous", "ish", "ive", "ic", "al", "ble", "ful", "less", "esque"), ADJECTIVE),
    ("s", PLURAL),
)


def plain(words: str) -> str:
    """The spelling under which the tables keep a word or phrase."""
    if words.isalpha():
        return words.lower()
    return " ".join(words.lower().replace("’", "'").replace("‑", "-").split())


@cache
def _table() -> dict[str, str]:
    """LemmInflect's tags for common words, which open far faster than that library does."""
    cells = gzip.decompress(TABLE.read_bytes()).decode().split()
    return dict(zip(cells[::2], map(sys.intern, cells[1::2]), strict=True))


def kind_of(token: str) -> str:
    """A closed class in small letters, or capitals such as "NV" for a noun or a verb."""
    word = plain(token)
    if word in _KINDS:
        return _KINDS[word]
    if word.endswith(("'s", "s'")):
        return "'s"
    if not word[:1].isalpha():
        return "number" if word[:1].isdigit() else word
    if token[0].isupper():
        return "name"
    if word in _table():
        return _table()[word]
    endings = (kind for ending, kind in _ENDINGS if word.endswith(ending))
    if "-" in word:
        return ADJECTIVE + (PLURAL if next(endings, "") == PLURAL else SINGULAR)
    return next(endings, ADJECTIVE + SINGULAR)


def is_common(token: str) -> bool:
    """Whether a capital at the start of a sentence is better explained by that than by a name."""
    return "-" in token or plain(token) in _table()


def can_be(kind: str, letters: str) -> bool:
    return kind.isupper() and any(letter in kind for letter in letters)
