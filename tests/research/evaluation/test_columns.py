from dataclasses import replace

import pandas as pd
import pytest

from biascore.errors import InputError
from biascore.research.evaluation.columns import guess_columns
from biascore.research.evaluation.run_settings import Settings
from biascore.research.evaluation.runs import run_from_table
from biascore.tables import open_table, to_csv

LABELS = [1, 0, 1, 0]
VERDICTS, CHANCES, PERCENTAGES = [1, 0, 0, 0], [0.9, 0.2, 0.4, 0.1], [90, 20, 70, 1]
TEXTS = [f"This is sentence number {number}." for number in range(4)]


def table_of(**columns):
    return open_table(to_csv(pd.DataFrame({"label": LABELS} | columns)), name="mine.csv")


def guessed(table):
    return guess_columns(table, table.frame())


def read(table, **changes):
    columns = replace(guessed(table)[0], **changes)
    return run_from_table(table, Settings(), name="mine", columns=columns)


@pytest.mark.parametrize(
    ("columns", "taken", "named"),
    [
        (
            {"a_pred": VERDICTS, "a_prob": CHANCES, "Pred B": VERDICTS, "probB": CHANCES},
            ["a_prob", "probB"],
            {"a_pred": "repeats the verdicts", "Pred B": "repeats the verdicts"},
        ),
        ({"pred": VERDICTS, "prob": CHANCES}, ["prob"], {"pred": "repeats"}),
        (
            {"a_label": VERDICTS, "a_score": [0.9, 0.8, 0.6, 0.9], "b": CHANCES},
            ["a_label", "b"],
            {"a_score": "other verdicts"},
        ),
        ({"is_quote": VERDICTS, "ours": CHANCES}, ["ours"], {"is_quote": "a fact"}),
        (
            {"opinion": VERDICTS, "a_pred": VERDICTS, "b_pred": LABELS},
            ["a_pred", "b_pred"],
            {"opinion": "its name"},
        ),
        ({"ours": CHANCES, "gpt": PERCENTAGES}, ["ours", "gpt"], {}),
        ({"ours": CHANCES, "gpt_score": [9, 20, 7, 30]}, ["ours", "gpt_score"], {}),
        (
            {"ours": CHANCES, "words": [9, 20, 7, 30], "id": [1, 2, 3, 4], "year": [2020] * 4},
            ["ours"],
            {"words": "could be percentages"},
        ),
        (
            {"ours": CHANCES, "bert": [0.5, -1.5, 3.2, -4], "llm_pred": ["A", "B", "A", "B"]},
            ["ours"],
            {"bert": "Row 3 has '-1.5'", "llm_pred": "Row 2 has 'A'"},
        ),
    ],
)
def test_each_model_is_taken_once_and_a_doubtful_column_is_named(columns, taken, named):
    table = table_of(**columns)
    found, doubts = guessed(table)
    assert list(found.predictions) == read(table).models == taken
    assert doubts.keys() == named.keys()
    assert all(cause in doubts[name] for name, cause in named.items())


def test_percentages_become_probabilities():
    run = read(table_of(gpt=PERCENTAGES))
    assert list(run.predictions["probability"]) == [0.9, 0.2, 0.7, 0.01]


def test_the_user_can_take_any_column_for_anything():
    table = table_of(ours=CHANCES, is_quote=VERDICTS, expert=[0, 0, 1, 1], part=[2, 2, 1, 1])
    run = read(table, predictions=("is_quote",), label="expert", fold="part")
    rows = run.predictions[["probability", "label", "fold"]]
    assert rows.to_numpy().tolist() == [[1, 0, 2], [0, 0, 2], [0, 1, 1], [0, 1, 1]]
    assert run.slices == ["data_label", "ours"]
    with pytest.raises(InputError, match="'ours' is taken for two things"):
        read(table, predictions=("ours",), threshold="ours")


@pytest.mark.parametrize(
    "columns",
    [
        {"sentence": TEXTS, "ours": CHANCES},
        {"headline": TEXTS, "desk": ["City news"] * 4, "ours": CHANCES},
        {"model": "ours", "sentence": TEXTS, "probability": CHANCES},
        {"model": "ours", "id": list("abcd"), "text": TEXTS, "score": CHANCES},
    ],
)
def test_a_tables_own_sentences_are_kept(columns):
    run = read(table_of(**columns))
    assert run.models == ["ours"]
    assert [run.texts[sentence] for sentence in run.predictions["sentence"]] == TEXTS


def test_a_column_named_model_beside_two_models_is_only_a_fact():
    run = read(table_of(model=["gpt", "llama"] * 2, a=CHANCES, b=VERDICTS))
    assert (run.models, run.slices) == (["a", "b"], ["data_model"])


def test_a_models_own_output_is_no_slice():
    rows = {"model": list("aabb"), "id": list("xyxy"), "desk": ["City", "Sport"] * 2}
    run = read(table_of(**rows, probability=CHANCES, reason=list("pqrs")))
    assert run.slices == ["desk"]


def test_rows_without_a_text_stay_apart():
    run = read(table_of(text=["", "", *TEXTS[2:]], ours=CHANCES))
    assert run.predictions["sentence"].is_unique


def test_a_bad_probability_is_named_and_not_swapped_for_the_verdicts():
    with pytest.raises(InputError, match="row 2: 'n/a' in 'a_prob'"):
        read(table_of(a_pred=VERDICTS, a_prob=["n/a", *CHANCES[1:]]))
