"""Whether a recipe can be trained on its base, judged before any weights are downloaded."""

import msgspec

from biascore.errors import ModelError
from biascore.models.encoder_files import ADAPTER_BASES
from biascore.models.hub import fetch
from biascore.models.manifest import Recipe


class BaseConfig(msgspec.Struct):
    model_type: str
    architectures: tuple[str, ...] | None = None
    is_encoder_decoder: bool = False


def require_usable_base(recipe: Recipe, *, to_keep: bool = False) -> BaseConfig:
    """`to_keep` means that the model will be saved, and saved adapters have RoBERTa's names."""
    (file,) = fetch(recipe.base, ["config.json"], revision=recipe.revision)
    try:
        config = msgspec.json.decode(file.read_bytes(), type=BaseConfig)
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(
            f"{recipe.base} is not a transformers model ({error}). "
            "Give a folder that `save_pretrained` wrote, or a hub id."
        ) from error
    kind = config.model_type
    if recipe.layers and (kind not in ADAPTER_BASES or (to_keep and kind == "bert")):
        fitting = "RoBERTa" if to_keep else "BERT or RoBERTa"
        remedy = (
            "choose --recipe bias-detector-full"
            if to_keep
            else "name it after --models, and leave out --layers"
        )
        raise ModelError(
            f"{recipe.base} is a {kind} model, and adapters need a {fitting} one. "
            f"To train all its weights instead, {remedy}."
        )
    if not recipe.layers and (config.is_encoder_decoder or not _is_encoder(kind)):
        raise ModelError(
            f"{recipe.base} is a {kind} model, which is not a text encoder that transformers can "
            "train as a classifier. Choose one such as BERT, RoBERTa, DistilBERT or DeBERTa."
        )
    return config


def _is_encoder(kind: str) -> bool:
    from transformers.models.auto import modeling_auto as auto

    masked, classifiers = (
        auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES,
        auto.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING_NAMES,
    )
    return kind in masked and kind in classifiers
