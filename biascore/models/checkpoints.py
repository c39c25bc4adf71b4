"""Sequence classifiers in the transformers format: the published models, or a user's own."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from biascore.errors import ModelError
from biascore.models.devices import pick_device
from biascore.models.hub import fetch_checkpoint
from biascore.models.manifest import threshold_of
from biascore.models.model import Model
from biascore.models.reading import Reading, clear_types, clearest, likeliest_first
from biascore.models.tokens import TextTokenizer, Tokens
from biascore.report import BiasType

_SAYS_UNBIASED = re.compile(r"(non|not|no|un)[-_ ]?bias|neutral|objective", re.IGNORECASE)
_SAYS_BIASED = re.compile(r"bias|subjective", re.IGNORECASE)


class _Checkpoint(Model):
    def __init__(self, name: str, network: Any, tokenizer: Any, multi_label: bool = False) -> None:
        super().__init__(name, text_tokenizer(network, tokenizer), network.device)
        config = network.config
        self.labels = [str(config.id2label[index]) for index in range(config.num_labels)]
        self.pad_id: int = getattr(config, "pad_token_id", None) or tokenizer.pad_token_id or 0
        self._network = network.requires_grad_(False).eval()
        self._sigmoid = (
            multi_label
            or config.problem_type == "multi_label_classification"
            or len(self.labels) == 1
        )

    def _outputs(self, batch: list[Tokens], **options: bool) -> Any:
        rows = [torch.tensor(tokens.ids, device=self.device) for tokens in batch]
        return self._network(
            input_ids=pad_sequence(rows, batch_first=True, padding_value=self.pad_id),
            attention_mask=pad_sequence([torch.ones_like(row) for row in rows], batch_first=True),
            **options,
        )


class CheckpointDetector(_Checkpoint):
    def __init__(self, name: str, network: Any, tokenizer: Any, threshold: float) -> None:
        super().__init__(name, network, tokenizer)
        self.threshold = threshold
        self._biased, self.warnings = _biased_label(name, self.labels)

    @classmethod
    def from_pretrained(cls, name: str, source: str, device: str = "auto") -> "CheckpointDetector":
        return cls(name, *_open(source, device), threshold_of(Path(source)))

    def read(self, texts: Sequence[str]) -> list[Reading]:
        def run(batch: list[Tokens]) -> list[float]:
            return self._biased_logit(self._outputs(batch).logits.float()).sigmoid().tolist()

        return [Reading(max(windows)) for windows in self._over(texts, run)]

    @torch.no_grad()
    def attention(self, batch: list[Tokens]) -> list[tuple[float, Tensor]]:
        output = self._outputs(batch, output_attentions=True)
        probabilities = self._biased_logit(output.logits).sigmoid().tolist()
        return list(zip(probabilities, torch.stack(output.attentions, 1).cpu(), strict=True))

    def embeddings(self, ids: Tensor) -> Tensor:
        return self._network.get_input_embeddings()(ids)

    def logits(self, embeddings: Tensor) -> Tensor:
        return self._biased_logit(self._network(inputs_embeds=embeddings).logits)

    def _biased_logit(self, logits: Tensor) -> Tensor:
        if self._sigmoid:
            return logits[:, self._biased]
        others = [index for index in range(len(self.labels)) if index != self._biased]
        return logits[:, self._biased] - logits[:, others].logsumexp(1)


class CheckpointTypes(_Checkpoint):
    @classmethod
    def from_pretrained(
        cls, name: str, source: str, device: str = "auto", multi_label: bool = False
    ) -> "CheckpointTypes":
        return cls(name, *_open(source, device), multi_label)

    def classify(self, texts: Sequence[str]) -> list[tuple[BiasType, ...]]:
        return [clearest(windows) for windows in self._over(texts, self._types)]

    def _types(self, batch: list[Tokens]) -> list[tuple[BiasType, ...]]:
        logits = self._outputs(batch).logits.float()
        if not self._sigmoid:
            return [clear_types(self.labels, row) for row in logits.softmax(1).tolist()]
        ranked = (likeliest_first(self.labels, row) for row in logits.sigmoid().tolist())
        return [tuple(kind for kind in row if kind.probability >= 0.5) for row in ranked]


def _biased_label(name: str, labels: list[str]) -> tuple[int, tuple[str, ...]]:
    """Which output means biased, with a warning if the names do not say."""
    others = [i for i, label in enumerate(labels) if not _SAYS_UNBIASED.search(label)]
    named = [index for index in others if _SAYS_BIASED.search(labels[index])]
    if len(named) == 1:
        return named[0], ()
    if len(labels) > 2 or not others:
        raise ModelError(
            f"{name} has the labels {', '.join(labels)}, and no single one means biased. "
            "Choose a detector, or name one label 'biased' in its config.json."
        )
    if len(others) == 1 or labels == ["LABEL_0", "LABEL_1"]:
        return others[-1], ()
    return 1, (f"{name} has the labels {' and '.join(labels)}; {labels[1]} is read as biased.",)


def _open(source: str, device: str) -> tuple[Any, Any]:
    target = pick_device(device)
    folder = Path(source) if Path(source).is_dir() else fetch_checkpoint(source)
    if not (folder / "config.json").is_file():
        raise ModelError(f"{source} holds no model: it has no config.json. Check the folder.")
    # Only eager attention returns its weights.
    network, tokenizer, loading = open_classifier(folder, source, attn_implementation="eager")
    if loading["missing_keys"]:
        raise ModelError(f"{source} has no trained classification head. Choose a classifier.")
    return network.to(target), tokenizer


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
