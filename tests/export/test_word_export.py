import cProfile
import io
import pstats
import random
import textwrap
from datetime import UTC, datetime, timedelta, timezone

import docx
import pytest
from lxml import etree

from biascore import Report
from biascore.errors import InputError
from biascore.export.word import to_docx
from biascore.review import Review
from biascore.text.documents import read_document
from tiny import scripted_analyzer
from word_files import (
    W,
    awkward_file,
    edited_at_random,
    paragraph,
    paragraphs_of,
    part,
    reporters_file,
    review_of,
    run,
    table,
    unzipped,
    word_file,
)

OURS = "[@w:author='biascore']"


def select(root, path):
    return root.xpath(path, namespaces={"w": W})


def read(data):
    return read_document(data, "a.docx")


def marked_up(original, old="", new="", **options):
    text = read(original)
    assert old in text
    return to_docx(review_of(text, text.replace(old, new, 1)), original=original, **options)


def changes(data, author="biascore"):
    found = select(part(data), f"//*[self::w:ins or self::w:del][@w:author='{author}'][*]")
    return [(etree.QName(change).localname, "".join(change.itertext())) for change in found]


def comments(data, *, summary=False):
    """The words under each comment, with what it says. The summary is asked for apart."""
    under, opened = {}, set()
    for node in part(data).iter():
        name, number = etree.QName(node).localname, node.get(f"{{{W}}}id")
        if name in ("commentRangeStart", "commentRangeEnd"):
            opened ^= {number}
        for number in opened if name in ("t", "delText") else ():
            under[number] = under.get(number, "") + node.text
    every = docx.Document(io.BytesIO(data)).comments
    said = [comment for comment in every if ("Checked with" in comment.text) == summary]
    return [(under.get(str(comment.comment_id), ""), comment.text) for comment in said]


def rejected(data, name):
    """A part without our changes and comments, by the standard's rules and not by our code."""
    root = part(data, name)
    for number in select(part(data, "comments"), f"w:comment{OURS}/@w:id"):
        marks = f"//w:commentRangeStart[@w:id={number}] | //w:commentRangeEnd[@w:id={number}]"
        for mark in select(root, f"{marks} | //w:r[w:commentReference/@w:id={number}]"):
            mark.getparent().remove(mark)
    for added in select(root, f"//w:p[w:pPr/w:rPr/w:ins{OURS}]"):
        following = added.getnext()
        at = len(select(following, "w:pPr"))
        following[at:at] = added[1:]
        added.getparent().remove(added)
    for change in select(root, f"//w:ins{OURS} | //w:del{OURS}"):
        for text in select(change, "self::w:del//w:delText"):
            text.tag = f"{{{W}}}t"
        parent = change.getparent()
        at = parent.index(change)
        parent[at : at + 1] = select(change, "self::w:del/*")
    return root


def content(node, around=()):
    """Each character and object, with the formatting and elements round it. Runs may be cut."""
    name = etree.QName(node).localname
    attributes = {k: v for k, v in node.attrib.items() if not k.endswith("}space")}
    if f"{{{W}}}author" in attributes:
        del attributes[f"{{{W}}}id"]
    children = [child for child in node if not child.tag.endswith(("}rPr", "}pPr"))]
    own = select(node, "(w:rPr | w:pPr)//*[not(self::w:rPr)]")
    around = (*around, (name, attributes, [(one.tag, dict(one.attrib)) for one in own]))
    yield from ((character, around) for character in node.text or "")
    for child in children:
        yield from content(child, around)
    if name == "p" or not (children or node.text or name in ("ins", "hyperlink")):
        yield name, around


@pytest.mark.parametrize("make", [reporters_file, awkward_file])
def test_random_edits_can_be_accepted_or_rejected_exactly(make):
    original = make()
    old, before = read(original), unzipped(original)
    stories = [name for name in ("document", "footnotes") if f"word/{name}.xml" in before]
    expected = {name: list(content(part(original, name))) for name in stories}
    for seed in range(40):
        new = edited_at_random(old, random.Random(seed))
        data = to_docx(review_of(old, new), original=original, suggest=seed % 4 == 0)
        if seed % 4:
            assert paragraphs_of(read(data)) == paragraphs_of(new), seed
        assert {name: list(content(rejected(data, name))) for name in stories} == expected, seed
        numbers = select(part(data), "//*[@w:author]/@w:id")
        assert len(numbers) == len(set(numbers)), seed
        assert not select(part(data), "//w:del//w:t | //w:ins//w:ins | //w:del//w:del"), seed


