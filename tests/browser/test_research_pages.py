import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

LONG = "Counterrevolutionaries " + " ".join(["say the absurd new plan was bad ,"] * 14) + " ."
TABLE = """text,label,old_pred,old_prob,biascore,is_quote
It rained.,0,1,0.8,70,0
An absurd plan.,1,1,0.9,95,1
The vote is today.,0,1,0.6,10,0
"""
# For each word on an axis: its size, whether it is inside the image, and where it is anchored.
WORDS = """(root, selector) => {
  const frame = root.getBoundingClientRect();
  return [...root.querySelectorAll(selector)].map((word) => {
    const box = word.getBoundingClientRect(), at = word.getScreenCTM();
    const size = parseFloat(getComputedStyle(word).fontSize) * Math.hypot(at.a, at.b);
    const inside = box.left >= frame.left - 1 && box.right <= frame.right + 1
      && box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1;
    return { text: word.textContent, size, inside, right: box.right, top: box.top };
  });
}"""
TICKS = ".xaxislayer-above text, .yaxislayer-above text"


def saved(page, name, kind):
    with page.expect_download() as download:
        if kind in ("csv", "tex"):
            page.locator(f".st-key-{kind}-{name} button").click()
        else:
            page.locator(f".st-key-save-{name}").get_by_role("button", name=kind.upper()).click()
    assert download.value.suggested_filename == f"{name}.{kind}"
    return download.value.path().read_bytes()


def readable_words(root, selector=TICKS):
    words = root.evaluate(WORDS, selector)
    assert [word for word in words if word["size"] < 11.9 or not word["inside"]] == []
    return words


def words_in_download(page, name):
    image = page.context.new_page()
    image.set_content(saved(page, name, "svg").decode())
    words = readable_words(image.locator("svg").first)
    image.close()
    return words


def pick(page, name, option):
    box = page.locator(f".st-key-address-{name}").get_by_role("combobox")
    # A scroll closes the list, and the one that click() makes is reported after the click.
    box.scroll_into_view_if_needed()
    page.evaluate("new Promise(requestAnimationFrame)")
    box.click()
    page.get_by_role("option", name=option, exact=True).click()


def type_sentence(page, text):
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")


def test_attention_from_a_deep_link_on_a_cold_server(page, start_server):
    with start_server() as url:
        page.goto(f"{url}/Attention?sentence=3&layer=9&head=2")
        expect(page.locator(".st-key-paper-view .hm image")).to_have_count(4)
        expect(page.get_by_text("The default model, biascore, finds “reckless")).to_be_visible()
        expect(page.get_by_text("da-roberta-repro, layer 9, head 2")).to_be_visible()
        pick(page, "layer", "3")
        expect(page.get_by_text("da-roberta-repro, layer 3, head 2")).to_be_visible()
        page.go_back()
        expect(page.get_by_text("da-roberta-repro, layer 9, head 2")).to_be_visible()

        type_sentence(page, "A </script><img src=x> tag broke it.")
        words = ["A", *"</", "script", *"><", "img", "src", *"=x>", "tag", "broke", "it", "."]
        expect(page.locator(".st-key-paper-view .xaxislayer-above text")).to_have_text(words)
        assert re.search(r"\?sentence=[0-9a-f]{8}&layer=9&head=2$", page.url)
        assert saved(page, "paper-view", "png").startswith(b"\x89PNG")
        assert b"biascore: findings" in saved(page, "paper-view", "csv")

        page.get_by_role("tab", name="Where they differ").click()
        expect(page.locator(".st-key-layers-and-heads .hm image")).to_be_attached()
        numbers = [word["text"] for word in words_in_download(page, "layers-and-heads")]
        assert numbers == [str(number) for number in range(1, 13)] * 2

        page.get_by_role("tab", name="BertViz").click()
        for index in range(2):
            frame = page.frame_locator("iframe").nth(index)
            expect(frame.locator("#left text")).to_have_text(["<s>", *words, "</s>"])
            expect(frame.locator("#attention line").first).to_be_attached()

        page.get_by_role("button", name="Published pair").click()
        expect(page.get_by_role("alert")).to_contain_text("Could not download himel7/bias-detector")
        page.get_by_role("button", name="Use the bundled pair").click()
        expect(page.get_by_text("These are not the published weights")).to_be_visible()
        page.reload()
        expect(page.get_by_role("textbox")).to_have_value("A </script><img src=x> tag broke it.")
        (other := page.context.new_page()).goto(page.url)
        expect(other.get_by_text("A link does not carry a sentence of your own")).to_be_visible()


