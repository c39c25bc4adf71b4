"""Reading, writing and deciding on the Analyse page."""

import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from analyse_page import (
    add_rules,
    analyse,
    button,
    decisions,
    editor,
    expect_text,
    export,
    note_box,
    paste,
    put_cursor,
    select_words,
    selected,
    settle,
    text_of,
    underlined,
    upload,
)
from biascore.export.track_record import how_often_right
from biascore.models.hub import fetch
from biascore.models.manifest import BASE, REVISIONS
from biascore.models.sensitivity import levels
from source_stories import NO_REPLY
from word_files import unzipped

LOADED = "Spineless left-wing politicians rammed through their disastrous scheme."
SLAMMED = "Mayor Ilka Brandt slammed the council on Tuesday."
TYPED = "Tolls went from $2 to $3 at *two* gates 🎉, said <b>Road 9</b> </script> [sic](2)."
WAITED = "One motorist waited at the gate."
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}


def start(page, server, text):
    page.goto(server)
    add_rules(page)
    analyse(page, text)


def test_with_an_empty_cache_a_loaded_verb_is_fixed_and_exported(page, start_server, hub, tmp_path):
    with start_server(HF_HUB_CACHE=str(tmp_path / "empty")) as url:
        page.goto(url)
        analyse(page, f"{SLAMMED} She slammed the door as she left.")
        expect(page.locator(".article .finding.open")).to_have_text(["slammed"])
        expect(underlined(page, "slammed")).to_have_css("text-decoration-line", "underline")
        underlined(page, "slammed").click()
        expect(selected(page)).to_contain_text("Loaded attribution")
        verb = selected(page).locator(".fix.first").inner_text()
        selected(page).locator(".fix.first").click()
        revised = f"{SLAMMED.replace('slammed', verb)} She slammed the door as she left."
        assert export(page, "^Revised text").decode() == revised
        assert not (tmp_path / "empty").exists()

        # Another model does need a download. When that fails, the work stays and a retry works.
        button(page, "Settings").click()
        page.get_by_label("Finds bias").select_option("bias-detector-repro")
        dialog = page.get_by_role("dialog")
        expect(dialog.get_by_role("alert")).to_contain_text(f"Could not download {BASE}")
        expect(button(dialog, "Use the default model")).to_be_visible()
        hub.repositories[BASE] = fetch(BASE, ["config.json"], revision=REVISIONS[BASE])[0].parent
        button(dialog, "Try again").click()
        button(page, "Done").click()
        expect(page.locator(".warning")).to_contain_text("judges whole sentences only")
        expect(page.locator(".credit")).to_contain_text("bias-detector-repro")
        assert text_of(page) == revised


def test_a_verdict_a_setting_and_the_way_to_other_pages(page, server):
    page.goto(server)
    button(page, "Analyse").click()
    expect(page.get_by_role("alert")).to_contain_text("no text to analyse")
    button(page, "Settings").click()
    button(page, "Lowest").click()
    button(page, "Done").click()
    analyse(page, f"{TYPED}\r\n\r\n{LOADED}")
    expect(page.locator(".cm-line")).to_have_text([TYPED, "", LOADED])
    thresholds = levels("biascore")
    assert json.loads(export(page, "JSON"))["threshold"] == thresholds["Lowest"]
    button(page, "Settings").click()
    button(page, "Standard").click()
    expect(page.locator(".record")).to_have_text(
        how_often_right("biascore", thresholds["Standard"])
    )
    page.keyboard.press("Escape")

    page.get_by_role("link", name="About").click()
    expect(editor(page)).to_have_count(0)
    page.get_by_role("link", name="Analyse").click()
    underlined(page, "disastrous").click()
    expect(selected(page).locator("summary")).to_contain_text("biased. Bias type: political")
    selected(page).locator("summary").click()
    button(page, "Compare two research models on it").click()
    expect(page.get_by_role("textbox", name="Sentence")).to_have_value(LOADED)
    expect(page.get_by_text("Does one model attend")).to_be_attached()
    page.wait_for_function("sessionStorage['biascore.places']")
    page.reload()
    expect(page.get_by_role("textbox", name="Sentence")).to_have_value(LOADED)

    page.get_by_role("link", name="Analyse").click()
    button(page, "Articles").click()
    button(page, "Erase all articles").click()
    button(page, "Yes, erase").click()
    settle(page)
    page.go_back()
    expect(page.get_by_role("textbox", name="Sentence")).not_to_have_value(LOADED)


