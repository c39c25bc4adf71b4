"""Levels, kinds of copy and recasts on the Analyse page."""

import io

import docx
from playwright.sync_api import expect

from analyse_page import (
    add_rules,
    analyse,
    button,
    expect_text,
    export,
    selected,
    settle,
    text_of,
    underlined,
)
from mock_chat import mock_chat, saying

MATCH = (
    "The striker scored a penalty before half-time, and the referee waved on a motorist. "
    "“A motorist came on,” the coach said."
)


def test_a_kind_of_copy_is_only_suggested_and_word_has_notes_only_when_asked(page, server):
    def comments():
        said = docx.Document(io.BytesIO(export(page, "Word file"))).comments
        return sum(comment.text.count("Nobody says") for comment in list(said)[:-1])

    page.goto(server)
    add_rules(page)
    analyse(page, MATCH)
    expect(page.get_by_label("Kind of copy")).to_have_value("news")
    button(page, "Check it as sport").click()
    settle(page)
    expect(page.get_by_label("Kind of copy")).to_have_value("sport")
    underlined(page, "motorist").first.click()
    expect(selected(page)).to_contain_text("Serious")
    expect(button(page, "Suggest a recast")).to_have_count(0)
    assert comments() == 1
    button(page, "Hand it back").click()
    page.get_by_label("Also comment on quotations").check()
    button(page, "Done").click()
    assert comments() == 2


def test_a_recast_is_asked_for_once_and_made_only_when_chosen(page, start_server):
    text = "🎉 It rained.\n\nOne motorist waited at the gate."
    # Slower than the page's pause before it repeats a request.
    with (
        mock_chat(delay=4) as chat,
        start_server(BIASCORE_RECAST_URL=chat.url, BIASCORE_RECAST_MODEL="desk-model") as url,
    ):
        page.goto(url)
        add_rules(page)
        analyse(page, text)
        underlined(page, "motorist").click()
        expect(selected(page)).to_contain_text(f"this paragraph to 127.0.0.1:{chat.server_port}.")
        chat.answer = saying("One driver waited at the gate for 5 hours.")
        button(page, "Suggest a recast").click()
        expect(page.locator(".notice")).to_contain_text("it changes a number")
        chat.answer = saying("One driver waited at the gate.")
        button(page, "Suggest a recast").click()
        expect(selected(page)).to_contain_text("Recast by desk-model")
        assert (text_of(page), len(chat.requests)) == (text, 2)
        button(page, "Use it").click()
        expect_text(page, text.replace("motorist", "driver"))
