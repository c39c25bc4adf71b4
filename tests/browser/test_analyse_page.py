import io
import json
import re
import zipfile

import docx
import pytest
from playwright.sync_api import expect

from biascore.export.track_record import how_often_right
from biascore.models.hub import fetch
from biascore.models.manifest import BASE, REVISIONS
from biascore.models.sensitivity import levels

LOADED = "Spineless left-wing politicians rammed through their disastrous scheme."
SLAMMED = "Mayor Ilka Brandt slammed the council on Tuesday."
TYPED = "Tolls went from $2 to $3 at *two* gates 🎉, said <b>Road 9</b> </script> [sic](2)."
ARTICLE = f"The ferry leaves at nine. {LOADED}\n\n{TYPED}"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def paste(page, text):
    page.get_by_role("textbox", name="Article").fill(text)
    button(page, "Analyse").click()


def sentence(page, text):
    return page.locator(".article .sentence", has_text=text)


def underlined(page, text):
    return page.locator(".article .finding.open", has_text=text)


def selected(page):
    return page.locator(".card.selected")


def upload(page, label, name, data):
    chooser = page.locator("label", has_text=label).locator("input[type=file]")
    chooser.set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def export(page, label):
    button(page, "Hand it back").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    button(page, "Done").click()
    return download.value.path().read_bytes()


def word_file(*paragraphs):
    document, saved = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Harbour desk"
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(saved)
    return saved.getvalue()


def test_with_an_empty_cache_a_loaded_verb_is_fixed_and_exported(page, start_server, hub, tmp_path):
    with start_server(HF_HUB_CACHE=str(tmp_path / "empty")) as url:
        page.goto(url)
        paste(page, f"{SLAMMED} She slammed the door as she left.")
        expect(page.locator(".article .finding.open")).to_have_text(["slammed"])
        expect(underlined(page, "slammed")).to_have_css("text-decoration-line", "underline")
        underlined(page, "slammed").click()
        expect(selected(page)).to_contain_text("Loaded verb")
        expect(selected(page)).to_contain_text("colours the speaker")
        button(page, "Replace “slammed” with “criticized”").click()
        revised = (
            "Mayor Ilka Brandt criticized the council on Tuesday. She slammed the door as she left."
        )
        assert export(page, re.compile("^Revised text")).decode() == revised
        assert not (tmp_path / "empty").exists()

        # Another model does need a download. When that fails, the work stays and a retry works.
        button(page, "Settings").click()
        page.get_by_label("Finds bias").select_option("bias-detector-repro")
        expect(page.get_by_role("alert")).to_contain_text(f"Could not download {BASE}")
        expect(page.get_by_role("alert")).to_be_in_viewport()
        expect(page.get_by_role("button", name="the default model")).to_be_visible()
        hub.repositories[BASE] = fetch(BASE, ["config.json"], revision=REVISIONS[BASE])[0].parent
        page.get_by_label("Finds bias").select_option("bias-detector-repro")
        button(page, "Done").click()
        expect(page.locator(".warning")).to_contain_text("judges whole sentences only")
        expect(page.locator(".credit")).to_contain_text("bias-detector-repro")
        expect(page.locator(".article")).to_have_text(revised)


def test_paste_an_article_and_read_its_verdict_and_type(page, server):
    page.goto(server)
    button(page, "Analyse").click()
    expect(page.get_by_role("alert")).to_contain_text("no text to analyse")
    paste(page, ARTICLE)
    expect(page.locator(".article p")).to_have_text(ARTICLE.split("\n\n"))
    assert page.locator(".article").bounding_box()["y"] < 160
    expect(page.locator(".overall")).to_contain_text("political")
    underlined(page, "disastrous").click()
    expect(selected(page).locator("summary")).to_contain_text("biased. Bias type: political")

    thresholds = levels("biascore")
    button(page, "Settings").click()
    for level in ("Lowest", "Standard"):
        button(page, level).click()
        expect(page.locator(".record")).to_have_text(how_often_right("biascore", thresholds[level]))
    page.keyboard.press("Escape")

    page.get_by_role("link", name="About").click()
    expect(page.get_by_role("heading", name="Where your text goes")).to_be_visible()
    page.get_by_role("link", name="Analyse").click()
    underlined(page, "disastrous").click()
    selected(page).locator("summary").click()
    button(page, "Compare two research models on it").click()
    expect(page.get_by_role("textbox")).to_have_value(LOADED)


