import json
import shutil
from dataclasses import replace
from unittest.mock import patch

import pandas as pd
import pytest
import torch
from msgspec import structs

import tiny
from biascore.errors import InputError
from biascore.export.track_record import RECORD, UNTESTED, how_often_right
from biascore.models import manifest, registry
from biascore.research.data import findings
from biascore.research.data.sentences import wording_id
from biascore.research.evaluation import audit, stored_tests
from biascore.research.evaluation.audit import audit_sentences
from biascore.research.evaluation.runs import read_run
from biascore.research.evaluation.scorecard import card_models, record_of, scorecard, scores_block
from biascore.research.evaluation.tuning import choose_finding_threshold
from biascore.storage import write_json
from biascore.storage.paths import MODELS

LABELLED = {
    "test": [
        "The party's [absurd|judgement 2|-] plan passed. ## political",
        "The mayor [slammed|attribution 2|-] the [reckless|drama 1|-] bid. ## age",
        "The vote is on Friday.",
    ],
    "validation": ["It was a [shameful|judgement 2|-] day."],
}
SPAN = [{"start": 19, "end": 25, "kind": "lex"}]
ARTICLES = {
    "tune": [("A tuned and absurd plan.", 1, 0, []), ("A tuned plan.", 0, 0, [])],
    "test": [
        ("The mayor gave its absurd plan.", 1, 1, SPAN),
        ("The mayor gave its new plan.", 0, 1, []),
        ("No peer read this shameful line.", 0, None, []),
    ],
}


@pytest.fixture
def data(tmp_path, monkeypatch):
    """The options that give `card` made-up data for every test."""
    rows = [
        structs.replace(findings.parse_marked(line), source="news", split=split, article=split)
        for split, lines in LABELLED.items()
        for line in lines
    ]
    monkeypatch.setattr(findings, "stored_labels", lambda: rows)
    folder = tmp_path / "data"
    folder.mkdir()
    tiny.labelled_rows()[:60].to_csv(folder / "train.csv", index=False)
    tiny.labelled_rows()[60:].to_csv(folder / "test.csv", index=False)
    pd.DataFrame({"text": [row.text for row in rows]}).to_csv(folder / "texts.csv", index=False)
    (folder / "types.csv").write_text("text,types,split\nThe party is lazy.,political,test\n")
    names = ("text", "lexical", "peer_old", "spans")
    articles = (
        {"id": split, "split": split, "sentences": [dict(zip(names, s, strict=True)) for s in part]}
        for split, part in ARTICLES.items()
    )
    (folder / "news.jsonl").write_text("\n".join(map(json.dumps, articles)))
    return {
        "--data": folder,
        "--news-data": folder / "news.jsonl",
        "--articles": folder / "texts.csv",
        "--types-data": folder / "types.csv",
    }


def given(data, *names):
    return [part for name in names or data for part in (name, data[name])]


@pytest.fixture
def scripted(tmp_path, monkeypatch):
    """The folder of a findings model, which loads as the scripted one."""
    folder, model = tmp_path / "desk", tiny.Scripted()
    head = manifest.FindingsHead(manifest.FindingsRecipe(), 0.5, 1, 1, 0)
    manifest.write_manifest(folder, manifest.Manifest(findings=head, revision=None, threshold=0.5))
    held_out = tiny.labelled_rows()["text"][:12]
    manifest.write_seen(folder, dict.fromkeys(map(wording_id, held_out), "validation"))
    model.device = torch.device("cpu")
    monkeypatch.setattr(audit, "with_ties", lambda rows, _: rows)  # It has no embeddings.
    monkeypatch.setattr(registry, "load_detector", lambda *_, **__: model)
    monkeypatch.setenv("BIASCORE_DETECTORS", f"desk={folder}")
    return folder


def figures(folder):
    return {
        (section.key, measure.name): (round(measure.score.estimate, 3), measure.count)
        for section in scorecard(card_models(folder))
        for measure in section.models[folder.name]
    }


