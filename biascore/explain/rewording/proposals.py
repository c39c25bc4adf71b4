"""The sound edits of a sentence's loaded words, in the order in which an editor would try them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from biascore.explain.rewording import edits, guards
from biascore.explain.rewording.candidates import Candidate, gather
from biascore.explain.rewording.edits import Edit
from biascore.explain.rewording.lexicon import DROP
from biascore.explain.rewording.masked import Gap, Guess, MaskedWords
from biascore.explain.rewording.ranker import RewordingModel
from biascore.explain.rewording.tagging import ADJECTIVE, ADVERB, Token

# Log probabilities in the word's place.
LEAST_FIT = -6.5
MOST_FIT_LOST = 2.5
SET_PHRASE_FIT = -0.7  # A word that is this predictable is part of an idiom.
LEAST_LIKENESS = 0.3
LEAST_SHARED_USE = 0.25
LEAST_EDITORS = 2


@dataclass(frozen=True)
class Proposal:
    target: str
    replacement: str
    edit: Edit
    share: float  # the ranker's estimate that an editor would choose it


class Proposer:
    def __init__(self, model: RewordingModel, masked: MaskedWords) -> None:
        self._model, self._masked = model, masked

    def propose(self, text: str, tokens: Sequence[Token], loaded: Sequence[int]) -> list[Proposal]:
        dictionary = self._model.dictionary
        free = [i for i in loaded if not guards.in_compound(tokens, i, dictionary)]
        proposals: list[Proposal] = []
        drop_shares = {}
        for index, guess in zip(free, self._guesses(text, tokens, free), strict=True):
            if guess.own_fit > SET_PHRASE_FIT:
                continue
            token = tokens[index]
            choice = gather(
                tokens, index, token.lower, guess,
                vocabulary=self._masked, counts=self._model.counts, dictionary=dictionary,
            )  # fmt: skip
            for candidate, share in self._model.ranker.rank(choice):
                if candidate.text == DROP:
                    drop_shares[index] = share
                elif _keeps_meaning(candidate, token, guess) and (
                    edit := edits.replace(text, tokens, index, candidate.text)
                ):
                    proposals.append(Proposal(token.text, candidate.text, edit, share))
        for first, last in _phrases(tokens, list(drop_shares)):
            reach = guards.droppable(tokens, first, last, dictionary)
            if reach and (edit := edits.drop(text, tokens, *reach)):
                target = text[tokens[first].start : tokens[last].end]
                proposals.append(Proposal(target, DROP, edit, drop_shares[last]))
        return sorted(proposals, key=lambda proposal: -proposal.share)

    def _guesses(self, text: str, tokens: Sequence[Token], places: Sequence[int]) -> list[Guess]:
        """After "a" or "an", a word fits as well as it does after the one that suits it."""
        gaps = [Gap.at(text, tokens[index].start, tokens[index].end) for index in places]
        swapped = {
            row: replace(gaps[row], before=text[: tokens[index - 1].start] + other)
            for row, index in enumerate(places)
            if index and (other := {"a": "an", "an": "a"}.get(tokens[index - 1].lower))
        }
        guesses = self._masked.guess([*gaps, *swapped.values()])
        for row, other_guess in zip(swapped, guesses[len(gaps) :], strict=True):
            guesses[row] = replace(guesses[row], fit=np.maximum(guesses[row].fit, other_guess.fit))
        return guesses[: len(gaps)]


def _phrases(tokens: Sequence[Token], loaded: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each loaded word, and each run of loaded modifiers, as its first and last index."""
    yield from ((index, index) for index in loaded)
    runs: list[list[int]] = []
    for index in sorted(i for i in loaded if tokens[i].kind in (ADJECTIVE, ADVERB)):
        if runs and [t.text for t in tokens[runs[-1][-1] + 1 : index]] in ([], [","], ["and"]):
            runs[-1].append(index)
        else:
            runs.append([index])
    yield from ((run[0], run[-1]) for run in runs if len(run) > 1)


def _keeps_meaning(candidate: Candidate, token: Token, guess: Guess) -> bool:
    if candidate.opposite or not candidate.same_form or guards.states_a_fact(candidate.text):
        return False
    relative = candidate.relative
    shared_use = relative.sense_share * relative.own_share if relative else 0.0
    return (
        (candidate.family_edits >= LEAST_EDITORS or shared_use >= LEAST_SHARED_USE)
        and candidate.fit >= max(LEAST_FIT, guess.own_fit - MOST_FIT_LOST)
        and candidate.likeness >= LEAST_LIKENESS
    )
