import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import biascore
from biascore.errors import InputError
from biascore.review import Review
from biascore.style import PACKS, Rule, Style, list_name
from tiny import scripted_analyzer

MOTORIST = Rule("motorist", "ban", ("driver",), "Write driver.")


def found(text, *rules, packs_off=()):
    return scripted_analyzer().analyze(text, style=Style(rules, packs_off)).findings


def marked(text, *rules, packs_off=()):
    return [finding.text for finding in found(text, *rules, packs_off=packs_off)]


@pytest.mark.parametrize(
    ("term", "replacement", "text", "wanted"),
    [
        ("motorist", "driver", "Motorists queued.", "Drivers queued."),
        ("motorists", "drivers", "A motorist's car stalled.", "A driver's car stalled."),
        ("motorist", "driver", "MOTORISTS QUEUE", "DRIVERS QUEUE"),
        ("automobile", "car", "An automobile stalled.", "A car stalled."),
        ("chairman", "chair", "Two chairmen met.", "Two chairs met."),
        ("kid", "child", "The kids sang.", "The children sang."),
        ("commence", "begin", "Work is commencing.", "Work is beginning."),
        ("commence", "begin", "Work commenced in May.", "Work began in May."),
        ("commence", "begin", "Work has commenced.", "Work has begun."),
        ("purchase", "buy", "She purchases stamps.", "She buys stamps."),
        ("pass away", "die", "He passed away in May.", "He died in May."),
        ("slay", "kill", "He was slain in May.", "He was killed in May."),
        ("Eskimo elder", "Inuit elder", "Two eskimo elders met.", "Two Inuit elders met."),
        ("far right", "nationalist", "A far-right party won.", "A nationalist party won."),
        ("very", "", "It was a very old car.", "It was an old car."),
        (
            "author",
            "write",
            "A letter authored by him was read.",
            "A letter written by him was read.",
        ),
        ("author", "write", "She authored it.", "She wrote it."),
        ("authored", "wrote", "She has also authored it.", "She has also written it."),
        (
            "etc.",
            "and so on",
            "We sell ink, etc. It is cheap.",
            "We sell ink, and so on. It is cheap.",
        ),
        ("US", "U.S.", "They told us of the US.", "They told us of the U.S."),
        ("Internet", "internet", "The Internet failed.", "The internet failed."),
        ("far right", "far-right", "A far right party won.", "A far-right party won."),
        ("Motorist", "Driver", "A motorist left.", "A driver left."),
    ],
)
def test_a_replacement_takes_the_form_of_the_term(term, replacement, text, wanted):
    (finding,) = found(text, Rule(term, "avoid", (replacement,)))
    fix = finding.fixes[0]
    assert text[: fix.start] + fix.inserted + text[fix.end :] == wanted


@pytest.mark.parametrize(
    ("term", "replacement", "text"),
    [
        ("author", "write", "A letter authored last May was read."),
        ("author", "write", "Has the mayor authored a book?"),
        ("author", "write", "The authors left."),
        ("probe", "inquiry", "Police will probe the sale."),
        ("Turkey", "Türkiye", "We ate turkey."),
        ("US", "U.S.", "THEY LIED TO US"),
    ],
)
def test_a_replacement_that_may_not_suit_is_held_back(term, replacement, text):
    assert [f.fixes for f in found(text, Rule(term, "ban", (replacement,)))] == [()]


@pytest.mark.parametrize(
    ("term", "replacement", "text"),
    [
        ("iphone", "iPhone", "Sales of the iPhone and old iPhones fell."),
        ("Internet", "internet", "Internet users love the internet."),
        ("e mail", "e-mail", "E-mail beats e-mail."),
        ("Congo", "Republic of Congo", "She left the Republic of Congo."),
        ("U.S", "U.S.", "The U.S. left."),
    ],
)
def test_text_in_the_wanted_form_is_not_marked(term, replacement, text):
    assert marked(text, Rule(term, "ban", (replacement,))) == []


def test_only_a_desks_single_replacement_or_a_safe_pack_fix_is_sure():
    text = "Motorists, yobs and firemen met the elderly."
    findings = found(text, MOTORIST, Rule("yob", "ban", ("youth", "man")))
    assert [[fix.sure for fix in f.fixes] for f in findings] == [
        [True],
        [False] * 2,
        [True],
        [False],
    ]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("It was a very very old car.", "It was an old car."),
        ("It was a very\nvery very old car.", "It was an\nold car."),
        ("Very very old cars went.", "Old cars went."),
        ("It was a very big automobile.", "It was an enormous car."),
        ("It is a very, very old car.", "It is an old car."),
        ("I saw an automobile. Automobiles rust.", "I saw a car. Cars rust."),
    ],
)
def test_neighbouring_fixes_are_made_together(text, wanted):
    swaps = {"very": "", "big": "enormous", "automobile": "car"}
    style = Style(tuple(Rule(term, "avoid", (new,)) for term, new in swaps.items()))
    analyzer = scripted_analyzer()
    review = Review.of(analyzer.analyze(text, style=style))
    fixes = [fix for finding in review.open_findings for fix in finding.fixes]
    assert review.apply(analyzer, fixes).report.text == wanted


