"""A scored table of articles, told apart into the user's columns and ours."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from biascore.errors import InputError
from biascore.research.collections.dates import holds_dates
from biascore.research.collections.folder import read_settings
from biascore.research.collections.scoring import (
    ARTICLE_COLUMNS,
    FINDING_COUNTS,
    FORMAT_1_ARTICLE_COLUMNS,
    PREFIX,
    SOURCE_COLUMNS,
)
from biascore.tables import open_table

BLANK = "(blank)"
_ARTICLE_FILES = ["articles.csv", "articles.parquet"]
_NOT_ENGLISH = "does not look like English"  # Every release's warning has these words.
_ADDED_COLUMNS = [name for name in ARTICLE_COLUMNS if name not in FORMAT_1_ARTICLE_COLUMNS]
_MAY_BE_BLANK = ("word_count", *FINDING_COUNTS, *SOURCE_COLUMNS)
_PHRASE = r"^(?P<start>\d+):(?P<reason>\w+):(?P<voice>\w+):(?P<source>\w+):(?P<phrase>.*)"
_OTHER_TABLES = {  # Findings come first, since they have a sentence's number too.
    "findings": ("article_number", "sentence_number", "reason", "message"),
    "sentences": ("article_number", "sentence_number", "probability", "biased"),
    "problems": ("article_number", "where", "problem"),
}


def output_table(columns: Sequence[str]) -> str | None:
    """Which of the tables of `biascore corpus` has these columns, if any."""
    if 2 * len(_find(FORMAT_1_ARTICLE_COLUMNS, columns)) > len(FORMAT_1_ARTICLE_COLUMNS):
        return "articles"
    matches = (t for t, ours in _OTHER_TABLES.items() if len(_find(ours, columns)) == len(ours))
    return next(matches, None)


def _find(names: Iterable[str], columns: Sequence[str]) -> dict[str, str]:
    """The column for each of our names. If the user has one of that name, ours is the later."""
    exact = {column.replace(PREFIX, ""): column for column in columns}
    loose = {_plain(column).replace(PREFIX, ""): column for column in columns}
    return {name: found for name in names if (found := exact.get(name) or loose.get(name))}


def _plain(column: str) -> str:
    return "_".join(column.casefold().split())


@dataclass(frozen=True, eq=False)
class Collection:
    name: str
    table: pd.DataFrame
    texts: pd.Series
    facts: pd.DataFrame  # The user's other columns.
    scores: pd.DataFrame  # Ours, under their plain names.

    @classmethod
    def open(cls, path: Path, name: str | None = None) -> "Collection":
        """From the folder that `biascore corpus` wrote, or from its table of articles alone."""
        file: Path | None = path
        if path.is_dir() and (settings := read_settings(path)):
            file = settings.whole_table(path, "articles") if settings.finished else None
        elif path.is_dir():
            file = next(filter(Path.is_file, map(path.joinpath, _ARTICLE_FILES)), None)
        if not file:
            raise InputError(f"{path} has no finished run. Let `biascore corpus` finish first.")
        return cls.of(open_table(file).frame(), name or path.resolve().name)

    @classmethod
    def of(cls, articles: pd.DataFrame, name: str) -> "Collection":
        """The index holds the rows' numbers. Columns may have been added, and rows left out."""
        if articles.empty or output_table(list(articles)) != "articles":
            raise InputError(f"{name} is not the articles table of `biascore corpus`. Choose that.")
        cells = articles.fillna("").astype(str)
        ours = _our_columns(list(cells), name)
        scores = pd.DataFrame({plain: cells[column] for plain, column in ours.items()})
        scores = scores.assign(**{column: "" for column in ARTICLE_COLUMNS if column not in ours})
        for column, kind in ARTICLE_COLUMNS.items():
            if kind is not str:
                scores[column] = _numbers(scores[column], name)
        given, wanted = cells.drop(columns=list(ours.values())), scores["text_column"].iloc[0]
        text = wanted if wanted in given else {_plain(c): c for c in given}.get(_plain(wanted))
        if text is None:
            raise InputError(f"{name} has lost its text column, {wanted!r}. Put it back.")
        return cls(name, articles, given[text], given.drop(columns=text), scores)

    @cached_property
    def foreign(self) -> pd.Series:
        return self.scores["warnings"].str.contains(_NOT_ENGLISH, regex=False)

    @cached_property
    def counted(self) -> pd.DataFrame:
        """The articles that enter comparisons: those that were scored, and are in English."""
        return self.scores[(self.scores["sentences"] > 0) & ~self.foreign]

    @property
    def has_findings(self) -> bool:
        return bool(self.scores["findings"].notna().any())

    @property
    def methods(self) -> pd.DataFrame:
        """A row for each way in which articles were scored. Only those of one way compare."""
        ways = ["detector", "type_model", "threshold", "revisions", "fingerprint"]
        return self.scores[ways].drop_duplicates()

    @cached_property
    def date_columns(self) -> list[str]:
        return [column for column in self.facts if holds_dates(self.facts[column])]

    def with_facts(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.join(self.facts.rename(columns={name: f"{name} (yours)" for name in rows}))

    def groups(self, column: str | None) -> pd.Series:
        """Names that differ in case, spacing or a last full stop take the commonest spelling."""
        if column is None:
            return pd.Series("All articles", self.facts.index)
        known = {_plain(name): name for name in self.facts} | {name: name for name in self.facts}
        if not (found := known.get(column) or known.get(_plain(column))):
            listed = ", ".join(self.facts) or "none but the text"
            raise InputError(f"{self.name} has no column {column!r}. Its own are: {listed}.")
        names = self.facts[found].str.split().str.join(" ").astype(str).replace("", BLANK)
        spellings: dict[str, str] = {}
        for spelling, _ in Counter(sorted(names)).most_common():
            spellings.setdefault(_key(spelling).rstrip("."), spelling)
        return names.map(lambda name: spellings[_key(name).rstrip(".")])

    @cached_property
    def phrases(self) -> pd.DataFrame:
        """A row for each finding. With no findings, the model's loaded words stand in."""
        if self.has_findings:
            found = items(self.counted["phrases"]).str.extract(_PHRASE).dropna()
        else:
            found = pd.concat(
                items(self.counted[f"words_{voice}"])
                .to_frame("phrase")
                .assign(start=0, reason="", voice=voice, source="model")
                for voice in ("writer", "quoted")
            )
        found = found.astype({"start": int}).assign(phrase=found["phrase"].map(_key).astype(str))
        return found.rename_axis("article").reset_index()


def items(cells: pd.Series) -> pd.Series:
    """The items of a column of lists, each under its row's index."""
    return cells[cells != ""].str.split("|").explode().astype(str)


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).lower().replace("’", "'")


