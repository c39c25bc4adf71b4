"""Sorted lines of tab-separated cells, searched in place so that a large table opens at once."""

import gzip
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from pathlib import Path

from biascore.storage import atomic
from biascore.storage.paths import ASSETS

FOLDER = ASSETS / "fixes"


class SortedTable:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines

    @classmethod
    def of(cls, rows: Iterable[Sequence[object]]) -> "SortedTable":
        return cls(sorted("\t".join(map(str, row)) for row in rows))

    @classmethod
    def read(cls, path: Path) -> "SortedTable":
        return cls(gzip.decompress(path.read_bytes()).decode().split("\n"))

    def write(self, path: Path) -> None:
        with atomic(path) as scratch:
            scratch.write_bytes(gzip.compress("\n".join(self.lines).encode(), mtime=0))

    def rows(self, key: str) -> list[list[str]]:
        """The other cells of each row whose first cell is `key`."""
        first, last = bisect_left(self.lines, key + "\t"), bisect_left(self.lines, key + "\n")
        return [line.split("\t")[1:] for line in self.lines[first:last]]
