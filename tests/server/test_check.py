"""The protocol, over HTTP, with the scripted model."""

import json

import pytest

import tiny
from biascore import Analyzer
from biascore.models.reading import Phrase, Reading
from biascore.report.reasons import REASONS
from biascore.style import Rule, Style
from biascore.text.formats.limits import MAX_CHARACTERS
from biascore.text.spans import Span

# The first word is the model's, and the second is a pack's.
MIXED = "The mayor called the plan shameful. She met the illegal alien."
MODEL, PACK = "shameful", "illegal alien"
PACK_CATEGORY = "RACE_RELIGION_MIGRATION"
FRENCH = "Le maire a présenté un projet absurd qui ne plaît à personne dans la ville."
HOUSE = Style((Rule("utilise", "ban", ("use",), "Keep it short."), Rule("reckless", "allow")))


def test_a_match_has_what_the_specification_requires(client):
    answer = client.ask("It rained. The mayor called the plan shameful.").json()
    assert {"name", "version", "buildDate", "apiVersion"} <= answer["software"].keys()
    assert answer["language"]["code"] == "en-US"
    (match,) = answer["matches"]
    assert (match["offset"], match["length"]) == (37, 8)
    assert match["sentence"] == "The mayor called the plan shameful."
    assert match["shortMessage"] == REASONS["judgement"].title
    assert REASONS["judgement"].without_fix in match["message"]
    assert (match["rule"]["id"], match["rule"]["category"]["id"]) == ("JUDGEMENT", "BIAS")
    assert match["context"]["text"][match["context"]["offset"] :].startswith("shameful")


def test_get_and_post_agree_even_on_a_long_text(client):
    text = "😀" * 4_000 + " " + MIXED
    got = client.get("/v2/check", params={"text": text, "language": "en-US"})
    assert got.json() == client.ask(text).json()
    assert len(got.json()["matches"]) == 2
    assert got.headers["cache-control"] == "no-store"


def test_languages_are_the_kinds_of_english(client):
    languages = client.get("/v2/languages").json()
    assert {"name": "English (GB)", "code": "en", "longCode": "en-GB"} in languages
    assert {language["code"] for language in languages} == {"en"}


def test_an_address_typed_with_a_final_slash_works(client):
    for path in ("//v2/check", "/v2//check", "/v2/check/"):
        answer = client.post(client.url + path, data={"text": MIXED, "language": "en"})
        assert len(answer.json()["matches"]) == 2


def test_offsets_count_utf16_units(client):
    text = "😀😀 The plan 👍🏽 was shameful.\r\nThe 𝒳 vote was shameful."
    assert client.marked(text) == ["shameful", "shameful"]
    for context in (match["context"] for match in client.matches(text)):
        units = context["text"].encode("utf-16-le")[2 * context["offset"] :]
        assert units[: 2 * context["length"]].decode("utf-16-le") == "shameful"


def test_a_replacement_repairs_the_article(serve):
    style = Style((Rule("levy", "ban", ("excise",)),))
    client, text = serve(style=style), "It was a levy on fuel."
    assert client.marked(text) == ["a levy"]
    assert client.matches(text)[0]["replacements"] == [{"value": "an excise"}]


def test_a_rule_never_poses_as_the_model(client):
    model, pack = client.matches(MIXED)
    assert model["message"].endswith("(Model: scripted)")
    assert "(Rule: " in pack["message"] and "Model" not in json.dumps(pack)


def test_house_style_adds_and_silences_matches(serve, client):
    text = "They utilise the fund. The driving was reckless."
    assert client.marked(text) == ["reckless"]
    (match,) = serve(style=HOUSE).matches(text)
    assert match["rule"]["id"] == "HOUSE_UTILISE"
    assert "Keep it short." in match["message"]
    assert match["replacements"] == [{"value": "use"}]


def test_each_reason_is_a_rule_id(serve):
    class ByReason(tiny.Scripted):
        def _reading(self, text):
            return Reading(0.9, phrases=(Phrase(Span(0, 3), text.split()[1], 0.9, True),))

    model = ByReason()
    text = " ".join(f"The {reason} was there." for reason in REASONS)
    matches = serve(Analyzer(model, model)).matches(text)
    assert [match["rule"]["id"] for match in matches] == [reason.upper() for reason in REASONS]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"disabledRules": "JUDGEMENT"}, [PACK]),
        ({"disabledRules": "WHITESPACE_RULE, judgement"}, [PACK]),
        ({"disabledRules": "", "enabledOnly": "false"}, [MODEL, PACK]),
        ({"disabledCategories": "BIAS"}, [PACK]),
        ({"disabledCategories": PACK_CATEGORY}, [MODEL]),
        ({"disabledCategories": "BIAS", "enabledRules": "JUDGEMENT"}, [MODEL, PACK]),
        ({"enabledRules": "JUDGEMENT"}, [MODEL, PACK]),
        ({"enabledRules": "JUDGEMENT", "enabledOnly": "true"}, [MODEL]),
        ({"enabledCategories": PACK_CATEGORY, "enabledOnly": "yes"}, [PACK]),
        ({"enabledCategories": "TYPOS", "enabledOnly": "true"}, []),
        ({"mode": "allButTextLevelOnly", "useragent": "add-on"}, [MODEL, PACK]),
        ({"mode": "textLevelOnly"}, []),
    ],
)
def test_rules_and_categories_can_be_chosen(client, fields, expected):
    assert client.marked(MIXED, **fields) == expected


