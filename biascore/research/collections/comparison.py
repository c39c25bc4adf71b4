"""Groups of articles side by side: their rates, reasons, types and distinctive phrases."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import xlogy

from biascore import stats
from biascore.report.reasons import REASONS
from biascore.research.collections.collection import Collection, items
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span, index_at

Voice = Literal["writer", "quoted", "both"]


@dataclass(frozen=True)
class Measure:
    title: str
    counted: str  # This and `size` are columns of the articles table.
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

    @property
    def articles(self) -> pd.DataFrame:
        scores = self.collection.counted
        parts = {"group": self.groups, "size": scores[self.measure.size]}
        rows = pd.DataFrame(parts | {"count": self.measure.counts(scores, self.voice)}).dropna()
        rows = rows[rows["size"] > 0].astype({"size": int, "count": int})
        return rows.assign(rate=self.measure.per * rows["count"] / rows["size"])

    def rates(self, periods: pd.Series | None = None) -> pd.DataFrame:
        """Intervals resample whole articles, since one article's sentences are not independent."""
        keys = ["group"] if periods is None else ["group", "period"]
        grouped = self.articles.assign(period=periods).groupby(keys)
        table = grouped.agg(articles=("size", "size"), size=("size", "sum"), count=("count", "sum"))
        table = table.assign(rate=self.measure.per * table["count"] / table["size"])
        bounds = np.full((len(table), 2), np.nan)
        for place, (_, rows) in enumerate(grouped):
            if len(rows) > 1:  # One article says nothing about spread.
                interval = stats.bootstrap_mean(rows["rate"], weights=rows["size"])
                bounds[place] = interval.low, interval.high
        return table.assign(low=bounds[:, 0], high=bounds[:, 1]).reset_index()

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
        order = ["group", "keyness", "articles", "times", "phrase"]
        return table.sort_values(order, ascending=[True, False, False, False, True])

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

    def _uses(self) -> pd.DataFrame:
        uses = self.collection.phrases
        uses = uses.assign(group=uses["article"].map(self.articles["group"])).dropna()
        return uses if self.voice == "both" else uses[uses["voice"] == self.voice]

    def _sizes(self) -> pd.Series:
        size = FINDINGS.size if self.collection.has_findings else FLAGS.size
        return self.collection.scores[size].groupby(self.articles["group"]).sum()


def pattern_of(phrase: str) -> re.Pattern[str]:
    """It finds a listed phrase as it was typed."""
    words = (re.escape(word).replace("'", "['’]") for word in phrase.split())
    return re.compile(r"(?<!\w)" + r"\s+".join(words) + r"(?!\w)", re.IGNORECASE)


def _sentence_with(text: str, sentences: list[Span], phrase: str, start: int) -> str:
    """A spreadsheet may have changed the text's line ends, so the nearest use is taken."""
    places = (match.start() for match in pattern_of(phrase).finditer(text))
    place = min(places, key=lambda place: abs(place - start), default=start)
    index = index_at(sentences, Span(place, place + 1))
    return "" if index is None else " ".join(text[slice(*sentences[index])].split())
