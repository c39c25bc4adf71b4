"""Running the attention study: how each method ranks the words that experts marked."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score
from tqdm import tqdm

from biascore.errors import InputError
from biascore.experiments import attention_study as study
from biascore.experiments.datasets import Dataset, Example, sentence_id
from biascore.experiments.provenance import provenance
from biascore.experiments.runs import write_rows
from biascore.explain.attention import MAX_TOKENS, Units, attend
from biascore.explain.attribution import STEPS, integrated_gradients, leave_one_out, without
from biascore.models.bundled import BundledModel
from biascore.models.checkpoints import CheckpointDetector
from biascore.storage import write_json
from biascore.text.lexemes import find_words

Model = BundledModel | CheckpointDetector


def run_study(
    models: Sequence[Model], data: Dataset, folder: Path, *, sentences: int, seed: int
) -> study.Study:
    """Saves after every sentence, and goes on from what `folder` holds."""
    settings = {
        "format": study.FORMAT,
        "models": [model.name for model in models],
        "fingerprint": data.fingerprint,
        "seed": seed,
        "steps": STEPS,
        "top_words": study.TOP_WORDS,
    }
    rows: list[dict[str, Any]] = []
    if (folder / study.SCORES).exists():
        stored = study.read_study(folder)
        if any(stored.settings.get(key) != value for key, value in settings.items()):
            raise InputError(f"{folder} holds a study with other settings. Choose another folder.")
        rows = stored.scores.drop(columns="fall").to_dict("records")
    write_json(
        folder / study.SETTINGS, settings | {"data": data.name} | provenance(models[0].device)
    )
    done = {row["sentence"] for row in rows}
    for example in tqdm(_sample(models, data, seed)[:sentences], desc="Study", unit="sentence"):
        if sentence_id(example.text) not in done:
            rows += [row for model in models for row in _measure(model, example, seed)]
            write_rows(folder / study.SCORES, pd.DataFrame(rows).round(5))
    return study.read_study(folder)


def _sample(models: Sequence[Model], data: Dataset, seed: int) -> list[Example]:
    usable = {
        row.text: row
        for row in data.test or data.rows
        if row.label and row.words and any(row.marks(find_words(row.text)))
        if all(len(model.tokenizer.encode(row.text)) <= MAX_TOKENS for model in models)
    }
    if not usable:
        raise InputError(f"{data.name} has no biased rows with a biased_words entry. Use BABE.")
    return random.Random(seed).sample(list(usable.values()), len(usable))


def _measure(model: Model, example: Example, seed: int) -> list[dict[str, Any]]:
    text, words = example.text, find_words(example.text)
    units = Units(tuple(text[start:end] for start, end in words), tuple(words))
    marks = np.array(example.marks(words))
    attention, gradients = attend(model, text), integrated_gradients(model, text)
    shuffler = np.random.default_rng([seed, int(sentence_id(text), 16)])
    rankings = {
        study.PAPER_VIEW: attention.strip(units),
        "Attention rollout": attention.rollout(units),
        "Integrated gradients": gradients.on(units),
        "Leave one word out": np.array(list(leave_one_out(model, text).values())),
        study.RANDOM: shuffler.random(len(words)),
    }
    tops = [np.argsort(-scores, kind="stable")[: study.TOP_WORDS] for scores in rankings.values()]
    readings = model.in_float32().read(
        [without(text, [words[index] for index in top]) for top in tops]
    )
    rows = {
        method: {
            "sentence": sentence_id(text),
            "model": model.name,
            "method": method,
            "average_precision": average_precision_score(marks, scores),
            "probability": attention.probability,
            "without_top_words": reading.probability,
        }
        for (method, scores), reading in zip(rankings.items(), readings, strict=True)
    }
    rows[study.RANDOM]["average_precision"] = chance_precision(len(words), int(marks.sum()))
    rows["Integrated gradients"] |= {
        "convergence_error": gradients.error,
        "log_odds_change": gradients.change,
    }
    return list(rows.values())


def chance_precision(words: int, marked: int) -> float:
    """The expected average precision of a random order, exactly."""
    ranks = np.arange(1, words + 1)
    marked_above = (ranks - 1) * (marked - 1) / max(words - 1, 1)
    return float(((1 + marked_above) / ranks).mean())