def _our_columns(columns: Sequence[str], name: str) -> dict[str, str]:
    added = 2 * len(_find(_ADDED_COLUMNS, columns)) > len(_ADDED_COLUMNS)
    expected = ARTICLE_COLUMNS if added else FORMAT_1_ARTICLE_COLUMNS
    found = _find(expected, columns)
    if missing := [column for column in expected if column not in found]:
        raise InputError(
            f"{name} is a scored table that lacks these columns: {', '.join(missing)}. "
            "Put them back, or use the file as it was written."
        )
    return found


def _numbers(cells: pd.Series, name: str) -> pd.Series:
    """Only a share has decimals, which a spreadsheet may have saved with a comma."""
    cells = cells.astype(str).str.strip()
    is_share = cells.name in ("threshold", "unnamed_share")
    typed = (
        cells.str.replace(",", ".") if is_share else cells.str.replace(r"[.,]0$", "", regex=True)
    )
    numbers = pd.to_numeric(typed.where(typed.str.isdecimal() | is_share), errors="coerce")
    sound = numbers.between(0, 1) if is_share else numbers.notna()
    if cells.name in _MAY_BE_BLANK:
        sound |= cells == ""
    if not sound.all():
        raise InputError(
            f"{name}, row {cells[~sound].index[0]}, has {cells[~sound].iloc[0]!r} in its column "
            f"{cells.name!r}, which no scoring writes. Mend that cell, or delete the row."
        )
    return numbers
