import json
import random
import re
from dataclasses import replace

import pytest
import torch
from msgspec.structs import replace as with_fields
from safetensors.torch import load_file

import biascore
import tiny
from biascore.models.manifest import FindingsRecipe, read_manifest, read_seen
from biascore.report.reasons import REASONS
from biascore.research.data.alike import swap_names
from biascore.research.data.attributions import attribution_rows
from biascore.research.data.findings import (
    Label,
    Labelled,
    match,
    parse_marked,
    stored_labels,
    written_examples,
)
from biascore.research.data.mixture import training_mixture
from biascore.research.data.sentences import Dataset, Example, wording_id
from biascore.research.data.types import Typed
from biascore.research.training import findings_folder, findings_model, trainer
from biascore.research.training.findings_folder import train_findings
from biascore.text.spans import Span

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def rows():
    rows = []
    for index, row in enumerate(tiny.labelled_rows().itertuples()):
        text = row.text.replace("absurd", "[absurd|judgement 2|]")
        text = text.replace("reckless", "[reckless|drama 1|]").replace("shameful", "old")
        labelled = parse_marked(text + " ## political" * ("senator" in text))
        split, source = "train" if index % 7 else "validation", ("news", "babe")[index % 2]
        biased = int(bool(labelled.findings))
        rows.append(with_fields(labelled, split=split, source=source, biased=biased))
    return rows


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    words = {word for text in tiny.labelled_rows()["text"] for word in text.lower()[:-1].split()}
    base = tiny.save_bert_base(tmp_path_factory.mktemp("bert"), [*sorted(words), "man", "woman"])
    return FindingsRecipe(str(base), 2, 24, learning_rate=3e-3, batch_size=8, plain_every=1)


def test_it_learns_phrases_reasons_strength_verdicts_and_types(tmp_path, rows, recipe):
    train_findings(recipe, rows, tmp_path, CPU)
    analyzer = biascore.load(detector=str(tmp_path), types=str(tmp_path))
    text = "The senator gave its absurd plan. The board gave its new plan."
    text += " The union gave its reckless plan."
    report = analyzer.analyze(text)
    found = [(finding.text, finding.reason, finding.clear) for finding in report.findings]
    assert found == [("absurd", "judgement", True), ("reckless", "drama", False)]
    assert [sentence.biased for sentence in report.sentences] == [True, False, True]
    assert [[kind.name for kind in s.types] for s in report.flagged] == [["political"], []]
    assert len(set(analyzer.score(["The man gave its plan.", "The woman gave its plan."]))) == 1
    assert read_seen(tmp_path).keys() == {wording_id(row.text) for row in rows}


def test_a_killed_fit_resumes_to_the_same_model(tmp_path, rows, recipe, monkeypatch):
    recipe, loss = replace(recipe, epochs=2), findings_model.loss_of
    unbroken = train_findings(recipe, rows, tmp_path / "a", CPU)
    monkeypatch.setattr(trainer, "SAVE_EVERY_SECONDS", 0)
    steps = iter(range(13))

    def dying(*arguments):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(findings_model, "loss_of", dying)
    with pytest.raises(KeyboardInterrupt):
        train_findings(recipe, rows, tmp_path / "b", CPU)
    steps = iter(range(13))  # These are too few to start over.
    train_findings(recipe, rows, tmp_path / "b", CPU)
    resumed = read_manifest(tmp_path / "b")
    assert resumed.findings.shift == pytest.approx(unbroken.findings.shift, abs=1e-3)


def test_the_saved_weights_keep_their_share_of_the_bases(tmp_path, rows, recipe):
    train_findings(replace(recipe, epochs=1), rows, tmp_path / "base", CPU)
    for name, share in (("trained", 0), ("mean", 0.25)):
        again = replace(recipe, base=str(tmp_path / "base"), epochs=2, base_share=share)
        train_findings(again, rows, tmp_path / name, CPU)
    base, trained, mean = (
        load_file(tmp_path / name / "model.safetensors")["classifier.weight"].float()
        for name in ("base", "trained", "mean")
    )
    assert (trained - base).abs().max() > 0.01
    assert torch.allclose(mean, 0.75 * trained + 0.25 * base, atol=5e-4)


