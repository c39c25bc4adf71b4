import random

import pytest

from biascore.errors import InputError
from biascore.export.markdown import to_markdown
from biascore.text.documents import read_document
from word_files import edited_at_random, review_of

STORY = """\
---
title: "Mayor slammed over ferry plan"
tags: [ferry]
---

Fares rise
==========

The trust passed a *reck*less budget, which a so-called [expert on
ferries](https://dunmere.example/a "Home") had drawn up.[^1]

<!-- Check the month. -->

## What happens next ##

> We waited years for this,
> and it is **absurd** &amp; late.

* North pier closes in `June` for work.
* South pier stays open.

![The pier](pier.png)

| Route | Fare |
|:------|-----:|
| North | Five pounds |

Riders may [object][form] until May.   No date is set.

[form]: https://dunmere.example/b
[^1]: The minutes record four hours.
"""

HUGO = """\
+++
title = 'Fares rise in June'
tags = ["ferry"]
+++

## The plan in short {#plan}

{{< figure src="the-trust.png" >}} The trust met on Monday and voted.

> [!NOTE]
> Not all of the fares are known.

- [x] xylophones travel free on Sundays.
- [ ] Bicycles cost more.

1. First the north pier closes.

   Then the ~~old~~ new boat comes.

<blockquote>It is <em>absurd</em>, and we object.</blockquote>

### 2. What it costs

The rest is online.
"""
ADDITIONS = ("calm", "very new", "R&D < 5", "café 😀", "it's")


def read(data):
    return read_document(data, "story.md")


def exported(data, old, new):
    text = read(data)
    assert old in text
    return to_markdown(review_of(text, text.replace(old, new, 1)), data)


@pytest.mark.parametrize(
    ("old", "new", "was", "now"),
    [
        ("", "", "", ""),
        ("slammed", "criticized", "slammed", "criticized"),
        ("slammed", 'called "late"', "slammed", r"called \"late\""),
        ("Fares rise", "Fares fall", "Fares rise", "Fares fall"),
        ("reckless ", "", "*reck*less ", ""),
        ("so-called expert", "writer", "so-called [expert on", "writer [on"),
        ("on ferries", "on boats", "ferries]", "boats]"),
        ("happens", "comes", "happens", "comes"),
        ("happens next", "happens\n\nNext", "happens next ##", "happens ##\n\nNext"),
        ("Fares rise", "Fares\n\nUp", "Fares rise\n==========", "Fares\n==========\n\nUp"),
        ("absurd", "odd", "**absurd**", "**odd**"),
        ("June", "July", "`June`", "`July`"),
        ("Five", "Six | seven", "Five", r"Six \| seven"),
        ("object", "write", "[object]", "[write]"),
        ("may object until", "may until", "[object][form] until", "[until][form]"),
        ("may object", "can write", "may [object]", "can [write]"),
        ("Riders may object until May. ", "", "Riders may [object][form] until May.   ", ""),
        ("four", "five", "four", "five"),
        ("is set", "is *set* <b>", "is set", r"is \*set\* \<b>"),
        ("South pier stays", "South pier\n\nIt stays", "pier stays", "pier\n* It stays"),
    ],
)
def test_the_file_changes_only_at_the_edit(old, new, was, now):
    assert exported(STORY.encode(), old, new).decode() == STORY.replace(was, now, 1)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_line_ends_and_encoding_are_kept(newline, encoding):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    source = "# The café’s plan\n\nIt is “absurd” and it is late. Pay fell.\n"
    edited = exported(saved(source), "late. Pay", "déjà vu.\n\nPay")
    assert edited == saved(source.replace("late. Pay", "déjà vu.\n\nPay"))


