"""What the browser keeps for the Analyse page: articles, files and house style."""

import io
import json
import re
from pathlib import Path

import docx
from playwright.sync_api import expect

from analyse_page import (
    CHROMIUM,
    RULES,
    add_rules,
    analyse,
    button,
    decisions,
    editor,
    expect_text,
    export,
    note_box,
    retype,
    selected,
    settle,
    text_of,
    underlined,
    upload,
)
from word_files import unzipped

WAITED = "One motorist waited at the gate."
STORED = """async () => {
    const wait = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
    await biascorePage.store.flushing;
    const database = await wait(indexedDB.open("biascore"));
    const records = await wait(database.transaction("work").objectStore("work").getAll());
    return JSON.stringify([records, sessionStorage, localStorage]);
}"""


def word_file(text):
    document, saved = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Harbour desk"
    document.add_paragraph(text)
    document.save(saved)
    return saved.getvalue()


def new_article(page):
    button(page, "Articles").click()
    button(page, "New article").click()


def test_work_and_the_reporters_file_are_there_after_the_browser_is_closed(
    browser, server, tmp_path
):
    def launched():
        path = tmp_path / "profile"
        return browser.browser_type.launch_persistent_context(path, executable_path=CHROMIUM)

    with launched() as context:
        (page := context.pages[0]).goto(server)
        add_rules(page)
        upload(page, "Open a file", "draft.docx", word_file(WAITED))
        page.locator(".fix").click()
        button(page, "Undo").click()
        for number in range(10):
            new_article(page)
            retype(page, f"Draft {number}")
        assert "Draft 9" in page.evaluate(STORED)
    with launched() as context:
        (page := context.pages[0]).goto(server)
        expect(editor(page)).to_have_text("Draft 9")
        button(page, "Articles").click()
        page.get_by_role("button", name=re.compile("^One motorist")).click()
        expect(underlined(page, "motorist")).to_be_visible()
        button(page, "Redo").click()
        parts = unzipped(export(page, "^Word file"))
        assert b"Harbour desk" in parts["word/header1.xml"]
        assert re.search(rb"<w:delText[^>]*>motorist", parts["word/document.xml"])


def test_two_tabs_follow_each_other_and_overwrite_nothing(page, context, server):
    page.goto(server)
    analyse(page, "It rained.")
    (other := context.new_page()).goto(server)
    expect_text(other, "It rained.")
    retype(other, "It poured.")
    expect_text(page, "It poured.")

    page.evaluate("biascorePage.store.channel.onmessage = null")  # as if it were frozen
    retype(other, "It snowed.")
    assert "snowed" in other.evaluate(STORED)
    retype(page, "It hailed.")
    expect(page.locator(".notice")).to_contain_text("Both versions are kept")
    records = json.loads(page.evaluate(STORED))[0]
    assert {record.get("text") for record in records} >= {"It snowed.", "It hailed."}


def test_a_full_store_is_reported_and_nothing_is_kept_on_request(page, server):
    page.goto(server)
    analyse(page, "It rained.")
    page.evaluate("""() => {
        window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    retype(page, "It poured.")
    expect(page.get_by_role("alert")).to_contain_text("would not store your work")
    page.evaluate("() => { IDBObjectStore.prototype.put = window.put; }")
    retype(page, "It poured down.")
    expect(page.get_by_role("alert")).to_have_count(0)

    button(page, "Articles").click()
    button(page, "Don't keep anything on this computer").click()
    assert "poured" in page.evaluate(STORED)
    button(page, "Yes, erase").click()
    button(page, "Done").click()
    retype(page, "It poured all day.")
    assert "poured" not in page.evaluate(STORED)
    with page.expect_event("dialog", lambda dialog: dialog.accept() or True):
        page.evaluate("setTimeout(() => location.reload())")
    expect(page.get_by_text("Nothing is kept on this computer")).to_be_visible()
    assert text_of(page) == ""


def test_what_the_last_release_kept_in_a_tab_is_taken_over_once(page, server):
    stored = (Path(__file__).parents[1] / "ui/released/tab-2.json").read_text("utf-8")
    page.goto(f"{server}/_stcore/health")
    page.evaluate(f"Object.assign(sessionStorage, {stored})")
    page.goto(server)
    expect(underlined(page, "motorist")).to_be_visible()
    page.wait_for_function("!sessionStorage['biascore.saved']")
    page.reload()
    notes = {one["note"]: one["text"] for one in decisions(page)}
    assert notes["Count them."] == "The vote was 7 to 2."
    assert notes["Their own word."] == "motorists"
    assert "poured" not in text_of(page)
    button(page, "Redo").click()
    assert "It poured" in text_of(page)
    for _ in range(2):
        button(page, "Undo").click()
    assert "on Monday" in text_of(page)
    button(page, "Articles").click()
    expect(page.locator(".earlier")).to_have_count(3)


def test_a_list_is_asked_about_counted_edited_and_lent_to_one_article(page, browser, server):
    page.goto(server)
    analyse(page, "The jetty and the quay were wet.")
    button(page, "House style").click()
    terms = ["jetty", *(f"term{a}{b}" for a in "abcdefgh" for b in "abcdefgh")]
    upload(page, "Add from a spreadsheet", "list.txt", "\n".join(terms).encode())
    expect(page.get_by_role("region", name="What was read")).to_contain_text("jetty")
    page.get_by_label("Terms with no status").select_option("ban")
    button(page, "Read it this way").click()
    expect(page.locator(".notice")).to_contain_text("65 terms: 65 banned, 0 to avoid and 0 allowed")
    page.get_by_label("Find a term").fill("jet")
    button(page, "Edit jetty").click()
    page.get_by_role("textbox", name="Term", exact=True).fill("quay")
    page.get_by_role("textbox", name="Replacement").fill("wharf")
    button(page, "Save").click()
    expect(page.locator(".notice")).to_contain_text("Saved 1 term: 1 banned")
    button(page, "Done").click()
    expect(page.locator('.article [data-reason="style"]')).to_have_text(["quay"])
    underlined(page, "quay").click()
    note_box(page).fill("Say where")

    review = export(page, "JSON")
    with browser.new_context() as elsewhere:
        (other := elsewhere.new_page()).goto(server)
        upload(other, "Open a file", "review.json", review)
        underlined(other, "quay").click()
        expect(selected(other)).to_contain_text("This review's own style")
        expect(note_box(other)).to_have_value("Say where")
        new_article(other)
        analyse(other, "The quay was dry.")
        expect(other.locator('.article [data-reason="style"]')).to_have_count(0)


def test_overriding_the_desks_ban_asks_first_and_can_be_undone(page, start_server, tmp_path):
    (style := tmp_path / "desk.csv").write_bytes(RULES)
    with start_server(BIASCORE_STYLE=str(style)) as url:
        page.goto(url)
        analyse(page, "Two motorists waited at the gate.")
        underlined(page, "motorists").click()
        expect(selected(page)).to_contain_text("Your desk's house style")
        for answer, left in (("Cancel", 1), ("Override the ban", 0)):
            button(page, "Always allow this term").click()
            button(page, answer).click()
            settle(page)
            expect(underlined(page, "motorists")).to_have_count(left)
        button(page, "House style").first.click()
        button(page, "Remove motorist").click()
        expect(underlined(page, "motorists")).to_have_count(1)
