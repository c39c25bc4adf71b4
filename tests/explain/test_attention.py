import json
import re

import lxml.html
import numpy as np
import pandas as pd
import pytest
import torch
from captum.attr import IntegratedGradients
from peft import PeftModel
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import tiny
from biascore.errors import InputError
from biascore.explain.attention import attend, head_differences, units_of
from biascore.explain.attribution import integrated_gradients, leave_one_out, without
from biascore.models.manifest import BASE, REVISIONS
from biascore.models.registry import REPRODUCTIONS, load_detector
from biascore.storage.paths import MODELS
from biascore.text.spans import Span

TEXT = "Alderman Szczepanik’s “blasé” plan, the plan, failed 🎉."
WORDS = (
    "Alderman",
    "Szczepanik",
    "’s",
    "“",
    "blasé",
    "”",
    "plan",
    ",",
    "the",
    "plan",
    ",",
    "failed",
    "🎉",
    ".",
)


@pytest.fixture(scope="module")
def pair():
    return [load_detector(name, device="cpu") for name in REPRODUCTIONS]


@pytest.mark.parametrize("index", [0, 1])
def test_weights_equal_those_of_plain_transformers(pair, index):
    base = AutoModelForSequenceClassification.from_pretrained(
        BASE, revision=REVISIONS[BASE], attn_implementation="eager"
    )
    plain = PeftModel.from_pretrained(base, MODELS / REPRODUCTIONS[index]).eval()
    inputs = AutoTokenizer.from_pretrained(BASE, revision=REVISIONS[BASE])(
        TEXT, return_tensors="pt"
    )
    with torch.no_grad():
        expected = plain(**inputs, output_attentions=True)
    ours = attend(pair[index], TEXT)
    np.testing.assert_allclose(ours.weights, torch.cat(expected.attentions), atol=1e-4)
    probability = expected.logits.softmax(1)[0, 1].item()
    assert ours.probability == pytest.approx(probability, abs=1e-4)
    assert pair[index].read([TEXT])[0].probability == pytest.approx(probability, abs=1e-4)
    first_word = expected.attentions[-1][0, :, 0].mean(0)[1:][: inputs.word_ids().count(0)].sum()
    assert ours.strip(units_of([ours]))[0] == pytest.approx(first_word.item(), abs=1e-4)


def test_only_the_adapted_layers_differ(pair):
    differences = head_differences(*(attend(model, TEXT) for model in pair))
    assert differences[:8].max() < 1e-5
    assert differences[8:].min() > 1e-3


@pytest.mark.parametrize("pieces", [False, True])
def test_different_tokenizers_line_up_and_no_attention_is_lost(tmp_path, tiny_detector, pieces):
    folders = (tiny_detector, tiny.save_bert_classifier(tmp_path))
    maps = [attend(load_detector(str(folder)), TEXT) for folder in folders]
    assert units_of(maps).labels == WORDS
    units = units_of(maps, pieces=pieces, special=True)
    assert "".join(units.labels[1:-1]) == TEXT.replace(" ", "")
    assert (len(units.labels) > len(WORDS) + 2) == pieces
    assert units.labels[0] == "<s> [CLS]"
    for one in maps:
        for view in (one.strip(units), one.rollout(units), one.matrix(units, 0, 1)):
            np.testing.assert_allclose(view.sum(-1), 1, atol=1e-5)
    assert head_differences(*maps).shape == (2, 4)


def test_the_command_gives_the_librarys_numbers(pair, cli):
    printed = json.loads(cli("attention", TEXT, "--format", "json")[1])["models"]
    for entry, model in zip(printed, pair, strict=True):
        one = attend(model, TEXT)
        assert (entry["name"], entry["probability"]) == (
            model.name,
            pytest.approx(one.probability, abs=1e-5),
        )
        assert tuple(word["text"] for word in entry["words"]) == WORDS
        assert [w["attention"] for w in entry["words"]] == pytest.approx(
            one.strip(units_of([one])), abs=1e-5
        )


@pytest.mark.parametrize(
    ("text", "cause"), [("word " * 200, "up to 128"), (" ?", "no words")], ids=["long", "empty"]
)
def test_limits_are_stated(pair, text, cause):
    with pytest.raises(InputError, match=cause):
        attend(pair[0], text)


def test_attributions_point_at_the_loaded_word(pair):
    text = "The mayor unveiled a disgraceful parking plan."
    attention = attend(pair[0], text)
    units = units_of([attention])
    assert units.labels[integrated_gradients(pair[0], text).strip(units).argmax()] == "disgraceful"
    falls = leave_one_out(pair[0], text).falls
    word = max(falls, key=falls.get)
    (rest,) = pair[0].read(["The mayor unveiled a parking plan."])
    assert text[word.start : word.end] == "disgraceful"
    assert falls[word] == pytest.approx(attention.probability - rest.probability, abs=1e-4)


