"""A base model's weights, which take memory only once they are used."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor


class BaseWeights(Mapping[str, Tensor]):
    """The quick path has int8 copies of the matrices, so it never keeps the float32 ones."""

    def __init__(self, file: Path, device: torch.device) -> None:
        self._path, self._device = file, device
        self._file = safe_open(file, "pt")
        self._stored_as = {name.removeprefix("roberta."): name for name in self._file.offset_keys()}
        self._kept: dict[str, Tensor] = {}

    def __getitem__(self, name: str) -> Tensor:
        if name not in self._kept:
            weight = self.borrow(name)
            # A vector is copied, since mapping it would keep megabytes of its neighbours too.
            is_vector = weight.dim() == 1
            weight = weight.clone() if is_vector else self._file.get_tensor(self._stored_as[name])
            self._kept[name] = weight.to(self._device)
        return self._kept[name]

    def borrow(self, name: str) -> Tensor:
        """On the CPU, for one use: unless it is kept already, it then leaves memory."""
        if name in self._kept:
            return self._kept[name].cpu()
        with safe_open(self._path, "pt") as file:
            return file.get_tensor(self._stored_as[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored_as)

    def __len__(self) -> int:
        return len(self._stored_as)
