import json
from functools import cache

import numpy as np
import pytest

from biascore.export.track_record import RECORD, how_often_right
from biascore.models.manifest import read_seen
from biascore.models.registry import DEFAULT, REPRODUCTIONS, load_detector
from biascore.models.sensitivity import levels
from biascore.research.data.alike import TIED_WORDS
from biascore.research.data.sentences import load_dataset, sentence_id, wording_id
from biascore.research.evaluation import scoring
from biascore.research.evaluation.audit import audit_sentences, with_ties
from biascore.research.evaluation.card_tests import finding_cases, news_cases
from biascore.research.evaluation.runs import example_rows
from biascore.research.evaluation.scorecard import CARD, record_of, scorecard, scores_block
from biascore.research.evaluation.stored_findings import from_cell
from biascore.research.evaluation.stored_tests import BUNDLED, read_tested
from biascore.storage import as_json
from biascore.storage.paths import MODELS
from shared_data import SHARED, needs_shared


@pytest.mark.parametrize("name", BUNDLED)
def test_a_card_shows_what_its_stored_predictions_give(name):
    assert scores_block(MODELS / name) in (MODELS / name / CARD).read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "section", "measure", "floor"),
    [
        ("biascore", "findings", "F1 of overlapping spans", 0.66),
        ("biascore", "findings", "Clear findings caught", 0.75),
        ("biascore", "findings", "Reason right, of those matched", 0.8),
        ("biascore", "news", "Marked spans found", 0.64),
        ("biascore", "news", "MCC", 0.32),
        ("biascore", "sentences", "Macro F1 at 0.5", 0.84),
        ("biascore", "sentences", "Macro F1 at the default threshold", 0.83),
        ("biascore", "news-types", "Macro F1", 0.59),
        ("biascore", "types", "Macro F1", 0.8),
        *((name, "sentences", "Macro F1 at 0.5", 0.82) for name in REPRODUCTIONS),
    ],
)
def test_held_out_scores(name, section, measure, floor):
    assert scores_of(name)[section, measure] >= floor


@cache
def scores_of(name):
    sections = scorecard([read_tested(MODELS / name)])
    return {(s.key, m.name): m.score.estimate for s in sections for m in s.models[name]}


@pytest.mark.parametrize("side", ["left-wing", "right-wing", "liberal", "conservative"])
def test_naming_a_side_is_no_bias(analyzer, side):
    assert not analyzer.analyze(f"The {side} mayor spoke.").flagged


def test_words_that_are_said_to_share_an_embedding_give_one_result():
    model = load_detector(DEFAULT, device="cpu")
    assert {len(model.tokenizer.encode(word)) for words in TIED_WORDS for word in words} == {3}
    rows = read_tested(MODELS / DEFAULT, ("audit",)).rows["audit"]
    assert list(rows["tied_as"]) == list(with_ties(audit_sentences(), model)["tied_as"])
    assert rows.groupby("tied_as")["probability"].agg(np.ptp).max() < 1e-4


@pytest.mark.parametrize("name", BUNDLED)
def test_the_analyse_pages_track_record_follows_the_stored_predictions(name):
    stored = json.loads((MODELS / name / RECORD).read_bytes())
    assert stored == as_json(record_of(MODELS / name))
    assert "real news articles" in how_often_right(name, levels(name)["High"])


def assert_stored_is_rerun(name, test, rows):
    stored = read_tested(MODELS / name, (test,)).rows[test].iloc[rows.index]
    model = load_detector(name, device="cpu")
    rerun = scoring.predictions(name, model, rows)
    assert list(stored["sentence"]) == list(map(sentence_id, rows["text"]))
    assert list(rerun["probability"]) == pytest.approx(list(stored["probability"]), abs=1e-3)
    if "findings" in rerun:
        for cell, then in zip(rerun["findings"], stored["findings"], strict=True):
            now = from_cell(cell, "findings")
            assert [(f.span, f.reason) for f in now] == [(f.span, f.reason) for f in then]
            assert [f.score for f in now] == pytest.approx([f.score for f in then], abs=1e-3)


@pytest.mark.parametrize("name", BUNDLED)
def test_the_shipped_weights_give_the_stored_audit(name):
    assert_stored_is_rerun(name, "audit", audit_sentences()[::60])


@needs_shared
@pytest.mark.parametrize("name", BUNDLED)
def test_stored_predictions_are_the_models_own_on_rows_it_never_saw(name):
    rows = load_dataset(str(SHARED / "data" / "babe")).test
    assert not {wording_id(row.text) for row in rows} & read_seen(MODELS / name).keys()
    assert_stored_is_rerun(name, "sentences", example_rows(rows)[::125])


@needs_shared
def test_the_default_model_gives_its_stored_findings_on_articles_it_never_saw():
    data = SHARED / "data"
    tests = {
        "findings": finding_cases(data / "news" / "articles.jsonl.gz", validation=False),
        "news": news_cases(data / "basil" / "articles.jsonl", validation=False),
    }
    for test, cases in tests.items():
        assert_stored_is_rerun(DEFAULT, test, cases.rows[::40])
