"""Nothing that a visitor typed or decided is lost on the Analyse page."""

import base64
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from streamlit.runtime.scriptrunner_utils.exceptions import StopException

from biascore.review import Review
from biascore.style import Rule, Style
from biascore.ui import models
from biascore.ui.actions import carry_out
from biascore.ui.workspace import KEPT_ARTICLES, Workspace, saved_form, text_of
from tiny import scripted_analyzer

TEXT = "The plan is absurd. The vote is today. It was a reckless vote."


def message(work, *actions):
    numbered = [{"id": work.done + step, **action} for step, action in enumerate(actions, 1)]
    return {"session": work.session, "actions": numbered}


def ask(work, kind, **more):
    carry_out(work, message(work, {"kind": kind, **more}))


def on(work, subject):
    on_phrase = subject in work.review.report.findings
    edits = len(work.review.edits)
    return {"start": subject.start, "text": subject.text, "on_phrase": on_phrase, "edits": edits}


def opened(saved=None, **stored):
    work = Workspace()
    carry_out(work, {**message(work), "stored": {"saved": saved, **stored}})
    return work


def file(name, data):
    return {"name": name, "data": base64.b64encode(data).decode()}


@pytest.fixture
def work(monkeypatch):
    monkeypatch.setattr(models, "analyzer", lambda *_: scripted_analyzer())
    work = opened()
    ask(work, "analyse", text=TEXT)
    ask(
        work, "decide", **on(work, work.review.report.findings[0]), verdict="dismissed", note="fine"
    )
    return work


def edit_then_dismiss(work):
    """Both are made on the same view of the page, and the first moves the second's place."""
    report = work.review.report
    edit = {"kind": "edit", **on(work, report.sentences[1]), "inserted": "The vote is on Friday."}
    return message(
        work, edit, {"kind": "decide", **on(work, report.findings[1]), "verdict": "dismissed"}
    )


def assert_both_done_once(work):
    assert work.review.report.text == TEXT.replace("today", "on Friday")
    assert (len(work.review.edits), work.review.open_findings, work.replies) == (1, (), [])


def test_two_runs_side_by_side_do_each_action_once(work, monkeypatch):
    outbox, reading, go_on = edit_then_dismiss(work), threading.Event(), threading.Event()

    def busy(*_):
        reading.set()
        assert go_on.wait(30)
        return scripted_analyzer()

    monkeypatch.setattr(models, "analyzer", busy)
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(carry_out, work, {**outbox, "actions": outbox["actions"][:1]})
        assert reading.wait(30)
        second = pool.submit(carry_out, work, outbox)
        go_on.set()
    assert (first.result(), second.result()) == (None, None)
    assert_both_done_once(work)


def test_the_next_run_finishes_what_a_stopped_one_began(work, monkeypatch):
    def stopped(*_):
        raise StopException

    outbox = edit_then_dismiss(work)
    with monkeypatch.context() as patch, pytest.raises(StopException):
        patch.setattr(models, "analyzer", stopped)
        carry_out(work, outbox)
    carry_out(work, outbox)
    assert_both_done_once(work)


def test_a_restarted_server_does_not_repeat_the_old_sessions_actions(work):
    outbox = edit_then_dismiss(work)
    carry_out(work, outbox)
    restarted = opened(saved_form(work))
    carry_out(restarted, outbox)
    assert_both_done_once(restarted)


def test_an_action_on_wording_that_has_gone_is_refused_and_says_so(work):
    place = on(work, work.review.report.findings[1])
    ask(work, "rewrite", inserted="The plan is absurd.")
    ask(work, "decide", **place, verdict="dismissed")
    assert work.replies[0]["id"] == work.done
    assert "has changed" in work.replies[0]["problem"]


def test_a_decision_on_words_that_an_edit_has_just_cleared_keeps_its_note(work):
    ask(work, "analyse", text="The plan is absurd and new.")
    place = on(work, work.review.report.findings[0])
    ask(work, "rewrite", inserted="The big plan is absurd and new.")
    ask(work, "decide", **place | {"start": 23, "text": "new"}, note="Is it?", verdict="dismissed")
    sentence = work.review.report.sentences[0]
    assert work.replies == []
    assert (work.review.note(sentence), work.review.verdict(sentence)) == ("Is it?", None)


def test_each_of_several_quick_actions_keeps_its_reply_until_the_tab_has_seen_it(work):
    exports = ({"kind": "export", "format": kind} for kind in ("txt", "md", "html"))
    carry_out(work, message(work, *exports))
    assert ["download" in reply for reply in work.replies] == [True, False, True]
    assert "Only a Markdown file" in work.replies[1]["problem"]
    ask(work, "undo")
    assert work.replies == []


def test_an_article_that_another_page_sends_is_refused_with_a_message(work):
    done, work.sent_article = work.done, {"text": " "}
    carry_out(work, None)
    assert (work.done, work.replies[0]["id"]) == (done, 0)
    assert "no text" in work.replies[0]["problem"]


