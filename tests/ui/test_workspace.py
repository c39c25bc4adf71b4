"""Python's side of the Analyse page, with no browser."""

import base64
import json
import subprocess
import sys
from pathlib import Path

import pytest

from biascore.review import Review
from biascore.text.changes import Change, apply_changes
from biascore.text.spans import Span
from biascore.ui import answers, models, workspace
from tiny import scripted_analyzer

TEXT = "The plan is absurd. The vote is today. It was a reckless vote."
TAB = json.loads((Path(__file__).parent / "released/tab-2.json").read_text("utf-8"))
TAB = {key.removeprefix("biascore."): value for key, value in TAB.items()}


@pytest.fixture(autouse=True)
def scripted(monkeypatch):
    analyzer = scripted_analyzer()
    monkeypatch.setattr(models, "analyzer", lambda *_: analyzer)
    ask("forget")
    return analyzer


def ask(kind, **details):
    return json.loads(json.dumps(answers.answer({"kind": kind, **details})))


def work(**more):
    return {"first": TEXT, "reading": {"threshold": 0.5}, **more}


def file(name, data):
    return {"name": name, "data": base64.b64encode(data).decode()}


def mark(words, text=TEXT, **more):
    start = text.index(words)
    return {"kind": "phrase", "start": start, "end": start + len(words), "text": words, **more}


def exported(format, **details):
    return base64.b64decode(ask("export", format=format, **details)["data"])


def replayed(opened):
    """The last text, and each mark with the words that it was put on."""
    text, marks = opened["text"], []
    for step in opened["steps"]:
        marks += [(m, text[m.get("start", 0) : m.get("end", 0)]) for m in step["marks"].values()]
        text = apply_changes(text, [Change(**change) for change in step["changes"]])
    return text, marks


def test_only_a_changed_sentence_is_read_again(scripted):
    ask("check", work=work())
    scripted.detector.asked.clear()
    check = ask("check", work=work(changes=[[12, 18, "new"], [20, 23, "The"]]))
    assert scripted.detector.asked == ["The plan is new."]
    assert [finding["text"] for finding in check["findings"]] == ["reckless"]
    assert check["progress"].startswith("1 edit.")


@pytest.mark.parametrize("format", ["html", "findings", "csv", "json"])
def test_a_note_reaches_each_export_whatever_became_of_its_finding(format):
    text = TEXT.replace("absurd", "new")
    marks = [
        mark("new", text, note="On a fix", verdict=None),
        mark("today", text, note="On a lapsed dismissal", verdict="dismissed"),
        mark("reckless", text, note="On an allowed term"),
        {"kind": "sentence", "start": 17, "end": 17, "text": "It is.", "note": "On a cut"},
    ]
    own = [{"term": "reckless", "status": "allow"}]
    content = exported(format, work=work(changes=[[12, 18, "new"]], marks=marks, own=own))
    assert [one["note"] for one in marks if one["note"].encode() not in content] == []


def test_a_review_that_the_page_wrote_opens_with_the_same_work():
    text = TEXT.replace("absurd", "new 🎉")
    marks = [
        mark("reckless", text, verdict="dismissed", note="Fine"),
        mark("The plan is new 🎉.", text, kind="sentence", verdict="marked") | {"text": TEXT[:19]},
        {"kind": "merge", "name": "Brill", "into": "Oda Brill"},
    ]
    saved = exported("json", work=work(changes=[[12, 18, "new 🎉"]], marks=marks, profile="sport"))
    again, placed = replayed(opened := ask("open", file=file("review.json", saved)))
    assert (again, opened["profile"]) == (text, "sport")
    assert [(one.get("text"), words) for one, words in placed] == [
        (TEXT[:19], "The plan is new 🎉."),
        ("reckless", "reckless"),
        (None, ""),
    ]


def test_windows_line_ends_move_no_mark_and_come_back(scripted):
    review = Review.of(scripted.analyze(TEXT.replace(". ", ".\r\n\r\n")))
    review = review.decide(review.report.findings[1], "dismissed")
    review = review.edit(scripted, Span(35, 40), "late")
    text, [(_, words)] = replayed(ask("open", file=file("a.json", review.to_json().encode())))
    assert (text, words) == (review.report.text.replace("\r", ""), "reckless")

    opened = ask("open", file=file("a.txt", typed := b"It rained.\r\n\r\nIt poured."))
    assert exported("txt", work=work(first=opened["text"]), crlf=opened["crlf"]) == typed


