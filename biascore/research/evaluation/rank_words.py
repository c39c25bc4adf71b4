"""Running the attention study: how each method ranks the words that experts marked."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score
from tqdm import tqdm

from biascore.errors import InputError
from biascore.explain.attention import attend
from biascore.explain.attribution import STEPS, integrated_gradients, leave_one_out, without
from biascore.explain.explanation import MAX_TOKENS, Units
from biascore.models.registry import AnyDetector, detector_folder
from biascore.research.data.sentences import Dataset, Example, sentence_id
from biascore.research.evaluation.attention_study import holds_study, read_study
from biascore.research.evaluation.run_settings import STUDY, Data, Settings, StudySettings
from biascore.research.evaluation.runs import Run, example_rows, prediction_rows, write_run
from biascore.research.evaluation.scoring import recipe_of
from biascore.research.training.provenance import provenance
from biascore.storage import require_same_job
from biascore.text.tokens import find_words

TOP_WORDS = 3


def run_study(
    models: Sequence[AnyDetector], data: Dataset, folder: Path, *, sentences: int, seed: int
) -> Run:
    """Saves after every sentence, and goes on from what `folder` holds."""
    settings = Settings(
        protocol=STUDY,
        seed=seed,
        data=Data(data.name, None, data.fingerprint),
        models={model.name: recipe_of(detector_folder(model.name)) for model in models},
        study=StudySettings(STEPS, TOP_WORDS),
        **provenance(models[0].device),
    )
    parts = []
    if holds_study(folder):
        stored = read_study(folder)
        jobs = (one.job | {"models": list(one.models)} for one in (stored.settings, settings))
        require_same_job(folder, *jobs)
        parts = [stored.predictions]
    done = {sentence for part in parts for sentence in part["sentence"]}
    for example in tqdm(_sample(models, data, seed)[:sentences], desc="Study", unit="sentence"):
        if sentence_id(example.text) not in done:
            parts = [pd.concat([*parts, *(_measure(model, example, seed) for model in models)])]
            write_run(folder, settings, parts[0])
    return read_study(folder)


def _sample(models: Sequence[AnyDetector], data: Dataset, seed: int) -> list[Example]:
    usable = {
        row.text: row
        for row in data.test or data.rows
        if row.label and row.words and any(row.marks(find_words(row.text)))
        if all(len(model.tokenizer.encode(row.text)) <= MAX_TOKENS for model in models)
    }
    if not usable:
        raise InputError(f"{data.name} has no biased rows with a biased_words entry. Use BABE.")
    return random.Random(seed).sample(list(usable.values()), len(usable))


def _measure(model: AnyDetector, example: Example, seed: int) -> pd.DataFrame:
    text, words = example.text, find_words(example.text)
    units, marks = Units.at(text, words), np.array(example.marks(words))
    attention, gradients = attend(model, text), integrated_gradients(model, text)
    shuffler = np.random.default_rng([seed, int(sentence_id(text), 16)])
    rankings = {
        "attention": attention.strip(units),
        "rollout": attention.rollout(units),
        "gradients": gradients.strip(units),
        "leave_one_out": leave_one_out(model, text).strip(units),
        "random": shuffler.random(len(words)),
    }
    tops = [np.argsort(-scores, kind="stable")[:TOP_WORDS] for scores in rankings.values()]
    readings = model.in_float32().read(
        [without(text, [words[index] for index in top]) for top in tops]
    )
    found = {}
    for (method, scores), reading in zip(rankings.items(), readings, strict=True):
        found[f"{method}_average_precision"] = average_precision_score(marks, scores)
        found[f"{method}_without_top_words"] = reading.probability
    found["random_average_precision"] = chance_precision(len(words), int(marks.sum()))
    found |= {"convergence_error": gradients.error, "logit_change": gradients.change}
    row = example_rows([example]).assign(**found).round(5)
    return prediction_rows(model.name, row, [attention.probability], model.threshold)


def chance_precision(words: int, marked: int) -> float:
    """The expected average precision of a random order, exactly."""
    ranks = np.arange(1, words + 1)
    marked_above = (ranks - 1) * (marked - 1) / max(words - 1, 1)
    return float(((1 + marked_above) / ranks).mean())
