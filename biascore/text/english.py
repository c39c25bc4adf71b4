"""Which words and texts are English, which is all that the models read."""

import gzip
import re
import unicodedata
from functools import cache

from biascore.storage.paths import ASSETS
from biascore.text.word_lists import word_lists

WORD_LIST = ASSETS / "text" / "english.txt.gz"  # The commonest word comes first.
_ACCENTS = re.compile(r"[\u0300-\u036f]")
# The list has American spellings.
_AMERICAN = {"our": "or", "is": "iz", "ys": "yz", "tre": "ter", "ence": "ense", "mme": "m"}
_BRITISH = re.compile(r"(?<=\w{2})(?:our|[iy]s(?=e|ing|ation)|(?:tre|ence|mme)(?=s?$))")

_WORD = re.compile(r"[^\W\d_]+")
# Addresses, handles, codes and the ends of contractions.
_NOT_PROSE = re.compile(r"(?<!\S)[^\s/@#\d]*+[/@#\d]\S*|['’](?<=\w.)(?:t|s|d|m|ll|re|ve)\b")
_FIRST_WORD = re.compile(r"(?:^|[.!?] )([^\W\d_]+)[ '’](?=[a-zà-ÿ])", re.MULTILINE)
_NOT_LATIN = re.compile(r"[^A-Za-zÀ-ɏḀ-ỿ]")
_TELLTALES = word_lists("text/files")["only_in_english"]
_PLAINLY_ENGLISH_SHARE = 0.05
_FEWEST_WORDS = 4
_FEWEST_FOREIGN = 3
_FOREIGN_SHARE = 0.5
# Nearly any two or three letters are some rare English word, so a short word must be common.
_SHORT, _COMMON = 3, 1e-4


def frequency(word: str) -> float:
    """About what share of English words are this one, by Zipf's law. It is 0 if it is unknown."""
    ranks, word = _ranks(), _ACCENTS.sub("", unicodedata.normalize("NFKD", word.lower()))
    rank = ranks.get(word) or ranks.get(_BRITISH.sub(lambda found: _AMERICAN[found[0]], word))
    return 0.1 / rank if rank else 0.0


def is_english(word: str) -> bool:
    return frequency(word) > 0


def looks_english(text: str) -> bool:
    """False only on good evidence: a few words or a row of names get the benefit of the doubt."""
    prose = _NOT_PROSE.sub("", text)
    words = _WORD.findall(prose)
    letters = "".join(words)
    if len(_NOT_LATIN.findall(letters)) > len(letters) / 2:
        return False
    if sum(word.lower() in _TELLTALES for word in words) >= _PLAINLY_ENGLISH_SHARE * len(words):
        return True
    # Names belong to no language, so a capital counts only where it needs no other reason.
    capitalised = set(words if letters.isupper() else _FIRST_WORD.findall(prose))
    common = [word for word in words if word[1:] and (word.islower() or word in capitalised)]
    if len(common) < _FEWEST_WORDS:
        return True
    foreign = sum(frequency(word) <= (_COMMON if len(word) <= _SHORT else 0) for word in common)
    return foreign < _FEWEST_FOREIGN or foreign <= _FOREIGN_SHARE * len(common)


@cache
def _ranks() -> dict[str, int]:
    words = gzip.decompress(WORD_LIST.read_bytes()).decode().split("\n")
    return {word: rank for rank, word in enumerate(words, 1)}
