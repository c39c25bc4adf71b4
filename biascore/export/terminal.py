"""A review for a terminal: readable, or one `file:line:column` line for each finding."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from biascore.errors import printable
from biascore.export.sources import sources_view
from biascore.export.view import CAUTION, FindingView, SentenceView, describe, view_of
from biascore.review import Review
from biascore.text.changes import shared_units
from biascore.text.tokens import find_words


class Positions:
    """An offset in the text as `file:line:column`, in the marked-up `source` if there is one."""

    def __init__(self, name: str, text: str, source: str | None = None) -> None:
        self.name = printable(name)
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
    shared = shared_units(text, source, find_words)
    return [(plain.start, marked.start) for plain, marked in shared]


def _one_line(text: str) -> str:
    return printable(re.sub(r"\s+", " ", text))


def _open_findings(sentence: SentenceView) -> list[FindingView]:
    return [finding for finding in sentence.findings if finding.status == "open"]


def flag_lines(position: Positions, review: Review) -> Iterator[str]:
    """A sentence has a line of its own only where no finding accounts for its flag."""
    for sentence in view_of(review).sentences:
        if sentence.is_open and sentence.stands_alone:
            said = f"{describe(sentence)} [{review.report.detector}]"
            yield f"{position(sentence.start)}: {_one_line(said)}"
        for finding in _open_findings(sentence):
            level = "quoted" if finding.quoted else "clear" if finding.clear else "mild"
            said = f"{level} {finding.reason}: {finding.advice} [{finding.source}]"
            yield f"{position(finding.start)}: {_one_line(said)}"


def _print_sources(console: Console, position: Positions, review: Review) -> None:
    view = sources_view(review)
    if view.sources:
        console.print(Text.assemble(("\nWho speaks:", "bold"), " ", view.summary))
    for source in view.sources:
        console.print(Padding(Text(f"- {_one_line(source.line)}"), (0, 0, 0, 2), expand=False))
    for question in view.open_questions:
        console.print(Text(f"\n{position(question.evidence[0].start)}", "dim"), soft_wrap=True)
        asked = Text(_one_line(question.message), "dark_orange")
        console.print(Padding(asked, (0, 0, 0, 2), expand=False))


def print_review(console: Console, position: Positions, review: Review) -> None:
    view = view_of(review)
    summary = " ".join(filter(None, [view.detail, view.verdict]))
    console.print(Text.assemble((f"{position.name}: {view.headline}.", "bold"), " ", summary))
    for warning in view.warnings:
        console.print(Text(f"Warning: {_one_line(warning)}", "yellow"))
    for sentence in view.sentences:
        findings = _open_findings(sentence)
        if not findings and not sentence.is_open:
            continue
        starts = {finding.start for finding in findings}
        runs = (
            (_one_line(run.text), ("bold underline" if run.finding in starts else ""))
            for run in sentence.runs
        )
        lines = [Text.assemble(*runs)]
        for finding in findings:
            said = finding.advice + (f" ({finding.source}.)" if finding.is_rule else "")
            lines.append(Text(f"- {_one_line(said)}", "blue" if finding.quoted else "dark_orange"))
        if sentence.is_open:
            lines.append(Text(_one_line(describe(sentence)), "dim"))
        console.print(Text(f"\n{position(sentence.start)}", "dim"), soft_wrap=True)
        console.print(Padding(Text("\n").join(lines), (0, 0, 0, 2), expand=False))
    _print_sources(console, position, review)
    console.print(Text(f"\n{_one_line(view.credit)} {CAUTION}", "dim"))