def test_filter_step_by_keyboard_and_fix_all_alike(page, server):
    quoted = "“It is a sleazy swindle,” she said."
    again = "The union slammed the proposal on Friday."
    page.goto(server)
    paste(page, f"{SLAMMED} The board approved the disastrous plan. {quoted} {again}")
    expect(page.get_by_role("heading", level=1)).to_have_text("3 things to check")
    expect(page.locator(".quotations")).to_contain_text("In quotations, not counted")
    for key, words in (("ArrowRight", "slammed"), ("j", "disastrous"), ("ArrowLeft", "slammed")):
        page.keyboard.press(key)
        expect(page.locator(".article .finding.selected")).to_have_text(words)
    button(page, "Loaded verb 2").click()
    expect(page.locator(".article .finding.open")).to_have_text(["slammed", "slammed"])
    page.keyboard.press("ArrowRight")
    button(page, "Fix all 2 like this").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("1 thing to check")
    expect(page.locator(".article")).not_to_contain_text("slammed")
    button(page, "Undo").click()
    expect(underlined(page, "slammed")).to_have_count(2)


def test_the_walk_keeps_its_place_and_a_note_its_typing_while_edits_land(page, server):
    both = "The union slammed the disastrous plan."
    page.goto(server)
    paste(page, f"{SLAMMED} {both} It rained. The judge blasted the ruling on Friday.")
    words = page.locator(".article .selected")
    underlined(page, "slammed").nth(1).click()
    note = page.get_by_role("textbox", name="Note")
    # The fix and the first letters come in one step, before the server can answer.
    selected(page).locator(".fix.first").evaluate("""fix => {
        const root = fix.getRootNode();
        fix.click();
        const note = root.querySelector(".card.selected input");
        note.focus();
        note.value = "Says";
        note.dispatchEvent(new Event("input"));
    }""")
    expect(page.locator(".progress")).to_contain_text("1 edit")
    page.keyboard.type(" who?")
    expect(note).to_have_value("Says who?")

    button(page, "Edit sentence").click()
    page.get_by_role("textbox", name="Edit the sentence").fill("The union met.")
    page.keyboard.press("Control+Enter")
    expect(words).to_have_text("The union met.")
    expect(note).to_have_value("Says who?")
    page.keyboard.press("Shift+J")
    expect(words).to_have_text("It rained.")
    page.keyboard.press("Escape")
    page.keyboard.press("j")
    expect(words).to_have_text("blasted")


def test_from_a_word_file_to_a_review_reopened_in_another_tab(page, context, server):
    draft = word_file(
        "The mayor unveiled a disgraceful parking plan.", SLAMMED, "The vote is on Friday."
    )
    page.goto(server)
    upload(page, "Open a file", "draft.docx", draft)

    # No step waits for the one before it, and the reloads wait for nothing.
    button(page, "Delete “disgraceful”").click()
    underlined(page, "slammed").click()
    page.get_by_role("textbox", name="Note").fill("Runs as opinion")
    selected(page).get_by_role("button", name="Dismiss").click()
    sentence(page, "The vote").click()
    button(page, "Edit sentence").click()
    page.get_by_role("textbox", name="Edit the sentence").fill("The vote is on Monday.")
    page.reload()
    expect(page.locator(".toolbar")).to_contain_text("1 edit not saved")
    button(page, "Save and recheck").click()
    page.reload()
    progress = "2 edits, 1 dismissed. The first draft had 2 to check."
    expect(page.locator(".progress")).to_have_text(progress)
    expect(page.locator(".article p").first).to_have_text("The mayor unveiled a parking plan.")

    marked = zipfile.ZipFile(io.BytesIO(export(page, "Word file")))
    assert b"Harbour desk" in marked.read("word/header1.xml")
    assert re.search(rb"<w:delText[^>]*> ?disgraceful", marked.read("word/document.xml"))
    assert b"Runs as opinion" in marked.read("word/comments.xml")

    other = context.new_page()
    other.goto(server)
    expect(other.get_by_role("textbox", name="Article")).to_have_value("")
    upload(other, "Open a file", "review.json", export(page, "(JSON)"))
    expect(other.locator(".progress")).to_have_text(progress)
    other.locator(".article .finding.dismissed").click()
    button(other, "Reopen").click()
    expect(underlined(other, "slammed")).to_be_visible()
    expect(other.get_by_role("textbox", name="Note")).to_have_value("Runs as opinion")
    button(other, "Undo").click()
    expect(other.locator(".article p").last).to_have_text("The vote is on Friday.")
    other.reload()
    button(other, "Redo").click()
    expect(other.locator(".article p").last).to_have_text("The vote is on Monday.")
    button(other, "Hand it back").click()
    upload(other, "choose that file", "draft.docx", draft)
    expect(other.get_by_role("dialog")).to_contain_text("You get draft.docx back")
    button(other, "Done").click()

    button(other, "Articles").click()
    other.get_by_role("button", name="Erase this article").click()
    assert "vote" in other.evaluate("JSON.stringify(sessionStorage)")
    button(other, "Yes, erase").click()
    other.wait_for_function("!/vote|draft.docx/.test(JSON.stringify(sessionStorage))")


