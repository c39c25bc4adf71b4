"""A phrase with the words round it."""

from dataclasses import dataclass
from typing import NamedTuple

from biascore.fixes.grammar import is_headline
from biascore.fixes.words import TOKEN, is_common, kind_of, plain
from biascore.text.spans import Span


class Word(NamedTuple):
    text: str  # It is in small letters, and empty past either end of the sentence.
    kind: str
    start: int = -1
    end: int = -1


_NOTHING = [Word("", "")] * 3
_MARKS = (",", ":", ".", "dash", "(", ")")  # At the edge of a phrase, these count as neighbours.


@dataclass(frozen=True, slots=True)
class Context:
    """The nearest word comes first on each side, and at least three can be indexed."""

    before: list[Word]
    words: list[Word]
    after: list[Word]
    headline: bool

    @classmethod
    def of(cls, text: str, sentence: Span, phrase: Span) -> "Context":
        headline = is_headline(text[sentence.start : sentence.end])
        before = [*TOKEN.finditer(text, max(sentence.start, phrase.start - 80), phrase.start)][::-1]
        after = [*TOKEN.finditer(text, phrase.end, min(sentence.end, phrase.end + 80))]
        tokens = [*reversed(before), *TOKEN.finditer(text, *phrase), *after]
        words = []
        for at, token in enumerate(tokens):
            common = headline or (not at and is_common(token[0]))
            word = plain(token[0])
            words.append(Word(word, kind_of(word if common else token[0]), *token.span()))
        first, last = len(before), len(words) - len(after)
        while first < last and words[first].kind in _MARKS:
            first += 1
        while first < last and words[last - 1].kind in _MARKS:
            last -= 1
        return cls(_NOTHING, words, _NOTHING, headline).moved(-first, last - len(words))

    @property
    def phrase(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def span(self) -> Span:
        return Span(self.words[0].start, self.words[-1].end)

    def moved(self, left: int, right: int) -> "Context":
        """The phrase with more words on each side, or fewer for a negative number."""
        every = [*self.before[::-1], *self.words, *self.after]
        first, last = len(self.before) - left, len(self.before) + len(self.words) + right
        before, after = every[:first][::-1] + _NOTHING, every[last:] + _NOTHING
        return Context(before, every[first:last], after, self.headline)
