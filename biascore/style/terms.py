"""Finding a desk's own terms in any of their forms, and giving a replacement the same form."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from biascore.fixes.grammar import neighbours, opens_a_sentence
from biascore.fixes.inflection import NOUN_FORMS, VERB_FORMS, forms, stem
from biascore.fixes.words import ADJECTIVE, can_be, is_common, kind_of
from biascore.style.fitting import part_of_speech, past_or_participle
from biascore.style.rules import MOST_REPLACEMENTS, Rule
from biascore.style.wording import Wording, Words, words_of
from biascore.text.lexicon import open_lexicon
from biascore.text.spans import Span
from biascore.text.tokens import normal

_CAPITALS = re.compile(r"\b[A-Z](?:\.?[A-Z])+(?=s?\b)")
_NAMES = {"NOUN": NOUN_FORMS, "VERB": VERB_FORMS}


class TermMatch(NamedTuple):
    span: Span
    order: int  # The rule's place in the list
    rule: Rule
    wording: Wording

    @property
    def replacements(self) -> list[str]:
        """In the form that the term has here. One that cannot take that form is left out."""
        typed, term = self.wording.doc[self.span], self.rule.term
        if _CAPITALS.search(term) and self.wording.doc[self.wording.sentence].isupper():
            return []  # Among capitals, "US" may be "us".
        found = []
        for new in self.rule.replacements[:MOST_REPLACEMENTS]:
            if term[0].isupper() and typed[0].islower() and new[:1].isupper():
                if new.split()[0].istitle() and is_common(new.split()[0]):
                    new = new[0].lower() + new[1:]  # A list may start every cell with a capital.
                elif is_common(term):
                    continue  # A turkey is no Türkiye.
            found += self._inflected(new) if new.strip() else [""]
        return list(dict.fromkeys(found))

    @property
    def is_already_right(self) -> bool:
        """Whether the text has a replacement here, as "iPhone" for "iphone"."""
        doc, typed = self.wording.doc, " ".join(self.wording.doc[self.span].split())
        for new in filter(None, self.replacements):
            if (offset := normal(new).find(normal(typed))) < 0 or offset > self.span.start:
                continue
            start = self.span.start - offset
            span = Span(start, self.span.end + len(new) - offset - len(typed))
            wanted = {new, new.upper()} if doc[self.wording.sentence].isupper() else {new}
            opens = opens_a_sentence(neighbours(doc, self.wording.sentence, span)[0])
            if opens or normal(new) != normal(self.rule.term):
                wanted |= {new[0].upper() + new[1:], new.title()}
            if " ".join(doc[span].split()) in wanted and self.wording.is_whole(span):
                return True
        return False

    def _inflected(self, new: str) -> list[str]:
        words = words_of(self.wording.doc[self.span])
        as_listed, names = words == words_of(self.rule.term), _forms(self.rule.term).get(words, [])
        offered = forms(new.lower())
        if not (names and offered):
            return [new] if as_listed else []
        either = all(not kind.keys().isdisjoint(names) for kind in _NAMES.values())
        if either and (part := part_of_speech(self.wording, self.span)):
            names = [name for name in names if name in _NAMES[part]]
            if _NAMES[part].keys().isdisjoint(offered):
                return []  # "The author" is no "the write".
        is_past = {"past", "participle"} <= set(names)
        if as_listed and not (is_past and new.lower() in map(offered.get, names)):
            return [new]
        if is_past and offered.get("past") != offered.get("participle"):
            names = [past_or_participle(self.wording, self.span) or ""]
        return [_cased_like(new, offered[name]) for name in names if name in offered]


class Terms:
    """Inflecting thousands of terms is slow, so stems pick out the few that a sentence may have."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._by_stems: dict[Words, list[int]] = {}
        self._lengths: dict[str, set[int]] = {}
        for order, rule in enumerate(rules):
            if stems := tuple(map(stem, words_of(rule.term))):
                self._by_stems.setdefault(stems, []).append(order)
                self._lengths.setdefault(stems[0], set()).add(len(stems))

    def find(self, wording: Wording) -> Iterator[TermMatch]:
        """Every match. They may overlap."""
        stems = tuple(map(stem, wording.words)) if self._rules else ()
        applies = cache(lambda order: _applies(self._rules[order], wording.words))
        for first, opening in enumerate(stems):
            for end in (first + length for length in self._lengths.get(opening, ())):
                for order in self._by_stems.get(stems[first:end], ()) if end <= len(stems) else ():
                    rule, words = self._rules[order], wording.words[first:end]
                    owns = rule.status == "allow" and wording.words[end : end + 1] == ("'s",)
                    span = wording.span(first, end + owns)
                    if (
                        (words == words_of(rule.term) or words in _forms(rule.term))
                        and all(one in wording.doc[span] for one in _CAPITALS.findall(rule.term))
                        and wording.is_whole(span)
                        and applies(order)
                    ):
                        yield TermMatch(span, order, rule, wording)


def _applies(rule: Rule, words: Words) -> bool:
    def has_any(terms: Sequence[str]) -> bool:
        phrases = (phrase for term in terms for phrase in (words_of(term), *_forms(term)))
        return any(f" {' '.join(phrase)} " in f" {' '.join(words)} " for phrase in phrases)

    return (not rule.needs or has_any(rule.needs)) and not has_any(rule.unless)


@lru_cache(2**16)
def _forms(term: str) -> dict[Words, list[str]]:
    """Each form of the term, with the names of that form."""
    open_lexicon()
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


def _cased_like(old: str, new: str) -> str:
    """The desk's own capitals stay, as in "Inuit elder"."""
    return " ".join(
        "".join(a if a.lower() == b else b for a, b in zip(was.ljust(len(now)), now, strict=False))
        for was, now in zip(old.split(), new.split(), strict=True)
    )