def test_other_parts_are_copied_byte_for_byte():
    original = reporters_file()
    before, after = unzipped(original), unzipped(marked_up(original, "June", "July"))
    changed = {name for name in after if after[name] != before.get(name)}
    assert changed == {"word/document.xml", "word/comments.xml"}
    assert list(after) == list(before)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("slammed", "criticized", [("del", "slammed"), ("ins", "criticized")]),
        ("a reckless budget", "a budget", [("del", "reckless ")]),
        (
            "so-called expert on",
            "writer on",
            [("del", "so-called "), ("del", "expert"), ("ins", "writer")],
        ),
        ("and absurd three", "and odd three", [("del", "absurd"), ("ins", "odd")]),
        ("No date", "No firm date", [("ins", "firm ")]),
    ],
    ids=["heading", "across runs", "into a link", "in an earlier insertion", "added"],
)
def test_only_the_words_that_changed_are_tracked(old, new, expected):
    assert changes(marked_up(reporters_file(), old, new)) == expected


def test_new_words_look_like_those_that_they_replace():
    data = marked_up(reporters_file(), "DUNMERE", "KARROW")
    assert select(part(data), f"//w:ins{OURS}/w:r[w:rPr/w:b]/w:t/text()") == ["KARROW"]


def test_each_open_finding_is_a_comment_on_its_words():
    theirs, *ours = comments(marked_up(reporters_file()))
    assert theirs == ("Fares rise in June", "Check the month.")
    assert all(under == "Mayor" and said.startswith("Check first") for under, said in ours[:3])
    [in_note] = [said for under, said in ours[3:] if not under]
    assert in_note.startswith("On “absurd”:")
    words = ["slammed", "reckless", "so-called expert", "absurd", "absurd", "reckless"]
    assert sorted(under for under, _ in ours[3:] if under) == sorted(words)
    assert ("absurd", "Opinion as fact: “absurd”. Say it plainly. Try “odd”.") in ours


def test_suggestions_are_tracked_under_their_comments():
    data = to_docx(review_of("She slammed the reckless plan."), suggest=True)
    assert changes(data) == [("del", "slammed"), ("ins", "criticized"), ("del", "reckless ")]
    assert [under for under, _ in comments(data)] == ["slammedcriticized", "reckless "]


def test_a_fix_that_is_not_sure_stays_in_its_comment():
    stored = review_of("She slammed the reckless plan.").report.to_dict()
    stored["sentences"][0]["findings"][0]["fixes"][0]["sure"] = False
    data = to_docx(Review.of(Report.from_dict(stored)), suggest=True)
    assert changes(data) == [("del", "reckless ")]
    assert "criticized" in comments(data)[0][1]


def test_a_text_box_is_edited_in_place_and_commented_on_from_outside():
    data = marked_up(awkward_file(), "absurd box", "absurd panel")
    assert changes(data) == [("del", "box"), ("ins", "panel")]
    assert not select(part(data), "//w:txbxContent//w:commentRangeStart")
    assert any(said.startswith("On “absurd”:") for _, said in comments(data))
    assert "box" not in read(marked_up(awkward_file(), "An absurd box.\n\n"))


def test_a_marked_up_file_can_go_round_again():
    first = marked_up(reporters_file(), "June", "July", author="First Desk")
    second = marked_up(first, "July", "August", author="Second Desk")
    assert changes(second, "Second Desk") == [("del", "July"), ("ins", "August")]
    assert changes(second, "First Desk") == changes(first, "First Desk")
    numbers = select(part(second, "comments"), "w:comment/@w:id")
    assert len(set(numbers)) == len(numbers) == 12
    assert comments(second, summary=True)[0][1].count("Check first") == 3


@pytest.mark.parametrize(
    ("given", "shown"), [('Zoë "Z" <O’Hare>\x00', 'Zoë "Z" <O’Hare>\ufffd'), (" \n", "biascore")]
)
def test_the_author_signs_every_change_and_comment(given, shown):
    data = to_docx(review_of("An absurd vote in May.", "An absurd vote in June."), author=given)
    signed = [*select(part(data), "//@w:author"), *select(part(data, "comments"), "//@w:author")]
    assert signed == [shown] * 4


def test_a_second_round_comments_only_on_what_is_new():
    first = marked_up(word_file(paragraph("An odd vote, and an absurd plan.")))
    assert comments(marked_up(first)) == comments(first)
    second = marked_up(first, "odd", "absurd", author="Second Desk")
    assert [under for under, _ in comments(second)] == ["absurd", "absurd"]
    assert len(comments(second, summary=True)) == 1


def test_who_speaks_is_a_comment_of_its_own_and_counts_no_cells():
    original = word_file(
        paragraph("An absurd vote is due."),
        table(["North pier", "Five pounds"]),
        paragraph("“We will walk,” said Ida Renn."),
    )
    review = Review.of(scripted_analyzer().analyze(read(original)))
    [(under, said)] = comments(to_docx(review, original=original), summary=True)
    assert under == "An"
    assert said.startswith("1 to check.\nWho speaks")
    assert "first in paragraph 2." in said


