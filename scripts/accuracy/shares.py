"""Printing a share, and keeping the verdicts on a judged sample."""

import sys
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from biascore import stats


def show(name: str, outcomes: Iterable[object]) -> None:
    """A share, with its 95% Wilson interval."""
    share = stats.share(hits := list(map(bool, outcomes)))
    interval = f"{share.estimate:.1%} ({share.low:.0%} to {share.high:.0%})"
    print(f"{name}: {sum(hits)} of {len(hits)}, {interval}")


def verdicts(stored: Path, sheet: Path | None, key: list[str]) -> pd.DataFrame:
    """The stored verdicts, or those of a newly judged sheet, which take their place."""
    judged = pd.read_csv(sheet or stored, dtype=str, keep_default_na=False)[[*key, "right"]]
    if not judged["right"].isin(["0", "1"]).all():
        sys.exit("Give every row a 1 or a 0 under right.")
    if sheet:
        judged.to_csv(stored, index=False)
    return judged
