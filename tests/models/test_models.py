import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from transformers import pipeline

import biascore
import tiny
from biascore.errors import InputError, ModelError
from biascore.models import registry
from biascore.models.devices import pick_device, read_windows
from biascore.review import Review
from biascore.storage.paths import MODELS

TEXTS = ["The mayor gave its reckless plan.", "The board.", "A longer one about the annual budget."]


def probabilities(folder):
    return [reading.probability for reading in registry.load_detector(str(folder)).read(TEXTS)]


@pytest.mark.parametrize(
    ("labels", "biased"),
    [
        (["LABEL_0", "LABEL_1"], "LABEL_1"),
        (["Biased", "Non-biased"], "Biased"),
        (["slanted", "NEUTRAL"], "slanted"),
        (["unbiased", "unsure", "biased"], "biased"),
        (["LABEL_0"], "LABEL_0"),
    ],
)
def test_a_checkpoint_gives_the_probability_of_its_biased_label(tmp_path, labels, biased):
    folder = tiny.save_roberta_classifier(tmp_path, id2label=dict(enumerate(labels)))
    answers = pipeline("text-classification", str(folder), top_k=None, device="cpu")(TEXTS)
    expected = [next(a["score"] for a in answer if a["label"] == biased) for answer in answers]
    assert probabilities(folder) == pytest.approx(expected, abs=1e-5)


def test_labels_that_do_not_say_are_warned_of_or_refused(tmp_path):
    two = tiny.save_bert_classifier(tmp_path / "two", id2label={0: "calm", 1: "heated"})
    assert "heated is read as biased" in registry.load_detector(str(two)).warnings[0]
    with pytest.raises(ModelError, match="no single one means biased"):
        probabilities(tiny.save_bert_classifier(tmp_path / "three", num_labels=3))


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        ("multi_label_classification", {"age": 0.881, "racial": 0.731}),
        ("single_label_classification", {"age": 0.727, "racial": 0.268}),
    ],
)
def test_a_type_model_gets_its_own_activation(tmp_path, tiny_detector, problem, expected):
    labels = dict(enumerate(["racial", "age", "gender"]))
    types = tiny.save_bert_classifier(
        tmp_path, biases=[1.0, 2.0, -3.0], id2label=labels, problem_type=problem
    )
    report = biascore.load(detector=str(tiny_detector), types=str(types)).analyze(TEXTS[0] * 30)
    sentence = report.at_threshold(0).sentences[0]
    assert [kind.name for kind in sentence.types] == list(expected)
    assert [k.probability for k in sentence.types] == pytest.approx(
        list(expected.values()), abs=1e-3
    )
    assert sentence.words == ()
    assert (report.detector, report.type_model) == (str(tiny_detector), str(types))


def test_a_checkpoint_whose_weights_file_is_empty_is_named(tmp_path):
    tiny.save_bert_classifier(tmp_path)
    (tmp_path / "model.safetensors").unlink()
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(ModelError, match=r"could not be opened \(\w"):
        registry.load_detector(str(tmp_path))


def test_what_is_no_classifier_is_refused(tmp_path, tiny_base):
    causes = {
        tiny_base: "no trained classification head",
        tmp_path: "no config.json",
        "nope": "Choose from",
    }
    for source, cause in causes.items():
        with pytest.raises(ModelError, match=cause):
            registry.load_detector(str(source))
    with pytest.raises(ModelError, match="no type head"):
        registry.load_pair(registry.DEFAULT, str(MODELS / "wnc-stage"))


@pytest.mark.parametrize(
    "file", ["model.safetensors", "config.json", "tokenizer.json", "biascore.json"]
)
def test_a_damaged_model_is_named(tmp_path, file):
    folder = shutil.copytree(MODELS / "biascore", tmp_path / "copy")
    (folder / file).write_bytes((folder / file).read_bytes()[:200])
    with pytest.raises(ModelError, match=r"copy.*damaged"):
        registry.load_detector(str(folder), device="cpu")


