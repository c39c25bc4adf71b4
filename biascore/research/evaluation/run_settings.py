"""`run.json`: what a stored run scored, with which models, and how."""

from typing import Annotated, Any

import msgspec

from biascore.storage import Count, parse_json, validate

FORMAT = 1
CROSS_VALIDATION, FIXED_MODELS, PAPER = "cross-validation", "fixed models", "paper"
Positive = Annotated[int, msgspec.Meta(ge=1)]


class Data(msgspec.Struct, frozen=True):
    name: str = ""
    rows: Count | None = None  # It is None if the run may stop after any row.
    fingerprint: str = ""


class Fit(msgspec.Struct, frozen=True, omit_defaults=True):
    training: Count = 0
    validation: Count = 0
    best_epoch: Count | None = None


class StudySettings(msgspec.Struct, frozen=True):
    steps: Positive  # Integrated gradients take this many steps.
    top_words: Positive  # This many of a method's top words are removed.


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    protocol: str = ""
    folds: Positive = 1
    repeats: Positive = 1
    by_article: bool = False
    seed: int | None = None
    data: Data = Data()
    has_unlabelled_rows: bool = False
    models: dict[str, dict[str, Any]] = {}  # Each model has its recipe or its source.
    fits: dict[str, Fit] = {}  # A key is "model/repeat/fold".
    study: StudySettings | None = None
    warnings: tuple[str, ...] = ()
    versions: dict[str, str] = {}
    hardware: str = ""


def parse_settings(data: bytes, name: str) -> Settings:
    return validate(parse_json(data, name), Settings, name, newest=FORMAT)
