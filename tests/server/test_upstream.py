"""Spelling from another server, which here is a mock."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest

from biascore.errors import InputError
from biascore.server import upstream
from biascore.server.upstream import Upstream

TEXT = "Teh plan was shameful, and teh vote is today."
FRENCH = {"name": "French", "code": "fr"}


def match(offset, rule="MORFOLOGIK_RULE_EN_US", category="TYPOS"):
    return {
        "message": "Check the spelling.",
        "offset": offset,
        "length": 3,
        "replacements": [{"value": "the", "confidence": 0.9}],
        "context": {"text": TEXT, "offset": offset, "length": 3},
        "rule": {"id": rule, "description": "Spelling", "category": {"id": category}},
    }


class Mock(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.asked.append((self.path, form, str(self.headers)))
        if self.server.status is None:
            self.server.finished.wait()
            return
        self.send_response(self.server.status)
        self.send_header("Location", "/moved")
        self.end_headers()
        self.wfile.write(self.server.body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def mock():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mock) as server:
        matches = [match(0), match(27), match(4, "AGREEMENT", "GRAMMAR"), match(999)]
        language = FRENCH | {"detectedLanguage": FRENCH}
        server.body = json.dumps({"language": language, "matches": matches})
        server.status, server.asked, server.finished = 200, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_spelling_alone_is_merged_in_order(serve, mock):
    client = serve(upstream=Upstream(mock.url), token="s3cret")
    key = {"apiKey": "s3cret", "username": "desk", "headers": {"Authorization": "Bearer s3cret"}}
    assert client.marked(TEXT, **key) == ["Teh", "shameful", "teh"]
    ((path, form, _),) = mock.asked
    assert (path, form["text"], form["language"]) == ("/v2/check", TEXT, "en-US")
    assert "s3cret" not in str(mock.asked)
    assert client.marked(TEXT, disabledRules="MORFOLOGIK_RULE_EN_US", **key) == ["shameful"]
    assert client.ask(TEXT).status_code == 401 and len(mock.asked) == 2


def test_markup_goes_on_as_it_came_and_another_language_keeps_its_spelling(serve, mock):
    data = json.dumps({"annotation": [{"text": "Ce projet ne plaît à personne dans la ville."}]})
    answer = serve(upstream=Upstream(mock.url)).ask(data=data, language="auto").json()
    assert mock.asked[0][1]["data"] == data
    assert (answer["language"]["code"], len(answer["matches"])) == ("fr", 2)


def test_a_warning_that_spelling_is_incomplete_is_passed_on(serve, mock):
    client = serve(upstream=Upstream(mock.url))
    assert client.ask(TEXT).json()["warnings"] == {"incompleteResults": False}
    warnings = {"incompleteResults": True, "incompleteResultsReason": "It took too long."}
    mock.body = json.dumps({"matches": [match(0)], "warnings": warnings})
    assert client.ask(TEXT).json()["warnings"] == warnings


def test_text_is_sent_on_only_when_spelling_is_wanted(serve, client, mock):
    assert client.marked(TEXT, upstream=mock.url) == ["shameful"]
    merging = serve(upstream=Upstream(mock.url))
    assert merging.marked(TEXT, disabledCategories="TYPOS") == ["shameful"]
    assert merging.marked(TEXT, mode="textLevelOnly") == []
    assert merging.post("/analyze", json={"text": TEXT}).status_code == 200
    assert mock.asked == []


@pytest.mark.parametrize("fault", ["error", "redirect", "nonsense", "silence", "stopped"])
def test_it_carries_on_without_a_server_that_fails(serve, mock, monkeypatch, caplog, fault):
    client = serve(upstream=Upstream(mock.url))
    mock.status = {"error": 500, "redirect": 307, "silence": None}.get(fault, 200)
    if fault == "nonsense":
        mock.body = f"<html>{TEXT}"
    if fault == "silence":
        monkeypatch.setattr(upstream, "TIMEOUT_SECONDS", 0.3)
    if fault == "stopped":
        mock.shutdown()
        mock.server_close()
    for _ in range(2):
        answer = client.ask(TEXT).json()
        assert [match["rule"]["id"] for match in answer["matches"]] == ["JUDGEMENT"]
        assert answer["warnings"]["incompleteResults"]
    assert len(mock.asked) <= 1
    assert caplog.text.count("The spelling server failed") == 1 and "Teh" not in caplog.text


def test_spelling_comes_back_with_the_server(serve, mock, monkeypatch):
    monkeypatch.setattr(upstream, "PAUSE_SECONDS", 0)
    client, mock.status = serve(upstream=Upstream(mock.url)), 503
    assert client.marked(TEXT) == ["shameful"]
    mock.status = 200
    assert client.marked(TEXT) == ["Teh", "shameful", "teh"]


def test_one_refused_text_does_not_stop_spelling_for_others(serve, mock):
    client, mock.status = serve(upstream=Upstream(mock.url)), 413
    assert client.ask(TEXT).json()["warnings"]["incompleteResults"]
    mock.status = 200
    assert len(client.matches(TEXT)) == 3


@pytest.mark.parametrize("ending", ["", "/", "/v2", "/v2/", "/v2/check"])
def test_the_address_may_be_typed_as_for_any_client(mock, ending):
    assert Upstream(f"{mock.url}/lt{ending}").url == f"{mock.url}/lt/v2/check"


@pytest.mark.parametrize("url", ["localhost:8010", "http://", "http://localhost:port"])
def test_what_is_no_address_is_refused(url):
    with pytest.raises(InputError, match="not a web address"):
        Upstream(url)
