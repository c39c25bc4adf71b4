"""The one tokeniser: words as typed, possessive endings, and marks."""

import re
import unicodedata

import msgspec

from biascore.text.spans import Span

# Accents typed as separate marks and soft hyphens are inside a word.
_LETTERS = r"[^\W_]+(?:[\u0300-\u036f\u00ad]+[^\W_]*)*"
_JOINT = r"[-‐‑]|['’](?![sS]\b)|(?<=\d)[.,:](?=\d)|(?<=\b[A-Z])\.(?=[A-Z]\b)"
_TOKEN = re.compile(
    rf"{_LETTERS}(?:(?:{_JOINT}){_LETTERS})*|(?<=[\w.])['’][sS]\b|--|[^\s\u200b\u2060\ufeff]"
)
_PLAIN = str.maketrans("’‐‑", "'--", "\u00ad")


class Token(msgspec.Struct, frozen=True, gc=False):
    """ "Right-wing", "don't", "4.50" and "U.S" are one token each, and "mayor's" is two."""

    start: int
    end: int
    text: str
    norm: str  # in small letters, with plain apostrophes and hyphens
    is_word: bool

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def normal(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text.casefold().translate(_PLAIN))


def tokenize(text: str) -> list[Token]:
    return [
        Token(found.start(), found.end(), typed := found[0], normal(typed), typed[0].isalnum())
        for found in _TOKEN.finditer(text)
    ]


def find_words(text: str) -> list[Span]:
    """The tokens that are words, so neither marks nor possessive endings."""
    return [Span(*found.span()) for found in _TOKEN.finditer(text) if found[0][0].isalnum()]
