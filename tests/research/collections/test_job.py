"""A folder of results is the work of one input and one model, whole, or the command says why."""

import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import biascore
from biascore.research.collections import job, scoring
from biascore.tables import open_table
from tiny import save_roberta_classifier, scripted_analyzer

RELEASED = Path(__file__).parent / "released"
TEXTS = ["The plan is absurd.", "It rained all day.", "The vote was reckless.", "A shameful day."]


@pytest.fixture(autouse=True)
def model(monkeypatch):
    analyzer = scripted_analyzer()
    monkeypatch.setattr(biascore, "load", lambda **_: analyzer)
    monkeypatch.setattr(scoring, "_BATCH_ARTICLES", 1)
    return analyzer.detector


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def corpus(tmp_path, out, cli, monkeypatch):
    """Runs the command. `meanwhile` is called before the third article is scored."""

    def run(*options, texts=TEXTS, source=None, meanwhile=None):
        pd.DataFrame({"text": texts}).to_csv(tmp_path / "in.csv", index=False)

        def score(self, analyzer, articles, rows=scoring.Scoring.rows):
            if meanwhile and articles[0].number == 3:
                meanwhile()
            return rows(self, analyzer, articles)

        with monkeypatch.context() as patch:
            patch.setattr(scoring.Scoring, "rows", score)
            status, _, errors = cli("corpus", source or tmp_path / "in.csv", "--out", out, *options)
        return status, errors

    return run


def kill():
    raise KeyboardInterrupt


def column(file, name="text"):
    return list(open_table(file).frame()[name])


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_killed_run_resumes_with_no_row_lost_or_doubled(corpus, out, model):
    corpus()
    whole = contents(out)
    shutil.rmtree(out)
    assert corpus(meanwhile=kill)[0] == 130
    assert "differs in: threshold" in corpus("--threshold", 0.2)[1]
    assert "differs in: input" in corpus(texts=TEXTS[::-1])[1]
    model.asked.clear()
    assert corpus()[0] == 0
    assert model.asked == TEXTS[2:]
    assert contents(out) == whole


@pytest.mark.parametrize(
    ("options", "texts", "biased"),
    [((), ["It is a fine day."], ["0"]), (("--threshold", 0.95), TEXTS, ["0"] * 4)],
)
def test_batches_left_by_another_run_are_never_used(corpus, out, options, texts, biased):
    corpus(meanwhile=kill)
    (out / "corpus.json").unlink()
    assert corpus(*options, texts=texts)[0] == 0
    assert column(out / "articles.csv") == texts
    assert column(out / "articles.csv", "biased") == biased


@pytest.mark.parametrize("meanwhile", [kill, None])
def test_replaced_weights_are_another_model(corpus, tmp_path, meanwhile):
    folder = save_roberta_classifier(tmp_path / "model")
    corpus("--detector", folder, meanwhile=meanwhile)
    weights = (folder / "model.safetensors").read_bytes()
    (folder / "model.safetensors").write_bytes(weights[:-4] + b"1234")
    status, errors = corpus("--detector", folder)
    assert (status, "differs in: model weights" in errors) == (2, True)
    (folder / "model.safetensors").write_bytes(weights)
    assert corpus("--detector", folder)[0] == 0


def test_a_worker_with_other_weights_refuses():
    theirs = job.Job(scoring.Scoring(("text",), "text"), "biascore", "biascore", ("a", "b"))
    with pytest.raises(biascore.BiascoreError, match="not those that this run began with"):
        job.Scorer(theirs, "cpu")


def test_a_second_run_into_the_folder_is_refused(corpus, out):
    second = []
    assert corpus(meanwhile=lambda: second.extend(corpus()))[0] == 0
    assert (second[0], "Another run is writing" in second[1]) == (2, True)
    assert column(out / "articles.csv") == TEXTS


