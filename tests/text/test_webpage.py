import pytest

from articles import BODY, HEADLINE, QUOTATION, quoted_in, sentences_of
from biascore.text.documents import read_document
from scripts.accuracy.reading import overlap, page_scores
from shared_data import SHARED, needs_shared

H1 = f"<h1>{HEADLINE}</h1>"
TEASERS = ["Hapless mayor in farcical bin row", "Parents savage potty homework ban"]


def paragraphs(start=0, end=None, tag="p"):
    return "".join(f"<{tag}>{text}</{tag.split()[0]}>\n" for text in BODY[start:end])


def each_teaser(pattern):
    return "".join(pattern.format(teaser) for teaser in TEASERS)


def read(article):
    page = (
        f"<!doctype html><title>{HEADLINE} | Tarn Courier</title>"
        f'<nav><a href="/">Home</a></nav>{article}<footer>The Tarn Courier</footer>'
    )
    return read_document(page.encode(), "story.html")


FURNITURE = {
    "advertisement": "<div>Advertisement</div>",
    "advertisement as a paragraph": "<p>ADVERTISEMENT</p><p>Story continues below this ad</p>",
    "advertiser's words": '<div class="ad-slot"><p>Save on winter tyres at Orle Motors.</p></div>',
    "sharing": '<div><h3>Share this:</h3><ul><li><a href="/f">Facebook</a><li>Email</ul></div>',
    "for screen readers": '<p class="sr-only">This link opens in a new window.</p>',
    "share line": "<p>Share this article</p>",
    "linked paragraphs": "<div><h3>Most read</h3>"
    + each_teaser("<a href=/1><p>{}</p></a>")
    + "</div>",
    "linked list": "<h2>More from us</h2><ul>" + each_teaser("<li><a href=/1>{}</a>") + "</ul>",
    "linked headings": "<section>" + each_teaser("<h3><a href=/1>{}</a></h3>") + "</section>",
    "read more": each_teaser("<p><b>READ MORE: </b><a href=/1>{}.</a></p>"),
    "read more, linked whole": each_teaser("<p><a href=/1>Related: {}</a></p>"),
    "cards with summaries": "<div><h2>Top stories</h2>"
    + each_teaser("<div><h3><a href=/1>{}</a></h3><p>Angry locals say it is a joke.</p></div>")
    + "</div>",
    "nested articles": each_teaser(
        "<article><h2><a href=/1>{}</a></h2><p>Angry locals say it is a joke.</p></article>"
    ),
    "named box": '<div class="related-stories">' + each_teaser("<p>{}</p>") + "</div>",
    "dated links": "<ul>" + each_teaser("<li><a href=/1>{}</a> <time>2 hours ago</time>") + "</ul>",
    "newsletter": '<div class="newsletter"><p>Get the best of the Courier each day.</p></div>',
    "call to sign up": '<p><a href="/n">Sign up</a> for our daily newsletter.</p>',
    "tips": "<p>Ida Renn covers boats. Follow her on Twitter.</p><p>Got a tip? Write in.</p>",
    "aside": "<aside>" + each_teaser("<p>{}.</p>") + "</aside>",
    "pull quote": f'<blockquote class="pullquote"><p>{BODY[1]}</p></blockquote>',
}


@pytest.mark.parametrize("place", [4, len(BODY)], ids=["inside", "after"])
@pytest.mark.parametrize("extra", FURNITURE.values(), ids=FURNITURE)
def test_what_the_site_adds_is_left_out(extra, place):
    text = read(
        f"<article>{H1}<div>{paragraphs(0, place)}{extra}{paragraphs(place)}</div></article>"
    )
    assert sentences_of(text) == [HEADLINE, *BODY]


def halves(first, second, between="<div class=slot>Advertisement</div>"):
    return f"<div {first}>{paragraphs(0, 5)}</div>{between}<div {second}>{paragraphs(5)}</div>"


