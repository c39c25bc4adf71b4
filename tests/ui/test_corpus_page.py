import shutil
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from biascore.research.collections.collection import Collection
from biascore.storage.paths import CORPUS_SETTING
from biascore.tables import open_table, to_csv
from biascore.ui import corpus_intake, corpus_opening
from tiny import scripted_analyzer

RELEASED = Path(__file__).parents[1] / "research" / "collections" / "released" / "collection"
TABLE = "desk,text\nCity,The plan is absurd.\nCity,\nSport,He called it “a shameful day”.\n"


@pytest.fixture
def show(monkeypatch):
    def run(folder, upload=None, **address):
        monkeypatch.setenv(CORPUS_SETTING, str(folder))
        script = "from biascore.ui.corpus import show_corpus\nshow_corpus()"
        page = AppTest.from_string(script, default_timeout=120)
        page.query_params.update(address)
        if upload:
            page.session_state["corpus"] = corpus_intake.Upload(upload.name, upload.read_bytes())
        assert not page.run().exception
        return page

    return run


@pytest.fixture
def scored(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("biascore.load", lambda **_: scripted_analyzer())
    (tmp_path / "in.csv").write_text(TABLE, "utf-8")
    cli("corpus", tmp_path / "in.csv", "--out", tmp_path / "out")
    return tmp_path / "out"


def downloads(page):
    return " ".join(button.proto.label for button in page.get("download_button"))


def captions(page):
    return " ".join(caption.value for caption in page.caption).replace("\\", "")


def test_findings_are_counted_and_offered_until_their_table_is_lost(show, scored):
    page = show(scored)
    assert "1 finding in the writer's own words and 1 in quotations" in captions(page)
    assert "every finding" in downloads(page)
    (scored / "findings.csv").unlink()
    page = show(scored)
    assert "every finding" not in downloads(page)
    assert "is missing" in page.warning[0].value


def test_an_upload_gives_the_same_tables_as_the_command(scored, monkeypatch):
    monkeypatch.setattr(corpus_intake.models, "analyzer", scripted_analyzer)
    opened = corpus_intake._open(corpus_intake.Upload("in.csv", TABLE.encode()))
    tables = {name: read() for name, read in opened.details.items()}
    assert list(tables) == ["sentences", "findings"]
    for name, table in (tables | {"articles": opened.collection.table}).items():
        assert to_csv(table) == (scored / f"{name}.csv").read_bytes()


def test_the_text_column_is_named_and_can_be_changed(show, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_intake.models, "analyzer", scripted_analyzer)
    (file := tmp_path / "in.csv").write_text("text,draft\nThe plan is new.,The plan is absurd.\n")
    page = show(tmp_path, file)
    assert "0 findings in the writer's" in captions(page) and "“text” was read" in captions(page)
    page.selectbox[0].select("draft").run()
    assert "1 finding in the writer's" in captions(page) and "“draft” was read" in captions(page)


def test_a_database_export_can_be_uploaded(show, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_intake.models, "analyzer", scripted_analyzer)
    story = "Pier shut\nSkerrow Post\nMay 4, 2025\nBody\nIt is absurd.\nEnd of Document\n"
    (file := tmp_path / "in.txt").write_text(story * 3)
    assert "3 articles and" in captions(show(tmp_path, file))
    file.write_text(story * 201)
    assert "past this page" in show(tmp_path, file).error[0].value


def test_a_released_collection_opens_whole(show):
    page = show(RELEASED)
    assert "18 articles and 72 sentences" in captions(page)
    assert "has no findings" in captions(page)
    assert "every sentence" in downloads(page)
    table = open_table(RELEASED / "articles.csv").frame()
    given = open_table(RELEASED.with_suffix(".csv")).frame()
    collection = Collection.of(table, "released")
    assert collection.facts.assign(text=collection.texts).equals(given)


def test_a_table_of_articles_that_was_cut_short_is_not_shown(show, tmp_path):
    file = shutil.copytree(RELEASED, tmp_path / "cut") / "articles.csv"
    file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-1]))
    assert "has 17 rows" in show(file.parent).error[0].value


@pytest.mark.parametrize("view", range(5))
def test_every_view_draws_for_every_kind_of_collection(show, scored, view):
    for folder, address in [
        (RELEASED, {"by": "3"}),
        (scored, {"by": "0", "voice": "2"}),
        (scored, {"by": "1", "voice": "1", "group": "0"}),  # This group has nothing to show.
        (corpus_intake.EXAMPLE, {"measure": "1", "group": "99", "period": "x"}),
    ]:
        assert not show(folder, view=str(view), **address).error


def test_a_scored_table_with_a_new_column_is_grouped_by_it_and_not_scored_again(
    show, scored, monkeypatch
):
    monkeypatch.setattr(corpus_intake, "_score", None)
    table = open_table(scored / "articles.csv").frame().assign(owner=["A", "B", "B"])
    (scored / "mine.csv").write_bytes(to_csv(table))
    page = show(scored, scored / "mine.csv")
    assert page.selectbox[0].options == ["Nothing", "desk", "owner"]


@pytest.mark.parametrize("table", ["sentences", "findings", "problems"])
def test_another_table_of_the_run_is_not_taken_for_articles(show, scored, table):
    assert f"is the table of {table}" in show(scored, scored / f"{table}.csv").error[0].value


def test_dates_that_read_two_ways_wait_for_an_answer(show, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_intake.models, "analyzer", scripted_analyzer)
    (file := tmp_path / "in.csv").write_text("day,text\n01/02/2025,The plan is absurd.\n")
    page = show(tmp_path, file, by="1")
    assert not page.tabs
    for answer, month in zip(page.radio[0].options, ("2025-01", "2025-02"), strict=True):
        assert list(page.radio[0].set_value(answer).run().dataframe[0].value["group"]) == [month]


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({}, {"detector": "biascore", "types": "biascore", "threshold": 0.5}),
        ({"threshold": "0.2"}, {"detector": "biascore", "types": "biascore", "threshold": 0.2}),
        ({"fingerprint": "sha256:0"}, "other weights"),
        ({"fingerprint": ""}, "other weights"),
        ({"detector": "some/folder"}, "does not offer"),
    ],
)
def test_an_article_opens_as_it_was_scored_or_the_page_asks(scored, monkeypatch, changes, outcome):
    outcomes = []
    monkeypatch.setattr(corpus_opening.models, "analyzer", lambda *_: scripted_analyzer())
    monkeypatch.setattr(corpus_opening, "open_in_analyse", lambda _, **how: outcomes.append(how))
    monkeypatch.setattr(corpus_opening, "_ask", lambda _, cause, *__: outcomes.append(cause))
    table = open_table(scored / "articles.csv").frame()
    table = table.assign(**{"detector": "biascore", "type_model": "biascore"} | changes)
    corpus_opening.open_article(Collection.of(table, "mine"), table.index[0])
    (found,) = outcomes
    assert outcome in found if isinstance(outcome, str) else outcome == found
