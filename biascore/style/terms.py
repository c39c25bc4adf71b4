"""Finding a desk's own terms in any of their forms, and giving a replacement the same form."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from biascore.fixes.inflection import forms
from biascore.fixes.words import ADJECTIVE, ADVERB, can_be, kind_of
from biascore.style.packs import FOLDER
from biascore.style.rules import Rule
from biascore.style.tokens import Tokens, Words, words_of
from biascore.text.spans import Span

_ENDING = re.compile(r"(?<=\w\w)(?:ings?|[aeiouysd]+)$")
_DOUBLED = re.compile(r"(.)\1$")
_CACHED_WORDS = 2**16


class TermMatch(NamedTuple):
    span: Span
    order: int  # This is the rule's place in the list.
    rule: Rule
    words: Words
    after_auxiliary: bool  # "Has commenced" needs "begun", and "commenced" alone "began".

    @property
    def replacements(self) -> tuple[str, ...]:
        """In the form that the term has here. One that cannot take that form is left out."""
        if self.words == words_of(self.rule.term):
            return self.rule.replacements
        names = _forms(self.rule.term)[self.words]
        if self.after_auxiliary and "participle" in names:
            names = ["participle"]
        found = (_in_form(new, name) for new in self.rule.replacements for name in names)
        return tuple(dict.fromkeys(new for new in found if new is not None))


class Terms:
    """Inflecting thousands of terms is slow, so stems pick out the few that a sentence may have."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._by_stems: dict[Words, list[int]] = {}
        self._lengths: dict[str, set[int]] = {}
        for order, rule in enumerate(rules):
            if stems := tuple(map(_stem, words_of(rule.term))):
                self._by_stems.setdefault(stems, []).append(order)
                self._lengths.setdefault(stems[0], set()).add(len(stems))

    def find(self, tokens: Tokens) -> Iterator[TermMatch]:
        """Every match, with offsets in the sentence. They may overlap."""
        stems = tuple(map(_stem, tokens.words)) if self._rules else ()
        applies = cache(lambda order: _applies(self._rules[order], tokens))
        for first, stem in enumerate(stems):
            for end in (first + length for length in self._lengths.get(stem, ())):
                for order in self._by_stems.get(stems[first:end], ()) if end <= len(stems) else ():
                    rule, words = self._rules[order], tokens.words[first:end]
                    is_form = words == words_of(rule.term) or words in _forms(rule.term)
                    if is_form and applies(order):
                        owns = rule.status == "allow" and tokens.words[end : end + 1] == ("'s",)
                        span = tokens.span(first, end + owns)
                        yield TermMatch(span, order, rule, words, _after_auxiliary(tokens, first))


def _after_auxiliary(tokens: Tokens, at: int) -> bool:
    kinds = (kind_of(word) for word in reversed(tokens.words[max(at - 3, 0) : at]))
    return next((kind for kind in kinds if kind not in ("not", ADVERB)), "") in ("be", "have")


def _applies(rule: Rule, tokens: Tokens) -> bool:
    def has_any(terms: Sequence[str]) -> bool:
        return any(tokens.has(w) for term in terms for w in (words_of(term), *_forms(term)) if w)

    return (not rule.needs or has_any(rule.needs)) and not has_any(rule.unless)


@lru_cache(_CACHED_WORDS)
def _stem(word: str) -> str:
    """The same for all forms of a word, and sometimes for other words too."""
    word = _irregular().get(word, word)
    if word.endswith("men"):
        word = word[:-2] + "an"
    return _DOUBLED.sub(r"\1", _ENDING.sub("", _ENDING.sub("", word)))


@lru_cache(1)
def _irregular() -> dict[str, str]:
    lines = (FOLDER / "irregular.txt").read_text("utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {form: row[0] for row in rows for form in row[1:]}


@lru_cache(_CACHED_WORDS)
def _forms(term: str) -> dict[Words, list[str]]:
    """Each form of the term, with the names of that form."""
    plain = " ".join(term.lower().split())
    found = {} if term.isupper() and len(term) <= 4 else forms(plain)  # AIDS is no form of "aid".
    plainest = {found[name] for name in ("singular", "base") if name in found}
    # A ban on "illegals" or "disabled" says nothing about "illegal" or "disables".
    single = (word for word in {plain, *plainest} if " " not in word)
    if plain not in plainest and any(can_be(kind_of(word), ADJECTIVE) for word in single):
        return {}
    names: dict[Words, list[str]] = {}
    for name, form in found.items():
        names.setdefault(words_of(form), []).append(name)
    return names


def _in_form(replacement: str, name: str) -> str | None:
    if not replacement:
        return replacement
    form = forms(replacement.lower()).get(name)
    if form is None:
        return None
    # The desk's own capitals stay, as in "Inuit elder".
    pairs = zip(replacement.split(), form.split(), strict=True)
    return " ".join(_cased_like(old, new) for old, new in pairs)


def _cased_like(old: str, new: str) -> str:
    return "".join(
        a if a.lower() == b else b for a, b in zip(old.ljust(len(new)), new, strict=False)
    )
