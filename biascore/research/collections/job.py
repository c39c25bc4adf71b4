"""A resumable run over a collection: each batch is saved whole, and the tables are joined last."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

import biascore
from biascore.errors import InputError, ModelError
from biascore.models.memory import return_freed_memory
from biascore.models.registry import fingerprints, revisions
from biascore.report.levels import NEWS
from biascore.research.collections.articles import Article, Source
from biascore.research.collections.folder import (
    BATCHES,
    SETTINGS,
    FileFormat,
    Settings,
    locked,
    read_settings,
    require_whole,
    write_table,
)
from biascore.research.collections.scoring import TABLES, Layout, Rows, batches, score_batch
from biascore.storage import atomic, require_same_job, write_json
from biascore.style import Style

Pending = Iterable[tuple[int, list[Article]]]  # Each batch has its number.
Scored = Iterable[tuple[int, Rows]]


@dataclass(frozen=True)
class Models:
    detector: str = biascore.DEFAULT
    types: str = biascore.DEFAULT
    threshold: float | None = None
    profile: str = NEWS


@dataclass(frozen=True)
class Job:
    """Everything but the articles that decides a batch's rows."""

    models: Models
    weights: tuple[str, str]
    layout: Layout
    style: Style = field(default_factory=Style)


Engine = Callable[[Pending, Job], Scored]


class Scorer:
    """Holds one model, and scores one batch at a time."""

    def __init__(self, job: Job, device: str) -> None:
        detector, types = job.models.detector, job.models.types
        self._analyzer = biascore.load(detector=detector, types=types, device=device)
        self._job = job
        if fingerprints(detector, types) != job.weights:  # A worker loads its own copy.
            raise ModelError(
                f"The weights of {detector} or {types} are not those that this run began with. "
                "Put the same files on every machine."
            )

    def __call__(self, articles: list[Article]) -> Rows:
        return_freed_memory()
        job, models = self._job, self._job.models
        return score_batch(
            self._analyzer, articles, job.layout, models.threshold, job.style, models.profile
        )


def score_here(pending: Pending, job: Job, *, device: str = "auto") -> Scored:
    scorer = Scorer(job, device)
    return ((number, scorer(batch)) for number, batch in pending)


def score_collection(
    source: Source,
    folder: Path,
    *,
    models: Models | None = None,
    style: Style | None = None,
    file_format: FileFormat = "csv",
    engine: Engine = score_here,
) -> Settings:
    """Returns what `corpus.json` says. A finished folder is checked, and left as it is."""
    models, style = models or Models(), style or Style()
    weights = fingerprints(models.detector, models.types)
    job = Job(models, weights, Layout(tuple(source.columns), source.text_column), style)
    settings = Settings(
        fingerprint=source.fingerprint,
        text_column=source.text_column,
        **asdict(models),
        weights=weights,
        revisions=revisions(models.detector, models.types),
        house_style=_digest(style.rules) if style.rules else "",
        packs_off=style.packs_off,
        file_format=file_format,
        finished=False,
        input=source.name,
        biascore=biascore.__version__,
    )
    # The first look needs no right to write. The second sees a run that finished in between.
    if not (finished := _finished(folder, settings)):
        with locked(folder):
            finished = _finished(folder, settings) or _run(source, folder, job, settings, engine)
    shutil.rmtree(folder / BATCHES, ignore_errors=True)
    return finished


def _finished(folder: Path, wanted: Settings) -> Settings | None:
    """Refuses a folder that holds other work, or finished work that is no longer whole."""
    stored = read_settings(folder)
    if stored:
        known = replace(stored, weights=stored.weights or wanted.weights)
        require_same_job(folder, _identity(known), _identity(wanted))
    if stored and stored.finished:
        for table in stored.tables:
            require_whole(folder, stored, table)
        return stored
    ours = stored.tables if stored else []
    for table in TABLES:
        if table not in ours and (taken := folder / wanted.file_of(table)).exists():
            raise InputError(f"{taken} would be overwritten. Choose another folder for --out.")
    return None


def _identity(settings: Settings) -> dict[str, Any]:
    return {
        "input": settings.fingerprint,
        "text column": settings.text_column,
        "detector": settings.detector,
        "type model": settings.types,
        "model weights": settings.weights,
        "threshold": settings.threshold,
        "profile": settings.profile,
        "house style": settings.house_style,
        "packs": settings.packs_off,
        "file format": settings.file_format,
    }


def _run(source: Source, folder: Path, job: Job, settings: Settings, engine: Engine) -> Settings:
    parts: list[Path] = []
    with tqdm(total=source.count, unit="article", smoothing=0.1, delay=0.1) as bar:

        def pending() -> Iterator[tuple[int, list[Article]]]:
            for number, batch in enumerate(batches(source.articles())):
                # Named for all that made it, so no other run can take it for its own.
                parts.append(folder / BATCHES / f"{_digest(biascore.__version__, job, batch)}.json")
                if not parts[number].exists():
                    yield number, batch
                else:  # Done earlier, so it must not count toward the speed.
                    bar.initial = bar.last_print_n = bar.n = bar.n + len(batch)

        for count, (number, rows) in enumerate(engine(pending(), job)):
            if count == 0:  # Any sooner, a model that cannot load would claim the folder.
                write_json(folder / SETTINGS, settings)
            with atomic(parts[number]) as scratch:
                scratch.write_text(json.dumps(rows))
            bar.update(len(rows["articles"]))
    write_json(folder / SETTINGS, settings)
    counts = {
        table: write_table(
            folder / settings.file_of(table),
            job.layout.schema(table),
            (_read_part(part)[table] for part in parts),
        )
        for table in TABLES
    }
    if counts["articles"] != source.count:
        raise InputError(
            f"{source.name} changed while it was being scored. Delete {folder}, and start again."
        )
    finished = replace(settings, finished=True, rows=counts)
    write_json(folder / SETTINGS, finished)
    return finished


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _read_part(part: Path) -> Rows:
    try:
        return json.loads(part.read_bytes())
    except (FileNotFoundError, ValueError) as error:  # A power cut can leave an empty file.
        part.unlink(missing_ok=True)
        raise InputError(
            f"A saved batch in {part.parent} was lost or damaged. Repeat the command to redo it."
        ) from error