def test_a_click_made_while_the_connection_is_down_counts_when_it_returns(page, server):
    page.add_init_script("""window.WebSocket = class extends WebSocket {
        constructor(...given) { super(...given); window.socket = this; }
    }""")
    page.goto(server)
    paste(page, SLAMMED)
    button(page, "Dismiss").evaluate(
        "dismiss => { socket.close(); setTimeout(() => dismiss.click()); }"
    )
    expect(page.locator(".progress")).to_contain_text("1 dismissed")


def test_a_block_quotation_is_set_apart_as_a_sources(page, server):
    page.goto(server)
    upload(page, "Open a file", "draft.md", f"The letter ran:\n\n> {SLAMMED}\n".encode())
    expect(page.locator(".article .indented .finding.quoted")).to_have_text("slammed")
    expect(page.get_by_role("heading", level=1)).to_have_text("Nothing to check")


def test_a_note_on_an_open_finding_reaches_the_exports(page, server):
    page.goto(server)
    paste(page, SLAMMED)
    underlined(page, "slammed").click()
    page.get_by_role("textbox", name="Note").fill("Check the tape")
    assert b"Check the tape" in export(page, "(HTML)")
    assert b"Check the tape" in export(page, "Findings (CSV)")


def test_typing_survives_a_reload_and_an_example(page, server):
    page.goto(server)
    page.get_by_role("textbox", name="Article").fill(ARTICLE)
    page.reload()
    expect(page.get_by_role("textbox", name="Article")).to_have_value(ARTICLE)
    button(page, "Straight report").click()
    expect(page.locator(".article")).to_contain_text("Harbour board")
    button(page, "Articles").click()
    button(page, "New article").click()
    button(page, "Analyse").click()
    expect(page.locator(".article")).to_contain_text(LOADED)


def test_a_refused_edit_keeps_its_text_and_shows_why_on_screen(page, server):
    page.goto(server)
    paste(page, "\n\n".join(f"The ferry left pier {number} at nine." for number in range(60)))
    sentence(page, "pier 59").click()
    button(page, "Edit sentence").click()
    page.get_by_role("textbox", name="Edit the sentence").fill("x" * 200_000)
    button(page, "Save and recheck").click()
    expect(page.get_by_role("alert")).to_contain_text("the limit is 200,000")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert len(page.get_by_role("textbox", name="Edit the sentence").input_value()) == 200_000


def test_a_spreadsheets_banned_term_is_fixed_and_its_rule_stays_with_the_review(
    page, context, server
):
    page.goto(server)
    paste(page, "Motorists queued at the pier. One motorist left.")
    expect(page.locator(".article")).to_be_visible()
    button(page, "House style").click()
    table = b"Term;Status;Replacement;Note\nmotorist;Banned;driver;Nobody says motorist.\n"
    upload(page, "Add from a spreadsheet", "style.csv", table)
    expect(page.get_by_role("textbox", name="Term").first).to_have_value("motorist")
    page.get_by_role("textbox", name="Term").last.fill("pier")
    page.keyboard.press("Escape")
    expect(underlined(page, "pier")).to_be_visible()

    underlined(page, "Motorists").click()
    expect(selected(page)).to_contain_text("Nobody says motorist.")
    expect(selected(page)).to_contain_text("Rule: Your house style")
    button(page, "Replace “Motorists” with “Drivers”").click()
    expect(page.locator(".article")).to_contain_text("Drivers queued")

    other = context.new_page()
    other.goto(server)
    upload(other, "Open a file", "review.json", export(page, "(JSON)"))
    underlined(other, "motorist").click()
    expect(selected(other)).to_contain_text("Nobody says motorist.")


