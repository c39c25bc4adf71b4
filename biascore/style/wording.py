"""A sentence's tokens as rules read them, where a hyphen counts as a space."""

import re
from collections.abc import Iterable, Iterator

from biascore.text.doc import Doc
from biascore.text.spans import Span
from biascore.text.tokens import Token, normal, tokenize

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    return tuple(part.norm for part in _parts(tokenize(text)))


def _parts(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        if "-" not in token.norm or not token.is_word:
            yield token
            continue
        for part in re.finditer("[^-‐‑]+", token.text):
            start, end = token.start + part.start(), token.start + part.end()
            yield Token(start, end, part[0], normal(part[0]), is_word=True)


class Wording:
    def __init__(self, doc: Doc, sentence: Span) -> None:
        self.doc, self.sentence = doc, sentence
        self.parts = list(_parts(doc.tokens_in(sentence)))
        self.words = tuple(part.norm for part in self.parts)
        self.distinct = set(self.words)

    def span(self, first: int, end: int) -> Span:
        return Span(self.parts[first].start, self.parts[end - 1].end)

    def typed(self, at: int) -> str:
        return self.parts[at].text if 0 <= at < len(self.parts) else ""

    def is_whole(self, span: Span) -> bool:
        """Not so for the "off" of "stand-off"."""
        tokens = self.doc.tokens_in(span)
        return (tokens[0].start, tokens[-1].end) == span
