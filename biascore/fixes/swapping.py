"""Whether new words can play a phrase's part in its sentence."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise

from biascore.fixes import words as w
from biascore.fixes.context import Context, Word
from biascore.fixes.deleting import numbers, states_a_fact
from biascore.fixes.glossary import Candidate
from biascore.fixes.tables import SortedTable
from biascore.fixes.usage import AFTER, BEFORE, SEEKS, SHUNS, fit
from biascore.fixes.words import DETERMINERS, PREPOSITIONS, can_be, kind_of, tokens_of

_SAYING = re.compile(r"sa(y|ys|id|ying)|stat(ed|ing)|argu(e|es|ed|ing)|contend(s|ed|ing)?")
_AFTER_SAYING = ("that", "he", ":", "be", "there", ",", "after", w.ADVERB)
_COUNTING = re.compile(r"\b(series|number|list) of\b")
_FINITE = w.BASE + w.PRESENT + w.PAST
_PARTICLES = ("up", "out", "off", "down", "back", "away", "through", "into", "onto")
_OBJECTS = ("a", "the", "its", "him", "her", "it", "you", "'s")
_RULED_OUT_AFTER = {
    **dict.fromkeys(("a", "the", "its", "'s", "be", "after", w.ADJECTIVE, *PREPOSITIONS), _FINITE),
    "to": w.PRESENT + w.PAST + w.PARTICIPLE,
    "have": _FINITE + w.GERUND,
    "will": w.NOUN + w.DESCRIBING + w.PRESENT + w.PAST,
    **dict.fromkeys(("he", "it"), w.NOUN + w.GERUND + w.PARTICIPLE),
}
_MODIFIERS = w.DESCRIBING + w.SINGULAR
_STEM = 5  # Two words that share this many first letters sound like a repetition.


def may_swap(candidate: Candidate, usage: SortedTable) -> bool:
    context = candidate.context
    new = [Word(token, kind_of(token)) for token in tokens_of(candidate.entry.replacement)]
    return (
        _keeps_the_facts(context, new)
        and not _echoes(context, new)
        and _has_the_same_role(context, new)
        and _takes_what_follows(candidate, new[-1], usage)
        and _suits(usage, context.words[0], new[0], BEFORE, context.before[0])
    )


def _keeps_the_facts(context: Context, new: Sequence[Word]) -> bool:
    old, put = [word.text for word in context.words], [word.text for word in new]
    if [x.kind for x in context.words if x.kind != "the"] == ["name"]:
        return "-" in old[-1] or not w.is_common(old[-1])  # "Storm Ida" and "the Crusades" stay.
    only_cuts = set(put) <= set(old) and any(states_a_fact(x) for x in old if x not in put)
    names_someone = any(x.kind in ("its", "him", "her", "he") and x.text not in old for x in new)
    return numbers(old) == numbers(put) and not only_cuts and not names_someone


def _echoes(context: Context, new: Sequence[Word]) -> bool:
    """Whether the edit would give something like "Critics criticized"."""
    near = {word.text[:_STEM] for word in (*context.before[:6], *context.after[:4])}
    near -= {word.text[:_STEM] for word in context.words}
    return any(len(x.text) >= _STEM and x.kind.isupper() and x.text[:_STEM] in near for x in new)


def _roles(words: Sequence[Word]) -> set[str]:
    """What a phrase can be as a whole. It is empty when that is not clear."""
    core = list(dropwhile(lambda word: word.kind in (w.ADVERB, "very", "not"), words))
    if not core:
        return {w.ADVERB}
    if core[0].kind in PREPOSITIONS and len(core) > 1:
        return {w.ADJECTIVE, w.ADVERB}
    roles = {letter for letter in w.VERB if can_be(core[0].kind, letter)}
    ends = (at for at, x in enumerate(core) if at and (x.kind in PREPOSITIONS or x.kind == "he"))
    *front, head = core[: next(ends, len(core))]
    if core[0].kind in DETERMINERS or all(can_be(x.kind, w.NOUN + w.DESCRIBING) for x in front):
        roles |= {letter for letter in w.NOUN + w.ADJECTIVE + w.ADVERB if can_be(head.kind, letter)}
    return roles


def _has_the_same_role(context: Context, new: Sequence[Word]) -> bool:
    """This is what keeps tense and number."""
    before = next(x for x in context.before if x.kind not in (w.ADVERB, "not") and x.text != "even")
    after, old, put = context.after[0], _roles(context.words), _roles(new)
    if new[0].kind in DETERMINERS and before.kind == w.ADJECTIVE:
        return False
    if new[0].text in ("is", "are", "was", "were") and context.words[0].text != new[0].text:
        return False  # Nothing tells the subject's number.
    if new[-1].text == "very" and (not can_be(after.kind, w.ADJECTIVE) or w.PAST in after.kind):
        return False
    follows_a_verb = context.before[1].kind in ("to", "will") and can_be(before.kind, w.BASE)
    if _SAYING.fullmatch(new[0].text) and (
        follows_a_verb or before.kind in (*DETERMINERS, w.ADJECTIVE, "of")
    ):
        return w.GERUND in old  # Otherwise it is a noun, as in "to study claims that".
    if not old or not put or len(context.words) > 2:  # A longer phrase has only one reading.
        return True
    ruled_out = set(_RULED_OUT_AFTER.get(before.kind, ""))
    named = after.kind == "name" and before.kind in ("name", "have") and old & set(w.VERB)
    has_an_object = (after.kind in _OBJECTS or named) and context.words[-1].kind not in PREPOSITIONS
    if has_an_object and before.kind not in DETERMINERS:
        ruled_out |= set(w.NOUN + w.ADJECTIVE)
    if w.SINGULAR in old and can_be(before.kind, w.ADJECTIVE + w.GERUND):
        ruled_out.add(w.BASE)
    has_a_subject = before.kind in ("name", "that", "which") or can_be(before.kind, w.NOUN)
    if has_a_subject and w.PAST in old and after.kind != "by":
        ruled_out |= {w.PARTICIPLE, w.BASE}
    old, put = old - ruled_out or old, put - ruled_out if old - ruled_out else put
    before_a_noun = w.ADJECTIVE in old and can_be(after.kind, w.NOUN) and before.kind != "be"
    clause = any(x.kind in PREPOSITIONS or x.kind in ("he", "not") for x in new)
    a_noun = put <= set(w.NOUN) and not can_be(after.kind, w.PRESENT + w.PAST)
    if before_a_noun and (clause or a_noun):
        return False
    if old & put or (w.SINGULAR in old and put == {w.ADJECTIVE} and can_be(after.kind, w.NOUN)):
        return True
    if old & set(w.DESCRIBING) and put & set(w.DESCRIBING) and w.ADJECTIVE in old | put:
        return not has_an_object and after.kind != "by"
    determiner = next(word for word in context.before if not can_be(word.kind, _MODIFIERS))
    if w.GERUND in old and w.SINGULAR in put:  # As in "the agency's spying".
        return determiner.kind in (*DETERMINERS, "name") and not has_an_object
    counted = determiner.kind in ("a", "this", "number")
    if counted or has_an_object or after.kind in ("be", "have", w.PRESENT, w.BASE):
        return False
    # Where nothing agrees with it, "rhetoric" may be "remarks" or "messaging".
    nouns = set(w.NOUN + w.GERUND if old == {w.SINGULAR} else w.NOUN)
    return bool(old & nouns and put & nouns)


def _takes_what_follows(candidate: Candidate, last: Word, usage: SortedTable) -> bool:
    context = candidate.context
    old, after = context.words[-1], context.after[0]
    if _COUNTING.search(f"{candidate.entry.replacement} {after.text}"):
        nouns = context.after[after.text == "of" :][:3]
        if not any(can_be(word.kind, w.PLURAL) or word.text == "people" for word in nouns):
            return False  # There is no "series of outrage".
    if old.text == last.text:
        return True
    if _SAYING.fullmatch(last.text):
        return _opens_a_statement(context)
    if last.text.startswith("describ"):
        return any(word.text == "as" for word in context.after)
    verb = candidate.entry.replacement.split()[0] if last.kind == w.ADVERB else last.text
    if after.kind in _OBJECTS and fit(usage, verb, AFTER, "the") == SHUNS:
        return False  # One can plunge a city into darkness, but not fall it.
    needs_an_object = last.kind in PREPOSITIONS and last.kind not in _PARTICLES
    lacks_one = after.kind in (*PREPOSITIONS, "", ".", ",", "that", "he", "after", "if", "and")
    if needs_an_object and lacks_one and old.kind not in PREPOSITIONS:
        return False
    if after.kind in _PARTICLES or (candidate.right < 0 and after.kind in PREPOSITIONS):
        return fit(usage, last.text, AFTER, after.kind) == SEEKS
    return _suits(usage, old, last, AFTER, after)


def _suits(usage: SortedTable, old: Word, new: Word, side: str, neighbour: Word) -> bool:
    """A neighbour that the old word shuns as well tells nothing about the new one."""
    was, now = (fit(usage, word.text, side, neighbour.kind) for word in (old, new))
    return neighbour.kind.isupper() or neighbour.kind == "name" or now != SHUNS or was == SHUNS


def _opens_a_statement(context: Context) -> bool:
    """One can claim victory, but not say it."""
    first, second, previous = context.after[0].kind, context.after[1].kind, context.before[0].kind
    if first in _AFTER_SAYING or context.after[0].text.endswith("day"):
        return True
    if first in (".", "") or (previous in (",", "quote") and first == "name"):
        return any(x.kind in (",", "quote") for x in context.before)  # The statement came first.
    if first in (*PREPOSITIONS, "him", "what", "and"):  # One can say on Monday, but not on a vote.
        return first in ("in", "at") or (first, second) == ("on", "name")
    for earlier, word in pairwise(x.kind for x in context.after):
        modified = earlier in (*DETERMINERS, *PREPOSITIONS, w.ADJECTIVE)
        if word in ("be", "have", "will") or (not modified and can_be(word, w.PAST + w.PRESENT)):
            return True
        if word in (".", ",", "which", "that", "if", "as", "to", "he", "after"):
            break
    return False
