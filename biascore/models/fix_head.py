"""The head that ranks and vetoes the glossary's proposals, from the encoder's states round them.

Shapes: N proposals, S tokens of a site, D the encoder's width.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from biascore.models.encoder import Encoder
from biascore.models.glossary import EVIDENCE, Proposal

FIX_HEAD_FILE = "fixes.safetensors"
# Its outputs: whether a labeller would pick a proposal, and if not, whether it is sound anyway.
CHOSEN, SOUND = range(2)
_NARROW, _HIDDEN, _SITE = 64, 256, 7


def taps(encoder: Encoder) -> tuple[int, int, int]:
    """The depths that it reads. The last layer knows slant, and lower ones words and grammar."""
    return 1, max(1, encoder.depth // 2), encoder.depth


def sites_of(states: Tensor, proposals: Sequence[Proposal]) -> Tensor:
    """From a sentence's tokens' states, those at and round each proposal, (N, S, width)."""
    places = [(a - 2, a - 1, a, b - 1, b, b + 1, b + 2) for a, b, *_ in proposals]
    return F.pad(states, (0, 0, 2, 3))[torch.tensor(places, dtype=torch.long).view(-1, _SITE) + 2]


def describe(encoder: Encoder, proposals: Sequence[Proposal]) -> tuple[Tensor, Tensor]:
    """Each replacement's first, last and mean word embeddings, (N, 3 D), and its evidence."""
    tokenizer = encoder.tokenizer(plain_quotes=True)
    words = {"": torch.zeros(3 * encoder.width)}
    for replacement in {proposal.replacement for proposal in proposals} - {""}:
        ids = torch.tensor(tokenizer.encode(replacement).ids[1:-1], device=encoder.device)
        pieces = F.layer_norm(encoder.look_up(ids).cpu(), (encoder.width,))
        words[replacement] = torch.cat([pieces[0], pieces[-1], pieces.mean(0)])
    evidence = torch.tensor([proposal.evidence for proposal in proposals])
    return torch.stack([words[proposal.replacement] for proposal in proposals]), evidence


class FixHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(3 * width, _NARROW, bias=False)
        self.site = nn.Linear(_SITE * _NARROW, 2 * _HIDDEN)
        self.words = nn.Sequential(
            nn.Linear(3 * width, 2 * _NARROW), nn.GELU(), nn.Linear(2 * _NARROW, 2 * _HIDDEN)
        )
        self.evidence = nn.Linear(EVIDENCE, _HIDDEN)
        self.out = nn.Linear(2 * _HIDDEN + EVIDENCE, 2)
        self.dropout = nn.Dropout(0.3)

    def forward(self, sites: Tensor, words: Tensor, evidence: Tensor) -> Tensor:
        """From narrowed states, (N, S, narrow), to the logits of `CHOSEN` and `SOUND`, (N, 2)."""
        site, gate = self.site(self.dropout(sites.flatten(1))).chunk(2, 1)
        word, key = self.words(self.dropout(words)).chunk(2, 1)
        hidden = torch.cat([F.gelu(site + word + self.evidence(evidence)), gate * key], 1)
        return self.out(torch.cat([self.dropout(hidden), evidence], 1))
