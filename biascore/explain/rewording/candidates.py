"""The possible edits of one word, each with the evidence that the ranker weighs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from math import log1p
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from biascore.explain.rewording.lexicon import DROP, Dictionary, EditCounts, Relative
from biascore.explain.rewording.tagging import ADJECTIVE, ADVERB, NOUN, VERB, Token

if TYPE_CHECKING:
    from biascore.explain.rewording.masked import Guess, MaskedWords

UNKNOWN_FIT = -14.0  # for a replacement that is not one piece of the vocabulary
_FROM_EACH_SOURCE = 15
_NEIGHBOURS = 40
_LIKENESS_WEIGHT = 15
_UNRELATED = Relative(False, 0.0, 0.0)


@dataclass(frozen=True)
class Candidate:
    text: str
    fit: float
    likeness: float
    edits: int  # editors who made this very edit
    family_edits: int  # who made it in any inflection
    neighbour_votes: float  # who made it for words of like meaning
    times_chosen: int  # who chose it for any word
    times_changed: int  # who took it out
    same_form: bool
    opposite: bool
    relative: Relative | None


@dataclass(frozen=True)
class Choice:
    candidates: list[Candidate]
    features: NDArray  # (candidates, features)


def gather(
    tokens: Sequence[Token],
    index: int,
    word: str,
    guess: "Guess",
    *,
    vocabulary: "MaskedWords",
    counts: EditCounts,
    dictionary: Dictionary,
) -> Choice:
    """`word` is in lower case and ends at `tokens[index]`."""
    token, own = tokens[index], counts.of(word)
    family = _family_edits(token, counts, dictionary)
    votes = _neighbour_votes(word, guess, vocabulary.words, counts)
    relatives, opposites = dictionary.relatives(token), dictionary.opposites(token)
    proposed = [
        DROP,
        *own,
        *family,
        *relatives,
        *counts.commonest,
        *(text for text, _ in votes.most_common(_FROM_EACH_SOURCE)),
        *(vocabulary.words[i] for i in _top(guess.fit, _FROM_EACH_SOURCE)),
        *(
            vocabulary.words[i]
            for i in _top(guess.fit + _LIKENESS_WEIGHT * guess.likeness, 2 * _FROM_EACH_SOURCE)
        ),
    ]

    def candidate(text: str) -> Candidate:
        place = vocabulary.index.get(text)
        return Candidate(
            text,
            fit=UNKNOWN_FIT if place is None else float(guess.fit[place]),
            likeness=0.0 if place is None else float(guess.likeness[place]),
            edits=own.get(text, 0),
            family_edits=family[text],
            neighbour_votes=votes[text],
            times_chosen=counts.chosen[text],
            times_changed=counts.times_changed(text),
            same_form=token.tag in dictionary.readings(text),
            opposite=text in opposites,
            relative=relatives.get(text),
        )

    candidates = [candidate(text) for text in dict.fromkeys(proposed) if text != word]
    before = tokens[index - 1] if index else None
    after = tokens[index + 1] if index + 1 < len(tokens) else None
    # If a neighbour could fill the gap, the sentence probably stands without the word.
    setting = [candidate(other.lower if other else DROP).fit for other in (before, after)]
    setting += [guess.own_fit, log1p(sum(own.values())), *_grammar(before, token, after)]
    totals = (sum(own.values()), family.total(), votes.total())
    rows = [[*_evidence(c, token, totals, dictionary), *setting] for c in candidates]
    return Choice(candidates, np.array(rows, dtype=np.float32))


def _top(values: NDArray, count: int) -> NDArray:
    best = np.argpartition(-values, min(count, len(values) - 1))[:count]
    return best[np.argsort(-values[best])]


def _family_edits(token: Token, counts: EditCounts, dictionary: Dictionary) -> Counter[str]:
    edits: Counter[str] = Counter()
    for form in dictionary.family(token.lemma):
        for replacement, count in counts.of(form).items():
            lemma = dictionary.lemma(replacement, token.kind)
            inflected = dictionary.inflect(lemma, token.tag) if lemma else []
            for text in [DROP] if replacement == DROP else inflected:
                edits[text] += count
    return edits


def _neighbour_votes(
    word: str, guess: "Guess", words: Sequence[str], counts: EditCounts
) -> Counter[str]:
    votes: dict[str, float] = {}
    for place in _top(guess.likeness, _NEIGHBOURS):
        if words[place] != word:
            weight = guess.likeness[place] ** 3 / (counts.times_changed(words[place]) + 2)
            for text, count in counts.of(words[place]).items():
                votes[text] = votes.get(text, 0.0) + max(0.0, float(weight)) * count
    return Counter(votes)


def _grammar(before: Token | None, token: Token, after: Token | None) -> list[bool]:
    return [
        *(token.kind == kind for kind in (ADJECTIVE, ADVERB, NOUN, VERB)),
        *(bool(after and after.kind == kind) for kind in (ADJECTIVE, NOUN, VERB)),
        not (after and after.is_word),
        bool(before and before.tag in ("AT0", "DPS", "POS", "DT0")),
        not (before and before.is_word),
    ]


def _evidence(
    candidate: Candidate, token: Token, totals: Sequence[float], dictionary: Dictionary
) -> list[float]:
    c = candidate
    return [
        c.text == DROP,
        c.text.count(" "),
        c.fit == UNKNOWN_FIT,
        max(c.fit, -18.0),
        c.likeness,
        c.edits > 0,
        log1p(c.edits),
        c.edits / (totals[0] + 1),
        log1p(c.family_edits),
        c.family_edits / (totals[1] + 1),
        log1p(100 * c.neighbour_votes),
        c.neighbour_votes / (totals[2] + 0.05),
        log1p(c.times_chosen),
        log1p(c.times_changed),
        c.same_form,
        c.opposite,
        c.text in dictionary.family(token.lemma),
        c.relative is not None,
        *astuple(c.relative or _UNRELATED),
    ]
