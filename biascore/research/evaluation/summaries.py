"""Tables and tests, computed from a run's comparable rows (`Run.comparable`)."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import combinations

import msgspec
import pandas as pd

from biascore import stats
from biascore.research.evaluation.measures import Measure, finding_measures
from biascore.research.evaluation.runs import FIT, ROW, Run, damage_to
from biascore.research.evaluation.stored_findings import Thresholds, from_cell

SIGNIFICANCE = 0.05
UNKNOWN = "unknown"
TITLES = {
    "scores": "Every measure",
    "intervals": "On pooled rows, with 95% intervals",
    "seen-and-unseen": "What scoring on training rows adds",
}
_TESTED = {stats.McNemar: "errors (McNemar)", stats.TTest: "macro F1 (5x2cv)"}
_SAME_TOPIC = {"blm": "black lives matter", "vaccines": "vaccine"}  # BABE names these twice.
_MEASURES = {
    "macro_f1": "Macro F1",
    "accuracy": "Accuracy",
    "f1_biased": "F1 biased",
    "f1_unbiased": "F1 unbiased",
    "precision": "Precision",
    "recall": "Recall",
    "mcc": "MCC",
    "auroc": "AUROC",
    "calibration_error": "Calibration error",
}


def _scores(rows: pd.DataFrame) -> stats.Scores:
    return stats.scores(rows["label"], rows["probability"], rows["threshold"])


def fold_scores(rows: pd.DataFrame) -> pd.DataFrame:
    """Each model's folds are in order, whatever the order of the rows."""
    return pd.DataFrame(
        {"Model": model, "Repeat": repeat, "Fold": fold} | vars(_scores(part))
        for model, own in rows.groupby("model", sort=False)
        for (repeat, fold), part in own.groupby(FIT)
    ).rename(columns=_MEASURES)[["Model", "Repeat", "Fold", *_MEASURES.values()]]


def model_scores(folds: pd.DataFrame) -> pd.DataFrame:
    """The paper's table 1, from `fold_scores`: means over folds."""
    by_model = folds.drop(columns=["Repeat", "Fold"]).groupby("Model", sort=False)
    table = by_model.mean()
    if by_model.size().max() > 1:
        table.insert(1, "Standard error", by_model["Macro F1"].agg(stats.standard_error))
    return table.reset_index()


