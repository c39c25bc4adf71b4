"""A run's mistakes, sentence by sentence. Runs hold hashes, so the text is fetched or given."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from biascore.errors import InputError
from biascore.export.advice import count
from biascore.models import registry
from biascore.research.data import BABE
from biascore.research.data.sentences import load_dataset, sentence_id
from biascore.research.evaluation import summaries
from biascore.research.evaluation.run_settings import FIXED_MODELS, PAPER
from biascore.research.evaluation.runs import Run
from biascore.tables import SUFFIXES, open_table
from biascore.ui.address import choose, token_for
from biascore.ui.figures import csv_button
from biascore.ui.models import downloads
from biascore.ui.page import PAGES, TABLE_MEGABYTES, literal, plain_errors

_KINDS = ("False positives", "False negatives", "Disagreements")
_PAGE_SIZE = 10


def show_errors(run: Run, pairs: pd.DataFrame, pair: tuple[str, str]) -> None:
    texts = run.texts or _texts(pairs["sentence"].drop_duplicates())
    kinds = _KINDS[: 2 + (pair[0] != pair[1])]
    kind = kinds[choose(st.radio, "Show", kinds, "errors", resets=["page"], horizontal=True)]
    every = summaries.errors(pairs, kind)
    found = every.drop_duplicates("sentence")
    whose = " and ".join(pair) if kind == "Disagreements" else pair[0]
    if found.empty:
        st.info(literal(f"There are no {kind.lower()} of {whose} at this threshold."))
        return
    readable = found["sentence"].isin(texts.keys())
    order = "the starkest first"
    if readable.any() and not readable.all():
        found = pd.concat([found[readable], found[~readable]])
        order = f"starting with the {readable.sum():,} whose text is loaded"

    pages = [str(number + 1) for number in range(-(-len(found) // _PAGE_SIZE))]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        page = choose(st.selectbox, f"Page, of {len(pages)}", pages, "page", words=pages, width=140)
        total = f"{count(len(every), kind.lower()[:-1])} of {whose}"
        st.caption(literal(f"{total}, in {count(len(found), 'different sentence')}, {order}."))
        csv_button("errors", _table(run, found, texts, pair), "Download CSV")
    for row in found.iloc[page * _PAGE_SIZE : (page + 1) * _PAGE_SIZE].to_dict("records"):
        _show_error(run, row, texts.get(row["sentence"]), pair)


def _table(
    run: Run, found: pd.DataFrame, texts: Mapping[str, str], pair: tuple[str, str]
) -> pd.DataFrame:
    table = found[["sentence", "repeat", "fold", "label", *run.slices]].copy()
    table.insert(1, "text", [texts.get(sentence, "") for sentence in found["sentence"]])
    for side, model in zip("ab", pair, strict=True):
        table[f"probability, {model}"] = found[f"probability_{side}"]
    return table


def _show_error(run: Run, row: dict[Any, Any], text: str | None, pair: tuple[str, str]) -> None:
    chances = dict(zip(pair, (row["probability_a"], row["probability_b"]), strict=True))
    facts = [f"Labelled {'biased' if row['label'] else 'unbiased'}"]
    facts += [*(f"{model} {chance:.3f}" for model, chance in chances.items()), row["outlet"]]
    with st.container(border=True, gap=None):
        st.text(text or f"Sentence: {row['sentence']} (text not loaded)")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(literal(" · ".join(filter(None, facts))))
            if text:
                # A link makes one step in the history, where `st.switch_page` would make two.
                address = _in_attention(run, row, text, chances)
                st.page_link(
                    PAGES["Attention"],
                    label="Open in Attention",
                    icon=":material/arrow_forward:",
                    icon_position="right",
                    query_params=address,
                )


def _in_attention(
    run: Run, row: dict[Any, Any], text: str, chances: dict[str, float]
) -> dict[str, str]:
    """The weights that made this error are seldom those that the Attention page can load."""
    offered = [model for model in chances if model in registry.named_detectors()]
    gave = " and ".join(f"{model} gave it {chance:.3f}" for model, chance in chances.items())
    label = "biased" if row["label"] else "unbiased"
    note = [f"This sentence is labelled {label}. In {run.name}, {gave}."]
    if offered and run.settings.protocol not in (FIXED_MODELS, PAPER):
        note.append(
            "The weights that gave those scores are not kept with a run. Below are the finished "
            f"weights of {' and '.join(offered)}, which may have been trained on this sentence, "
            "so the verdict can differ."
        )
    if missing := [model for model in chances if model not in offered]:
        note.append(
            f"This dashboard has no weights for {' or '.join(missing)}, so you see "
            f"{'another model' if offered else 'other models'} here."
        )
    shown = list(dict.fromkeys([*offered, *registry.REPRODUCTIONS]))
    token = token_for((" ".join(text.split()), " ".join(note)))
    return {"a": shown[0], "b": shown[1], "sentence": token}


def _texts(sentences: pd.Series) -> Mapping[str, str]:
    """Offers to load the texts of these hashes, until all are known."""
    if not sentences.str.fullmatch("[0-9a-f]{16}").any():
        st.info("No column was taken for the text. If there is one, choose it under the upload.")
        return {}
    known: dict[str, str] = st.session_state.setdefault("sentence_texts", {})
    wanted = set(sentences)

    def learn(candidates: Iterable[str], name: str) -> None:
        found = {sentence_id(text): text for text in candidates}
        if not (matched := found.keys() & wanted):
            raise InputError(
                f"{name} has none of this run's sentences. Give the data that it scored."
            )
        known.update(found if name == BABE else {key: found[key] for key in matched})

    offer = st.empty()
    if not wanted <= known.keys():
        with offer.container(border=True):
            st.write("A run stores a hash of each sentence. Load the text to read them.")
            if st.button("Load BABE from huggingface.co", type="primary"):
                with plain_errors(), downloads():
                    learn((row.text for row in load_dataset(BABE).rows), BABE)
            uploads = st.file_uploader(
                "Or give the tables that were scored",
                SUFFIXES,
                accept_multiple_files=True,
                max_upload_size=TABLE_MEGABYTES,
            )
            for upload in uploads:
                with plain_errors():
                    table = open_table(upload.getvalue(), name=upload.name)
                    learn(set(table.frame().to_numpy().flat), upload.name)
    if matched := len(wanted & known.keys()):
        rest = " The others are in another table, or their wording differs."
        st.caption(
            f"Texts matched {matched:,} of this run's {count(len(wanted), 'sentence')}."
            + (rest if matched < len(wanted) else "")
        )
    if matched == len(wanted):
        offer.empty()
    return known
