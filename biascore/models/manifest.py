"""The files that describe a model trained by biascore."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from biascore.errors import InputError, ModelError
from biascore.storage import Count, Probability, atomic, read_json, write_json

FORMAT = 2
MANIFEST = "biascore.json"
USUAL_THRESHOLD = 0.5
BASE = "FacebookAI/roberta-base"
SMALL_BASE = "intfloat/e5-small-v2"
REVISIONS = {
    BASE: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    SMALL_BASE: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
}
_SEEN = "seen.csv"


@dataclass(frozen=True)
class Recipe:
    """The settings that train a detector from labelled sentences."""

    name: str
    layers: Count | None  # Top layers with adapters; None trains every weight.
    epochs: Count
    learning_rate: float = 5e-4
    batch_size: Count = 16
    rank: Count = 8
    warm_up: float = 0.08
    patience: Count = 2  # Training stops after this many epochs without a better score.
    stop_on: str = "macro_f1"  # The validation score that picks the epoch, or "last".
    word_loss: float = 0.0  # Weight of the loss on each token; 0 for no word head.
    word_weight: float = 0.0  # Share of the top token's logit added to the sentence's.
    plain_quotes: bool = False  # Curly quotation marks are read as straight ones.
    calibrate: bool = True
    validation_share: float = 0.1
    wnc_pairs: Count = 0  # A first stage draws this many pairs.
    sample_rows: Count = 0  # A first stage draws this many labelled sentences.
    twin_share: float = 0.0  # Rows that must score like a twin about another group.
    start_from: str | None = None  # A first stage's name or folder.
    base: str = BASE
    seed: int = 0
    bfloat16: bool = False  # Faster training, on hardware that has it.

    @property
    def revision(self) -> str | None:
        return REVISIONS.get(self.base)


@dataclass(frozen=True)
class FindingsRecipe:
    """The settings that train a findings model."""

    base: str = SMALL_BASE  # a pretrained encoder, or a findings model to go on from
    layers: Count | None = 6  # how many of its lowest layers are kept
    epochs: Count = 4
    learning_rate: float = 2e-4
    batch_size: Count = 32
    warm_up: float = 0.05
    dropout: float = 0.1
    plain_every: Count = 3  # A real sentence with no finding is seen once in this many epochs,
    marked_every: Count = 1  # and one with a finding once in this many.
    sampled_every: Count = 1  # the same for a labelled sample of the unlabelled sentences
    frozen: Count = 0  # how many stages stay as they are, of the embeddings and then the layers
    words_only: bool = False  # only the embeddings of the words that a desk judged are trained
    swap_share: float = 0.0  # of sentences, read with other names and groups
    base_share: float = 0.0  # of the saved weights, which are a mean of the base's and the trained
    bfloat16: bool = False  # For training alone; the model always runs in float32.
    seed: int = 0

    @property
    def revision(self) -> str | None:
        return REVISIONS.get(self.base)


@dataclass(frozen=True)
class FindingsHead:
    """A sentence's logit is `verdict` and `strongest` times those outputs, plus `shift`."""

    recipe: FindingsRecipe
    threshold: Probability
    verdict: float
    strongest: float
    shift: float


@dataclass(frozen=True)
class TypeHeadFacts:
    labels: tuple[str, ...]
    seed: int = 0
    epochs: Count = 0
    data: dict[str, Count] = field(default_factory=dict)
    validation_macro_f1: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """A findings model has `findings`, and any other detector has `recipe`."""

    format: int = FORMAT
    recipe: Recipe | None = None
    findings: FindingsHead | None = None
    revision: str | None
    threshold: Probability
    word_threshold: Probability | None = None
    word_weight: float = 0.0
    data: dict[str, str | Count] = field(default_factory=dict)
    validation: tuple[dict[str, float], ...] = ()
    best_epoch: Count | None = None
    versions: dict[str, str] = field(default_factory=dict)
    hardware: str = ""
    types: TypeHeadFacts | None = None
    threshold_data: dict[str, str | Count] | None = None

    def __post_init__(self) -> None:
        if (self.recipe is None) == (self.findings is None):
            raise ValueError("it must have either `recipe` or `findings`")

    @property
    def is_adapter(self) -> bool:
        return bool(self.recipe and self.recipe.layers)


class _SeenRow(msgspec.Struct):
    wording: str
    role: Literal["training", "validation"]


def is_ours(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def require_no_model(folder: Path) -> None:
    if is_ours(folder):
        raise InputError(f"{folder} already holds a model. Choose another folder, or delete it.")


def read_manifest(folder: Path) -> Manifest:
    try:
        return read_json(folder / MANIFEST, Manifest, newest=FORMAT)
    except InputError as error:
        raise ModelError(str(error)) from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_json(folder / MANIFEST, manifest)


def threshold_of(folder: Path) -> float:
    return read_manifest(folder).threshold if is_ours(folder) else USUAL_THRESHOLD


def read_seen(folder: Path) -> dict[str, str]:
    """The wording id of each row that shaped the model, and its role: training or validation."""
    if not (folder / _SEEN).is_file():
        return {}
    try:
        with (folder / _SEEN).open(newline="") as file:
            rows = msgspec.convert(list(csv.DictReader(file)), list[_SeenRow])
    except (msgspec.ValidationError, csv.Error, UnicodeError) as error:
        raise ModelError(
            f"{folder / _SEEN} is damaged ({error}). Restore it from a good copy."
        ) from error
    return {row.wording: row.role for row in rows}


def write_seen(folder: Path, roles: Mapping[str, str]) -> None:
    with atomic(folder / _SEEN) as scratch, scratch.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [("wording", "role"), *sorted(roles.items())]
        )
