"""Putting words in a phrase's place, or none, and repairing capitals, a/an, commas and spaces."""

import re
from collections.abc import Sequence

from biascore.fixes import words
from biascore.fixes.words import DETERMINERS, PREPOSITIONS, can_be, kind_of
from biascore.report import Fix
from biascore.text.doc import Doc
from biascore.text.spans import Span
from biascore.text.tokens import Token

_VOWEL_SOUND = re.compile(
    r"""(?!eu|ewe|once|one(?!r)|ouija|u[bcfgklrstvz][aeiou]|ukr|unani|uni(?![dmn])|unid[io]r)[aeiou]
    | h(?:eir|onest|ono|our) | 8 | 1[18](?:\d\d)?(?:,\d{3})*(?!\d)""",
    re.VERBOSE,
)
# Spelling does not settle initials (an FBI, a FEMA) or some names (an Uber, a Ubisoft).
_UNSURE_SOUND = re.compile(
    r"""[FHLMNRSX](?:[A-Z\d]|\b) | [fhlmnrsx](?:\b|[A-Z\d]) | [^A-Za-z\d] | [Hh](?:erb|omage)
    | uber | U(?!krain|n[a-z]|p|lt|rb|tah|gand)[a-z] | [XxY][^aeiou] | [Xx]-""",
    re.VERBOSE,
)
# Signs of a longer word, an address or a hashtag.
_JOINED_BEFORE = re.compile(r"(?:[\w#@/=]|\w[-‐‑.'’]|\w-\n)\Z")
_JOINED_AFTER = re.compile(r"[\w@/=]|[-‐‑.]\w|-\n")
_ARTICLE_BEFORE = re.compile(r"(?<![\w'’.-])(an?)\s+[*_(\[]*\Z", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[\s*_(\[\"“‘']*(\S+)")
_ASIDES = {",": ",", "dash": "dash", "(": ")"}
REACH = 80  # Repairs look this many characters to each side.


def edit_for(doc: Doc, sentence: Span, span: Span, replacement: str) -> Fix | None:
    """The whole edit, where "" deletes. None if it cannot be repaired or is not the writer's.

    Whether the sentence can do without the phrase, or take the new words, is the caller's affair.
    """
    fix = _edit(doc, sentence, span, replacement)
    return fix if fix and doc.is_writers(Span(fix.start, fix.end)) else None


def _edit(doc: Doc, sentence: Span, phrase: Span, replacement: str) -> Fix | None:
    text = doc.text
    if not sentence.start <= phrase.start < phrase.end <= sentence.end:
        return None
    if _JOINED_BEFORE.search(text, max(sentence.start, phrase.start - 3), phrase.start):
        return None
    if _JOINED_AFTER.match(text, phrase.end, sentence.end):
        return None
    stopped = text[phrase.end - 1] == "." and not doc[Span(phrase.end, sentence.end)].strip(")]*_")
    if replacement.strip():
        fix = _swap(doc, sentence, phrase, replacement, stopped)
    else:
        fix = _deletion(doc, sentence, Span(phrase.start, phrase.end - stopped))
    fix = fix and _with_article(doc, sentence, fix)
    return None if fix is None or fix.inserted == text[fix.start : fix.end] else fix


def article_for(word: str) -> str | None:
    """None when the spelling does not settle it."""
    if _UNSURE_SOUND.match(word):
        return None
    if re.match(r"[Uu](?:[A-Z]|\b)", word):
        return "a"
    if re.match("[AEIO][A-Z]", word):
        return "an"
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


def neighbours(doc: Doc, sentence: Span, phrase: Span) -> tuple[list[Token], list[Token]]:
    """The sentence's tokens before the phrase and after it, nearest first."""
    reach = Span(max(sentence.start, phrase.start - REACH), min(sentence.end, phrase.end + REACH))
    near = [token for token in doc.tokens_in(reach) if token.text not in "*_"]
    before = [token for token in reversed(near) if token.end <= phrase.start]
    return before, [token for token in near if token.start >= phrase.end]


def is_headline(sentence: str) -> bool:
    """Whether every longer word has a capital, so that a capital is no sign of a name."""
    longer = re.findall(r"(?<![\w'’-])[^\W\d_]{4,}", sentence[: 4 * REACH])
    capitals = sum(word[0].isupper() for word in longer)
    return capitals >= 3 and capitals > 0.85 * len(longer) and not sentence.endswith(".")


def _capital(phrase: str) -> str:
    """A name such as "eBay" keeps its own spelling."""
    return phrase[0].upper() + phrase[1:] if re.split("[ -]", phrase)[0].islower() else phrase


def opens_a_sentence(before: Sequence[Token]) -> bool:
    """Whether a sentence begins here, perhaps after a bullet, a dateline or a colon."""
    return not any(token.is_word for token in before) or kind_of(before[0].text) in (":", "dash")


def _swap(doc: Doc, sentence: Span, phrase: Span, replacement: str, stopped: bool) -> Fix | None:
    """`stopped` says that the phrase's last full stop also ends the sentence, as in "etc."."""
    before, after = neighbours(doc, sentence, phrase)
    text, old, whole = doc.text, doc[phrase], doc[sentence]
    previous, following = (side[0].text if side else "" for side in (before, after))
    new = replacement.split()
    if kind_of(new[0]) in ("a", "the") and kind_of(previous) in DETERMINERS - {"her", "this"}:
        if len(new) == 1 or (kind_of(previous) == "a" and new[0] == "the"):
            return None
        new = new[1:]  # The sentence has its own determiner.
    if new[0].lower() == previous.lower() or new[-1].lower() == following.lower():
        return None
    if new[-1].lower() in ("a", "an"):
        article = _article_at(text[phrase.end : min(sentence.end, phrase.end + REACH)])
        if article is None:
            return None
        new[-1] = article
    if whole.isupper():
        new = [word.upper() for word in new]
    elif old[0].isupper():
        if is_headline(whole):
            small = PREPOSITIONS | {"a", "the", "and"}
            new = [word if kind_of(word) in small else _capital(word) for word in new]
        in_a_title = is_headline(whole) or (old.istitle() and following.istitle())
        if in_a_title or opens_a_sentence(before):
            new[0] = _capital(new[0])
        if "-" in old and old.istitle():
            new[0] = "-".join(_capital(part) if part else part for part in new[0].split("-"))
    cased = " ".join(new)
    if re.match(r"['’](?!\w)", text[phrase.end : phrase.end + 2]) and old[-1] == "s" != cased[-1]:
        return Fix(cased, phrase.start, phrase.end + 1, f"{cased}{text[phrase.end]}s")
    if cased.endswith("."):
        return Fix(cased, phrase.start, phrase.end + (following == "."), cased)
    return Fix(cased, *phrase, cased + "." * stopped)


def _deletion(doc: Doc, sentence: Span, phrase: Span) -> Fix | None:
    text, (before, after) = doc.text, neighbours(doc, sentence, phrase)
    if text[phrase.end : phrase.end + 1] in ("'", "’"):
        return None
    if "*" in text[max(phrase.start - 1, 0) : phrase.start] + text[phrase.end : phrase.end + 1]:
        return None  # Markdown's marks would be left with nothing between them.
    start, end = phrase
    opens = opens_a_sentence(before) and (text[start].isupper() or not before)
    taken = _marks_to_take([t.text for t in before[:3]], [t.text for t in after[:2]], opens)
    if taken is None:
        return None
    left, right = taken
    start, end = before[left - 1].start if left else start, after[0].end if right else end
    before, after = before[left:], after[right:]
    if opens:
        if not after or not after[0].is_word:
            return None
        if text[phrase.start].isupper() and _capital(after[0].text) != after[0].text:
            kept = text[end : after[0].start].lstrip()
            return Fix("", start, after[0].end, kept + _capital(after[0].text))
    head, tail = text[sentence.start : start], text[end : sentence.end]
    space_before, space_after = head[len(head.rstrip()) :], tail[: len(tail) - len(tail.lstrip())]
    if not opens and (not space_after or ("\n" in space_after and "\n" not in space_before)):
        # A mark closes up to the word before it, and the writer's line break stays.
        apart = " " if tail[:1].isalnum() and head.rstrip()[-1:].isalnum() else ""
        return Fix("", start - len(space_before), end, apart)
    keeps_space = not opens and not space_before and not head.endswith(("(", "[", "—", "–"))
    return Fix("", start, end if keeps_space else end + len(space_after), "")


def _marks_to_take(before: list[str], after: list[str], opens: bool) -> tuple[int, int] | None:
    """How many tokens on each side go with a deleted phrase, such as its commas or its "and"."""
    previous, earlier, third = (kind_of(token) for token in [*before, "", "", ""][:3])
    following, later = (kind_of(token) for token in [*after, "", ""][:2])
    if opens:
        return (0, 1) if following in (",", ":") else None if following == "and" else (0, 0)
    if _ASIDES.get(previous) == following:
        # In "When it closed, sadly, nobody came" one comma still has work to do.
        opening = before[1:2] and before[1].lower() in ("however", "meanwhile", "instead")
        return (0, 1) if previous == "," and (opening or later in ("he", "the", "it")) else (1, 1)
    if following in (".", ")", ""):
        if previous in (",", "dash", "and"):
            return (2, 0) if previous == "and" and earlier == "," else (1, 0)
        return None if previous in DETERMINERS - {"her", "this"} else (0, 0)
    if (following, later) == (",", "very") or (previous, earlier) == (",", "very"):
        return (0, 1) if following == "," else (1, 0)  # As in "very, very old"
    if following in (",", "and"):
        if previous in DETERMINERS or previous in PREPOSITIONS:
            return (0, 1) if later.isupper() else None
        if previous in ("and", "that", "if", "be", ".") and following == ",":
            return 0, 1
        return (1, 0) if previous == "," else None if previous == "and" else (0, 0)
    before_a_noun = can_be(following, words.NOUN + words.GERUND)
    if previous in (",", "and") and can_be(earlier, words.ADJECTIVE) and before_a_noun:
        if not can_be(earlier, words.SINGULAR + words.PLURAL):
            return 1, 0
        if third in DETERMINERS or third == ",":
            return None  # In "the public and angry staff", the word before may be either.
    return 0, 0


def _article_at(rest: str) -> str | None:
    word = _NEXT_WORD.match(rest)
    return article_for(word[1].lower() if rest.isupper() else word[1]) if word else None


def _with_article(doc: Doc, sentence: Span, fix: Fix) -> Fix | None:
    text = doc.text
    reach = max(sentence.start, fix.start - REACH), fix.start + text[fix.start].isspace()
    old = _ARTICLE_BEFORE.search(text, *reach)
    if old is None:
        return fix
    article = _article_at(fix.inserted + text[fix.end : min(sentence.end, fix.end + REACH)])
    if article == old[1].lower():
        return fix
    whole, before = doc[sentence], neighbours(doc, sentence, Span(*old.span(1)))[0]
    if old[1] == "A" and before and before[0].is_word:
        # A letter, as in "Plan A", unless every word has a capital.
        return None if is_headline(whole) or whole.isupper() else fix
    if article is None:
        return None
    if old[1][0].isupper():
        article = article.upper() if whole.isupper() else article.capitalize()
    inserted = article + text[old.end(1) : fix.start] + fix.inserted
    return Fix(fix.replacement, old.start(), fix.end, inserted)
