"""Whether a sentence can do without a phrase. The word lists here only ever forbid an edit."""

import re
from collections.abc import Iterable

from biascore.fixes.context import Context
from biascore.fixes.words import (
    ADJECTIVE,
    ADVERB,
    DESCRIBING,
    DETERMINERS,
    GERUND,
    NOUN,
    PAST,
    PREPOSITIONS,
    can_be,
)

_NEGATION = re.compile(
    r"""no|not|never|none|nor|neither|nobody|nothing|nowhere|without|cannot|.*n't
    |hardly|scarcely|barely|rarely|seldom|few|little""",
    re.VERBOSE,
)
_NUMBER = re.compile(
    r""".*\d.*|zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen
    |(twen|thir|for|fif|six|seven|eigh|nine)ty|(dozen|hundred|thousand|\w+llion)s?|half|twice
    |first|second|third""",
    re.VERBOSE,
)
# These say whether, how far or how knowingly a thing holds, or name a crime or a side.
_CLAIM = re.compile(
    r"""(un|il|in|im)?(alleg|suppos|purport|report|apparent|seeming|ostensib|presum|suspect
    |possib|probab|potential|likel|arguab|perceiv|accus|convict|fals|fake|fraudul|bogus|phone?y
    |baseless|groundless|founded|substantiat|prove[nd]|verif|accura|correct|erroneous|mislead
    |debunk|discredit|legal|lawful|constitutional|documented|authori[sz]ed|criminal|guilt|former
    |would-be|self-(?:proclaim|styl|describ|appoint)|fail|near|almost|partial|partly|deadl|fatal
    |lethal|violen|peaceful|armed|deliberate|intentional|knowing|accidental|secret|clandestine
    |covert|imagin|fallac|made-up|sexis|racis|fictitious|sham\b|counterfeit|disproportion)[\w-]*
    |(most|large|main|rough|virtual|relative|narrow|poor|slight|repeated|overwhelming)ly
    |often|usually|perhaps|maybe|(anti|pro|ex|non|far)-[\w-]+|[\w-]+-(free|wing|leaning|backed)
    |liberal|conservative|progressive|left(ist)?|right(ist)?""",
    re.VERBOSE,
)
# These nouns are only a peg for their adjective, as in "in a reckless way".
_LIGHT_NOUN = re.compile(
    r"""(way|manner|fashion|nature|note|tone|light|view|look|eye|time|day|week|year|moment|thing
    |stuff|one|kind|sort|type|level|degree|extent|amount|number|rate|pace|scale|proportion|shape
    |state|condition|position|situation|place|spot|ground|side|hand|turn|start|end|ending|picture
    |feeling|mood|attitude|behaviou?r|language|word|reputation|result|effect|impact|consequence
    |news|idea|man|men|woman|women|person|people|guy|figure|price|cost|margin|bit|job|term|sum
    |deal|money|leadership|performance|future|chance|quality|relationship|implication|toll|influence)s?""",
    re.VERBOSE,
)
_EDGES = ("", ".", ",", "dash", "(", ")", ":")
_MODIFIER = re.compile(r"\d{4}$|.*-")  # These numbers describe, as in "a 2015 pact".
_LIMITERS = ("only", "just", "merely")


def numbers(words: Iterable[str]) -> list[str]:
    return [part for word in words for part in word.split("-") if _NUMBER.fullmatch(part)]


def states_a_fact(word: str) -> bool:
    return bool(_CLAIM.fullmatch(word) or _NEGATION.fullmatch(word) or numbers([word]))


def may_delete(context: Context) -> bool:
    words, before, after = context.words, context.before[0], context.after[0]
    earlier = context.before[1].text
    if before.kind == "a" and after.kind in ("number", "$") and not _MODIFIER.match(after.text):
        return False  # "A mere 3%" cannot keep its article.
    if before.kind == "a" and (_LIGHT_NOUN.fullmatch(after.text) or earlier in ("such", "what")):
        return False
    if before.kind in DETERMINERS - {"her"} | {"be", "very"} and (
        after.kind in PREPOSITIONS or after.kind in ("", ".", "that")
    ):
        return False
    if before.kind in DETERMINERS - {"a"} and re.fullmatch(r"\w+est|most|worst", words[0].text):
        return False  # "The toughest law in years" needs its superlative.
    if (before.kind, after.kind) in (("", "not"), (ADVERB, ",")) and not earlier:
        return False  # Neither "Clearly not" nor "Perhaps surprisingly," has a word to spare.
    if not before.kind and context.after[1].kind in ("", "."):
        return False  # "Bad decision." says nothing else.
    if context.phrase in _LIMITERS:  # "Only 12 came" hints, but "only members came" states.
        counts = numbers([after.text]) or after.text in ("$", "£", "€", "one", "about", "a")
        hints = counts or can_be(after.kind, PAST + GERUND) or context.phrase == "merely"
        return bool(hints) and before.kind not in (*DETERMINERS, "not")
    if context.phrase == "even":
        return after.kind not in ("if", "after", "as", "with") and after.text != "so"
    if before.kind == "," and words[0].kind == "and":
        return False  # What follows is a clause or a list's last item, and no aside.
    if role_of(context) == "aside" and len(words) > 1:  # "Not surprisingly" can go whole.
        return not numbers(word.text for word in words)
    # Without its adjective, "no serious harm" is a different claim.
    negated = any(_NEGATION.fullmatch(word.text) for word in context.before[:2])
    return not negated and not any(w.kind == "name" or states_a_fact(w.text) for w in words)


def role_of(context: Context) -> str:
    """ "aside", "adverb" or "adjective" for a phrase that grammar does not need, or else ""."""
    words, before, after = context.words, context.before[0], context.after[0]
    opens = before.kind in _EDGES or (before.kind in ("and", "that", "if") and after.kind == ",")
    if opens and after.kind in _EDGES:
        return "aside"
    if words[0].kind == "a" and after.kind in ("number", "$") and len(words) > 1:
        return "adjective"  # As in "a whopping 40%".
    if before.kind in ("very", "what") or (before.kind == ADVERB and before.text.endswith("ly")):
        return ""
    if all(w.kind in (ADVERB, "very") or w.text in (*_LIMITERS, "even") for w in words):
        return "" if after.kind == "and" else "adverb"
    if not all(
        can_be(w.kind, DESCRIBING + ADVERB) or w.kind in ("very", "and", ",") for w in words
    ):
        return ""
    introduced = before.kind in (*DETERMINERS, "number") or before.kind == ADJECTIVE
    if not introduced and not can_be(words[0].kind, ADJECTIVE + ADVERB) and words[0].kind != "very":
        return ""  # It may be a verb, as in "by mocking voters".
    if after.kind in (",", "and") and can_be(context.after[1].kind, DESCRIBING):
        if not introduced and before.kind not in (*PREPOSITIONS, ",", ""):
            return ""
        after = context.after[2]
    elif after.kind == "quote" or (after.kind.isupper() and not can_be(after.kind, NOUN)):
        after = context.after[1]
    if after.kind == "name" or (after.kind == "number" and introduced):
        # "A furious Ana Velde" needs its adjective, but "a fine New York mayor" does not.
        head = next(word for word in context.after if word.kind not in ("name", "number"))
        return "adjective" if before.kind != "a" or can_be(head.kind, NOUN) else ""
    modifies = can_be(after.kind, NOUN + DESCRIBING) and not _LIGHT_NOUN.fullmatch(after.text)
    return "adjective" if modifies and before.kind not in ("he", "will") else ""
