"""Which column of a table of predictions holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from biascore.errors import InputError
from biascore.models.manifest import USUAL_THRESHOLD
from biascore.research.data.sentences import LABEL_COLUMNS, TEXT_COLUMNS, parse_label
from biascore.tables import Table

# Mostly, not wholly: a column with one bad cell gets a message, and is not passed over.
_MOSTLY = 0.7
_LABELS = (*LABEL_COLUMNS, "labels", "y_true", "true_label", "gold", "gold_label", "truth")
_OUTPUT = re.compile(
    r"pred(s|icted|ictions?)?|prob(a|as|s|ability|abilities)?|p|scores?|conf(idence)?|logits?"
    r"|verdict|output|percent|pct"
)
_FILLER = ("label", "class", "bias", "biased", "is", "of", "y")
_FACT = re.compile(r"(is|has|in|was|contains|n|num) .*|(.* )?(id|index|quoted?|correct|weight)")


@dataclass(frozen=True)
class Columns:
    """With `model`, each row is one model's prediction, and `predictions` names one column."""

    label: str | None = None
    predictions: tuple[str, ...] = ()
    model: str | None = None
    text: str | None = None
    sentence: str | None = None  # This identifies a sentence in place of its text.
    repeat: str | None = None
    fold: str | None = None
    threshold: str | None = None

    @property
    def taken(self) -> list[str]:
        single = (name for name in vars(self).values() if isinstance(name, str))
        return [*single, *self.predictions]


def as_numbers(cells: pd.Series) -> pd.Series:
    """Also decimal commas, percentages, and verdicts in words. Anything else is NaN."""

    def number(cell: str) -> float:
        try:
            bare = cell.strip().replace(",", ".")
            return float(bare[:-1]) / 100 if bare.endswith("%") else float(bare)
        except ValueError:
            try:
                return parse_label(cell, "")
            except InputError:
                return np.nan

    return cells.map({cell: number(cell) for cell in cells.unique()}).astype(float)


def scale_of(numbers: pd.Series) -> int:
    """What stands for certainty in a column of predictions: 1 or 100."""
    return 100 if numbers.between(1, 100, "right").mean() >= 1 - _MOSTLY else 1


def kind_of(cells: pd.Series) -> str:
    numbers = as_numbers(cells)
    if numbers.dropna().isin([0, 1]).all():
        return "verdicts"
    return "percentages from 0 to 100" if scale_of(numbers) == 100 else "probabilities"


def guess_columns(table: Table, cells: pd.DataFrame) -> tuple[Columns, dict[str, str]]:
    """Also says, for each column that looks like predictions and was not taken, why not."""
    text, sentence = table.find(*TEXT_COLUMNS), table.find("sentence", "id")
    if text and text == sentence:
        is_id = not cells[text].str.contains(r"\s").any()
        text, sentence = (None, sentence) if is_id else (text, table.find("id"))
    found = Columns(
        table.find(*_LABELS),
        text=text,
        repeat=table.find("repeat"),
        fold=table.find("fold"),
        threshold=table.find("threshold"),
    )
    long = replace(found, model=table.find("model"), sentence=sentence)
    if long.model and (probability := table.find("probability")):
        return replace(long, predictions=(probability,)), {}

    rest = cells.drop(columns=found.taken)
    labels = as_numbers(cells[found.label]) if found.label else None
    predictions, doubts = _predictions(rest, labels)
    is_long = long.model and len(predictions) == 1
    found = replace(long if is_long else found, predictions=tuple(predictions))
    return replace(found, text=text or _wordiest(cells.drop(columns=found.taken))), doubts


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _names_an_output(name: str) -> bool:
    return any(map(_OUTPUT.fullmatch, _words(name)))


def _model_of(name: str) -> tuple[str, ...]:
    """`a_pred` and `prob_a` are both of the model `a`."""
    return tuple(w for w in _words(name) if not _OUTPUT.fullmatch(w) and w not in _FILLER)


def _predictions(cells: pd.DataFrame, labels: pd.Series | None) -> tuple[list[str], dict[str, str]]:
    readable, doubts = {}, {}
    for name, column in cells.items():
        name, numbers = str(name), as_numbers(column)
        scale, is_output = scale_of(numbers), _names_an_output(name)
        fits = numbers.between(0, scale)
        if not is_output and _model_of(name) and _FACT.fullmatch(" ".join(_words(name))):
            if fits.mean() > _MOSTLY and scale == 1:
                doubts[name] = "its name suggests a fact about the sentence."
        elif fits.mean() <= _MOSTLY:
            if is_output or fits.any() or (numbers < 0).any():
                row = fits.idxmin()
                doubts[name] = (
                    f"it cannot be read. Row {row} has {column[row]!r}, and a prediction is a "
                    "label, or a number from 0 to 1 or from 0 to 100."
                )
        elif scale == 1 or is_output or _follows(numbers, labels):
            readable[name] = numbers / scale
        else:
            doubts[name] = "its numbers could be percentages, but may be something else."

    by_model: dict[tuple[str, ...], list[str]] = {}
    for name in readable:
        by_model.setdefault(_model_of(name), []).append(name)
    outputs = [names for names in by_model.values() if any(map(_names_an_output, names))]
    taken: list[str] = []
    for names in by_model.values():
        if len(outputs) > 1 and names not in outputs and readable[names[0]].isin([0, 1]).all():
            doubts |= dict.fromkeys(names, "unlike the models' columns, its name does not say so.")
            continue
        kept, left = _one_for_each_model(names, readable)
        taken += kept
        doubts |= left
    return [name for name in readable if name in taken], doubts


def _follows(numbers: pd.Series, labels: pd.Series | None) -> bool:
    """Percentages rise with the label. So does the row number of a sorted table, by ones."""
    if labels is None or labels.nunique() < 2 or (numbers.diff().iloc[1:] == 1).all():
        return False
    return bool(numbers.max() > 50 and numbers.corr(labels) > 0.3)


def _one_for_each_model(
    names: Sequence[str], values: dict[str, pd.Series]
) -> tuple[Sequence[str], dict[str, str]]:
    verdicts = [name for name in names if values[name].isin([0, 1]).all()]
    if len(names) != 2 or len(verdicts) != 1:
        return names, {}
    verdict, chance = verdicts[0], next(name for name in names if name not in verdicts)
    # A pipeline's score is often its confidence in its own verdict, not a probability of bias.
    agrees = (values[chance] >= USUAL_THRESHOLD) == values[verdict]
    if agrees[values[chance].between(0, 1)].all():
        return [chance], {verdict: f"it repeats the verdicts of “{chance}”."}
    reason = f"it seems to be of the same model as “{verdict}”, and at 0.5 gives other verdicts."
    return [verdict], {chance: reason}


def _wordiest(cells: pd.DataFrame) -> str | None:
    spaces = {str(name): column.str.count(r"\s+").mean() for name, column in cells.items()}
    return max((name for name in spaces if spaces[name] >= 3), key=spaces.__getitem__, default=None)
