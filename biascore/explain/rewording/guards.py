"""Which words may be touched at all, and which of those a sentence can do without.

The word lists here only ever forbid an edit. They propose none.
"""

import re
from collections.abc import Sequence

from biascore.explain.rewording.lexicon import Dictionary
from biascore.explain.rewording.tagging import ADJECTIVE, ADVERB, NOUN, VERB, Token

_NEGATION = re.compile(
    r"""no|not|never|none|nor|neither|nobody|nothing|nowhere|without|cannot|.*n['’]t
    |hardly|scarcely|barely|rarely|seldom|few|little""",
    re.VERBOSE,
)
_NUMBER = re.compile(
    r""".*\d.*|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen
    |(twen|thir|for|fif|six|seven|eigh|nine)ty|(dozen|hundred|thousand|\w+llion)s?|half|twice
    |first|second|third|last|single|doubl\w+|tripl\w+|many|most|several|majority|minority""",
    re.VERBOSE,
)
# Words that say whether, when or how far something holds.
_CLAIM = re.compile(
    r"""(un|il|in|im)?(alleg|suppos|purport|report|apparent|seeming|ostensib|presum|suspect
    |possib|probab|potential|likel|arguab|perceiv|accus|convict|fals|fake|fraudul|bogus|phon[ey]
    |baseless|groundless|founded|substantiat|prov[e]|verif|true|truth|accura|correct|wrong
    |erroneous|mislead|debunk|discredit|disput|legal|lawful|constitutional|documented|criminal
    |guilt|innocen|former|would-be|self-|so-called|fail|success|near|almost|partial|partly
    |most|large(?=ly)|main(?=ly)|only|rough(?=ly)|virtual|relative(?=ly)|dead|fatal|lethal)[\w-]*
    |lie[ds]?|lying|non[\w-]+|(anti|pro|ex|far)-[\w-]+""",
    re.VERBOSE,
)
_DETERMINERS = ("AT0", "DPS", "DT0", "POS", "CRD")
_BEFORE_A_NOUN_PHRASE = (*_DETERMINERS, "PRP", "PRF", "CJS", "CJT")
_NEGATION_REACH = 8  # words


def states_a_fact(word: str) -> bool:
    parts = re.split("[-‐‑]", word)
    return bool(_CLAIM.fullmatch(word)) or any(
        _NEGATION.fullmatch(part) or _NUMBER.fullmatch(part) for part in parts
    )


def may_touch(tokens: Sequence[Token], index: int) -> bool:
    token = tokens[index]
    return (
        bool(token.kind)
        and token.tag not in ("AJC", "AJS", "AVP", "AVQ")
        and bool(re.fullmatch(r"[A-Za-z][a-z]+(-[a-z]+)*", token.text))
        and not states_a_fact(token.lower)
        and not _may_be_a_name(tokens, index)
        and not _is_negated(tokens, index)
        and not _is_joined(tokens, index)
    )


def _may_be_a_name(tokens: Sequence[Token], index: int) -> bool:
    token = tokens[index]
    if token.text.islower():
        return False
    opens = not any(earlier.is_word for earlier in tokens[:index])
    following = _at(tokens, index + 1).text
    return not opens or token.kind not in (ADJECTIVE, ADVERB) or following[:1].isupper()


def _is_negated(tokens: Sequence[Token], index: int) -> bool:
    """Without its adjective, "no serious harm" is a different claim."""
    for token in reversed(tokens[max(0, index - _NEGATION_REACH) : index]):
        if _NEGATION.fullmatch(token.lower):
            return True
        if token.lower in (";", ":", "but"):
            break
    return False


def _is_joined(tokens: Sequence[Token], index: int) -> bool:
    """Part of an address, a hashtag or a word broken at a line's end."""
    token, before, after = tokens[index], _at(tokens, index - 1), _at(tokens, index + 1)
    dotted = after.text == "." and _at(tokens, index + 2).start == after.end
    return (
        before.text == "-" and before.start == _at(tokens, index - 2).end
        or (before.end == token.start and before.text[-1:] in tuple("#@/._=-"))
        or (after.start == token.end and (after.text in tuple("@/_=-") or dotted))
    )  # fmt: skip


def in_compound(tokens: Sequence[Token], index: int, dictionary: Dictionary) -> bool:
    pairs = ((_at(tokens, at), _at(tokens, at + 1)) for at in (index - 1, index))
    return any(
        f"{left} {right}" in dictionary.compounds
        for one, other in pairs
        for left in (one.lower, one.lemma)
        for right in (other.lower, other.lemma)
    )


def droppable(
    tokens: Sequence[Token], first: int, last: int, dictionary: Dictionary
) -> tuple[int, int] | None:
    """The tokens to take out with these modifiers, such as a comma. None if they must stay."""
    words = [token for token in tokens[first : last + 1] if token.tag not in ("PUN", "CJC")]
    if any(token.lower in dictionary.classifying for token in words):
        return None
    if all(token.kind == ADVERB for token in words):
        return _adverb(tokens, first, last)
    if words[-1].kind == ADJECTIVE and all(t.kind in (ADJECTIVE, ADVERB) for t in words):
        return _adjective(tokens, first, last)
    return None


def _adverb(tokens: Sequence[Token], first: int, last: int) -> tuple[int, int] | None:
    before, after = _at(tokens, first - 1), _at(tokens, last + 1)
    if not all(t.lower.endswith("ly") or t.lower == "very" for t in tokens[first : last + 1]):
        return None
    if before.kind == ADVERB and before.lower not in ("also", "now", "then", "still"):
        return None
    if after.text == ",":
        return (first, last + 1) if first == 0 else None
    if before.tag == "CJC" and _at(tokens, first - 2).kind == ADVERB:
        return None
    if (
        after.tag in ("VVN", "VVD", "AJ0")
        and before.tag in _DETERMINERS
        and after.lower[-2:] == "ed"
    ):
        return None if _at(tokens, last + 1).tag != "AJ0" else (first, last)
    return (first, last) if after.kind in (ADJECTIVE, VERB) else None


def _adjective(tokens: Sequence[Token], first: int, last: int) -> tuple[int, int] | None:
    before, after = _at(tokens, first - 1), _at(tokens, last + 1)
    if after.text in (",", "and") and _at(tokens, last + 2).kind == ADJECTIVE:
        last += 1
    elif before.text in (",", "and") and _at(tokens, first - 2).kind == ADJECTIVE:
        alone = _at(tokens, first - 3).tag in _BEFORE_A_NOUN_PHRASE
        return (first - 1, last) if alone and head_noun(tokens, last) else None
    if head_noun(tokens, last) is None:
        return None
    opens = first == 0 or before.tag in _BEFORE_A_NOUN_PHRASE or before.kind in (ADJECTIVE, VERB)
    return (first, last) if opens and before.lower not in ("more", "less", "such") else None


def head_noun(tokens: Sequence[Token], last: int) -> int | None:
    """The noun that follows `tokens[last]`, past any further adjectives."""
    index = last + 1
    while _at(tokens, index).kind == ADJECTIVE:
        index += 1
    return index if _at(tokens, index).kind == NOUN or _at(tokens, index).tag == "NP0" else None


def _at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else Token("", -1, -1, "", "")
