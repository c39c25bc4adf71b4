"""Choosing where a model runs."""

import torch

from biascore.errors import InputError


def pick_device(name: str = "auto") -> torch.device:
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [kind for kind, present in available.items() if present]
    if name == "auto":
        return torch.device(usable[0])
    numbered = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name not in usable + numbered:
        choices = ", ".join(["auto", *usable, *numbered])
        raise InputError(f"The device {name!r} is not available here. Choose from: {choices}.")
    return torch.device(name)
