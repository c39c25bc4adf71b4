"""The number of a noun phrase, and the tenses of a verb phrase."""

import re
from functools import cache, lru_cache

from biascore.fixes.words import PREPOSITIONS
from biascore.text.word_lists import word_lists

# With the Penn Treebank's tags, by which LemmInflect names forms
NOUN_FORMS = {"singular": "NN", "plural": "NNS"}
VERB_FORMS = {"base": "VB", "present": "VBZ", "past": "VBD", "participle": "VBN", "gerund": "VBG"}
_AFTER_A_HEAD = PREPOSITIONS | {"without", "who", "that"}
_ENDING = re.compile(r"(?<=\w\w)(?:ings?|[aeiouysd]+)$")
_PLURALS = {"person": "people"}  # The library prefers the lawyers' "persons".


def forms(term: str) -> dict[str, str]:
    """The term's forms under the names in `NOUN_FORMS` and `VERB_FORMS`.

    The term may be in any form. One that can be a noun or a verb has both sets of names, and
    one that is neither has none. To inflect a swap, pair the names that both sides have.
    """
    words = term.split()
    return {**_noun_forms(words), **_verb_forms(words)} if words else {}


@lru_cache(2**16)
def stem(word: str) -> str:
    """The same for all forms of a word, and sometimes for others. Far quicker than `forms`."""
    word = re.sub("men$", "man", _irregular().get(word, word))
    return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", _ENDING.sub("", word)))


@cache
def _irregular() -> dict[str, str]:
    return {form: word for word, odd in word_lists("style/irregular").items() for form in odd}


def _noun_forms(words: list[str]) -> dict[str, str]:
    ends = (at for at, word in enumerate(words) if at and word in _AFTER_A_HEAD)
    head = next(ends, len(words)) - 1
    found = _word_forms(words[head], "NOUN")
    if "who" in words or "that" in words:  # The clause's verb agrees with the head.
        verb = next(at for at, word in enumerate(words) if word in ("who", "that")) + 1
        tenses = _word_forms(words[verb], "VERB") if verb < len(words) else {}
        if found and tenses and words[verb] not in (tenses["past"], "was", "were"):
            one, many = tenses["present"], "are" if tenses["base"] == "be" else tenses["base"]
            return {
                name: _put(_put(words, verb, agreeing).split(), head, found[name])
                for name, agreeing in (("singular", one), ("plural", many))
            }
    return {name: _put(words, head, word) for name, word in found.items()}


def _verb_forms(words: list[str]) -> dict[str, str]:
    return {name: _put(words, 0, word) for name, word in _word_forms(words[0], "VERB").items()}


def _put(words: list[str], at: int, word: str) -> str:
    return " ".join([*words[:at], word, *words[at + 1 :]])


@lru_cache(2**16)
def _word_forms(word: str, part_of_speech: str) -> dict[str, str]:
    import lemminflect  # Slow to load

    prefix, hyphen, last = word.rpartition("-")
    singulars = {plural: singular for singular, plural in _PLURALS.items()}
    known = lemminflect.getAllLemmas(singulars.get(last, last))
    if part_of_speech in known:
        lemma = known[part_of_speech][0]
    elif part_of_speech == "NOUN" and not known and last.isalpha():
        lemma = lemminflect.getLemma(last, "NOUN")[0]  # A word that no table has is mostly a noun.
    else:
        return {}
    names = NOUN_FORMS if part_of_speech == "NOUN" else VERB_FORMS
    spellings = {name: lemminflect.getInflection(lemma, tag) for name, tag in names.items()}
    if not all(spellings.values()):
        return {}
    found = {name: options[0] for name, options in spellings.items()}
    if last not in found.values():  # The term keeps its own spelling, such as "labelled".
        found |= {name: last for name, options in spellings.items() if last in options}
    if part_of_speech == "NOUN" and lemma in _PLURALS:
        found["plural"] = _PLURALS[lemma]
    return {name: prefix + hyphen + form for name, form in found.items()}
