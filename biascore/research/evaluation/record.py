"""The counts behind what the Analyse page says of a model, from its stored predictions."""

from pathlib import Path

import pandas as pd

from biascore.export.track_record import FORMAT, Counts, Level, Record, default_thresholds
from biascore.models.sensitivity import levels
from biascore.research.data.articles import scored_by_peers
from biascore.research.evaluation.stored_findings import Thresholds, finding_counts
from biascore.research.evaluation.stored_tests import FINDINGS, NEWS, SENTENCES, Tested, read_tested


def record_of(folder: Path) -> Record:
    tested = read_tested(folder, (FINDINGS, NEWS, SENTENCES))
    counted = [_level(tested, threshold) for threshold in levels(str(folder)).values()]
    return Record(FORMAT, default_thresholds(folder), counted)


def _level(tested: Tested, threshold: float) -> Level:
    findings, news, sentences = map(tested.rows.get, (FINDINGS, NEWS, SENTENCES))
    thresholds, level = tested.thresholds.at(threshold), Level(threshold)
    if findings is not None:
        level.model_labelled_phrases = _phrases(findings, thresholds)
    if news is not None and "findings" in news and "marked" in news:
        level.news_phrases = _phrases(news, thresholds)
    elif news is not None:
        level.news = _verdicts(scored_by_peers(news), threshold)
    if sentences is not None:
        level.sentences = _verdicts(sentences, threshold)
    return level


def _phrases(rows: pd.DataFrame, thresholds: Thresholds) -> Counts:
    total = finding_counts(rows, thresholds).sum().to_dict() | {"articles": _articles(rows)}
    return Counts(**{name: int(total[name]) for name in Counts.__struct_fields__})


def _verdicts(rows: pd.DataFrame, threshold: float) -> Counts:
    flagged = rows.loc[rows["probability"] >= threshold, "label"]
    marked, matched = int(rows["label"].sum()), int(flagged.sum())
    return Counts(len(rows), marked, len(flagged), matched, _articles(rows))


def _articles(rows: pd.DataFrame) -> int:
    return rows["article"].nunique() if "article" in rows else 0
