"""What our reproduction of the paper found, in plain words, computed from the shipped runs."""

import pandas as pd

from biascore import stats
from biascore.models.registry import REPRODUCTIONS
from biascore.research.evaluation import reported, summaries
from biascore.research.evaluation.runs import Run
from biascore.research.training.recipes import BASELINE

_OURS, _RIVAL = REPRODUCTIONS
_T_OF_FIVE_FOLDS = 2.776  # Student's t for a 95% interval


def headline_scores(papers_way: Run) -> pd.DataFrame:
    """The biased class's F1: as reported, and ours by the same protocol and on unseen rows."""
    rows = papers_way.comparable().query("model == @_OURS")

    def f1(part: pd.DataFrame) -> tuple[float, float, float]:
        score = stats.f1_interval(part["label"] * part["biased"], part["label"], part["biased"])
        return score.estimate, score.low, score.high

    _, score, error = reported.TABLE_1.iloc[0]
    margin = _T_OF_FIVE_FOLDS * error
    table = [
        ("The paper reports", score, score - margin, score + margin),
        ("Ours, scored their way", *f1(rows)),
        ("Ours, on unseen sentences", *f1(rows[rows["seen"] == "unseen"])),
    ]
    return pd.DataFrame(table, columns=["Scoring", "F1 of the biased class", "From", "To"])


def answers(headline: pd.DataFrame, folds: Run, halves: Run) -> dict[str, str]:
    """By question."""
    theirs, seen, unseen = headline.iloc[:, 1]
    return {
        f"Is the paper's {theirs:.2f} a score on new sentences?": (
            "No. The authors' notebook also scores the sentences that the model was trained on. "
            f"Scored that way ours gets {seen:.3f}, and on sentences it never saw, {unseen:.3f}."
        ),
        "Is bias-detector better than its rival, DA-RoBERTa?": (
            f"Trained on four fifths of BABE, {_against(folds, _RIVAL)}. "
            f"Trained on half, {_against(halves, _RIVAL)}."
        ),
        "Is it better than counting words?": (
            f"Beside a simple model of words and word pairs, {_against(folds, BASELINE)}."
        ),
    }


def _against(run: Run, rival: str) -> str:
    found = summaries.compare(run.comparable(), _OURS, rival)
    ours, theirs = found.f1[_OURS], found.f1[rival]
    verdict = "is ahead" if ours > theirs else "is behind"
    chance = "by more than chance" if found.is_significant else "but only by what chance could give"
    return f"our bias-detector {verdict} ({ours:.3f} against {theirs:.3f}), {chance}"