def test_the_choice_of_models_survives_a_reload(work):
    ask(work, "models", detector="ours", types="theirs")
    reloaded = opened(saved_form(work))
    assert (reloaded.detector, reloaded.types) == ("ours", "theirs")


def test_work_outlives_any_number_of_other_articles(work):
    worked = work.review
    for number in range(KEPT_ARTICLES + 3):
        ask(work, "analyse", text=f"Example number {number}.")
    assert work.earlier[-1] == worked
    ask(work, "earlier", index=KEPT_ARTICLES - 1)
    assert work.review.decisions[0].note == "fine"


def test_a_piece_that_shares_a_byline_is_a_new_article_at_the_same_sensitivity(work):
    ask(work, "analyse", text="By Ola Finch\n\nThe pier is shut.")
    ask(work, "sensitivity", level="High")
    ask(work, "analyse", text="By Ola Finch\n\nThe fair is odd.")
    assert (work.review.edits, work.review.report.threshold) == ((), 0.3)
    assert text_of(work.earlier[0]).endswith("shut.")


def test_a_note_stays_through_dismissing_and_reopening(work):
    finding = work.review.report.findings[1]
    for change in ({"note": "Ask Ola"}, {"verdict": "dismissed"}, {"verdict": None}):
        ask(work, "decide", **on(work, finding), **change)
    assert (work.review.note(finding), work.review.open_findings) == ("Ask Ola", (finding,))


def test_redo_brings_back_what_undo_took_even_after_a_reload(work):
    ask(work, "edit", **on(work, work.review.report.sentences[0]), inserted="The plan is shameful.")
    ask(work, "decide", **on(work, work.review.report.findings[0]), note="later")
    before = work.review
    ask(work, "undo")
    assert work.review.report.text == TEXT
    assert [decision.note for decision in work.review.decisions] == ["fine", "later"]
    reloaded = opened(saved_form(work))
    ask(reloaded, "redo")
    assert reloaded.review == before


def test_a_reopened_review_adds_to_the_house_style(work):
    ask(work, "allow", text="ours")
    style = Style((Rule("theirs", "ban"), Rule("Ours", "ban")), ("crime",))
    theirs = Review.of(work.review.report, style=style)
    ask(work, "file", **file("review.json", theirs.to_json().encode()))
    assert work.review.style.rules == (Rule("ours", "allow"), Rule("theirs", "ban"))
    assert "added 1 term and switched off 1 pack" in work.replies[0]["notice"]


def test_a_sent_article_that_meets_a_fault_does_not_block_the_page(work, monkeypatch):
    monkeypatch.setattr(models, "analyzer", lambda *_: 1 / 0)
    work.sent_article = {"text": "From a collection."}
    with pytest.raises(ZeroDivisionError):
        carry_out(work, None)
    carry_out(work, None)
    assert work.review.report.text == TEXT


def test_a_damaged_article_in_a_tab_does_not_cost_another_its_file(work):
    source = b"The plan is absurd."
    ask(work, "file", **file("pier.md", source))
    saved = json.dumps({"review": work.review.to_json(), "earlier": [{"review": "{"}]})
    assert opened(saved, original=file("pier.md", source)).original.data == source


def test_an_article_sent_before_the_tab_answers_displaces_nothing(work):
    fresh = Workspace(sent_article={"text": "From a collection."})
    carry_out(fresh, None)
    carry_out(fresh, {**message(fresh), "stored": {"saved": saved_form(work)}})
    assert fresh.review.report.text == "From a collection."
    assert fresh.earlier == [work.review]


def test_what_the_first_release_kept_in_a_tab_opens_whole(work):
    review = work.review.to_json()
    earlier = [{"text": "Half typed"}, {"review": review}]
    fresh = opened(json.dumps({"review": review, "earlier": earlier, "terms": ["ours"]}))
    assert (fresh.review, fresh.earlier) == (work.review, ["Half typed", work.review])
    assert fresh.style.rules == (Rule("ours", "allow"),)


def test_one_damaged_article_in_a_tab_is_named_and_the_rest_open(work):
    fresh = opened(json.dumps({"review": "{", "earlier": [{"review": work.review.to_json()}]}))
    assert "damaged" in fresh.replies[0]["problem"]
    assert fresh.earlier == [work.review]


def test_a_markdown_file_comes_back_after_a_reload_or_when_it_is_given_again(work):
    source = b"# Pier\n\nThe *plan* is absurd.\n"
    ask(work, "file", **file("pier.md", source))
    ask(work, "edit", **on(work, work.review.report.sentences[1]), inserted="The plan is new.")
    kept, lost = (opened(saved_form(work), original=o) for o in (file("pier.md", source), None))
    ask(lost, "attach", **file("other.md", b"Another story."))
    assert "is not the file" in lost.replies[0]["problem"]
    ask(lost, "attach", **file("pier.md", source))
    for reloaded in (kept, lost):
        ask(reloaded, "export", format="md")
        exported = base64.b64decode(reloaded.replies[0]["download"]["data"])
        assert exported == source.replace(b"absurd", b"new")
