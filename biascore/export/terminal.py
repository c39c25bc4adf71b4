"""A review for a terminal: readable, or one `file:line:column` line for each finding."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from biascore.errors import printable
from biascore.export.points import WHOLE_SENTENCE, Point, open_points
from biascore.export.sources import sources_view
from biascore.export.view import CAUTION, describe, runs, view_of
from biascore.report import Sentence
from biascore.report.levels import Level
from biascore.review import Review
from biascore.text.changes import shared_units
from biascore.text.tokens import find_words

_COLOURS = {"serious": "bold red", "query": "dark_orange", "note": "blue"}


class Positions:
    """An offset in the text as `file:line:column`, in the marked-up `source` if there is one."""

    def __init__(self, name: str, text: str, source: str | None = None) -> None:
        self.name = printable(name)
        line_ends = re.finditer(r"\r\n|[\r\n]", source or text)
        self._lines = [0, *(found.end() for found in line_ends)]
        # Taking the markup out leaves the words in their order.
        shared = shared_units(text, source, find_words) if source else ()
        self._words = [(plain.start, marked.start) for plain, marked in shared]

    def __call__(self, offset: int) -> str:
        if self._words:
            offset = self._words[min(bisect_left(self._words, (offset,)), len(self._words) - 1)][1]
        line = bisect_right(self._lines, offset)
        return f"{self.name}:{line}:{offset - self._lines[line - 1] + 1}"


def _one_line(text: str) -> str:
    return printable(re.sub(r"\s+", " ", text))


def flag_lines(position: Positions, review: Review, least: Level = "note") -> Iterator[str]:
    for point in open_points(review, least):
        said = f"{point.level} {point.kind}: {point.advice} [{point.source}]"
        yield f"{position(point.span.start)}: {_one_line(said)}"


def print_review(
    console: Console, position: Positions, review: Review, least: Level = "query"
) -> None:
    view, sourcing = view_of(review), sources_view(review)
    notes = view.detail and view.detail + " See them with --min-level note." * (least != "note")
    summary = " ".join(filter(None, [view.verdict, notes]))
    console.print(Text.assemble((f"{position.name}: {view.headline}.", "bold"), " ", summary))
    for warning in view.warnings:
        console.print(Text(f"Warning: {_one_line(warning)}", "yellow"))
    sentences = review.report.sentences

    def home(point: Point) -> tuple[Level, Sentence]:
        after = bisect_right(sentences, point.span.start, key=attrgetter("start"))
        return point.level, sentences[max(after - 1, 0)]

    for (level, sentence), points in groupby(open_points(review, least), home):
        console.print(Text(f"\n{position(sentence.start)} {level}", "dim"), soft_wrap=True)
        console.print(_indented(Text("\n").join(_lines(review, sentence, list(points)))))
    if sourcing.sources:
        console.print(Text.assemble(("\nWho speaks:", "bold"), " ", sourcing.summary))
    for source in sourcing.sources:
        said = source.line(f"at {position(source.statements[0].start)}")
        console.print(_indented(Text(f"- {_one_line(said)}")))
    console.print(Text(f"\n{_one_line(view.credit)} {CAUTION}", "dim"))


def _lines(review: Review, sentence: Sentence, points: list[Point]) -> Iterator[Text]:
    looks = {point.span: "bold underline" for point in points}
    yield Text.assemble(
        *((_one_line(r), looks.get(f.span, "") if f else "") for r, f in runs(sentence))
    )
    for point in points:
        if point.kind != WHOLE_SENTENCE:
            said = point.advice + f" ({point.source}.)" * point.is_rule
            yield Text(f"- {_one_line(said)}", _COLOURS[point.level])
    if review.status(sentence) in ("flagged", "marked"):
        yield Text(_one_line(describe(review, sentence)), "dim")


def _indented(text: Text) -> Padding:
    return Padding(text, (0, 0, 0, 2), expand=False)
