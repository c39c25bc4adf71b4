import json

import pandas as pd
import pytest

from biascore.errors import InputError
from biascore.research.data.articles import read_articles, read_news
from biascore.research.data.types import read_typed
from shared_data import SHARED, needs_shared

ARTICLES = [
    {"id": "a", "split": "tune", "sentences": [{"text": "Tuned.", "lexical": 0, "peer_old": 0}]},
    {
        "id": "b",
        "split": "test",
        "sentences": [
            {"text": "The mayor gave its absurd plan.", "lexical": 1, "peer_old": 1},
            {"text": "The mayor gave its new plan.", "lexical": 0, "peer_old": 1},
            {"text": "No peer read this.", "lexical": 0, "peer_old": None},
        ],
    },
]


@pytest.fixture
def articles(tmp_path):
    (tmp_path / "articles.jsonl").write_text("\n".join(map(json.dumps, ARTICLES)))
    return tmp_path / "articles.jsonl"


def test_news_reads_the_same_by_article_or_by_sentence(tmp_path, articles):
    flat = tmp_path / "flat.csv"
    flat.write_text(
        "Article;Text;Label;Peer Old;Split\nb;The mayor gave its absurd plan.;yes;1;TEST\n\n"
        "b;The mayor gave its new plan.;no;1;test\n",
        "utf-16",
    )
    pd.testing.assert_frame_equal(read_news(articles, "test"), read_news(flat, "test"))
    with pytest.raises(InputError, match="no sentences whose split is 'tune'"):
        read_news(flat, "tune")
    articles.write_text('{"id": "a", "sentences": "One."}')
    with pytest.raises(InputError, match="row 1: 'sentences' is not a list"):
        read_news(articles, "test")


@pytest.mark.parametrize("read", [read_typed, lambda file: read_news(file, "test")])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,It snowed.,0,age,tset", "row 3: 'tset' is not a split"),
        ("a,It snowed.,0,age,", "row 3: '' is not a split"),
        ("a,,0,age,test", "row 3 has no text"),
    ],
)
def test_a_row_with_a_misspelt_split_or_no_text_is_named(tmp_path, read, row, cause):
    file = tmp_path / "rows.csv"
    file.write_text(f"article,text,label,types,split\na,It rained.,0,age,Test\n{row}\n")
    with pytest.raises(InputError, match=cause):
        read(file)


@needs_shared
def test_basil_gives_the_rows_that_the_peers_scored():
    rows = read_news(SHARED / "data" / "basil" / "articles.jsonl", "test")
    assert (len(rows), rows["label"].sum()) == (1875, 121)


def test_only_spans_of_wording_are_read(tmp_path):
    spans = [{"start": 3, "end": 9, "kind": "lex"}, {"start": 0, "end": 2, "kind": "inf"}]
    file = tmp_path / "rows.jsonl"
    file.write_text(json.dumps({"id": "a", "text": "An absurd plan.", "label": 1, "spans": spans}))
    assert list(read_articles(file, "test")["spans"]) == [[(3, 9)]]
    file.write_text(json.dumps({"id": "a", "text": "An absurd plan.", "label": 1, "spans": "3-9"}))
    with pytest.raises(InputError, match="row 1: cannot read the spans"):
        read_articles(file, "test")
