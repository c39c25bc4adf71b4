"""`biascore results`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from biascore.errors import InputError, complain
from biascore.storage.paths import RESULTS

if TYPE_CHECKING:
    from biascore.research.evaluation.runs import Run


def results(run: str, /, *, by: tuple[str, ...] = (), out: Path | None = None) -> None:
    """Print the scores and tests of a stored run.

    Args:
        run: A run's folder, or a shipped run's name.
        by: Also score each value of this column of the data. May be repeated.
        out: A folder for the tables as CSV and LaTeX, and a figure as PDF, SVG and PNG.
    """
    from biascore.research.evaluation.runs import read_run

    given, shipped = Path(run), RESULTS / run
    stored = read_run(shipped if shipped.is_dir() and not given.is_dir() else given)
    columns = [_slice(stored, name) for name in by]
    if out:
        from biascore.research.figures.for_print import write_for_print

        files = write_for_print(stored, out, columns)
        print(f"Wrote to {out}: {', '.join(files)}\n")
    print_run(stored, columns)


def _slice(run: "Run", name: str) -> str:
    for column in run.slices:
        if column.casefold() in (name.strip().casefold(), f"data_{name.strip().casefold()}"):
            return column
    has = f"It has {', '.join(run.slices)}." if run.slices else "Its data had no further columns."
    raise InputError(f"{run.name} has no column {name!r} to group by. {has}")


def print_run(run: "Run", by: Sequence[str] = ()) -> None:
    import pandas as pd

    from biascore.research.evaluation import summaries
    from biascore.research.figures.tables import formatted

    def show(table: pd.DataFrame, heading: str) -> None:
        print(f"\n{heading}\n{formatted(table).to_string(index=False)}")

    for warning in run.settings.warnings:
        complain(f"warning: {warning}")
    rows = run.comparable()
    print(f"{run.name}: {run.fits_done} of {run.fits_planned} fits")
    for name, table in summaries.score_tables(run, rows).items():
        show(table, summaries.TITLES[name])
    for column in by:
        show(summaries.group_scores(rows, column), f"Macro F1 by {column}")
    for each in summaries.compare_all(rows):
        print(f"\n{each.sentence} {each.interval}")
        heading = "McNemar's test" + ", before Holm's correction" * (each.among > 1)
        show(summaries.mcnemar_table(each.pairs, each.a, each.b), heading)
    if others := [column for column in run.slices if column not in by]:
        print(f"\n`biascore results --by COLUMN` groups the scores by: {', '.join(others)}")
