"""What our reproduction of the paper found, in plain words, from whichever runs are stored."""

from collections.abc import Iterator, Mapping

import pandas as pd

from biascore import stats
from biascore.research.evaluation import reported, summaries
from biascore.research.evaluation.runs import Run
from biascore.research.evaluation.stored_tests import BABE_TEST

FOLDS, HALVES, PAPERS_WAY, FULL = "babe-5fold", "babe-5x2", "babe-paper-protocol", "-full"
_OURS = "bias-detector"
_T_OF_FIVE_FOLDS = 2.776  # Student's t for a 95% interval
# How the names of each kind's runs and models end. The first kind that is stored leads.
_KINDS = {"full": (FULL, FULL), "small": ("", "-repro")}
Runs = Mapping[str, Run]


def _finished(runs: Runs, design: str, rival: str = _OURS) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each kind of model, with its rows in a run of this design that has the rival too."""
    for kind, (of_run, of_model) in _KINDS.items():
        if (run := runs.get(design + of_run)) and run.fits_done == run.fits_planned:
            rows = run.comparable()
            rows["model"] = rows["model"].str.removesuffix(of_model)
            if {_OURS, rival} <= set(rows["model"]):
                yield kind, rows


def headline_scores(runs: Runs) -> pd.DataFrame:
    """The biased class's F1: as reported, and ours by the same protocol and on unseen rows."""
    _, score, error = reported.TABLE_1.iloc[0]
    margin = _T_OF_FIVE_FOLDS * error
    table = [("The paper", "as reported", score, score - margin, score + margin)]
    every = dict(_finished(runs, PAPERS_WAY))
    unseen = {kind: rows[rows["seen"] == "unseen"] for kind, rows in every.items()}
    unseen.update(_finished(runs, BABE_TEST))
    for kind in _KINDS:
        for way, found in (("scored their way", every), ("on unseen sentences", unseen)):
            if kind in found:
                rows = found[kind][found[kind]["model"] == _OURS]
                labels, verdicts = rows["label"], rows["biased"]
                f1 = stats.f1_interval(labels * verdicts, labels, verdicts)
                table.append((f"Our {kind} model", way, f1.estimate, f1.low, f1.high))
    return pd.DataFrame(table, columns=["Model", "Scoring", "F1 of the biased class", "From", "To"])


def whose_scores(runs: Runs) -> str:
    full = "The paper trained every weight, and no run of that recipe is stored here."
    recipes = (run.settings.models.get(_OURS + FULL) for run in runs.values())
    if epochs := [recipe["epochs"] for recipe in recipes if recipe]:
        full = f"Our full model, {_OURS}{FULL}, has every weight trained as in the paper, "
        full += f"for at most {max(epochs)} epochs."
    return (
        f"Our small model, {_OURS}-repro, is roberta-base with only its top four layers adapted. "
        f"{full} None of ours is the published weights. The first answer and the figure give the "
        "biased class's F1, as the paper does, and the others give macro F1."
    )


def answers(headline: pd.DataFrame, runs: Runs) -> dict[str, str]:
    """By question."""
    first = ["No. The authors' notebook also scores the sentences that the model was trained on."]
    for model, rows in headline[1:].groupby("Model", sort=False):
        scores = (f"{score:.3f} {way}" for _, way, score, *_ in rows.to_numpy())
        first.append(f"{model} gets {', and '.join(scores)}.")
    return {
        f"Is the paper's {headline.iloc[0, 2]:.2f} a score on new sentences?": " ".join(first),
        "Is bias-detector better than its rival, DA-RoBERTa?": _against(runs, "da-roberta"),
        "Is it better than counting words and word pairs?": _against(runs, "tfidf"),
    }


def _against(runs: Runs, rival: str) -> str:
    wins, parts = [], []
    for design, share in ((FOLDS, "four fifths"), (HALVES, "half")):
        for kind, rows in list(_finished(runs, design, rival))[:1]:
            found = summaries.compare(rows, _OURS, rival)
            ours, theirs = found.f1[_OURS], found.f1[rival]
            wins.append(ours > theirs and found.is_significant)
            place = "ahead" if ours > theirs else "behind"
            chance = "by more than chance" if found.is_significant else "but within chance"
            parts.append(
                f"Trained on {share} of BABE, our {kind} model is {place} "
                f"({ours:.3f} against {theirs:.3f}), {chance}."
            )
    if not wins:
        return "No stored run compares them."
    return " ".join(["Yes." if all(wins) else "Not always." if any(wins) else "Not here.", *parts])