def test_a_findings_models_card_is_computed_from_runs_that_hold_no_text(scripted, data, cli):
    assert cli("card", scripted, *given(data))[0] == 0
    expected = {
        ("findings", "F1 of overlapping spans"): (0.8, 3),
        ("findings", "Clear findings caught"): (0.5, 2),
        ("findings", "Reason right, of those matched"): (0.5, 2),
        ("findings", "Words in a finding"): (1, 2),
        ("news", "Marked spans found"): (1, 1),
        ("news", "Sentences queried (given any finding)"): (0.667, 3),
        ("news", "MCC"): (1, 2),
        ("sentences", "Macro F1 at 0.5"): (1, 30),
        ("news-types", "Macro F1"): (0.5, 2),
        ("news-types", "F1, age"): (0, 1),
        ("types", "Macro F1"): (1, 1),
        ("audit", "Findings changed by swapping a group"): (0, 1026),
    }
    found = figures(scripted)
    assert {key: found[key] for key in expected} == expected

    card = (scripted / "README.md").read_text("utf-8")
    assert scores_block(scripted) in card
    assert card.index("Bias type on real news") < card.index("Bias type on synthetic text")
    assert "BABE's" not in card and "BASIL" not in card  # This model was given other data.
    assert "| Measure | Cases | desk | peer_old |" in card  # The reproductions had other rows.
    for test in stored_tests.TESTS:
        assert read_run(scripted / "test" / test).models == ["desk"]
        stored = (scripted / "test" / test / "predictions.csv").read_text("utf-8")
        assert not any(word in stored for word in ("absurd", "mayor", "party is"))
    assert "no labels of bias" in cli("results", scripted / "test" / "types")[2]

    assert how_often_right("desk", 0.5) == (
        "Tested at this sensitivity on 1 real news article, it queried about 7 in 10 sentences and "
        "caught over 9 in 10 phrases that people had marked as slanted. It is stricter than they "
        "were, so they had marked about 5 in 10 of its findings. "
        "In 1 real news article marked up by an AI model, over 9 in 10 "
        "findings had been marked, and it caught about 5 in 10 clear faults."
    )
    assert "not tested at this sensitivity" in how_often_right("desk", 0.95)
    with patch("biascore.research.evaluation.scorecard.levels", lambda _: {"Lowest": 0.95}):
        write_json(scripted / RECORD, record_of(scripted))
    assert how_often_right("desk", 0.95).count("queried nothing") == 2

    file = scripted / "test" / "findings" / "predictions.csv"
    file.write_text(file.read_text().replace("0.8,", "8,"))
    status, _, message = cli("card", scripted, "--only")
    assert (status, "findings is damaged" in message) == (2, True)


def test_validation_rows_are_scored_without_touching_a_test_row(scripted, data, cli):
    status, output, _ = cli("card", scripted, "--validation", *given(data))
    assert status == 0
    assert "| F1 of overlapping spans | 1 | 1.000" in output
    assert sorted(registry.load_detector("desk").asked) == sorted(
        [
            "It was a shameful day.",
            *(text for text, *_ in ARTICLES["tune"]),
            *tiny.labelled_rows()["text"][:12],
        ]
    )
    assert sorted(file.name for file in scripted.iterdir()) == ["biascore.json", "seen.csv"]
    assert "no validation rows" in cli("card", scripted, "--validation", "--only", "audit")[2]


def test_tuning_a_findings_model_reads_no_test_row_and_records_the_rest(scripted, data, cli):
    status, output, _ = cli("tune", scripted, *given(data, "--news-data", "--articles"))
    used = ["It was a shameful day.", *(text for text, *_ in ARTICLES["tune"])]
    assert (status, sorted(registry.load_detector("desk").asked)) == (0, sorted(used))
    assert {manifest.read_seen(scripted)[wording_id(text)] for text in used} == {"validation"}
    tuned = manifest.read_manifest(scripted)
    assert (tuned.threshold, tuned.findings.threshold) == (0.85, 0.1)
    assert "0.85 for sentences, and 0.10 for findings" in output


def test_the_threshold_for_findings_is_the_keenest_that_is_accurate_and_quiet():
    trials = pd.DataFrame({"Threshold": [0.2, 0.3, 0.4, 0.5, 0.6]})
    trials["Queried"] = [0.4, 0.3, 0.25, 0.2, 0.1]
    assert [choose_finding_threshold(trials, current) for current in (0.2, 0.5)] == [0.3, 0.5]
    trials["F1"] = [0.7, 0.6, 0.645, 0.65, 0.5]
    assert choose_finding_threshold(trials, 0.6) == 0.4


def test_data_that_cannot_serve_a_test_is_named_before_any_scoring(scripted, data, cli):
    assert "Give --articles" in cli("card", scripted, "--only", "findings")[2]
    wrong = given(data | {"--articles": data["--types-data"]})
    assert "none of the test sentences that we labelled" in cli("card", scripted, *wrong)[2]
    assert registry.load_detector("desk").asked == []


