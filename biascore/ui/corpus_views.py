"""The tabs of the Corpus page."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from biascore.export.advice import count
from biascore.research.collections.comparison import (
    FINDINGS,
    FLAGS,
    IN_VOICE,
    Comparison,
    Measure,
    Voice,
    pattern_of,
)
from biascore.research.collections.dates import day_comes_first, parse_dates
from biascore.research.figures import corpus_figures as draw
from biascore.research.figures.plots import COLOURS
from biascore.tables import to_csv
from biascore.ui.address import choose, go_to
from biascore.ui.corpus_opening import open_article
from biascore.ui.figures import file_button, show_figure
from biascore.ui.page import literal

VOICES: dict[Voice, str] = {"writer": "The writer's own", "quoted": "Quotations", "both": "Both"}
_CHARTED_GROUPS, _GROUPS_WITH_PHRASES = 25, 6
_PERIODS = {
    "Day": ("D", "%d %b %Y"),
    "Week": ("W", "%d %b %Y"),
    "Month": ("M", "%b %Y"),
    "Year": ("Y", "%Y"),
}
_ONE_DECIMAL = st.column_config.NumberColumn(format="%.1f")
_PHRASE_STYLE = """<style>
.phrase { margin: 0 0 0.9rem; overflow-wrap: anywhere; }
.phrase small { opacity: 0.75; }
.phrase p { margin: 0.15rem 0 0; font-size: 0.9rem; }
.phrase mark { color: inherit; background: #e2761b40; border-radius: 2px; }
</style>"""


class Views:
    """`grouping` names what the groups are, such as "outlet". `dated` groups are in time order."""

    def __init__(self, comparison: Comparison, grouping: str | None, dated: bool = False) -> None:
        self.comparison, self.grouping, self.dated = comparison, grouping, dated
        self.collection, self.measure = comparison.collection, comparison.measure
        self.members = comparison.articles["group"]
        self.names = sorted(self.members.unique(), key=str.casefold)
        self.in_voice = IN_VOICE[comparison.voice]
        self.tabs = {
            "Groups": self._groups,
            "Reasons" if self.collection.has_findings else "Types": self._reasons,
            "Phrases": self._phrases,
            "Over time": self._trend,
            "Articles": self._articles,
        }

    def _groups(self) -> None:
        rates = self.comparison.rates()
        rates = rates if self.dated else rates.sort_values("rate", ascending=False, kind="stable")
        charted = rates[rates["group"].isin(self._largest(_CHARTED_GROUPS))]

        def show_articles(rows: pd.DataFrame, row: int) -> None:
            group = self.names.index(rows["group"].iloc[row])
            go_to(view=list(self.tabs).index("Articles"), group=group)

        title = f"{self.in_voice.capitalize()}, with 95% intervals"
        figure, name = draw.rates_figure(charted, title, self.measure.title), self._name("rates")
        show_figure(name, figure, self._export(charted), on_click=partial(show_articles, charted))
        st.caption(
            "Click a bar to see its articles. An interval comes from resampling whole articles, "
            "so with few of them it is too narrow to trust."
        )
        findings = self.measure is FINDINGS
        number = st.column_config.NumberColumn
        config: dict[str, Any] = {
            "group": self.grouping or "Group",
            "articles": number("Articles", format="%,d"),
            "size": number("Words" if findings else "Sentences", format="%,d"),
            "count": number("Findings" if findings else "Flagged", format="%,d"),
            "rate": number(self.measure.title, format="%.1f"),
            "low": number("95% interval, from", format="%.1f"),
            "high": number("to", format="%.1f"),
        }
        config["open"] = _button(
            "group-click", lambda: show_articles(rates, st.session_state["group-click"]["row"])
        )
        shown = rates.assign(open="Articles")[["open", *rates]]
        st.dataframe(shown, hide_index=True, column_config=config, placeholder="–")
        download(self._name("groups"), lambda: self._export(rates), "Download this table (CSV)")

    def _reasons(self) -> None:
        largest = self._largest(_CHARTED_GROUPS)
        if self.collection.has_findings:
            reasons = self.comparison.reasons()
            reasons = reasons[reasons["group"].isin(largest)]
            figure = draw.reasons_figure(reasons, f"{FINDINGS.title}, {self.in_voice}")
            numbers = self._export(reasons.rename(columns={"count": "findings"}), FINDINGS)
            show_figure(self._name("reasons"), figure, numbers, min_width=760)
        types = self.comparison.types()
        types = types[types["group"].isin(largest)].sort_values("group", kind="stable")
        if types.empty:
            st.info("No sentence was flagged, so there are no types of bias to show.")
            return
        show_figure(self._name("types", voiced=False), draw.types_figure(types), self._named(types))
        st.caption("Types are of whole sentences, in the writer's words and in quotations alike.")

    def _phrases(self) -> None:
        group, phrases = self._one_group(), self.comparison.distinctive()
        alone = len(self.names) == 1
        st.caption(
            f"The commonest phrases {self.in_voice}."
            if alone
            else f"Phrases {self.in_voice} that a group uses more than the others do, for its "
            "size. The most distinctive come first, and ties are marked."
        )
        st.html(_PHRASE_STYLE)
        if group is not None or alone:
            phrases = phrases if alone else phrases[phrases["group"] == group]
            self._list_phrases(phrases.head(20), each=3)
        else:
            shown = self._largest(_GROUPS_WITH_PHRASES)
            for first in range(0, len(shown), 3):
                for name, column in zip(shown[first:], st.columns(3, gap="medium"), strict=False):
                    with column:
                        st.markdown(f"##### {literal(name)}", anchors=False)
                        self._list_phrases(phrases[phrases["group"] == name].head(5), each=1)
        download(
            self._name("phrases", group),
            lambda: self._named(self.comparison.sentences(phrases)),
            "Download every phrase with its sentences (CSV)",
        )

    def _list_phrases(self, phrases: pd.DataFrame, *, each: int) -> None:
        if phrases.empty:
            st.caption("No phrase stands out.")
            return
        uses = self.comparison.sentences(phrases, each=each)
        for rare, part in uses.groupby(uses["articles"] == 1):
            if rare:
                st.caption("In one article each, which may be chance, so these are only examples:")
            listed = (rows for _, rows in part.groupby("phrase", sort=False))
            st.html("".join(_phrase_html(rows, len(self.names) > 1) for rows in listed))

    def _trend(self) -> None:
        if not (columns := self.collection.date_columns):
            st.info("This needs a column of dates, such as 2025-03-31. The table has none.")
            return
        with st.container(horizontal=True):
            group = None if self.dated else self._one_group()
            unit = choose(st.selectbox, "By", list(_PERIODS), "period", 2, width=140)
            place = len(columns) > 1 and choose(st.selectbox, "Dates", columns, "dates", width=220)
        if (days := read_dates(self.collection.facts[columns[place]])) is None:
            return
        frequency, date_format = list(_PERIODS.values())[unit]
        dated = days[self.members.index].notna()
        if undated := int((~dated if group is None else ~dated[self.members == group]).sum()):
            st.caption(f"Left out for want of a readable date: {count(undated, 'article')}.")
        if self.dated:
            lines = self.collection.groups(None)
        else:
            shown = [group] if group is not None else self._largest(len(COLOURS), dated)
            lines = self.comparison.groups.where(self.comparison.groups.isin(shown))
        periods = days.dt.to_period(frequency).dt.start_time
        if len(rates := replace(self.comparison, groups=lines).rates(periods)):
            title = f"{self.in_voice.capitalize()}, with 95% intervals"
            figure = draw.trend_figure(rates, title, self.measure.title, date_format)
            numbers = self._export(rates.assign(period=rates["period"].dt.date))
            show_figure(self._name("trend", group), figure, numbers)
            if (rates["articles"] == 1).any():
                st.caption("A point with no interval rests on a single article.")

    def _articles(self) -> None:
        group, rows, collection = self._one_group(), self.comparison.articles, self.collection
        rows = rows if group is None else rows[rows["group"] == group]
        order = rows.sort_values("rate", ascending=False, kind="stable").index
        scores, voice = collection.scores.loc[order], self.comparison.voice
        opening = collection.texts[order].str[:200].str.split().str.join(" ")
        ours = pd.DataFrame({"open": "Open", "No.": scores["article_number"], "Opening": opening})
        if collection.has_findings:
            ours["Findings"] = FINDINGS.counts(scores, voice)
        for measure in (FINDINGS, FLAGS) if collection.has_findings else (FLAGS,):
            ours[measure.title] = measure.per * measure.counts(scores, voice) / scores[measure.size]
        st.caption(
            f"{count(len(order), 'article')}, counted {self.in_voice}. Click a heading to sort, "
            "or Open to read an article on the Analyse page."
        )
        config = dict.fromkeys((FINDINGS.title, FLAGS.title), _ONE_DECIMAL)
        config |= {"open": _button("article-click"), "Opening": st.column_config.Column(width=320)}
        st.dataframe(collection.with_facts(ours), hide_index=True, column_config=config)
        if group is not None:
            name, label = self._name("articles", group, voiced=False), "Download these articles"
            download(name, lambda: collection.table.loc[order], f"{label} (CSV)")
        if click := st.session_state.get("article-click"):
            open_article(collection, order[click["row"]])

    def _one_group(self) -> str | None:
        if len(self.names) < 2:
            return None
        select = partial(st.selectbox, index=None, placeholder="Every group", width=240)
        number = choose(select, "Group", self.names, "group", None)
        return None if number is None else self.names[number]

    def _largest(self, most: int, among: pd.Series | None = None) -> list[str]:
        sizes = self.members[self.members.index if among is None else among].value_counts()
        if len(sizes) > most:
            st.caption(f"Of {len(sizes):,} groups, these are the {most} with the most articles.")
        return sorted(sizes.index[:most], key=str.casefold)

    def _name(self, what: str, group: str | None = None, *, voiced: bool = True) -> str:
        """A download's name says what it holds, as in phrases-outlet-herald-writer."""
        by = "by" if self.grouping and group is None else ""
        parts = [what, by, _slug(self.grouping or "")]
        if group is not None:
            parts.append(_slug(group) or str(self.names.index(group) + 1))
        return "-".join(filter(None, [*parts, self.comparison.voice * voiced]))

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(grouped_by=self.grouping or "")

    def _export(self, rates: pd.DataFrame, measure: Measure | None = None) -> pd.DataFrame:
        measure = measure or self.measure
        names = {"size": measure.size, "count": measure.counted}
        about = {"measure": measure.title, "voice": self.comparison.voice}
        return self._named(rates.rename(columns=names).assign(**about))


def read_dates(cells: pd.Series) -> pd.Series | None:
    """None until the visitor has said how to read dates that can be read two ways."""
    day_first = day_comes_first(cells)
    if day_first is None:
        question = "These dates can be read two ways. What is 01/02?"
        orders = ["Month first (2 January)", "Day first (1 February)"]
        day_first = choose(st.radio, question, orders, "order", None, index=None)
    return None if day_first is None else parse_dates(cells, day_first=bool(day_first))


def download(name: str, read: Callable[[], pd.DataFrame], label: str) -> None:
    file_button(label, f"{name}.csv", lambda: to_csv(read()), ":material/download:")


def _button(key: str, on_click: Callable[[], None] | None = None) -> Any:
    return st.column_config.ButtonColumn("", key=key, on_click=on_click, pinned=True, width=90)


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", letters.lower())[:40].strip("-")


def _phrase_html(uses: pd.DataFrame, compared: bool) -> str:
    first = uses.iloc[0]
    facts = [draw.reason_title(first["reason"]), "style rule" if first["source"] == "rule" else ""]
    elsewhere = f", {first['articles_elsewhere']:,} elsewhere" if compared else ""
    facts.append(count(first["articles"], "article") + elsewhere)
    facts.append("tied" if first["tied"] and first["articles"] > 1 else "")
    pattern = pattern_of(first["phrase"])
    as_typed = next(iter(pattern.findall(first["sentence"])), first["phrase"])
    parts = [f"<b>{html.escape(as_typed)}</b>"]
    parts.append(f" <small>{html.escape(' · '.join(filter(None, facts)))}</small>")
    for sentence, number in uses[["sentence", "article_number"]].to_numpy():
        match = pattern.search(sentence)
        start, end = match.span() if match else (0, 0)
        before, words, after = map(
            html.escape, (sentence[:start], sentence[start:end], sentence[end:])
        )
        parts.append(f"<p>{before}<mark>{words}</mark>{after} <small>No.&nbsp;{number}</small></p>")
    return f'<div class="phrase">{"".join(parts)}</div>'
