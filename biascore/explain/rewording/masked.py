"""What the base's own masked-word head says about a gap in a sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from biascore.errors import ModelError
from biascore.models.encoder import Encoder
from biascore.models.tokens import Tokens, map_by_length

CONTEXT_TOKENS = 12  # on each side of the gap
_PLAIN_WORD = re.compile(r"Ġ[a-z]+")


@dataclass(frozen=True)
class Gap:
    before: str
    word: str
    after: str

    @classmethod
    def at(cls, text: str, start: int, end: int) -> "Gap":
        return cls(text[:start], text[start:end], text[end:])


@dataclass(frozen=True)
class Guess:
    """Arrays run over `MaskedWords.words`."""

    fit: NDArray  # log probability of each word in the gap
    likeness: NDArray  # cosine between each word and the one taken out
    own_fit: float  # log probability of the first piece of the word taken out


class MaskedWords:
    def __init__(self, encoder: Encoder) -> None:
        if "lm_head.bias" not in encoder.weights:
            raise ModelError("The base model has no masked-word head. Use roberta-base.")
        self._encoder, self._tokenizer = encoder, encoder.tokenizer(plain_quotes=True)
        self._table = encoder.weights["embeddings.word_embeddings.weight"]  # (V, D)
        pieces = [self._tokenizer.piece(index) or "" for index in range(len(self._table))]
        self._mask = pieces.index("<mask>")
        self._ids = [index for index, piece in enumerate(pieces) if _PLAIN_WORD.fullmatch(piece)]
        self.words = [pieces[index][1:] for index in self._ids]
        self.index = {word: index for index, word in enumerate(self.words)}
        # All embeddings share one large direction, which would swamp their cosines.
        self._centre = self._table.mean(0)
        self._lengths = torch.cdist(
            self._table, self._centre[None], compute_mode="donot_use_mm_for_euclid_dist"
        )[self._ids, 0]

    def guess(self, gaps: Sequence[Gap], states: Tensor | None = None) -> list[Guess]:
        """`states`, kept from an earlier call of `states()`, saves running the encoder."""
        if not gaps:
            return []
        weights = self._encoder.weights
        hidden = self.states(gaps) if states is None else states.to(self._table.device)
        hidden = F.gelu(self._encoder.linear(hidden, "lm_head.dense"))
        hidden = self._encoder.norm(hidden, "lm_head.layer_norm")
        own = [self._pieces(gap.word.lower()) for gap in gaps]
        vectors = torch.stack([self._table[list(ids)].mean(0) for ids in own])
        vectors = F.normalize(vectors - self._centre)
        logits, products = F.linear(torch.cat([hidden, vectors]), self._table).chunk(2)
        fit = (logits + weights["lm_head.bias"]).log_softmax(1).cpu()
        likeness = (products[:, self._ids] - (vectors @ self._centre)[:, None]) / self._lengths
        fits, cosines = fit[:, self._ids].numpy(), np.asarray(likeness.cpu())
        firsts = [self._pieces(gap.word, spaced=gap.before[-1:].isspace())[0] for gap in gaps]
        return [
            Guess(fits[row], cosines[row], fit[row, first].item())
            for row, first in enumerate(firsts)
        ]

    @torch.no_grad()
    def states(self, gaps: Sequence[Gap]) -> Tensor:
        """The last layer's output at each gap, (gaps, D)."""
        return torch.stack(map_by_length(self._states, [self._masked(gap) for gap in gaps]))

    def _states(self, batch: list[Tokens]) -> list[Tensor]:
        hidden, packing = self._encoder.embed(batch)
        places = [tokens.ids.index(self._mask) for tokens in batch]
        hidden = self._encoder.run(hidden, packing, range(self._encoder.depth))
        return list(hidden[packing.firsts + packing.firsts.new_tensor(places)])

    def _masked(self, gap: Gap) -> Tokens:
        opening, *before, closing = self._tokenizer.encode(gap.before).ids
        after = self._pieces(gap.after, spaced=gap.after[:1].isspace())
        # The tokenizer treats a typed "<mask>" as text, so this is the only one.
        ids = (opening, *before[-CONTEXT_TOKENS:], self._mask, *after[:CONTEXT_TOKENS], closing)
        return Tokens(ids, (None,) * len(ids))

    def _pieces(self, text: str, *, spaced: bool = True) -> tuple[int, ...]:
        if not spaced:
            return self._tokenizer.encode(text).ids[1:-1]
        # The tokenizer strips a leading space, so a throwaway word goes first.
        return self._tokenizer.encode(f"a {text}").ids[2:-1]
