"""Stratified splits that keep repeated texts, and on request whole articles, on one side."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold

from biascore.errors import InputError
from biascore.research.data.sentences import Example, wording_id

Split = tuple[list[Example], list[Example]]


def stratified_folds(
    rows: Sequence[Example], folds: int, seed: int, *, by_article: bool = False
) -> list[Split]:
    """Each fold's training part and held-out part."""
    labels, groups = np.array([row.label for row in rows]), _groups(rows, by_article)
    if _rarer_class(labels, groups) >= folds:
        splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed)
        splits = list(splitter.split(labels, labels, groups))
        if all(len(set(labels[part])) == 2 for split in splits for part in split):
            return [([rows[i] for i in kept], [rows[i] for i in held]) for kept, held in splits]
    unit = "articles" if by_article else "different texts"
    raise InputError(
        f"Splitting in {folds} needs biased and unbiased rows from at least {folds} {unit} each, "
        f"and there are {_rarer_class(labels, groups)} of the rarer kind. Add more labelled rows."
    )


def hold_out(
    rows: Sequence[Example], share: float, seed: int, *, by_article: bool = False
) -> Split:
    """Training and validation rows. A small table gives a larger share, to hold both classes."""
    rarer = _rarer_class(np.array([row.label for row in rows]), _groups(rows, by_article))
    folds = max(2, min(round(1 / share), rarer // 2))
    return stratified_folds(rows, folds, seed, by_article=by_article)[0]


def _rarer_class(labels: np.ndarray, groups: np.ndarray) -> int:
    return min(len(set(groups[labels == label])) for label in (0, 1))


def _groups(rows: Sequence[Example], by_article: bool) -> np.ndarray:
    """Rows are linked by their wording or article, and links chain."""
    first: dict[str, int] = {}
    links = []
    for index, row in enumerate(rows):
        keys = [f"text {wording_id(row.text)}"]
        if by_article and row.article:
            keys.append(f"article {row.article}")
        links += [(index, first.setdefault(key, index)) for key in keys]
    graph = coo_array((np.ones(len(links)), tuple(np.array(links).T)), shape=(len(rows),) * 2)
    return connected_components(graph, directed=False)[1]
