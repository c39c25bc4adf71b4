"""The difference between two drafts, as the words that changed."""

import re
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

from biascore.text.doc import Doc
from biascore.text.spans import Span
from biascore.text.tokens import tokenize

_LINE_ENDS = re.compile(r"[\r\n\u2029]+")
# Past this many pairs of words, difflib is too slow.
_MAX_DIFFLIB_PAIRS = 400 * 400

Cutter = Callable[[str], list[Span]]


class Change(NamedTuple):
    """Put `inserted` for `old[start:end]`. Fixes, edits and tracked changes are all made as one."""

    start: int
    end: int
    inserted: str


def word_changes(old: str, new: str) -> list[Change]:
    """In order, and never touching. A change holds whole words, marks or spacing."""
    changes = []
    for passage in _unmatched(old, new, lambda text: Doc(text).sentences):
        before = old[passage.start : passage.end]
        for start, end, inserted in _unmatched(before, passage.inserted, _tokens_and_line_ends):
            change = Change(passage.start + start, passage.start + end, inserted)
            changes.append(_without_shared_spacing(old, change))
    return changes


def apply_changes(old: str, changes: Iterable[Change]) -> str:
    """The changes must be in order, and must not overlap."""
    parts, done = [], 0
    for start, end, inserted in changes:
        parts += [old[done:start], inserted]
        done = end
    return "".join([*parts, old[done:]])


def shared_units(old: str, new: str, unit: Cutter) -> list[tuple[Span, Span]]:
    """Where each unit that the two texts share, such as a word, stands in the one and the other."""
    before, after = unit(old), unit(new)
    numbers: dict[str, int] = {}
    first = [numbers.setdefault(old[start:end], len(numbers)) for start, end in before]
    second = [numbers.setdefault(new[start:end], len(numbers)) for start, end in after]
    return [(before[i], after[j]) for i, j in _pairs(first, second)]


def _tokens_and_line_ends(text: str) -> list[Span]:
    line_ends = (Span(*found.span()) for found in _LINE_ENDS.finditer(text))
    return sorted([*(token.span for token in tokenize(text)), *line_ends])


def _unmatched(old: str, new: str, unit: Cutter) -> Iterator[Change]:
    """What differs between the units that the two texts share."""
    shared = shared_units(old, new, unit)
    old_done = new_done = 0
    for (old_start, old_end), (new_start, new_end) in [*shared, ((len(old), 0), (len(new), 0))]:
        if old[old_done:old_start] != new[new_done:new_start]:
            yield Change(old_done, old_start, new[new_done:new_start])
        old_done, new_done = old_end, new_end


def _pairs(first: list[int], second: list[int]) -> list[tuple[int, int]]:
    """difflib keeps phrases whole, so it wins unless repeated wording has misled it."""
    steps = Levenshtein.opcodes(first, second).as_matching_blocks()
    fewest_steps = [(b.a + k, b.b + k) for b in steps for k in range(b.size)]
    if len(first) * len(second) > _MAX_DIFFLIB_PAIRS:
        return fewest_steps
    blocks = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    whole_phrases = [(b.a + k, b.b + k) for b in blocks for k in range(b.size)]

    def cost(pairs: list[tuple[int, int]]) -> tuple[int, int]:
        shifts = [0, *(j - i for i, j in pairs), len(second) - len(first)]
        return -len(pairs), sum(a != b for a, b in pairwise(shifts))

    return min(whole_phrases, fewest_steps, key=cost)


def _without_shared_spacing(old: str, change: Change) -> Change:
    removed, inserted = old[change.start : change.end], change.inserted
    left = _shared_spaces(removed, inserted)
    right = _shared_spaces(removed[left:][::-1], inserted[left:][::-1])
    return Change(change.start + left, change.end - right, inserted[left : len(inserted) - right])


def _shared_spaces(first: str, second: str) -> int:
    shared = first[: Prefix.similarity(first, second)]
    return len(shared) - len(shared.lstrip(" \t\u00a0"))
