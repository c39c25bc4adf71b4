"""The patterns in which bundled rules are written, and an index that finds them by one word.

A pattern is a row of slots with spaces between them:

    a|b_c      "a" or "b c"             @name    any entry of the list with that name
    a/b/c      the forms of one word    cat+     short for cat/cats
                                        use~     short for use/uses/used/using
    a?         may be absent            !a       is not next or, at the start, not just before
    [a b]      the words to mark        *        any word
    ^ $        the sentence's ends      %name    a word of one of the kinds in `_KINDS`

After " > " come replacements, with "; " between them, and after " >> " one that is safe to make
unseen. In these, {x/y/z} follows the form that was matched, and an empty form offers nothing.
{last} is the last marked slot as it was typed, and "-" deletes.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Generic, NamedTuple, TypeVar

from biascore.fixes.words import ADJECTIVE, PAST, PLURAL, SINGULAR, can_be, kind_of
from biascore.style.wording import Wording, Words, words_of
from biascore.text.word_lists import word_lists

Owner = TypeVar("Owner")
_KINDS: dict[str, Callable[[str], bool]] = {
    "*": lambda typed: typed[0].isalnum(),
    "%name": lambda typed: typed[0].isupper() and kind_of(typed) == "name",
    "%number": lambda typed: typed[0].isdigit(),
    "%mark": lambda typed: not typed[0].isalnum(),
    "%noun": lambda typed: can_be(kind_of(typed), SINGULAR + PLURAL),
    "%adjective": lambda typed: can_be(kind_of(typed), ADJECTIVE),
    "%past": lambda typed: can_be(kind_of(typed), PAST),
}


@dataclass
class Choice:
    """What one slot accepts."""

    phrases: dict[str, list[tuple[Words, int | None]]] = field(default_factory=dict)
    kinds: list[str] = field(default_factory=list)

    @cached_property
    def longest(self) -> int:
        return max((len(phrase) for same in self.phrases.values() for phrase, _ in same), default=1)

    @cached_property
    def telling(self) -> set[str]:
        """A word of each phrase, and a rare one if it has any."""
        common = word_lists("style/lists")["common"]
        phrases = (phrase for same in self.phrases.values() for phrase, _ in same)
        return {min(reversed(phrase), key=common.__contains__) for phrase in phrases}

    def ends(self, wording: Wording, at: int) -> Iterator[tuple[int, int | None]]:
        """Where each match from here ends, longest first, and the number of its form."""
        inside = at < len(wording.words)
        for phrase, form in self.phrases.get(wording.words[at], ()) if inside else ():
            if wording.words[at : at + len(phrase)] == phrase:
                yield at + len(phrase), form
        for kind in self.kinds:
            if kind in "^$":
                if at == (0 if kind == "^" else len(wording.words)):
                    yield at, None
            elif inside and _KINDS[kind](wording.typed(at)):
                yield at + 1, None

    def precedes(self, wording: Wording, at: int) -> bool:
        starts = range(max(at - self.longest, 0), at + 1)
        return any(end == at for start in starts for end, _ in self.ends(wording, start))


class Vocabulary:
    """The slots read so far."""

    def __init__(self) -> None:
        self.choice = cache(self._read)
        self.capitalised: set[str] = set()  # A capital on one of these is no sign of a name.

    def _read(self, source: str) -> Choice:
        choice = Choice()
        for entry in self._entries(source.split("|")):
            if entry in _KINDS or entry in ("^", "$"):
                choice.kinds.append(entry)
                continue
            spellings = _spellings(entry)
            for form, spelling in enumerate(spellings):
                phrase = ("'s",) if spelling == "'s" else words_of(spelling.replace("_", " "))
                options = choice.phrases.setdefault(phrase[0], [])
                options.append((phrase, form if len(spellings) > 1 else None))
                self.capitalised.update(*map(words_of, re.findall("[A-Z][A-Za-z']*", spelling)))
        for options in choice.phrases.values():
            options.sort(key=lambda option: -len(option[0]))
        return choice

    def _entries(self, entries: Iterable[str]) -> Iterator[str]:
        for entry in entries:
            if entry[0] == "@":
                yield from self._entries(sorted(word_lists("style/lists")[entry[1:]]))
            else:
                yield entry


def _spellings(entry: str) -> list[str]:
    word, stem = entry[:-1], entry[:-1].removesuffix("e")
    if entry[-1] == "~":
        return [word, f"{word}s", f"{stem}ed", f"{stem}ing"]
    return [word, f"{word}s"] if entry[-1] == "+" else entry.split("/")


class Slot(NamedTuple):
    choice: Choice
    optional: bool
    negated: bool
    marked: bool


class Match(NamedTuple):
    first: int  # All three count words.
    last_slot: int
    end: int
    form: int | None


class Pattern:
    def __init__(self, source: str, vocabulary: Vocabulary) -> None:
        row, _, replacements = source.replace(" >> ", " > ").partition(" > ")
        self.sure = " >> " in source
        self.replacements = replacements.split("; ") if replacements else []
        self.slots: list[Slot] = []
        self._not_before: list[Choice] = []
        marked = "[" not in row
        for written in row.split():
            marked = marked or written[0] == "["
            bare = written.strip("[]")
            optional, negated = len(bare) > 1 and bare[-1] == "?", bare[0] == "!"
            choice = vocabulary.choice(bare[negated : len(bare) - optional])
            if negated and not self.slots:
                self._not_before.append(choice)
            else:
                self.slots.append(Slot(choice, optional, negated, marked and not negated))
            marked = marked and written[-1] != "]"
        required = [
            at
            for at, slot in enumerate(self.slots)
            if not (slot.optional or slot.negated or slot.choice.kinds)
        ]
        self._needed = [self.slots[at].choice.telling for at in required]
        self._anchor = min(required, key=lambda at: _commonness(self.slots[at].choice))
        self.anchors = self.slots[self._anchor].choice.phrases.keys()  # Every match has one.
        self._reach = sum(s.choice.longest for s in self.slots[: self._anchor] if not s.negated)

    @property
    def ends_with_a_name(self) -> bool:
        last = self.slots[-1]
        return last.choice.kinds == ["%name"] and not last.negated

    @property
    def says_what_follows(self) -> bool:
        return not next(slot for slot in reversed(self.slots) if not slot.negated).marked

    def around(self, wording: Wording, anchor: int) -> Match | None:
        """The match that starts earliest, of those whose anchor is at this token."""
        for words in self._needed:  # Most tries can end here, before any search.
            if words.isdisjoint(wording.distinct):
                return None
        for start in range(max(anchor - self._reach, 0), anchor + 1):
            steps = self._steps(wording, anchor, 0, start)
            if steps is None or any(c.precedes(wording, start) for c in self._not_before):
                continue
            forms = (step.form for step in steps if step.form is not None)
            return Match(steps[0].first, steps[-1].first, steps[-1].end, next(forms, None))
        return None

    def _steps(self, wording: Wording, anchor: int, index: int, at: int) -> list[Match] | None:
        """What each marked slot from `index` on takes, or None if the slots do not match."""
        if index == len(self.slots):
            return []
        if index == self._anchor and at != anchor:
            return None
        slot = self.slots[index]
        ends = list(slot.choice.ends(wording, at))
        if slot.negated:
            return None if ends else self._steps(wording, anchor, index + 1, at)
        for end, form in ends + ([(at, None)] if slot.optional else []):
            rest = self._steps(wording, anchor, index + 1, end)
            if rest is not None:
                return [Match(at, at, end, form), *rest] if slot.marked and end > at else rest
        return None


def _commonness(choice: Choice) -> int:
    common = word_lists("style/lists")["common"]
    return len(choice.phrases) + 1000 * len(common.intersection(choice.phrases))


def fill(replacement: str, wording: Wording, match: Match) -> str | None:
    def part(found: re.Match[str]) -> str:
        if found[1] == "last":
            return wording.doc[wording.span(match.last_slot, match.end)]
        return found[1].split("/")[match.form or 0]

    return "" if replacement == "-" else re.sub(r"\{(.*?)\}", part, replacement) or None


class Index(Generic[Owner]):
    def __init__(self, patterns: Iterable[tuple[Pattern, Owner]]) -> None:
        self._by_word: dict[str, list[tuple[Pattern, Owner]]] = {}
        for pattern, owner in patterns:
            for word in pattern.anchors:
                self._by_word.setdefault(word, []).append((pattern, owner))

    def find(self, wording: Wording) -> Iterator[tuple[Match, Pattern, Owner]]:
        for at, word in enumerate(wording.words):
            for pattern, owner in self._by_word.get(word, ()):
                if match := pattern.around(wording, at):
                    yield match, pattern, owner

    def occurs_in(self, sentences: Sequence[Wording]) -> bool:
        return any(next(self.find(wording), None) for wording in sentences)
