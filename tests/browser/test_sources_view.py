from playwright.sync_api import expect

from analyse_page import analyse, button, select_words
from source_stories import NO_REPLY


def card(page, name):
    return page.locator(".speaker-source", has=button(page, name))


def open_sources(page):
    page.get_by_role("navigation", name="View").get_by_role("button", name="Sources").click()


def test_an_editor_reads_corrects_and_dismisses_and_it_is_all_kept(page, server):
    page.goto(server)
    analyse(page, NO_REPLY)
    open_sources(page)
    button(page, "Tomas Reyl").click()
    expect(page.locator(".article .lit").last).to_contain_text("I never signed")
    page.get_by_label("Rename this source").fill("Tom Reyl")
    button(page, "Save").click()
    button(page, "Owen Tarn").click()
    page.get_by_label("Merge into another source").select_option("Nora Quill")
    expect(card(page, "Owen Tarn")).to_have_count(0)

    page.locator(".article .statement", has_text="paid her fees").click()
    page.locator(".speaker select").select_option(label="Someone else…")
    page.get_by_label("The speaker's name").fill("Eva <i>Marsh</i>")
    button(page.locator(".speaker"), "Save").click()
    expect(card(page, "Eva <i>Marsh</i>")).to_contain_text("paid her fees")
    select_words(page, "paid her fees in cash")
    page.keyboard.type("sent a cheque")
    expect(card(page, "Eva <i>Marsh</i>")).to_contain_text("sent a cheque")

    page.reload()
    open_sources(page)
    for name in ("Eva <i>Marsh</i>", "Tom Reyl"):
        expect(card(page, name)).to_be_visible()
    page.get_by_text("Your corrections (3)").click()
    for _ in range(2):
        button(page, "Take back").last.click()
    for name in ("Ines Barro", "Owen Tarn"):
        expect(card(page, name)).to_be_visible()


def test_a_question_shows_its_evidence_and_its_dismissal_is_undone(page, server):
    page.goto(server)
    analyse(page, NO_REPLY)
    expect(page.locator(".views .asked")).to_have_text("1 question")
    open_sources(page)
    button(page, "Show the evidence").click()
    expect(page.locator(".article .lit").first).to_be_visible()
    button(page.locator(".question"), "Dismiss").click()
    expect(page.locator(".views .asked")).to_have_count(0)
    page.keyboard.press("Control+z")
    expect(page.locator(".views .asked")).to_have_text("1 question")
