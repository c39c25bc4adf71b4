"""Loading an encoder from the files that transformers saves."""

import json
from functools import partial
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from biascore.errors import ModelError
from biascore.models.cache import MODEL_CACHE, ModelRequest
from biascore.models.encoder import WORD_EMBEDDINGS, Encoder
from biascore.models.hub import fetch

ENCODER_FILES = ("config.json", "tokenizer.json", "model.safetensors")
ADAPTER_BASES = ("roberta", "xlm-roberta", "bert")


def load_encoder(
    source: str, revision: str | None, device: torch.device, kinds: tuple[str, ...]
) -> Encoder:
    """It computes in float32, however it was stored.

    `kinds` are the model types that the caller can use."""
    config_file, tokenizer_file, weights_file = fetch(source, ENCODER_FILES, revision=revision)
    try:
        config: dict[str, Any] = json.loads(config_file.read_bytes())
        if config["model_type"] not in kinds:
            raise ModelError(f"{source} is not a {kinds[0]} model, which this job needs.")
        tokenizer = Tokenizer.from_buffer(tokenizer_file.read_bytes())
        stored = {_plain_name(name): weight for name, weight in load_file(weights_file).items()}
        weights = {name: _placed(name, weight, device) for name, weight in stored.items()}
        return Encoder(config, weights, tokenizer)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise ModelError(
            f"The model in {weights_file.parent} is damaged or incomplete ({error}). "
            "Replace that folder, or delete it if it is a download."
        ) from error


def _placed(name: str, weight: Tensor, device: torch.device) -> Tensor:
    """A float32 weight stays in the mapped file on a CPU, so only the pages in use take memory."""
    if weight.dtype != torch.float16 or weight.ndim != 2:
        return weight.to(device, torch.float32)
    if name == WORD_EMBEDDINGS:
        # Half of a small model, so a row is widened only when it is looked up.
        return weight.to(device, copy=True)
    # It must be copied anyway, and a CPU multiplies faster by a matrix that is stored by columns.
    return weight.T.contiguous().to(device, torch.float32).T


def _plain_name(name: str) -> str:
    """Google's BERT checkpoints have older names for a layer norm's weights."""
    name = name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
    return name.removeprefix("roberta.").removeprefix("bert.")


def shared_base(base: str, revision: str | None, device: torch.device) -> Encoder:
    """The one copy of the encoder that adapters stand on."""
    weights = frozenset(fetch(base, ENCODER_FILES, revision=revision)[-1:])
    load = partial(load_encoder, base, revision, device, ADAPTER_BASES)
    return MODEL_CACHE.get(ModelRequest(base, (revision, device), weights, load))[0]