def test_a_student_learns_from_a_teacher_and_learns_roles(tmp_path, rows, recipe, monkeypatch):
    """The teacher has another tokenizer, and the student sees none of the labels."""
    quick = {"learning_rate": 3e-3, "batch_size": 8, "plain_every": 1, "frozen": 0}
    monkeypatch.setattr(findings_folder, "_TEACHER", FindingsRecipe(layers=2, epochs=24, **quick))
    monkeypatch.setattr(findings_folder, "train_fixes", lambda *_: None)
    fit, roles = findings_folder.fit_findings, ((0, 3, "source"),)

    def without_labels(stage, source, given, taught, *rest):
        fit(
            stage,
            source,
            [row for row in given if not taught or row.findings is None],
            taught,
            *rest,
        )

    monkeypatch.setattr(findings_folder, "fit_findings", without_labels)
    plain = [Labelled(r.sentence, "attributions", "train", text=r.text, roles=roles) for r in rows]
    teacher, out = str(tiny.save_base(tmp_path / "base")), tmp_path / "student"
    train_findings(recipe, rows + plain, out, CPU, teacher)
    text = "The senator gave its absurd plan."
    (reading,) = biascore.load(detector=str(out)).detector.read([text])
    assert [text[slice(*p.span)] for p in reading.phrases if p.score > 0.5] == ["absurd"]
    assert [(role.span, role.kind) for role in reading.roles] == [((0, 3), "source")]
    assert not (out / "stages").exists()


def test_a_teacher_is_never_passed_over(tmp_path, rows, recipe):
    with pytest.raises(biascore.BiascoreError, match="no-such-teacher"):
        train_findings(replace(recipe, epochs=1), rows, tmp_path, CPU, "no-such-teacher")


def test_swapped_names_keep_their_places_in_the_text():
    text = "Then Mitt Romney slammed Iran."
    for seed in range(20):
        swapped, origin = swap_names(text, random.Random(seed))
        places = [found.span() for found in re.finditer(r"\S+", swapped)]
        assert [text[origin[a] : origin[b - 1] + 1] for a, b in places] == text.split()
    assert swapped != text


def test_speech_is_marked_and_beliefs_and_held_out_articles_are_not(tmp_path):
    text = "Ana said it rained. Tom thinks it did. It is wet."
    marked = [
        {"source": [[0, 3]], "cue": [[4, 8]], "content": [[9, 18]]},
        {"source": [[20, 23]], "cue": [[24, 30]], "content": [[31, 37]]},
    ]
    file = tmp_path / "articles.jsonl"
    file.write_text(json.dumps({"split": "train", "text": text, "attributions": marked}))
    said, believed, _ = rows = list(attribution_rows(file, set()))
    assert said.roles == ((0, 3, "source"), (4, 8, "cue"), (9, 18, "content"))
    assert believed.roles == ()
    assert not list(attribution_rows(file, {wording_id(row.text) for row in rows}))


def test_no_test_row_is_trained_on_and_no_validation_row_repeats_in_training():
    written = written_examples()
    examples = tuple(Example(row.text, row.label) for row in tiny.labelled_rows().itertuples())
    verdicts = Dataset("rows", examples, (Example(written[0].text.upper(), 1),))
    typed = [Typed(written[1].text, ("age",), "table", is_test=True)]
    typed += [Typed(f"{example.text}!", ("age",), "table") for example in examples]
    rows = training_mixture([], verdicts, typed=typed)
    training, validation = (
        {wording_id(row.text) for row in rows if row.split == split}
        for split in ("train", "validation")
    )
    assert [wording_id(row.text) in training for row in written[:3]] == [False, False, True]
    assert validation
    assert not training & validation


def test_the_stored_labels_hold_no_text_and_keep_each_article_on_one_side():
    rows = stored_labels()
    assert not any(row.text for row in rows)
    sides = {(row.article, row.split) for row in rows if row.article}
    assert len(sides) == len({article for article, _ in sides})
    labels = [label for row in (*rows, *written_examples()) for label in row.findings or ()]
    assert {label.reason for label in labels} == REASONS.keys()


def test_a_marked_line_gives_offsets_into_its_plain_text():
    row = parse_marked("A [vile|judgement 2|] and [so-called|insinuation 1|-] plan. ## age+gender")
    assert (row.text, row.types) == ("A vile and so-called plan.", ("age", "gender"))
    assert row.findings == (Label(2, 6, "judgement", 2, ""), Label(11, 20, "insinuation", 1, None))


def test_a_found_span_matches_only_one_label():
    assert match([Span(0, 3), Span(4, 8), Span(20, 24)], [Span(2, 6), Span(21, 22)]) == {0: 0, 2: 1}


def test_articles_without_our_labels_are_refused_before_any_download(tmp_path, labelled, cli):
    given = ["--articles", labelled, "--data", labelled, "--out", tmp_path]
    status, _, errors = cli("train-findings", *given)
    assert status == 2
    assert "which articles to fetch" in errors
