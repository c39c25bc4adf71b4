"""`biascore corpus`"""

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from biascore.commands import options
from biascore.errors import complain
from biascore.models.registry import fingerprints

_LISTED = 10
_FORMAT_1_NOTES = {  # Keyed by whether the run had finished.
    True: "was scored by an earlier release, which kept no findings and no record of the model's "
    "weights. It is left as it is. To score with today's model, choose another folder for --out.",
    False: "was begun by an earlier release, whose batches have no findings. To finish it, every "
    "article is scored afresh.",
}


def corpus(
    articles: Path,
    /,
    *,
    out: options.Out,
    text_column: str | None = None,
    format: Literal["csv", "parquet"] = "csv",
    ray: Annotated[
        list[str] | None, Parameter(consume_multiple=(0, 1), metavar="[ADDRESS]")
    ] = None,
    workers: options.Positive | None = None,
    how: options.Checking = options.AS_USUAL,
) -> None:
    """Score a whole collection of articles.

    If it is stopped, the same command goes on where it was.

    Args:
        articles: A folder of documents, a Nexis or Factiva export, or a table.
        text_column: The column that holds the articles.
        ray: Join a Ray cluster that is already running, here or at this address.
        workers: How many processes score at once. The default is 1, or 2 on Ray.
    """
    from biascore.research.collections.collection import output_table
    from biascore.research.collections.folder import read_settings
    from biascore.research.collections.inputs import open_source
    from biascore.research.collections.job import Job, score_collection, score_here
    from biascore.research.collections.scoring import Scoring
    from biascore.research.collections.workers import score_in_pool, score_on_ray
    from biascore.tables import open_table

    rules = how.read_style()
    source = open_source(articles, text_column=text_column, skip=out)
    for note in source.notes:
        complain(note)
    if kind := output_table(source.columns):
        complain(
            f"{source.name} is the table of {kind} from an earlier run. "
            "Each of its rows is scored afresh, as an article."
        )
    engine: Callable = score_here
    if ray is not None:
        engine = partial(score_on_ray, address="".join(ray), workers=workers or 2)
    elif workers and workers > 1:
        engine = partial(score_in_pool, workers=workers)
    if (earlier := read_settings(out)) and not earlier.weights:
        complain(f"{out} {_FORMAT_1_NOTES[earlier.finished]}")
    scoring = Scoring(tuple(source.columns), source.text_column, how.threshold, rules, how.profile)
    job = Job(scoring, how.detector, how.types, fingerprints(how.detector, how.types))
    settings = score_collection(source, out, job, format, partial(engine, device=how.device))
    rows = settings.rows
    found = f", {rows['findings']:,} findings" if rows.get("findings") else ""
    files = ", ".join(settings.file_of(table) for table in rows if table != "problems")
    print(
        f"{how.detector} scored {rows['articles'] - rows['problems']:,} of "
        f"{rows['articles']:,} articles, from the column {source.text_column!r}: "
        f"{rows['sentences']:,} sentences{found}. In {out}, see {files}."
    )
    if rows["problems"]:
        complain(f"{rows['problems']:,} could not be scored; all are in problems.{format}.")
        for row in islice(open_table(out / f"problems.{format}").rows(), _LISTED):
            complain(f"{row.cells['where']}: {row.cells['problem']}")
