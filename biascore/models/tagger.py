"""The outputs of a findings model, which is a token classifier, and how they become findings.

Every output is a column of one linear map over the tokens. A sentence's verdict is the mean of
its column, and each type is its column's maximum, so that one mention of a group is enough.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from torch import Tensor

from biascore.models.encoder import Packing
from biascore.models.reading import Phrase
from biascore.models.tokens import Tokens
from biascore.report.bias_types import TYPE_LABELS
from biascore.report.reasons import REASONS
from biascore.text.spans import Span, index_at
from biascore.text.tokens import find_words

FINDING, CLEAR, CONTINUES, VERDICT = range(4)
LOWEST_SCORE = 0.05  # Weaker phrases are dropped, since no sensitivity would show them.
_JOINS = 0.5  # A neighbour joins a phrase with this share of the phrase's best score.
_POSSESSIVE = re.compile(r"(?<=\w)['’]s", re.IGNORECASE)
_DANGLING = frozenset(("and", "or", "but", "a", "an", "the", "his", "her", "its", "their"))


class Columns:
    """Where a model keeps its reasons and types, read from the names of its labels."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = list(labels)
        self.reasons = [name.removeprefix("reason:") for name in labels if "reason:" in name]
        self.types = [name.removeprefix("type:") for name in labels if "type:" in name]
        self.reason_slice = slice(VERDICT + 1, VERDICT + 1 + len(self.reasons))
        self.type_slice = slice(self.reason_slice.stop, len(labels))

    @classmethod
    def new(cls) -> "Columns":
        named = [*(f"reason:{name}" for name in REASONS), *(f"type:{t}" for t in TYPE_LABELS)]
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


def find_phrases(
    text: str, windows: Sequence[tuple[Tokens, np.ndarray]], columns: Columns
) -> tuple[Phrase, ...]:
    """Phrases grow from their strongest word, so their extent depends on no threshold."""
    words = [
        Span(word.start, word.end - 2)
        if _POSSESSIVE.search(text, max(word.start, word.end - 2), word.end)
        else word
        for word in find_words(text)
    ]
    chances = _by_word(words, windows)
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
        while end - 1 > first and text[slice(*words[end - 1])] in _DANGLING:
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


def _by_word(words: Sequence[Span], windows: Sequence[tuple[Tokens, np.ndarray]]) -> np.ndarray:
    """Each word takes its strongest piece's outputs, but `continues` from its first piece."""
    outputs = [rows for _, rows in windows]
    # The row of zeros is for a word that has no piece.
    rows = np.concatenate([*outputs, np.zeros((1, outputs[0].shape[1]))])
    scores = rows[:, FINDING].tolist()
    firsts, strongest = [-1] * len(words), [-1] * len(words)
    for row, span in enumerate(span for tokens, _ in windows for span in tokens.spans):
        if span is None or (word := index_at(words, span)) is None:
            continue
        if firsts[word] < 0:
            firsts[word] = row
        if scores[row] >= scores[strongest[word]]:
            strongest[word] = row
    chances = rows[strongest]
    chances[:, CONTINUES] = rows[firsts, CONTINUES]
    return chances
