"""The tabs of the Results page."""

from collections.abc import Callable
from functools import partial

import msgspec
import pandas as pd
import streamlit as st

from biascore.models.registry import DEFAULT
from biascore.research.evaluation import reported, scorecard, summaries
from biascore.research.evaluation.audit import audit_failures
from biascore.research.evaluation.run_settings import Settings
from biascore.research.evaluation.runs import SETTINGS, Run
from biascore.research.figures import run_figures as draw
from biascore.storage.paths import MODELS
from biascore.ui.address import choose
from biascore.ui.error_browser import show_errors
from biascore.ui.figures import show_figure, show_table
from biascore.ui.page import literal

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
            "The default model": _show_scorecard,
        }

    def show_comparison(self) -> None:
        if self.compares:
            found = summaries.compare(self.rows, *self.pair)
            st.markdown(f"**{literal(found.sentence)}**")
            st.caption(literal(found.interval))

    def _beside(self, in_paper: str, title: str, *sides: Callable[[], object]) -> None:
        """What was measured and, for a shipped run, what the paper reports."""
        st.subheader(f"{in_paper}: {title}" if self.shipped else title, anchor=False)
        if not self.shipped:
            sides[0]()
            return
        heads = ("**Measured**, from this run's predictions", "**Reported** by the paper")
        for column, head, show in zip(st.columns([3, 2], gap="medium"), heads, sides, strict=True):
            with column:
                st.markdown(head)
                show()

    def _scores(self) -> None:
        if self.shipped:
            st.write(reported.PROTOCOL)
        tables = summaries.score_tables(self.run, self.rows)
        f1 = tables["scores"].filter(["Model", "Macro F1", "Standard error"])
        self._beside("Table 1", "F1 over folds", *_tables("f1", f1, reported.TABLE_1))

        ours, theirs = draw.fold_points(summaries.fold_scores(self.rows)), reported.F1_BY_FOLD
        every = [*ours.iloc[:, -1], *(theirs.iloc[:, -1] if self.shipped else ())]
        span = (min(every) - 0.02, max(every) + 0.02)
        at = "" if self.threshold is None else f", at a threshold of {self.threshold:g}"

        def by_fold(name: str, points: pd.DataFrame, how: str) -> None:
            show_figure(name, draw.f1_by_fold(points, f"F1 by fold{how}", span), points)

        measured = partial(by_fold, "f1-by-fold", ours, at)
        in_paper = partial(by_fold, "f1-by-fold-reported", theirs, ", as reported")
        self._beside("Figure 3", "F1 by fold", measured, in_paper)

        if self.compares:
            table = summaries.mcnemar_table(self.pairs, *self.pair)
            self._beside("Table 2", "McNemar's test", *_tables("mcnemar", table, reported.TABLE_2))
            several = " These p-values do not allow for the other pairs: see “Every pair” for that."
            st.caption(
                "McNemar's test asks whether one model makes fewer errors than the other. It says "
                "nothing about F1. “Corrected” means the continuity correction."
                + (several if len(self.run.models) > 2 else "")
            )
        for name, table in tables.items():
            st.subheader(summaries.TITLES[name], anchor=False)
            show_table(name, table)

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


def _tables(name: str, ours: pd.DataFrame, theirs: pd.DataFrame) -> list[Callable[[], None]]:
    return [partial(show_table, name, ours), partial(show_table, f"{name}-reported", theirs)]


@st.cache_resource(show_spinner=False)
def _card() -> tuple[str, list[scorecard.Section], pd.DataFrame]:
    models = scorecard.card_models(MODELS / DEFAULT)
    failures = audit_failures(models[0].rows["audit"], models[0].thresholds)
    return scorecard.preface(models), scorecard.scorecard(models), failures


def _show_scorecard() -> None:
    preface, sections, failures = _card()
    st.write(f"The default model, **{DEFAULT}**, whichever run is chosen above. {preface}")
    for section in sections:
        st.subheader(section.title, anchor=False)
        st.caption(section.note)
        show_table(f"scorecard-{section.key}", section.table(), numbers=section.numbers())
        if section.key == "audit":
            with st.expander(f"The cases that {DEFAULT} got wrong"):
                show_table("audit-failures", failures.rename(columns=str.capitalize))
