"""The Corpus page: what was scored, the choices that shape a comparison, and the downloads."""

from functools import partial

import pandas as pd
import streamlit as st

from biascore.export.advice import count
from biascore.research.collections.collection import Collection
from biascore.research.collections.comparison import FINDINGS, FLAGS, Comparison
from biascore.ui.address import choose, show_tabs
from biascore.ui.corpus_intake import Opened, choose_collection
from biascore.ui.corpus_views import VOICES, Views, download, read_dates
from biascore.ui.page import literal, plain_errors

_DATE_GROUPS = {"month": "%Y-%m", "year": "%Y"}
_NO_DATE = "(no date)"


def show_corpus() -> None:
    st.title("A whole collection")
    st.write(
        "Compare outlets, desks or months by their wording. "
        "These figures say nothing about accuracy or political lean."
    )
    with plain_errors():
        if opened := choose_collection():
            _show(opened)


def _show(opened: Opened) -> None:
    collection = opened.collection
    st.subheader(literal(collection.name), anchor=False)
    st.caption(literal(f"{_contents(collection)} {_method(collection)}"))
    for warning in opened.warnings:
        st.warning(literal(warning), icon=":material/warning:")
    _left_out(collection)
    if len(collection.counted) and (views := _choices(collection)):
        show_tabs(views.tabs, "view")
    with st.container(horizontal=True):
        for table, read in {"articles": lambda: collection.table, **opened.details}.items():
            if table != "findings" or collection.has_findings:
                download(table, read, f"Download every {table.removesuffix('s')} (CSV)")


def _contents(collection: Collection) -> str:
    counted = collection.counted
    size = f"{count(len(counted), 'article')} and {count(counted['sentences'].sum(), 'sentence')}"
    if not collection.has_findings:
        return f"{size}. This table has no findings: score it with the default model to get them."
    writer, quoted = (int(counted[f"findings_{voice}"].sum()) for voice in ("writer", "quoted"))
    rules = int((collection.phrases["source"] == "rule").sum())
    return (
        f"{size}, with {count(writer, 'finding')} in the writer's own words and {quoted:,} in "
        f"quotations. Style rules gave {rules:,} of them, and the model the rest."
    )


def _method(collection: Collection) -> str:
    ways = collection.methods
    said = [
        f"The column “{collection.texts.name}” was read by the {detector} model"
        + (f" with types from {types}" if types != detector else "")
        + (f" ({commits.replace('|', ', ')})" if commits else "")
        + f", at a threshold of {threshold:g}."
        for detector, types, threshold, commits, _ in ways.head(3).to_numpy()
    ]
    if len(ways) > 1:
        said.append(f"The rows were scored in {len(ways)} ways, so they are not comparable.")
    return " ".join([*said, "Some of what it marks will be false alarms."])


def _left_out(collection: Collection) -> None:
    scores, foreign = collection.scores, collection.foreign
    kinds = {
        "could not be scored": scores["problem"],
        "left out of the figures, as not English": scores["warnings"].where(foreign, ""),
        "came with a warning": scores["warnings"].mask(foreign, ""),
    }
    for what, messages in kinds.items():
        rows = pd.DataFrame({"Article": scores["article_number"], "Why": messages})[messages != ""]
        if len(rows):
            with st.expander(f"{count(len(rows), 'article')} {what}", icon=":material/warning:"):
                st.dataframe(collection.with_facts(rows), hide_index=True)


def _choices(collection: Collection) -> Views | None:
    facts, dates = collection.facts, collection.date_columns
    ways: dict[str, tuple[str | None, str | None]] = {"Nothing": (None, None)}
    for column in facts:
        if column in dates:
            ways |= {f"{column}, by {unit}": (column, unit) for unit in _DATE_GROUPS}
        else:
            ways[column] = (column, None)
    # A column of a few repeated names, such as outlets, is the likeliest to be wanted.
    repeated = [
        c for c in facts if c in ways and 1 < collection.groups(c).nunique() <= len(facts) / 2
    ]
    likely = list(ways).index(repeated[0]) if repeated else 0
    measures = [FINDINGS, FLAGS] if collection.has_findings else [FLAGS]
    select = partial(choose, st.selectbox, width=240)
    with st.container(horizontal=True):
        way = select("Group by", list(ways), "by", likely, resets=["group"])
        measure = measures[select("Measure", [each.title for each in measures], "measure")]
        voice = list(VOICES)[select("Whose words", list(VOICES.values()), "voice")]
    column, unit = list(ways.values())[way]
    if not (column and unit):
        return Views(Comparison(collection, collection.groups(column), measure, voice), column)
    if (days := read_dates(facts[column])) is None:
        return None
    groups = days.dt.strftime(_DATE_GROUPS[unit]).fillna(_NO_DATE)
    return Views(Comparison(collection, groups, measure, voice), unit, dated=True)
