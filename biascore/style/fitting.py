"""Whether a rule's replacement suits the words round its term. When in doubt, it does not."""

from biascore.fixes.grammar import neighbours
from biascore.fixes.words import (
    ADJECTIVE,
    ADVERB,
    DESCRIBING,
    DETERMINERS,
    GERUND,
    NOUN,
    PAST,
    PLURAL,
    PREPOSITIONS,
    PRESENT,
    SINGULAR,
    can_be,
    kind_of,
)
from biascore.style.wording import Wording, words_of
from biascore.text.spans import Span

_HELPERS = ("be", "have")


def _kinds(wording: Wording, span: Span) -> tuple[list[str], list[str]]:
    """Of the words on each side, nearest first, and then "" past the ends."""
    before, after = (
        ["name" if token.text == "May" else kind_of(token.norm) for token in side] + ["", ""]
        for side in neighbours(wording.doc, wording.sentence, span)
    )
    return before, after


def stands_alone(wording: Wording, span: Span, replacement: str, *, context_known: bool) -> bool:
    """Whether the term is a whole phrase, and not the end or the start of a longer one."""
    (previous, *_), (following, later, *_) = _kinds(wording, span)
    old, new = words_of(wording.doc[span]), words_of(replacement)
    if not new:
        return True
    last = kind_of(new[-1])
    # A "sex addict" is no "sex person with an addiction".
    grows = len(new) > len(old) and can_be(last, NOUN) and new[0] != old[0]
    if grows and (previous == "." or can_be(previous, SINGULAR + ADJECTIVE + GERUND)):
        return False
    if following == "'s" and not PREPOSITIONS.isdisjoint(new):
        return False
    # In "the elderly and disabled", the second adjective needs the article too.
    shared = following in ("and", ",") and can_be(later, DESCRIBING + ADVERB)
    if shared and len(new) > 1 and can_be(kind_of(old[-1]), ADJECTIVE):
        return False
    if context_known or old[-1] == new[-1] or can_be(kind_of(old[-1]), PLURAL):
        return True
    if can_be(last, ADJECTIVE) or not can_be(last, NOUN):
        return True
    # "Suicide bombings" and "the senior citizen vote" are about the next word.
    return not can_be(following, NOUN) or can_be(following, PAST + ADJECTIVE + ADVERB)


def part_of_speech(wording: Wording, span: Span) -> str | None:
    """ "NOUN" or "VERB" for a term that can be either, if its neighbours tell."""
    (previous, *_), (following, *_) = _kinds(wording, span)
    if previous in (DETERMINERS | PREPOSITIONS) - {"to"} or previous in ("number", ADJECTIVE):
        return "NOUN"
    return "VERB" if previous in ("he", "will") or following in ("a", "the", "its") else None


def past_or_participle(wording: Wording, span: Span) -> str | None:
    """ "Commenced" is "began" or "begun". None if the sentence does not tell."""
    before, after = _kinds(wording, span)
    previous = next(kind for kind in before if kind != "not" and not can_be(kind, ADVERB))
    if previous in (*_HELPERS, "a", "the", "its"):
        return "participle"
    if {*_HELPERS, "'s"}.intersection(before[:6]):
        return None
    if previous == "he" or (after[0] in ("a", "the", "its") and previous != "and"):
        return "past"
    others = (kind for kind in before + after if kind in (*_HELPERS, "will") or kind.isupper())
    if any(kind.islower() or can_be(kind, PAST + PRESENT) for kind in others):
        agent = after[0] == "by" and after[1] in (*DETERMINERS, "him")
        return "participle" if agent and (previous == "," or "," not in after) else None
    return "past" if wording.typed(len(wording.words) - 1) == "." else None  # Not a headline
