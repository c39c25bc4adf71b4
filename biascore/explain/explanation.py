"""What every explanation shares: it takes one sentence or many, and scores their words."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from html import escape
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from biascore.analyzer import Analyzer, check_texts
from biascore.errors import InputError
from biascore.models.registry import AnyDetector
from biascore.models.tokens import Tokens
from biascore.report import notebook
from biascore.text.spans import Span
from biascore.text.tokens import find_words, tokenize

MAX_TOKENS = 128
_MAX_CHARACTERS = 2_000
# Special tokens lie outside the text: before it, and after it.
BEFORE, AFTER = Span(-2, -1), Span(_MAX_CHARACTERS + 1, _MAX_CHARACTERS + 2)


@dataclass(frozen=True)
class Units:
    """The columns of a view: words, or pieces of words, with or without the special tokens."""

    labels: tuple[str, ...]
    spans: tuple[Span, ...]

    @classmethod
    def at(cls, text: str, spans: list[Span]) -> "Units":
        return cls(tuple(text[start:end] for start, end in spans), tuple(spans))

    def shares(self, tokens: Tokens) -> np.ndarray:
        """(units, tokens): how much of each token lies in each unit, by characters."""
        spans = [span or (AFTER if index else BEFORE) for index, span in enumerate(tokens.spans)]
        (starts, ends), (lows, highs) = np.array(spans).T, np.array(self.spans).T[..., None]
        overlap = (np.minimum(ends, highs) - np.maximum(starts, lows)).clip(0)
        return overlap / overlap.sum(0).clip(1)


@dataclass(frozen=True, eq=False)
class Explanation(ABC):
    measure: ClassVar[str]
    model: str
    text: str
    probability: float
    threshold: float

    @abstractmethod
    def strip(self, units: Units) -> np.ndarray:
        """A score for each unit."""

    @property
    def biased(self) -> bool:
        return self.probability >= self.threshold

    @property
    def verdict(self) -> str:
        return f"{'biased' if self.biased else 'not biased'}, probability {self.probability:.3f}"

    def to_frame(self) -> pd.DataFrame:
        """A row for each word and punctuation mark."""
        units = Units.at(self.text, [token.span for token in tokenize(self.text)])
        rows = pd.DataFrame(units.spans).assign(word=units.labels, score=self.strip(units))
        return rows[["word", "start", "end", "score"]]

    def __repr__(self) -> str:
        text = self.text if len(self.text) <= 60 else f"{self.text[:59]}…"
        return f"<{type(self).__name__} of {self.model} on {text!r}: {self.verdict}>"

    def _repr_html_(self) -> str:
        """Words alone are shaded, since a full stop can draw enough to leave the rest blank."""
        words = Units.at(self.text, find_words(self.text))
        scores, parts = self.strip(words), []
        top = np.abs(scores).max() or 1.0
        for word, span, score in zip(words.labels, words.spans, scores, strict=True):
            colour = f"{'#e2761b' if score > 0 else '#4a8fd6'}{round(170 * abs(score) / top):02x}"
            parts.append((span, notebook.tinted(escape(word), colour, f"{score:.4f}")))
        signs = " Orange pushes toward biased, and blue away." * bool(scores.min() < 0)
        note = f"{self.model}: {self.verdict}. Shading: {self.measure}, up to {top:.3f}.{signs}"
        return notebook.cell(notebook.spliced(self.text, parts), [note])


def check_sentence(text: str) -> None:
    if len(text) > _MAX_CHARACTERS:
        raise InputError(
            f"That is {len(text):,} characters. Attention takes one sentence of up to "
            f"{MAX_TOKENS} tokens (about 90 words). Shorten it."
        )
    if not find_words(text):
        raise InputError("There are no words to look at. Give a sentence.")


def encode(model: AnyDetector, text: str) -> Tokens:
    check_sentence(text)
    tokens, limit = model.tokenizer.encode(text), min(MAX_TOKENS, model.tokenizer.limit)
    if len(tokens) > limit:
        raise InputError(
            f"That is {len(tokens)} tokens for {model.name}, and attention takes up to {limit}. "
            "Shorten the sentence."
        )
    # A token that is only a space belongs to the word after it.
    spans = (
        Span(at.end, at.end + 1) if at and not text[at.start : at.end].strip() else at
        for at in tokens.spans
    )
    return Tokens(tokens.ids, tuple(spans))


def one_or_many(explain: Callable[..., list[Any]]) -> Callable[..., Any]:
    """Lets a function of a model and a list take an analyzer too, and a lone sentence."""

    @wraps(explain)
    def run(model: Any, texts: Any, **options: int) -> Any:
        model = model.detector if isinstance(model, Analyzer) else model
        if not hasattr(model, "attention"):
            raise InputError("Give a model first, such as biascore.load(), and then the sentences.")
        is_one = isinstance(texts, str)
        listed = check_texts([texts] if is_one else texts, explain.__name__)
        for index, text in enumerate(listed):
            try:
                encode(model, text)
            except InputError as error:
                raise (error if is_one else InputError(f"Item {index}: {error}")) from None
        found = explain(model, listed, **options)
        return found[0] if is_one else found

    return run
