"""Taking words out of a sentence, or swapping one, and repairing what lies beside them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from biascore.explain.rewording.tagging import Token

_VOWEL_SOUND = re.compile(
    r"""(?!eu|ewe|once|one\b|ouija|u[bcfgklrstvz][aeiou]|ukr|unani|uni(?![dmn])|unid[io]r)[aeiou]
    | h(?:eir|onest|ono|our) | 8 | 1[18](?:\d\d)?(?:,\d{3})*(?!\d)""",
    re.VERBOSE,
)
# Spelled out or said as a word, these initials take different articles: an FBI, a FEMA.
_UNSURE_SOUND = re.compile(r"[FHLMNRSX](?:[A-Z\d]|\b)|[fhlmnrsx]\b|[Hh]erb|[^A-Za-z\d]")


@dataclass(frozen=True)
class Edit:
    """Offsets count from the start of the sentence."""

    start: int
    end: int
    inserted: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.inserted + text[self.end :]


def article_for(word: str) -> str | None:
    """None when the spelling does not settle it."""
    if _UNSURE_SOUND.match(word):
        return None
    if re.match(r"[Uu](?:[A-Z]|\b)", word):
        return "a"
    if re.match("[AEIO][A-Z]", word):
        return "an"
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


def replace(text: str, tokens: Sequence[Token], index: int, word: str) -> Edit | None:
    token = tokens[index]
    inserted = word.capitalize() if token.text[0].isupper() else word
    return _with_article(text, tokens, index, Edit(token.start, token.end, inserted), word)


def drop(text: str, tokens: Sequence[Token], first: int, last: int) -> Edit | None:
    """Take out `tokens[first : last + 1]`, which may begin or end with a comma."""
    opening, closing = tokens[first], tokens[last]
    before = tokens[first - 1] if first else None
    after = tokens[last + 1] if last + 1 < len(tokens) else None
    if before and after and before.end == opening.start and closing.end == after.start:
        return None  # Wedged between marks, as in "(sadly)".
    if after is None or after.start == closing.end or opening.text == ",":
        return Edit(before.end, closing.end, "") if before else None
    if opening.text[0].isupper():
        if not after.is_word:
            return None
        if after.text.islower():  # A name such as "eBay" keeps its own spelling.
            return Edit(opening.start, after.end, after.text[0].upper() + after.text[1:])
    gap = text[closing.end : after.start]
    if before and "\n" in gap and before.end < opening.start:  # Keep the writer's line break.
        edit = Edit(before.end, closing.end, "")
    else:
        edit = Edit(opening.start, after.start, "")
    return _with_article(text, tokens, first, edit, after.text)


def _with_article(
    text: str, tokens: Sequence[Token], index: int, edit: Edit, next_word: str
) -> Edit | None:
    earlier = [token for token in tokens[:index] if token.is_word]
    if not earlier or earlier[-1].lower not in ("a", "an"):
        return edit
    old, article = earlier[-1], article_for(next_word)
    if article == old.lower:
        return edit
    if article is None or (old.text == "A" and len(earlier) > 1):  # "Plan A" is no article.
        return None
    article = article.capitalize() if old.text[0].isupper() else article
    return Edit(old.start, edit.end, article + text[old.end : edit.start] + edit.inserted)
