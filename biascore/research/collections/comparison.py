"""Groups of articles side by side: their rates, reasons, types and distinctive phrases."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import xlogy

from biascore import stats
from biascore.errors import InputError
from biascore.report.reasons import REASONS
from biascore.research.collections.collection import Collection, items
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span, excerpt_round, index_at

Voice = Literal["writer", "quoted", "both"]
Finder = Literal["model", "rule", "both"]
IN_VOICE = {"writer": "in the writer's words", "quoted": "in quotations", "both": "in all words"}
MOST_PAIRED = 8


@dataclass(frozen=True)
class Measure:
    title: str
    counted: str  # A column of the articles table, as `size` is.
    size: str
    per: int

    def counts(self, scores: pd.DataFrame, voice: Voice) -> pd.Series:
        return scores[self.counted if voice == "both" else f"{self.counted}_{voice}"]


FINDINGS = Measure("Findings per 1,000 words", "findings", "word_count", 1000)
FLAGS = Measure("Flagged per 100 sentences", "biased", "sentences", 100)


@dataclass(frozen=True, eq=False)
class Comparison:
    collection: Collection
    groups: pd.Series  # An article whose group is missing is left out.
    measure: Measure
    voice: Voice
    found_by: Finder = "both"
    clusters: pd.Series | None = None  # Articles that are resampled together, such as an outlet's.

    @cached_property
    def articles(self) -> pd.DataFrame:
        scores = self.collection.counted
        counts = self.measure.counts(scores, self.voice)
        if self.found_by != "both":
            counts = self._phrases()["article"].value_counts().reindex(scores.index, fill_value=0)
        parts = {"group": self.groups, "size": scores[self.measure.size], "count": counts}
        rows = pd.DataFrame(parts).dropna()
        rows = rows[rows["size"] > 0].astype({"size": int, "count": int})
        return rows.assign(rate=self.measure.per * rows["count"] / rows["size"])

    def rates(self, periods: pd.Series | None = None) -> pd.DataFrame:
        """Intervals resample whole articles, since one article's sentences are not independent."""
        keys = ["group"] if periods is None else ["group", "period"]
        grouped = self.articles.assign(period=periods).groupby(keys)
        table = grouped.agg(articles=("size", "size"), size=("size", "sum"), count=("count", "sum"))
        table = table.assign(rate=self.measure.per * table["count"] / table["size"])
        bounds = np.reshape([self._interval(rows) for _, rows in grouped], (-1, 2))
        return table.assign(low=bounds[:, 0], high=bounds[:, 1]).reset_index()

    def differences(self) -> pd.DataFrame:
        """Each pair of groups' rates, or with many groups, each one's against all the others'."""
        rows = self.articles
        groups = dict(list(rows.groupby("group")))
        pairs: Iterable = combinations(groups.items(), 2)
        if len(groups) > MOST_PAIRED:
            pairs = ((one, ("the others", rows.drop(one[1].index))) for one in groups.items())
        found = [
            (name, other, self._rate(one) - self._rate(two), *self._interval(one, two))
            for (name, one), (other, two) in pairs
        ]
        return pd.DataFrame(found, columns=["group", "against", "difference", "low", "high"])

    def _rate(self, rows: pd.DataFrame) -> float:
        return float(self.measure.per * rows["count"].sum() / rows["size"].sum())

    def _interval(self, *sides: pd.DataFrame) -> tuple[float, float]:
        """Of one side's rate, or of the first's less the second's. A lone unit shows no spread."""
        units = [
            side.index if self.clusters is None else self.clusters[side.index] for side in sides
        ]
        if min(len(set(names)) for names in units) < 2:
            return np.nan, np.nan

        def statistic(totals: np.ndarray) -> np.ndarray:
            counts, sizes = totals[..., 0::2], totals[..., 1::2]
            rates = self.measure.per * counts / np.where(sizes > 0, sizes, np.nan)
            return rates @ np.array([1, -1][: len(sides)])

        terms = pd.concat([side[["count", "size"]] for side in sides], axis=1).fillna(0)
        together = None if self.clusters is None else self.clusters[terms.index]
        interval = stats.bootstrap_totals(terms.to_numpy(float), statistic, together)
        return interval.low, interval.high

    def reasons(self) -> pd.DataFrame:
        """Every group has every reason, so that none found reads as 0."""
        uses, words = self._uses(), self._sizes()
        names = list(dict.fromkeys([*REASONS, *uses["reason"]]))
        pairs = pd.MultiIndex.from_product([words.index, names], names=["group", "reason"])
        table = uses.groupby(["group", "reason"]).size().reindex(pairs, fill_value=0)
        table = table.rename("count").reset_index()
        return table.assign(rate=FINDINGS.per * table["count"] / table["group"].map(words))

    def types(self) -> pd.DataFrame:
        """The table of articles does not say whose voice each type came in, so both count."""
        found = items(self.collection.scores.loc[self.articles.index, "types"])
        pairs = pd.DataFrame({"group": self.groups[found.index], "type": found})
        table = pairs.value_counts().rename("sentences").reset_index()
        totals = table.groupby("group")["sentences"].transform("sum")
        return table.assign(share=table["sentences"] / totals)

    def distinctive(self) -> pd.DataFrame:
        """The phrases that a group uses more than the rest do, by Dunning's log-likelihood.

        A phrase counts once an article, so that one long story cannot make a habit.
        """
        uses, sizes = self._uses(), self._sizes()
        table = uses.groupby(["group", "phrase"]).agg(
            reason=("reason", "first"), times=("article", "size"), articles=("article", "nunique")
        )
        table = table.reset_index()
        here, everywhere = table["articles"], table.groupby("phrase")["articles"].transform("sum")
        expected = everywhere * table["group"].map(sizes).astype(float) / sizes.sum()
        rest, rest_expected = everywhere - here, everywhere - expected
        keyness = xlogy(here, here / expected) + xlogy(rest, rest / rest_expected)
        table = table.assign(articles_elsewhere=rest, keyness=2 * keyness)
        if len(sizes) > 1:  # A lone group has nothing to stand out from, and lists its commonest.
            table = table[here > expected]
        order = ["group", "keyness", "articles", "times"]
        table = table.assign(tied=table.groupby(order)["phrase"].transform("size") - 1)
        return table.sort_values([*order, "phrase"], ascending=[True, False, False, False, True])

    def sentences(self, phrases: pd.DataFrame, *, each: int | None = None) -> pd.DataFrame:
        """Rows of `distinctive`, each repeated for every use, or for one use in `each` articles."""
        keys, uses = ["group", "phrase"], self._uses().drop(columns="reason")
        if each:
            uses = uses.drop_duplicates([*keys, "article"]).groupby(keys).head(each)
        rows, texts = phrases.merge(uses, on=keys), self.collection.texts
        spans = cache(lambda article: split_sentences(texts[article]))
        found = [
            _sentence_with(texts[article], spans(article), phrase, start)
            for article, phrase, start in rows[["article", "phrase", "start"]].to_numpy()
        ]
        numbers = rows["article"].map(self.collection.scores["article_number"])
        rows = rows.drop(columns=["article", "start"])
        return rows.assign(article_number=numbers, sentence=found)

    def _phrases(self) -> pd.DataFrame:
        uses = self.collection.phrases
        uses = uses if self.voice == "both" else uses[uses["voice"] == self.voice]
        return uses if self.found_by == "both" else uses[uses["source"] == self.found_by]

    def _uses(self) -> pd.DataFrame:
        uses = self._phrases()
        return uses.assign(group=uses["article"].map(self.articles["group"])).dropna()

    def _sizes(self) -> pd.Series:
        size = FINDINGS.size if self.collection.has_findings else FLAGS.size
        return self.collection.scores[size].groupby(self.articles["group"]).sum()


