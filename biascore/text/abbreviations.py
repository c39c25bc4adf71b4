"""Whether a full stop ends a sentence, or only an abbreviation."""

import re

from biascore.text.english import is_english
from biascore.text.words import CLOSERS, OPENERS, WORDS, begins_sentences

_ABBREVIATIONS = ("before_names", "before_numbers", "days", "states", "in_names", "shortened")
_AFTER_TIME = tuple(WORDS["after_time"])
_INITIALISM = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")
_TIME = re.compile(r"(?i)[\d:.]*[ap]\.m")


def ends_sentence(previous: str, stem: str, following: list[str]) -> bool:
    """`stem` is the word without its full stop. `following` has the next word, or the next two."""
    word = following[0].lstrip(OPENERS)
    bare = word.rstrip(CLOSERS + ".,;:")
    if word[0].islower() and not word[1:2].isupper():
        return stem.isalpha() and len(stem) > 3 and not _is_abbreviation(stem)
    if stem.isupper() and bare.isupper() and len(bare) > 1 and _is_abbreviation(stem.title()):
        stem = stem.title()
    if stem in WORDS["before_names"]:
        is_street = stem in ("St", "Dr") and previous.istitle() and not begins_sentences(previous)
        return (is_street or previous == "the") and _opens_sentence(following)
    if not word[0].isalpha():
        if stem in WORDS["before_numbers"] or stem in WORDS["days"]:
            return stem.lower() == "no" and previous.lower() in WORDS["take_no"]
        return not (_is_abbreviation(stem) or len(stem) == 1 or _INITIALISM.fullmatch(stem))
    if stem in WORDS["days"]:
        return bare not in WORDS["months"]
    if _TIME.fullmatch(stem):
        is_zone = (len(bare) > 1 and bare.isupper()) or following[-1].startswith(("time", "Time"))
        return not (is_zone or bare in WORDS["months"] or word.startswith(_AFTER_TIME))
    if stem in WORDS["states"] and previous.endswith(",") and _may_be_a_town(previous[:-1]):
        # A sentence that went on after "Springfield, Ill." would have a second comma.
        return following[0][0] != "("
    if stem in WORDS["states_also_words"] and previous.islower():
        return not (_is_abbreviation(bare) or bare in WORDS["offices"])
    if len(stem) == 1 and stem.isupper():
        return _is_label(previous, stem) or (begins_sentences(word) and not word.endswith("."))
    if _INITIALISM.fullmatch(stem) and previous != "the":
        return bool(previous) and _opens_sentence(following[:1])
    if stem in WORDS["states"] or stem in WORDS["in_names"] or _INITIALISM.fullmatch(stem):
        return bool(previous) and _opens_sentence(following)
    return True


def _is_abbreviation(stem: str) -> bool:
    return any(stem in WORDS[name] for name in _ABBREVIATIONS)


def _may_be_a_town(word: str) -> bool:
    """In "On Monday, Del. Ida Renn said", the abbreviation is a title and not a state."""
    openers = WORDS["after_time"], WORDS["sentence_openers"], WORDS["likely_openers"]
    return word[:1].isupper() and not any(word in listed for listed in openers)


def _is_label(previous: str, letter: str) -> bool:
    is_word = (letter == "X" and previous in ("on", "to")) or (letter == "I" and previous.islower())
    return is_word or previous.lower() in WORDS["take_a_letter"]


def _opens_sentence(following: list[str]) -> bool:
    """Whether a word with a capital has it from its place, and not from a name."""
    word = following[0].lstrip(OPENERS)
    if (
        following[0][0] in '"“‘'
        or begins_sentences(word)
        or word.rstrip(".,") in WORDS["likely_openers"]
    ):
        return True
    if word.endswith("ly,"):
        return is_english(word[:-1])
    # A plural before a word in lower case is a subject: "Riders objected".
    is_plural = (
        re.fullmatch(r"[A-Z][a-z]+[^siu'’]s", word) and word not in WORDS["plurals_in_names"]
    )
    return bool(is_plural and following[1:] and following[1].islower() and is_english(word))
