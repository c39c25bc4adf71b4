import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from statsmodels.stats.multitest import multipletests

from biascore import stats
from biascore.errors import InputError
from biascore.models.registry import REPRODUCTIONS
from biascore.research.evaluation import summaries
from biascore.research.evaluation.columns import named_columns
from biascore.research.evaluation.run_settings import Settings
from biascore.research.evaluation.runs import read_run, run_from_table, write_run
from biascore.research.figures.tables import to_latex
from biascore.storage.paths import RESULTS
from biascore.tables import open_table


def uploaded(content):
    table = open_table(content.encode(), name="mine.csv")
    columns = named_columns(table, table.frame())
    models = [name for name in table.columns if name not in (*columns.taken, "Outlet", "desk")]
    columns = replace(columns, predictions=columns.predictions or tuple(models))
    return run_from_table(table, Settings(), name="mine", columns=columns)


@pytest.fixture
def five_by_two(tmp_path):
    random = np.random.default_rng(0)
    labels = np.arange(400) % 2
    parts = [
        pd.DataFrame({"model": model, "repeat": repeat, "fold": np.arange(400) // 200 + 1}).assign(
            sentence=[f"{index:016d}" for index in range(400)],
            label=labels,
            probability=(labels + random.normal(0, noise, 400)).clip(0, 1),
        )
        for model, noise in (("poor_one", 0.9), ("good", 0.3))
        for repeat in range(1, 6)
    ]
    write_run(
        tmp_path,
        Settings(models={"poor_one": {}, "good": {}}, repeats=5, folds=2),
        pd.concat(parts),
    )
    return read_run(tmp_path)


def test_tables_and_the_answer_come_from_the_predictions(five_by_two):
    rows = five_by_two.comparable()
    f1 = rows.groupby(["model", "repeat", "fold"]).apply(
        lambda part: f1_score(part["label"], part["probability"] >= 0.5, average="macro")
    )
    table = summaries.model_scores(summaries.fold_scores(rows)).set_index("Model")
    assert list(table.loc["good", ["Macro F1", "Standard error"]]) == pytest.approx(
        [f1["good"].mean(), f1["good"].sem()]
    )
    comparison = summaries.compare(rows, "poor_one", "good")
    expected = stats.paired_t_5x2cv((f1["poor_one"] - f1["good"]).to_numpy().reshape(5, 2))
    assert comparison.result.pvalue == pytest.approx(expected.pvalue)
    assert comparison.sentence.startswith(
        f"good is ahead of poor_one by {(f1['good'] - f1['poor_one']).mean():.4f}"
    )
    assert "is significant (5x2cv" in comparison.sentence


def test_pooled_mcnemar_counts_a_sentence_once_and_exports_as_latex(five_by_two):
    pairs = summaries.paired(five_by_two.comparable(), "poor_one", "good")
    table = summaries.mcnemar_table(pairs, "poor_one", "good")
    assert table["Only good right"].iloc[-1] == table["Only good right"].iloc[:2].sum()
    assert r"poor\_one" in to_latex(table)


def test_an_unfinished_run_compares_only_shared_folds(five_by_two, tmp_path):
    write_run(tmp_path, five_by_two.settings, five_by_two.predictions[:-200])
    run = read_run(tmp_path)
    assert (run.fits_done, run.fits_planned, len(run.comparable())) == (19, 20, 2 * 1800)
    assert summaries.five_by_two(summaries.paired(run.comparable(), *run.models)) is None


def test_a_users_own_table_becomes_a_run():
    run = uploaded(
        "Text;Label;Ours;Theirs;Outlet\nOne.;biased;0,9;no;The Bugle\nTwo.;0;20%;yes;bugle\n"
        "Two.;0;0,7;no;The Bugle\nThree.;1;0,4;yes;\n"
    )
    rows = run.comparable()
    assert list(rows["probability"]) == [0.9, 0.2, 0.7, 0.4, 0, 1, 0, 1]
    assert list(run.comparable(0.3)["biased"][:4]) == [1, 0, 1, 1]
    groups = summaries.group_scores(rows, "outlet")
    assert dict(zip(groups["Outlet"], groups["Sentences"], strict=True)) == {
        "The Bugle": 3,
        "unknown": 1,
    }
    pairs = summaries.paired(rows, "Ours", "Theirs")
    assert [run.texts[s] for s in summaries.errors(pairs, "False negatives")["sentence"]] == [
        "Three."
    ]
    assert "not significant" in summaries.compare(rows, "Ours", "Theirs").sentence


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("label,a\n", "has no rows"),
        ("label,a\n1,x\n0,y\n", "row 2: 'x' in 'a'"),
        ("label,a,b\n1,1,1\n0,0,0\n1,1,1\n0,0,7\n", "row 5: '7' in 'b'"),
        ("model,sentence,label,probability\na,x,1,0.5\nb,y,1,0.5\n", "not scored on the same"),
    ],
)
def test_a_table_that_cannot_be_compared_says_why(content, cause):
    with pytest.raises(InputError, match=cause):
        uploaded(content)


