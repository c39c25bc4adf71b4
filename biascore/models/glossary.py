"""What has taken each phrase's place, and the swaps that this proposes for one finding."""

import gzip
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import log1p
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from biascore.text.spans import Span
from biascore.text.tokens import Token

GLOSSARY_FILE = "glossary.tsv.gz"
NO_SWAP = "-"
LONGEST_PHRASE = 5  # A longer run of words is a clause, which the writer must recast.
# How many tokens a swap adds on each side of the finding, or leaves alone if negative.
_REACHES = ((0, 0), (1, 0), (0, 1), (0, 2), (-1, 0), (0, -1))
EVIDENCE = len(_REACHES) + 14


class Entry(NamedTuple):
    replacement: str  # empty for a deletion, and `NO_SWAP` where none would do
    labelled: int = 0  # how many labels made this very swap
    inferred: int = 0  # and how many made it in another tense or number
    written: int = 0  # its place in a written entry, from 1, or else 0
    sound: int = 0  # how often it was judged sound where a labeller chose otherwise
    unsound: int = 0


class Proposal(NamedTuple):
    first: int  # The replacement is for the tokens [first:end].
    end: int
    span: Span
    replacement: str
    evidence: tuple[float, ...]


class Glossary:
    """Sorted lines of a phrase and an entry, searched in place so that the file opens at once."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines

    @classmethod
    def read(cls, folder: Path) -> "Glossary":
        return cls(gzip.decompress((folder / GLOSSARY_FILE).read_bytes()).decode().split("\n"))

    def entries(self, tokens: Sequence[Token]) -> list[Entry]:
        key = " ".join(token.norm for token in tokens)
        lines = self.lines[
            bisect_left(self.lines, key + "\t") : bisect_left(self.lines, key + "\n")
        ]
        rows = (line.split("\t") for line in lines)
        return [Entry(replacement, *map(int, counts)) for _, replacement, *counts in rows]

    def propose(self, tokens: Sequence[Token], phrase: Span) -> Iterator[Proposal]:
        """For a sentence's phrase, for it with a neighbour, and for a part of it."""
        first, end = (bisect_left(tokens, offset, key=attrgetter("start")) for offset in phrase)
        own = self.entries(tokens[first:end])
        for left, right in _REACHES[: 4 if any(entry.written for entry in own) else None]:
            start, stop = first - left, end + right
            if not 0 <= start < stop <= min(len(tokens), start + LONGEST_PHRASE):
                continue
            if not (tokens[start].is_word and tokens[stop - 1].is_word):
                continue  # Marks are for the repairs to mend.
            kept = [*tokens[first:start], *tokens[stop:end]]
            if kept and any(entry.written for entry in self.entries(kept)):
                continue  # A loaded word would stay behind.
            rivals = self.entries(tokens[start:stop]) if left or right else own
            offered = [entry for entry in rivals if entry.replacement != NO_SWAP]
            unlisted = all(entry.replacement and not entry.written for entry in rivals)
            if unlisted and left == 0 and right <= 0:
                offered.append(Entry(""))  # Even an unknown phrase may go, or its opening words.
            reach = [(left, right) == one for one in _REACHES]
            span = Span(tokens[start].start, tokens[stop - 1].end)
            for entry in offered:
                evidence = *reach, *_evidence(entry, rivals)
                yield Proposal(start, stop, span, entry.replacement, evidence)


def _evidence(entry: Entry, rivals: Sequence[Entry]) -> tuple[float, ...]:
    labelled = sum(rival.labelled for rival in rivals)
    refusals = sum(sum(rival[1:4]) for rival in rivals if rival.replacement == NO_SWAP)
    counts = entry.labelled, entry.inferred, labelled, refusals, entry.sound, entry.unsound
    shares = entry.labelled / (labelled + 1), min(1, refusals / (labelled + 1))
    doubt = entry.unsound / (entry.unsound + entry.sound + entry.labelled + 1)
    places = (entry.written == place for place in (1, 2, 3))
    listed = any(rival.written for rival in rivals)
    return (
        *(log1p(count) / 2 for count in counts),
        *shares,
        doubt,
        *places,
        listed,
        not entry.replacement,
    )
