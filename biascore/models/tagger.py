"""The outputs of a findings model, which is a token classifier, and how they become findings.

Every output is a column of one linear map over the tokens. A sentence's verdict is the mean of
its column, and each type is its column's maximum, so that one mention of a group is enough.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from torch import Tensor

from biascore.models.encoder import Packing
from biascore.models.reading import Phrase, Role
from biascore.models.tokens import Tokens
from biascore.report.bias_types import TYPE_LABELS
from biascore.report.reasons import REASONS
from biascore.text.spans import Span
from biascore.text.tokens import Token, tokenize

FINDING, CLEAR, CONTINUES, VERDICT = range(4)
LOWEST_SCORE = 0.05  # Weaker phrases are dropped, since no sensitivity would show them.
ROLES = ("none", "source", "cue", "content")
_JOINS = 0.5  # A neighbour joins a phrase with this share of the phrase's best score.
_DANGLING = frozenset(("and", "or", "but", "a", "an", "the", "his", "her", "its", "their"))


class Columns:
    """Where a model keeps its reasons and types, read from the names of its labels."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = list(labels)
        self.reasons = [name.removeprefix("reason:") for name in labels if "reason:" in name]
        self.types = [name.removeprefix("type:") for name in labels if "type:" in name]
        self.reason_slice = slice(VERDICT + 1, VERDICT + 1 + len(self.reasons))
        self.type_slice = slice(self.reason_slice.stop, self.reason_slice.stop + len(self.types))
        self.role_slice = slice(self.type_slice.stop, len(labels))  # empty in an older model

    @classmethod
    def new(cls, *, roles: bool) -> "Columns":
        named = [*(f"reason:{name}" for name in REASONS), *(f"type:{t}" for t in TYPE_LABELS)]
        named += [f"role:{name}" for name in ROLES if roles]
        return cls(["finding", "clear", "continues", "verdict", *named])


class Pooled(NamedTuple):
    verdict: Tensor  # (B,)
    strongest: Tensor  # (B,), the highest logit that a token is in a finding
    types: Tensor  # (B, types)


def pool(logits: Tensor, packing: Packing, columns: Columns) -> Pooled:
    """From each token's logits, (T, labels)."""
    highest = packing.pad(logits).amax(1)  # The filler repeats a sentence's own first token.
    verdict = packing.mean(logits[:, VERDICT, None])[:, 0]
    return Pooled(verdict, highest[:, FINDING], highest[:, columns.type_slice])


class Tagged(NamedTuple):
    """A sentence's own tokens, with the outputs of the word pieces in them."""

    tokens: list[Token]
    chances: np.ndarray  # (tokens, labels)
    firsts: list[int]  # each token's first piece, counted through all windows, or -1


def align(text: str, windows: Sequence[tuple[Tokens, np.ndarray]], columns: Columns) -> Tagged:
    """A token takes its strongest piece's outputs, but `continues` and its role from the first."""
    tokens = tokenize(text)
    # The row of zeros is for a token that has no piece.
    rows = np.concatenate([*(rows for _, rows in windows), np.zeros((1, len(columns.labels)))])
    scores, ends = rows[:, FINDING].tolist(), [token.end for token in tokens]
    firsts, strongest = [-1] * len(tokens), [-1] * len(tokens)
    for row, span in enumerate(span for pieces, _ in windows for span in pieces.spans):
        if span and (at := bisect_right(ends, span.start)) < len(tokens):
            if firsts[at] < 0:
                firsts[at] = row
            if scores[row] >= scores[strongest[at]]:
                strongest[at] = row
    chances = rows[strongest]
    for column in (CONTINUES, columns.role_slice):
        chances[:, column] = rows[firsts, column]
    return Tagged(tokens, chances, firsts)


def find_roles(tagged: Tagged, columns: Columns) -> tuple[Role, ...]:
    chances, tokens, roles = tagged.chances[:, columns.role_slice], tagged.tokens, []
    if chances.size:
        kinds, scores = chances.argmax(1).tolist(), chances.max(1).tolist()
        for kind, group in groupby(range(len(tokens)), kinds.__getitem__):
            if kind and (run := list(group)):
                span = Span(tokens[run[0]].start, tokens[run[-1]].end)
                roles.append(Role(span, ROLES[kind], sum(scores[at] for at in run) / len(run)))
    return tuple(roles)


def find_phrases(text: str, tagged: Tagged, columns: Columns) -> tuple[Phrase, ...]:
    """Phrases grow from their strongest word, so their extent depends on no threshold."""
    kept = [at for at, token in enumerate(tagged.tokens) if token.is_word]
    words, chances = [tagged.tokens[at] for at in kept], tagged.chances[kept]
    scores, continues = chances[:, FINDING].tolist(), (chances[:, CONTINUES] >= 0.5).tolist()
    free = [True] * len(words)

    def joins(word: int, later: int, peak: int) -> bool:
        """Whether `word` belongs with the peak, across the gap that ends at `later`."""
        if not 0 <= word < len(words) or not free[word]:
            return False
        return scores[word] >= _JOINS * scores[peak] and continues[later]

    phrases: list[Phrase] = []
    edges: set[int] = set()  # A phrase begins or ends just before each of these words.
    for peak in sorted(range(len(words)), key=scores.__getitem__, reverse=True):
        if phrases and scores[peak] < LOWEST_SCORE:
            break
        if not free[peak]:
            continue
        first, end = peak, peak + 1
        while joins(first - 1, first, peak):
            first -= 1
        while joins(end, end, peak):
            end += 1
        free[first:end] = [False] * (end - first)
        # The fading edge of a stronger phrase is not a phrase of its own.
        fades = any(edge in edges and continues[edge] for edge in (first, end))
        edges.update((first, end))
        if fades:
            continue
        weights = chances[first:end, FINDING] + 1e-9
        mean = weights @ chances[first:end] / weights.sum()
        reason = columns.reasons[int(mean[columns.reason_slice].argmax())]
        while end - 1 > first and words[end - 1].text in _DANGLING:
            end -= 1
        span = Span(words[first].start, words[end - 1].end)
        phrases.append(Phrase(span, reason, scores[peak], bool(mean[CLEAR] >= 0.5)))
    phrases.sort()
    speakers = [one for one, after in pairwise(phrases) if _is_speaker(text, one, after)]
    return tuple(phrase for phrase in phrases if phrase not in speakers)


def _is_speaker(text: str, phrase: Phrase, after: Phrase) -> bool:
    """The model ignores capitals, so it can take a rare name for part of the verb that follows."""
    if not phrase.reason == after.reason == "attribution":
        return False
    adjoins = text[phrase.span.end : after.span.start].isspace()
    return adjoins and text[slice(*phrase.span)].istitle() and text[after.span.start].islower()