def test_doubled_topics_merge():
    topics = pd.Series(
        ["blm", "black lives matter", "black lives matter", "gun-control", "gun control", ""]
    )
    assert list(summaries.merged_names(topics.rename("topic")).value_counts()) == [3, 2, 1]
    assert list(summaries.merged_names(topics.rename("agency")).value_counts()) == [2, 2, 1, 1]


@pytest.mark.parametrize("folder", sorted(RESULTS.iterdir()), ids=lambda folder: folder.name)
def test_a_shipped_run_scores_each_row_once_in_every_finished_repeat(folder):
    run = read_run(folder)
    assert ",".join(run.predictions).startswith("model,repeat,fold,sentence,label,probability")
    assert set(run.slices) - {"label_opinion"} == {"outlet", "topic", "leaning"}  # and no links
    assert not any("/" in model for model in run.models)  # Results finds a model by its name.
    assert run.predictions["sentence"].str.fullmatch("[0-9a-f]{16}").all()
    repeats = run.predictions.groupby(["model", "repeat"])["fold"].agg(["nunique", "size"])
    finished = repeats[repeats["nunique"] == run.settings.folds]
    assert (finished["size"] == run.settings.data.rows).all()
    assert (run.predictions.groupby(["repeat", "sentence"])["fold"].nunique() == 1).all() or (
        run.settings.protocol == "paper"
    )


def test_the_answer_says_so_when_mcnemar_favours_the_other_model():
    rows = ["1,1,0"] * 50 + ["0,1,0"] * 100 + ["0,0,0"] * 850
    run = uploaded("\n".join(["label,keen,silent", *rows]))
    sentence = summaries.compare(run.comparable(), *run.models).sentence
    assert sentence.startswith("keen is ahead")
    assert "but silent makes significantly fewer errors" in sentence


def test_mcnemar_makes_no_claim_about_a_gap_in_macro_f1():
    rows = ["1,0,1"] * 6 + ["0,0,1"] * 21 + ["1,1,1"] * 20 + ["1,0,0"] * 20 + ["0,0,0"] * 500
    comparison = summaries.compare(uploaded("\n".join(["label,a,b", *rows])).comparable(), "a", "b")
    assert comparison.result.pvalue < 0.01
    assert re.fullmatch(
        r"a is ahead of b by .* macro F1 \(.*\), and a makes significantly fewer errors \(McN.*",
        comparison.sentence,
    )
    assert comparison.interval.endswith("That interval includes zero.")


def test_three_models_p_values_are_corrected_before_any_is_called_significant():
    rows = ["1,1,0,1"] * 6 + ["1,1,1,0"] * 3 + ["0,0,0,0"] * 20
    three = uploaded("\n".join(["label,a,b,c", *rows])).comparable()
    alone = summaries.compare(three[three["model"] != "c"], "b", "a")
    among = summaries.compare(three, "b", "a")
    assert (alone.corrected, among.result.pvalue, among.corrected) == pytest.approx(
        (1 / 32, 1 / 32, 3 / 32)
    )
    assert "a makes significantly fewer errors" in alone.sentence
    assert "error rates is not significant" in among.sentence
    table = summaries.comparison_table(summaries.compare_all(three))
    assert list(table["p (Holm)"]) == pytest.approx(multipletests(table["p"], method="holm")[1])


