"""A model's card: what its stored test predictions say, beside other models'. Loads no model."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from biascore.export.track_record import FORMAT, RECORD, Counts, Level, Record, default_thresholds
from biascore.models.registry import REPRODUCTIONS
from biascore.models.sensitivity import levels
from biascore.research.data.articles import PEER, scored_by_peers
from biascore.research.evaluation import measures
from biascore.research.evaluation.audit import audit_measures
from biascore.research.evaluation.measures import Measure
from biascore.research.evaluation.stored_findings import finding_counts
from biascore.research.evaluation.stored_tests import Tested, read_tested
from biascore.storage import atomic, write_json
from biascore.storage.paths import ASSETS, MODELS

CARD, FAILED = "README.md", "✗"
HEADINGS = tomllib.loads((ASSETS / "scorecard.toml").read_text("utf-8"))
_SCORES = re.compile(r"<!-- scores -->.*<!-- end -->", re.DOTALL)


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

    def table(self) -> pd.DataFrame:
        """A row for each measure, and a column of scores with their intervals for each model."""
        rows: dict[str, dict[str, str]] = {}
        for model, found in self.models.items():
            for one in found:
                cases = f"{one.count:,}"
                row = rows.setdefault(one.name, {"Measure": one.name, "Cases": cases})
                for sign, limit in (("≤", one.at_most), ("≥", one.at_least)):
                    row |= {} if limit is None else {"Limit": f"{sign} {limit:.2f}"}
                row[model] = measures.spelt(one.score) + f" {FAILED}" * one.fails
                row[model] += "" if cases == row["Cases"] else f", of {cases}"
        table = pd.DataFrame(list(rows.values()))
        return table.filter(["Measure", "Cases", "Limit", *self.models]).fillna("–")

    def numbers(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"model": model, "measure": one.name, "cases": one.count} | vars(one.score)
            for model, found in self.models.items()
            for one in found
        )


def card_models(folder: Path) -> list[Tested]:
    """Any model but a reproduction has the reproductions beside it."""
    tested = read_tested(folder)
    beside = () if tested.name in REPRODUCTIONS else REPRODUCTIONS
    return [tested, *(read_tested(MODELS / name) for name in beside)]


def scorecard(models: Sequence[Tested]) -> list[Section]:
    """The first model's tests. Another stands beside it where it was given the same sentences."""
    first = models[0]
    given = {test: _sentences(rows) for test, rows in first.rows.items()}
    found: dict[str, dict[str, list[Measure]]] = {key: {} for key in HEADINGS}
    for model in models:
        rows = {t: rows for t, rows in model.rows.items() if _sentences(rows) == given.get(t)}
        for key, part in _measures(model, rows):
            if model is first or found[key]:
                found[key].setdefault(model.name, []).extend(part)
    if "news" in first.rows:
        news = scored_by_peers(first.rows["news"])
        for peer in news.columns[news.columns.str.startswith(PEER)]:
            found["news"][peer] = list(measures.news_measures(news, news[peer] == 1))
    return [Section(key, part, first.bundled) for key, part in found.items() if any(part.values())]


def _sentences(rows: pd.DataFrame) -> list[str]:
    return list(scored_by_peers(rows)["sentence"])


def _measures(
    model: Tested, tests: dict[str, pd.DataFrame]
) -> Iterator[tuple[str, Iterable[Measure]]]:
    thresholds, threshold = model.thresholds, model.thresholds.sentence
    if (rows := tests.get("findings")) is not None:
        yield "findings", measures.finding_measures(rows, thresholds)
    if (rows := tests.get("news")) is not None:
        if "findings" in rows and "marked" in rows:
            yield "news", measures.span_measures(rows, thresholds)
        rows = scored_by_peers(rows)
        yield "news", measures.news_measures(rows, rows["probability"] >= threshold)
    if (rows := tests.get("sentences")) is not None:
        yield "sentences", measures.sentence_measures(rows, threshold)
        if "leaning" in rows:
            yield "leaning", measures.leaning_measures(rows, threshold)
    real = [tests[test] for test in ("findings", "sentences") if "type" in tests.get(test, ())]
    if real:
        yield "news-types", measures.type_measures(pd.concat(real).dropna(subset="type"), each=True)
    if (rows := tests.get("types")) is not None:
        yield "types", measures.type_measures(rows[rows["source"] != "check"])
        yield "types", measures.type_check_measures(rows[rows["source"] == "check"])
    if (rows := tests.get("audit")) is not None:
        yield "audit", audit_measures(rows, thresholds)


def preface(models: Sequence[Tested]) -> str:
    settings = "; ".join(f"{model.name} {model.thresholds}" for model in models)
    return (
        f"Each model is at its default threshold ({settings}), unless a row names another. "
        f"Brackets hold 95% intervals, and {FAILED} marks a failed check."
    )


def as_markdown(models: Sequence[Tested]) -> str:
    sections = scorecard(models)
    shown = [m for m in models if any(m.name in section.models for section in sections)]
    parts = [preface(shown)] if sections else ["No tests of this model are stored."]
    for section in sections:
        table = section.table()
        rows = [table.columns, ["---"] * len(table.columns), *table.to_numpy()]
        lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        parts += [f"### {section.title}", section.note, lines]
    return "\n\n".join(parts)


def scores_block(folder: Path) -> str:
    return f"<!-- scores -->\n{as_markdown(card_models(folder))}\n<!-- end -->"


def write_card(folder: Path) -> str:
    """Rewrites the tables of scores, and keeps whatever else the card says."""
    card, block = folder / CARD, scores_block(folder)
    text = card.read_text("utf-8") if card.exists() else f"# {folder.name}\n"
    text = _SCORES.sub(lambda _: block, text) if _SCORES.search(text) else f"{text}\n{block}\n"
    with atomic(card) as scratch:
        scratch.write_text(text, "utf-8")
    write_json(folder / RECORD, record_of(folder))
    return block


def record_of(folder: Path) -> Record:
    """The counts behind what the Analyse page says of a model."""
    tested = read_tested(folder, ("findings", "news", "sentences"))
    counted = [Level(at, **dict(_counts(tested, at))) for at in levels(str(folder)).values()]
    return Record(FORMAT, default_thresholds(folder), counted)


def _counts(tested: Tested, threshold: float) -> Iterator[tuple[str, Counts]]:
    for test, rows in tested.rows.items():
        of_phrases = "findings" in rows and "marked" in rows
        rows = rows if of_phrases else scored_by_peers(rows)
        articles = rows["article"].nunique() if "article" in rows else 0
        if of_phrases:
            total = finding_counts(rows, tested.thresholds.at(threshold)).sum()
            counts = {name: int(total.get(name, articles)) for name in Counts.__struct_fields__}
            yield "news_phrases" if test == "news" else "model_labelled_phrases", Counts(**counts)
        else:
            flagged = rows.loc[rows["probability"] >= threshold, "label"]
            marked, matched = int(rows["label"].sum()), int(flagged.sum())
            yield test, Counts(len(rows), marked, len(flagged), matched, articles)
