"""How often a detector was right in its tests, in an editor's words."""

from functools import lru_cache

import pandas as pd

from biascore.export.advice import count
from biascore.models.manifest import is_ours
from biascore.models.registry import detector_folder, named_detectors
from biascore.research.data.articles import scored_by_peers
from biascore.research.evaluation.stored_findings import Thresholds, finding_counts
from biascore.research.evaluation.stored_tests import FINDINGS, NEWS, SENTENCES, Tested, read_tested

UNTESTED = "No test of this model is on record here, so how often its flags are right is unknown."


def how_often_right(detector: str, threshold: float) -> str:
    # An uploaded review can name anything.
    if detector not in named_detectors() or not is_ours(folder := detector_folder(detector)):
        return UNTESTED
    return _record(read_tested(folder, (FINDINGS, NEWS, SENTENCES)), threshold)


@lru_cache(maxsize=64)  # The Analyse page asks again at every click.
def _record(tested: Tested, threshold: float) -> str:
    findings, news, sentences = map(tested.rows.get, (FINDINGS, NEWS, SENTENCES))
    thresholds, parts = tested.thresholds.at(threshold), []
    if news is not None and "findings" in news and "marked" in news:
        parts.append(_against_people(news, thresholds))
    if findings is not None:
        parts.append(_against_a_model(findings, thresholds))
    return " ".join(parts or _verdicts(news, sentences, threshold)) or UNTESTED


def _against_people(rows: pd.DataFrame, thresholds: Thresholds) -> str:
    total = finding_counts(rows, thresholds).sum()
    if not total["found"]:
        return f"{_tested_on(rows)}, it queried nothing."
    queried = f"{_tested_on(rows)}, it queried {_in_ten(total['queried'], len(rows))} sentences"
    if not total["marked"]:
        return f"{queried}, where people had marked nothing as slanted."
    they = "It is stricter than they were, so they" if total["found"] > total["marked"] else "They"
    return (
        f"{queried} and caught {_in_ten(total['matched'], total['marked'])} phrases that people "
        f"had marked as slanted. {they} had marked {_in_ten(total['matched'], total['found'])} "
        "of its findings."
    )


def _against_a_model(rows: pd.DataFrame, thresholds: Thresholds) -> str:
    total = finding_counts(rows, thresholds).sum()
    opening = f"In {_articles(rows)} marked up by an AI model"
    if not total["found"]:
        return f"{opening}, it queried nothing at this sensitivity."
    agreed = f"{opening}, {_in_ten(total['matched'], total['found'])} findings had been marked"
    if not total["clear"]:
        return f"{agreed}."
    return (
        f"{agreed}, and it caught {_in_ten(total['clear_matched'], total['clear'])} clear faults."
    )


def _verdicts(
    news: pd.DataFrame | None, sentences: pd.DataFrame | None, threshold: float
) -> list[str]:
    parts = []
    if news is not None:
        news = scored_by_peers(news)
        fared, right = _agreed(news, threshold)
        if right:
            fared += f", and {_in_ten(right, news['label'].sum())} biased sentences were caught"
        parts.append(f"{_tested_on(news)}, {fared}.")
    elif sentences is not None:
        parts.append(
            "This model has not been tested on whole articles, where more flags are wrong."
        )
    if sentences is not None:
        share, (fared, _) = sentences["label"].mean(), _agreed(sentences, threshold)
        parts.append(f"In a test where {share:.0%} of sentences were biased, {fared}.")
    return parts


def _agreed(rows: pd.DataFrame, threshold: float) -> tuple[str, int]:
    """How the flags fared, and how many were right."""
    labels = rows.loc[rows["probability"] >= threshold, "label"]
    if labels.empty:
        return "nothing was flagged", 0
    return f"people agreed with {_in_ten(labels.sum(), len(labels))} flags", int(labels.sum())


def _tested_on(rows: pd.DataFrame) -> str:
    return f"Tested at this sensitivity on {_articles(rows)}"


def _articles(rows: pd.DataFrame) -> str:
    return count(rows["article"].nunique(), "real news article")


def _in_ten(part: float, whole: float) -> str:
    tenths = round(10 * part / whole)
    return {0: "under 1 in 10", 10: "over 9 in 10"}.get(tenths, f"about {tenths} in 10")
