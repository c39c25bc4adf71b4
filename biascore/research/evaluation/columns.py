"""The columns of a table of predictions, and the numbers in them."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from biascore.errors import InputError
from biascore.research.data.sentences import LABEL_COLUMNS, TEXT_COLUMNS, parse_label
from biascore.tables import Table

_LABELS = (*LABEL_COLUMNS, "labels", "y_true", "true_label", "gold", "truth", "ground_truth")


@dataclass(frozen=True)
class Columns:
    """With `model`, each row is one model's prediction, and `predictions` names one column."""

    label: str | None = None
    predictions: tuple[str, ...] = ()
    model: str | None = None
    text: str | None = None
    sentence: str | None = None  # an id in place of the text
    repeat: str | None = None
    fold: str | None = None
    threshold: str | None = None

    @property
    def taken(self) -> list[str]:
        single = (name for name in vars(self).values() if isinstance(name, str))
        return [*single, *self.predictions]


def named_columns(table: Table, cells: pd.DataFrame) -> Columns:
    """By their names alone. Only a stored run's names say which column holds predictions."""
    if cells.empty:
        raise InputError(f"{table.name} has no rows. Add predictions under its header.")
    text, sentence = table.find(*TEXT_COLUMNS), table.find("sentence", "id")
    if text and text == sentence:
        is_id = not cells[text].str.contains(r"\s").any()
        text, sentence = (None, sentence) if is_id else (text, table.find("id"))
    repeat, fold, threshold = map(table.find, ("repeat", "fold", "threshold"))
    found = Columns(table.find(*_LABELS), text=text, repeat=repeat, fold=fold, threshold=threshold)
    if (model := table.find("model")) and (probability := table.find("probability")):
        return replace(found, model=model, sentence=sentence, predictions=(probability,))
    return found


def read_label(cell: str, where: str = "") -> int:
    """Also `LABEL_0` and `LABEL_1`, as a transformers pipeline gives them."""
    return parse_label(re.sub(r"(?i)^\s*label_(?=[01]\s*$)", "", cell), where)


def as_numbers(cells: pd.Series) -> pd.Series:
    """Also decimal commas, percentages, and verdicts in words. Anything else is NaN."""

    def number(cell: str) -> float:
        bare = cell.strip().replace(",", ".")
        with suppress(ValueError):
            return float(bare[:-1]) / 100 if bare.endswith("%") else float(bare)
        with suppress(InputError):
            return read_label(cell)
        return np.nan

    return cells.map({cell: number(cell) for cell in cells.unique()}).astype(float)


def scale_of(numbers: pd.Series) -> int:
    """What stands for certainty: 1 or 100. A few cells above 1 are errors, not percentages."""
    return 100 if numbers.between(1, 100, "right").mean() >= 0.3 else 1


def kind_of(cells: pd.Series) -> str:
    numbers = as_numbers(cells)
    if numbers.isin([0, 1]).all():
        return "verdicts"
    return "percentages from 0 to 100" if scale_of(numbers) == 100 else "probabilities"
