from dataclasses import replace

import pandas as pd
import pytest
import torch
from transformers import AutoTokenizer

import biascore
import tiny
from biascore.errors import InputError
from biascore.models.manifest import read_manifest, read_seen
from biascore.models.registry import load_detector
from biascore.research.data.sentences import (
    Dataset,
    Example,
    load_dataset,
    load_pairs,
    sentence_id,
    wording_id,
)
from biascore.research.evaluation import crossval
from biascore.research.evaluation.runs import read_run
from biascore.research.training import fitting, trainer
from biascore.research.training.detector import train_detector
from biascore.research.training.learners import FeatureCache, new_learner
from biascore.research.training.recipes import RECIPES
from shared_data import SHARED, needs_shared


def features(cache=None):
    return FeatureCache(torch.device("cpu"), cache)


def kill_at(monkeypatch, step):
    """Save at every step, and die at this one."""
    steps, loss = iter(range(step)), fitting.binary_cross_entropy_with_logits

    def dying(*arguments):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(trainer, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(fitting, "binary_cross_entropy_with_logits", dying)


def test_a_trained_adapter_learns_its_verdicts(tmp_path, tiny_base, labelled):
    recipe = replace(RECIPES["bias-detector-repro"], base=str(tiny_base), learning_rate=3e-3)
    recipe = replace(recipe, epochs=12, patience=12)
    train_detector(recipe, load_dataset(str(labelled)), tmp_path, features())
    analyzer = biascore.load(detector=str(tmp_path))
    report = analyzer.analyze("The mayor gave its absurd plan. The mayor gave its new plan.")
    assert [sentence.biased for sentence in report.sentences] == [True, False]


@pytest.mark.parametrize("name", ["bias-detector-repro", "bias-detector-full"])
def test_a_killed_fit_resumes_to_the_same_model(tmp_path, tiny_base, labelled, monkeypatch, name):
    recipe, data = (
        replace(RECIPES[name], base=str(tiny_base), epochs=3),
        load_dataset(str(labelled)),
    )
    unbroken = train_detector(recipe, data, tmp_path / "a", features()).probabilities(data.rows)
    with monkeypatch.context() as patch:
        kill_at(patch, 7)
        with pytest.raises(KeyboardInterrupt):
            train_detector(recipe, data, tmp_path / "b", features(tmp_path / "cache"))
    with pytest.raises(InputError, match="differs in: data or settings"):
        train_detector(replace(recipe, seed=1), data, tmp_path / "b", features())
    kill_at(monkeypatch, 12)  # Too few steps to start over.
    train_detector(recipe, data, tmp_path / "b", features(tmp_path / "cache"))
    readings = load_detector(str(tmp_path / "b")).read([row.text for row in data.rows])
    assert [reading.probability for reading in readings] == pytest.approx(unbroken, abs=1e-4)


def test_the_full_learner_has_the_gradients_of_plain_transformers(tiny_base):
    learner = new_learner(replace(RECIPES["bias-detector-full"], base=str(tiny_base)), features())
    texts, network = ["The absurd plan of the board failed.", "Yes."], learner.network.eval()
    inputs = AutoTokenizer.from_pretrained(tiny_base)(texts, padding=True, return_tensors="pt")
    plain = network(**inputs).logits.diff()[:, 0]
    batch = list(map(learner.tokenizer.encode, texts))
    found = [
        (logits, torch.autograd.grad(logits.square().sum(), list(network.parameters())))
        for logits in (learner.logits(batch), plain)
    ]
    torch.testing.assert_close(*found, atol=1e-4, rtol=1e-3)
    network.train()
    assert not torch.allclose(learner.logits(batch), plain)


def test_training_stops_early_and_keeps_the_best_epoch(tmp_path, tiny_base, labelled):
    recipe = replace(RECIPES["bias-detector-full"], base=str(tiny_base), learning_rate=0.0)
    result = train_detector(recipe, load_dataset(str(labelled)), tmp_path, features())
    assert (len(result.history), result.best_epoch) == (1 + recipe.patience, 1)


def test_a_second_stage_starts_from_the_first(tmp_path, tiny_base, labelled, cli):
    rows = tiny.labelled_rows().query("label == 1")["text"]
    pairs = pd.DataFrame({"biased": rows, "neutral": rows.str.replace("its", "no")})
    pairs.to_csv(tmp_path / "pairs.csv", index=False)
    assert len(load_pairs(str(tmp_path / "pairs.csv"), 10, 0).rows) == 20
    stage = ["--recipe", "wnc-stage", "--data", tmp_path / "pairs.csv", "--base", tiny_base]
    assert cli("train", *stage, "--out", tmp_path / "stage")[0] == 0
    assert "already holds a model" in cli("train", *stage, "--out", tmp_path / "stage")[2]
    recipe = replace(
        RECIPES["da-roberta-repro"], base=str(tiny_base), start_from=str(tmp_path / "stage")
    )
    started = new_learner(recipe, features()).network.state_dict()
    staged = load_detector(str(tmp_path / "stage")).adapter.state_dict()
    assert all(torch.equal(started[name], staged[name].cpu()) for name in staged)
    assert staged["up.0"].abs().sum() > 0


def test_rows_that_repeat_a_test_row_are_not_trained_on(tmp_path, tiny_base, labelled):
    rows = load_dataset(str(labelled)).rows
    data = Dataset("split", rows, (Example(rows[0].text.upper() + "!", 1),))
    train_detector(
        replace(RECIPES["bias-detector-repro"], base=str(tiny_base), epochs=1),
        data,
        tmp_path,
        features(),
    )
    assert read_seen(tmp_path).keys() == {wording_id(row.text) for row in rows[1:]}
    assert read_manifest(tmp_path).format == 2


@pytest.mark.parametrize("by_article", [False, True])
def test_no_folds_test_rows_reach_its_training(
    tmp_path, tiny_base, labelled, monkeypatch, by_article
):
    rows = load_dataset(str(labelled)).rows
    rows += tuple(replace(row, text=row.text.upper()) for row in rows[:20])
    given, fit = [], crossval.fit
    monkeypatch.setattr(crossval, "fit", lambda *a: given.append(a[1] + a[2]) or fit(*a))
    models = {
        "small": replace(RECIPES["bias-detector-repro"], base=str(tiny_base), epochs=1),
        "tfidf": None,
    }
    design = crossval.Design(folds=3, by_article=by_article)
    run = crossval.cross_validate(models, Dataset("rows", rows), design, tmp_path, features())
    assert len(run.comparable()) == 2 * len(rows)
    by_id = {sentence_id(row.text): row for row in rows}
    folds = run.predictions.groupby("fold")["sentence"]
    for number, seen in enumerate(given, 1):
        tested = [by_id[s] for s in folds.get_group(number).unique()]
        assert len(tested) + len(seen) == len(rows)
        assert not {wording_id(row.text) for row in tested} & {wording_id(row.text) for row in seen}
        assert bool({row.article for row in tested} & {row.article for row in seen}) != by_article
        assert sum(row.label for row in tested) / len(tested) == pytest.approx(0.5, abs=0.06)


def test_a_killed_run_resumes_to_the_same_predictions(
    tmp_path, tiny_base, labelled, cli, monkeypatch
):
    command = ["cross-validate", "--data", labelled, "--base", tiny_base, "--folds", 2]
    command += ["--models", "bias-detector-repro", "tfidf", "--out"]
    assert cli(*command, tmp_path / "a")[0] == 0
    with monkeypatch.context() as patch:
        kill_at(patch, 8)
        assert cli(*command, tmp_path / "b")[0] == 130
    stopped = read_run(tmp_path / "b")
    assert (stopped.fits_done, stopped.fits_planned) == (2, 4)
    assert "differs in: seed" in cli(*command, tmp_path / "b", "--seed", 5)[2]
    assert cli(*command, tmp_path / "b")[0] == 0
    assert sorted(file.name for file in (tmp_path / "b").iterdir()) == [
        "predictions.csv",
        "run.json",
    ]
    unbroken, resumed = read_run(tmp_path / "a"), read_run(tmp_path / "b")
    assert resumed.settings == unbroken.settings
    # With several threads, the order of a float sum can move the last stored digit.
    pd.testing.assert_frame_equal(resumed.predictions, unbroken.predictions, atol=1e-4, rtol=0)


def test_evaluate_warns_of_rows_that_a_model_was_trained_on(
    tmp_path, tiny_base, tiny_detector, labelled, cli
):
    tiny.labelled_rows()[:60].to_csv(tmp_path / "part.csv", index=False)
    cli(
        "train",
        "--recipe",
        "bias-detector-repro",
        "--data",
        tmp_path / "part.csv",
        "--base",
        tiny_base,
        "--epochs",
        1,
        "--out",
        tmp_path / "m",
    )
    models = ["--models", tmp_path / "m", tiny_detector]
    status, _, errors = cli(
        "evaluate", "--data", labelled, *models, "--paper-protocol", "--out", tmp_path / "r"
    )
    assert status == 0
    assert errors.count("trained or tuned on 60 of these 90 rows") == 1
    rows = read_run(tmp_path / "r").predictions
    assert list(rows["seen"].value_counts()[["unseen", "unknown"]]) == [30, 90]
    assert list(rows["fold"].value_counts()) == [36] * 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,verdict\nOne.,1\n", "no 'label' column"),
        ("text,label\nOne.,maybe\n", "row 2: 'maybe' is not a label"),
        ("text,label\nOne.,1\n ,0\n", "row 3 has no text"),
        ("text,label\nOne.,1\nTwo.,0\n", "Add more labelled rows"),
    ],
)
def test_a_bad_table_names_the_cause(tmp_path, cli, content, cause):
    (tmp_path / "rows.csv").write_text(content)
    given = "--data", tmp_path / "rows.csv", "--out", tmp_path / "model"
    status, _, errors = cli("train", "--recipe", "bias-detector-repro", *given)
    assert status == 2
    assert cause in errors