BODY_CLASS = "class=article-body"
LAYOUTS = {
    "halves": f"<article>{H1}{halves(BODY_CLASS, BODY_CLASS)}</article>",
    "halves with no article": f"<div>{H1}{halves(BODY_CLASS, BODY_CLASS)}</div>",
    "halves with other classes": f"<article>{H1}{halves(BODY_CLASS, 'class=rest')}</article>",
    "halves in main": f"<main>{H1}{halves('class=entry-content', 'class=after-ad')}</main>",
    "halves in no named part": f"<div>{H1}{halves(BODY_CLASS, 'class=more')}</div>",
    "deeper second half": f"<article>{H1}<div {BODY_CLASS}>{paragraphs(0, 5)}</div>"
    f"<section><div class=paywall>{paragraphs(5)}</div></section></article>",
    "longer second half": f"<article>{H1}<div class=top>{paragraphs(0, 2)}</div>"
    f"<div {BODY_CLASS}>{paragraphs(2)}</div></article>",
    "one last paragraph": f"<article>{H1}<div {BODY_CLASS}>{paragraphs(0, -1)}</div>"
    f"{paragraphs(-1)}</article>",
    "lead in a div": f"<article>{H1}<div>{BODY[0]}</div><div {BODY_CLASS}>{paragraphs(1)}</div>"
    "</article>",
    "lead in the header": f"<header>{H1}{paragraphs(0, 1)}</header>"
    f"<article>{paragraphs(1)}</article>",
    "bare lead": f"<article>{H1}<div {BODY_CLASS}>{BODY[0]}{paragraphs(1)}</div></article>",
    "a div among paragraphs": f"<article>{H1}<div {BODY_CLASS}>{paragraphs(0, 3)}"
    f"{paragraphs(3, 4, 'div')}{paragraphs(4)}</div></article>",
    "divs": f"<article>{H1}{paragraphs(tag='div class=text')}</article>",
    "line breaks": f"<table><tr><td>{H1}{'<br><br>'.join(BODY)}</table>",
    "inside a form": f"<form><div class=has-sidebar>{H1}{paragraphs()}</div></form>",
    "a wrapper named for sharing": f"<div class='story share-enabled'>{H1}{paragraphs()}</div>",
    "headline given twice": f"<div>{H1}</div><article><h2>{HEADLINE}</h2>{paragraphs()}</article>",
    "linked headline": f"<div><h2><a href=/self>{HEADLINE}</a></h2>{paragraphs()}</div>",
    "comments and another story": f"<article>{H1}{paragraphs()}</article>"
    "<div id=comments><p>Only a fool would believe a word that this trust ever says.</p></div>"
    "<article><h2>Next</h2><p>The hapless mayor lost his farcical row over bins.</p></article>",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_no_paragraph_is_lost(layout):
    assert sentences_of(read(layout)) == [HEADLINE, *BODY]


def test_subheadings_lists_and_linked_words_stay():
    inner = (
        "<h2>What changes</h2><ul><li>Later boats</li><li>A <a href=/c>cap on freight</a></li></ul>"
        '<p><a href="/audit">An audit found two faults.</a></p><p>Share prices did not move.</p>'
    )
    text = read(f"<article>{H1}{paragraphs(0, 4)}{inner}{paragraphs(4)}</article>")
    assert sentences_of(text)[5:10] == [
        "What changes",
        "Later boats",
        "A cap on freight",
        "An audit found two faults.",
        "Share prices did not move.",
    ]


@pytest.mark.parametrize("place", [0, 4, len(BODY)])
@pytest.mark.parametrize(
    "markup",
    [
        "<blockquote>{}</blockquote>",
        "<blockquote><p><i>{}</i></p></blockquote>",
        "<figure><blockquote><p>{}</p></blockquote></figure>",
        '<div class="embed"><blockquote class="twitter-tweet"><p>{}</p></blockquote></div>',
    ],
)
def test_block_quotations_are_a_sources(markup, place):
    body = paragraphs(0, place) + markup.format(QUOTATION) + paragraphs(place)
    text = read(f"<article>{H1}{body}</article>")
    assert quoted_in(text) == [QUOTATION]
    assert sentences_of(text) == [HEADLINE, *BODY[:place], QUOTATION, *BODY[place:]]


HIDDEN = {
    "a card of links": "<span><span><img>"
    + each_teaser("<a href=/1>{}</a>") * 2
    + "</span></span>",
    "a tooltip": f'<span class="tooltiptext">{TEASERS[0]}</span>',
    "by its role": f'<span role="tooltip">{TEASERS[0]}</span>',
    "by its class": f'<span class="note hidden">{TEASERS[0]}</span>',
    "by a style sheet": f'<span class="x2">{TEASERS[0]}</span>',
    "a comment in Google Docs": '<sup><a href="#cmnt1" id="cmnt_ref1">[a]</a></sup>',
    "in two ways": '<a href="#cmnt1" id="cmnt_ref1" hidden>[a]</a>',
    "a comment in Word": '<a class="msocomanchor" href="#_msocom_1">[IR1]</a>',
}
SHEET = (
    "<style>@media print{.a{color:red} .x1{display:none}} .x3,.x2{display:none}"
    "a:hover .x2{display:block} .x3{display:inline}</style>"
)


@pytest.mark.parametrize("hidden", HIDDEN.values(), ids=HIDDEN)
def test_hidden_words_stay_out_of_a_sentence(hidden):
    name = f'<span class="tooltip x1 x3 hidden md:inline">Ode Brill{hidden}</span>'
    comment = f'<div><p><a href="#cmnt_ref1" id="cmnt1">[a]</a>{QUOTATION}</p></div>'
    body = paragraphs().replace("Ode Brill", name)
    assert sentences_of(read(f"{SHEET}{H1}{body}{comment}")) == [HEADLINE, *BODY]


@pytest.mark.parametrize("heading", ["Share prices", "Related charges", "Cookie firm shuts"])
def test_a_section_named_after_its_heading_stays(heading):
    name = heading.lower().replace(" ", "-")
    section = f'<section id="{name}"><h2>{heading}</h2>{paragraphs(5)}</section>'
    text = read(f"<article>{H1}{paragraphs(0, 5)}{section}</article>")
    assert sentences_of(text) == [HEADLINE, *BODY[:5], heading, *BODY[5:]]


def test_prose_that_names_an_app_is_no_appeal():
    words = "Sales fell. Download speeds on the app halved. Follow-up posts on Twitter were rude."
    assert words in read(f"{H1}{paragraphs(0, 4)}<p>{words}</p>{paragraphs(4)}")


def test_a_power_stays_apart_from_its_number():
    assert "10⁶ by 25" in read(f"{H1}{paragraphs()}<p>It grew to 10<sup>6</sup> by 25 May.</p>")


def test_the_measure_counts_four_grams():
    assert overlap("a b c d e x", "a b c d e") == (2 / 3, 1.0)


@needs_shared
def test_precision_and_recall_on_real_pages():
    result = page_scores(SHARED / "data/web_pages").mean()
    assert result.precision >= 0.92 and result.recall >= 0.975