def test_integrated_gradients_converge_with_more_steps(tiny_detector):
    model = load_detector(str(tiny_detector))
    rough, fine = (integrated_gradients(model, "The absurd plan.", steps=n) for n in (2, 200))
    assert abs(fine.error) < 1e-4 < abs(rough.error)
    assert fine.change == pytest.approx(rough.change, abs=1e-4)


def test_integrated_gradients_equal_captums(analyzer):
    model, text = analyzer.detector, "Spineless lawmakers caved again"
    ours = integrated_gradients(model, text, steps=30)
    ids = torch.tensor([ours.tokens.ids])
    blank = torch.tensor([[ids[0, 0], *[model.pad_id] * (ids.shape[1] - 2), ids[0, -1]]])
    expected, error = IntegratedGradients(model.logits).attribute(
        model.embeddings(ids), model.embeddings(blank), n_steps=30, return_convergence_delta=True
    )
    np.testing.assert_allclose(ours.scores, expected[0].sum(-1).detach(), atol=1e-3)
    assert ours.error == pytest.approx(error.item(), abs=1e-3)


def test_the_default_model_lines_up_with_a_reproduction(analyzer, pair):
    maps = [attend(model, TEXT) for model in (analyzer.detector, pair[0])]
    assert maps[0].probability == pytest.approx(analyzer.score([TEXT])[0], abs=1e-4)
    assert units_of(maps).labels == WORDS
    units = units_of(maps, pieces=True, special=True)
    assert (units.labels[0], "".join(units.labels[1:-1])) == ("[CLS] <s>", TEXT.replace(" ", ""))
    for view in (maps[0].strip(units), maps[0].rollout(units), maps[0].matrix(units)):
        np.testing.assert_allclose(view.sum(-1), 1, atol=1e-5)
    assert head_differences(*maps).shape == maps[0].weights.shape[:2]


def test_a_word_that_is_left_out_takes_its_possessive_along():
    assert without("The mayor’s plan failed.", [Span(4, 9)]) == "The plan failed."


@pytest.mark.parametrize("explain", [attend, integrated_gradients, leave_one_out])
@pytest.mark.parametrize("is_ours", [True, False])
def test_a_list_gives_what_each_sentence_gives_alone(analyzer, tiny_detector, explain, is_ours):
    given = analyzer if is_ours else load_detector(str(tiny_detector))
    texts = ["The mayor’s absurd plan failed, again.", "Yes", "The <b>plan</b> cost $5.", "Yes"]
    for text, together in zip(texts, explain(given, pd.Series(texts)), strict=True):
        alone = explain(analyzer.detector if is_ours else given, text)
        pd.testing.assert_frame_equal(together.to_frame(), alone.to_frame(), atol=1e-4, rtol=0)
        assert together.probability == pytest.approx(attend(given, text).probability, abs=1e-4)
        assert lxml.html.fromstring(together._repr_html_())[0].text_content() == text
    assert explain(given, []) == []


def test_a_list_goes_through_the_model_in_batches(analyzer, monkeypatch):
    monkeypatch.setattr("torch.get_num_threads", lambda: 1)  # Two would each take half a batch.
    sizes, embed = [], analyzer.detector.encoder.embed
    counted = lambda batch: sizes.append(len(batch)) or embed(batch)  # noqa: E731
    monkeypatch.setattr(analyzer.detector.encoder, "embed", counted)
    attend(analyzer, ["It rained.", "The absurd plan failed."])
    leave_one_out(analyzer, ["It rained.", "The absurd plan failed."])
    assert sizes == [2, 8]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [(["Fine.", "?"], "Item 1: There are no words"), (["Fine.", None], "Item 1"), (3, "int")],
)
def test_a_bad_item_is_named(analyzer, texts, cause):
    with pytest.raises(InputError, match=cause):
        attend(analyzer, texts)
    with pytest.raises(InputError, match="Give a model first"):
        attend(texts, analyzer)


def test_attention_prints_short_and_shades_its_words_alone(analyzer):
    one = attend(analyzer, "The absurd plan failed, " + "and failed " * 30 + "again.")
    assert len(repr(one)) < 200
    words = one.to_frame().query("word != ',' and word != '.'")
    shaded = lxml.html.fromstring(one._repr_html_()).xpath("//span")
    assert [span.text for span in shaded] == list(words["word"])
    depths = [int(re.search(r"#\w{6}(\w\w)", span.get("style"))[1], 16) for span in shaded]
    assert depths == pytest.approx(list(170 * words["score"] / words["score"].max()), abs=0.51)
