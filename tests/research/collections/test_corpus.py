import json
from dataclasses import replace

import pandas as pd
import pytest

import biascore
from biascore.report import Fix
from biascore.research.collections import scoring
from biascore.research.collections.articles import Article
from biascore.research.collections.collection import Collection
from biascore.storage.paths import ASSETS
from biascore.tables import open_table
from tiny import scripted_analyzer

ARTICLES = pd.DataFrame(
    {
        "id": ["007", "=1+1", "1.50", "4"],
        "Words": ["9", "", "2", "6"],
        "outlet": ["Café Post", "Bugle", "Bugle", "Bugle"],
        "body": [
            "The party is absurd.\n\nIt rained on the town; “a shameful day,” he said.",
            "",
            "=SUM(A1) was the formula that they used.",
            "The vote is on Monday. The plan is reckless.",
        ],
    }
)


@pytest.fixture
def models(monkeypatch):
    analyzer = scripted_analyzer()
    monkeypatch.setattr(biascore, "load", lambda **_: analyzer)
    return analyzer


@pytest.fixture
def table(tmp_path):
    ARTICLES.to_csv(tmp_path / "in.csv", index=False)
    return tmp_path / "in.csv"


def read(file):
    return open_table(file).frame().reset_index(drop=True)


SAVERS = {
    "a.csv": lambda file: file.write_bytes(
        ("Our articles\n\n" + ARTICLES.to_csv(sep=";", index=False)).encode("cp1252")
    ),
    "a.tsv": lambda file: ARTICLES.to_csv(file, sep="\t", index=False, encoding="utf-16"),
    "a.jsonl": lambda file: ARTICLES.to_json(file, orient="records", lines=True),
    "a.parquet": ARTICLES.to_parquet,
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_every_format_keeps_the_users_cells_and_equals_analyze(tmp_path, models, cli, name, kind):
    SAVERS[name](tmp_path / name)
    status, _, errors = cli("corpus", tmp_path / name, "--out", tmp_path / "out", "--format", kind)
    articles, sentences = (
        read(tmp_path / "out" / f"{t}.{kind}") for t in ("articles", "sentences")
    )
    assert status == 0
    assert "There is no text" in errors
    assert articles[list(ARTICLES)].equals(ARTICLES)
    assert list(articles["biased"]) == ["2", "0", "0", "1"]
    expected = [s for text in ARTICLES["body"] if text for s in models.analyze(text).sentences]
    assert list(sentences["text"]) == [sentence.text for sentence in expected]
    assert list(sentences["biascore_words"]) == ["absurd", "shameful", "", "", "reckless"]
    assert list(sentences["Words"]) == ["9", "9", "2", "6", "6"]
    if kind == "csv":
        assert "'=SUM" in (tmp_path / "out" / "sentences.csv").read_text("utf-8")


def test_a_folder_lists_what_it_cannot_read(tmp_path, models, cli):
    (tmp_path / "desk").mkdir()
    (tmp_path / "desk" / "one.md").write_text("# News\n\nIt is *absurd*.")
    (tmp_path / "broken.pdf").write_text("not a PDF")
    (tmp_path / ".hidden").write_text("ignored")
    for _ in range(2):  # The second time, its own output lies in the folder.
        assert cli("corpus", tmp_path, "--out", tmp_path / "out")[0] == 0
    assert list(read(tmp_path / "out" / "articles.csv")["file"]) == ["broken.pdf", "desk/one.md"]
    assert list(read(tmp_path / "out" / "problems.csv")["where"]) == ["broken.pdf"]


def test_two_columns_of_prose_need_a_choice(tmp_path, models, cli):
    pd.DataFrame({"before": ARTICLES["body"], "after": ARTICLES["body"]}).to_csv(
        tmp_path / "a.csv", index=False
    )
    status, _, errors = cli("corpus", tmp_path / "a.csv", "--out", tmp_path / "out")
    assert status == 2
    assert "before, after" in errors
    assert (
        cli("corpus", tmp_path / "a.csv", "--out", tmp_path / "out", "--text-column", "AFTER")[0]
        == 0
    )


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_findings_are_counted_and_listed_as_analyze_gives_them(tmp_path, table, models, cli, kind):
    cli("corpus", table, "--out", tmp_path / "out", "--format", kind)
    articles, sentences, findings = (
        read(tmp_path / "out" / f"{name}.{kind}") for name in ("articles", "sentences", "findings")
    )
    assert list(articles["findings"]) == ["2", "", "0", "1"]
    assert list(articles["findings_quoted"]) == ["1", "", "0", "0"]
    assert list(sentences["findings"]) == ["1", "1", "0", "0", "1"]
    assert findings[["id", "sentence_number", "text", "voice"]].to_numpy().tolist() == [
        ["007", "1", "absurd", "writer"],
        ["007", "2", "shameful", "quoted"],
        ["4", "2", "reckless", "writer"],
    ]
    expected = [f for text in ARTICLES["body"] if text for f in models.analyze(text).findings]
    for name in ("start", "end", "reason", "score", "message"):
        assert list(findings[name]) == [str(getattr(finding, name)) for finding in expected]
    assert findings["sentence"].iloc[-1] == "The plan is reckless."
    assert list(articles["word_count"]) == ["14", "0", "8", "9"]
    assert articles["phrases"].iloc[-1] == "35:judgement:writer:model:reckless"


def test_an_article_has_its_number_of_sources_and_their_unnamed_share(tmp_path, models, cli):
    texts = [
        "Ana Velde said the pier is safe. Officials said it leans to the left today.",
        "It rained.",
    ]
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "in.csv", index=False)
    cli("corpus", tmp_path / "in.csv", "--out", tmp_path / "out")
    articles = open_table(tmp_path / "out" / "articles.csv").frame()
    assert articles[["source_count", "unnamed_share"]].to_numpy().tolist() == [
        ["2", "0.6"],
        ["0", ""],
    ]
    assert Collection.of(articles, "It").scores["unnamed_share"].iloc[0] == 0.6


