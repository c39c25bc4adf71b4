"""A headline that states as fact what its story alleges, attributes or hedges."""

from itertools import pairwise

from biascore.checks.stems import stems
from biascore.fixes.words import BASE, PARTICIPLE, PAST, PRESENT, can_be, kind_of
from biascore.text.tokens import Token
from biascore.text.word_lists import word_lists

_WORDS = word_lists("checks/certainty")
_OPEN = frozenset().union(*(words for name, words in _WORDS.items() if name != "links"))
_SHARED, _REACH = 2, 12


def dropped_hedge(headline: list[Token], lead: list[list[Token]]) -> Token | None:
    """The word with which the story's first sentences hold back."""
    kinds = [kind_of(token.norm) for token in headline]
    is_future = any(one == "to" and can_be(other, BASE) for one, other in pairwise(kinds))
    verbs = [at for at, kind in enumerate(kinds) if at and can_be(kind, BASE + PRESENT + PAST)]
    is_statement = (verbs or "be" in kinds) and not is_future
    if not is_statement or any(token.norm in _OPEN for token in headline):
        return None
    opening = [token for sentence in lead for token in sentence]
    if animal := next((token for token in opening if token.norm in _WORDS["animals"]), None):
        return animal
    stated, doing = stems(headline), stems(headline[at] for at in verbs)
    matching = (tokens for tokens in lead[:2] if 2 * len(stated & stems(tokens)) >= len(stated))
    tokens = next(matching, [])
    # News has the present tense, so "Army shelled town" is a claim, and "Man killed in" is none.
    is_claim = any(
        set(kind) <= {PAST, PARTICIPLE} and _WORDS["links"].isdisjoint((before.norm, after.norm))
        for before, kind, after in zip(headline, kinds[1:], headline[2:], strict=False)
    )
    is_doubted = any(token.norm in _WORDS["doubts"] for token in opening)
    is_accusation = is_claim and any(token.norm in _WORDS["accusers"] for token in tokens)
    for at, token in enumerate(tokens[1:-1], 1):
        is_aside = any(one.norm in ("which", "who") for one in tokens[max(at - 2, 0) : at])
        if is_aside or tokens[at - 1].norm == "that" or tokens[at + 1].norm == "for":
            continue
        before, after = stated & stems(tokens[:at]), stated & stems(tokens[at : at + _REACH])
        is_governed = len(after - before) >= _SHARED and not (doing and doing <= before)
        if token.text == "could" and tokens[at + 1].norm != "have":
            # It more often tells of an ability or a sequel, so its verb must be the headline's.
            is_due = bool(doing & stems(tokens[at + 1 : at + 3]))
        elif token.text in _WORDS["saying"]:
            is_due = (is_doubted or is_accusation) and not stated & stems(tokens[at - 1 : at])
        else:
            is_due = token.text in _WORDS["hedges"] and (is_governed or is_claim or is_doubted)
        if is_due:
            return token
    return None
