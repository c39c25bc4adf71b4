"""Which words may be touched at all, and which of those a sentence can do without.

The word lists here only ever forbid an edit. They propose none.
"""

import re
from collections.abc import Sequence

from biascore.explain.rewording.candidates import Candidate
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
# Words that say whether, when, how far or how knowingly something holds, or name a crime or side.
_CLAIM = re.compile(
    r"""(un|il|in|im)?(alleg|suppos|purport|report|apparent|seeming|ostensib|presum|suspect
    |possib|probab|potential|likel|arguab|perceiv|accus|convict|fals|fake|fraudul|bogus|phone?y
    |baseless|groundless|founded|warranted|substantiat|prove[nd]|verif|true|truth|accura|correct
    |wrong|erroneous|mislead|debunk|discredit|disput|legal|lawful|legitima|constitutional
    |documented|authori[sz]ed|proper|criminal|guilt|innocen|former|would-be|self-|so-called|fail
    |success|near|almost|partial|partly|dead|fatal|lethal|violen|armed|deliberate|intentional
    |knowing|accidental|secret|imaginary|fictitious|nominal|sham\b|mock\b|counterfeit
    |den(y|ie)|refus|refut|doubt|murder|rap(e|ist)|kidnap|abus|assault|tortur|genocid|terroris[tm]
    |inva[ds]|steal|stole|bribe|[dm]isinform)[\w-]*
    |(most|large|main|on|rough|virtual|relative|narrow|poor|bad|slight|repeated)ly
    |often|usually|always|(wo)?m[ae]n|gay|lie[ds]?|lying|non(?!sens)[\w-]+|(anti|pro|ex|far)-[\w-]+
    |[\w-]+-(free|wing|line|leaning|led|backed|based|owned|run|funded)""",
    re.VERBOSE,
)
# Nouns that are only a peg for their adjective, as in "in a reckless way".
_LIGHT_NOUN = re.compile(
    r"""way|manner|fashion|nature|note|tone|light|view|look|eye|time|day|week|year|moment
    |thing|stuff|one|kind|sort|type|level|degree|extent|amount|number|rate|pace|scale|proportion
    |shape|state|condition|position|situation|place|spot|ground|side|line|hand|turn|start|end
    |ending|picture|feeling|mood|attitude|behaviou?r|language|word|record|history|reputation
    |result|effect|consequence|news|idea|man|woman|person|people|figure|price|cost|margin
    |bit|piece|style|brand|form|dealing|affair|label|tag|tale|story|title|nickname|term""",
    re.VERBOSE,
)
_DETERMINERS = ("AT0", "DPS", "DT0", "POS", "CRD", "DTQ")
_PREPOSITIONS = ("PRP", "PRF", "CJS", "CJT")  # and words such as "because" and "that"
_QUANTIFIERS = ("all", "any", "every", "each", "only", "more", "less", "most", "such", "as")
_LINKING_VERBS = ("be", "have", "become", "remain", "seem", "prove", "as", "into")
_VERB_OF_MANNER = re.compile("act|behave|deal|do|end|fare|feel|go|look|perform|react|think|treat")
_VERBS_OF_SAYING = ("say", "state", "argue", "assert", "write", "conclude", "believe")
_VERBS_OF_BLAME = ("criticize", "criticise", "condemn", "denounce")
_FINITE_VERB = re.compile("V[BDHV][BDZ]|VM0")
_GENERAL_STATEMENT = ("VBB", "VHB", "VDB", "VVB", "VM0", "PNQ")  # are, have, do, vote, must, who
# "Feeble growth" is nearer to no growth than to growth. Their WordNet relatives count too.
_LESSENING = frozenset(
    """weak small little low slow slight thin poor meager scarce insufficient inadequate limited
    empty hollow lukewarm tepid reluctant unwilling superficial shaky uncertain questionable
    ineffective useless""".split()  # noqa: SIM905
)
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
    broken = before.text == "-" and before.start == _at(tokens, index - 2).end
    joined_left = before.end == token.start and before.text[-1:] in tuple("#@/._=-")
    joined_right = after.start == token.end and (after.text in tuple("@/_=-") or dotted)
    return broken or joined_left or joined_right


def in_compound(tokens: Sequence[Token], index: int, dictionary: Dictionary) -> bool:
    if tokens[index].kind == VERB and _at(tokens, index + 1).tag == "AVP":
        return True
    pairs = ((_at(tokens, at), _at(tokens, at + 1)) for at in (index - 1, index))
    return any(
        f"{left} {right}" in dictionary.compounds
        for one, other in pairs
        for left in (one.lower, one.lemma)
        for right in (other.lower, other.lemma)
    )


def may_replace(
    tokens: Sequence[Token], index: int, candidate: Candidate, dictionary: Dictionary
) -> bool:
    """Whether the new word can play the old one's part in this sentence."""
    token, after, relative = tokens[index], _at(tokens, index + 1), candidate.relative
    if token.kind == NOUN:  # An optimist is not just an individual.
        return not (token.lemma in dictionary.people and relative and relative.broader)
    if token.kind != VERB:
        return True
    lemma = dictionary.lemma(candidate.text, VERB)
    if lemma in _VERBS_OF_SAYING:
        return _opens_a_statement(tokens, index + 1)
    # To dismiss a person is not to reject one, as it is with an idea.
    of_a_person = after.tag in ("PNP", "NP0")
    return (
        not of_a_person or lemma in _VERBS_OF_BLAME or bool(relative and relative.sense_share > 0.8)
    )


