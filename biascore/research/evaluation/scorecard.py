"""What a model's stored test predictions say, alone or beside other models'. Loads no model."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from biascore.models.registry import REPRODUCTIONS
from biascore.research.data.articles import PEER, scored_by_peers
from biascore.research.evaluation import measures
from biascore.research.evaluation.audit import audit_measures
from biascore.research.evaluation.measures import Measure
from biascore.research.evaluation.stored_tests import (
    AUDIT,
    CHECK_TYPES,
    FINDINGS,
    NEWS,
    SENTENCES,
    TYPES,
    Tested,
    read_tested,
)
from biascore.storage.paths import ASSETS, MODELS

NEWS_TYPES, LEANING = "news-types", "leaning"
HEADINGS = tomllib.loads((ASSETS / "scorecard.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Section:
    key: str
    models: dict[str, list[Measure]]
    bundled: bool = False

    @property
    def title(self) -> str:
        return HEADINGS[self.key]["title"]

    @property
    def note(self) -> str:
        heading = HEADINGS[self.key]
        return heading["note"] if self.bundled else heading.get("for_own_data", heading["note"])


def card_models(folder: Path) -> list[Tested]:
    """Any model but a reproduction has the reproductions beside it."""
    tested = read_tested(folder)
    beside = () if tested.name in REPRODUCTIONS else REPRODUCTIONS
    return [tested, *(read_tested(MODELS / name) for name in beside)]


def scorecard(models: Sequence[Tested]) -> list[Section]:
    """The first model's tests. Another stands beside it where it was given the same sentences."""
    first = models[0]
    found: dict[str, dict[str, list[Measure]]] = {key: {} for key in HEADINGS}
    for model in models:
        rows = {t: rows for t, rows in model.rows.items() if _alike(rows, first.rows.get(t))}
        for key, part in _measures(model, rows):
            if model is first or found[key]:
                found[key].setdefault(model.name, []).extend(part)
    if NEWS in first.rows:
        news = scored_by_peers(first.rows[NEWS])
        for peer in news.columns[news.columns.str.startswith(PEER)]:
            found[NEWS][peer] = list(measures.news_measures(news, news[peer] == 1))
    return [Section(key, part, first.bundled) for key, part in found.items() if any(part.values())]


def _alike(rows: pd.DataFrame, others: pd.DataFrame | None) -> bool:
    if others is None:
        return False
    return list(scored_by_peers(rows)["sentence"]) == list(scored_by_peers(others)["sentence"])


def _measures(
    model: Tested, tests: dict[str, pd.DataFrame]
) -> Iterator[tuple[str, Iterable[Measure]]]:
    thresholds, threshold = model.thresholds, model.thresholds.sentence
    if (rows := tests.get(FINDINGS)) is not None:
        yield FINDINGS, measures.finding_measures(rows, thresholds)
    if (rows := tests.get(NEWS)) is not None:
        if "findings" in rows and "marked" in rows:
            yield NEWS, measures.span_measures(rows, thresholds)
        rows = scored_by_peers(rows)
        yield NEWS, measures.news_measures(rows, rows["probability"] >= threshold)
    if (rows := tests.get(SENTENCES)) is not None:
        yield SENTENCES, measures.sentence_measures(rows, threshold)
        if "leaning" in rows:
            yield LEANING, measures.leaning_measures(rows, threshold)
    real = [tests[test] for test in (FINDINGS, SENTENCES) if "type" in tests.get(test, ())]
    if real:
        yield NEWS_TYPES, measures.type_measures(pd.concat(real).dropna(subset="type"), each=True)
    if (rows := tests.get(TYPES)) is not None:
        yield TYPES, measures.type_measures(rows[rows["source"] != CHECK_TYPES])
        yield TYPES, measures.type_check_measures(rows[rows["source"] == CHECK_TYPES])
    if (rows := tests.get(AUDIT)) is not None:
        yield AUDIT, audit_measures(rows, thresholds)
