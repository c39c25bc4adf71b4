"""Where the runs behind a model's card are kept, and reading one model's rows from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
import pandas as pd

from biascore.errors import InputError
from biascore.models.manifest import read_manifest
from biascore.models.registry import DEFAULT, REPRODUCTIONS
from biascore.research.data.articles import PEER
from biascore.research.evaluation import migrations
from biascore.research.evaluation.runs import holds_run, read_run
from biascore.research.evaluation.stored_findings import CELLS, Thresholds, from_cell
from biascore.storage.paths import MODELS, RESULTS

FINDINGS, NEWS, SENTENCES, TYPES, AUDIT = "findings", "news", "sentences", "types", "audit"
BUNDLED = (DEFAULT, *REPRODUCTIONS)
BABE_TEST = "babe-test"
GIVEN_TYPES, CHECK_TYPES = "given", "check"  # a row's `source` in the types test
_NUMBERS = ("label", "probability", "case")
# Each test's columns that must have no empty cell.
_NEEDS = {
    FINDINGS: ["article", "marked", "findings", "probability"],
    NEWS: ["article", "label", "probability"],
    SENTENCES: ["label", "probability"],
    TYPES: ["source", "type", "predicted_type"],
    AUDIT: ["check", "case", "probability"],
}
TESTS = tuple(_NEEDS)


@dataclass(frozen=True, eq=False)
class Tested:
    """A model's rows in each test that it was given."""

    name: str
    thresholds: Thresholds
    rows: Mapping[str, pd.DataFrame]
    bundled: bool = False


def bundled_name(folder: Path) -> str | None:
    return next((n for n in BUNDLED if (MODELS / n).resolve() == folder.resolve()), None)


def run_folder(folder: Path, test: str) -> Path:
    """The bundled models share one run of BABE's test rows, so that Results can compare them."""
    shared = test == SENTENCES and bundled_name(folder)
    return RESULTS / BABE_TEST if shared else folder / "test" / test


def with_rows(folder: Path, rows: Mapping[str, pd.DataFrame]) -> Tested:
    manifest, bundled = read_manifest(folder), bundled_name(folder)
    for_findings = manifest.findings.threshold if manifest.findings else None
    thresholds = Thresholds(manifest.threshold, for_findings)
    return Tested(bundled or folder.name, thresholds, rows, bool(bundled))


def read_tested(folder: Path, tests: tuple[str, ...] = TESTS) -> Tested:
    found = {test: _stored_rows(folder, test) for test in tests}
    return with_rows(folder, {test: rows for test, rows in found.items() if rows is not None})


def parse_cells(rows: pd.DataFrame, test: str) -> pd.DataFrame:
    """Further columns as numbers and spans. One that is empty throughout is left out."""
    rows = rows.replace("", None).dropna(axis="columns", how="all").reset_index(drop=True)
    needed = [*_NEEDS[test], *(name for name in CELLS if name in rows)]
    if lacking := [name for name in needed if name not in rows or rows[name].isna().any()]:
        raise ValueError(f"cells of {', '.join(lacking)} are missing")
    numbers = [name for name in rows if name in _NUMBERS or name.startswith(PEER)]
    rows = rows.astype(dict.fromkeys(numbers, float))
    spans = {n: [from_cell(cell, n) for cell in rows[n]] for n in CELLS if n in rows}
    return rows.assign(**{name: pd.Series(cells, dtype=object) for name, cells in spans.items()})


def _stored_rows(folder: Path, test: str) -> pd.DataFrame | None:
    place = run_folder(folder, test)
    try:
        if holds_run(place):
            rows = read_run(place).predictions
            if place.parent == RESULTS:
                rows = rows[rows["model"] == bundled_name(folder)]
        else:
            place = folder / "test" / f"{test}.csv"
            rows = migrations.card_test(folder, test)
        return None if rows.empty else parse_cells(rows, test)
    except InputError:
        raise
    except (ValueError, msgspec.MsgspecError) as error:
        raise InputError(
            f"{place} is damaged ({error}). Restore it, or run `biascore card` again."
        ) from error
