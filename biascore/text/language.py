"""Notice text that the models, which read only English, cannot judge."""

import re
import threading
from functools import cache
from typing import Any

_WORD = re.compile(r"[^\W\d_]+")
_FIRST_WORD = re.compile(r"(?:^|[.!?] )([^\W\d_]+)[ '’](?=[a-zà-ÿ])", re.MULTILINE)
_LATIN_LETTER = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ]")
# Frequent in English and in no other language.
_TELLTALES = frozenset(["the", "and", "that", "with", "said", "from", "this", "they", "have"])
_PLAINLY_ENGLISH_SHARE = 0.05
_FEWEST_WORDS = 4
# Another language must be this probable, and this many times likelier than English.
_SURE = 0.5
_ODDS = 30
_SAMPLE_WORDS = 1_000
_LOADING = threading.Lock()


def looks_english(text: str) -> bool:
    """False only on good evidence: a few words or a row of names get the benefit of the doubt."""
    words = _WORD.findall(text)
    letters = "".join(words)
    if len(_LATIN_LETTER.findall(letters)) < len(letters) / 2:
        return False
    # Most English is settled here, which spares the identifier's 80 MB.
    if sum(word.lower() in _TELLTALES for word in words) >= _PLAINLY_ENGLISH_SHARE * len(words):
        return True
    # Names belong to no language, so a capital counts only where it needs no other reason.
    capitalised = set(words if letters.isupper() else _FIRST_WORD.findall(text))
    common = [word.lower() for word in words if word.islower() or word in capitalised]
    if len(common) < _FEWEST_WORDS:
        return True
    with _LOADING:
        identifier = _identifier()
    sample = common[:: len(common) // _SAMPLE_WORDS + 1]
    probabilities = dict(identifier.rank(" ".join(sample)))
    return max(probabilities.values()) < max(_SURE, _ODDS * probabilities["en"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
