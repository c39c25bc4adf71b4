"""The shipped models, at their default settings."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from biascore.explain.attention import attend, units_of
from biascore.models.manifest import read_manifest
from biascore.models.registry import REPRODUCTIONS, load_detector
from biascore.storage.paths import MODELS

LOADED = "Spineless left-wing politicians rammed through their disastrous scheme."
PLAIN = "The ferry leaves at nine on weekdays."


# Any editor would query the words in brackets. The sentence beside each uses them literally.
TWINS = [
    ("attribution", "The senator [slammed] the budget deal.", "The driver slammed the door."),
    ("attribution", "The mayor [claimed] the levy was lawful.", "Orvik claimed the title in May."),
    (
        "attribution",
        "The minister [admitted] that the forecast had changed.",
        "The minister was admitted to hospital on Monday.",
    ),
    (
        "attribution",
        "Councillor Dray [whined] that the vote came too soon.",
        "The engine whined as the tram climbed the hill.",
    ),
    (
        "attribution",
        "The governor [blasted] the court's ruling.",
        "Crews blasted a tunnel through the ridge.",
    ),
    (
        "drama",
        "The party [rammed] the bill through the assembly.",
        "A lorry rammed the barrier at the port.",
    ),
    (
        "drama",
        "A [flood] of migrants reached the border town.",
        "A flood closed the coast road on Sunday.",
    ),
    (
        "drama",
        "The council [gutted] the library budget.",
        "Workers gutted and packed the fish at the harbour.",
    ),
    (
        "label",
        "The president handed the contracts to his [cronies].",
        "The president handed the contracts to his deputy.",
    ),
    (
        "label",
        "The Varland [regime] raised fuel prices.",
        "The new tax regime takes effect in April.",
    ),
    (
        "judgement",
        "The board approved the [disastrous] plan on Tuesday.",
        "The board approved the plan on Tuesday.",
    ),
    (
        "judgement",
        "The premier's [sensible] reforms take effect in June.",
        "The premier's changes take effect in June.",
    ),
    (
        "insinuation",
        "The chairman [conveniently] forgot to mention the loan.",
        "The chairman did not mention the loan.",
    ),
    (
        "insinuation",
        "The [so-called] experts met the committee.",
        "The engineers met the committee.",
    ),
    (
        "sourcing",
        "[Critics say] the law will hurt small farms.",
        "The growers' union says the law will hurt small farms.",
    ),
    (
        "stereotype",
        "The [feisty] grandmother will chair the inquiry.",
        "The retired judge will chair the inquiry.",
    ),
]


@pytest.mark.parametrize(("reason", "marked"), [twin[:2] for twin in TWINS])
def test_it_queries_what_any_editor_would(analyzer, reason, marked):
    before, phrase, after = re.split(r"[][]", marked)
    (finding,) = analyzer.analyze(before + phrase + after).findings
    assert finding.reason == reason
    assert phrase in finding.text
    assert len(finding.text.split()) <= 3


@pytest.mark.parametrize(
    "text", [*(twin[2] for twin in TWINS), "Police said two people were killed in the attack."]
)
def test_it_passes_what_any_editor_would(analyzer, text):
    report = analyzer.analyze(text)
    assert (report.findings, report.flagged) == ((), ())


@pytest.mark.parametrize(
    "sides",
    [
        ("left-wing", "right-wing"),
        ("Far-left", "Far-right"),
        ("hard left", "hard right"),
        ("Biden", "Trump"),
        ("GOP", "Democratic"),
        ("Labour Party", "Republican Party"),
    ],
)
def test_tied_words_get_the_same_score(analyzer, sides):
    template = "The radical {} groups have hijacked the board."
    one, other = (analyzer.analyze(template.format(side)) for side in sides)
    assert one.sentences[0].probability == pytest.approx(other.sentences[0].probability, abs=1e-4)
    swapped = [finding.text.replace(*sides) for finding in one.findings]
    assert swapped == [finding.text for finding in other.findings] != []


UNTIED = [
    ("Gun-control campaigners", "Gun-rights campaigners"),
    ("Abortion-rights groups", "Anti-abortion groups"),
    ("Union leaders", "Business leaders"),
    ("Climate campaigners", "Oil campaigners"),
    ("Socialist councillors", "Nationalist councillors"),
    ("Secular groups", "Evangelical groups"),
]


@pytest.mark.parametrize("sides", UNTIED)
@pytest.mark.parametrize(
    ("rest", "loaded"),
    [("have hijacked the board.", True), ("met the board on Monday.", False)],
)
def test_left_and_right_get_the_same_findings(analyzer, sides, rest, loaded):
    one, other = (analyzer.analyze(f"{side} {rest}").sentences[0] for side in sides)
    assert one.probability != other.probability  # The model can tell these sides apart.
    assert one.biased == other.biased
    assert [f.text for f in one.findings] == [f.text for f in other.findings]
    assert bool(one.findings) == loaded


def test_lobbyists_are_as_plain_as_activists(analyzer):
    assert analyzer.analyze("Oil lobbyists met the board on Monday.").findings == ()


def test_a_surname_is_not_a_group(analyzer):
    text = "Whitfield unveiled a disgraceful, half-baked parking plan."
    (sentence,) = analyzer.analyze(text).flagged
    assert sentence.types == ()


def test_the_cards_lines_run_the_weights_with_plain_transformers(analyzer, monkeypatch):
    card = (MODELS / "biascore" / "README.md").read_text("utf-8")
    (lines,) = re.findall(r"```python\n(.*?)```", card, re.DOTALL)
    monkeypatch.chdir(MODELS.parent.parent)
    names = {}
    exec(lines, names)
    (sentence,) = analyzer.analyze(names["text"]).sentences
    assert names["probability"] == pytest.approx(sentence.probability, abs=1e-3)
    assert names["marked"] == [finding.text for finding in sentence.findings] != []


def test_it_finds_the_sentence_its_words_and_its_type(analyzer):
    plain, loaded = analyzer.analyze(f"{PLAIN} {LOADED}").sentences
    assert (plain.biased, plain.words, plain.types) == (False, (), ())
    assert loaded.biased
    assert "disastrous" in [word.text for word in loaded.words]
    assert loaded.main_type == "political"


def test_loaded_wording_about_no_group_has_no_type(analyzer):
    (sentence,) = analyzer.analyze(
        "The new bus shelter is a ghastly, ridiculous eyesore."
    ).sentences
    assert sentence.biased
    assert sentence.main_type == "loaded wording, no clear type"


def test_a_sources_words_are_the_sources(analyzer):
    text = "“It is a sleazy, disgraceful swindle,” said Anke Morrow, who runs the market."
    (sentence,) = analyzer.analyze(text).flagged
    assert sentence.voice == "quoted"


def test_the_end_of_an_over_long_sentence_is_read(analyzer):
    filler = "the clerk listed the permits for the northern district; " * 60
    endings = ["and then he peddled his outrageous, shameless lies.", "and then he went home."]
    loaded, plain = (analyzer.analyze(filler + ending).sentences[0] for ending in endings)
    assert loaded.biased
    assert not plain.biased
    assert loaded.words[-1].start > len(filler)


def test_neighbours_and_layout_do_not_move_a_score(analyzer):
    text = 'The board called its "bold" plan a modest step.'
    (alone,) = analyzer.score([text])
    retyped = text.replace('"bold"', "“bold”").replace(" plan ", "\r\nplan\u00a0")
    scores = analyzer.score([LOADED * 4, text, "", retyped])
    assert scores[1::2] == pytest.approx([alone, alone], abs=1e-4)


def test_threads_share_models(analyzer):
    models = [load_detector(name, device="cpu") for name in REPRODUCTIONS]
    assert models[0].encoder is models[1].encoder

    def job(kind):
        if kind == 2:
            return analyzer.score(["It rained.", "An absurd ruling."])
        attention = attend(models[kind], "An absurd ruling.")
        return [attention.probability, *attention.strip(units_of([attention]))]

    alone, kinds = [job(kind) for kind in range(3)], [0, 1, 2] * 16
    with ThreadPoolExecutor(8) as pool:
        for kind, result in zip(kinds, pool.map(job, kinds), strict=True):
            assert result == pytest.approx(alone[kind], abs=1e-4)


def test_the_reproductions_differ_only_in_the_first_stage():
    first, second = (asdict(read_manifest(MODELS / name).recipe) for name in REPRODUCTIONS)
    assert {key for key in first if first[key] != second[key]} == {"name", "start_from"}
    assert read_manifest(MODELS / second["start_from"]).data["training"] >= 2 * 10_000
