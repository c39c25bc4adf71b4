"""The trained part of rewording, and its files."""

import gzip
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biascore.errors import ModelError
from biascore.explain.rewording.candidates import Candidate, Choice
from biascore.explain.rewording.lexicon import Dictionary, EditCounts
from biascore.paths import ASSETS
from biascore.storage import atomic, parse_versioned

FORMAT = 1
FOLDER = ASSETS / "rewording"
MODEL_FILE = "model.json.gz"


@dataclass(frozen=True)
class Ranker:
    """One hidden layer over a candidate's evidence, and a softmax over one word's candidates."""

    hidden: NDArray  # (features, units)
    bias: NDArray  # (units,)
    output: NDArray  # (units,)

    def rank(self, choice: Choice) -> list[tuple[Candidate, float]]:
        scores = np.tanh(choice.features @ self.hidden + self.bias) @ self.output
        shares = np.exp(scores - scores.max())
        shares /= shares.sum()
        order = np.argsort(-scores, kind="stable")
        return [(choice.candidates[index], float(shares[index])) for index in order]


@dataclass(frozen=True)
class RewordingModel:
    base: str
    revision: str | None
    counts: EditCounts
    dictionary: Dictionary
    ranker: Ranker


def write_model(
    folder: Path,
    *,
    base: str,
    revision: str | None,
    counts: EditCounts,
    dictionary: dict[str, Any],
    ranker: Ranker,
) -> None:
    content = {
        "format": FORMAT,
        "base": base,
        "revision": revision,
        "ranker": {name: a.astype(float).round(6).tolist() for name, a in vars(ranker).items()},
        "edits": counts.counts,
        "dictionary": dictionary,
    }
    with atomic(folder / MODEL_FILE) as scratch:
        packed = json.dumps(content, separators=(",", ":")).encode()
        scratch.write_bytes(gzip.compress(packed, mtime=0))


def read_model(folder: Path = FOLDER) -> RewordingModel:
    file = folder / MODEL_FILE
    try:
        stored = parse_versioned(gzip.decompress(file.read_bytes()), str(file), newest=FORMAT)
        return RewordingModel(
            stored["base"],
            stored["revision"],
            EditCounts(stored["edits"]),
            Dictionary(**stored["dictionary"]),
            Ranker(**{name: np.array(values) for name, values in stored["ranker"].items()}),
        )
    except (OSError, EOFError, zlib.error, KeyError, TypeError) as error:
        raise ModelError(
            f"{file} is missing or damaged ({error}). "
            "Restore it, or make it with `biascore train-rewording`."
        ) from error
