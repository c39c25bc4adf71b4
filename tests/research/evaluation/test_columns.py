from dataclasses import replace

import pandas as pd
import pytest

from biascore.errors import InputError
from biascore.research.evaluation.columns import named_columns
from biascore.research.evaluation.run_settings import Settings
from biascore.research.evaluation.runs import run_from_table
from biascore.tables import open_table, to_csv

LABELS = [1, 0, 1, 0]
VERDICTS, CHANCES, PERCENTAGES = [1, 0, 0, 0], [0.9, 0.2, 0.4, 0.1], [90, 20, 70, 1]
TEXTS = [f"This is sentence number {number}." for number in range(4)]


def table_of(**columns):
    return open_table(to_csv(pd.DataFrame({"label": LABELS} | columns)), name="mine.csv")


def read(table, *models, **changes):
    columns = replace(named_columns(table, table.frame()), **changes)
    columns = replace(columns, predictions=models or columns.predictions)
    return run_from_table(table, Settings(), name="mine", columns=columns)


@pytest.mark.parametrize("name", ["bert_prob_0", "annotator_agreement", "a_pred", "probability"])
def test_no_column_becomes_a_model_unasked(name):
    with pytest.raises(InputError, match="needs a column of predictions"):
        read(table_of(**{name: CHANCES}))


@pytest.mark.parametrize(
    "cells",
    [
        ["LABEL_1", "LABEL_0", "label_0", " LABEL_0 "],
        ["Biased", "non-biased", "neutral", "no"],
        ["TRUE", "FALSE", "0,0", "0%"],
    ],
)
def test_verdicts_and_labels_as_tools_write_them(cells):
    rows = pd.DataFrame({"ground_truth": [*cells[:3], "0"], "bert": cells})
    run = read(open_table(to_csv(rows), name="mine.csv"), "bert")
    assert list(run.predictions["probability"]) == list(run.predictions["label"]) == VERDICTS


def test_percentages_become_probabilities():
    run = read(table_of(gpt=PERCENTAGES), "gpt")
    assert list(run.predictions["probability"]) == [0.9, 0.2, 0.7, 0.01]


def test_the_user_can_take_any_column_for_anything():
    table = table_of(ours=CHANCES, is_quote=VERDICTS, expert=[0, 0, 1, 1], part=[2, 2, 1, 1])
    run = read(table, "is_quote", label="expert", fold="part")
    rows = run.predictions[["probability", "label", "fold"]]
    assert rows.to_numpy().tolist() == [[1, 0, 2], [0, 0, 2], [0, 1, 1], [0, 1, 1]]
    assert run.slices == ["data_label", "ours"]
    with pytest.raises(InputError, match="'ours' is taken for two things"):
        read(table, "ours", threshold="ours")


@pytest.mark.parametrize(
    "columns",
    [
        {"sentence": TEXTS, "ours": CHANCES},
        {"model": "ours", "sentence": TEXTS, "probability": CHANCES},
        {"model": "ours", "id": list("abcd"), "text": TEXTS, "probability": CHANCES},
    ],
)
def test_a_tables_own_sentences_are_kept(columns):
    run = read(table_of(**columns), *columns.keys() & {"ours"})
    assert run.models == ["ours"]
    assert [run.texts[sentence] for sentence in run.predictions["sentence"]] == TEXTS


def test_a_column_named_model_beside_two_models_is_only_a_fact():
    run = read(table_of(model=["gpt", "llama"] * 2, a=CHANCES, b=VERDICTS), "a", "b")
    assert (run.models, run.slices) == (["a", "b"], ["data_model"])


def test_a_models_own_output_is_no_slice():
    rows = {"model": list("aabb"), "id": list("xyxy"), "desk": ["City", "Sport"] * 2}
    run = read(table_of(**rows, probability=CHANCES, reason=list("pqrs")))
    assert run.slices == ["desk"]


def test_rows_without_a_text_stay_apart():
    run = read(table_of(text=["", "", *TEXTS[2:]], ours=CHANCES), "ours")
    assert run.predictions["sentence"].is_unique


@pytest.mark.parametrize("cell", ["n/a", "", "-1.5", "7", "LABEL_2"])
def test_a_cell_that_is_no_prediction_is_named(cell):
    with pytest.raises(InputError, match=f"row 2: '{cell}' in 'ours'"):
        read(table_of(ours=[cell, *CHANCES[1:]]), "ours")
