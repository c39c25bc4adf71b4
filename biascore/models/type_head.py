"""The bias-type head of adapters that earlier releases trained."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from biascore.models.encoder import Packing

TYPE_HEAD_FILE = "types.safetensors"
_UNITS = 256


class TypeHead(nn.Module):
    """Each unit keeps its strongest token, so one mention counts as much in a long sentence."""

    def __init__(self, width: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = tuple(labels)
        self.tokens = nn.Linear(2 * width, _UNITS)
        self.classes = nn.Sequential(nn.Identity(), nn.Linear(_UNITS, len(labels)))  # as stored

    def forward(self, embedded: Tensor, hidden: Tensor, packing: Packing) -> Tensor:
        """The words out of context and in it, each (T, D), to logits (B, labels)."""
        scaled = [nn.functional.layer_norm(x, x.shape[1:]) for x in (embedded, hidden)]
        units = packing.pad(self.tokens(torch.cat(scaled, dim=1)).relu())
        return self.classes((units * packing.mask[..., None]).amax(1))
