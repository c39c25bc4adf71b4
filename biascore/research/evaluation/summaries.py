"""Tables and tests, computed from a run's comparable rows (`Run.comparable`)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from biascore import stats
from biascore.research.evaluation.runs import FIT, ROW

SIGNIFICANCE = 0.05
UNKNOWN = "unknown"
_MCNEMAR, _T_TEST = "McNemar's test", "5x2cv t-test"
_TESTED = {_MCNEMAR: "errors (McNemar)", _T_TEST: "macro F1 (5x2cv)"}
_SAME_TOPIC = {"blm": "black lives matter", "vaccines": "vaccine"}  # BABE names these twice.
_MEASURES = {
    "Accuracy": "accuracy",
    "F1 biased": "f1_biased",
    "F1 unbiased": "f1_unbiased",
    "Precision": "precision",
    "Recall": "recall",
    "MCC": "mcc",
    "AUROC": "auroc",
    "Calibration error": "calibration_error",
}


def _scores(rows: pd.DataFrame) -> stats.Scores:
    return stats.scores(rows["label"], rows["probability"], rows["threshold"])


def fold_scores(rows: pd.DataFrame) -> pd.DataFrame:
    """Each model's folds are in order, whatever the order of the rows."""
    table, order = [], list(rows["model"].unique())
    fits = sorted(rows.groupby(["model", *FIT]), key=lambda fit: order.index(fit[0][0]))
    for (model, repeat, fold), part in fits:
        scores = _scores(part)
        measures = {label: getattr(scores, name) for label, name in _MEASURES.items()}
        table.append(
            {"Model": model, "Repeat": repeat, "Fold": fold, "Macro F1": scores.macro_f1} | measures
        )
    return pd.DataFrame(table)


def model_scores(folds: pd.DataFrame) -> pd.DataFrame:
    """The paper's table 1, from `fold_scores`: means over folds."""
    by_model = folds.drop(columns=["Repeat", "Fold"]).groupby("Model", sort=False)
    table = by_model.mean()
    if by_model.size().max() > 1:
        table.insert(1, "Standard error", by_model["Macro F1"].agg(stats.standard_error))
    return table.reset_index()


def paired(rows: pd.DataFrame, a: str, b: str) -> pd.DataFrame:
    """One row a sentence, with `_a` and `_b` columns for the two models."""
    own = [*ROW, "probability", "biased"]
    first, second = rows[rows["model"] == a], rows.loc[rows["model"] == b, own]
    return first.merge(second, on=ROW, suffixes=("_a", "_b"))


def _mcnemar(pairs: pd.DataFrame) -> stats.McNemar:
    return stats.mcnemar(pairs["label"], pairs["biased_a"], pairs["biased_b"], exact="auto")


def _first_repeat(pairs: pd.DataFrame) -> pd.DataFrame:
    """Pooling further repeats would count each sentence several times."""
    return pairs[pairs["repeat"] == pairs["repeat"].min()]


def mcnemar_table(pairs: pd.DataFrame, a: str, b: str) -> pd.DataFrame:
    """The paper's table 2."""
    repeated = pairs["repeat"].nunique() > 1
    parts = {f"{r}.{f}" if repeated else str(f): part for (r, f), part in pairs.groupby(FIT)}
    if len(parts) > 1:
        parts["Pooled, first repeat" if repeated else "Pooled"] = _first_repeat(pairs)
    tests = {fold: _mcnemar(part) for fold, part in parts.items()}
    return pd.DataFrame(
        {
            "Fold": fold,
            f"Only {a} right": test.only_a,
            f"Only {b} right": test.only_b,
            "Chi-squared": float("nan") if test.exact else test.statistic,
            "p": test.pvalue,
            "Test": "exact" if test.exact else "corrected",
        }
        for fold, test in tests.items()
    )