def test_a_markdown_file_comes_back_as_itself():
    source = file("pier.md", data := b"# Pier\r\n\r\nThe *plan* is\r\nabsurd.\r\n")
    first = ask("open", file=source)["text"]
    assert "\r" not in first
    edited = work(first=first, changes=[[first.index("absurd"), first.index("absurd") + 6, "new"]])
    assert ask("attach", file=source, first=first) == {}
    assert "is not the file" in ask("attach", file=source, first=TEXT)["problem"]
    assert exported("md", work=edited, original=source) == data.replace(b"absurd", b"new")


def test_all_that_the_last_release_kept_in_a_tab_is_taken_over():
    reply = ask("take-over", stored=TAB)
    current, earlier, draft = reply["articles"]
    text, marks = replayed(current)
    assert text.endswith("It poured.")
    assert current["undone"] == 1
    assert {(one.get("note") or one["speaker"], words.strip('",')) for one, words in marks} == {
        ("Which day?", "The board met on Monday."),
        ("Wording that was not saved: One motorist shouted.", "One motorist spoke."),
        ("Their own word.", "motorists"),
        ("Count them.", "The vote was 7 to 2."),
        ("Ana Velde", "We are tired of it"),
    }
    assert earlier["original"]["name"] == "pier.md"
    assert (draft["text"], draft["begun"]) == ("Half typed", False)
    settings = reply["settings"]
    assert (settings["author"], settings["packs_off"]) == ("Ode Brill", ["poverty"])
    assert [rule["note"] for rule in settings["rules"]] == ["We write driver."]


def test_the_first_releases_tab_opens_and_a_damaged_article_costs_no_other():
    plain = {
        "start": 0,
        "end": 10,
        "probability": 0.1,
        "mostly_quoted": False,
        "text": "It rained.",
    }
    report = {
        **{"format": 1, "model": {"detector": "biascore", "types": "biascore"}, "threshold": 0.8},
        **{"warnings": [], "quotations": [], "text": "It rained."},
        "sentences": [{**plain, "biased": False, "types": [], "words": []}],
    }
    saved = {"review": "{", "earlier": [{"review": json.dumps(report)}], "terms": ["ours"]}
    reply = ask("take-over", stored={"saved": json.dumps(saved), "draft": "It rained."})
    assert [article["text"] for article in reply["articles"]] == ["It rained."]
    assert [(r["term"], r["status"]) for r in reply["settings"]["rules"]] == [("ours", "allow")]
    assert "damaged" in reply["problems"][0]


def test_a_visitors_terms_stand_over_the_desks_and_a_reviews_under_them(monkeypatch):
    desk = (workspace.Rule("plan", "ban"), workspace.Rule("vote", "ban"))
    monkeypatch.setattr(workspace, "desk_rules", lambda: desk)
    rules = {"borrowed": [{"term": "plan", "status": "allow"}]}
    rules["own"] = [{"term": "vote", "status": "allow"}]
    findings = ask("check", work=work(**rules))["findings"]
    assert [finding["text"] for finding in findings if finding["rule"]] == ["plan"]


def test_a_desks_style_that_cannot_be_read_stops_the_command(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("BIASCORE_STYLE", "")
    workspace.desk_rules.cache_clear()
    status, _, error = cli("dashboard", "--style", tmp_path / "none.csv")
    assert (status, "Cannot open the desk's house style" in error) == (2, True)


def test_an_unforeseen_fault_is_answered_and_logs_no_draft(monkeypatch, caplog):
    monkeypatch.setattr(answers, "check_of", lambda review, _: {}[review.report.text])
    assert "could not do that" in ask("check", work=work())["problem"]
    assert "KeyError" in caplog.text
    assert "absurd" not in caplog.text


def test_the_page_imports_no_research_code():
    script = "import sys, biascore.ui.analyse; sys.exit('biascore.research' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
