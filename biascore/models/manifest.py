"""The files that describe a model trained by biascore."""

import csv
from collections.abc import Mapping
from operator import itemgetter
from pathlib import Path
from typing import Any

from biascore.errors import ModelError
from biascore.storage import atomic, parse_versioned, write_json

FORMAT = 1
MANIFEST = "biascore.json"
USUAL_THRESHOLD = 0.5
_SEEN = "seen.csv"


def is_ours(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_manifest(folder: Path) -> dict[str, Any]:
    file = folder / MANIFEST
    manifest = parse_versioned(file.read_bytes(), str(file), newest=FORMAT)
    try:
        itemgetter("base", "layers", "rank", "word_loss", "plain_quotes")(manifest["recipe"])
        itemgetter("revision", "threshold", "word_threshold")(manifest)
        itemgetter("labels")(manifest.get("types", {"labels": ()}))
    except (KeyError, TypeError) as error:
        raise ModelError(f"{file} is damaged (at {error}). Restore it.") from error
    return manifest


def threshold_of(folder: Path) -> float:
    return read_manifest(folder)["threshold"] if is_ours(folder) else USUAL_THRESHOLD


def write_manifest(folder: Path, manifest: Mapping[str, Any]) -> None:
    write_json(folder / MANIFEST, {"format": FORMAT, **manifest})


def read_seen(folder: Path) -> dict[str, str]:
    """The wording id of each row that shaped the model, and its role: training or validation."""
    if not (folder / _SEEN).is_file():
        return {}
    with (folder / _SEEN).open(newline="") as file:
        return {row["wording"]: row["role"] for row in csv.DictReader(file)}


def write_seen(folder: Path, roles: Mapping[str, str]) -> None:
    with atomic(folder / _SEEN) as scratch, scratch.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [("wording", "role"), *sorted(roles.items())]
        )