def test_a_damaged_batch_is_named_and_redone(corpus, out):
    corpus(meanwhile=kill)
    next(out.glob(".batches/*.json")).write_text("")
    assert "Repeat the command" in corpus()[1]
    assert corpus()[0] == 0
    assert column(out / "articles.csv") == TEXTS


DAMAGE = {
    "gone": lambda data: None,
    "empty": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "cut in the last row": lambda data: data[:-3],
    "cut at a row's end": lambda data: b"".join(data.splitlines(keepends=True)[:-1]),
}


@pytest.mark.parametrize("kind", ["csv", "parquet"])
@pytest.mark.parametrize("table", scoring.TABLES)
def test_a_finished_folder_is_whole_or_says_what_it_lost(corpus, out, table, kind):
    corpus("--format", kind)
    file = out / f"{table}.{kind}"
    data = file.read_bytes()
    for name, damage in DAMAGE.items():
        file.unlink(missing_ok=True)
        if (left := damage(data)) is not None:
            file.write_bytes(left)
        status, errors = corpus("--format", kind)
        assert (status, file.name in errors) == (2, True), name
    file.write_bytes(data)
    assert corpus("--format", kind)[0] == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda stored: stored.pop("finished"), "`finished`"),
        (lambda stored: stored.pop("rows"), "`rows`"),
        (lambda stored: stored.update(rows=5), "rows"),
        (lambda stored: stored.update(file_format="../x"), "file_format"),
        (lambda stored: stored.update(format=3), "newer biascore"),
    ],
)
def test_damaged_settings_give_a_message(corpus, out, change, cause):
    corpus()
    stored = json.loads((out / "corpus.json").read_text())
    change(stored)
    (out / "corpus.json").write_text(json.dumps(stored))
    status, errors = corpus()
    assert (status, "corpus.json" in errors, cause in errors) == (2, True, True)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_file_name_that_is_not_utf8_is_spelled_out(corpus, tmp_path, out, kind):
    folder = tmp_path / os.fsdecode(b"d\xe9sk")
    try:
        folder.mkdir()
    except OSError:
        pytest.skip("this file system allows only UTF-8 names")
    for name in (b"caf\xe8.pdf", b"caf\xe9.txt", "café.txt".encode()):
        (folder / os.fsdecode(name)).write_text(TEXTS[0])
    assert corpus("--format", kind, source=folder)[0] == 0
    names = column(out / f"articles.{kind}", "file")
    assert sorted(names) == [r"caf\xe8.pdf", r"caf\xe9.txt", "café.txt"]
    assert column(out / f"problems.{kind}", "where") == [r"caf\xe8.pdf"]


@pytest.mark.parametrize("name", ["articles.csv", "findings.csv"])
def test_the_input_is_never_overwritten(corpus, out, name):
    out.mkdir()
    source = shutil.copy(RELEASED / "collection.csv", out / name)
    assert "would be overwritten" in corpus(source=source)[1]


def test_a_released_collection_is_left_as_it_is(corpus, out):
    shutil.copytree(RELEASED / "collection", out)
    status, errors = corpus(source=RELEASED / "collection.csv")
    assert (status, "earlier release" in errors) == (0, True)
    assert contents(out) == contents(RELEASED / "collection")


def test_a_released_run_that_was_killed_is_finished_by_one_model(corpus, out):
    stored = json.loads((RELEASED / "collection" / "corpus.json").read_text())
    begun = {key: stored[key] for key in stored.keys() - {"rows", "input", "biascore"}}
    (out / ".batches").mkdir(parents=True)
    (out / ".batches" / "0.json").write_text('{"articles": [], "sentences": [], "problems": []}')
    (out / "corpus.json").write_text(json.dumps(begun | {"finished": False}))
    status, errors = corpus(source=RELEASED / "collection.csv")
    assert (status, "scored afresh" in errors) == (0, True)
    assert column(out / "articles.csv", "detector") == ["scripted"] * 18