def test_keys_carry_the_focus_and_fix_all_gives_its_true_count(page, server):
    start(page, server, "\n\n".join([WAITED, "“A motorist left,” she said.", *[WAITED] * 4]))
    lines = page.locator(".cm-line", has_text="waited")
    for key in "jjk":
        page.keyboard.press(key)
    expect(selected(page)).to_be_focused()
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(lines.nth(1)).to_contain_text("driver")
    page.keyboard.press("d")
    page.keyboard.press("n")
    page.keyboard.type("Fine")
    page.keyboard.press("Escape")
    button(page, "Fix all 3 with “driver”").dblclick()
    assert re.findall("motorist|driver", text_of(page)) == [
        *("driver", "motorist", "driver", "motorist", "driver", "driver")
    ]
    expect(page.locator(".card", has_text="Note: Fine")).to_contain_text("driver")
    for _ in range(4):
        page.keyboard.press("Control+z")
    expect(page.locator(".article .finding.open:not(.note)")).to_have_count(5)
    expect(button(page, "Undo")).to_be_disabled()


def test_a_mark_outlives_edits_and_a_note_its_words(page, server):
    start(page, server, f"By Ode Brill\n\n{WAITED}\n\n{WAITED}\n\nIt rained.")
    page.locator(".cm-line", has_text="waited").last.click(position={"x": 12, "y": 15})
    button(page, "Mark as biased").click()
    note_box(page).fill("Which gate?")
    page.locator(".fix").last.click()
    put_cursor(page, text_of(page).rindex("gate"))
    page.keyboard.type("northern ")
    [mark] = decisions(page)
    assert (mark["text"], mark["verdict"]) == ("One driver waited at the northern gate.", "marked")
    assert WAITED in export(page, "Your decisions").decode()
    marked = unzipped(export(page, "^Word file"))["word/document.xml"]
    assert len(re.findall(rb"<w:ins ", marked)) == 2

    select_words(page, mark["text"])
    page.keyboard.press("Delete")
    select_words(page, "Ode")
    page.keyboard.type("Oda")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(page.locator(".card", has_text="Which gate?")).to_contain_text("its words were deleted")
    for label in ("HTML", "^Findings", "^Sentences"):
        assert b"Which gate?" in export(page, label)


def test_a_fix_waits_for_the_check_of_its_paragraph(page, server):
    start(page, server, "She saw a motorist there.")
    # Both come in one step, before the server can answer.
    page.locator(".fix").evaluate("""fix => {
        const changes = [{from: 4, insert: "said: “I "}, {from: 25, insert: "”"}];
        biascorePage.view.dispatch({changes});
        fix.click();
    }""")
    expect(page.get_by_role("alert")).to_contain_text("no longer fits")
    assert "motorist" in text_of(page)


def test_a_note_keeps_its_words_when_a_fix_beside_it_repairs_them(page, server):
    page.goto(server)
    add_rules(page, b"term,status,replacement\nhuge,ban,(delete)\nmotorist,ban,x\nodious,ban,poor")
    analyse(page, "Huge motorist queues formed 🎉.\n\nIt was an odious plan.")
    for words in ("Huge", "motorist", "odious"):
        underlined(page, words).click()
        note_box(page).fill(f"On {words}")
    button(page, "Delete “Huge”").click()
    button(page, "Replace “odious” with “poor”").click()
    assert {one["note"]: (one["text"], one["deleted"]) for one in decisions(page)} == {
        "On Huge": ("Huge", True),
        "On motorist": ("Motorist", False),
        "On odious": ("poor", False),
    }


WORD = """<html><head><style>p {margin: 0}</style></head><body><p class=MsoTitle>Fares
frozen<o:p></o:p></p><p class=MsoNormal>The trust <b>met</b> <del>twice </del>on Friday.</p>
<p class=MsoNormal>&nbsp;</p><p class=MsoQuote>No motorist will pay.</p>
<div style='mso-element:comment-list'><p>Is this right?</p></div></body></html>"""
DOCS = """<b id="docs-internal-guid-1"><h1><span style="white-space:pre;white-space:pre-wrap;">\
Fares frozen</span></h1><br><p><span>The trust </span><span>met on Friday.</span></p>\
<p style="margin-left: 36pt;"><span>No motorist will pay.</span></p></b>"""


