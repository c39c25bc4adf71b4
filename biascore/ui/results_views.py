"""The tabs of the Results page."""

from collections.abc import Callable
from typing import Any

import msgspec
import pandas as pd
import streamlit as st

from biascore.research.evaluation import reported, summaries
from biascore.research.evaluation.intervals import interval_table
from biascore.research.evaluation.run_settings import Settings
from biascore.research.evaluation.runs import SETTINGS, Run
from biascore.research.figures import run_figures as draw
from biascore.ui.address import choose
from biascore.ui.error_browser import show_errors
from biascore.ui.figures import show_figure, show_table
from biascore.ui.page import literal
from biascore.ui.scorecard import show_scorecard

_MOST_GROUPS = 200


class Views:
    """Only a `shipped` run stands beside the paper's figures."""

    def __init__(
        self, run: Run, pair: tuple[str, str], threshold: float | None, shipped: bool
    ) -> None:
        self.run, self.pair, self.threshold, self.shipped = run, pair, threshold, shipped
        self.compares = pair[0] != pair[1]
        self.rows = run.comparable(threshold)
        self.pairs = summaries.paired(self.rows, *pair)
        self.tabs: dict[str, Callable[[], object]] = {
            "Beside the paper" if shipped else "Scores": self._scores,
            "Every pair": self._every_pair,
            "Curves and confusion": self._curves,
            "By group": self._groups,
            "Errors": lambda: show_errors(run, self.pairs, pair),
            "How it was run": self._settings,
            "The default model": show_scorecard,
        }

    def show_comparison(self) -> None:
        if self.compares:
            found = summaries.compare(self.rows, *self.pair)
            st.markdown(f"**{literal(found.sentence)}**")
            st.caption(literal(found.interval))

    def _section(self, in_paper: str, title: str) -> list[Any]:
        """The place for what was measured and, for a shipped run, that for the paper's figures."""
        st.subheader(f"{in_paper}: {title}" if self.shipped else title, anchor=False)
        if not self.shipped:
            return [st.container(), None]
        columns = st.columns([3, 2], gap="medium")
        columns[0].markdown("**Measured**, from this run's predictions")
        columns[1].markdown("**Reported** by the paper")
        return columns

    def _tables(self, places: list[Any], name: str, *tables: pd.DataFrame) -> None:
        for place, suffix, table in zip(places, ("", "-reported"), tables, strict=True):
            if place:
                with place:
                    show_table(name + suffix, table)

    def _scores(self) -> None:
        if self.shipped:
            st.write(reported.PROTOCOL)
        folds = summaries.fold_scores(self.rows)
        scores = summaries.model_scores(folds)
        f1 = scores.filter(["Model", "Macro F1", "Standard error"])
        self._tables(self._section("Table 1", "F1 over folds"), "f1", f1, reported.TABLE_1)

        ours, theirs = self._section("Figure 3", "F1 by fold")
        points = draw.fold_points(folds)
        every = [*points.iloc[:, -1], *(reported.F1_BY_FOLD.iloc[:, -1] if theirs else ())]
        span = (min(every) - 0.02, max(every) + 0.02)
        at = "" if self.threshold is None else f", at a threshold of {self.threshold:g}"
        with ours:
            show_figure("f1-by-fold", draw.f1_by_fold(points, f"F1 by fold{at}", span), points)
        if theirs:
            figure = draw.f1_by_fold(reported.F1_BY_FOLD, "F1 by fold, as reported", span)
            with theirs:
                show_figure("f1-by-fold-reported", figure, reported.F1_BY_FOLD)

        if self.compares:
            table = summaries.mcnemar_table(self.pairs, *self.pair)
            places = self._section("Table 2", "McNemar's test")
            self._tables(places, "mcnemar", table, reported.TABLE_2)
            several = " These p-values do not allow for the other pairs: see “Every pair” for that."
            st.caption(
                "McNemar's test asks whether one model makes fewer errors than the other. It says "
                "nothing about F1. “Corrected” means the continuity correction."
                + (several if len(self.run.models) > 2 else "")
            )
        st.subheader("Every measure", anchor=False)
        show_table("scores", scores)
        st.subheader("On pooled rows, with 95% intervals", anchor=False)
        show_table("intervals", interval_table(self.run, self.rows))
        if summaries.has_seen_rows(self.rows):
            st.subheader("What scoring on training rows adds", anchor=False)
            show_table("seen-and-unseen", summaries.seen_scores(self.rows))

    def _every_pair(self) -> None:
        if not self.compares:
            st.info("This run has only one model, so there is no pair to compare.")
            return
        comparisons = summaries.compare_all(self.rows)
        holm = (
            f" With {len(comparisons)} pairs, some p-value can be small by chance, so quote the "
            "one that Holm's method has corrected. The intervals are not corrected."
        )
        st.caption(
            "“From” and “To” are the 95% bootstrap interval of the gap in macro F1, on pooled "
            "rows. “Test of” says what the p-value is about."
            + (holm if len(comparisons) > 1 else "")
        )
        show_table("comparisons", summaries.comparison_table(comparisons))
        st.markdown("\n".join(f"- {literal(each.sentence)}" for each in comparisons))
        if summaries.five_by_two(self.pairs):
            st.subheader("The folds of the 5x2cv test", anchor=False)
            if self.shipped:
                st.markdown(f"**Reported** for the paper's two models: {reported.FIVE_BY_TWO}.")
            names = {side: f"Macro F1, {name}" for side, name in zip("ab", self.pair, strict=True)}
            show_table("five-by-two", summaries.differences(self.pairs).rename(columns=names))

    def _curves(self) -> None:
        st.caption("Over all folds and repeats. The matrices follow the threshold.")
        by_model = list(self.rows.groupby("model", sort=False))
        for index, (_, own) in enumerate(by_model):
            if index % 3 == 0:
                columns = st.columns(3)
            with columns[index % 3]:
                table = draw.confusion_table(own)
                show_figure(f"confusion-{index + 1}", draw.confusion(table), table)
        if blunt := [str(m) for m, own in by_model if own["probability"].isin([0, 1]).all()]:
            names = " and ".join(blunt)
            st.caption(literal(f"The curves of {names} say little, since they rest on verdicts."))
        curves = draw.curve_tables(self.rows)
        for column, (name, table) in zip(st.columns(3), curves.items(), strict=False):
            with column:
                show_figure(name, draw.curve(name, table), table)

    def _groups(self) -> None:
        if not (slices := self.run.slices):
            st.info("This run has no further columns, such as an outlet, to group its scores by.")
            return
        number = choose(st.selectbox, "Group by", slices, "by", width=220)
        st.caption(
            "Macro F1 of each model. It is unsteady in a small group, and in one with nearly a "
            "single class. Two spellings of one name count together."
        )
        rows, column = self.rows.reset_index(drop=True), slices[number]
        groups = summaries.merged_names(rows[column])
        if len(sizes := groups.value_counts()) > _MOST_GROUPS:
            st.caption(f"Of {len(sizes):,} groups, these are the {_MOST_GROUPS} largest.")
            rows = rows[groups.isin(sizes.index[:_MOST_GROUPS])]
        show_table(summaries.slice_name(column), summaries.group_scores(rows, column))

    def _settings(self) -> None:
        if self.run.settings == Settings():
            st.info(f"A run's {SETTINGS} says how it was made. Upload it with the predictions.")
        else:
            st.json(msgspec.to_builtins(self.run.settings), expanded=2)
