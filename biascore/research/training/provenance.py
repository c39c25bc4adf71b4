"""What a result was made with."""

import os
import platform
from importlib.metadata import version
from typing import Any

import torch

from biascore import __version__


def provenance(device: torch.device) -> dict[str, Any]:
    libraries = ("torch", "transformers", "tokenizers", "scikit-learn", "numpy")
    capability = torch.backends.cpu.get_cpu_capability()
    hardware = f"{os.cpu_count()} {platform.machine()} cores ({capability}), {platform.system()}"
    if device.type != "cpu":
        hardware += f", {torch.cuda.get_device_name(device) if device.type == 'cuda' else 'MPS'}"
    versions = {"biascore": __version__, "python": platform.python_version()}
    return {"versions": versions | {n: version(n) for n in libraries}, "hardware": hardware}
