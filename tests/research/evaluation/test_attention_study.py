import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import tiny
from biascore.errors import InputError
from biascore.research.evaluation.attention_study import (
    METHODS,
    SCORES,
    finding,
    method_note,
    method_table,
    read_study,
)
from biascore.research.evaluation.rank_words import chance_precision


def test_the_random_baseline_is_the_mean_over_every_order():
    every = [average_precision_score([1, 1, 0, 0], order) for order in permutations(range(4))]
    assert chance_precision(4, 2) == pytest.approx(np.mean(every))


def store_as_released(study, folder):
    folder.mkdir(exist_ok=True)
    run, rows = (
        study.settings,
        study.predictions.rename(columns={"logit_change": "log_odds_change"}),
    )
    settings = {"format": 1, "models": list(run.models), "fingerprint": run.data.fingerprint}
    settings |= {"seed": run.seed, "steps": run.study.steps, "top_words": 3, "data": "rows"}
    (folder / "study.json").write_text(json.dumps(settings))
    scores = pd.concat(
        rows[["sentence", "model", "probability"]]
        .assign(method=title, **{score: rows[f"{method}_{score}"] for score in SCORES})
        .join(rows[["convergence_error", "log_odds_change"] * (method == "gradients")])
        for method, title in METHODS.items()
    )
    scores.to_csv(folder / "scores.csv", index=False)


def scores_in(folder):
    return read_study(folder).predictions.filter(regex="^(model|sentence|probability)$|_[aw]")


def test_a_study_goes_on_from_where_it_stopped(tmp_path, tiny_detector, labelled, cli):
    command = ["attention-study", "--data", labelled, "--models", tiny_detector]
    command += [tiny.save_bert_classifier(tmp_path / "bert"), "--sentences"]
    for folder, sentences in (("a", 2), ("b", 1)):
        assert cli(*command, sentences, "--out", tmp_path / folder)[0] == 0
    store_as_released(read_study(tmp_path / "b"), tmp_path / "released")
    unbroken = scores_in(tmp_path / "a")
    assert unbroken.shape == (2 * 2, 3 + 2 * 5)
    for folder in (tmp_path / "b", tmp_path / "released"):
        assert "differs in: seed" in cli(*command, 2, "--out", folder, "--seed", 1)[2]
        assert cli(*command, 2, "--out", folder)[0] == 0
        pd.testing.assert_frame_equal(scores_in(folder), unbroken, atol=1e-4, rtol=0)


def test_the_shipped_study_is_whole_and_reads_the_same_in_the_released_form(tmp_path):
    study = read_study()
    assert list(study.predictions.groupby("model")["sentence"].nunique()) == [200, 200]
    store_as_released(study, tmp_path)
    released = read_study(tmp_path)
    pd.testing.assert_frame_equal(method_table(released), method_table(study))
    assert (finding(released), method_note(released)) == (finding(study), method_note(study))

    file = tmp_path / "study.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"models": None}))
    with pytest.raises(InputError, match=r"study\.json is damaged.*models"):
        read_study(tmp_path)


def test_the_default_model_can_be_studied_alone(tmp_path, labelled, cli):
    command = ["attention-study", "--data", labelled, "--models", "biascore"]
    status, printed, _ = cli(*command, "--sentences", 3, "--out", tmp_path)
    assert status == 0
    assert "3 sentences" in printed and "a random order" in printed
    means = scores_in(tmp_path).mean(numeric_only=True)
    assert means["leave_one_out_average_precision"] > means["random_average_precision"]
