"""Who a phrase stands for: a name, a pronoun or a description."""

import re

from msgspec.structs import replace

from biascore.sources import vocabulary as v
from biascore.sources.names import Mention, Names, Nature, is_plural, role_of
from biascore.sources.passages import Passage
from biascore.sources.vocabulary import WORDS

_GOVERNING = WORDS["prepositions"] | {"who", "whose", "which", "that", "than", "or"}
_EMPTY = v.SMALL_WORDS - {"another"}
_PLACED = ("body", "people")
_SPEAKING = v.PEOPLE | WORDS["bodies"]
_AFTER_NAME = v.LINKS | v.VERBS
_OCCUPATION = re.compile(r"[\w-]{3,}(?:(?:ist|ian|ant|ee|er|or|year-old)s?|m[ae]n|person)")
_LONGEST_DESCRIPTION = 12


def read_source(passage: Passage, names: Names, part: range | None) -> Mention | None:
    mention = _read_phrase(passage, names, part) if part else None
    if not part or not mention:
        return None
    if mention.nature == "document":
        return _author(passage, names, mention) or mention
    # "In Moscow, the foreign ministry said" is not the ministry in Paris.
    place = names.get(part.start - 2)
    is_shared = mention.is_generic or (mention.form == "description" and mention.nature in _PLACED)
    is_placed = is_shared and mention.head not in WORDS["stand_ins"]
    if place and is_placed and passage.word(place.part.start - 1) == "in":
        text, words = f"{mention.text} in {place.text}", mention.words + place.words
        return replace(mention, text=text, words=words)
    return mention


def _author(passage: Passage, names: Names, document: Mention) -> Mention | None:
    """Reads "Velde's statement" and "a report by Velde"."""
    owner = names.get(document.part.start + bool(document.determiner))
    if owner and document.head in WORDS["messages"] and passage.word(owner.part.stop) == "'s":
        return owner
    by = passage.run_end(document.part.start, lambda i: passage.word(i) not in ("by", "from"))
    is_authored = by in document.part and passage.word(by - 1) not in WORDS["obtained"]
    return names.get(by + 1 + (passage.word(by + 1) == "the")) if is_authored else None


def _read_phrase(passage: Passage, names: Names, part: range) -> Mention | None:
    """The speaker is the phrase's head, and never a name in what describes the head."""
    words = (
        i for i in part if i in names or (passage.is_word(i) and passage.word(i) not in v.LINKS)
    )
    if (start := next(words, None)) is None:
        return None
    if (word := passage.word(start).partition("'")[0]) in v.PRONOUNS and start not in names:
        return Mention("pronoun", "either", range(start, start + 1), word, (), word)
    end = next((i for i in range(start + 1, part.stop) if _ends_head(passage, names, i)), part.stop)
    name = names.get(end - 1 - (passage.word(end - 1) == "'s"))
    if name and passage.word(end) == "and" and end + 1 < part.stop:
        both = _description(passage, range(start + (word == "both"), part.stop), end - 1)
        return Mention("name", "people", both.part, both.text, both.words, "and")
    if name and not (name.is_generic and passage.word(end) == "in" and end < part.stop):
        before = range(start, name.part.start)
        if len(before) > 1 and role_of(passage.word(before[-1])):
            name.description = name.description or passage.written(before)
        return name
    start = max([start, *(i for i in range(start, end) if passage.word(i) in ("a", "an", "the"))])
    described = _description(passage, range(start, part.stop), end - 1)
    if name := _apposed(passage, names, described, part.stop):
        name.description = described.text
        return name
    if passage.word(start - 1) == "," and (name := names.get(start - 2)):
        return name if name.description.startswith(described.text) else described
    is_known = described.determiner or described.nature != "either" or start in passage.capitals
    is_noun = is_known or (end - start > 1 and word not in v.SMALL_WORDS)
    return described if is_noun and described.words else None


