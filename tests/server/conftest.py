import contextlib
import threading

import httpx2
import pytest

import tiny
from biascore.server.access import Access
from biascore.server.app import create_app, listen, server_of
from biascore.server.checker import Checker
from biascore.style import Style


@contextlib.contextmanager
def running(analyzer=None, *, style=None, upstream=None, **access):
    """A real server on a free port, and a client of it."""
    checker = Checker(analyzer or tiny.scripted_analyzer(), style or Style())
    server = server_of(create_app(checker, Access(**access), upstream))
    listener = listen("127.0.0.1", 0)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        with Client(base_url=url, trust_env=False, timeout=120) as client:
            client.url = url
            yield client
    finally:
        server.should_exit = server.force_exit = True
        thread.join()


class Client(httpx2.Client):
    def ask(self, text=None, *, headers=None, **fields):
        fields = {"language": "en-US"} | fields | ({} if text is None else {"text": text})
        return self.post("/v2/check", data=fields, headers=headers)

    def matches(self, text=None, **fields):
        return self.ask(text, **fields).raise_for_status().json()["matches"]

    def marked(self, text, **fields):
        """The underlined words, cut out as JavaScript would."""
        units = text.encode("utf-16-le")
        spans = ((m["offset"], m["offset"] + m["length"]) for m in self.matches(text, **fields))
        return [units[2 * start : 2 * end].decode("utf-16-le") for start, end in spans]


@pytest.fixture(scope="session")
def client():
    """The server has the scripted model, and no options."""
    with running() as client:
        yield client


@pytest.fixture
def serve():
    with contextlib.ExitStack() as servers:
        yield lambda *model, **options: servers.enter_context(running(*model, **options))


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    """Other people's clients would otherwise follow a proxy setting away from our server."""
    monkeypatch.setenv("no_proxy", "*")
