"""The rows of a card: each is a figure from `biascore.stats`, computed on a test's stored rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from biascore import stats
from biascore.models.manifest import USUAL_THRESHOLD
from biascore.report.bias_types import NO_GROUP
from biascore.research.evaluation.stored_findings import Thresholds, finding_counts

_LEANINGS = {"left": "Left", "center": "Centre", "centre": "Centre", "right": "Right"}
# Each is one column of `finding_counts` over another.
_FINDING_RATIOS = {
    "Findings that match a label": ("matched", "found"),
    "Labelled findings caught": ("matched", "marked"),
    "Clear findings caught": ("clear_matched", "clear"),
    "Reason right, of those matched": ("same_reason", "with_reason"),
    "Words in a finding": ("words", "found"),
}
_SPAN_RATIOS = {
    "Marked spans found": ("matched", "marked"),
    "Sentences queried (given any finding)": ("queried", "sentences"),
    "Findings that match a marked span": ("matched", "found"),
}


@dataclass(frozen=True)
class Measure:
    name: str
    score: stats.Interval
    count: int
    at_most: float | None = None
    at_least: float | None = None

    @property
    def fails(self) -> bool:
        too_high = self.at_most is not None and self.score.estimate > self.at_most
        return too_high or (self.at_least is not None and self.score.estimate < self.at_least)


def spelt(score: stats.Interval) -> str:
    return f"{score.estimate:.3f} ({score.low:.3f} to {score.high:.3f})"


def finding_measures(rows: pd.DataFrame, thresholds: Thresholds) -> Iterator[Measure]:
    counts = finding_counts(rows, thresholds)
    f1 = stats.f1_interval(
        counts["matched"], counts["marked"], counts["found"], groups=rows["article"]
    )
    yield Measure("F1 of overlapping spans", f1, int(counts["marked"].sum()))
    yield from _ratios(_FINDING_RATIOS, counts, rows["article"])


def span_measures(rows: pd.DataFrame, thresholds: Thresholds) -> Iterator[Measure]:
    """For labels that give a place and no reason."""
    return _ratios(_SPAN_RATIOS, finding_counts(rows, thresholds), rows["article"])


def _ratios(
    ratios: dict[str, tuple[str, str]], counts: pd.DataFrame, articles: pd.Series
) -> Iterator[Measure]:
    for name, (part, whole) in ratios.items():
        if cases := int(counts[whole].sum()):
            score = stats.ratio_interval(counts[part], counts[whole], groups=articles)
            yield Measure(name, score, cases)


def news_measures(rows: pd.DataFrame, flagged: pd.Series) -> Iterator[Measure]:
    """Whole articles are resampled, since one article's sentences are alike."""
    verdicts = stats.verdict_intervals(rows["label"], flagged, groups=rows["article"])
    yield Measure("MCC", verdicts.mcc, len(rows))
    yield Measure("Precision", verdicts.precision, len(rows))
    yield Measure("Recall", verdicts.recall, len(rows))
    yield Measure("Share flagged", stats.bootstrap_mean(flagged, groups=rows["article"]), len(rows))


def sentence_measures(rows: pd.DataFrame, threshold: float) -> Iterator[Measure]:
    labels, probabilities, count = rows["label"], rows["probability"], len(rows)
    verdicts = stats.verdict_intervals(labels, probabilities >= threshold)
    at_half = stats.verdict_intervals(labels, probabilities >= USUAL_THRESHOLD)
    yield Measure("Macro F1 at the default threshold", verdicts.macro_f1, count)
    yield Measure("Macro F1 at 0.5", at_half.macro_f1, count)
    yield Measure("Precision", verdicts.precision, count)
    yield Measure("Recall", verdicts.recall, count)
    calibration = stats.calibration_interval(labels, probabilities)
    yield Measure("Calibration error, 10 bins", calibration, count)


def leaning_measures(rows: pd.DataFrame, threshold: float) -> Iterator[Measure]:
    typed = rows["leaning"].fillna("").astype(str).str.strip().str.casefold()
    sides = typed.map(lambda name: _LEANINGS.get(name, name.capitalize() or "Unknown"))
    wrong = (rows["probability"] >= threshold) != rows["label"]
    for label, error in enumerate(("unbiased sentences flagged", "biased sentences missed")):
        for side, part in wrong[rows["label"] == label].groupby(sides):
            yield Measure(f"{side}: {error}", stats.share(part), len(part))


def type_measures(rows: pd.DataFrame, *, each: bool = False) -> Iterator[Measure]:
    """Over the types that occur. Giving no type to a sentence that has one is a miss."""
    counts = rows["type"].value_counts().drop(NO_GROUP, errors="ignore")
    names = sorted(counts.index, key=lambda name: (-counts[name], name))
    if not names:
        return
    true, found = (
        pd.DataFrame({name: rows[column] == name for name in names})
        for column in ("type", "predicted_type")
    )
    hits = true & found
    yield Measure("Macro F1", stats.f1_interval(hits, true, found), len(rows))
    if each:
        for name in names:
            f1 = stats.f1_interval(hits[name], true[name], found[name])
            yield Measure(f"F1, {name}", f1, int(counts[name]))
        if len(untyped := rows.loc[rows["type"] == NO_GROUP, "predicted_type"]):
            yield Measure("No group gets no type", stats.share(untyped == NO_GROUP), len(untyped))


def type_check_measures(rows: pd.DataFrame) -> Iterator[Measure]:
    right, no_group = rows["type"] == rows["predicted_type"], rows["type"] == NO_GROUP
    for name, part in (("first type right", ~no_group), ("no group gets no type", no_group)):
        if part.any():
            yield Measure(f"News-style check, {name}", stats.share(right[part]), int(part.sum()))
