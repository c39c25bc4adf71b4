"""Opening a sequence classifier that transformers saved, to run it or to train it."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from biascore.errors import ModelError
from biascore.models.tokens import TextTokenizer


def open_classifier(folder: Path, name: str, **options: Any) -> tuple[Any, Any, dict[str, Any]]:
    """The network, its tokenizer, and transformers' account of which weights it loaded."""
    try:
        network, loading = AutoModelForSequenceClassification.from_pretrained(
            folder,
            dtype=torch.float32,
            output_loading_info=True,
            trust_remote_code=False,
            **options,
        )
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except Exception as error:  # transformers has no error type of its own for a bad folder.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"{name} could not be opened ({cause}). "
            "Check that it is a whole transformers model, with its tokenizer."
        ) from error
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ModelError(f"{name} has no tokenizer files. Save the tokenizer beside the model.")
    return network, tokenizer, loading


def text_tokenizer(network: Any, tokenizer: Any) -> TextTokenizer:
    # RoBERTa keeps two of its positions for padding.
    positions = getattr(network.config, "max_position_embeddings", 514) - 2
    limit = min(tokenizer.model_max_length, positions)
    return TextTokenizer(tokenizer.backend_tokenizer.to_str(), limit=limit)
