"""A sentence of an article, or several that a quotation runs through."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from biascore.sources import vocabulary as v
from biascore.text.doc import Doc
from biascore.text.spans import Span, index_at, overlap, overlapping
from biascore.text.tokens import Token

T = TypeVar("T")
REACH = 16  # tokens that a rule may look through, which keeps the time linear
_NICKNAME = re.compile(r"\b[^\Wa-z\d]\w*+ ([\"“‘'(])[A-Z]\w+(?: [A-Z]\w+)?[\"”’')](?= [^\Wa-z\d])")
_PREFIX = re.compile(r"[ae]l-|[dl]['’]|[ei]")  # as in "al-Haddad" and "eBay"
_SIGNATURE = re.compile(r"\s*(?:[—–―]|--?) ?(?=\w)")
_OPENING, _CLOSING = "\"“‘'`«„[.… ", "\"”’'» “"


class Passage:
    """Its tokens leave out picture credits, abbreviations' stops and the marks round a nickname."""

    def __init__(self, doc: Doc, span: Span, quotations: list[Span]) -> None:
        self.doc, self.span = doc, span
        nicknames = _NICKNAME.finditer(doc.text, *span)
        marks = {at for found in nicknames for at in (found.start(1), found.end() - 1)}
        marks.update(*(range(*credit) for credit in overlapping(doc.credits, span)))
        self.tokens = tokens = list[Token]()
        for token in doc.tokens_in(span):
            if token.start in marks:
                continue
            before = tokens[-1] if tokens else token
            if token.text == "." and before.text[0].isupper() and not self._ends_sentence(token):
                tokens[-1] = replace(before, end=token.end)
            elif token.norm == "'" and before.norm[-1] == "s" and before.end == token.start:
                tokens.append(replace(token, norm="'s"))
            else:
                tokens.append(token)
        # Empty past either end, so that a rule may look beside any token.
        self.word = defaultdict(str, enumerate([token.norm for token in tokens])).__getitem__
        self.is_word = {i for i, token in enumerate(tokens) if token.is_word}.__contains__
        self.capitals = {i for i, token in enumerate(tokens) if _has_capital(token.text)}
        self.quotations = [quotation for quotation in quotations if quotation.start not in marks]
        self.spoken = [quotation for quotation in self.quotations if not self._is_title(quotation)]
        self.is_quoted = self.labels(((one, True) for one in self.quotations), False)
        self.is_spoken = self.labels(((one, True) for one in self.spoken), False)

    def labels(self, labelled: Iterable[tuple[Span, T]], otherwise: T) -> list[T]:
        """For each token, the label of the first of these spans that it overlaps."""
        labels = [otherwise] * len(self.tokens)
        for span, label in reversed(list(labelled)):
            inside = overlap(self.tokens, span)
            labels[inside] = [label] * (inside.stop - inside.start)
        return labels

    def is_in_phrase(self, index: int) -> bool:
        return self.is_word(index) or self.word(index) in ("'s", "&")

    def run_end(self, start: int, goes_on: Callable[[int], object]) -> int:
        """The first token from here at which the test fails, within reach."""
        return next((i for i in range(start, start + REACH) if not goes_on(i)), start + REACH)

    def place(self, part: range) -> Span:
        return Span(self.tokens[part[0]].start, self.tokens[part[-1]].end)

    def written(self, part: range) -> str:
        return " ".join(self.doc[self.place(part)].split())

    def opens_sentence(self, index: int) -> bool:
        """Whether a word may have its capital from its place alone."""
        return not self.is_word(index - 1) and self.word(index - 1) not in (",", "'s", "&")

    def is_dateline(self, index: int) -> bool:
        is_shouted = self.tokens[0].text.isupper() and len(self.word(0)) > 1
        return is_shouted and not v.DASHES.isdisjoint(map(self.word, range(index, 8)))

    def is_whole(self, quotation: Span) -> bool:
        """Whether a quotation is a sentence of its own, and not a part of the writer's."""
        words = self.doc[quotation].lstrip(_OPENING).rstrip(_CLOSING)
        has_stop = words[-1:] in ",.!?…" or self.doc.text[quotation.end : quotation.end + 1] == ","
        return has_stop and not words[:1].islower() and not self._is_title(quotation)

    def _is_title(self, quotation: Span) -> bool:
        words = [token.text for token in self.doc.tokens_in(quotation)[:16] if token.is_word]
        is_plain = any(word.islower() and len(word) > 3 for word in words)
        return not is_plain and 2 * sum(map(str.istitle, words[1:])) >= len(words)

    @property
    def signature(self) -> range | None:
        """The words after a whole quotation and a dash, if they are no clause."""
        if len(self.quotations) != 1 or not self.is_quoted[0] or self.is_quoted[-1]:
            return None
        name = range(self.is_quoted.index(False) + 1, len(self.tokens))
        is_clause = any(
            self.word(i) in v.VERBS or self.word(i) in v.WORDS["auxiliaries"] for i in name
        )
        is_signed = self.word(name.start - 1) in v.DASHES and self.is_whole(self.quotations[0])
        return name if is_signed and not is_clause and len(name) <= REACH else None

    def _ends_sentence(self, token: Token) -> bool:
        number = index_at(self.doc.sentences, token.span)
        return number is None or self.doc.sentences[number].end - token.end < 2


def _has_capital(word: str) -> bool:
    if word.islower() or word[:2] in ("D-", "R-", "I-"):  # a party's label is no name
        return False
    prefix = _PREFIX.match(word)
    return word[prefix.end() if prefix else 0 :][:1].isupper()


def read_passages(doc: Doc) -> Iterator[Passage]:
    """A headline is left out, since it repeats the story in a grammar of its own."""
    start = None
    for sentence in doc.sentences:
        start = sentence.start if start is None else start
        inside = overlapping(doc.quotations, Span(start, sentence.end))
        is_last = sentence == doc.sentences[-1]
        end = inside[-1].end if inside and not is_last else 0
        if end > sentence.end or (end == sentence.end and _SIGNATURE.match(doc.text, end)):
            continue
        passage = Passage(doc, Span(start, sentence.end), inside)
        is_headline = doc.block_at(sentence).kind == "headline" and not is_last
        if passage.tokens and (not is_headline or passage.signature):
            yield passage
        start = None
