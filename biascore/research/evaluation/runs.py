"""The one store of predictions: a folder with `run.json` and `predictions.csv`.

The table has a row for each model and scored sentence. Cross-validation, a model's card, an audit
and the attention study all use it, each with further columns of its own.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from biascore.errors import InputError
from biascore.research.data.sentences import Example, sentence_id
from biascore.research.evaluation import columns as reader
from biascore.research.evaluation.migrations import rename_former_default
from biascore.research.evaluation.run_settings import Fit, Settings, parse_settings
from biascore.storage import atomic, write_json
from biascore.tables import Table, open_table, to_csv

SETTINGS, PREDICTIONS = "run.json", "predictions.csv"
FIT = ["repeat", "fold"]
ROW = [*FIT, "sentence", "copy"]  # `copy` tells apart the repeats of one text within a fold.
FACTS = ("outlet", "topic", "leaning")
_FIRST = ["model", *FIT, "sentence", "label", "probability", "threshold"]
_OURS = (*_FIRST, "seen", "findings", "marked", "swapped", "copy", "biased", "text")


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    settings: Settings
    predictions: pd.DataFrame
    texts: Mapping[str, str] = field(default_factory=dict)  # only from an uploaded table

    @property
    def models(self) -> list[str]:
        return list(self.predictions["model"].unique())

    @property
    def fits_done(self) -> int:
        return len(self.predictions[["model", *FIT]].drop_duplicates())

    @property
    def fits_planned(self) -> int:
        planned = len(self.settings.models) * self.settings.repeats * self.settings.folds
        return planned or self.fits_done

    @cached_property
    def slices(self) -> list[str]:
        """The columns that came with the data and are not empty, for grouping the scores.

        One that differs between models is their output, and would give each other groups.
        """
        rows = self.predictions
        further = rows.drop(columns=list(_OURS), errors="ignore").fillna("")
        copy = rows.groupby(["model", *FIT, "sentence"]).cumcount()
        kinds = further.groupby([*(rows[key] for key in (*FIT, "sentence")), copy]).nunique()
        return [name for name in further if (further[name] != "").any() and kinds[name].max() == 1]

    def comparable(self, threshold: float | None = None) -> pd.DataFrame:
        """The labelled rows that every model has scored, with a `biased` verdict."""
        rows = self.predictions.dropna(subset="label").astype({"label": int})
        if rows.empty:
            raise InputError(
                f"{self.name} has no labels of bias to compare verdicts with. "
                "Its scores are in its model's card: see `biascore card`."
            )
        rows = rows.assign(copy=rows.groupby(["model", *FIT, "sentence"]).cumcount())
        rows = rows[rows.groupby(ROW)["model"].transform("size") == len(self.models)]
        rows = rows if threshold is None else rows.assign(threshold=threshold)
        return rows.assign(biased=(rows["probability"] >= rows["threshold"]).astype(int))


def example_rows(examples: Sequence[Example], *, further: bool = False) -> pd.DataFrame:
    columns = ("text", "label", *FACTS)
    rows = pd.DataFrame({name: getattr(row, name) for name in columns} for row in examples)
    if not further:
        return rows
    return rows.join(_renamed(pd.DataFrame(dict(row.further) for row in examples).fillna("")))


def _renamed(further: pd.DataFrame) -> pd.DataFrame:
    """A user's column that has the name of one of ours, such as `model`, becomes `data_model`."""
    names: list[str] = []
    for name in further:
        while re.sub(r"[\s_-]+", "", name.casefold()) in (*_OURS, *FACTS) or name in names:
            name = f"data_{name}"
        names.append(name)
    return further.set_axis(names, axis="columns")


def prediction_rows(
    model: str,
    rows: pd.DataFrame,
    probabilities: ArrayLike,
    threshold: float,
    *,
    repeat: int = 1,
    fold: ArrayLike = 1,
) -> pd.DataFrame:
    """From rows with `text` and `label`. A hash replaces the text, and other columns are kept."""
    stored = rows.drop(columns="text").assign(
        model=model,
        repeat=repeat,
        fold=fold,
        sentence=rows["text"].map(sentence_id),
        probability=np.asarray(probabilities, float).round(5),
        threshold=threshold,
    )
    return _in_order(stored)