def test_a_bundled_model_joins_the_shared_run_once(scripted, data, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(stored_tests, "MODELS", tmp_path)
    monkeypatch.setattr(stored_tests, "RESULTS", tmp_path / "results")
    for name in ("da-roberta-repro", "biascore", "biascore"):
        folder = shutil.copytree(scripted, tmp_path / name, dirs_exist_ok=True)
        assert cli("card", folder, *given(data, "--data"), "--only", "sentences")[0] == 0
        assert not (folder / "test").exists()
    run = read_run(tmp_path / "results" / "babe-test")
    assert (run.models, len(run.comparable())) == (["biascore", "da-roberta-repro"], 60)
    assert figures(folder)["sentences", "Macro F1 at 0.5"] == (1, 30)
    tiny.labelled_rows()[70:].to_csv(data["--data"] / "test.csv", index=False)
    assert "differs in: data" in cli("card", folder, *given(data, "--data"))[2]


def test_rows_that_set_an_adapters_threshold_are_never_unseen(tmp_path, tiny_base, data, cli):
    model, texts = tmp_path / "model", [text for part in ARTICLES.values() for text, *_ in part]
    recipe = ["--recipe", "bias-detector-repro", "--base", tiny_base, "--epochs", 1]
    assert cli("train", *given(data, "--data"), *recipe, "--out", model)[0] == 0
    assert "gives no findings" in cli("card", model, *given(data))[2]
    assert cli("card", model, *given(data, "--data"), "--only", "sentences")[0] == 0
    assert "Macro F1 at 0.5 | 30 |" in (model / "README.md").read_text("utf-8")

    trained = manifest.read_seen(model)
    assert cli("tune", model, *given(data, "--news-data"))[0] == 0
    rows = tmp_path / "rows.csv"
    pd.DataFrame({"text": [*texts[:2], texts[-1]], "label": [1, 0, 0]}).to_csv(rows, index=False)

    def seen(out):
        warned = cli("evaluate", "--data", rows, "--models", model, "--out", tmp_path / out)[2]
        return list(read_run(tmp_path / out).predictions["seen"]), warned

    roles, warned = seen("a")
    assert roles == ["validation", "validation", "unseen"]
    assert "trained or tuned on 2 of these 3 rows" in warned
    # Release 0.1 recorded that it had tuned, but not on which rows.
    manifest.write_seen(model, trained)
    manifest.write_manifest(model, replace(manifest.read_manifest(model), format=1))
    roles, warned = seen("b")
    assert roles == ["unknown"] * 3
    assert "tuned on news.jsonl" in warned


def test_the_tables_of_a_released_model_folder_still_give_its_card(tmp_path, monkeypatch):
    folder = tmp_path / "desk"
    (folder / "test").mkdir(parents=True)
    shutil.copy(MODELS / "wnc-stage" / "biascore.json", folder)
    monkeypatch.setenv("BIASCORE_DETECTORS", f"desk={folder}")
    assert {how_often_right(name, 0.5) for name in ("desk", "bias-detector", "gone")} == {UNTESTED}

    def store(name, *lines):
        (folder / "test" / f"{name}.csv").write_text("\n".join(lines))
        write_json(folder / RECORD, record_of(folder))

    header = "sentence,label,probability,tokens_marked,tokens_found,tokens_both,float32,leaning"
    store("sentences", header, "01,1,0.9,2,1,1,0.8,left", "02,0,0.2,,,,0.1,")
    assert "not been tested on whole articles" in how_often_right("desk", 0.5)
    store(
        "news", "article,sentence,label,probability", "a,s,1,0.95", "a,s,1,0.1", *["b,s,0,0.6"] * 4
    )
    store("types", "sentence,type,predicted", "01,age,age", "02,racial,none")
    store("news-types", "sentence,type,predicted", "03,age,age", "04,none,age")
    repro = read_run(MODELS / "da-roberta-repro" / "test" / "audit").predictions
    texts = audit_sentences()["text"]
    flagged = texts.str.contains("Cherokee") * 1
    checks = repro[["check", "case"]].assign(text=texts, probability=flagged)
    checks.to_csv(folder / "test" / "audit.csv", index=False)
    found = figures(folder)
    assert found["leaning", "Left: biased sentences missed"] == (0, 1)
    assert found["types", "Macro F1"] == (0.5, 2)
    assert found["types", "News-style check, no group gets no type"] == (0, 1)
    assert found["audit", "Verdicts changed by swapping a group"] == (round(12 * 6 / 1026, 3), 1026)
    assert (
        "on 2 real news articles, people agreed with about 2 in 10 flags, "
        "and about 5 in 10 biased sentences were caught."
    ) in how_often_right("desk", 0.5)
    store("news", "article,sentence,label,probability", "a,s,1,0.2")
    assert "nothing was flagged" in how_often_right("desk", 0.5)
    with pytest.raises(InputError, match=r"news\.csv is damaged"):
        store("news", "article,sentence,label,probability", "a,s,1,0.9", "a,s")
