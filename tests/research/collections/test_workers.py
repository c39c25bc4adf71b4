"""Several processes give the rows of one. Ray runs only where it cannot reach a network."""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from biascore.storage.paths import ASSETS

# With its own process ids too, so that the whole cluster ends with the shell.
ISOLATED = ["unshare", "-rnpf", "--mount-proc", "--kill-child", "sh", "-ec"]
ON_RAY = """
ip link set lo up
if "$@" --out "$HOME/none" 2> "$HOME/refusal"; then exit 1; fi
"$1" -m ray.scripts.scripts start --head --node-ip-address 127.0.0.1 --disable-usage-stats \
    --include-dashboard false --num-cpus 2 --num-gpus 1 --object-store-memory 100000000
"$@" --out "$OUT"
"""


@pytest.fixture
def command(tmp_path, cli):
    """Enough for several batches, scored here into the folder "one"."""
    articles = pd.read_csv(ASSETS / "examples/collection.csv").head(12)
    articles.assign(padding="x" * 15_000).to_csv(tmp_path / "in.csv", index=False)
    assert cli("corpus", tmp_path / "in.csv", "--out", tmp_path / "one")[0] == 0
    return ["corpus", tmp_path / "in.csv"]


def assert_same_rows(tmp_path):
    for name in ("articles.csv", "sentences.csv", "findings.csv"):
        one, many = (pd.read_csv(tmp_path / folder / name) for folder in ("one", "many"))
        assert len(one)
        pd.testing.assert_frame_equal(one, many, atol=1e-3)


def test_a_pool_gives_the_same_rows_without_ray(command, tmp_path, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert cli(*command, "--out", tmp_path / "many", "--workers", 2)[0] == 0
    assert_same_rows(tmp_path)


@pytest.mark.parametrize(
    ("typed", "setting"), [(["local"], ""), ([], "local"), (["auto"], "local")]
)
def test_ray_is_never_asked_to_start_a_cluster(tmp_path, cli, monkeypatch, typed, setting):
    monkeypatch.setitem(sys.modules, "ray", SimpleNamespace(init=pytest.fail))
    monkeypatch.setenv("RAY_ADDRESS", setting)
    table = ASSETS / "examples/collection.csv"
    status, _, errors = cli("corpus", table, "--out", tmp_path, "--ray", *typed)
    assert (status, "--workers without --ray" in errors) == (2, True)


def test_a_cluster_whose_gpu_is_not_cuda_gives_the_same_rows(request, tmp_path):
    pytest.importorskip("ray")
    if (
        sys.platform != "linux"
        or subprocess.run(["env", *ISOLATED, "ip link set lo up"]).returncode
    ):
        pytest.skip("no network namespace can be made here")
    on_ray = [sys.executable, "-m", "biascore", *request.getfixturevalue("command"), "--ray"]
    with tempfile.TemporaryDirectory() as home:  # The path of Ray's sockets must be short.
        # With this file, Ray's head does not even try to ask which cloud it is in.
        Path(home, "ray_bootstrap_config.yaml").write_text("max_workers: 0")
        settings = {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_ADDRESS": "",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, Ray then keeps to loopback.
            "OUT": str(tmp_path / "many"),
        }
        script = [*ISOLATED, ON_RAY, "sh", *on_ray, "--workers", "1"]
        subprocess.run(script, env=os.environ | settings, check=True, timeout=600)
        assert "could not be joined" in Path(home, "refusal").read_text()
    assert_same_rows(tmp_path)
