"""Where the runs behind a model's card are kept, and reading one model's rows from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from biascore.export.track_record import default_thresholds
from biascore.models.registry import DEFAULT, REPRODUCTIONS
from biascore.research.data.articles import PEER
from biascore.research.evaluation import migrations
from biascore.research.evaluation.runs import damage_to, holds_run, read_run
from biascore.research.evaluation.stored_findings import CELLS, Thresholds, from_cell
from biascore.storage.paths import MODELS, RESULTS

BUNDLED = (DEFAULT, *REPRODUCTIONS)
BABE_TEST = "babe-test"
_NUMBERS = ("label", "probability", "case")
# Each test's columns that must have no empty cell.
_NEEDS = {
    "findings": ["article", "marked", "findings", "probability"],
    "news": ["article", "label", "probability"],
    "sentences": ["label", "probability"],
    "types": ["source", "type", "predicted_type"],  # The source is "given" or "check".
    "audit": ["check", "case", "probability"],
}
TESTS = tuple(_NEEDS)


@dataclass(frozen=True, eq=False)
class Tested:
    """A model's rows in each test that it was given."""

    name: str
    thresholds: Thresholds
    rows: Mapping[str, pd.DataFrame]
    bundled: bool = False


def _is_bundled(folder: Path) -> bool:
    return folder.name in BUNDLED and (MODELS / folder.name).resolve() == folder.resolve()


def run_folder(folder: Path, test: str) -> Path:
    """The bundled models share one run of BABE's test rows, so that Results can compare them."""
    shared = test == "sentences" and _is_bundled(folder)
    return RESULTS / BABE_TEST if shared else folder / "test" / test


def with_rows(folder: Path, rows: Mapping[str, pd.DataFrame]) -> Tested:
    return Tested(folder.name, Thresholds(*default_thresholds(folder)), rows, _is_bundled(folder))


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
    is_run = holds_run(place := run_folder(folder, test))
    with damage_to(place if is_run else place.with_suffix(".csv"), "biascore card"):
        rows = read_run(place).predictions if is_run else migrations.card_test(folder, test)
        if is_run and place.parent == RESULTS:
            rows = rows[rows["model"] == folder.name]
        return None if rows.empty else parse_cells(rows, test)
