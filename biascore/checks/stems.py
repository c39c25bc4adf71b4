"""Comparing wordings, whatever their tense or number."""

from collections.abc import Iterable

from biascore.fixes.inflection import stem
from biascore.fixes.words import kind_of
from biascore.text.tokens import Token


def stems(tokens: Iterable[Token]) -> set[str]:
    """Those of the words that carry meaning."""
    parts = (part for token in tokens if token.is_word for part in token.norm.split("-"))
    return {stem(part)[:6] for part in parts if kind_of(part).isupper() or part[:1].isdigit()}
