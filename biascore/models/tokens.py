"""Text to token ids with character offsets, in windows and batches that a model can take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tokenizers import Regex, Tokenizer, normalizers

from biascore.text.spans import Span

LONGEST_WHOLE = 192
# Much shorter than a model's limit: in a long window, one loaded clause is drowned out.
WINDOW = 64
BATCH_TOKENS = 1024

T = TypeVar("T")


@dataclass(frozen=True)
class Tokens:
    ids: tuple[int, ...]
    spans: tuple[Span | None, ...]  # None for a special token

    def __len__(self) -> int:
        return len(self.ids)


class TextTokenizer:
    """A private copy of a tokenizer whose settings never change, so threads can share it."""

    def __init__(self, definition: str, *, limit: int, plain_quotes: bool = False) -> None:
        """`definition` is the tokenizer's JSON, which takes far less memory than a spare copy."""
        self.limit = limit
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # A typed "</s>" is text.
        # Line wraps and invisible characters are layout, and must not move a score.
        swaps = {r"[\x{00ad}\x{200b}\x{2060}\x{feff}]": "", r"\s\s+|[^\S ]": " "}
        if plain_quotes:
            swaps |= {"[“”]": '"', "[‘’]": "'"}
        steps = [normalizers.Replace(Regex(old), new) for old, new in swaps.items()]
        own = [self._tokenizer.normalizer] if self._tokenizer.normalizer else []
        self._tokenizer.normalizer = normalizers.Sequence([*steps, normalizers.Strip(), *own])

    def encode(self, text: str) -> Tokens:
        # Half an emoji, as a bad paste leaves it, becomes one "?" and so keeps the offsets.
        encoding = self._tokenizer.encode(text.encode("utf-8", "replace").decode())
        spans = zip(encoding.offsets, encoding.special_tokens_mask, strict=True)
        return Tokens(
            tuple(encoding.ids), tuple(None if special else Span(*at) for at, special in spans)
        )

    def piece(self, token_id: int) -> str:
        return self._tokenizer.id_to_token(token_id) or ""

    def windows(self, text: str) -> list[Tokens]:
        """The text whole or, when it is over-long, in half-overlapping windows."""
        tokens = self.encode(text)
        if len(tokens) <= min(LONGEST_WHOLE, self.limit):
            return [tokens]
        inner = [index for index, span in enumerate(tokens.spans) if span is not None]
        opening, closing = range(inner[0]), range(inner[-1] + 1, len(tokens))
        size = min(WINDOW, self.limit) - len(opening) - len(closing)
        starts = [*range(0, len(inner) - size, max(1, size // 2)), len(inner) - size]
        picks = ([*opening, *inner[start : start + size], *closing] for start in starts)
        return [
            Tokens(tuple(tokens.ids[i] for i in pick), tuple(tokens.spans[i] for i in pick))
            for pick in picks
        ]


def map_by_length(
    run: Callable[[list[Tokens]], Sequence[T]], inputs: Sequence[Tokens], budget: int = BATCH_TOKENS
) -> list[T]:
    """`run` over batches of like length, within `budget` tokens once padded, in `inputs`' order."""
    batches: list[list[int]] = []
    for index in sorted(range(len(inputs)), key=lambda index: len(inputs[index])):
        if not batches or (len(batches[-1]) + 1) * len(inputs[index]) > budget:
            batches.append([])
        batches[-1].append(index)
    results: dict[int, T] = {}
    for batch in batches:
        results.update(zip(batch, run([inputs[index] for index in batch]), strict=True))
    return [results[index] for index in range(len(inputs))]
