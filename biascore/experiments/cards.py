"""Scoring a finished model on test rows, and the table of those scores in its card."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from biascore import stats
from biascore.bias_types import NO_GROUP
from biascore.errors import InputError
from biascore.experiments.datasets import Example, sentence_id
from biascore.experiments.runs import write_rows
from biascore.experiments.train_types import Typed, type_macro_f1
from biascore.models.bundled import BundledModel
from biascore.models.manifest import read_manifest
from biascore.models.reading import Detector, TypeModel

CARD = "README.md"
_SCORES = re.compile(r"<!-- scores -->.*<!-- end -->", re.DOTALL)


def score_sentences(model: Detector, rows: Sequence[Example], folder: Path) -> None:
    if not rows:
        raise InputError("The data has no test rows. Give a folder with train and test tables.")
    table = pd.DataFrame(
        {"sentence": [sentence_id(r.text) for r in rows], "label": [r.label for r in rows]}
    )
    readings = model.read([row.text for row in rows])
    table["probability"] = [round(reading.probability, 5) for reading in readings]
    if isinstance(model, BundledModel) and model.marks_words:
        counts = []
        for row, reading in zip(rows, readings, strict=True):
            spans = [span for span in model.tokenizer.encode(row.text).spans if span]
            loaded = {span for span, _ in reading.loaded}
            marked, found = np.array(row.marks(spans)), np.array([s in loaded for s in spans])
            known = row.words is not None
            counts.append((marked.sum(), found.sum(), marked @ found) if known else (None,) * 3)
        table[["tokens_marked", "tokens_found", "tokens_both"]] = pd.DataFrame(counts).astype(
            "Int64"
        )
    write_rows(folder / "test" / "sentences.csv", table)


def score_types(model: TypeModel, rows: Sequence[Typed], file: Path) -> None:
    found = model.classify([row.text for row in rows])
    table = {
        "sentence": [sentence_id(row.text) for row in rows],
        "type": [row.types[0] for row in rows],
        "predicted": [kinds[0].name if kinds else NO_GROUP for kinds in found],
    }
    write_rows(file, pd.DataFrame(table))


def stored_scores(folder: Path) -> dict[str, tuple[float, int]]:
    """Each measure and its number of rows, from the predictions stored beside the model."""
    rows = pd.read_csv(folder / "test" / "sentences.csv")
    threshold = read_manifest(folder)["threshold"]
    scores = stats.scores(rows["label"], rows["probability"], threshold)
    measures = {
        "Macro F1": scores.macro_f1,
        "Precision": scores.precision,
        "Recall": scores.recall,
        "MCC": scores.mcc,
        "AUROC": scores.auroc,
        "Calibration error, 10 bins": scores.calibration_error,
    }
    table = {name: (value, len(rows)) for name, value in measures.items()}
    if "tokens_both" in rows and (known := rows.dropna())["tokens_marked"].sum():
        shown = known["probability"] >= threshold
        for name, kept in (
            ("Loaded words, token F1", 1),
            ("The same, marking only flagged sentences", shown),
        ):
            both, found = (known["tokens_both"] * kept).sum(), (known["tokens_found"] * kept).sum()
            table[name] = (2 * both / (found + known["tokens_marked"].sum()), len(known))
    if (file := folder / "test" / "types.csv").exists():
        types = pd.read_csv(file)
        table["Bias type, macro F1"] = (
            type_macro_f1(types["type"], types["predicted"]),
            len(types),
        )
    if (file := folder / "test" / "news-types.csv").exists():
        types = pd.read_csv(file)
        right, no_group = types["type"] == types["predicted"], types["type"] == NO_GROUP
        for name, part in (("first type right", ~no_group), ("no group gets no type", no_group)):
            table[f"News-style check, {name}"] = (right[part].mean(), part.sum())
    return table


def scores_block(folder: Path) -> str:
    lines = [
        f"| {name} | {value:.3f} | {rows:,} |"
        for name, (value, rows) in stored_scores(folder).items()
    ]
    header = ["<!-- scores -->", "| Measure | Score | Test rows |", "|---|---|---|"]
    return "\n".join([*header, *lines, "<!-- end -->"])


def write_card(folder: Path) -> None:
    """Rewrites the table of scores, and keeps whatever else the card says."""
    card, block = folder / CARD, scores_block(folder)
    text = card.read_text("utf-8") if card.exists() else f"# {folder.resolve().name}\n"
    text = _SCORES.sub(lambda _: block, text) if _SCORES.search(text) else f"{text}\n{block}\n"
    card.write_text(text, "utf-8")
