"""Bias type from the frozen layers' output, which the detector computes anyway."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from biascore.models.encoder import Packing

WEIGHTS_FILE = "types.safetensors"
_UNITS = 256


class TypeHead(nn.Module):
    """Each unit keeps its strongest token, so one mention counts as much in a long sentence."""

    def __init__(self, width: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = tuple(labels)
        self.tokens = nn.Linear(2 * width, _UNITS)
        self.classes = nn.Sequential(nn.Dropout(0.3), nn.Linear(_UNITS, len(labels)))

    def forward(self, embedded: Tensor, hidden: Tensor, packing: Packing) -> Tensor:
        """The words out of context and in it, each (T, D), to logits (B, labels)."""
        scaled = [nn.functional.layer_norm(x, x.shape[1:]) for x in (embedded, hidden)]
        inputs = torch.cat(scaled, dim=1)
        if self.training:  # Whole channels and whole tokens drop out, since examples are few.
            inputs = inputs * nn.functional.dropout(torch.ones_like(inputs[:1]), 0.4)
            inputs = inputs * (torch.rand_like(inputs[:, :1]) > 0.05)
        units = packing.pad(self.tokens(inputs).relu())
        return self.classes((units * packing.mask[..., None]).amax(1))
