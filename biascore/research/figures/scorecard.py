"""A scorecard's sections as tables, for the Results page, a model's card and the terminal."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from biascore.export.track_record import RECORD
from biascore.research.evaluation.measures import Measure
from biascore.research.evaluation.record import record_of
from biascore.research.evaluation.scorecard import Section, card_models, scorecard
from biascore.research.evaluation.stored_tests import Tested
from biascore.storage import atomic, write_json

CARD = "README.md"
FAILED = "✗"
_SCORES = re.compile(r"<!-- scores -->.*<!-- end -->", re.DOTALL)


def section_table(section: Section) -> pd.DataFrame:
    """A row for each measure, and a column of scores with their intervals for each model."""
    rows: dict[str, dict[str, str]] = {}
    for model, measures in section.models.items():
        for measure in measures:
            cases = f"{measure.count:,}"
            row = rows.setdefault(measure.name, {"Measure": measure.name, "Cases": cases})
            if limit := _limit(measure):
                row["Limit"] = limit
            row[model] = _score(measure) + ("" if cases == row["Cases"] else f", of {cases}")
    table = pd.DataFrame(list(rows.values()))
    return table.filter(["Measure", "Cases", "Limit", *section.models]).fillna("–")


def section_numbers(section: Section) -> pd.DataFrame:
    return pd.DataFrame(
        {"model": model, "measure": measure.name, "cases": measure.count} | vars(measure.score)
        for model, measures in section.models.items()
        for measure in measures
    )


def preface(models: Sequence[Tested]) -> str:
    def settings(model: Tested) -> str:
        sentence, finding = model.thresholds.sentence, model.thresholds.finding
        for_findings = "" if finding is None else f", and {finding:g} for findings"
        return f"{model.name} {sentence:g}{for_findings}"

    return (
        f"Each model is at its default threshold ({'; '.join(map(settings, models))}), unless a "
        f"row names another. Brackets hold 95% intervals, and {FAILED} marks a failed check."
    )


def as_markdown(models: Sequence[Tested]) -> str:
    sections = scorecard(models)
    shown = [m for m in models if any(m.name in section.models for section in sections)]
    parts = [preface(shown)] if sections else ["No tests of this model are stored."]
    for section in sections:
        table = section_table(section)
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


def _limit(measure: Measure) -> str:
    if measure.at_most is not None:
        return f"≤ {measure.at_most:.2f}"
    return "" if measure.at_least is None else f"≥ {measure.at_least:.2f}"


def _score(measure: Measure) -> str:
    score = measure.score
    text = f"{score.estimate:.3f} ({score.low:.3f} to {score.high:.3f})"
    return f"{text} {FAILED}" if measure.fails else text
