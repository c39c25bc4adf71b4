"""A resumable run over a collection: each batch is saved whole, and the tables are joined last."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout
from tqdm import tqdm

import biascore
from biascore.errors import InputError, ModelError
from biascore.models.memory import return_freed_memory
from biascore.models.registry import fingerprints, revisions
from biascore.research.collections.articles import Article, Source
from biascore.research.collections.folder import SETTINGS, FileFormat, Settings, read_settings
from biascore.research.collections.scoring import TABLES, Rows, Scoring, batches
from biascore.storage import atomic, require_same_job, write_json
from biascore.tables.export import csv_line

BATCHES = ".batches"
_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}

Batch = tuple[int, list[Article]]  # With its number.
Pending = Iterable[Batch]
Scored = Iterable[tuple[int, Rows]]


class Job(NamedTuple):
    scoring: Scoring
    detector: str
    types: str
    weights: tuple[str, str]


Engine = Callable[[Pending, Job], Scored]


class Scorer:
    def __init__(self, job: Job, device: str) -> None:
        self._scoring = job.scoring
        self._analyzer = biascore.load(detector=job.detector, types=job.types, device=device)
        if fingerprints(job.detector, job.types) != job.weights:  # A worker loads its own copy.
            raise ModelError(
                f"The weights of {job.detector} or {job.types} are not those that this run began "
                "with. Put the same files on every machine."
            )

    def score(self, batch: Batch) -> tuple[int, Rows]:
        return_freed_memory()
        return batch[0], self._scoring.rows(self._analyzer, batch[1])


def score_here(pending: Pending, job: Job, *, device: str) -> Scored:
    return map(Scorer(job, device).score, pending)


def score_collection(
    source: Source, folder: Path, job: Job, file_format: FileFormat, engine: Engine
) -> Settings:
    """Returns what `corpus.json` says. A finished folder is checked, and left as it is."""
    scoring, style = job.scoring, job.scoring.style
    settings = Settings(
        fingerprint=source.fingerprint,
        text_column=source.text_column,
        detector=job.detector,
        types=job.types,
        weights=job.weights,
        threshold=scoring.threshold,
        profile=scoring.profile,
        revisions=revisions(job.detector, job.types),
        house_style=_digest(style.rules) if style.rules else "",
        packs_off=style.packs_off,
        file_format=file_format,
        finished=False,
        input=source.name,
        biascore=biascore.__version__,
    )
    # The first look needs no right to write. The second sees a run that finished in between.
    if not (finished := _finished(folder, settings)):
        (folder / BATCHES).mkdir(parents=True, exist_ok=True)
        try:  # The system frees the lock of a killed run.
            lock = FileLock(folder / BATCHES / "lock").acquire(timeout=0)
        except Timeout as error:
            raise InputError(
                f"Another run is writing to {folder}. Wait for it, or choose another --out."
            ) from error
        with lock:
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
            stored.whole_table(folder, table)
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

        def pending() -> Pending:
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
    counts = {t: _join(parts, t, job.scoring, folder / settings.file_of(t)) for t in TABLES}
    if counts["articles"] != source.count:
        raise InputError(
            f"{source.name} changed while it was being scored. Delete {folder}, and start again."
        )
    finished = replace(settings, finished=True, rows=counts)
    write_json(folder / SETTINGS, finished)
    return finished


def _join(parts: list[Path], table: str, scoring: Scoring, file: Path) -> int:
    """Returns the number of rows."""
    count, schema, saved = 0, scoring.schema(table), (_read_part(part)[table] for part in parts)
    with atomic(file) as scratch, scratch.open("wb") as out:
        if file.suffix == ".parquet":
            arrow = pa.schema({name: _ARROW_TYPES[kind] for name, kind in schema.items()})
            with pq.ParquetWriter(out, arrow) as writer:
                for rows in filter(None, saved):
                    writer.write_table(pa.Table.from_pylist(rows, arrow))
                    count += len(rows)
        else:
            out.write(csv_line(schema).encode("utf-8-sig"))
            for rows in saved:
                out.writelines(csv_line(row.values()).encode(errors="replace") for row in rows)
                count += len(rows)
    return count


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
