import pytest

from articles import quoted_in, sentences_of
from biascore.errors import InputError
from biascore.text.documents import read_document


def read(source):
    return read_document(source.encode(), "story.md")


FRONT_MATTER = {
    "yaml": "---\ntitle: Fares frozen\nauthor: Ida Renn\n---",
    "comment first": "---\n# Draft\n\ntitle: 'Fares frozen' # for now\ntags:\n  - boats\n...",
    "blank line first": '\n---\n"date": 2020-01-01\nTitle: "Fares frozen"\n---  ',
    "folded title": "---\ndate published: today\ntitle: >-\n  Fares\n  frozen\ndraft: true\n---",
    "another thing's title": "---\nimage:\n  title: A boat\ntitle: Fares frozen\n---",
    "toml": '+++\ndraft = true\ntitle = "Fares frozen"\n[params]\nx = 1\n+++',
    "json": '{\n  "title": "Fares frozen",\n  "draft": true\n}',
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("matter", FRONT_MATTER.values(), ids=FRONT_MATTER)
def test_front_matter_gives_only_its_title(matter, line_end):
    text = read(f"{matter}\nPay fell.\n".replace("\n", line_end))
    assert sentences_of(text) == ["Fares frozen", "Pay fell."]
    assert text.split("\n").index("Pay fell.") == matter.count("\n") + 1


CASES = {
    "no title": ("---\nauthor: Ida\n---\nPay fell.", ["Pay fell."]),
    "empty front matter": ("---\n---\nPay fell.", ["Pay fell."]),
    "rules round prose": ("---\n\nPay fell.\n\n---\n\nRents rose.", ["Pay fell.", "Rents rose."]),
    "rules round an update": (
        "---\nUpdate: she quit\n\nShe left.\n\n---\n\nMore soon.",
        ["Update: she quit", "She left.", "More soon."],
    ),
    "rules round a note": ("---\nNote: Fares rose.\n---\nYes.", ["Note: Fares rose.", "Yes."]),
    "rules round a date": ("---\nDate: May 4\n\nShe left.\n---", ["Date: May 4", "She left."]),
    "a power": ("It is 10<sup>6</sup> by 25.", ["It is 10⁶ by 25."]),
    "embedded pictures": (
        f"Pay fell.\n\n![a](data:image/svg+xml;base64,{'A' * 500_000}) ![b][1]\n\n"
        f"[1]: <data:image/png;base64,{'/+' * 250_000}==>",
        ["Pay fell."],
    ),
    "rules round a heading": ("---\n# Fares\n\n---\nPay fell.", ["Fares", "Pay fell."]),
    "footnotes": (
        "Pay fell.[^1] Rents[^long-one] rose.[^none]\n\n[^1]: A\n  note.\n\n    More.\n"
        "[^long-one]: Short.\n[^unused]: Kept.",
        ["Pay fell.", "Rents rose.", "A note.", "More.", "Short.", "Kept."],
    ),
    "a note in place": (
        "Pay fell.^[So we hear.] Rents rose.",
        ["Pay fell.", "[So we hear.]", "Rents rose."],
    ),
    "tasks and attributes": ("# Fares {#fares}\n- [x] Ask\n- [ ] Wait", ["Fares", "Ask", "Wait"]),
    "template tags": (
        '{{< figure src="a.png" >}}\n\n{% include a.html %}\nPay fell.',
        ["Pay fell."],
    ),
    "reference links": ("See [the audit][1].\n\n[1]: https://a.example", ["See the audit."]),
}


@pytest.mark.parametrize(("source", "sentences"), CASES.values(), ids=CASES)
def test_markup_is_not_prose(source, sentences):
    assert sentences_of(read(source)) == sentences


@pytest.mark.parametrize(
    "quotation",
    [
        "\n> It is a sham.\n> Scrap it.\n",
        "> It is a sham.\nScrap it.\n",
        "> It is a sham.\n>\n> > - Scrap it.\n",
        "> [!NOTE]\n> It is a sham. Scrap it.\n",
        "\n<blockquote>It is a sham. <p>Scrap it.</p></blockquote>\n",
        "\n<blockquote>\n\nIt is a *sham*.\n\nScrap it.\n\n</blockquote>\n",
    ],
)
def test_block_quotations_are_a_sources(quotation):
    text = read(f"Renn wrote on Monday.\n{quotation}\nThe inept trust met.")
    assert quoted_in(text) == ["It is a sham. Scrap it."]
    assert sentences_of(text)[::3] == ["Renn wrote on Monday.", "The inept trust met."]


def nested(depth):
    return "".join(f"{'  ' * level}- Ward {level}.\n" for level in range(depth)) + "\nPay fell."


@pytest.mark.parametrize("depth", [10, 49])
def test_deep_lists_lose_nothing(depth):
    expected = [f"Ward {level}." for level in range(depth)]
    assert sentences_of(read(nested(depth))) == [*expected, "Pay fell."]


@pytest.mark.parametrize("source", [nested(50), ">" * 300 + " Pay fell."], ids=["list", "quote"])
def test_nesting_past_the_limit_is_refused(source):
    with pytest.raises(InputError, match=r"story\.md nests .* line \d+"):
        read(source)


@pytest.mark.parametrize("section", ["<![if !supportLists]>", "<![draft]>", "<![ 1 ]>"])
def test_a_marked_section_in_html_is_skipped(section):
    assert sentences_of(read(f"<div>\n{section}Fares fell.\n</div>")) == ["Fares fell."]
