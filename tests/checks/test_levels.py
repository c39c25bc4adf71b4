import csv
import io
import json
import re
from pathlib import Path

import docx
import lxml.html
import pytest

import biascore
from biascore.checks.profiles import suggested_profile
from biascore.errors import InputError
from biascore.export.exports import EXPORTS, Options
from biascore.report import Finding
from biascore.report.levels import PROFILES, USUAL
from biascore.report.reasons import REASONS
from biascore.review import Review
from biascore.style import PACKS, Rule, Style, read_rules
from biascore.style.packs import rule_id
from biascore.text.doc import Doc
from biascore.text.spans import Span
from tiny import scripted_analyzer

TEXT = (
    "The plan is absurd. “It is shameful,” he said.\n\n"
    "The bus cuts will hurt the elderly. “He is a junkie,” she said. The scroungers stayed."
)
MODELS = scripted_analyzer()


def levels(report):
    return {finding.text: finding.level for finding in report.findings}


def comments(review, **options):
    data = EXPORTS["docx"].render(review, Options(**options))
    return [comment.text for comment in docx.Document(io.BytesIO(data)).comments]


@pytest.fixture
def draft(tmp_path, monkeypatch):
    monkeypatch.setattr(biascore, "load", lambda **_: MODELS)
    monkeypatch.chdir(tmp_path)
    Path("draft.txt").write_text(TEXT)
    return "draft.txt"


def test_slurs_are_serious_and_a_sources_other_words_are_notes():
    assert levels(MODELS.analyze(TEXT)) == {
        "absurd": "query",
        "shameful": "note",
        "the elderly": "query",
        "junkie": "serious",
        "scroungers": "serious",
    }


@pytest.mark.parametrize("profile", PROFILES)
def test_no_profile_turns_down_guilt_or_a_desks_own_terms(profile):
    text = "Police arrested a man on Monday. The killer hit a motorist. “A motorist!” one lad said."
    style = Style([Rule("motorist", "ban"), Rule("lad", "avoid")])
    report = MODELS.analyze(text, style=style, profile=profile)
    assert [finding.level for finding in report.findings] == ["serious", "serious", "note", "query"]


def test_a_profile_changes_levels_and_nothing_else():
    news, opinion = MODELS.analyze(TEXT), MODELS.analyze(TEXT, profile="opinion")
    assert levels(opinion) == levels(news) | {"absurd": "note"}
    assert opinion.with_profile("news") == news
    with pytest.raises(InputError, match="news, sport, opinion, feature"):
        MODELS.analyze(TEXT, profile="cricket")


def test_a_review_remembers_its_profile_through_edits_styles_and_saving():
    review = Review.of(MODELS.analyze(TEXT, profile="sport"), style=Style(packs_off="age"))
    review = review.edit(MODELS, Span(0, 3), "The reckless").at_threshold(0.3)
    opened = Review.from_json(review.to_json())
    assert (opened.report.profile, levels(opened.report)["reckless"]) == ("sport", "note")


def test_a_report_stored_with_no_levels_gets_them():
    report = MODELS.analyze(TEXT)
    stored = report.to_dict() | {"format": 1}
    del stored["profile"]
    for sentence in stored["sentences"]:
        for finding in sentence["findings"]:
            del finding["level"]
    assert levels(biascore.Report.from_dict(stored)) == levels(report)


def test_every_name_in_the_levels_is_a_reason_a_pack_or_a_rule():
    rules = {rule_id(pack.id, rule) for pack in PACKS.values() for rule in pack.rules}
    assert {name for name in USUAL if not name.startswith("crime/")} <= {*REASONS, *PACKS, *rules}


@pytest.mark.parametrize("term", ["reason: judgement", "Reason:Opinion as fact"])
def test_a_style_switches_off_a_reason(term):
    style = Style(read_rules(f"term,status\n{term},allow\n".encode(), "style.csv"))
    review = Review.of(MODELS.analyze(TEXT, style=style))
    assert [f.text for f in review.open_findings] == ["the elderly", "junkie", "scroungers"]


@pytest.mark.parametrize("rule", [("reason: spin", "allow"), ("reason: drama", "ban")])
def test_a_reason_that_cannot_be_switched_off_is_refused(rule):
    with pytest.raises(InputError, match="name one of attribution"):
        Rule(*rule)


def test_word_leads_with_the_serious_and_has_notes_only_when_asked():
    review = Review.of(MODELS.analyze(TEXT))
    *said, summary = comments(review)
    openings = [re.split("[.:]", text)[0] for text in said]
    assert openings[:3] == ["Serious, in paragraph 2"] * 2 + ["Check first, in paragraph 2"]
    assert [opening == "Serious" for opening in openings[3:]] == [True, True, False, False]
    assert summary.startswith("2 serious, 2 to check.")
    assert "shameful" not in "".join(said)
    assert "shameful" in "".join(comments(review, min_level="note"))


