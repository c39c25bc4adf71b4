"""A review for a terminal: readable, or one `file:line:column` line a flag."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from biascore.render.view import CAUTION, describe, percent, view_of
from biascore.review import Review

if TYPE_CHECKING:
    from biascore.explain.rewording import Suggestion

Suggestions = Mapping[int, Sequence["Suggestion"]]  # by the start of their sentence


class Positions:
    """An offset in the text as `file:line:column`, in the marked-up `source` if there is one."""

    def __init__(self, name: str, text: str, source: str | None = None) -> None:
        self.name = name
        line_ends = re.finditer(r"\r\n|[\r\n]", source or text)
        self._lines = [0, *(found.end() for found in line_ends)]
        self._words = _word_places(text, source) if source else None

    def __call__(self, offset: int) -> str:
        if self._words:
            offset = self._words[min(bisect_left(self._words, (offset,)), len(self._words) - 1)][1]
        line = bisect_right(self._lines, offset)
        return f"{self.name}:{line}:{offset - self._lines[line - 1] + 1}"


def _word_places(text: str, source: str) -> list[tuple[int, int]]:
    """Each word's offset in both. Taking the markup out leaves the words in their order."""
    plain, marked = (list(re.finditer(r"[^\W_]+", one)) for one in (text, source))
    matcher = SequenceMatcher(None, [w[0] for w in plain], [w[0] for w in marked])
    return [
        (plain[first + step].start(), marked[second + step].start())
        for first, second, size in matcher.get_matching_blocks()
        for step in range(size)
    ]


def _one_line(text: str) -> str:
    """Also disarms escape codes, which a terminal would obey."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def _advice(suggestion: "Suggestion") -> str:
    target, replacement = _one_line(suggestion.target), suggestion.replacement
    change = f"“{replacement}” for “{target}”" if replacement else f"dropping “{target}”"
    return f"Try {change} ({percent(suggestion.probability)})."


def flag_lines(position: Positions, review: Review, suggestions: Suggestions) -> Iterator[str]:
    for sentence in view_of(review).sentences:
        if sentence.is_open:
            advice = map(_advice, suggestions.get(sentence.start, ()))
            parts = [describe(sentence), *advice, f"[{review.report.detector}]"]
            yield f"{position(sentence.start)}: {_one_line(' '.join(parts))}"


def print_review(
    console: Console, position: Positions, review: Review, suggestions: Suggestions
) -> None:
    view, name = view_of(review), position.name
    console.print(Text.assemble((f"{name}: {view.headline}.", "bold"), " ", view.detail))
    for warning in view.warnings:
        console.print(Text(f"Warning: {warning}", "yellow"))
    for sentence in view.sentences:
        if not sentence.is_open:
            continue
        hue = "blue" if sentence.voice == "quoted" else "dark_orange"
        runs = [(_one_line(r.text), "bold underline" if r.loaded else "") for r in sentence.runs]
        lines = [Text.assemble(*runs), Text(_one_line(describe(sentence)), hue)]
        lines += [Text(_advice(s), "green") for s in suggestions.get(sentence.start, ())]
        console.print(Text(f"\n{position(sentence.start)}", "dim"), soft_wrap=True)
        console.print(Padding(Text("\n").join(lines), (0, 0, 0, 2), expand=False))
    console.print(Text(f"\n{view.credit} {CAUTION}", "dim"))