def control(inner, kind):
    return f"<w:sdt><w:sdtPr>{kind}</w:sdtPr><w:sdtContent>{inner}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize("kind", ["<w:text/>", '<w:dataBinding w:xpath="/a"/>', "<w:comboBox/>"])
@pytest.mark.parametrize("rest", ["", paragraph("It passed.")], ids=["alone", "followed"])
@pytest.mark.parametrize("is_inline", [True, False])
def test_no_comment_is_marked_inside_a_plain_control(is_inline, rest, kind):
    words = run("An absurd vote.")
    held = paragraph(control(words, kind)) if is_inline else control(paragraph(words), kind)
    data = marked_up(word_file(held, rest))
    assert not select(part(data), "//w:sdt//*[starts-with(local-name(), 'comment')]")
    assert len(select(part(data), "//w:p/w:r/w:commentReference")) == 2
    [(_, said)] = comments(data)
    assert said.startswith("On “absurd”:")
    assert comments(marked_up(data)) == comments(data)


def test_changes_carry_the_editors_local_time():
    zone = timezone(timedelta(hours=-9))
    [date] = set(
        select(part(marked_up(awkward_file(), "Left", "Top", zone=zone)), f"//*{OURS}/@w:date")
    )
    assert abs(datetime.fromisoformat(date).replace(tzinfo=zone) - datetime.now(UTC)).seconds < 600


def test_a_review_stored_without_powers_or_indents_still_fits_its_file():
    power = run("It cost 10") + run("6", '<w:vertAlign w:val="superscript"/>') + run(" in May.")
    original = word_file(paragraph(power), paragraph("It is absurd.", '<w:ind w:left="720"/>'))
    stored = "It cost 106 in May.\n\nIt is absurd."
    data = to_docx(review_of(stored, stored.replace("May", "June")), original=original)
    assert changes(data) == [("del", "May"), ("ins", "June")]


def test_another_file_is_refused():
    with pytest.raises(InputError, match="not the one that this review started from"):
        to_docx(review_of("Fares rise."), original=reporters_file())


def test_pasted_text_gets_a_new_file_of_today():
    data = to_docx(review_of("An absurd vote."))
    created = docx.Document(io.BytesIO(data)).core_properties.created
    assert abs(datetime.now(UTC) - created).days == 0
    mode = "//w:compatSetting[@w:name='compatibilityMode']/@w:val"
    assert select(part(data, "settings"), mode) == ["15"]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n\r\n", "\r", "\u2029", "\n \n\n", "\n\x0c\n"])
def test_pasted_text_keeps_its_paragraphs(gap):
    paragraphs = ["Fares rise", "The absurd plan passed.", "It starts in May."]
    data = to_docx(review_of(f"\n{gap.join(paragraphs)}\n"))
    assert [p.text for p in docx.Document(io.BytesIO(data)).paragraphs] == paragraphs
    assert [under for under, _ in comments(data)] == ["absurd"]


@pytest.mark.parametrize("width", [30, 41, 72])
def test_wrapped_lines_are_joined_into_their_paragraphs(width):
    paragraphs = [
        "The trust passed its budget on Tuesday. Fares will rise by a tenth in June, it said.",
        "Riders may object until the end of May, in writing or at the pier office in town.",
    ]
    data = to_docx(review_of("\n".join(textwrap.fill(text, width) for text in paragraphs)))
    written = [p.text for p in docx.Document(io.BytesIO(data)).paragraphs]
    assert written == paragraphs


def test_any_pasted_text_can_be_exported():
    rng = random.Random(0)
    pieces = ["absurd", "Pay fell.", "a", " ", " ", "\n", "\n\n", "\r\n", "\t", "    ", "\u2029"]
    pieces += ["\x00", "\x0b", "\x1c", "\x85", "\u200b", "\ufeff", "\u00a0", "\u00ad", "😀", "- "]
    for _ in range(150):
        old, new = (
            "".join([*rng.choices(pieces, k=5), "Fares", *rng.choices(pieces, k=8)]) for _ in "ab"
        )
        data = to_docx(review_of(old, new))
        assert [c for c in read(data) if c.isalpha()] == [c for c in new if c.isalpha()], (old, new)


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_work_grows_in_step_with_the_findings(gap):
    def calls(findings):
        review = review_of(gap.join(["The mayor gave an absurd speech."] * findings))
        with cProfile.Profile() as profile:
            to_docx(review, suggest=True)
        return pstats.Stats(profile).total_calls

    assert calls(200) < 11 * calls(20)
