"""Ways to apply the base's frozen linear maps. They are nearly all of the encoder's work."""

import platform
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from biascore.models.weights import BaseWeights

Linear = Callable[[Tensor, str], Tensor]  # inputs (T, in) and a map's name, to (T, out)

_TYPICAL_TOKENS = 640
_TINY = 1e-12


def plain(weights: BaseWeights) -> Linear:
    return lambda inputs, name: F.linear(inputs, weights[f"{name}.weight"], weights[f"{name}.bias"])


def borrowed(weights: BaseWeights) -> Linear:
    """For an occasional pass on the CPU: a little slower, and it leaves no matrix in memory."""
    return lambda inputs, name: F.linear(
        inputs, weights.borrow(f"{name}.weight"), weights[f"{name}.bias"]
    )


def has_onednn(device: torch.device) -> bool:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return device.type == "cpu" and is_x86 and torch.backends.mkldnn.is_available()


class Int8Map:
    """Each row of inputs has a scale of its own, so its result does not depend on other rows."""

    def __init__(self, weight: Tensor, bias: Tensor, centre: Tensor, scale: Tensor) -> None:
        """`weight` is float64, so that it rounds alike everywhere, and is overwritten."""
        self._centre, self._scale = centre.float(), scale.float().reciprocal()
        self._bias = (bias + weight @ centre.double()).float()
        weight.mul_(scale)
        # Seven bits: without VNNI, pairs of products are added in 16 bits, and more would overflow.
        steps = weight.amax(1).maximum(-weight.amin(1)).clamp_(min=_TINY) / 63
        whole = weight.div_(steps[:, None]).round_()
        self._weight = torch.ops.onednn.qlinear_prepack(whole.char(), None)
        self._steps, self._zeros = steps.float(), torch.zeros(len(steps), dtype=torch.long)
        self._sums = (whole.sum(1) * steps).float()

    def __call__(self, inputs: Tensor) -> Tensor:
        # Separate steps, since a fused multiply-add rounds differently at the edge of a batch.
        inputs = (inputs - self._centre).mul_(self._scale)
        low = inputs.amin(1, keepdim=True)
        steps = (inputs.amax(1, keepdim=True) - low).clamp_(min=_TINY) / 255
        whole = inputs.sub_(low - steps / 2).div_(steps).int().byte()
        weights = (self._weight, self._steps, self._zeros, None)
        float_output: tuple[Any, ...] = (1.0, 0, torch.float32, "none", [], "")
        outputs = torch.ops.onednn.qlinear_pointwise(whole, 1.0, 0, *weights, *float_output)
        return outputs.mul_(steps).add_(low * self._sums).add_(self._bias)


def prepacked(weights: BaseWeights) -> Linear:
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
