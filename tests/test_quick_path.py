"""The default model's short cuts, and what a device or a crowd does to batching."""

import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import torch

import biascore
import tiny
from biascore.errors import ModelError
from biascore.experiments.calibration import best_threshold
from biascore.explain.attention import attend
from biascore.explain.attribution import leave_one_out, without
from biascore.models import linear_maps, turns
from biascore.models.devices import read_windows
from biascore.models.manifest import read_manifest
from biascore.models.registry import load_detector
from biascore.models.tokens import Tokens, map_by_length
from biascore.paths import ASSETS
from biascore.text.sentences import split_sentences

CPU = torch.device("cpu")
on_x86 = pytest.mark.skipif(not linear_maps.has_onednn(CPU), reason="int8 is used only on x86")


@pytest.fixture(scope="module")
def sentences():
    texts = [file.read_text("utf-8") for file in sorted((ASSETS / "examples").glob("*.txt"))]
    return [text[start:end] for text in texts for start, end in split_sentences(text)]


@on_x86
def test_int8_keeps_small_channels_beside_a_wide_one_and_never_overflows():
    torch.manual_seed(0)
    weight, bias, inputs = torch.randn(24, 64), torch.randn(24), torch.randn(9, 64)
    weight[0], inputs[0] = 1, 1  # Every product is as large as it can be.
    scale = torch.ones(64)
    scale[5] = 50
    inputs, weight = inputs * scale + 7, weight / scale

    def worst_error(scale):
        found = linear_maps.Int8Map(weight.double(), bias, torch.full((64,), 7.0), scale)(inputs)
        return (found - (inputs @ weight.T + bias)).abs().max()

    # Rounding 64 products to seven bits leaves a deviation of up to 0.15.
    assert worst_error(scale) < 0.6 < worst_error(torch.ones(64))


def test_a_score_is_the_same_in_any_batch_and_on_any_number_of_threads(analyzer, sentences):
    together = dict(zip(sentences, analyzer.score(sentences), strict=True))
    threads = torch.get_num_threads()
    torch.set_num_threads(1 if threads > 1 else 2)
    try:
        for seed, size in enumerate([1, 1, 1, 2, 3, 11]):
            some = random.Random(seed).sample(sentences, size)
            assert analyzer.score(some) == pytest.approx([together[s] for s in some], abs=1e-4)
    finally:
        torch.set_num_threads(threads)


@on_x86
def test_the_quick_path_is_the_default_and_stays_near_float32(analyzer, sentences):
    quick = np.array(analyzer.score(sentences))
    exact = np.array(biascore.load(device="cpu", float32=True).score(sentences))
    assert 0 < np.abs(quick - exact).mean() < 0.04
    assert np.abs(quick - exact)[exact > 0.6].max() < 0.1


@on_x86
def test_a_plain_sentence_leaves_early_and_a_loaded_one_does_not(analyzer, monkeypatch):
    calls, apply = [], linear_maps.Int8Map.__call__
    monkeypatch.setattr(linear_maps.Int8Map, "__call__", lambda *a: calls.append(1) or apply(*a))
    for text, layers in [("The ferry leaves at nine.", 6), ("It is an absurd, vile lie.", 12)]:
        calls.clear()
        analyzer.score([text])
        assert len(calls) == 6 * layers


def test_explanations_stay_in_float32(analyzer):
    model, text = analyzer.detector, "The mayor defended her bold plan."
    word, fall = next(iter(leave_one_out(model, text).items()))
    whole, less = (attend(model, t).probability for t in (text, without(text, [word])))
    assert fall == pytest.approx(whole - less, abs=1e-4)


def test_half_precision_stays_near_float32(analyzer):
    """The GPU's arithmetic, on the CPU."""
    exact, half = analyzer.detector.in_float32(), analyzer.detector.in_float32()
    half._half = True
    (want,), (got,) = (model.read(["A bold plan."]) for model in (exact, half))
    assert 0 < abs(got.probability - want.probability) < 0.01


