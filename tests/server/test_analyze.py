"""The routes for a publishing system."""

import json
from urllib.parse import urlencode

import jsonschema
import pytest

import tiny
from biascore.review import Review
from biascore.server.bodies import FORM
from biascore.style import Rule, Style
from biascore.text.formats.limits import MAX_CHARACTERS

TEXT = "“The café’s party is absurd,” Ana Velde said. The day was odd. It was a reckless plan."
PLAIN = {"Content-Type": "text/plain; charset=utf-8"}


def test_json_a_form_and_plain_text_give_the_librarys_report(client):
    expected = json.loads(Review.of(tiny.scripted_analyzer().analyze(TEXT)).to_json())
    for sent in (
        {"json": {"text": TEXT}},
        {"data": {"text": TEXT}},
        {"content": TEXT, "headers": PLAIN},
        {"content": TEXT.encode("cp1252")},
        {"content": TEXT.encode("utf-16")},
    ):
        assert client.post("/analyze", **sent).json() == expected


@pytest.mark.parametrize(
    ("text", "declared", "used"),
    [
        ("Ana Velde met Łucja Żak.", "ISO-8859-2", "iso-8859-2"),
        ("“The café is shut,” she said.", "macintosh", "mac-roman"),
        ("“The café is shut,” she said.", "ISO-8859-1", "cp1252"),
        ("The café is shut.", '"UTF-16LE"', "utf-16-le"),
        ("The sign said 東京.", "Shift_JIS", "shift-jis"),
    ],
)
def test_a_declared_charset_is_used(client, text, declared, used):
    bodies = {"text/plain": text, "application/json": f'{{"text": "{text}"}}'}
    if "16" not in used:
        bodies[FORM] = urlencode({"text": text}, encoding=used)
    for kind, body in bodies.items():
        headers = {"Content-Type": f"{kind}; charset={declared}"}
        answer = client.post("/analyze", content=body.encode(used), headers=headers)
        assert answer.json()["text"] == text


@pytest.mark.parametrize("route", ["/analyze", "/v2/check"])
@pytest.mark.parametrize(
    "text",
    [
        "Q&A: the plan is absurd.",
        "AT&T",
        "Velde & Reeve won.",
        "It was Velde &",
        "See example.org/?a=1&b=2 for more.",
        "He rated it A+ at once.",
        "One.&text=Two.",
    ],
)
def test_an_unescaped_text_is_never_answered_in_part(client, route, text):
    answer = client.post(route, content=f"language=en&text={text}", headers={"Content-Type": FORM})
    assert (answer.status_code, "--data-urlencode" in answer.text) == (400, True)


def test_a_form_typed_by_hand_is_read_when_nothing_in_it_is_lost(client):
    typed = "text=Q%26A: 5% say a=b; fine&threshold=0.3"
    answer = client.post("/analyze", content=typed, headers={"Content-Type": FORM}).json()
    assert (answer["text"], answer["threshold"]) == ("Q&A: 5% say a=b; fine", 0.3)


def test_the_threshold_can_be_given(client):
    for sent in (
        {"json": {"text": TEXT, "threshold": 0.3}},
        {"json": {"text": TEXT}, "params": {"threshold": 0.3}},
        {"content": TEXT, "params": {"threshold": 0.3}},
    ):
        assert client.post("/analyze", **sent).json()["summary"]["biased"] == 3


def test_the_report_follows_the_house_style(serve):
    client = serve(style=Style((Rule("reckless", "allow"), Rule("plan", "ban"))))
    findings = client.post("/analyze", json={"text": TEXT}).json()["sentences"][-1]["findings"]
    assert [(finding["text"], finding["rule"]) for finding in findings] == [("plan", "house/plan")]


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"json": {"text": " "}}, 400, "no text"),
        ({"json": {"body": "A."}}, 400, "`text`"),
        ({"json": ["A."]}, 400, "not understood"),
        ({"json": {"text": "A.", "threshold": 2}}, 400, "threshold"),
        ({"content": "{", "headers": {"Content-Type": "application/json"}}, 400, "not JSON"),
        ({"content": bytes(range(32)) * 4, "headers": PLAIN}, 400, "not a text file"),
        ({"content": b"caf\xe9", "headers": PLAIN}, 400, "not in UTF-8"),
        ({"content": "A.", "headers": {"Content-Type": "text/plain; charset=x"}}, 415, "charset"),
        ({"content": "A.", "headers": {"Content-Type": "text/plain; charset=hex"}}, 415, "charset"),
        ({"data": {"story": "A."}}, 400, "Content-Type"),
        ({"content": "<p>", "headers": {"Content-Type": "text/html"}}, 415, "text/plain"),
        ({"json": {"text": "a" * (MAX_CHARACTERS + 1)}}, 413, "limit"),
    ],
)
def test_errors_are_json(client, sent, status, cause):
    answer = client.post("/analyze", **sent)
    assert answer.status_code == status and cause in answer.json()["error"]


def test_health_names_the_model(client):
    health = client.get("/health").json()
    assert (health["status"], health["model"]) == ("ok", "scripted")


def test_every_answer_fits_the_openapi_description(client):
    described = client.get("/openapi.json").json()
    form = {"text": TEXT, "language": "auto", "level": "picky"}
    answers = [
        client.post("/analyze", json={"text": TEXT}),
        client.post("/analyze", json={}),
        client.post("/v2/check", data=form),
        client.get("/v2/check", params=form),
        client.get("/v2/languages"),
        client.get("/health"),
    ]
    assert {answer.url.path for answer in answers} == set(described["paths"])
    for answer in answers:
        operation = described["paths"][answer.url.path][answer.request.method.lower()]
        content = operation["responses"][str(answer.status_code)]["content"]
        schema = content["application/json"]["schema"] | {"components": described["components"]}
        jsonschema.validate(answer.json(), schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({}, schema)
