"""The sound edits of a sentence's loaded words, in the order in which an editor would try them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from biascore.explain.rewording import edits, guards
from biascore.explain.rewording.candidates import Candidate, gather
from biascore.explain.rewording.edits import Edit
from biascore.explain.rewording.lexicon import DROP
from biascore.explain.rewording.masked import Gap, Guess, MaskedWords
from biascore.explain.rewording.ranker import RewordingModel
from biascore.explain.rewording.tagging import ADJECTIVE, ADVERB, VERB, Token

# A fit is a word's log probability in its place.
_SET_PHRASE_FIT = -0.7  # A word that is this predictable is part of an idiom.
_PLAUSIBLE_FIT = -8.0
_LEAST_FIT = -6.0
_CLOSE_FIT = -2.5
_MOST_FIT_LOST = 3.0
_LEAST_DROP_SHARE = 0.3
_MOST_DROPS = 4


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
        """`loaded` holds the indices of the tokens that may be edited."""
        dictionary = self._model.dictionary
        free = [index for index in loaded if not guards.in_compound(tokens, index, dictionary)]
        proposals: list[Proposal] = []
        drop_shares = {}
        for index, guess in zip(free, self._guesses(text, tokens, free), strict=True):
            if guess.own_fit > _SET_PHRASE_FIT:
                continue
            token = tokens[index]
            choice = gather(
                tokens, index, token.lower, guess,
                vocabulary=self._masked, counts=self._model.counts, dictionary=dictionary,
            )  # fmt: skip
            ranked = self._model.ranker.rank(choice)
            drop_shares[index] = next(share for c, share in ranked if c.text == DROP)
            for candidate, share in ranked:
                lead = share / max(1 - drop_shares[index], 1e-6)
                if (
                    candidate.text != DROP
                    and _keeps_meaning(candidate, lead, token, guess.own_fit)
                    and guards.may_replace(tokens, index, candidate, dictionary)
                    and (edit := edits.replace(text, tokens, index, candidate.text))
                ):
                    proposals.append(Proposal(token.text, candidate.text, edit, share))
        proposals += self._drops(text, tokens, drop_shares)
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

    def _drops(
        self, text: str, tokens: Sequence[Token], shares: Mapping[int, float]
    ) -> list[Proposal]:
        """Those after which the next word is plausible, or about as likely as it was."""
        drops: list[Proposal] = []
        gaps = []
        for first, last in _phrases(tokens, list(shares)):
            share = max(shares[first], shares[last])
            reach = guards.droppable(tokens, first, last, self._model.dictionary)
            if share < _LEAST_DROP_SHARE or not reach or len(drops) == _MOST_DROPS:
                continue
            if (edit := edits.drop(text, tokens, *reach)) and reach[1] + 1 < len(tokens):
                drops.append(
                    Proposal(text[tokens[first].start : tokens[last].end], DROP, edit, share)
                )
                following, revised = tokens[reach[1] + 1], edit.apply(text)
                shift = len(revised) - len(text)
                gaps.append(Gap.at(text, following.start, following.end))
                gaps.append(Gap.at(revised, following.start + shift, following.end + shift))
        fits = [guess.own_fit for guess in self._masked.guess(gaps)]
        return [
            drop
            for drop, old, new in zip(drops, fits[::2], fits[1::2], strict=True)
            if new >= min(_PLAUSIBLE_FIT, old - _MOST_FIT_LOST)
        ]


def _phrases(tokens: Sequence[Token], loaded: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each run of loaded modifiers, then each loaded word, as its first and last index."""
    runs: list[list[int]] = []
    for index in sorted(i for i in loaded if tokens[i].kind in (ADJECTIVE, ADVERB)):
        between = [token.text for token in tokens[runs[-1][-1] + 1 : index]] if runs else None
        if between == [] or (between in ([","], ["and"]) and tokens[index - 2].kind == ADJECTIVE):
            runs[-1].append(index)
        else:
            runs.append([index])
    yield from ((run[0], run[-1]) for run in runs if len(run) > 1)
    yield from ((index, index) for index in loaded)


def _keeps_meaning(candidate: Candidate, lead: float, token: Token, own_fit: float) -> bool:
    """A good fit is never enough, since opposites fit too: editors or WordNet must link the two.

    `lead` is the candidate's share among the word's replacements.
    """
    if (
        candidate.opposite
        or _differs_by_a_reversing_prefix(candidate.text, token.lower)
        or not candidate.same_form
        or candidate.fit < max(_LEAST_FIT, own_fit - _MOST_FIT_LOST)
        or guards.states_a_fact(candidate.text)
    ):
        return False
    return _wordnet_links(candidate, lead, token) or _editors_link(candidate, lead, token)


def _differs_by_a_reversing_prefix(one: str, other: str) -> bool:
    prefixes = ("un", "in", "im", "il", "ir", "dis", "de", "mis", "over", "under")
    return any(one == prefix + other or other == prefix + one for prefix in prefixes)


def _is_stock_verb(candidate: Candidate, token: Token) -> bool:
    """One that editors often put in and less often take out, such as "said" or "criticized"."""
    return token.kind == VERB and candidate.times_chosen >= max(8, 1.5 * candidate.times_changed)


def _wordnet_links(candidate: Candidate, lead: float, token: Token) -> bool:
    """The less sure it is that the shared sense is the one meant, the more else must agree."""
    if (relative := candidate.relative) is None:
        return False
    fits_closely = candidate.fit >= _CLOSE_FIT
    if candidate.fit >= -4 and relative.own_share >= 0.8 and _is_stock_verb(candidate, token):
        return True
    if lead < 0.08:
        return False
    usual_sense = relative.sense_share * relative.own_share >= 0.24
    if relative.sense_share >= 0.8:
        return fits_closely or (usual_sense and candidate.fit >= -5)
    if usual_sense or candidate.family_edits >= 2:
        return lead >= 0.12 and (fits_closely or candidate.likeness >= 0.3)
    return token.kind == VERB and relative.own_share >= 0.5 and lead >= 0.25 and fits_closely


def _editors_link(candidate: Candidate, lead: float, token: Token) -> bool:
    """An editor may have corrected a fact or changed sides, so usually several must agree."""
    enough = (1 if lead >= 0.25 else 2) if _is_stock_verb(candidate, token) else 10
    if token.kind == VERB and candidate.family_edits >= enough:
        return lead >= 0.08 and candidate.likeness >= 0.2
    agreed = candidate.family_edits >= 3 and token.kind != ADVERB
    return agreed and lead >= 0.3 and candidate.likeness >= 0.3
