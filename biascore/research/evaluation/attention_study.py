"""Does one model attend to more meaningful words? A view of a stored run."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from biascore import stats
from biascore.errors import InputError
from biascore.research.evaluation import migrations
from biascore.research.evaluation.run_settings import StudySettings
from biascore.research.evaluation.runs import Run, holds_run, read_run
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
_MEASURES = {"average_precision": "Average precision", "fall": "Fall in probability"}


@dataclass(frozen=True, eq=False)
class Study:
    run: Run
    settings: StudySettings

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each method, sentence and model."""
        rows = self.run.predictions
        scores = pd.concat(
            rows[["sentence", "model", "probability"]].assign(
                method=title, **{score: rows[f"{method}_{score}"] for score in SCORES}
            )
            for method, title in METHODS.items()
        ).reset_index(drop=True)
        return scores.assign(fall=scores["probability"] - scores["without_top_words"])

    @property
    def sentences(self) -> int:
        return self.run.predictions["sentence"].nunique()

    def table(self) -> pd.DataFrame:
        """Means over sentences, with 95% bootstrap intervals."""
        table = []
        for (method, model), rows in self.scores.groupby(["method", "model"], sort=False):
            entry = {"Method": method, "Model": model}
            for column, label in _MEASURES.items():
                mean = stats.bootstrap_mean(rows[column])
                entry[label] = f"{mean.estimate:.3f} ({mean.low:.3f} to {mean.high:.3f})"
            table.append(entry)
        return pd.DataFrame(table)

    def finding(self) -> str:
        """The paper's claim, as a paired difference between two models, or one and chance."""
        rows = self.run.predictions.pivot(index="sentence", columns="model")
        both = rows["attention_average_precision"][self.run.models].copy()
        both["a random order"] = rows["random_average_precision"].iloc[:, 0]
        ahead, behind = both.iloc[:, :2].mean().sort_values(ascending=False).index
        gap = stats.bootstrap_mean(both[ahead] - both[behind])
        verdict = (
            f"{ahead} ranks the experts' words better than {behind}"
            if gap.low > 0
            else f"neither ranks the experts' words reliably better; {ahead} is ahead"
        )
        return (
            f"In the paper's view, {verdict}, by {gap.estimate:.3f} in average precision "
            f"(95% interval {gap.low:.3f} to {gap.high:.3f}, {self.sentences} sentences)."
        )

    def convergence(self) -> str:
        error, change = self.run.predictions[_CONVERGENCE].abs().median()
        return (
            f"Integrated gradients took {self.settings.steps} steps. Their median convergence "
            f"error was {error:.2f} in logits, against a median change of {change:.2f}."
        )


def holds_study(folder: Path) -> bool:
    return holds_run(folder) or (folder / migrations.STUDY_SCORES).exists()


def read_study(folder: Path = STUDIES / "attention") -> Study:
    numbers = [*(f"{method}_{score}" for method in METHODS for score in SCORES), *_CONVERGENCE]
    try:
        if holds_run(folder):
            run = read_run(folder)
        else:
            run = Run(folder.name, *migrations.study(folder, METHODS, SCORES))
        if run.settings.study is None:
            raise InputError(f"{folder} holds a run that is not a study. Choose another folder.")
        rows = run.predictions.astype(dict.fromkeys(numbers, float))
        if rows[numbers].isna().any(axis=None) or set(run.models) != set(run.settings.models):
            raise ValueError("scores are missing")
    except InputError:
        raise
    except (OSError, KeyError, ValueError) as error:
        raise InputError(
            f"The study in {folder} is damaged ({error}). Restore it, or delete it and run "
            "`biascore attention-study`."
        ) from error
    return Study(replace(run, predictions=rows), run.settings.study)