def test_a_finding_keeps_its_rule_and_its_fixes(models):
    report = models.analyze("The plan is absurd.")
    (sentence,), fixes = report.sentences, (Fix("unusual", 12, 18, "unusual"), Fix("", 11, 18, ""))
    finding = replace(sentence.findings[0], rule="desk/absurd", fixes=fixes)
    sentence = replace(sentence, findings=(finding,))
    models.analyze_many = lambda _, **__: [replace(report, sentences=(sentence,))]
    article = Article(1, {"body": report.text}, "row 2")
    (row,) = scoring.Scoring(("body",), "body").rows(models, [article])["findings"]
    assert (row["rule"], row["fixes"]) == ("desk/absurd", "unusual|(delete)")


def test_a_detector_without_findings_leaves_the_counts_blank(tmp_path, table, tiny_detector, cli):
    cli("corpus", table, "--out", tmp_path / "out", "--detector", tiny_detector)
    articles = read(tmp_path / "out" / "articles.csv")
    assert set(articles["findings"]) == {""}
    assert not Collection.of(articles, "out").has_findings


def test_tables_grow_in_step_with_one_huge_sentence(tmp_path, models, cli):
    def size(count):
        text = "an absurd plan and " * count
        pd.DataFrame({"text": [text], "copy": [text]}).to_csv(tmp_path / "in.csv", index=False)
        cli("corpus", tmp_path / "in.csv", "--out", out := tmp_path / str(count))
        findings = read(out / "findings.csv")
        assert len(findings) == count
        assert findings["sentence"].str.contains("absurd").all()
        return (out / "findings.csv").stat().st_size

    assert size(1000) < 11 * size(100)


def test_a_house_style_applies_and_is_part_of_the_job(tmp_path, table, models, cli):
    (style := tmp_path / "desk.csv").write_text("term,status\nvote,ban\nabsurd,allow\n")
    command = ("corpus", table, "--out", tmp_path / "out")
    assert cli(*command, "--style", style, "--no-pack", "all")[0] == 0
    assert list(read(tmp_path / "out/findings.csv")["text"]) == ["shameful", "vote", "reckless"]
    assert "differs in: house style, packs" in cli(*command)[2]


def test_scoring_a_table_of_sentences_says_what_it_is(tmp_path, table, models, cli):
    cli("corpus", table, "--out", tmp_path / "a")
    errors = cli("corpus", tmp_path / "a" / "sentences.csv", "--out", tmp_path / "b")[2]
    assert "is the table of sentences from an earlier run" in errors


def test_the_example_collection_is_what_the_bundled_model_gives(tmp_path, analyzer, cli):
    cli("corpus", ASSETS / "examples" / "collection.csv", "--out", tmp_path, "--device", "cpu")
    for table in ("articles", "sentences", "findings"):
        shipped, fresh = (
            pd.read_csv(f / f"{table}.csv") for f in (ASSETS / "examples/collection", tmp_path)
        )
        pd.testing.assert_frame_equal(shipped, fresh, rtol=0, atol=0.01)
    assert json.loads((tmp_path / "corpus.json").read_text())["rows"]["problems"] == 0
