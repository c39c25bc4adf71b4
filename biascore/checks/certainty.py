"""A headline that states as fact what its story alleges, attributes or hedges."""

from itertools import pairwise

from biascore.checks.stems import stems
from biascore.fixes.words import BASE, PARTICIPLE, PAST, PRESENT, can_be, kind_of
from biascore.text.tokens import Token
from biascore.text.word_lists import word_lists

_WORDS = word_lists("checks/certainty")
_OPEN = frozenset().union(*(_WORDS[name] for name in ("hedges", "animals", "saying", "open")))
_REACH = 5  # tokens, from a hedge to its verb, or from a source to theirs


def dropped_hedge(headline: list[Token], lead: list[list[Token]]) -> Token | None:
    """The word with which the story's first sentences hold back."""
    words, kinds = {token.norm for token in headline}, [kind_of(token.norm) for token in headline]
    verbs = [at for at, kind in enumerate(kinds) if at and can_be(kind, BASE + PRESENT + PAST)]
    if not (verbs or "be" in kinds) or words & (_OPEN | _WORDS["doubts"]):
        return None
    opening = [token for sentence in lead for token in sentence]
    if _first_of(opening, "research") and (animal := _first_of(opening, "animals")):
        return animal
    stated, doing = stems(headline), stems(headline[at] for at in verbs)
    matching = (tokens for tokens in lead[:2] if 2 * len(stated & stems(tokens)) >= len(stated))
    tokens = next(matching, [])
    if words & _WORDS["causing"] and not _first_of(tokens, "causing"):
        return _first_of(tokens, "correlating") or _first_of(tokens, "hedges")
    # News has the present tense, so "Army shelled town" is a claim, and "Man killed in" is none.
    is_claim = any(
        set(kind) <= {PAST, PARTICIPLE} and _WORDS["links"].isdisjoint((before.norm, after.norm))
        for before, kind, after in zip(headline, kinds[1:], headline[2:], strict=False)
    )
    is_doubted = any(b.norm in _WORDS["doubts"] and a.norm != "was" for a, b in pairwise(opening))
    for at, token in enumerate(tokens[1:-1], 1):
        is_aside = any(one.norm in ("which", "who") for one in tokens[max(at - 2, 0) : at])
        if is_aside or tokens[at - 1].norm == "that" or tokens[at + 1].norm == "for":
            continue
        if token.text in _WORDS["saying"]:
            source = tokens[max(at - _REACH, 0) : at + _REACH]
            is_due = is_claim and any(one.norm in _WORDS["accusers"] for one in source)
            is_due &= not stated & stems(tokens[at - 1 : at])
        else:
            after = [
                one for one in tokens[at + 1 : at + _REACH] if one.norm not in _WORDS["helping"]
            ]
            is_due = bool(doing & stems(after[:1]) - stems(tokens[:at]))
            # "Could" more often tells of an ability or a sequel.
            is_sequel = token.text == "could" and tokens[at + 1].norm != "have"
            is_due |= (is_claim or is_doubted) and not is_sequel
            is_due &= token.text in _WORDS["hedges"]
        if is_due:
            return token
    return None


def _first_of(tokens: list[Token], name: str) -> Token | None:
    return next((token for token in tokens if token.text in _WORDS[name]), None)
