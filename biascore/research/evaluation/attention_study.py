"""Does one model attend to more meaningful words? A view of a stored run."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from biascore import stats
from biascore.errors import InputError
from biascore.research.evaluation import migrations
from biascore.research.evaluation.measures import spelt
from biascore.research.evaluation.runs import Run, damage_to, holds_run, read_run
from biascore.storage.paths import ASSETS

STUDIES = ASSETS / "studies"
# A run has each of the `SCORES` for each method, in a column such as `rollout_average_precision`.
METHODS = {
    "attention": "Attention (the paper's view)",
    "rollout": "Attention rollout",
    "gradients": "Integrated gradients",
    "leave_one_out": "Leave one word out",
    "random": "Random order",
}
SCORES = ("average_precision", "without_top_words")
_CONVERGENCE = ["convergence_error", "logit_change"]


def method_table(study: Run) -> pd.DataFrame:
    """Means over sentences, with 95% bootstrap intervals."""
    table, by_model = [], study.predictions.groupby("model", sort=False)
    for (method, title), (model, rows) in product(METHODS.items(), by_model):
        precision, without = (rows[f"{method}_{score}"] for score in SCORES)
        means = map(stats.bootstrap_mean, (precision, rows["probability"] - without))
        table.append((title, model, *map(spelt, means)))
    columns = ["Method", "Model", "Average precision", "Fall in probability"]
    return pd.DataFrame(table, columns=columns)


def finding(study: Run) -> str:
    """The paper's claim, as a paired difference between two models, or one and chance."""
    rows = study.predictions.pivot(index="sentence", columns="model")
    both = rows["attention_average_precision"][study.models].copy()
    both["a random order"] = rows["random_average_precision"].iloc[:, 0]
    ahead, behind = both.iloc[:, :2].mean().sort_values(ascending=False).index
    gap = stats.bootstrap_mean(both[ahead] - both[behind])
    return (
        f"In the paper's view, {ahead} ranks the experts' words better than {behind}"
        f"{'' if gap.low > 0 else ' but within chance'}, by {gap.estimate:.3f} in average "
        f"precision (95% interval {gap.low:.3f} to {gap.high:.3f}, {len(rows)} sentences)."
    )


def method_note(study: Run) -> str:
    settings = study.settings.study
    assert settings
    error, change = study.predictions[_CONVERGENCE].abs().median()
    return (
        f"Brackets hold 95% intervals. The fall is from removing a method's top "
        f"{settings.top_words} words. Integrated gradients took {settings.steps} steps. Their "
        f"median convergence error was {error:.2f} in logits, on a median change of {change:.2f}."
    )


def holds_study(folder: Path) -> bool:
    return holds_run(folder) or (folder / migrations.STUDY_SCORES).exists()


def read_study(folder: Path = STUDIES / "attention") -> Run:
    numbers = [*(f"{method}_{score}" for method in METHODS for score in SCORES), *_CONVERGENCE]
    with damage_to(folder, "biascore attention-study"):
        if holds_run(folder):
            run = read_run(folder)
        else:
            run = Run(folder.name, *migrations.study(folder, METHODS, SCORES))
        if run.settings.study is None:
            raise InputError(f"{folder} holds a run that is not a study. Choose another folder.")
        rows = run.predictions.astype(dict.fromkeys(numbers, float))
        if rows[numbers].isna().any(axis=None) or set(run.models) != set(run.settings.models):
            raise ValueError("scores are missing")
    return replace(run, predictions=rows)
