"""The tests of a model's card: gathering each one's rows, scoring them, and storing the run."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
from msgspec.structs import replace

from biascore.errors import InputError
from biascore.models.manifest import read_manifest, read_seen
from biascore.models.registry import AnyDetector
from biascore.research.data import findings as labels
from biascore.research.data.articles import read_articles
from biascore.research.data.sentences import load_dataset, sentence_id, wording_id
from biascore.research.data.types import OWN_ROWS, read_typed
from biascore.research.evaluation import audit, scoring, stored_tests
from biascore.research.evaluation.run_settings import Data
from biascore.research.evaluation.runs import Run, example_rows, holds_run, read_run, write_run
from biascore.research.evaluation.stored_findings import Marked, to_cell
from biascore.storage import require_same_job


class Cases(NamedTuple):
    data: Data
    rows: pd.DataFrame  # `text`, `label` and further columns, which are stored too


def _cases(name: str, rows: pd.DataFrame) -> Cases:
    fingerprint = sentence_id(repr(list(rows["text"])))
    return Cases(Data(name, len(rows), fingerprint), rows.astype({"label": "Int64"}))


def sentence_cases(source: str, folder: Path, *, validation: bool) -> Cases:
    """The validation rows are those that the model's own training held out."""
    data = load_dataset(source)
    if validation:
        roles = read_seen(folder)
        examples = tuple(r for r in data.train if roles.get(wording_id(r.text)) == "validation")
        if not examples:
            raise InputError(f"{folder.name} held out no rows of {data.name}. Give its own --data.")
    elif not (examples := data.test):
        raise InputError("The data has no test rows. Give a folder with train and test tables.")
    rows = example_rows(examples)
    types = {row.sentence: row.types[0] for row in labels.stored_labels() if row.types}
    rows["type"] = [types.get(sentence_id(text)) for text in rows["text"]]
    return Cases(Data(data.name, len(rows), data.fingerprint), rows)


def news_cases(source: Path, *, validation: bool) -> Cases:
    rows = read_articles(source, "tune" if validation else "test")
    if "spans" in rows:
        rows["marked"] = [to_cell(Marked(*span) for span in spans) for spans in rows.pop("spans")]
    return _cases(source.name, rows)


def finding_cases(source: Path, *, validation: bool) -> Cases:
    split = "validation" if validation else "test"
    labelled = labels.with_texts(labels.read_texts(source))
    rows = pd.DataFrame(
        {
            "text": row.text,
            "label": int(bool(row.findings)),
            "article": row.article,
            "marked": to_cell(Marked(*f.span, f.reason, f.strength) for f in row.findings),
            "type": row.types[0] if row.types else None,
        }
        for row in labelled
        if row.source == "news" and row.split == split and row.findings is not None
    )
    if rows.empty:
        raise InputError(
            f"{source.name} has none of the {split} sentences that we labelled. "
            "The default model's card says which articles to fetch."
        )
    return _cases(source.name, rows)


def type_cases(source: Path) -> Cases:
    given = [row for row in read_typed(source) if row.is_test]
    if not given:
        raise InputError(f"{source} has no rows whose split is 'test'. Add some.")
    parts = {"given": given, "check": read_typed(OWN_ROWS / "check.csv")}
    rows = pd.DataFrame(
        {"text": row.text, "label": None, "source": name, "type": row.types[0]}
        for name, part in parts.items()
        for row in part
    )
    return _cases(source.name, rows)


def audit_cases() -> Cases:
    return _cases(audit.SUITE.name, audit.audit_sentences())


def score_cases(model: AnyDetector, folder: Path, cases: Cases) -> Run:
    manifest, (data, rows) = read_manifest(folder), cases
    if "swapped" in rows:
        rows = audit.with_ties(rows, model)
    if not (manifest.findings or manifest.types):
        rows = rows.drop(columns="type", errors="ignore")
    return scoring.fixed_run(folder.name, model, folder, rows, data, with_types="type" in rows)


def others_in(folder: Path, test: str, data: Data) -> list[Run]:
    """The rest of a run that this model shares, which takes only the rows that it was given."""
    place = stored_tests.run_folder(folder, test)
    if place.is_relative_to(folder) or not holds_run(place):
        return []
    run, name = read_run(place), folder.name
    require_same_job(place, {"data": run.settings.data.fingerprint}, {"data": data.fingerprint})
    # The run's own versions and hardware will be this model's, so the others keep theirs.
    made = {"versions": run.settings.versions, "hardware": run.settings.hardware}
    models = {other: made | own for other, own in run.settings.models.items() if other != name}
    warnings = tuple(text for text in run.settings.warnings if not text.startswith(f"{name} "))
    settings = replace(run.settings, models=models, warnings=warnings)
    return [Run(run.name, settings, run.predictions[run.predictions["model"] != name])]


def store_test(folder: Path, test: str, run: Run) -> None:
    """In place of the model's earlier predictions for this test."""
    run = scoring.joined([run, *others_in(folder, test, run.settings.data)])
    write_run(stored_tests.run_folder(folder, test), run.settings, run.predictions)
