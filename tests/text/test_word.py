import json
import re

import pytest

from biascore.errors import InputError
from biascore.text.documents import read_document, read_file
from biascore.text.quotations import find_quotations
from biascore.text.sentences import split_sentences
from shared_data import SHARED, needs_shared
from word_files import (
    LINKS,
    THEIRS,
    as_strict,
    paragraph,
    reporters_file,
    run,
    style,
    table,
    text_box,
    unzipped,
    word_file,
    zipped,
)

HIDDEN = "<w:rPr><w:vanish/></w:rPr>"
DROP_CAP = '<w:framePr w:dropCap="drop" w:lines="3"/>'


def read(data):
    return read_document(data, "a.docx")


def quoted(text):
    return [" ".join(text[start:end].split()) for start, end in find_quotations(text)]


def test_it_reads_as_if_changes_were_accepted():
    data = word_file(
        paragraph(
            run("The ")
            + "<w:del><w:r><w:delText>absurd </w:delText></w:r></w:del>"
            + f"<w:ins>{run('new ')}</w:ins><w:moveFrom>{run('moved ')}</w:moveFrom>"
            + f"<w:hyperlink>{run('plan')}</w:hyperlink>"
            + "<w:r><w:instrText>PAGEREF x</w:instrText></w:r>"
            + run(" passed.")
        ),
        paragraph("Two halves ", "<w:rPr><w:del/></w:rPr>"),
        paragraph("are joined."),
        table(["Gone."]).replace("<w:tr>", f"<w:tr><w:trPr><w:del {THEIRS}/></w:trPr>"),
    )
    assert read(data) == "The new plan passed.\n\nTwo halves are joined."


def test_tables_and_text_boxes_are_read_once_in_place():
    data = word_file(
        paragraph(run("Before") + text_box("Boxed.") + run(" it.")),
        table(["Costs", ""], ["north", "$5"]),
        paragraph("After."),
    )
    assert read(data) == "Before it.\n\nBoxed.\n\nCosts\n\nnorth\n\n$5\n\nAfter."


def test_notes_come_last_and_headers_and_comments_are_left_out():
    text = read(reporters_file())
    assert text.endswith("No date is set.\n\nThe absurd minutes record four hours.")
    assert "Dunmere Post" not in text
    assert "Check the month" not in text


def with_link(target, kind="hyperlink"):
    def change(parts):
        link = f'<Relationship Id="odd" Type="{LINKS}/{kind}" Target="{target}"/></Relationships>'
        name = "word/_rels/document.xml.rels"
        return parts | {name: parts[name].replace(b"</Relationships>", link.encode())}

    return change


def renamed(old, new):
    return lambda parts: {
        name.replace(old, new): content.replace(old.encode(), new.encode())
        for name, content in parts.items()
    }


SOUND = {
    "strict": lambda parts: unzipped(as_strict(zipped(parts))),
    "a link to NULL": with_link("../NULL", "image"),
    "a link to a bookmark": with_link("#top"),
    "an address that is not marked external": with_link("http://a b.example/%zz"),
    "an empty link": with_link(""),
    "a missing picture": lambda parts: {n: c for n, c in parts.items() if "media" not in n},
    "a missing header": lambda parts: {n: c for n, c in parts.items() if "header" not in n},
    "Word Online's name for the main part": renamed("document.xml", "document2.xml"),
    "names in capitals": lambda parts: {name.upper(): c for name, c in parts.items()},
    "backslashes": lambda parts: {name.replace("/", "\\"): c for name, c in parts.items()},
    "another prefix": lambda parts: {
        name: re.sub(rb"\bw:", b"x:", c).replace(b"xmlns:w=", b"xmlns:x=")
        for name, c in parts.items()
    },
    "UTF-16": lambda parts: (
        parts | {"word/document.xml": parts["word/document.xml"].decode().encode("utf-16")}
    ),
}


@pytest.mark.parametrize("change", SOUND.values(), ids=SOUND)
def test_a_sound_file_reads_the_same_however_it_is_packed(change):
    data = reporters_file()
    assert read(zipped(change(unzipped(data)))) == read(data)


@pytest.mark.parametrize(
    "first",
    [
        paragraph("S", DROP_CAP),
        paragraph("S", DROP_CAP.replace('"drop"', '"margin"')),
        paragraph("S", style="Initial"),
    ],
)
def test_a_drop_cap_is_part_of_its_word(first):
    styles = style("Initial", f"<w:pPr>{DROP_CAP}</w:pPr>")
    assert read(word_file(first, paragraph("tern words."), styles=styles)) == "Stern words."


def test_another_frame_is_a_paragraph_of_its_own():
    framed = paragraph("Aside", DROP_CAP.replace('"drop"', '"none"'))
    assert read(word_file(framed, paragraph("Body."))) == "Aside\n\nBody."


