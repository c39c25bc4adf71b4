"""The command, with the real bundled model."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest

from biascore.storage.paths import ASSETS

SENTENCE = "Spineless lawmakers slammed the disastrous Zorvath plan."


def test_the_command_serves_and_keeps_no_text(tmp_path, cli):
    style, home = tmp_path / "style.csv", tmp_path / "home"
    style.write_text("term,status,replacement,note\nplan,ban,proposal,Say proposal.\n")
    home.mkdir()
    settings = {"HOME": str(home), "TMPDIR": str(home), "BIASCORE_TOKEN": "s3cret"}
    with subprocess.Popen(
        [sys.executable, "-m", "biascore", "serve", "--port", "0", "--style", style],
        env=os.environ | settings | {"PYTHONPATH": str(Path(__file__).parents[2])},
        cwd=home,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            assert "style.csv has 1 term: 1 banned" in server.stdout.readline()
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with httpx2.Client(base_url=url, trust_env=False, timeout=120) as client:
                form = {"text": SENTENCE, "language": "auto"}
                assert client.get("/v2/check", params=form).status_code == 401
                assert client.get(f"/s3cret/v2/check?data={SENTENCE}").status_code == 400
                matches = client.get("/s3cret/v2/check", params=form).json()["matches"]
                report = client.post("/s3cret/analyze", content=SENTENCE).json()
        finally:
            server.send_signal(signal.SIGINT)
        said = server.stdout.read()
    assert server.returncode == 130
    assert not re.search("Zorvath|s3cret|Traceback", said)
    assert not any(b"Zorvath" in file.read_bytes() for file in home.rglob("*") if file.is_file())

    by_rule = {match["rule"]["id"]: match for match in matches}
    assert by_rule["HOUSE_PLAN"]["replacements"] == [{"value": "proposal"}]
    assert any(match["rule"]["category"]["id"] == "BIAS" for match in matches)
    (tmp_path / "story.txt").write_text(SENTENCE)
    printed = json.loads(
        cli("analyze", tmp_path / "story.txt", "--format=json", "--style", style)[1]
    )
    assert report.keys() == printed.keys() - {"file"}
    assert report["summary"] == printed["summary"]


def test_twenty_clients_at_once_get_the_results_of_a_lone_run(serve, analyzer):
    stories = "\n\n".join(f.read_text("utf-8") for f in sorted(ASSETS.glob("examples/*.txt")))
    paragraphs = stories.split("\n\n")
    # Neighbours share a paragraph, so they race for the same places in the cache.
    texts = ["\n\n".join([*paragraphs[n : n + 2], SENTENCE]) for n in range(20)]
    lone, busy = serve(analyzer), serve(analyzer)
    expected = [lone.matches(text) for text in texts]
    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(busy.matches, texts)) == expected
    assert all(expected) and len(set(texts)) == 20


def test_half_an_emoji_does_not_fail_the_model(serve, analyzer):
    client, sent = serve(analyzer), json.dumps({"text": f"\ud83d {SENTENCE}"})
    assert client.matches(data=sent)
    report = client.post("/analyze", content=sent, headers={"Content-Type": "application/json"})
    assert report.json()["summary"]["findings"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--allow-origin", "cms.example"], "not an origin"),
        (["--token", "two words"], "The token must be"),
        (["--token", ""], "The token must be"),
        (["--upstream", "8010"], "not a web address"),
        (["--upstream", "http://localhost:8081/v2"], "own port"),
        (["--style", "missing.csv"], "missing.csv"),
    ],
)
def test_a_bad_option_is_explained(cli, arguments, cause):
    status, _, error = cli("serve", *arguments)
    assert status == 2 and cause in error


def test_a_port_in_use_is_explained(cli, monkeypatch):
    monkeypatch.setattr("biascore.commands.serve.enable_queue", lambda: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, error = cli("serve", "--port", taken.getsockname()[1])
    assert status == 2 and "in use" in error and "--port" in error


def test_a_model_without_findings_is_refused(cli, tiny_detector):
    status, _, error = cli("serve", "--port", 0, "--detector", tiny_detector)
    assert status == 2 and "nothing to underline" in error