@pytest.mark.parametrize(
    ("score", "clear", "level"),
    [(0.99, True, "serious"), (0.99, False, "query"), (0.9, True, "query")],
)
def test_the_models_stereotype_is_serious_only_when_sure(score, clear, level):
    finding = Finding("lazy", 0, 4, "stereotype", score, False, "", clear=clear)
    assert {finding.with_level(profile).level for profile in PROFILES.values()} == {level}


def margin(text, **options):
    """The comments as Word shows them, which is in the order of their marks."""
    review = Review.of(MODELS.analyze(text).at_threshold(0.3))
    file = docx.Document(io.BytesIO(EXPORTS["docx"].render(review, Options(**options))))
    marks = file.element.xpath("//w:commentReference/@w:id")
    return [file.comments.get(int(number)).text for number in marks]


def test_the_first_three_comments_in_words_margin_matter_most():
    text = "We met. It is odd. It is absurd. It is absurd. The scroungers left. It is reckless."
    slur, habit, third, summary, *in_place = margin(text)
    assert slur.startswith("Serious, in paragraph 1: Stereotype: “scroungers”")
    assert "“absurd”" in habit and habit.endswith("It recurs in 1 other place.")
    assert third.startswith("Check first") and "“reckless”" in third
    assert summary.startswith("1 serious, 4 to check.") and len(in_place) == 5
    summary, _ = margin(text, min_level="serious")
    assert "Serious, in paragraph 1" in summary


def test_a_rule_and_then_the_writers_own_words_come_before_reported_ones():
    text = "We met. Ana Velde said it was absurd. It is reckless. It hurts the elderly. It is odd."
    first = [re.search("“(.*?)”", said)[1] for said in margin(text)[:3]]
    assert first == ["the elderly", "reckless", "odd"]


def test_a_question_about_the_story_comes_before_one_about_a_word():
    charged = "A man has been charged with theft. Tom Keel, 30, a Polish teacher, denies it."
    first, *_ = margin(f"{charged} It is odd. It is absurd. It is reckless.")
    assert first.startswith("Check first, in paragraph 1: Does “Polish” bear on the story?")


def test_the_html_report_leads_with_the_serious():
    page = lxml.html.fromstring(EXPORTS["html"].render(Review.of(MODELS.analyze(TEXT))))
    assert page.xpath("string(//h1)") == "2 serious, 2 to check"
    listed = [item.text_content().split("“")[1].split("”")[0] for item in page.xpath("//ol/li")]
    assert listed == ["junkie", "scroungers", "absurd", "the elderly", "shameful"]


def test_the_terminal_leads_with_the_serious_and_counts_the_notes(draft, cli):
    output = " ".join(cli("analyze", draft)[1].split())
    assert output.startswith("draft.txt: 2 serious, 2 to check.")
    assert output.index("junkie") < output.index("absurd")
    assert "1 note" in output and "shameful" not in output
    assert "shameful" in cli("analyze", draft, "--min-level", "note")[1]


def test_min_level_filters_every_view_but_not_the_json(draft, cli):
    def printed(kind):
        return cli("analyze", draft, "--min-level", "serious", "--format", kind)[1]

    assert [line.split()[1] for line in printed("lines").splitlines()] == ["serious"] * 2
    assert len(lxml.html.fromstring(printed("html")).xpath("//ol/li")) == 2
    assert sum(len(s["findings"]) for s in json.loads(printed("json"))["sentences"]) == 5


@pytest.mark.parametrize(
    ("options", "status"),
    [("serious", 0), ("query", 1), ("query --profile opinion", 0), ("note --profile opinion", 1)],
)
def test_fail_on_sets_the_exit_status(draft, cli, options, status):
    Path(draft).write_text("The plan is absurd.")
    assert cli("analyze", draft, "--fail-on", *options.split())[0] == status


def test_a_collection_keeps_its_profile(cli, tmp_path):
    (articles := tmp_path / "articles.csv").write_text("text\nThe loony left has taken over.\n")
    command = ("corpus", articles, "--out", tmp_path / "out", "--device", "cpu")
    assert cli(*command, "--profile", "opinion")[0] == 0
    rows = csv.DictReader((tmp_path / "out/findings.csv").read_text("utf-8-sig").splitlines())
    assert [row["level"] for row in rows if row["rule"]] == ["note"]
    status, _, error = cli(*command)
    assert (status, "differs in: profile" in error) == (2, True)


@pytest.mark.parametrize(
    ("text", "profile"),
    [
        ("The striker scored a penalty before half-time, and the referee let it stand.", "sport"),
        ("I think we ought to be ashamed, and my neighbours surely agree.", "opinion"),
        ("“I think we ought to be ashamed, and my neighbours surely agree,” she said.", None),
        ("The council's goal is to match last season's grant.", None),
    ],
)
def test_a_profile_is_suggested_from_the_writers_own_words(text, profile):
    assert suggested_profile(Doc(text)) == profile