@pytest.mark.parametrize(
    ("source", "old", "new", "expected"),
    [
        ("## 1. Fares soar\n\nA b.", "soar", "rise", "## 1. Fares rise\n\nA b."),
        ("It is so.\n\n## Big fares\n", ".\n\nBig", " for", "It is so for fares\n"),
        ("It is at <https://a.example> now.", " at https://a.example", "", "It is now."),
        ("Fares rose^[By a lot] today.", "lot", "tenth", "Fares rose^[By a tenth] today."),
        ("```\nrun \\\n  it\n```\n\nA b.", "b.", "c.", "```\nrun \\\n  it\n```\n\nA c."),
    ],
)
def test_rarer_markup(source, old, new, expected):
    assert exported(source.encode(), old, new).decode() == expected


def test_a_deleted_paragraph_leaves_one_blank_line():
    source = b"One here.\n\nTwo *here*.\n\nThree here.\n"
    assert exported(source, "Two here.\n\n", "") == b"One here.\n\nThree here.\n"


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        (STORY, ["tags: [ferry]", "<!-- Check the month. -->", "![The pier](pier.png)"]),
        (HUGO, ['tags = ["ferry"]', '{{< figure src="the-trust.png" >}}']),
    ],
    ids=["plain", "with extensions"],
)
def test_random_edits_read_back_as_the_revised_text(source, kept):
    old = read(source.encode())
    for seed in range(100):
        new = edited_at_random(old, random.Random(seed), ADDITIONS)
        edited = to_markdown(review_of(old, new), source.encode())
        assert "".join(read(edited).split()) == "".join(new.split()), seed
        assert all(markup in edited.decode() for markup in kept), seed


@pytest.mark.parametrize(
    "front_matter",
    [
        "---\ntitle: Fares soar\n---",
        '+++\ntitle = "Fares soar"\n+++',
        '{\n  "title": "Fares soar"\n}',
        "---\ntitle: >\n  Fares soar\n  in June\n---",
    ],
)
def test_a_title_is_edited_inside_its_front_matter(front_matter):
    source = f"{front_matter}\n\nIt passed.\n"
    assert exported(source.encode(), "soar", "rise").decode() == source.replace("soar", "rise")


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [(STORY, "slammed", "<b>"), ("Fares rose^[By a lot] today.", " [By a lot]", "")],
    ids=["a tag in the title", "a note written in place"],
)
def test_an_edit_that_would_read_back_otherwise_is_refused(source, old, new):
    with pytest.raises(InputError, match="cannot be placed exactly"):
        exported(source.encode(), old, new)


def test_another_file_is_refused():
    with pytest.raises(InputError, match="not the one that this review started from"):
        to_markdown(review_of("Fares rise."), STORY.encode())


@pytest.mark.parametrize(
    ("source", "new", "expected"),
    [
        ("A [reckless](u) plan.", "A plan.", "A [plan](u)."),
        ("An [**absurd**](u) plan.", "A bold plan.", "A [bold](u) plan."),
        ("An [absurd](u) [old](v) plan.", "An old plan.", "An [old](v) [plan](u)."),
        ("It rose [wildly](u).", "It rose.", "It [rose](u)."),
        ('A <a href="u">reckless</a> plan.', "A plan.", 'A <a href="u">plan</a>.'),
        ("[Shockingly](u), fares rose.", "Fares rose.", "[Fares](u) rose."),
        ("A so-called [expert](u) spoke.", "A writer spoke.", "A [writer](u) spoke."),
    ],
)
def test_a_link_outlives_its_word(source, new, expected):
    assert exported(source.encode(), read(source.encode()), new).decode() == expected


def test_an_embedded_picture_stays():
    source = f"Pay fell. ![a](data:image/png;base64,{'A' * 500_000}) It is absurd."
    assert exported(source.encode(), "absurd", "odd").decode() == source.replace("absurd", "odd")


@pytest.mark.parametrize("word", ["plot", "reckless"])
def test_an_edit_after_a_superscript_is_placed(word):
    source = "The 40 m<sup>2</sup> plot is sold.<sup>12</sup>\n\nIt is a reckless buy.\n"
    assert exported(source.encode(), word, "yard").decode() == source.replace(word, "yard")