def test_a_pack_that_is_off_silences_the_model_on_its_terms():
    analyzer = scripted_analyzer()
    report = analyzer.analyze(
        "It is absurd: he is fit for a reckless pensioner.", style=Style((), ["age"])
    )
    assert [finding.text for finding in report.findings] == ["absurd", "reckless"]
    assert [finding.text for finding in Review.of(report).open_findings] == ["absurd"]


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("motor", "The motorist left."),
        ("AIDS", "The aid arrived."),
        ("illegals", "Dumping is illegal."),
        ("car", "They care."),
        ("WHO", "Who knows who left?"),
        ("US troops", "They sent us troops."),
        ("off of", "It was a stand-off of an hour."),
        ("man", "The lake is man-made."),
        ("a.b", "The aXb test."),
    ],
)
def test_a_term_matches_no_other_word(term, text):
    assert marked(text, Rule(term, "ban")) == []


def test_a_finding_carries_its_rule_note_and_list():
    own, bundled = found("A motorist hit a wheelchair-bound man.", MOTORIST)
    assert (own.rule, own.reason, own.message) == ("house/motorist", "style", "Write driver.")
    assert list_name(own.rule) == "Your house style"
    assert list_name(bundled.rule) == "Disability and mental health"


def test_nearby_words_can_be_needed_or_can_excuse_a_term():
    rule = Rule("accident", "avoid", needs=("car",), unless=("nuclear",))
    text = "Two cars were in an accident. It was an accident. The car left the nuclear accident."
    assert [finding.start for finding in found(text, rule)] == [text.index("accident")]


def test_inside_a_quotation_a_rule_notes_and_never_fixes():
    own, slur = found("“The motorist was a junkie,” she said.", MOTORIST)
    assert [(f.quoted, f.fixes) for f in (own, slur)] == [(True, ()), (True, ())]


def test_a_rule_and_the_model_on_the_same_words_give_one_finding():
    (finding,) = found("It was reckless driving.", Rule("reckless driving", "ban"))
    assert (finding.text, finding.rule) == ("reckless driving", "house/reckless-driving")


def test_a_desks_rule_comes_before_a_packs():
    text = "Pro-life groups met."
    assert marked(text) == ["Pro-life"]
    assert marked(text, Rule("pro life", "allow")) == []
    assert [f.rule for f in found(text, Rule("pro-life", "ban"))] == ["house/pro-life"]


def test_a_longer_term_or_else_a_later_rule_stands():
    allowed = Rule("motorist club", "allow")
    assert marked("Motorists joined the motorist club.", allowed, MOTORIST) == ["Motorists"]
    assert marked("Motorists met.", MOTORIST, Rule("motorist", "allow")) == []


def test_packs_are_switched_off_one_by_one():
    text = "Pro-life groups met the elderly."
    assert marked(text, packs_off=["age"]) == ["Pro-life"]
    assert marked(text, packs_off=PACKS) == []
    with pytest.raises(InputError, match="no pack 'ages'"):
        Style(packs_off=["ages"])


PIECES = [
    "motorist",
    "Motorists",
    "the elderly",
    "absurd",
    " ",
    "-",
    ". ",
    "“",
    "”",
    "'s",
    "İ",
    "ß",
]


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=20))
def test_findings_are_in_order_apart_and_at_their_offsets(pieces):
    text = "A " + "".join(pieces)
    end = 0
    for finding in found(text, MOTORIST, Rule("elderly absurd", "avoid")):
        assert end <= finding.start < finding.end
        assert text[finding.start : finding.end] == finding.text
        assert not (finding.quoted and finding.fixes)
        end = finding.end


def test_a_rule_hides_the_models_finding_when_a_longer_term_follows():
    findings = found("Absurd motorist queues formed.", Rule("absurd", "ban"), MOTORIST)
    assert [finding.rule for finding in findings] == ["house/absurd", "house/motorist"]


@pytest.fixture
def analyze(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(biascore, "load", lambda **_: scripted_analyzer())
    draft = tmp_path / "draft.txt"
    draft.write_text("Motorists were reckless. Pro-life groups met the elderly.")
    return lambda *options: cli("analyze", draft, "--format", "json", *options)


def open_phrases(output):
    return [finding.text for finding in Review.from_json(output).open_findings]


def test_the_command_line_honours_a_tables_statuses(analyze, tmp_path):
    table = tmp_path / "style.csv"
    table.write_text("Term,Status,Replacement\nmotorist,Banned,driver\nreckless,OK,\n")
    status, output, _ = analyze("--style", table, "--no-pack", "age", "--suggest")
    assert (status, open_phrases(output)) == (0, ["Motorists", "Pro-life"])
    (finding,) = json.loads(output)["sentences"][0]["findings"]
    assert finding["fixes"][0]["inserted"] == "Drivers"


def test_the_command_line_switches_all_packs_off(analyze):
    assert open_phrases(analyze("--no-pack", "all")[1]) == ["reckless"]


def test_the_command_line_names_a_bad_status_or_a_missing_table(analyze, tmp_path):
    table = tmp_path / "style.csv"
    status, _, error = analyze("--style", table)
    assert (status, "style.csv" in error) == (2, True)
    table.write_text("term,status\nmotorist,perhaps\n")
    status, output, error = analyze("--style", table)
    assert (status, output, "'perhaps'" in error) == (2, "", True)
