"""Which words are English, and how common they are."""

import gzip
import re
import unicodedata
from functools import cache

from biascore.storage.paths import ASSETS

WORD_LIST = ASSETS / "text" / "english.txt.gz"  # The commonest word comes first.
_ACCENTS = re.compile(r"[\u0300-\u036f]")
# The list has American spellings.
_AMERICAN = {"our": "or", "is": "iz", "ys": "yz", "tre": "ter", "ence": "ense", "mme": "m"}
_BRITISH = re.compile(r"(?<=\w{2})(?:our|[iy]s(?=e|ing|ation)|(?:tre|ence|mme)(?=s?$))")


def frequency(word: str) -> float:
    """About what share of English words are this one, by Zipf's law. It is 0 if it is unknown."""
    ranks, word = _ranks(), _ACCENTS.sub("", unicodedata.normalize("NFKD", word.lower()))
    rank = ranks.get(word) or ranks.get(_BRITISH.sub(lambda found: _AMERICAN[found[0]], word))
    return 0.1 / rank if rank else 0.0


def is_english(word: str) -> bool:
    return frequency(word) > 0


@cache
def _ranks() -> dict[str, int]:
    words = gzip.decompress(WORD_LIST.read_bytes()).decode().split("\n")
    return {word: rank for rank, word in enumerate(words, 1)}