def test_a_packs_rule_is_switched_off_by_the_id_that_it_came_with(client):
    rule = client.matches(MIXED)[1]["rule"]["id"]
    assert client.marked(MIXED, disabledRules=rule) == [MODEL]


def test_picky_adds_weaker_findings_and_quoted_ones(client):
    text = 'The plan was shameful. The day was odd. "It is all absurd to me," she said.'
    assert client.marked(text) == ["shameful"]
    assert client.marked(text, level="picky") == ["shameful", "odd", "absurd"]
    matches = client.matches(text, level="picky")
    assert [match["rule"]["tags"] for match in matches] == [[], ["picky"], ["picky"]]
    assert matches[2]["replacements"] == []


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"language": "auto"}, "en-US"),
        ({"language": "auto", "preferredVariants": "de-AT, en-GB"}, "en-GB"),
        ({"language": "EN_gb"}, "en-GB"),
        ({"language": "en-IE"}, "en-IE"),
    ],
)
def test_english_is_checked_under_any_of_its_names(client, fields, code):
    answer = client.ask(MIXED, **fields).json()
    assert (answer["language"]["code"], len(answer["matches"])) == (code, 2)


def test_other_languages_get_no_matches(client):
    answer = client.ask(FRENCH, language="auto").json()
    assert (answer["matches"], answer["language"]["code"]) == ([], "zz")
    assert client.matches(FRENCH, language="en-US") == []
    assert client.matches(MIXED, language="de-DE") == []
    assert client.marked(f"{MIXED}\n\n{FRENCH}\n\n{MIXED}") == [MODEL, PACK] * 2


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "...", "\x00"])
def test_an_empty_draft_is_no_error(client, text):
    assert client.matches(text, language="auto") == []


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({}, 400, "either 'text' or 'data'"),
        ({"text": "A.", "data": "{}"}, 400, "either 'text' or 'data'"),
        ({"text": "A.", "language": ""}, 400, "'language'"),
        ({"text": "A.", "language": "English"}, 400, "'language'"),
        ({"text": "A.", "language": "xx-YY"}, 400, "'language'"),
        ({"text": "A.", "level": "fussy"}, 400, "level"),
        ({"text": "A.", "enabledOnly": "true"}, 400, "name some"),
        ({"text": "A.", "enabledOnly": "true", "disabledRules": "LABEL"}, 400, "leave out"),
        ({"data": "{"}, 400, "not JSON"),
        ({"data": "[" * 5_000}, 400, "not JSON"),
        ({"data": "{}"}, 400, "'annotation'"),
        ({"data": '{"annotation": [{"text": 1}]}'}, 400, "annotation[0].text"),
        ({"data": '{"annotation": [{"text": "a", "markup": "b"}]}'}, 400, "either 'text'"),
        ({"text": "a" * (MAX_CHARACTERS + 1)}, 413, "exceeds the limit"),
    ],
)
def test_errors_are_plain_text_as_clients_expect(client, fields, status, cause):
    answer = client.ask(**fields)
    assert (answer.status_code, answer.headers["content-type"][:10]) == (status, "text/plain")
    assert answer.text.startswith("Error: ") and cause in answer.text


def test_a_wrong_route_or_encoding_is_explained(client):
    assert "/v2/check" in client.get("/check").text
    assert client.get("/check").status_code == 404
    assert client.put("/v2/check").status_code == 405
    assert "UTF-8" in client.post("/v2/check", content=b"language=en&text=caf%E9").text


def test_unescaped_text_from_old_libreoffice_is_read_whole(client):
    text = "AT&T gave 50%de to the café&language=fr, which was shameful."
    request = client.build_request("POST", "/v2/check", content=f"text={text}&language=en-GB")
    del request.headers["user-agent"]
    (match,) = client.send(request).json()["matches"]
    assert match["offset"] == text.index("shameful")
    typed = "text=The day was odd&level=picky&language=en"
    assert len(client.post("/v2/check", content=typed).json()["matches"]) == 1


def test_only_the_changed_sentence_is_rescored(serve):
    analyzer = tiny.scripted_analyzer()
    client, text = serve(analyzer), "The plan was shameful. The vote is today. It may pass."
    client.matches(text)
    analyzer.detector.asked.clear()
    assert client.marked("News\n\n" + text.replace("today", "absurd")) == ["shameful", "absurd"]
    assert sorted(analyzer.detector.asked) == ["News", "The vote is absurd."]
