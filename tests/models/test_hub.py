import errno
import json
import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest
from huggingface_hub import constants, file_download

import tiny
from biascore.errors import ModelError
from biascore.models import hub as client
from biascore.models import registry
from biascore.models.hub import fetch, fetch_checkpoint, reporting_downloads
from biascore.report import Report
from biascore.research.data import BABE
from biascore.research.data.sentences import load_dataset
from mock_hub import mock_hub

NAME, WEIGHTS = "himel7/bias-detector", "model.safetensors"
TEXTS = ["The mayor gave its reckless plan.", "The board."]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with mock_hub({}) as hub:
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("HF_XET_CACHE", str(tmp_path / "xet"))
        api = huggingface_hub.HfApi(hub.url, token=False)
        for name in ("repo_info", "snapshot_download", "hf_hub_download"):
            monkeypatch.setattr(huggingface_hub, name, getattr(api, name))
        monkeypatch.setattr(client, "_downloads", {})
        yield hub


@pytest.fixture
def files(hub, tmp_path):
    """A checkpoint in name only. Sent slowly, its weights take twice the short deadline."""
    folder = hub.repositories[NAME] = tmp_path / "files"
    folder.mkdir()
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        (folder / name).write_text(json.dumps(name))
    (folder / WEIGHTS).write_bytes(random.Random(0).randbytes(2_000_000))
    return folder


@pytest.fixture
def short_deadline(monkeypatch):
    monkeypatch.setenv(client.DEADLINE_SETTING, "1.5")


@pytest.fixture
def xet(hub, monkeypatch):
    pytest.importorskip("hf_xet")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    hub.xet = True


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def probabilities(name):
    return [reading.probability for reading in registry.load_detector(str(name)).read(TEXTS)]


def test_a_refusal_says_why_a_retry_works_and_then_no_network_is_needed(hub, tiny_detector):
    with pytest.raises(ModelError, match=f"{NAME}.*refuses access"):
        registry.load_detector("bias-detector")
    hub.repositories[NAME], progress = tiny_detector, []
    with reporting_downloads(lambda *report: progress.append(report)):
        assert probabilities("bias-detector") == pytest.approx(probabilities(tiny_detector))
    size = (tiny_detector / WEIGHTS).stat().st_size
    assert progress[-1] == (NAME, size, size)
    hub.requests.clear()
    assert registry.load_detector("bias-detector", device="cpu").name == "bias-detector"
    assert hub.requests == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("silent", "stopped answering"),
        ("down", "could not be reached"),
        (503, "could not be reached"),
        (429, "limiting requests"),
    ],
)
def test_a_hub_that_is_out_of_order_is_named_and_a_retry_works(
    hub, files, short_deadline, fault, cause
):
    hub.fault, hub.fault_headers = fault, {"RateLimit": '"api";r=0;t=240'}
    with pytest.raises(ModelError, match=f"Could not download {NAME}.*{cause}"):
        fetch_checkpoint(NAME)
    hub.fault = None
    assert contents(fetch_checkpoint(NAME)) == contents(files)


@pytest.mark.parametrize(
    ("fault", "faulty"),
    [
        ("silent", "tree"),
        ("silent", "HEAD.*safetensors"),
        ("stalled", "GET.*safetensors"),
        (429, "GET.*safetensors"),
    ],
)
def test_a_page_stops_waiting_for_a_download_that_stalls_and_a_retry_works(
    hub, files, monkeypatch, fault, faulty
):
    hub.fault, hub.faulty, hub.fault_headers = fault, faulty, {"Retry-After": 2}
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 2)
    with reporting_downloads(lambda *_: None):
        with monkeypatch.context() as patch:
            patch.setenv(client.DEADLINE_SETTING, "1")
            with pytest.raises(ModelError, match="stopped answering"):
                fetch_checkpoint(NAME)
        hub.fault = None
        assert contents(fetch_checkpoint(NAME)) == contents(files)


def test_only_one_copy_of_the_weights_is_fetched_and_a_missing_file_is_named(files):
    wanted = contents(files)
    for spare in ("pytorch_model.bin", "pytorch_model.bin.index.json", "tf_model.h5"):
        (files / spare).write_text("{}")
    assert contents(fetch_checkpoint(NAME)) == wanted
    with pytest.raises(ModelError, match="does not have it"):
        fetch(NAME, ["vocab.txt"])


def watched_download():
    """The threads that the listener was called in, and the shares that it was told."""
    threads, shares = set(), []

    def listen(_, done, total):
        threads.add(threading.current_thread())
        shares.append(done / total)

    with reporting_downloads(listen):
        (path,) = fetch(NAME, [WEIGHTS])
    assert threads == {threading.current_thread()}
    assert any(0 < share < 1 for share in shares)
    assert shares == sorted(shares)
    return path.read_bytes()


