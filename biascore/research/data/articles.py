"""Labelled sentences of whole articles, such as BASIL's, perhaps with other detectors' verdicts."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from biascore.errors import InputError
from biascore.research.data.sentences import (
    LABEL_COLUMNS,
    TEXT_COLUMNS,
    parse_label,
    parse_split,
    parse_text,
)
from biascore.storage import Count
from biascore.tables import Table, open_table, require_column
from biascore.text.spans import Span

PEER = "peer_"


class _StoredSpan(msgspec.Struct):
    start: Count
    end: Count
    kind: str = "lex"  # BASIL also marks slanted information, as "inf", which is not wording.


def read_news(source: Path, split: str) -> pd.DataFrame:
    """The rows of `read_articles` that every peer has scored."""
    return scored_by_peers(read_articles(source, split)).reset_index(drop=True)


def scored_by_peers(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.dropna(subset=[name for name in rows if name.startswith(PEER)])


def read_articles(source: Path, split: str) -> pd.DataFrame:
    """`article`, `text`, `label`, each `peer_` column and, if the table has them, marked `spans`.

    A table with no `split` column is all test rows.
    """
    table = _by_sentence(open_table(source))
    article, text = require_column(table, "article", "id"), require_column(table, *TEXT_COLUMNS)
    label = require_column(table, *LABEL_COLUMNS, "lexical")
    spelt = {name: re.sub(r"[\s-]+", "_", name.casefold()) for name in table.columns}
    peers = {name: plain for name, plain in spelt.items() if plain.startswith(PEER)}
    cells = table.frame()

    def parsed(column: str, parse: Callable[..., Any], *options: Any) -> pd.Series:
        values = [parse(v, f"{table.name}, row {n}", *options) for n, v in cells[column].items()]
        return pd.Series(values, cells.index, object)

    if column := table.find("split"):
        cells = cells[parsed(column, parse_split, ("tune", "test")) == split]
    elif split != "test":
        raise InputError(f"{table.name} has no 'split' column. Add one, and mark rows {split!r}.")
    for peer in peers:  # BASIL has a few empty sentences, which the peers passed over too.
        cells = cells[(cells[text] + cells[peer]).str.strip() != ""]
    if cells.empty:
        raise InputError(f"{table.name} has no sentences whose split is {split!r}. Add some.")
    rows = pd.DataFrame({"article": cells[article].str.strip(), "text": parsed(text, parse_text)})
    rows["label"] = parsed(label, parse_label).astype(int)
    for column, name in peers.items():
        rows[name] = parsed(column, _parse_verdict).astype("Int64")
    if scored_by_peers(rows).empty:
        raise InputError(
            f"{table.name} has no {split} sentence that every peer has scored. "
            "Fill in the peers' columns, or delete them."
        )
    if column := table.find("spans"):
        rows["spans"] = parsed(column, _parse_spans)
    return rows.reset_index(drop=True)


def _parse_verdict(cell: str, where: str) -> int | None:
    return parse_label(cell, where) if cell.strip() else None


def _parse_spans(cell: str, where: str) -> list[Span]:
    try:
        spans = msgspec.json.decode(cell.strip() or "[]", type=list[_StoredSpan])
    except msgspec.DecodeError as error:
        raise InputError(
            f"{where}: cannot read the spans ({error}). "
            'Write them as [{"start": 4, "end": 9}], or delete the column.'
        ) from error
    return sorted(Span(s.start, s.end) for s in spans if s.kind.casefold().startswith("lex"))


def _by_sentence(table: Table) -> Table:
    """A row that lists an article's `sentences` becomes a row for each of them."""
    nested = table.find("sentences")
    if nested is None:
        return table
    lines = []
    for number, article in table.frame().to_dict("index").items():
        try:
            lines += [json.dumps(article | entry) for entry in json.loads(article.pop(nested))]
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{table.name}, row {number}: {nested!r} is not a list of sentences, each with "
                "its text and label. Correct it, or give one sentence a row."
            ) from error
    return open_table("\n".join(lines).encode(), name=f"{table.name}, by sentence")
