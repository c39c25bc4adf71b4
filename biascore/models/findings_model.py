"""The default kind of model: one pass gives findings, their fixes, roles, the verdict and type."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F

from biascore.errors import ModelError
from biascore.models import tagger
from biascore.models.adapter import reading_weights
from biascore.models.devices import pick_device
from biascore.models.encoder import Encoder, OnAttention, Packing
from biascore.models.encoder_files import load_encoder
from biascore.models.fix_head import FIX_HEAD_FILE, FixHead, describe, sites_of, taps
from biascore.models.glossary import Glossary, Proposal
from biascore.models.manifest import FindingsHead, read_manifest
from biascore.models.model import PackedModel
from biascore.models.reading import Phrase, Reading, Swap, clear_types, clearest
from biascore.models.tokens import Tokens
from biascore.report import BiasType
from biascore.report.reasons import REASONS


class Window(NamedTuple):
    tokens: Tokens
    outputs: np.ndarray  # (tokens, labels), as probabilities
    states: Tensor  # (tokens, any width), for the fix head
    probability: float
    verdict: float  # the verdict's own probability, before calibration
    types: list[float]


class Fixer(NamedTuple):
    glossary: Glossary
    head: FixHead


class FindingsModel(PackedModel):
    def __init__(
        self, name: str, encoder: Encoder, head: FindingsHead, threshold: float, fixer: Fixer | None
    ) -> None:
        super().__init__(name, encoder, plain_quotes=True)
        self.threshold, self._head, self._fixer = threshold, head, fixer
        self.finding_threshold, self._half = head.threshold, False
        self.columns = tagger.Columns(encoder.labels)
        if not self.columns.reasons or not set(self.columns.reasons) <= REASONS.keys():
            raise ModelError(f"{name} does not name reasons that biascore knows. Restore it.")

    @classmethod
    def from_pretrained(cls, name: str, source: str, device: str = "auto") -> "FindingsModel":
        folder, fixer = Path(source), None
        manifest = read_manifest(folder)
        assert manifest.findings
        encoder = load_encoder(source, None, pick_device(device), ("bert", "roberta"))
        if (folder / FIX_HEAD_FILE).exists():
            with reading_weights(folder):
                fixer = Fixer(Glossary.read(folder), FixHead(encoder.width).eval())
                fixer.head.load_state_dict(load_file(folder / FIX_HEAD_FILE))
            fixer.head.narrow.to(encoder.device)
        return cls(name, encoder, manifest.findings, manifest.threshold, fixer)

    @property
    def finds_roles(self) -> bool:
        return self.columns.role_slice.start < self.columns.role_slice.stop

    def read(
        self, texts: Sequence[str], marked: Sequence[Sequence[Phrase]] | None = None
    ) -> list[Reading]:
        """`marked` are another model's phrases, to be given swaps in place of this one's."""
        windows = self.windows(texts, self._fixer.head.narrow if self._fixer else None)
        tagged = list(map(self.align, texts, windows))
        if marked is None:
            marked = list(map(partial(tagger.find_phrases, columns=self.columns), texts, tagged))
        if self._fixer:
            marked = self._with_swaps(self._fixer, marked, tagged, windows)
        return [
            Reading(
                max(window.probability for window in group),  # as biased as its worst window
                types=self._types(group),
                phrases=tuple(phrases),
                roles=tagger.find_roles(one, self.columns),
            )
            for group, one, phrases in zip(windows, tagged, marked, strict=True)
        ]

    def classify(self, texts: Sequence[str]) -> list[tuple[BiasType, ...]]:
        return list(map(self._types, self.windows(texts)))

    def windows(
        self, texts: Sequence[str], narrow: Callable[[Tensor], Tensor] | None = None
    ) -> list[list[Window]]:
        """`narrow` makes what is kept of the states, which by default is nothing."""
        return self._over(texts, partial(self._read, narrow or (lambda states: states[:, :0])))

    def align(self, text: str, windows: Sequence[Window]) -> tagger.Tagged:
        return tagger.align(text, [window[:2] for window in windows], self.columns)

    def _outputs(self, hidden: Tensor, packing: Packing) -> tuple[Tensor, Tensor, tagger.Pooled]:
        """The logits of the tokens, the calibrated ones of the sentences, and the pooled ones."""
        weights, head = self.encoder.weights, self._head
        logits = F.linear(hidden, weights["classifier.weight"], weights["classifier.bias"])
        pooled = tagger.pool(logits, packing, self.columns)
        sentences = head.verdict * pooled.verdict + head.strongest * pooled.strongest + head.shift
        return logits, sentences, pooled

    def _sentence_logits(
        self, hidden: Tensor, packing: Packing, on_attention: OnAttention = None
    ) -> Tensor:
        layers = range(self.encoder.depth)
        hidden = self.encoder.run(hidden, packing, layers, on_attention=on_attention)
        return self._outputs(hidden, packing)[1]

    def _read(self, narrow: Callable[[Tensor], Tensor], batch: list[Tokens]) -> list[Window]:
        (hidden, packing), tapped = self.encoder.embed(batch), []
        for start, stop in pairwise((0, *taps(self.encoder))):
            tapped.append(hidden := self.encoder.run(hidden, packing, range(start, stop)))
        logits, sentences, pooled = self._outputs(hidden, packing)
        outputs = logits.sigmoid()
        for choice in (self.columns.reason_slice, self.columns.role_slice):
            outputs[:, choice] = logits[:, choice].softmax(1)
        by_sentence = (part.numpy() for part in outputs.cpu().split(packing.lengths))
        states = narrow(torch.cat(tapped, 1)).cpu().clone().split(packing.lengths)
        whole = sentences.sigmoid(), pooled.verdict.sigmoid(), pooled.types.softmax(1)
        return list(map(Window, batch, by_sentence, states, *(part.tolist() for part in whole)))

    def _types(self, windows: list[Window]) -> tuple[BiasType, ...]:
        return clearest([clear_types(self.columns.types, window.types) for window in windows])

    @torch.no_grad()
    def _with_swaps(
        self,
        fixer: Fixer,
        marked: Sequence[Sequence[Phrase]],
        tagged: list[tagger.Tagged],
        windows: list[list[Window]],
    ) -> Sequence[Sequence[Phrase]]:
        """The head scores every proposal of the batch at once."""
        proposed = [
            {phrase: list(fixer.glossary.propose(one.tokens, phrase.span)) for phrase in phrases}
            for one, phrases in zip(tagged, marked, strict=True)
        ]
        by_text = [[one for some in by_phrase.values() for one in some] for by_phrase in proposed]
        if not any(by_text):
            return marked
        sites = [
            sites_of(token_states(one, group), proposals)
            for one, group, proposals in zip(tagged, windows, by_text, strict=True)
            if proposals
        ]
        about = describe(self.encoder, [one for proposals in by_text for one in proposals])
        chances = iter(fixer.head(torch.cat(sites), *about).sigmoid().tolist())

        def scored(proposal: Proposal) -> Swap:
            chosen, otherwise = next(chances)
            sound = chosen + (1 - chosen) * otherwise
            return Swap(proposal.span, proposal.replacement, chosen, sound)

        return [
            [phrase._replace(swaps=tuple(map(scored, some))) for phrase, some in by_phrase.items()]
            for by_phrase in proposed
        ]


def token_states(tagged: tagger.Tagged, windows: Sequence[Window]) -> Tensor:
    return torch.cat([window.states for window in windows])[tagged.firsts]
