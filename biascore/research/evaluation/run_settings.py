"""`run.json`: what a stored run scored, with which models, and how."""

from typing import Annotated, Any

import msgspec

from biascore.storage import Count, parse_json, validate

FORMAT = 1
CROSS_VALIDATION, FIXED_MODELS, PAPER = "cross-validation", "fixed models", "paper"
STUDY = "attention study"
Positive = Annotated[int, msgspec.Meta(ge=1)]


class Data(msgspec.Struct, frozen=True):
    name: str = ""
    rows: Count | None = None  # None if the run may stop after any row.
    fingerprint: str = ""


class Fit(msgspec.Struct, frozen=True, omit_defaults=True):
    training: Count = 0
    validation: Count = 0
    best_epoch: Count | None = None


class StudySettings(msgspec.Struct, frozen=True):
    steps: Positive  # of integrated gradients
    top_words: Positive  # how many of a method's top words are removed


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    protocol: str = ""
    folds: Positive = 1
    repeats: Positive = 1
    by_article: bool = False
    seed: int | None = None
    data: Data = Data()
    has_unlabelled_rows: bool = False
    models: dict[str, dict[str, Any]] = {}  # each model's recipe or source
    fits: dict[str, Fit] = {}  # by "model/repeat/fold"
    study: StudySettings | None = None
    warnings: tuple[str, ...] = ()
    versions: dict[str, str] = {}
    hardware: str = ""

    @property
    def job(self) -> dict[str, Any]:
        """What a command must repeat, beside its models, to go on with a run."""
        names = ("protocol", "folds", "repeats", "by_article", "seed", "study")
        return {name: getattr(self, name) for name in names} | {"data": self.data.fingerprint}


def parse_settings(data: bytes, name: str) -> Settings:
    return validate(parse_json(data, name), Settings, name, newest=FORMAT)