def test_a_term_is_allowed_from_its_card_and_a_pack_is_switched_off(page, server):
    page.goto(server)
    paste(page, "The mayor unveiled a disgraceful parking plan. It has no handicapped space.")
    underlined(page, "disgraceful").click()
    button(page, "Always allow this term").click()
    expect(page.locator(".article .finding.allowed")).to_have_text("disgraceful")
    expect(page.locator(".article .flagged")).to_have_count(0)
    expect(page.locator(".card.open", has_text="rule,")).to_have_count(1)
    button(page, "House style").click()
    page.get_by_role("checkbox", name="Disability").uncheck()
    expect(page.locator(".card.open", has_text="rule,")).to_have_count(0)


@pytest.mark.parametrize("width", [390, 1280])
def test_nothing_spills_over_and_a_card_leaves_its_words_in_sight(page, server, width):
    page.set_viewport_size({"width": width, "height": 760})
    page.goto(server)
    button(page, "Opinion piece").click()
    page.locator(".article .finding.open").last.click()
    card, words = selected(page), page.locator(".article .finding.selected")
    expect(card).to_be_in_viewport(ratio=0.9)
    box, place = card.bounding_box(), words.first.bounding_box()
    assert place["y"] + place["height"] <= box["y"] or place["x"] + place["width"] <= box["x"]
    assert page.locator(".page").evaluate("page => page.scrollWidth <= page.clientWidth + 3")


def test_what_the_first_release_kept_in_the_tab_opens_whole(page, server):
    text = "The plan is absurd. It rained."
    plain = {"mostly_quoted": False, "types": [], "words": []}
    word = {"text": "absurd", "start": 12, "end": 18, "score": 0.9, "quoted": False}
    report = {
        **{"format": 1, "model": {"detector": "biascore", "types": "biascore"}, "threshold": 0.8},
        **{"warnings": [], "quotations": [], "text": text},
        "sentences": [
            {
                **plain,
                "text": text[:19],
                "start": 0,
                "end": 19,
                "probability": 0.9,
                "words": [word],
            },
            {**plain, "text": text[20:], "start": 20, "end": 30, "probability": 0.1},
        ],
    }
    stored = {
        "biascore.saved": json.dumps({"review": json.dumps(report), "earlier": [], "terms": []}),
        "biascore.draft": text,
        "biascore.unsaved": json.dumps([["text It rained.", "It poured."]]),
    }
    page.add_init_script(f"Object.assign(sessionStorage, {json.dumps(stored)})")
    page.goto(server)
    expect(page.locator(".article .finding")).to_have_text("absurd")
    expect(page.get_by_role("textbox", name="Edit the sentence")).to_have_value("It poured.")
    button(page, "Read it with the default model").click()
    expect(underlined(page, "absurd")).to_be_visible()


def test_erasing_also_clears_a_sentence_from_the_attention_page(page, server):
    page.goto(server)
    paste(page, SLAMMED)
    page.get_by_role("link", name="Attention").click()
    page.get_by_role("textbox", name="Sentence").fill("A private line.")
    page.keyboard.press("Enter")
    page.wait_for_url("**/Attention?sentence=*")
    page.get_by_role("link", name="Analyse").click()
    button(page, "Articles").click()
    page.get_by_role("button", name="Erase this article").click()
    button(page, "Yes, erase").click()
    page.wait_for_function("!/slammed/.test(JSON.stringify(sessionStorage))")
    page.go_back()
    expect(page.get_by_text("A link does not carry a sentence of your own")).to_be_visible()
    expect(page.get_by_role("textbox", name="Sentence")).not_to_have_value("A private line.")