def find_subject(passage: Passage, names: Names) -> Mention | None:
    """The first name, pronoun or known noun of the writer's that no preposition governs."""
    start, is_governed = 0, False
    for index in range(len(passage.tokens)):
        word, name = passage.word(index), names.get(index)
        is_break = passage.is_quoted[index] or not passage.is_in_phrase(index)
        if is_break or (not name and (word in v.LINKS or word in WORDS["times"])):
            start, is_governed = index + 1, not is_break and word in _GOVERNING
        elif is_governed or passage.is_dateline(index):
            continue
        elif word in v.PRONOUNS:
            return _read_phrase(passage, names, range(index, index + 1))
        elif (name or word in v.NOUNS) and not _goes_on(passage, names, index):
            owner = names.get(index + 2) if passage.word(index + 1) == "of" else None
            return _read_phrase(
                passage, names, range(start, owner.part.stop if owner else index + 1)
            )
        elif not name and (index - start > 5 or word in WORDS["auxiliaries"]):
            break
    return None


def _goes_on(passage: Passage, names: Names, index: int) -> bool:
    """Whether this only describes a later noun, as "Velde" does in "Velde's campaign chief"."""
    is_owner = passage.word(index + 1) == "'s"
    ahead = range(index + 2, index + 5) if is_owner else [index + 1]
    return any(i in names or passage.word(i) in _SPEAKING for i in ahead)


def _ends_head(passage: Passage, names: Names, index: int) -> bool:
    word, before, after = (passage.word(index + step) for step in (0, -1, 1))
    if word in ("'s", "/") or index in names:
        return False
    if word in WORDS["auxiliaries"] or (word in v.SAID and index - 1 in names):
        return True
    if word == "and" and role_of(before):  # "founder and chairman Ana Velde"
        return not any(i in names and role_of(passage.word(i - 1)) for i in range(index, index + 8))
    if word == "of" and (before, after) in (("secretary", "state"), ("chief", "staff")):
        return False
    if word.endswith(("ing", "ed")) and before not in WORDS["determiners"]:
        is_name_next = index + 1 in names and index - 1 not in passage.capitals
        return (
            after in v.SMALL_WORDS or is_name_next or (before in v.NOUNS and after not in v.NOUNS)
        )
    return not passage.is_word(index) or word in v.LINKS or word in WORDS["times"]


def _description(passage: Passage, part: range, head: int) -> Mention:
    end = head + 1
    while end < part.stop and passage.is_in_phrase(end):
        end += 1
    if end - part.start > _LONGEST_DESCRIPTION:
        links = range(head + 1, part.start + _LONGEST_DESCRIPTION + 1)
        end = max((i for i in links if passage.word(i) in v.LINKS), default=head + 1)
    while end > head + 1 and passage.word(end - 1) in v.SMALL_WORDS:
        end -= 1
    part = range(max(part.start, head - _LONGEST_DESCRIPTION), end)
    noun, first = passage.word(head), passage.word(part.start)
    determiner = first if first in WORDS["determiners"] else ""
    words = (passage.word(i) for i in part if passage.is_word(i))
    kept = tuple(role_of(word) or word for word in words if word not in _EMPTY)
    text = passage.written(part)
    return Mention(
        "description", _nature(noun), part, text, kept, role_of(noun) or noun, determiner
    )


def _nature(noun: str) -> Nature:
    if noun in WORDS["bodies"] and noun not in v.PEOPLE:
        return "body"
    if noun in v.DOCUMENTS:
        return "document"
    if noun in v.PEOPLE or noun == "one" or role_of(noun) or _OCCUPATION.fullmatch(noun):
        return "people" if is_plural(noun) else "person"
    is_abstract = noun.endswith(("ions", "ments", "ings", "ses"))
    return "people" if is_plural(noun) and not is_abstract else "either"


def _apposed(passage: Passage, names: Names, described: Mention, stop: int) -> Mention | None:
    """The name in "the mayor of Harwick, Ana Velde,", but no place and nobody else's name."""

    def goes_on(index: int) -> bool:
        word = passage.word(index)
        return index in names or (passage.is_word(index) and word not in _AFTER_NAME)

    if described.nature in ("people", "document"):
        return None
    for mark in range(described.part.stop, stop + 2):
        if passage.word(mark) not in (",", *v.DASHES):
            continue
        name = names.get(passage.run_end(mark + 1, goes_on) - 1)
        if not name or (name.nature == "body") != (described.nature == "body"):
            continue
        before = passage.word(name.part.start - 1)
        is_titled = name.titles or (_nature(before) == "person")
        is_place = mark - 1 in passage.capitals and len(name.words) == 1
        is_anothers = role_of(passage.word(mark - 1)) not in ("", described.head)
        if not is_anothers and (is_titled or (name.part.start == mark + 1 and not is_place)):
            return name
    return None