def test_labels_as_people_type_them(tmp_path):
    rows = "Sentence;Label_Bias\nA.;Biased\nB.;non-biased\nC.;No agreement\nD.;1,0\nE.;FALSE\n"
    rows += "F.;1E+00\n"
    (tmp_path / "rows.csv").write_text(rows, "utf-16")
    assert [row.label for row in load_dataset(str(tmp_path / "rows.csv")).rows] == [1, 0, 1, 0, 1]


@needs_shared
def test_babe_reads_as_a_folder_and_with_its_original_labels():
    babe = load_dataset(str(SHARED / "data" / "babe"))
    assert (len(babe.train), len(babe.test)) == (3121, 1000)
    assert len(load_dataset(str(SHARED / "data" / "babe" / "final_labels_SG2.csv")).rows) == 3673


def test_rows_that_a_first_stage_saw_are_never_called_held_out(tmp_path, tiny_base, labelled, cli):
    common = ["--base", tiny_base, "--epochs", 1]
    cli(
        "train",
        "--recipe",
        "bias-detector-repro",
        "--data",
        labelled,
        *common,
        "--out",
        tmp_path / "a",
    )
    tiny.labelled_rows()[:30].to_csv(tmp_path / "few.csv", index=False)
    common += ["--start-from", tmp_path / "a"]
    cli(
        "train",
        "--recipe",
        "da-roberta-repro",
        "--data",
        tmp_path / "few.csv",
        *common,
        "--out",
        tmp_path / "b",
    )
    assert len(read_seen(tmp_path / "b")) == 90
    assert (
        "has seen these rows"
        in cli("cross-validate", "--data", labelled, *common, "--out", tmp_path / "c")[2]
    )
