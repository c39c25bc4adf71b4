"""An editor's hands on the Analyse page, for the browser tests."""

import json
import re
import shutil

from playwright.sync_api import expect

# The headless shell draws no toolbar, which costs a full browser a second for each window.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")
CHROMIUM = next(filter(None, map(shutil.which, _BROWSERS)), None)
# Rules give the same findings and fixes whatever the model's weights are.
RULES = b"Term;Status;Replacement;Note\nmotorist;Banned;driver;Nobody says motorist.\n"


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def editor(page):
    return page.get_by_role("textbox", name="Article")


def underlined(page, words):
    return page.locator(".article .finding.open", has_text=words)


def selected(page):
    return page.locator(".card.selected")


def note_box(page):
    return page.get_by_role("textbox", name="Note", exact=True)


def settle(page):
    expect(page.locator(".page")).to_have_attribute("data-busy", "false")


def text_of(page):
    return page.evaluate("biascorePage.view.state.doc.toString()")


def expect_text(page, text):
    page.wait_for_function(
        "text => window.biascorePage?.view.state.doc.toString() === text", arg=text
    )


def put_cursor(page, start, end=None):
    """Python's offsets, which count an emoji once."""
    text = text_of(page)
    anchor, head = (len(text[:at].encode("utf-16-le")) // 2 for at in (start, end or start))
    select = "selection => (biascorePage.view.dispatch({selection}), biascorePage.view.focus())"
    page.evaluate(select, {"anchor": anchor, "head": head})


def retype(page, text):
    """Playwright's `fill` selects in the DOM, which the editor may undo as it takes the focus."""
    expect(editor(page)).to_be_visible()
    put_cursor(page, 0, len(text_of(page)))
    page.keyboard.insert_text(text)
    expect_text(page, text)


def select_words(page, words):
    start = text_of(page).index(words)
    put_cursor(page, start, start + len(words))


def paste(page, text, html=""):
    editor(page).evaluate(
        """(node, [text, html]) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            clipboardData.setData("text/html", html);
            node.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }""",
        [text, html],
    )


def analyse(page, text):
    paste(page, text)
    button(page, "Analyse").click()
    settle(page)


def upload(scope, label, name, data):
    chooser = scope.locator("label", has_text=label).locator("input[type=file]").last
    chooser.set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def add_rules(page, table=RULES):
    button(page, "House style").click()
    upload(page, "Add from a spreadsheet", "style.csv", table)
    expect(page.locator(".notice")).to_contain_text("style.csv gave")
    button(page, "Done").click()


def export(page, label):
    button(page, "Hand it back").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=re.compile(label)).click()
    button(page, "Done").click()
    return download.value.path().read_bytes()


def decisions(page):
    return json.loads(export(page, "JSON"))["review"]["decisions"]