def test_pasting_keeps_the_layout_and_an_input_method_makes_one_step(page, server):
    page.goto(server)
    add_rules(page)
    wanted = "Fares frozen\n\nThe trust met on Friday.\n\n\u2001No motorist will pay."
    for markup in (WORD, DOCS):
        editor(page).press("Control+a")
        paste(page, "The plain text", markup)
        assert text_of(page) == wanted
    button(page, "Analyse").click()
    expect(page.locator(".cm-line.headline")).to_have_text("Fares frozen")
    expect(page.locator(".cm-line.indented .finding.note")).to_have_text("motorist")
    expect(editor(page)).to_have_attribute("spellcheck", "true")

    put_cursor(page, wanted.index("met"))
    keyboard = page.context.new_cdp_session(page)
    for typed in ("ni", "niho", "nihon"):
        ends = {"selectionStart": len(typed), "selectionEnd": len(typed)}
        keyboard.send("Input.imeSetComposition", {"text": typed, **ends})
        page.wait_for_timeout(300)  # A check comes back meanwhile.
    keyboard.send("Input.insertText", {"text": "日本"})
    expect_text(page, wanted.replace("met", "日本met"))
    button(page, "Undo").click()
    expect_text(page, wanted)

    put_cursor(page, wanted.index("motorist"))
    page.keyboard.press("Enter")
    assert text_of(page) == wanted.replace("motorist", "\n\n\u2001motorist")


def test_a_guessed_layout_is_shown_and_trimmed_before_it_is_analysed(page, server):
    story = "".join(f"<p>{SLAMMED} The ferry left pier {n} at nine.</p>" for n in range(5))
    page.goto(server)
    upload(page, "Open a file", "story.html", f"<html><article>{story}</article></html>".encode())
    expect(page.get_by_role("heading", level=1)).to_have_text("Check the text that was read")
    select_words(page, " The ferry left pier 4 at nine.")
    page.keyboard.press("Delete")
    button(page, "Analyse").click()
    assert b"<w:del " not in (word := unzipped(export(page, "^Word file"))["word/document.xml"])
    assert b"pier 3" in word
    assert b"pier 4" not in word

    paste(page, "x" * 200_000)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 200,000")
    expect(page.get_by_role("heading", level=1)).to_have_text("Not checked")
    assert len(text_of(page)) > 200_000


def test_clicks_deep_in_a_long_article_do_not_move_the_page(page, server):
    start(page, server, "\n\n".join(f"{WAITED} It was day {n}." for n in range(120)))
    page.evaluate("biascorePage.reveal({start: 3000})")
    line = page.locator(".cm-line", has_text="day 60.")
    line.evaluate("line => line.scrollIntoView({block: 'center'})")
    page.wait_for_timeout(300)
    place, undo = line.bounding_box()["y"], button(page, "Undo").bounding_box()
    line.locator(".finding").click()
    expect(selected(page)).to_be_in_viewport()
    selected(page).locator(".fix").dblclick()
    button(selected(page), "Dismiss").dblclick()
    expect(page.locator(".progress")).to_contain_text("1 edit, 1 dismissed")
    assert abs(line.bounding_box()["y"] - place) < 2
    assert button(page, "Undo").bounding_box() == undo
    expect(button(page, "Hand it back")).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_tap_opens_a_sheet_and_next_is_in_reach(browser, server):
    size = {"width": 320, "height": 640}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as context:
        start(page := context.new_page(), server, "\n\n".join([WAITED] * 12))
        for name in ("Hand it back", "Next →"):
            expect(button(page, name)).to_be_in_viewport(ratio=1)
        underlined(page, "motorist").nth(6).tap()
        expect(page.locator(".count")).to_have_text("7 of 12")
        expect(editor(page)).not_to_be_focused()
        button(page, "Next →").tap()
        expect(selected(page)).to_be_in_viewport(ratio=1)
        words = page.locator(".article .finding.selected")
        expect(words).to_be_in_viewport()
        assert words.bounding_box()["y"] + 20 < selected(page).bounding_box()["y"]
        assert page.locator(".page").evaluate("page => page.scrollWidth <= page.clientWidth + 3")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_against_wcag_2_1_aa(page, server, scheme):
    def check():
        results = Axe().run(page, options=WCAG)
        assert not results.violations_count, results.generate_report()

    page.emulate_media(color_scheme=scheme)
    page.goto(server)
    add_rules(page)
    check()
    analyse(page, f"{NO_REPLY}\n\n{LOADED} {WAITED}")
    underlined(page, "motorist").click()
    check()
    for panel in ("Articles", "House style", "Settings", "Hand it back"):
        button(page, panel).first.click()
        check()
        button(page, "Done").click()
    page.get_by_role("button", name="Sources").click()
    page.locator(".article .statement").last.click()
    check()