def score_tables(run: Run, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By the keys of `TITLES`, for the page, the terminal and a paper alike."""
    tables = {"scores": model_scores(fold_scores(rows)), "intervals": interval_table(run, rows)}
    if "seen" in rows and rows["seen"].isin(["training", "validation"]).any():
        tables["seen-and-unseen"] = seen_scores(rows)
    return tables


def interval_table(run: Run, rows: pd.DataFrame) -> pd.DataFrame:
    """For verdicts, and for phrases if any are marked. A sentence's repeats are drawn together."""
    table = []
    for model, own in rows.groupby("model", sort=False):
        verdicts = stats.verdict_intervals(own["label"], own["biased"], groups=own["sentence"])
        found = [Measure("Macro F1", verdicts.macro_f1, len(own))]
        stored = run.settings.models.get(str(model), {}).get("thresholds")
        if stored and "marked" in own and len(known := own[own["marked"] != ""]):
            with damage_to(run.name, "biascore evaluate"):
                cells = {n: known[n].apply(from_cell, column=n) for n in ("marked", "findings")}
                thresholds = msgspec.convert(stored, Thresholds).at(known["threshold"].max())
            found += finding_measures(known.assign(**cells, article=known["sentence"]), thresholds)
        table += [(model, one.name, one.count, *astuple(one.score)) for one in found]
    return pd.DataFrame(table, columns=["Model", "Measure", "Cases", "Score", "From", "To"])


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
    table = differences(pairs)
    if list(table.groupby("Repeat").size()) != [2] * 5:
        return None
    return stats.paired_t_5x2cv(table["Difference"].to_numpy().reshape(5, 2))


@dataclass(frozen=True, eq=False)
class Comparison:
    """The 5x2cv t-test is about macro F1. McNemar's test is about errors, and not about F1."""

    a: str
    b: str
    pairs: pd.DataFrame  # from `paired`
    result: stats.TTest | stats.McNemar
    corrected: float  # the p-value after Holm's correction
    among: int  # how many pairs of models the correction covers

    @property
    def is_significant(self) -> bool:
        return self.corrected < SIGNIFICANCE

    @cached_property
    def f1(self) -> dict[str, float]:
        """Each model's mean over folds."""
        return dict(zip((self.a, self.b), differences(self.pairs)[["a", "b"]].mean(), strict=True))

    @cached_property
    def gap(self) -> stats.Interval:
        """A's macro F1 less B's, on pooled rows."""
        columns = (self.pairs[name] for name in ("label", "biased_a", "biased_b"))
        return stats.paired_bootstrap(*columns, groups=self.pairs["sentence"])

    @property
    def sentence(self) -> str:
        (low, behind), (high, ahead) = sorted((score, name) for name, score in self.f1.items())
        lead = f"{ahead} is ahead of {behind} by {high - low:.4f} macro F1"
        lead += f" ({high:.4f} against {low:.4f})"
        if round(high - low, 4) == 0:
            lead = f"{self.a} and {self.b} tie at {high:.4f} macro F1"
        evidence = "p < 0.001" if self.corrected < 0.001 else f"p = {self.corrected:.2g}"
        if self.among > 1:
            evidence += f" after Holm's correction for {self.among} pairs"
        if isinstance(self.result, stats.TTest):
            verdict = "significant" if self.is_significant else "not significant"
            t = self.result.statistic * (1 if ahead == self.a else -1)
            evidence = f"5x2cv t-test, t = {t:.2f}, {evidence}"
            return f"{lead}, and the difference is {verdict} ({evidence})."
        evidence = f"McNemar's test, {evidence}"
        if not self.is_significant:
            return f"{lead}. The difference in their error rates is not significant ({evidence})."
        fewer = self.a if self.result.only_a > self.result.only_b else self.b
        joint = "and" if fewer == ahead else "but"
        return f"{lead}, {joint} {fewer} makes significantly fewer errors ({evidence})."

    @property
    def interval(self) -> str:
        kind = "95% paired bootstrap interval" + (", uncorrected," if self.among > 1 else "")
        spans_zero = self.gap.low <= 0 <= self.gap.high
        return (
            f"On pooled rows, the macro F1 of {self.a} less that of {self.b} is "
            f"{self.gap.estimate:+.4f} ({kind} {self.gap.low:+.4f} to {self.gap.high:+.4f})."
        ) + (" That interval includes zero." if spans_zero else "")


def compare_all(rows: pd.DataFrame) -> list[Comparison]:
    pairs = {names: paired(rows, *names) for names in combinations(rows["model"].unique(), 2)}
    results = [five_by_two(each) or _mcnemar(_first_repeat(each)) for each in pairs.values()]
    corrected = stats.holm([result.pvalue for result in results]) if pairs else []
    return [
        Comparison(a, b, pairs[a, b], result, pvalue, len(pairs))
        for (a, b), result, pvalue in zip(pairs, results, corrected, strict=True)
    ]


def compare(rows: pd.DataFrame, a: str, b: str) -> Comparison:
    """Two of the models, in the order of `rows`. The correction covers every pair."""
    return next(each for each in compare_all(rows) if {each.a, each.b} == {a, b})


def comparison_table(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    """A row for each pair. The gap and its 95% interval are in macro F1, on pooled rows."""
    return pd.DataFrame(
        {"A": each.a, "B": each.b, "Macro F1, A less B": each.gap.estimate}
        | {"From": each.gap.low, "To": each.gap.high}
        | {"Test of": _TESTED[type(each.result)], "p": each.result.pvalue}
        | ({"p (Holm)": each.corrected} if each.among > 1 else {})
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
        entry = {title: name, "Sentences": len(sentences), "Biased": sentences["label"].sum()}
        for model, part in group.groupby("model", sort=False):
            entry[str(model)] = stats.macro_f1(part["label"], part["biased"])
        table.append(entry)
    return pd.DataFrame(table).sort_values("Sentences", ascending=False, kind="stable")


def seen_scores(rows: pd.DataFrame) -> pd.DataFrame:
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
    return pairs.loc[distance.sort_values(ascending=False).index]
