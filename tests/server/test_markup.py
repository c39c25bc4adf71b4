"""Text that comes as `data`, with markup in it."""

import json
import re
from random import Random
from types import SimpleNamespace

import pytest

import tiny
from biascore.server.checker import Checker
from biascore.server.draft import Draft, Part
from biascore.server.matches import _place
from biascore.server.parameters import read_check
from biascore.style import Rule, Style
from biascore.text.changes import Change, apply_changes
from biascore.text.spans import Span

STYLE = Style((Rule("levy", "ban", ("excise",)), Rule("tax grab", "ban", ("tax rise",))))
STORY = (
    "😀 The board passed a reckless plan. It was a levy on fuel, and an absurd one.\n\n"
    "Shameful, reckless spending 𝒳 followed the tax grab. “It is absurd to me,” she said."
)


@pytest.fixture(scope="module")
def checker():
    return Checker(tiny.scripted_analyzer(), STYLE)


def checked(checker, annotation, level="default"):
    """The client's whole text, and each match as (start, end, replacements) in its characters."""
    source = "".join(part.get("text", part.get("markup")) for part in annotation)
    units = source.encode("utf-16-le", "surrogatepass")

    def index(offset):
        return len(units[: 2 * offset].decode("utf-16-le", "surrogatepass"))

    fields = {"language": "en", "level": level, "data": json.dumps({"annotation": annotation})}
    return source, [
        (index(m.offset), index(m.offset + m.length), [r.value for r in m.replacements])
        for m in checker.check(read_check(fields)).matches
    ]


def shown(checker, *parts):
    """A string is text, unless it starts with "<". A pair is markup and its reading."""
    annotation = [
        {"markup": part[0], "interpretAs": part[1]}
        if isinstance(part, tuple)
        else {"markup" if part.startswith("<") else "text": part}
        for part in parts
    ]
    source, matches = checked(checker, annotation)
    return [(source[start:end], replacements) for start, end, replacements in matches]


def test_markup_counts_in_offsets_and_is_not_read(checker):
    parts = ("<p title='absurd 😀'>", "The ", "<b>", "tax grab", "</b>", " passed.", "</p>")
    assert shown(checker, *parts) == [("tax grab", ["tax rise"])]


def test_markup_is_read_as_the_client_says(checker):
    assert shown(checker, "It is a tax", ("<p>", "\n\n"), "grab a seat.") == []
    quoted = ("She said, ", ("&ldquo;", "“"), "It is a tax grab to me.", ("&rdquo;", "”"))
    assert shown(checker, *quoted) == []
    assert shown(checker, "Run ", ("`absurd`", "`absurd`"), " first.") == []