def _opens_a_statement(tokens: Sequence[Token], index: int) -> bool:
    """One can claim victory, but not say it."""
    if (
        not _at(tokens, index).is_word
        or tokens[index].lower == "that"
        or tokens[index].tag == "PRP"
    ):
        return _at(tokens, index).lower not in ("on", "about", "of", "against", "for", "to")
    for token in tokens[index:]:
        if token.tag in ("PNQ", "DTQ", "CJT", "CJS", "TO0") or token.text in (".", ";"):
            break
        if _FINITE_VERB.fullmatch(token.tag) or token.lower.endswith(("'ll", "’ll")):
            return True
    return False


def droppable(
    tokens: Sequence[Token], first: int, last: int, dictionary: Dictionary
) -> tuple[int, int] | None:
    """The tokens to take out with these modifiers, such as a comma. None if they must stay."""
    words = [token for token in tokens[first : last + 1] if token.tag not in ("PUN", "CJC")]
    endings = ("(?<=al)ly$|(?<=ous)ly$", "ally$")  # An adverb such as "racially" counts too.
    stems = (re.sub(ending, "", token.lower) for token in words for ending in endings)
    if not dictionary.classifying.isdisjoint(stems):
        return None
    lessens = any(_LESSENING & {token.lower, *dictionary.relatives(token)} for token in words)
    reports_an_event = words[-1].kind == ADJECTIVE and re.fullmatch("[a-z]+ed", words[-1].lower)
    if (lessens or reports_an_event) and _at(tokens, last + 1).lemma not in dictionary.people:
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
    if after.text == "," and first == 0:
        return first, last + 1
    if before.tag in ("VVD", "VVZ") and (after.tag == "PRP" or after.text == "."):
        return None if _VERB_OF_MANNER.fullmatch(before.lemma) else (first, last)
    modified = before.kind == ADVERB and before.lower not in ("also", "now", "then", "still")
    paired = before.tag in ("CJC", "PUN") and _at(tokens, first - 2).lower.endswith("ly")
    holds_a_participle = before.tag in _DETERMINERS and after.kind == VERB  # a hastily made plan
    if modified or paired or holds_a_participle or before.lower in _QUANTIFIERS:
        return None
    return (first, last) if after.kind in (ADJECTIVE, VERB) else None


def _adjective(tokens: Sequence[Token], first: int, last: int) -> tuple[int, int] | None:
    opening = first
    if _joins_adjectives(tokens, last + 1):
        last += 1
    elif _joins_adjectives(tokens, first - 1):
        first, opening = first - 1, first - 2
    head = last + 1
    while _at(tokens, head).kind == ADJECTIVE:
        head += 1
    if not _is_noun(_at(tokens, head)):
        return None
    while _is_noun(_at(tokens, head + 1)):
        head += 1
    if _opens_a_noun_phrase(tokens, opening) and not _needs_its_adjective(tokens, opening, head):
        return first, last
    return None


def _opens_a_noun_phrase(tokens: Sequence[Token], index: int) -> bool:
    before, earlier = _at(tokens, index - 1), _at(tokens, index - 2)
    if before.tag in _DETERMINERS or (before.text in ("'", "’") and earlier.end == before.start):
        return True
    if tokens[index].lower.endswith("ing") and before.kind != ADJECTIVE:
        return False  # It may be a verb, as in "by mocking Ana".
    listed = before.text in ("and", ",") and _is_noun(earlier)
    return not index or listed or before.tag in _PREPOSITIONS or before.kind in (ADJECTIVE, VERB)


def _joins_adjectives(tokens: Sequence[Token], index: int) -> bool:
    sides = (_at(tokens, index - 1).kind, _at(tokens, index + 1).kind)
    return _at(tokens, index).text in (",", "and") and sides == (ADJECTIVE, ADJECTIVE)


def _is_noun(token: Token) -> bool:
    return token.kind == NOUN or token.tag == "NP0"


def _needs_its_adjective(tokens: Sequence[Token], opening: int, head: int) -> bool:
    while _at(tokens, opening - 1).kind == ADJECTIVE:
        opening -= 1
    noun, after = tokens[head], _at(tokens, head + 1)
    before, earlier = _at(tokens, opening - 1), _at(tokens, opening - 2)
    linked = earlier.lemma in _LINKING_VERBS or earlier.lower.endswith(("'s", "’s"))
    afterthought = earlier.tag == "PUN" and any(t.tag[:1] == "V" for t in tokens[:opening])
    is_the_point = before.lower in ("a", "an") and (linked or afterthought)
    is_a_name = before.tag == "AT0" and noun.text[0].isupper() and noun.tag != "NN2"  # a weary Ana
    picks_out_some = noun.tag == "NN2" and after.tag in _GENERAL_STATEMENT  # corrupt judges must go
    return (
        is_the_point
        or is_a_name
        or picks_out_some
        or before.lower in _QUANTIFIERS
        or earlier.lower in ("what", "only", "all")
        or bool(_LIGHT_NOUN.fullmatch(noun.lemma))
    )


def _at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else Token("", -1, -1, "", "")
