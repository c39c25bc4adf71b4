"""What a word can be, from closed lists and a table of common words. Nothing here is a tagger."""

import re
import sys
from functools import cache

from biascore.fixes.tables import FOLDER, SortedTable

TOKEN = re.compile(r"\w+(?:['’.-]\w+)*(?:(?<=s)['’](?!\w))?|--|[^\w\s*]")
WORDS_FILE = "words.tsv.gz"

# An open word's kind has one letter for each thing that it can be.
SINGULAR, PLURAL, ADJECTIVE, ADVERB = "N", "S", "J", "R"
BASE, PRESENT, PAST, PARTICIPLE, GERUND = "V", "Z", "D", "P", "G"
NOUN, VERB = SINGULAR + PLURAL, BASE + PRESENT + PAST + PARTICIPLE + GERUND
DESCRIBING = ADJECTIVE + PARTICIPLE + GERUND

_CLOSED = {
    "a": "a an another",
    "the": "the",
    "its": "its his their our my your whose",
    "this": "this these those each every any some such no",
    "he": "he she they we i who",
    "him": "him them us me himself herself themselves itself",
    "be": "is are was were be been being am isn't aren't wasn't weren't it's that's there's he's "
    "she's they're we're you're i'm",
    "have": "has have had having hasn't haven't hadn't they've we've i've",
    "will": "will would can could may might must shall should do does did won't wouldn't can't "
    "cannot couldn't shouldn't don't doesn't didn't",
    "and": "and or but nor",
    "not": "not never",
    "very": "very more most less least so too quite rather pretty",
    "if": "if when while because although though whether since until unless where",
    "what": "what how why",
    "after": "after before during despite amid without between among under across within via",
    "dash": "— – - --",
    "quote": "\" “ ” ‘ ’ '",
    ".": ". ! ? ;",
}
PREPOSITIONS = frozenset(
    """of to in on at for with from by about against into over as through toward towards upon
    onto around like than up out off down back away""".split()  # noqa: SIM905
)
DETERMINERS = frozenset(("a", "the", "its", "this", "her", "'s"))
_KINDS = {word: kind for kind, words in _CLOSED.items() for word in words.split()}
_KINDS |= {word: word for word in (*PREPOSITIONS, "that", "which", "it", "you", "her", "there")}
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
    """Every word near a finding is looked up, which a dictionary does faster than a search."""
    rows = (line.split("\t") for line in SortedTable.read(FOLDER / WORDS_FILE).lines)
    return {word: sys.intern(kind) for word, kind in rows}


def kind_of(token: str) -> str:
    """A closed class in small letters, or capitals such as "NV" for a noun or a verb."""
    word = plain(token)
    if word in _KINDS:
        return _KINDS[word]
    if not word[:1].isalpha():
        return "number" if word[:1].isdigit() else word
    if word.endswith(("'s", "s'")):
        return "'s"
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


def tokens_of(phrase: str) -> list[str]:
    return TOKEN.findall(plain(phrase))


def can_be(kind: str, letters: str) -> bool:
    return kind.isupper() and any(letter in kind for letter in letters)