@pytest.mark.parametrize("key", ["findings", "revision", "threshold"])
def test_a_manifest_that_lacks_a_setting_is_named(tmp_path, key):
    manifest = json.loads((MODELS / "biascore" / "biascore.json").read_bytes())
    del manifest[key]
    (tmp_path / "biascore.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match=f"biascore.json is damaged .*`{key}`"):
        registry.load_detector(str(tmp_path))


def test_a_model_is_known_by_its_weights_and_labels_not_its_place_or_dates(tmp_path):
    first, second = (
        tiny.save_bert_classifier(tmp_path / str(bias), biases=[0.0, bias]) for bias in (1.0, 2.0)
    )
    old, new = (registry.load_detector(str(folder)) for folder in (first, second))
    assert registry.fingerprints(str(first), str(second)) == (old.fingerprint, new.fingerprint)
    assert old.fingerprint != new.fingerprint
    os.utime(first / "config.json", (2**32, 2**32))  # The weights are never the newest file.
    held = registry.load_detector(str(first))
    shutil.copy2(second / "model.safetensors", first)
    assert registry.load_detector(str(first)).fingerprint == new.fingerprint != held.fingerprint
    config = json.loads((first / "config.json").read_text())
    config["id2label"] = {0: "biased", 1: "neutral"}
    (first / "config.json").write_text(json.dumps(config))
    assert registry.load_detector(str(first)).fingerprint != new.fingerprint


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("CUDA out of memory."),
        RuntimeError("MPS backend out of memory (MPS allocated: 5.56 GB, max allowed: 6.80 GB)."),
        RuntimeError("Invalid buffer size: 9.75 GB"),
    ],
)
def test_a_batch_that_does_not_fit_is_halved(tiny_detector, error):
    tokenizer = registry.load_detector(str(tiny_detector)).tokenizer

    def read(room, error=error):
        def run(batch):
            if len(batch) > room:
                raise error
            return [len(tokens.ids) for tokens in batch]

        return read_windows(run, tokenizer, TEXTS, torch.device("cpu"), half=False)

    assert read(room=1) == read(room=3)
    with pytest.raises(ModelError, match="out of memory"):
        read(room=0)
    with pytest.raises(RuntimeError, match="shapes"):
        read(room=1, error=RuntimeError("The shapes differ."))


def test_two_lanes_give_what_one_thread_does_and_leave_the_count_of_threads(tiny_detector):
    model, before = registry.load_detector(str(tiny_detector)), torch.get_num_threads()

    def with_threads(count):
        torch.set_num_threads(count)
        seen = model._over(TEXTS, lambda batch: [torch.get_num_threads()] * len(batch))
        return [reading.probability for reading in model.read(TEXTS)], {n for (n, *_) in seen}

    try:
        (alone, one), (shared, each) = with_threads(1), with_threads(4)
        with ThreadPoolExecutor(1) as fresh:
            assert fresh.submit(torch.get_num_threads).result() == torch.get_num_threads() == 4
    finally:
        torch.set_num_threads(before)
    assert (one, each) == ({1}, {2})
    assert shared == pytest.approx(alone, abs=1e-5)


def test_a_host_adds_names_but_cannot_take_a_built_in_one(monkeypatch, tiny_detector):
    monkeypatch.setenv("BIASCORE_DETECTORS", f"ours = {tiny_detector}")
    assert registry.load_detector("ours").name == "ours"
    monkeypatch.setenv("BIASCORE_DETECTORS", f"bias-detector={tiny_detector}")
    with pytest.raises(ModelError, match="not taken"):
        registry.named_detectors()


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(1, 1, "cuda"), (0, 1, "mps"), (0, 0, "cpu")])
def test_auto_prefers_cuda_then_mps(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    assert pick_device("auto").type == chosen
    with pytest.raises(InputError, match="not available"):
        pick_device("tpu")


def test_every_name_of_one_gpu_is_one_entry_in_the_cache(monkeypatch, tiny_detector):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.nn.Module, "to", lambda network, _: network)
    auto, plain, first, second = (
        registry.load_detector(str(tiny_detector), device=name)
        for name in ("auto", "cuda", "cuda:0", "cuda:1")
    )
    assert auto is plain is first is not second


def test_a_review_is_rescored_when_the_weights_under_its_models_name_change(tmp_path):
    folder = str(tiny.save_bert_classifier(tmp_path / "model", biases=[0.0, 3.0]))
    old = biascore.load(detector=folder, types=folder)
    saved = Review.from_json(Review.of(old.analyze(TEXTS[0])).to_json())
    assert saved.rescored(old) is saved
    other = tiny.save_bert_classifier(tmp_path / "other", biases=[0.0, -3.0])
    (other / "model.safetensors").replace(tmp_path / "model" / "model.safetensors")
    new = biascore.load(detector=folder, types=folder)
    assert saved.report.sentences[0].biased
    assert not saved.rescored(new).report.sentences[0].biased
    assert not new.analyze(TEXTS[0], previous=saved.report).sentences[0].biased


@pytest.mark.skipif(
    not os.environ.get("BIASCORE_TEST_PUBLISHED"), reason="set BIASCORE_TEST_PUBLISHED=1 (1.4 GB)"
)
@pytest.mark.parametrize("name", registry.PUBLISHED)
def test_the_real_published_weights(name):
    analyzer = biascore.load(detector=name, types="bias-type-classifier")
    text = "The ferry leaves at nine. Radical left-wing zealots peddled their disgraceful lies."
    plain, loaded = analyzer.analyze(text).sentences
    assert (plain.biased, loaded.biased, loaded.words) == (False, True, ())
    assert "political" in [kind.name for kind in loaded.types]
