"""The names in a passage, each with its titles and the description beside it."""

import re
from collections.abc import Iterator
from typing import Literal

import msgspec

from biascore.sources import vocabulary as v
from biascore.sources.passages import REACH, Passage, read_passages
from biascore.sources.vocabulary import WORDS
from biascore.text.doc import Doc
from biascore.text.english import is_english

# A bare name may be a person's or a body's, and is "either" until the story shows which.
Nature = Literal["person", "people", "body", "document", "either"]
_PLURAL = re.compile(r"(?:\w\w[^siu']s|smen|mps)$")
_CLAUSE = WORDS["joiners"] - {"and"} | WORDS["auxiliaries"] | WORDS["saying"]


class Mention(msgspec.Struct, eq=False, gc=False):
    form: Literal["name", "pronoun", "description"]
    nature: Nature
    part: range  # of the passage's tokens
    text: str
    words: tuple[str, ...]  # those that tell it from another, in small letters
    head: str  # the noun, pronoun or surname
    determiner: str = ""
    titles: set[str] = set()  # those written with a capital
    suffix: str = ""
    titled: str = ""  # such as "Mrs Velde", where it has no first name
    description: str = ""

    @property
    def is_generic(self) -> bool:
        """Whether it is a name that many bodies have, such as "Foreign Ministry"."""
        is_body = self.form == "name" and self.head in v.IN_BODY_NAMES and self.nature == "body"
        return is_body and WORDS["portfolios"].issuperset(self.words[:-1])


Names = dict[int, Mention]  # by each of their tokens


def is_plural(noun: str) -> bool:
    return noun in WORDS["groups"] or bool(_PLURAL.search(noun[-4:]))


def role_of(word: str) -> str:
    """A singular noun for a person in its usual form, such as "senator" for "Sen", or nothing."""
    word = word.removeprefix("ex-").removeprefix("then-")
    return v.SAME_TITLES.get(word, word) if word in v.PEOPLE and not is_plural(word) else ""


def find_names(doc: Doc) -> list[tuple[Passage, list[Mention]]]:
    passages = list(read_passages(doc))
    proper = {p.word(i) for p in passages for i in p.capitals if not p.opens_sentence(i)}
    return [(passage, list(_names_in(passage, proper))) for passage in passages]


def _names_in(passage: Passage, proper: set[str]) -> Iterator[Mention]:
    """`proper` has the words that the story capitalises inside a sentence."""
    end = 0
    for start in sorted(passage.capitals):
        if start < end or not _is_in_name(passage, start):
            continue
        end = start + 1
        while end - start < REACH and (step := _continuation(passage, start, end)):
            end += step
        run = range(start, end)
        if not _is_plain(passage, run, proper) and (name := _name(passage, run)):
            if name.nature != "body":
                after = _description_after(passage, name)
                name.description = after or _description_before(passage, name)
            yield name


def _is_in_name(passage: Passage, index: int) -> bool:
    if index not in passage.capitals:
        return False
    word, token = passage.word(index), passage.tokens[index]
    written = passage.doc.text[token.start : token.end]
    if word.partition("'")[0] not in v.SMALL_WORDS or (written.isupper() and len(written) > 1):
        return True
    if word in ("april", "may", "june", "august"):
        return not (passage.word(index - 1) in v.LINKS or passage.word(index + 1)[:1].isdigit())
    return index - 1 in passage.capitals and word not in WORDS["times"] | {"i", "the"}


def _continuation(passage: Passage, first: int, index: int) -> int:
    """How many tokens from here on go on with the name."""
    word, before, after = map(passage.word, (index, index - 1, index + 1))
    if _is_in_name(passage, index):
        return 1
    step = 2 if after == "the" or after in WORDS["particles"] else 1
    if not _is_in_name(passage, index + step):
        return 0
    if word in ("of", "for", "on"):
        is_title = word == "of" and (before in WORDS["offices"] or before == "director")
        is_joined = is_title or before in v.IN_BODY_NAMES
    elif word in ("and", "'s"):
        end = passage.run_end(index + 1, lambda i: _is_in_name(passage, i))
        left = {passage.word(i) for i in range(first, index)}
        if left & WORDS["bodies"]:  # "Department of Health and Human Services"
            is_joined = word == "and" and bool(left & {"of", "for", "on"})
        else:  # "Food and Drug Administration", "Russia's Foreign Ministry"
            is_joined = passage.word(end - 1) in v.IN_BODY_NAMES
    else:
        is_suffix = word == "," and after in WORDS["suffixes"]
        is_joined = is_suffix or word == "&" or word in WORDS["particles"]
    return step + 1 if is_joined else 0


