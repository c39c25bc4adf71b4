"""What a collection is made of, whether it came as documents or as a table."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Article:
    number: int  # From 1, in the order of the input.
    cells: dict[str, str]
    where: str  # The row or file, as the user knows it.
    problem: str = ""


@dataclass(frozen=True)
class Source:
    name: str
    columns: list[str]
    text_column: str
    articles: Callable[[], Iterator[Article]]
    count: int
    fingerprint: str  # Changes when the input does.
    notes: tuple[str, ...] = ()


def legible(text: str) -> str:
    """A byte of a file's name that is not UTF-8 is spelled out, so that tables can hold it."""
    return text.encode("utf-8", sys.getfilesystemencodeerrors()).decode("utf-8", "backslashreplace")