def test_the_longest_sentence_is_readable_on_screen_and_in_downloads(page, server):
    page.goto(f"{server}/Attention?a=biascore")
    expect(page.locator(".st-key-word-by-word .hm image")).to_have_count(2)
    type_sentence(page, LONG)
    strips, words = page.locator(".st-key-paper-view .js-plotly-plot"), LONG.split()
    expect(strips.locator(TICKS)).to_have_text(words)
    for drawn in (readable_words(strips), words_in_download(page, "paper-view")):
        assert [word["text"] for word in drawn] == words
        # Slanted words overlap if they stand closer than 1.4 times their height.
        steps = [b["right"] - a["right"] for a, b in pairwise(drawn)]
        assert min(map(abs, steps)) > 1.42 * drawn[0]["size"]

    expect(page.locator(".st-key-word-by-word").locator(TICKS)).to_have_count(4 * len(words))
    drawn = words_in_download(page, "word-by-word")
    across, down = drawn[: len(words)], drawn[len(words) : 2 * len(words)]
    assert abs(across[1]["right"] - across[0]["right"]) > across[0]["size"]
    assert abs(down[1]["top"] - down[0]["top"]) > down[0]["size"]

    page.get_by_role("tab", name="BertViz").click()
    frame = page.frame_locator("iframe").first
    expect(frame.locator("#left text")).to_have_count(len(words) + 2)
    assert len(readable_words(frame.locator("svg"), "text")) == 2 * (len(words) + 2)
    page.get_by_text("Model view").click()
    expect(frame.get_by_text("Layers", exact=True)).to_be_attached()
    frame.locator("#attn_background_0_5").click(position={"x": 9, "y": 9}, force=True)
    detail = readable_words(frame.locator("svg"), "text.token")
    assert [word["text"] for word in detail[1 : len(words) + 1]] == words
    panel = frame.locator("rect.detail").evaluate("(box) => box.getBoundingClientRect().right")
    assert max(word["right"] for word in detail) <= panel


def test_results_open_with_the_answer_and_back_keeps_the_place(page, server):
    page.goto(f"{server}/Results")
    answer = page.locator("strong", has_text="macro F1")
    expect(answer).to_contain_text("after Holm's correction")
    expect(page.get_by_text("Is it better than counting words and word pairs?")).to_be_in_viewport()
    assert b"\\toprule" in saved(page, "f1", "tex")
    assert [word["text"] for word in words_in_download(page, "f1-by-fold")][:5] == list("12345")

    pick(page, "b", "tfidf")
    expect(answer).to_contain_text("ahead of tfidf")
    page.get_by_role("tab", name="Curves and confusion").click()
    expect(page.locator(".st-key-roc .scatterlayer .trace").first).to_be_attached()
    pick(page, "run", "Finished models on BABE's test rows")
    expect(answer).not_to_contain_text("tfidf")
    page.go_back()
    expect(answer).to_contain_text("ahead of tfidf")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Curves and confusion")
    assert page.url.endswith("?b=tfidf&tab=2")


@pytest.fixture
def uploaded(page, server):
    page.goto(f"{server}/Results")
    page.get_by_role("button", name="Upload your own").click()
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    page.locator("input[type=file]").set_input_files(file)
    for model in ("old_prob", "biascore"):
        page.locator(".st-key-column-predictions").get_by_role("combobox").fill(model)
        page.get_by_role("option", name=model, exact=True).click()
        expect(page.get_by_text(f"“{model}” as p")).to_be_visible()
    page.keyboard.press("Escape")
    return page


def test_an_uploads_error_opens_in_attention_and_back_returns_to_it(uploaded):
    page = uploaded
    expect(page.get_by_text("“biascore” as percentages from 0 to 100")).to_be_visible()
    page.get_by_role("tab", name="Errors").click()
    page.get_by_role("link", name="Open in Attention").first.click()
    expect(page.get_by_role("textbox")).to_have_value("It rained.")
    expect(page.get_by_text("Below are the finished weights of biascore")).to_be_visible()
    expect(page.get_by_text("biascore: attention")).to_be_visible()
    assert "/Attention?a=biascore&b=bias-detector-repro&" in page.url
    page.go_back()
    expect(page.get_by_text("2 false positives of old_prob")).to_be_in_viewport()


def test_results_go_when_their_file_is_removed(uploaded):
    uploaded.get_by_role("button", name="Remove mine.csv").click()
    expect(uploaded.get_by_role("tab")).to_have_count(0)
    expect(uploaded.get_by_text("is ahead of")).to_have_count(0)