def compare(
    folder: str | Path, by: str, *, cluster: str | None = None, voice: Voice = "writer"
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each group's rate and the differences, for the model's findings, the rules' and both."""
    collection = Collection.open(Path(folder))
    groups, clusters = collection.groups(by), collection.groups(cluster) if cluster else None
    if collection.counted.empty:
        raise InputError(f"{collection.name} has no scored article in English. See its problems.")
    if len(collection.methods) > 1:
        raise InputError(f"{collection.name} was scored in several ways. Score it in one run.")
    if clusters is not None and clusters.groupby(groups).nunique().max() < 2:
        raise InputError(
            f"No group has more than one {cluster!r}, so there is nothing to resample. "
            "Leave out --cluster."
        )
    measure = FINDINGS if collection.has_findings else FLAGS
    both = Comparison(collection, groups, measure, voice, clusters=clusters)
    ways = {"model": both}
    if collection.has_findings:
        finders: dict[str, Finder] = {"model": "model", "rules": "rule", "both": "both"}
        ways = {name: replace(both, found_by=finder) for name, finder in finders.items()}
    units = (groups.index.to_series() if clusters is None else clusters)[both.articles.index]
    resampled = units.groupby(groups).nunique()
    rates, differences = (
        pd.concat({name: table(way) for name, way in ways.items()}, names=["found_by"])
        .reset_index("found_by")
        .reset_index(drop=True)
        .assign(measure=measure.title)
        for table in (Comparison.rates, Comparison.differences)
    )
    return rates.assign(resampled=rates["group"].map(resampled)), differences


def pattern_of(phrase: str) -> re.Pattern[str]:
    """It finds a listed phrase as it was typed."""
    words = (re.escape(word).replace("'", "['’]") for word in phrase.split())
    return re.compile(r"(?<!\w)" + r"\s+".join(words) + r"(?!\w)", re.IGNORECASE)


def _sentence_with(text: str, sentences: list[Span], phrase: str, start: int) -> str:
    """A spreadsheet may have changed the text's line ends, so the nearest use is taken."""
    if not (pattern := pattern_of(phrase)).match(text, start):
        places = (match.start() for match in pattern.finditer(text))
        start = min(places, key=lambda place: abs(place - start), default=start)
    if (index := index_at(sentences, Span(start, start + 1))) is None:
        return ""
    first, end = sentences[index]
    within = Span(start, start + len(phrase)).shifted(-first)
    return " ".join(excerpt_round(text[first:end], within).split())
