"""`biascore compare`"""

from pathlib import Path
from typing import Literal

from biascore.errors import complain, printable

_FEW = 10
_FINDERS = {"model": "by the model", "rules": "by the style rules", "both": "by both"}


def compare(
    folder: Path,
    /,
    *,
    by: str,
    cluster: str | None = None,
    voice: Literal["writer", "quoted", "both"] = "writer",
) -> None:
    """Compare the groups in a scored collection.

    Args:
        folder: The folder that `biascore corpus` wrote, or its table of articles.
        by: The column that names each article's group.
        cluster: A column, such as the outlet, whose articles are resampled together.
        voice: Whose words to count.
    """
    from biascore.research.collections import comparison

    rates, differences = comparison.compare(folder, by, cluster=cluster, voice=voice)
    size = "words" if rates["measure"][0] == comparison.FINDINGS.title else "sentences"
    for finder, rows in rates.groupby("found_by", sort=False):
        print(f"{rates['measure'][0]}, {comparison.IN_VOICE[voice]}, {_FINDERS[str(finder)]}\n")
        for table in (rows, differences[differences["found_by"] == finder]):
            if len(table):
                shown = table.drop(columns=["found_by", "measure", "resampled"], errors="ignore")
                shown = shown.map(lambda cell: printable(cell) if isinstance(cell, str) else cell)
                shown = shown.rename(columns={"size": size})
                print(shown.to_string(index=False, na_rep="-", float_format="{:.2f}".format), "\n")
    units = f"values of {cluster!r}" if cluster else "articles"
    print(f"Low and high are 95% intervals, from resampling {units}.")
    if few := rates.loc[rates["resampled"] < _FEW, "group"].unique().tolist():
        complain(f"With under {_FEW} {units}, intervals are too narrow to trust: {', '.join(few)}.")