def test_fold_scores_are_in_fold_order_whatever_the_order_of_the_rows():
    run = uploaded("label,fold,z,a,desk\n1,2,1,0,x\n0,2,0,1,y\n1,1,0,1,x\n0,1,1,0,y\n")
    table = summaries.fold_scores(run.comparable())[["Model", "Fold", "Macro F1"]]
    assert table.to_numpy().tolist() == [["z", 1, 0], ["z", 2, 1], ["a", 1, 1], ["a", 2, 0]]
    assert run.slices == ["desk"]


@pytest.mark.parametrize(
    ("name", "models", "fits_each", "rows"),
    [
        ("babe-5fold", {*REPRODUCTIONS, "word-adapter", "bert-repro", "tfidf"}, 5, 4121),
        ("babe-5fold-by-article", {"bias-detector-repro", "tfidf"}, 5, 4121),
        ("babe-5x2", set(REPRODUCTIONS), 10, 4121),
        ("babe-test", {*REPRODUCTIONS, "biascore", "word-adapter"}, 1, 1000),
        ("babe-paper-protocol", set(REPRODUCTIONS), 5, 4121),
        ("babe-5fold-full", {"bias-detector-full", "da-roberta-full", "tfidf"}, 5, 4121),
        ("babe-5x2-full", {"bias-detector-full", "da-roberta-full"}, 10, 4121),
        ("babe-test-full", {"bias-detector-full", "da-roberta-full"}, 1, 1000),
        ("babe-paper-protocol-full", {"bias-detector-full", "da-roberta-full"}, 5, 4121),
    ],
)
def test_the_runs_are_shipped_whole(name, models, fits_each, rows):
    run = read_run(RESULTS / name)
    assert set(run.models) == models
    assert run.fits_done == run.fits_planned == fits_each * len(models)
    assert len(run.comparable()) == rows * run.settings.repeats * len(models)


@pytest.mark.parametrize("name", ["babe-5fold", "babe-test", "babe-paper-protocol"])
def test_predictions_that_were_cut_short_are_named(tmp_path, name):
    folder = shutil.copytree(RESULTS / name, tmp_path / name)
    file = folder / "predictions.csv"
    file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-7]))
    with pytest.raises(InputError, match=f"{name}/predictions.csv is damaged"):
        read_run(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"warnings": None}, "$.warnings"),
        ({"data": 5}, "$.data"),
        ({"fits": {"tfidf/1/1": {"training": "many"}}}, ".training"),
        ({"folds": 0}, "$.folds"),
        ({"format": 2}, "newer biascore"),
    ],
)
def test_settings_of_the_wrong_kind_are_named(five_by_two, tmp_path, cli, change, cause):
    file = tmp_path / "run.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    status, _, message = cli("results", tmp_path)
    assert status == 2
    assert "run.json" in message
    assert cause in message


def test_a_released_runs_default_model_is_not_shown_as_todays(tmp_path):
    shipped = RESULTS / "babe-5fold"
    for name in ("run.json", "predictions.csv"):
        (tmp_path / name).write_text(
            (shipped / name).read_text().replace("word-adapter", "biascore")
        )
    released, relabelled = read_run(tmp_path), read_run(shipped)
    pd.testing.assert_frame_equal(released.predictions, relabelled.predictions)
    assert released.settings.models == relabelled.settings.models
    assert released.settings.fits == relabelled.settings.fits
    assert "former default" in released.settings.warnings[0]


def test_cross_validation_resumes_only_the_same_job(tmp_path, labelled, cli):
    command = ["cross-validate", "--data", labelled, "--models", "tfidf", "--out", tmp_path]
    assert cli(*command, "--folds", 2)[0] == 0
    stored = (tmp_path / "predictions.csv").read_bytes()
    assert "differs in: folds, seed" in cli(*command, "--folds", 3, "--seed", 1)[2]
    assert cli(*command, "--folds", 2)[0] == 0
    assert (tmp_path / "predictions.csv").read_bytes() == stored