def differences(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each fit's macro F1 for both models, and A less B."""
    table = pd.DataFrame(
        {"Repeat": repeat, "Fold": fold}
        | {side: stats.macro_f1(part["label"], part[f"biased_{side}"]) for side in "ab"}
        for (repeat, fold), part in pairs.groupby(FIT)
    )
    return table.assign(Difference=table["a"] - table["b"])


def five_by_two(pairs: pd.DataFrame) -> stats.TTest | None:
    """Dietterich's test, if these are five whole repeats of two folds."""
    if pairs.empty:
        return None
    table = differences(pairs)
    if list(table.groupby("Repeat").size()) != [2] * 5:
        return None
    return stats.paired_t_5x2cv(table["Difference"].to_numpy().reshape(5, 2))


@dataclass(frozen=True)
class Comparison:
    """The 5x2cv t-test is about macro F1. McNemar's test is about errors, and not about F1."""

    a: str
    b: str
    f1_a: float  # This is the mean over folds.
    f1_b: float
    gap: stats.Interval  # This is A less B, on pooled rows.
    result: stats.TTest | stats.McNemar
    corrected: float  # This is the p-value after Holm's correction for all the run's pairs.
    pairs: int

    @property
    def test(self) -> str:
        return _MCNEMAR if isinstance(self.result, stats.McNemar) else _T_TEST

    @property
    def pvalue(self) -> float:
        return self.result.pvalue

    @property
    def sentence(self) -> str:
        (high, ahead), (low, behind) = sorted(
            [(self.f1_a, self.a), (self.f1_b, self.b)], reverse=True
        )
        lead = f"{ahead} is ahead of {behind} by {high - low:.4f} macro F1"
        lead += f" ({high:.4f} against {low:.4f})"
        if round(high - low, 4) == 0:
            lead = f"{self.a} and {self.b} tie at {high:.4f} macro F1"
        evidence = f"{self.test}, p = {self.corrected:.2g}"
        if self.pairs > 1:
            evidence += f" after Holm's correction for {self.pairs} pairs"
        significant = self.corrected < SIGNIFICANCE
        if isinstance(self.result, stats.TTest):
            verdict = "significant" if significant else "not significant"
            return f"{lead}, and the difference is {verdict} ({evidence})."
        if not significant:
            return f"{lead}. The difference in their error rates is not significant ({evidence})."
        fewer = self.a if self.result.only_a > self.result.only_b else self.b
        joint = "and" if fewer == ahead else "but"
        return f"{lead}, {joint} {fewer} makes significantly fewer errors ({evidence})."

    @property
    def interval(self) -> str:
        kind = "95% paired bootstrap interval" + (", uncorrected," if self.pairs > 1 else "")
        spans_zero = self.gap.low <= 0 <= self.gap.high
        return (
            f"On pooled rows, the macro F1 of {self.a} less that of {self.b} is "
            f"{self.gap.estimate:+.4f} ({kind} {self.gap.low:+.4f} to {self.gap.high:+.4f})."
        ) + (" That interval includes zero." if spans_zero else "")


def compare(rows: pd.DataFrame, a: str, b: str) -> Comparison:
    """Two of the models in `rows`. The p-value is corrected for every pair that they hold."""
    return _comparison(rows, a, b, _corrected_pvalues(rows))


def compare_all(rows: pd.DataFrame) -> list[Comparison]:
    corrected = _corrected_pvalues(rows)
    return [_comparison(rows, a, b, corrected) for a, b in corrected]


def _test(pairs: pd.DataFrame) -> stats.TTest | stats.McNemar:
    return five_by_two(pairs) or _mcnemar(_first_repeat(pairs))


def _corrected_pvalues(rows: pd.DataFrame) -> dict[tuple[str, str], float]:
    names = list(combinations(rows["model"].unique(), 2))
    pvalues = [_test(paired(rows, a, b)).pvalue for a, b in names]
    return dict(zip(names, stats.holm(pvalues), strict=True)) if names else {}


def _comparison(
    rows: pd.DataFrame, a: str, b: str, corrected: dict[tuple[str, str], float]
) -> Comparison:
    pairs = paired(rows, a, b)
    f1_a, f1_b = differences(pairs)[["a", "b"]].mean()
    gap = stats.paired_bootstrap(
        pairs["label"], pairs["biased_a"], pairs["biased_b"], groups=pairs["sentence"]
    )
    pvalue = corrected[(a, b) if (a, b) in corrected else (b, a)]
    return Comparison(a, b, f1_a, f1_b, gap, _test(pairs), pvalue, len(corrected))


def comparison_table(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    """A row for each pair. The gap and its 95% interval are in macro F1, on pooled rows."""
    return pd.DataFrame(
        {"A": each.a, "B": each.b, "Macro F1, A less B": each.gap.estimate}
        | {
            "From": each.gap.low,
            "To": each.gap.high,
            "Test of": _TESTED[each.test],
            "p": each.pvalue,
        }
        | ({"p (Holm)": each.corrected} if each.pairs > 1 else {})
        for each in comparisons
    )


def merged_names(names: pd.Series) -> pd.Series:
    """One spelling for each name in a column: its commonest."""
    synonyms = _SAME_TOPIC if names.name == "topic" else {}
    names = names.fillna("").astype(str)

    def key(name: str) -> str:
        plain = re.sub(r"[\s_]+|(?<=\w)-(?=\w)", " ", name.casefold()).strip().removeprefix("the ")
        return synonyms.get(plain, plain)

    keys = names.map(key)
    commonest = names.groupby(keys).agg(lambda spellings: spellings.mode().iloc[0])
    return keys.map(commonest).where(keys != "", UNKNOWN)


def slice_name(column: str) -> str:
    """The name of a file of `group_scores`, without its suffix."""
    return "by-" + re.sub(r"\W+", "-", column.casefold()).strip("-")


def group_scores(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """Macro F1 for each value of one of `Run.slices`, the largest group first."""
    table, title = [], column.capitalize()
    if title in ("Sentences", "Biased", *rows["model"].unique()):
        title = f"By {column}"
    for name, group in rows.groupby(merged_names(rows[column])):
        sentences = group.drop_duplicates(["sentence", "copy"])
        entry = {
            title: name,
            "Sentences": len(sentences),
            "Biased": sentences["label"].sum(),
        }
        for model, part in group.groupby("model", sort=False):
            entry[str(model)] = stats.macro_f1(part["label"], part["biased"])
        table.append(entry)
    return pd.DataFrame(table).sort_values("Sentences", ascending=False, kind="stable")


def has_seen_rows(rows: pd.DataFrame) -> bool:
    return "seen" in rows and bool(rows["seen"].isin(["training", "validation"]).any())


def seen_scores(rows: pd.DataFrame) -> pd.DataFrame:
    """What scoring a model on its own training rows adds."""
    names = {"training": "seen in training", "validation": "used for tuning", "unseen": "unseen"}
    table = []
    for model, own in rows.groupby("model", sort=False):
        parts = {"all": own} | {name: own[own["seen"] == role] for role, name in names.items()}
        scores = {name: _scores(part) for name, part in parts.items() if len(part)}
        for name, score in scores.items():
            entry = {"Model": model, "Rows": name, "Sentences": score.count}
            entry |= {"F1 biased": score.f1_biased, "Macro F1": score.macro_f1}
            if "unseen" in scores:
                entry["F1 biased, above unseen"] = score.f1_biased - scores["unseen"].f1_biased
            table.append(entry)
    return pd.DataFrame(table)


def errors(pairs: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Model A's false positives or negatives, or its disagreements with B; the starkest first."""
    wrong = pairs["biased_a"] != pairs["label"]
    chosen, rival = {
        "False positives": (wrong & (pairs["label"] == 0), pairs["label"]),
        "False negatives": (wrong & (pairs["label"] == 1), pairs["label"]),
        "Disagreements": (pairs["biased_a"] != pairs["biased_b"], pairs["probability_b"]),
    }[kind]
    distance = (pairs["probability_a"] - rival).abs()[chosen]
    return pairs.loc[distance.sort_values(ascending=False).index].drop_duplicates("sentence")
