"""A real server with the shipped settings, and Chromium with no outside network."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect, sync_playwright

from analyse_page import CHROMIUM
from biascore.models.encoder_files import ENCODER_FILES
from biascore.models.hub import fetch
from biascore.models.manifest import BASE, REVISIONS
from mock_hub import mock_hub

WAIT_MILLISECONDS = 90_000
# Intercepting requests would do the same, but it switches the browser's cache off.
ONLY_LOCALHOST = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost", "--no-proxy-server"]


@contextmanager
def running_server(folder, *options, port=None, **environment):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = port or probe.getsockname()[1]
    command = [sys.executable, "-m", "biascore", "dashboard", "--no-browser", "--port", str(port)]
    log = folder / "server.log"
    # Community Cloud forces fast reruns on, so the pages are tested with them.
    forced = {"HF_HUB_OFFLINE": "0", "STREAMLIT_RUNNER_FAST_RERUNS": "true"}
    environment = {**os.environ, **forced, **environment}
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, *options], cwd=folder, stdout=output, stderr=output, env=environment
        )
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                    break
            time.sleep(0.1)
        yield f"http://localhost:{port}"
    finally:
        server.kill()
        server.wait()
    assert "Traceback" not in log.read_text()
    assert "Spineless" not in log.read_text()  # No draft reaches the log.


@pytest.fixture(scope="session")
def hub():
    """Refuses every model, so the server finds the paper's base only in the cache."""
    fetch(BASE, ENCODER_FILES, revision=REVISIONS[BASE])
    with mock_hub({}) as hub:
        yield hub


@pytest.fixture(scope="session")
def server(tmp_path_factory, hub):
    with running_server(tmp_path_factory.mktemp("server"), HF_ENDPOINT=hub.url) as url:
        yield url


@pytest.fixture
def start_server(tmp_path, hub):
    return partial(running_server, tmp_path, HF_ENDPOINT=hub.url)


# Playwright holds this thread's event loop, which other tests need, until it is closed.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=WAIT_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=ONLY_LOCALHOST)


@pytest.fixture
def context(browser):
    outside, errors = [], []

    def note(request):
        if request.url.startswith("http") and urlparse(request.url).hostname != "localhost":
            outside.append(request.url)

    context = browser.new_context(viewport={"width": 1280, "height": 1000}, reduced_motion="reduce")
    context.set_default_timeout(WAIT_MILLISECONDS)
    context.on("request", note)
    context.on("weberror", lambda error: errors.append(error.error))
    yield context
    context.close()
    assert (outside, errors) == ([], [])


@pytest.fixture
def page(context):
    return context.new_page()
