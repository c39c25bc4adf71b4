"""Terms that a newsroom allows, whatever the model makes of them."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from biascore.errors import InputError
from biascore.report import Sentence
from biascore.text.documents import read_document
from biascore.text.lines import LIST_MARKER
from biascore.text.spans import Span

MAX_TERMS = 5_000
_LONGEST_TERM = 100
SUFFIXES = (".txt", ".csv", ".tsv", ".md", ".docx")


def read_terms(data: bytes, name: str) -> tuple[str, ...]:
    is_list = PurePath(name).suffix.lower() in (".csv", ".tsv")
    return parse_terms(read_document(data, f"{name}.txt" if is_list else name), name)


def parse_terms(text: str, name: str = "The house-style list") -> tuple[str, ...]:
    """Terms on their own lines, or between commas, semicolons or tabs. "# " starts a comment."""
    terms = []
    for line in text.splitlines():
        line = re.sub(r"(^|\s)#(\s.*|$)", "", line).strip()
        marker = LIST_MARKER.match(line)
        for cell in re.split(r"[,;\t|]", line[marker.end() :] if marker else line):
            if term := " ".join(cell.strip().strip("\"“”'‘’").split()):
                terms.append(term)
    if len(terms) > MAX_TERMS:
        raise InputError(f"{name} has {len(terms):,} terms, and the limit is {MAX_TERMS:,}.")
    if long := next((term for term in terms if len(term) > _LONGEST_TERM), None):
        raise InputError(f"{name} has {long[:40]!r}…, too long for a term. Put one on each line.")
    return tuple(dict.fromkeys(terms))


class HouseStyle:
    """Matches whole terms, ignoring case, and taking a hyphen and a space as the same."""

    def __init__(self, terms: Sequence[str]) -> None:
        parts = [re.findall(r"[^\s‐‑-]+", term) for term in sorted(terms, key=len, reverse=True)]
        spellings = [r"[\s‐‑-]+".join(map(re.escape, words)) for words in parts if words]
        either = re.sub("['’]", "['’]", "|".join(spellings))
        # A lookahead, so that terms may overlap each other.
        self._pattern = re.compile(rf"(?<!\w)(?=((?:{either})(?:['’]s)?)(?!\w))", re.IGNORECASE)
        self._empty = not spellings

    def allowed_words(self, sentence: Sentence) -> set[int]:
        """The starts of the sentence's loaded words that lie within an allowed term."""
        if self._empty or not sentence.possible_words:
            return set()
        found = [Span(*match.span(1)) for match in self._pattern.finditer(sentence.text)]
        return {
            word.start
            for word in sentence.possible_words
            for term in found
            if term.start <= word.start - sentence.start and word.end - sentence.start <= term.end
        }

    def silences(self, sentence: Sentence) -> bool:
        return bool(sentence.words) and len(self.allowed_words(sentence)) == len(sentence.words)
