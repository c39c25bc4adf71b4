"""Ways to apply the base's frozen linear maps. They are nearly all of the encoder's work."""

import platform
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

Weights = Mapping[str, Tensor]
Linear = Callable[[Tensor, str], Tensor]  # inputs (T, in) and a map's name, to (T, out)

_TYPICAL_TOKENS = 640


def plain(weights: Weights) -> Linear:
    return lambda inputs, name: F.linear(inputs, weights[f"{name}.weight"], weights[f"{name}.bias"])


def has_onednn(device: torch.device) -> bool:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return device.type == "cpu" and is_x86 and torch.backends.mkldnn.is_available()


def prepacked(weights: Weights) -> Linear:
    """Still float32, but each weight is copied once into oneDNN's layout, not at every call."""

    @cache
    def packed(name: str, transposed: bool) -> Tensor:
        weight = weights[f"{name}.weight"]
        weight = weight.T.contiguous() if transposed else weight
        return torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_TOKENS)

    def multiply(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs.contiguous(), weight, bias, "none", [], "")

    class Frozen(torch.autograd.Function):
        @staticmethod
        def forward(context: Any, inputs: Tensor, name: str) -> Tensor:
            context.map_name = name
            return multiply(inputs, packed(name, False), weights[f"{name}.bias"])

        @staticmethod
        def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
            return multiply(gradient, packed(context.map_name, True), None), None

    return Frozen.apply