def _in_order(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[_FIRST + [name for name in rows if name not in _FIRST]].reset_index(drop=True)


def write_run(folder: Path, settings: Settings, predictions: pd.DataFrame) -> None:
    write_json(folder / SETTINGS, settings)
    write_rows(folder / PREDICTIONS, predictions)


def write_rows(file: Path, rows: pd.DataFrame) -> None:
    """Plain UTF-8, for scripts: no byte order mark before the first column's name."""
    with atomic(file) as scratch:
        scratch.write_bytes(to_csv(rows).removeprefix(BOM_UTF8))


def holds_run(folder: Path) -> bool:
    return (folder / PREDICTIONS).exists()


@contextmanager
def damage_to(place: object, command: str) -> Iterator[None]:
    """Says which stored cells cannot be read, and which command makes them."""
    try:
        yield
    except InputError:
        raise
    except (OSError, KeyError, ValueError, msgspec.MsgspecError) as error:
        raise InputError(
            f"{place} is damaged ({error}). Restore it, or delete it and run `{command}`."
        ) from error


def read_run(folder: Path) -> Run:
    for file in (folder / SETTINGS, folder / PREDICTIONS):
        if not file.is_file():
            raise InputError(f"{file} is missing. Choose a folder that holds a stored run.")
    settings = parse_settings((folder / SETTINGS).read_bytes(), str(folder / SETTINGS))
    table = open_table(folder / PREDICTIONS, name=f"{folder.name}/{PREDICTIONS}")
    return run_from_table(table, settings, name=folder.name)


def run_from_table(
    table: Table, settings: Settings, *, name: str, columns: reader.Columns | None = None
) -> Run:
    """From stored predictions, or from a table with labels and a column for each model."""
    cells = table.frame()
    columns = columns or reader.named_columns(table, cells)
    label, model, text = _checked(columns, table), columns.model, columns.text

    def numbers(column: str | None, default: float = 0, *, top: int | None = None) -> pd.Series:
        """Without `top`: probabilities or percentages."""
        if column is None:
            return pd.Series(default, cells.index)
        values = reader.as_numbers(cells[column])
        scale = top or reader.scale_of(values)
        for row in values.index[~values.between(0, scale)][:1]:
            raise InputError(
                f"{table.name}, row {row}: {cells[column][row]!r} in {column!r} is not a number "
                f"from 0 to {scale:,}. Correct it, or delete the row."
            )
        return values if top else values / scale

    places = {"repeat": columns.repeat, "fold": columns.fold}
    rows = pd.DataFrame({key: numbers(places[key], 1, top=10**6).astype(int) for key in FIT})
    row_ids = cells.index.to_series().map("row {}".format)
    if text:  # Rows without a text are not copies of one sentence.
        row_ids = cells[text].map(sentence_id).where(cells[text].str.strip() != "", row_ids)
    rows["sentence"] = cells[columns.sentence] if columns.sentence else row_ids
    rows["label"] = _labels(cells[label], table.name, may_lack=settings.has_unlabelled_rows)
    rows["threshold"] = numbers(columns.threshold, 0.5)
    further = cells.drop(columns=columns.taken)
    for fact in (*FACTS, "seen"):
        if (found := table.find(fact)) in further:
            rows[fact] = further.pop(found)
        elif fact in FACTS:
            rows[fact] = ""

    if model:
        # A stored run's own further columns keep their names.
        clashes = further.filter([*_FIRST, "copy", "biased"])
        rows = rows.join(further.drop(columns=clashes.columns)).join(clashes.add_prefix("data_"))
        predictions = rows.assign(model=cells[model], probability=numbers(columns.predictions[0]))
    else:
        rows = rows.join(_renamed(further))
        parts = (rows.assign(model=c, probability=numbers(c)) for c in columns.predictions)
        predictions = pd.concat(parts)
    texts = dict(zip(rows["sentence"], cells[text], strict=True)) if text else {}
    run = Run(name, settings, _in_order(predictions), texts)
    _check_whole(run, table.name)
    if rows["label"].notna().any():
        shared = run.comparable()
        if shared.empty or shared.groupby(ROW)["label"].nunique().max() > 1:
            raise InputError(
                f"{table.name}: its models were not scored on the same sentences, folds and "
                "labels, so they cannot be compared. Give every model the same rows."
            )
    return Run(name, *rename_former_default(settings, run.predictions), texts)


def _checked(columns: reader.Columns, table: Table) -> str:
    """Returns the column of labels."""
    has = f"It has {', '.join(table.columns)}."
    if not columns.label:
        raise InputError(f"{table.name} needs a column of true labels, such as 'label'. {has}")
    if not columns.predictions:
        raise InputError(f"{table.name} needs a column of predictions or probabilities. {has}")
    if twice := [name for name in columns.taken if columns.taken.count(name) > 1]:
        raise InputError(f"{twice[0]!r} is taken for two things. Choose it for only one.")
    if columns.model and (len(columns.predictions) > 1 or not (columns.sentence or columns.text)):
        raise InputError(
            f"{table.name} names each row's model in {columns.model!r}, so it needs exactly one "
            f"column of predictions, and one with each sentence's text or id. {has}"
        )
    return columns.label


def _labels(cells: pd.Series, name: str, *, may_lack: bool) -> pd.Series:
    given = cells[cells.str.strip() != ""] if may_lack else cells
    labels = [reader.read_label(cell, f"{name}, row {number}") for number, cell in given.items()]
    return pd.Series(labels, given.index, "Int64" if may_lack else int)


def _check_whole(run: Run, name: str) -> None:
    """An unfinished run lacks whole fits. Part of one means that the file is short or edited."""
    fits, total = run.settings.fits, run.settings.data.rows
    if total is None:
        return
    # Without any fits, each model scored every row.
    for key, rows in run.predictions.groupby(["model", *FIT] if fits else ["model"]):
        part = "/".join(map(str, key))
        fit = fits.get(part, Fit())
        if len(rows) != (expected := total - fit.training - fit.validation):
            raise InputError(
                f"{name} is damaged: it has {len(rows):,} rows for {part}, where {SETTINGS} "
                f"expects {expected:,}. Restore it from a good copy."
            )