def _is_plain(passage: Passage, run: range, proper: set[str]) -> bool:
    """Whether the capitals are a title's alone, or a plain word's that opens the sentence."""
    first, last = passage.word(run[0]), passage.word(run[-1])
    if last in v.PEOPLE and (last != "police" or len(run) == 1):
        is_surname = last in WORDS["also_surnames"] and passage.word(run.start - 1) != "the"
        return not (is_surname or first in v.FIRST_NAMES)
    if len(run) > 1 or last in proper:
        return False
    if len(last) > 6 and passage.tokens[run.start].text.isupper():
        return True
    is_inflected = is_plural(last) or last.endswith(("ly", "ing", "ed"))
    return last in v.NOUNS or (is_inflected and is_english(last.removesuffix("s")))


def _name(passage: Passage, run: range) -> Mention | None:
    kept = [index for index in run if passage.word(index) not in (",", "'s")]
    has_suffix = len(kept) > 1 and passage.word(kept[-1]) in WORDS["suffixes"]
    suffix = passage.word(kept.pop()).replace("n", "") if has_suffix else ""
    words = [passage.word(index) for index in kept]
    head = words[-1]
    ends = [n + 1 for n, i in enumerate(kept[:-1]) if role_of(words[n]) and i in passage.capitals]
    start = ends[-1] if ends and head not in WORDS["bodies"] else 0
    if start and words[start] == "of":
        # In "Secretary of State Ana Velde", the word or two after "of" belong to the title.
        start = max(start + 2, len(words) - 2 - (len(words[-2]) == 1))
        if start >= len(words) or words[start - 1] == "new" or head in v.IN_BODY_NAMES:
            return None
    elif len(words) > 3 and re.fullmatch("[A-Z]{2,}", passage.tokens[kept[-3]].text):
        start = start if head in v.IN_BODY_NAMES else len(words) - 2  # "Browns DL Tom Reyl"
    titles = {role_of(word) for word in words[:start]} - {""}
    nature: Nature = "person" if titles else "either"
    is_initials = len(words) == 1 and passage.tokens[run.start].text.isupper()
    is_person = titles or (words[0] in v.FIRST_NAMES and head not in WORDS["bodies"])
    if not is_person and (is_initials or v.IN_BODY_NAMES.intersection(words)):
        nature = "body"
    part = range(kept[start], run.stop)
    titled = (
        passage.written(range(kept[start - 1], run.stop))
        if titles and not words[start + 1 :]
        else ""
    )
    own = tuple(words[start:])
    return Mention(
        "name", nature, part, passage.written(part), own, head, "", titles, suffix, titled
    )


def _description_after(passage: Passage, name: Mention) -> str:
    """Reads "Ana Velde, 54, the mayor of Harwick,"."""
    start = name.part.stop + (3 if passage.word(name.part.stop + 1).isdigit() else 1)
    if passage.word(start - 1) != ",":
        return ""
    end = passage.run_end(
        start, lambda i: passage.is_in_phrase(i) and passage.word(i) not in _CLAUSE
    )
    head = min(end, passage.run_end(start, lambda i: passage.word(i) not in v.LINKS)) - 1
    is_role = role_of(passage.word(head)) and passage.word(end) not in WORDS["saying"]
    return passage.written(range(start, end)) if is_role else ""


def _description_before(passage: Passage, name: Mention) -> str:
    """Reads "former mayor Ana Velde" and "the mayor, Ana Velde,"."""
    is_apposed = passage.word(name.part.start - 1) == "," and not passage.is_word(name.part.stop)
    start = end = name.part.start - is_apposed
    if not (name.titles or role_of(passage.word(end - 1))):
        return ""
    while end - start < REACH and _describes(passage, start - 1):
        start -= 1
    is_honorific = end - start == 1 and passage.word(start) in v.HONORIFICS
    return "" if is_honorific or start == end else passage.written(range(start, end))


def _describes(passage: Passage, index: int) -> bool:
    word = passage.word(index)
    if word in ("of", "'s"):
        return index - 1 in passage.capitals and (word != "of" or index + 1 in passage.capitals)
    is_listed = word in v.NOUNS or word in WORDS["qualifiers"] or word in ("his", "her", "its")
    return is_listed or bool(role_of(word)) or _is_in_name(passage, index)
