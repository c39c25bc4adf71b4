from pathlib import Path

from playwright.sync_api import expect

from biascore.storage.paths import ASSETS
from biascore.tables import open_table, to_csv

STORIES = """desk;story
<b>Post;The vote is on Friday.
<B>post;It is a disgraceful, absurd plan.
<b>Post;The council met on Monday.
Sport;
Sport;The game ended in a draw.
"""


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).first.click()
    return download.value.suggested_filename, open_table(download.value.path().read_bytes()).frame()


def press_first_rows_button(page):
    """The grid is a canvas, whose buttons have no role."""
    grid = page.locator(".dvn-scroller:visible").last
    grid.hover(position={"x": 40, "y": 50})
    grid.click(position={"x": 45, "y": 52}, delay=100)


def open_tab(page):
    return page.get_by_role("tab", selected=True)


def test_a_click_on_a_group_leads_to_its_articles_and_back_keeps_the_place(page, server):
    page.goto(f"{server}/Corpus")
    ticks = page.locator(".ytick")
    expect(ticks).to_have_text(
        [f"{name}12 articles" for name in ("Dunmere Bugle", "Skerrow Post", "Averil Courier")]
    )
    page.locator(".bars .point").nth(1).click(force=True)
    expect(open_tab(page)).to_have_text("Articles")
    name, articles = saved(page, "Download these articles")
    assert name == "articles-outlet-skerrow-post.csv"
    assert list(articles["outlet"]) == ["Skerrow Post"] * 12

    press_first_rows_button(page)
    expect(page.locator(".article")).to_have_text(articles["text"].iloc[0])
    page.go_back()
    expect(page.get_by_text("12 articles, counted")).to_be_visible()
    page.go_back()
    expect(open_tab(page)).to_have_text("Groups")
    expect(ticks).to_have_count(3)

    page.locator(".bars .point").nth(1).click(force=True)  # The same bar works again.
    expect(open_tab(page)).to_have_text("Articles")
    page.get_by_role("tab", name="Phrases").click()
    expect(page.locator(".phrase mark").first).to_be_visible()
    page.reload()
    name, phrases = saved(page, "Download every phrase")
    assert (name, set(phrases["group"])) == (
        "phrases-outlet-skerrow-post-writer.csv",
        {"Skerrow Post"},
    )


def test_an_upload_is_scored_and_a_reload_says_that_it_is_gone(page, server):
    page.goto(f"{server}/Corpus")
    expect(page.get_by_role("heading", name="An example collection")).to_be_visible()
    upload(page, "mine.csv", STORIES.encode())
    expect(page.get_by_text("1 article could not be scored")).to_be_visible()
    expect(page.locator(".ytick")).to_have_text(["<b>Post3 articles", "Sport1 article"])
    press_first_rows_button(page)
    expect(page.get_by_text("3 articles, counted")).to_be_visible()
    assert "post" not in page.url.lower()

    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("uploaded table, which is no longer here")
    page.get_by_role("button", name="Show the example").click()
    expect(page.get_by_role("heading", name="An example collection")).to_be_visible()


def test_an_upload_can_be_replaced_by_one_with_other_columns(page, server):
    page.goto(f"{server}/Corpus")
    expect(page.get_by_role("heading", name="An example collection")).to_be_visible()
    for name in ["desk", "town", "owner"]:
        upload(page, f"{name}.csv", STORIES.replace("desk", name).replace("Sport", name).encode())
        expect(page.locator(".ytick")).to_contain_text(["<b>Post", name])
        expect(page.get_by_test_id("stException")).to_have_count(0)


def test_an_article_opens_at_its_collections_threshold(page, server):
    table = open_table(ASSETS / "examples/collection/articles.csv").frame().head(1)
    assert table["findings"].iloc[0] == "0"
    page.goto(f"{server}/Corpus")
    expect(page.get_by_role("heading", name="An example collection")).to_be_visible()
    upload(page, "low.csv", to_csv(table.assign(threshold="0", note="added")))
    expect(page.get_by_role("heading", name="low.csv")).to_be_visible()
    page.get_by_role("tab", name="Articles").click()
    expect(page.get_by_text("1 article, counted")).to_be_visible()
    press_first_rows_button(page)
    expect(page.locator(".article")).to_have_text(table["text"].iloc[0])
    expect(page.locator(".article .finding").first).to_be_visible()  # It has none by default.
    page.get_by_role("link", name="Corpus").click()
    expect(page.get_by_role("heading", name="low.csv")).to_be_visible()


def test_a_released_collection_asks_before_other_weights_read_its_article(page, server):
    file = Path(__file__).parents[1] / "research/collections/released/collection/articles.csv"
    page.goto(f"{server}/Corpus")
    expect(page.get_by_role("heading", name="An example collection")).to_be_visible()
    upload(page, "old.csv", file.read_bytes())
    expect(page.get_by_text("18 articles and 72 sentences")).to_be_visible()
    page.get_by_role("tab", name="Articles").click()
    expect(page.get_by_text("18 articles, counted")).to_be_visible()
    page.locator(".dvn-scroller:visible").last.click(position={"x": 105, "y": 18}, delay=100)
    press_first_rows_button(page)  # The click on a heading has sorted the rows by their numbers.
    expect(page.get_by_role("dialog")).to_contain_text("scored with other weights")
    page.get_by_role("button", name="Open it with").click()
    expect(page.locator(".article")).to_have_text(open_table(file).frame()["text"].iloc[0])


def test_a_tab_that_the_page_opens_shows_over_a_slow_connection(page, server):
    # The page gets each run's first three tabs at one stroke, and the others after a pause.
    page.add_init_script("""window.WebSocket = class extends WebSocket {
        addEventListener(kind, listener) {
            let last = Promise.resolve();
            const slowly = (event) => {
                const text = new TextDecoder().decode(event.data);
                const wait = /Group by|Over time/.test(text) ? 500 : 0;
                if (wait) last = last.then(() => new Promise((done) => setTimeout(done, wait)));
                last = last.then(() => listener(event));
            };
            super.addEventListener(kind, kind === "message" ? slowly : listener);
        }
    }""")
    page.goto(f"{server}/Corpus")
    upload(page, "mine.csv", STORIES.encode())
    expect(page.locator(".ytick")).to_contain_text(["<b>Post", "Sport"])
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    press_first_rows_button(page)
    expect(open_tab(page)).to_have_text("Articles")
    expect(page.get_by_text("3 articles, counted")).to_be_visible()