@pytest.mark.parametrize(
    ("paragraph_style", "properties", "is_read"),
    [
        (None, "<w:vanish/>", False),
        (None, '<w:rStyle w:val="Aside"/>', False),
        ("Memo", "", False),
        ("UnderMemo", "", False),
        ("Shown", "", True),
        ("Loop", "", True),
        ("Memo", '<w:vanish w:val="0"/>', True),
        ("Memo", '<w:rStyle w:val="Aside"/>', True),
    ],
)
def test_hidden_text_is_left_out(paragraph_style, properties, is_read):
    styles = (
        style("Memo", HIDDEN)
        + style("Aside", HIDDEN, kind="character")
        + style("UnderMemo", '<w:basedOn w:val="Memo"/>')
        + style("Shown", '<w:basedOn w:val="Memo"/><w:rPr><w:vanish w:val="false"/></w:rPr>')
        + style("Loop", '<w:basedOn w:val="Loop"/>')
    )
    note = paragraph(run("Check this.", properties), style=paragraph_style)
    text = read(word_file(paragraph("Fares rise."), note, styles=styles))
    assert text == "Fares rise." + "\n\nCheck this." * is_read


@pytest.mark.parametrize(
    "name", ["Quote", "Intense Quote", "Block Text", "Quotations", "blockquote", "Block Quotation"]
)
@pytest.mark.parametrize("used", ["Zitat", "Ours"])
def test_a_block_quotation_is_a_sources(name, used):
    styles = style("Zitat", name=name) + style("Ours", '<w:basedOn w:val="Zitat"/>')
    lines = run("It is absurd.") + "<w:r><w:br/></w:r>" + run("We object.")
    body = (paragraph("She wrote:"), paragraph(lines, style=used), paragraph("It passed."))
    assert quoted(read(word_file(*body, styles=styles))) == ["It is absurd. We object."]


WORDS = "We will never give up the quay."
INDENT = '<w:ind w:left="720"/>'
SET_OFF = {
    "indented": paragraph(WORDS, INDENT),
    "indented in inches": paragraph(WORDS, '<w:ind w:start="0.5in" w:firstLine="200"/>'),
    "indented by its style": paragraph(WORDS, '<w:ind w:right="9"/>', "Inset"),
    "pulled by its style": paragraph(WORDS, style="PullQuote"),
    "large": paragraph(run(WORDS, '<w:sz w:val="36"/>')),
    "italic between rules": paragraph(run(WORDS, "<w:i/>"), "<w:pBdr><w:top/></w:pBdr>"),
    "italic in a box": paragraph(text_box(run(WORDS, "<w:i/>"))),
}
THE_WRITERS = {
    "first line": paragraph(WORDS, '<w:ind w:firstLine="720"/>'),
    "hanging": paragraph(WORDS, '<w:ind w:left="720" w:hanging="720"/>'),
    "list": paragraph(WORDS, f'<w:numPr><w:numId w:val="1"/></w:numPr>{INDENT}'),
    "typed list": paragraph(f"- {WORDS}", INDENT),
    "under a list item": paragraph(WORDS, INDENT, "ListParagraph"),
    "cell": table([WORDS]).replace("<w:pPr>", f"<w:pPr>{INDENT}"),
    "subheading": paragraph(run(WORDS[:-1], '<w:sz w:val="36"/>')),
    "italic": paragraph(run(WORDS, "<w:i/>")),
    "fact box": paragraph(text_box(WORDS)),
}


@pytest.mark.parametrize("name", SET_OFF | THE_WRITERS)
def test_a_paragraph_that_is_set_off_is_a_sources(name):
    around = paragraph("The ferry trust met on Friday, and heard from the crews.")
    inset = style("Inset", f"<w:pPr>{INDENT}</w:pPr>")
    data = word_file(around, (SET_OFF | THE_WRITERS)[name], around, styles=inset)
    assert quoted(read(data)) == [WORDS] * (name in SET_OFF)


def test_a_box_that_repeats_the_article_is_a_pull_quotation():
    data = word_file(paragraph(run(f"{WORDS[:-1]}, Renn said.") + text_box(WORDS)))
    assert quoted(read(data)) == [WORDS]


def test_an_article_that_is_all_indented_is_the_writers():
    assert quoted(read(word_file(paragraph("Fares"), *[paragraph(WORDS, INDENT)] * 3))) == []


def test_a_superscript_stays_apart_from_its_number():
    up = '<w:vertAlign w:val="superscript"/>'
    inner = run("10") + run("6", up) + run(" on the 4") + run("th", up)
    inner += run(" of 2019") + run("12", '<w:rStyle w:val="Up"/>')
    styles = style("Up", f"<w:rPr>{up}</w:rPr>", kind="character")
    assert read(word_file(paragraph(inner), styles=styles)) == "10⁶ on the 4th of 2019¹²"


def test_a_tabbed_paragraph_is_still_the_writers():
    tabbed = paragraph("<w:r><w:tab/><w:tab/></w:r>" + run("    It is absurd."))
    assert quoted(read(word_file(paragraph("Fares rise."), tabbed))) == []


def test_an_embedded_document_is_not_dropped_silently():
    with pytest.raises(InputError, match=r"another document inside it.*save it again"):
        read(word_file(paragraph("Fares rise."), '<w:altChunk r:id="page"/>'))


@needs_shared
def test_the_shared_cases():
    folder = SHARED / "cases" / "files"
    cases = json.loads((folder / "expected.json").read_text())
    expected = {c["file"]: c["expected"]["sentences"] for c in cases if ".docx" in c["file"]}
    texts = {name: read_file(folder / name) for name in expected}
    assert len(texts) >= 5
    assert {n: [t[a:b] for a, b in split_sentences(t)] for n, t in texts.items()} == expected