def test_a_slow_download_outlasts_the_deadline_for_every_visitor(hub, files, xet, short_deadline):
    hub.fault = "slow"
    with ThreadPoolExecutor() as pool:
        visitors = [pool.submit(watched_download) for _ in range(2)]
    assert {visitor.result() for visitor in visitors} == {(files / WEIGHTS).read_bytes()}
    assert sum("/xet/block/" in path for path in hub.requests) == 1


def test_a_command_waits_for_a_slow_download(hub, files, short_deadline):
    hub.fault = "slow"
    assert contents(fetch_checkpoint(NAME)) == contents(files)


@pytest.mark.parametrize("commit", ["0" * 40, "1" * 40])
def test_a_cache_with_weights_but_no_tokenizer_is_completed(hub, files, commit):
    for file in ("config.json", WEIGHTS):
        huggingface_hub.hf_hub_download(NAME, file)
    hub.commit, hub.fault, hub.faulty = commit, 403, "GET.*safetensors"
    assert contents(fetch_checkpoint(NAME)) == contents(files)


def test_a_cache_that_lacks_a_shard_is_completed(hub, files):
    shards = [f"model-0000{number}-of-00002.safetensors" for number in (1, 2)]
    (files / WEIGHTS).rename(files / shards[0])
    (files / shards[1]).write_text("the rest")
    (files / f"{WEIGHTS}.index.json").write_text(
        json.dumps({"weight_map": dict(enumerate(shards))})
    )
    for file in contents(files).keys() - shards[1:]:
        huggingface_hub.hf_hub_download(NAME, file)
    assert contents(fetch_checkpoint(NAME)) == contents(files)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), "disk is full"),
        (RuntimeError("I/O error: No space left on device (os error 28)"), "disk is full"),
        (OSError(errno.EROFS, "Read-only file system"), "could not be saved .Read-only"),
    ],
)
def test_a_fault_of_the_disk_is_not_blamed_on_the_network(files, monkeypatch, error, cause):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(file_download, "http_get", fail)
    with pytest.raises(ModelError, match=cause):
        fetch_checkpoint(NAME)


def test_offline_mode_is_named(files, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    for download in (fetch_checkpoint, lambda name: fetch(name, [WEIGHTS])):
        with pytest.raises(ModelError, match="HF_HUB_OFFLINE"):
            download(NAME)


@pytest.mark.parametrize("value", ["soon", "0", "nan"])
def test_a_deadline_that_is_no_time_is_refused(files, monkeypatch, value):
    monkeypatch.setenv(client.DEADLINE_SETTING, value)
    with pytest.raises(ModelError, match=f"^{client.DEADLINE_SETTING} is '{value}'"):
        fetch_checkpoint(NAME)


def test_the_published_type_model_is_read_with_a_sigmoid(hub, tmp_path):
    labels = {0: "racial", 1: "age"}
    folder = tiny.save_bert_classifier(tmp_path / "types", biases=[1.0, 2.0], id2label=labels)
    hub.repositories["maximuspowers/bias-type-classifier"] = folder
    _, type_model = registry.load_pair(registry.DEFAULT, "bias-type-classifier")
    (types,) = type_model.classify(TEXTS[:1])
    assert [round(kind.probability, 3) for kind in types] == [0.881, 0.731]


def test_every_result_records_the_hubs_commit(hub, tiny_detector, labelled, tmp_path, cli):
    hub.repositories[NAME], hub.commit = tiny_detector, "ab" * 20
    (tmp_path / "in.csv").write_text(f"text\n{TEXTS[0]}\n")
    (tmp_path / "a.txt").write_text(TEXTS[0])
    models = ("--detector", "bias-detector", "--types", tiny_detector)
    expected = {"bias-detector": hub.commit}

    report = json.loads(cli("analyze", tmp_path / "a.txt", *models, "--format", "json")[1])
    assert report["revisions"] == Report.from_dict(report).revisions == expected
    cli("corpus", tmp_path / "in.csv", "--out", tmp_path / "out", *models)
    assert json.loads((tmp_path / "out" / "corpus.json").read_text())["revisions"] == expected
    assert hub.commit in (tmp_path / "out" / "articles.csv").read_text("utf-8")
    cli("evaluate", "--models", "bias-detector", "--data", labelled, "--out", tmp_path / "run")
    run = json.loads((tmp_path / "run" / "run.json").read_text())
    assert run["models"]["bias-detector"] == {"source": NAME, "revision": hub.commit}
    pair = ("--models", "bias-detector", tiny_detector)
    attention = json.loads(cli("attention", TEXTS[0], *pair, "--format", "json")[1])
    assert [model["revision"] for model in attention["models"]] == [hub.commit, None]


def test_babe_comes_from_the_hub(hub, tmp_path):
    (tmp_path / "data").mkdir()
    for split, rows in (("train", 7), ("test", 3)):
        tiny.labelled_rows()[:rows].to_parquet(tmp_path / f"data/{split}-00000-of-00001.parquet")
    hub.repositories[BABE] = tmp_path
    data = load_dataset(BABE)
    assert (len(data.train), len(data.test), data.test[0].words) == (7, 3, ("reckless",))