@pytest.mark.parametrize("marked_up", [True, False])
@pytest.mark.parametrize(
    "layout",
    [
        "{own}\n\n> {said}\n\n{own}",
        "{own}\r\n>{said}\r\n>\r\n> > {said}\r\n\r\n{own}",
        "> It rained.\n{said}\n\n{own}",
        "> {said}\n# {own}",
        "- {own}\n\n  > {said}\n\n1. > {said}",
        "<p>{own}</p><blockquote class='pull'><p>{said}</p><p>{said}</p></blockquote>\n{own}",
        "<BLOCKQUOTE>\n<blockquote>{said}</blockquote>\n\n{said}</BLOCKQUOTE> {own}",
        "{own} <q>{said}</q> {own}",
        "{own}\n\n<blockquote>{said}\n\n{said}",
        "<p\n>{own}</p\n>\n\nAs 3 > 2, it passed. {own} <q>{said}</q>",
    ],
)
def test_quotation_markup_gives_its_words_to_a_source(checker, layout, marked_up):
    story = layout.format(own="The tax grab passed.", said="This tax grab is wrong.")
    annotation = [{"text": story}]
    if marked_up:
        pieces = re.split(r"((?:<[^<>]+>|[\r\n]+[ >#]*|^> )+)", story)
        annotation = [
            {"markup": piece, "interpretAs": "\n\n"} if index % 2 else {"text": piece}
            for index, piece in enumerate(pieces)
        ]
    starts = {found.start(): "passed" in found[0] for found in re.finditer(r"tax grab \w+", story)}
    usual, picky = (checked(checker, annotation, level)[1] for level in ("default", "picky"))
    assert [start for start, _, _ in usual] == [start for start, own in starts.items() if own]
    assert [start for start, _, _ in picky] == list(starts)
    # In plain text, a line that starts with > puts the rest of its paragraph in doubt.
    doubted = (
        []
        if marked_up
        else [p.span() for p in re.finditer(r"(?:.*\S.*\n?)+", story) if re.search("(?m)^>", p[0])]
    )
    for start, _, replacements in picky:
        assert bool(replacements) == (starts[start] and not any(a <= start < b for a, b in doubted))


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("The reckless plan passed.", "The plan passed."),
        ("It was a plan, reckless.", "It was a plan."),
        ("It passed (reckless) today.", "It passed () today."),
    ],
)
def test_a_deletion_takes_in_its_neighbour(text, fixed):
    start, end = re.search(r"(, )?reckless ?", text).span()
    at = text.index("reckless")
    finding = SimpleNamespace(span=Span(at, at + 8), fixes=[Change(start, end, "")])
    span, (value,) = _place(Draft([Part(text)]), finding, Span(0, len(text)))
    assert value.strip() and text[: span.start] + value + text[span.end :] == fixed


@pytest.mark.parametrize(
    "paragraph",
    [
        "“This tax grab is wrong.",
        '"It rained. This tax grab is wrong.',
        "‘This tax grab is wrong.",
        "She went on: “This tax grab is wrong.",
        "This tax grab is wrong,” she said.",
        'It rained. This tax grab is wrong."',
    ],
)
def test_one_paragraph_of_a_longer_quotation_gets_no_fix(checker, paragraph):
    ((_, _, replacements),) = checked(checker, [{"text": paragraph}], "picky")[1]
    assert replacements == []


def test_no_replacement_would_swallow_markup(checker):
    assert shown(checker, "It was a tax ", "<i>", "grab", "</i>", ".") == [("grab", ["rise"])]
    assert shown(checker, "It was a ", "<i>", "levy", "</i>", " on fuel.") == [("levy", [])]


def test_half_an_emoji_keeps_offsets_right(checker):
    assert shown(checker, "The \ud83d tax grab passed.") == [("tax grab", ["tax rise"])]


def test_data_may_hold_plain_text_and_fields_that_we_do_not_know(client):
    text = "The plan was shameful."
    annotation = [{"text": text, "offset": {"start": 0, "end": 22}}, {"markup": ""}]
    for data in ({"text": text, "metaData": {}}, {"annotation": annotation}):
        assert client.matches(data=json.dumps(data)) == client.matches(text) != []


def test_replacements_make_the_same_edits_as_the_reports_fixes(checker):
    report = tiny.scripted_analyzer().analyze(STORY, style=STYLE)
    edits = {
        apply_changes(STORY, [Change(fix.start, fix.end, fix.inserted)])
        for finding in report.findings
        for fix in finding.fixes
    }
    random, offered = Random(0), 0
    for _ in range(60):
        cuts = sorted(random.sample(range(len(STORY)), random.randrange(25)))
        annotation = []
        for start, end in zip([0, *cuts], [*cuts, len(STORY)], strict=True):
            annotation += [{"text": STORY[start:end]}, {"markup": random.choice(["<🙂>", ""])}]
        source, matches = checked(checker, annotation)
        assert len(matches) == sum(not finding.quoted for finding in report.findings)
        ends = [at for start, end, _ in matches for at in (start, end)]
        assert ends == sorted(ends)
        for start, end, replacements in matches:
            assert start < end and not set("<🙂>") & set(source[start:end])
            for replacement in replacements:
                assert (source[:start] + replacement + source[end:]).replace("<🙂>", "") in edits
                offered += 1
    assert offered > 60