def test_a_batch_is_halved_until_it_fits_the_device(tiny_detector):
    tokenizer, texts = load_detector(str(tiny_detector)).tokenizer, ["a " * n for n in range(1, 8)]

    def run(batch):
        if len(batch) > room:
            raise torch.OutOfMemoryError
        return [len(tokens) for tokens in batch]

    room = 2
    lengths = [[len(tokenizer.encode(text))] for text in texts]
    assert read_windows(run, tokenizer, texts, CPU, half=False) == lengths
    room = 0
    with pytest.raises(ModelError, match="out of memory"):
        read_windows(run, tokenizer, texts, CPU, half=False)


def test_a_short_job_waits_for_one_batch_of_a_long_one(monkeypatch):
    monkeypatch.setattr(turns, "_shared", True)
    order, started, queued = [], threading.Event(), threading.Event()
    submit = turns._worker.submit

    def noting(job, *arguments):
        future = submit(job, *arguments)
        if job is short:
            queued.set()
        return future

    def long(batch):
        started.set()
        assert queued.wait(30)
        order.append("long")
        return batch

    def short(batch):
        order.append("short")
        return batch

    monkeypatch.setattr(turns._worker, "submit", noting)
    full_batch = Tokens((0,) * 2000, ())
    with ThreadPoolExecutor(1) as pool:
        pool.submit(map_by_length, long, [full_batch] * 3)
        assert started.wait(30)
        map_by_length(short, [full_batch])
    assert order == ["long", "short", "long", "long"]


def test_the_threshold_is_a_broad_peak_not_a_lucky_one():
    rows = pd.DataFrame({"probability": np.arange(100) / 100, "label": [0] * 70 + [1] * 30})
    assert best_threshold(rows) == 0.7


def test_of_thresholds_that_nearly_tie_the_strictest_wins():
    probabilities = [0.1] * 300 + [0.62] + [0.87] * 99
    rows = pd.DataFrame({"probability": probabilities, "label": [0] * 300 + [1] * 100})
    assert best_threshold(rows) == 0.8


@on_x86
def test_tune_makes_a_users_model_quick_and_sets_its_threshold(tmp_path, tiny_base, labelled, cli):
    model = tmp_path / "model"
    assert cli("train", "--data", labelled, "--base", tiny_base, "--out", model)[0] == 0
    texts = list(tiny.labelled_rows()["text"])
    before = biascore.load(detector=str(model)).score(texts)
    assert "nothing to tune on" in cli("tune", model)[2]
    assert "no 'split' column" in cli("tune", model, "--news-data", labelled)[2]
    tiny.labelled_rows().assign(split="tune").to_csv(news := tmp_path / "news.csv", index=False)
    assert cli("tune", model, "--speed-data", labelled, "--news-data", news)[0] == 0
    tuned = biascore.load(detector=str(model), device="cpu")
    assert tuned.threshold == read_manifest(model)["threshold"]
    assert read_manifest(model)["threshold_data"]["rows"] == len(texts)
    assert not tuned.detector.is_float32
    assert np.corrcoef(tuned.score(texts), before)[0, 1] > 0.9
    assert biascore.load(detector=str(model), float32=True).score(texts) == pytest.approx(before)


def test_benchmark_reports_each_way_against_ours(tmp_path, tiny_base, tiny_detector, cli):
    article = shutil.copy(ASSETS / "examples" / "report.txt", tmp_path)
    models = ["--base", tiny_base, "--detector", tiny_detector, "--types", tiny_detector]
    status, output, _ = cli("benchmark", article, *models, "--rounds", 1)
    rows = {line[:20].strip(): line[20:].split() for line in output.splitlines()[4:7]}
    assert (status, list(rows)) == (0, ["The paper's way", "The best plain way", "biascore"])
    speeds = [float(row[1]) for row in rows.values()]
    ratios = [float(row[2]) for row in rows.values()]
    assert ratios == pytest.approx([speeds[2] / speed for speed in speeds], abs=0.05)
    assert "cores" in output
