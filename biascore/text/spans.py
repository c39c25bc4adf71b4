"""Stretches of a text, by Python character offsets."""

from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int
