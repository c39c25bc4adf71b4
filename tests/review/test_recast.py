import os

import pytest

from biascore.errors import BiascoreError
from biascore.review.recast import MODEL_SETTING, URL_SETTING, Recaster, configured
from mock_chat import mock_chat, saying
from tiny import scripted_analyzer

SENTENCE = "Velde may not send Brill the absurd bill for 40 boats, which he called “a fair price”."
GOOD = SENTENCE.replace("absurd ", "")
TEXT = f"A secret opening.\n\nThe fleet is idle. {SENTENCE} Talks go on.\n\nA secret ending."
MODELS = scripted_analyzer()


@pytest.fixture(scope="module")
def server():
    with mock_chat() as server:
        yield server


def recast(server, answer, text=TEXT, models=MODELS):
    server.requests, server.answer = [], answer
    report = models.analyze(text)
    recaster = Recaster(server.url, "desk-model")
    return recaster.recast(models, report, report.findings[0])


def test_the_paragraph_alone_is_sent_and_no_other_services_key(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "private")
    start, end, inserted = recast(server, saying(f" {GOOD}\n"))
    assert (TEXT[start:end], inserted) == (SENTENCE, GOOD)
    ((path, headers, body),) = server.requests
    assert (path, body["model"]) == ("/v1/chat/completions", "desk-model")
    assert "The fleet is idle." in str(body)
    assert "secret" not in str(body) and "private" not in str(headers)


@pytest.mark.parametrize(
    ("text", "answer", "inserted"),
    [
        (TEXT, f"The fleet is idle. {GOOD} Talks go on.", GOOD),
        ("Absurd rules bind the port.", "Strict rules bind the port.", None),
        ("The absurd, reckless vote passed.", "The reckless vote passed.", None),
    ],
)
def test_a_faithful_recast_is_given(server, text, answer, inserted):
    assert recast(server, saying(answer), text).inserted == (inserted or answer)


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (GOOD.replace("Brill", "Bright"), "changes a name"),
        (GOOD.replace("Velde", "Brill").replace("send Brill", "send Velde"), "changes a name"),
        (GOOD.replace("boats", "Tarn boats"), "adds a name"),
        (GOOD.replace("40", "400"), "changes a number"),
        (GOOD.replace(" not", ""), "changes a negation"),
        (GOOD.replace("may", "will"), "changes a hedge"),
        (GOOD.replace("fair", "good"), "changes a quotation"),
        (GOOD.replace("“", "").replace("”", ""), "changes a quotation"),
        (SENTENCE.replace("absurd", "shameful"), "has a finding, “shameful”"),
        (SENTENCE, "has a finding, “absurd”"),
        (f"Here it is: {GOOD}", "not a rewording"),
        (f"{GOOD}\n\nIt is plainer.", "not a rewording"),
        ("Sorry, that is beyond me.", "not a rewording"),
        (None, "not a rewording"),
    ],
)
def test_an_unfaithful_recast_is_withheld(server, answer, fault):
    with pytest.raises(BiascoreError, match=fault):
        recast(server, saying(answer))


def test_a_recast_must_keep_its_attribution(server, analyzer):
    text = "The disgraceful scheme has cost the town its ferry service, police said."
    with pytest.raises(BiascoreError, match="drops an attribution"):
        recast(server, saying("The scheme has cost the town its ferry service."), text, analyzer)


@pytest.mark.parametrize(
    "answer", [(500, "{}"), (307, ""), (200, "<html>"), (200, '{"choices": []}'), saying(7)]
)
def test_a_failing_server_gets_one_request_and_a_message(server, answer):
    with pytest.raises(BiascoreError, match=r"127\.0\.0\.1:\d+ gave no usable answer"):
        recast(server, answer)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "text", ["“It is absurd,” he said.", "It is absurd. " + "So it is. " * 400]
)
def test_a_quotation_or_an_endless_paragraph_is_never_sent(server, text):
    with pytest.raises(BiascoreError):
        recast(server, saying(GOOD), text)
    assert server.requests == []


def test_there_is_no_server_unless_a_host_names_one_with_its_model(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    assert configured() is None
    os.environ[URL_SETTING] = "http://desk:word@localhost:11434/v1"
    with pytest.raises(BiascoreError, match=MODEL_SETTING):
        configured()
    os.environ[MODEL_SETTING] = "desk-model"
    assert configured().host == "localhost:11434"
