"""LibreOffice accepts and rejects our changes, as a check by a program that we did not write."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from biascore.export.advice import advice
from biascore.export.word import to_docx
from biascore.text.documents import read_document
from word_files import (
    FIXES,
    THEIRS,
    W,
    as_strict,
    edited_at_random,
    paragraph,
    paragraphs_of,
    part,
    reporters_file,
    review_of,
    run,
    unzipped,
    word_file,
    zipped,
)

SYSTEM_PYTHON = "/usr/bin/python3"
SEEDS = range(int(os.environ.get("BIASCORE_WORD_SEEDS", "16")))
PASTED = "Fares rise\n\nThe absurd plan passed. It is reckless in parts.\n\nThe trust meets in May."
DELETED_BREAK_AFTER_NOTE = "//w:p[.//w:footnoteReference]/w:pPr/w:rPr/w:del"


def texts(view):
    return paragraphs_of("\n\n".join(text for _, text in view["paragraphs"]))


def cases():
    original = reporters_file()
    old = read_document(original, "a.docx")
    yield "comments", review_of(old), {"original": original, "author": "Tomas Reel"}
    yield "suggested", review_of(old), {"original": original, "suggest": True}
    strict = review_of(old, old.replace("June", "July"))
    yield "strict", strict, {"original": as_strict(original)}
    for seed in SEEDS:
        rng = random.Random(seed)
        yield f"own-{seed}", review_of(old, edited_at_random(old, rng)), {"original": original}
        if seed % 3 == 0:
            yield f"pasted-{seed}", review_of(PASTED, edited_at_random(PASTED, rng)), {}


def joined_after_a_note():
    """A join as Word writes it, made with none of our code."""
    parts = unzipped(reporters_file())
    mark = f'<w:rPr><w:del w:id="9" {THEIRS}/></w:rPr>'
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    body = unzipped(word_file(paragraph(run("One") + note, mark), paragraph("Two")))
    return zipped(parts | {"word/document.xml": body["word/document.xml"]})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("word")


@pytest.fixture(scope="module")
def reviews(folder):
    probe = [SYSTEM_PYTHON, "-c", "import uno"]
    if not (shutil.which("soffice") and Path(SYSTEM_PYTHON).exists()) or subprocess.call(probe):
        pytest.skip("needs Debian's libreoffice-writer and python3-uno")
    written = {}
    for name, review, options in cases():
        written[name] = review
        (folder / f"{name}.docx").write_bytes(to_docx(review, **options))
    return written


@pytest.fixture(scope="module")
def seen(folder, reviews):
    (folder / "original.docx").write_bytes(reporters_file())
    (folder / "join.docx").write_bytes(joined_after_a_note())
    driver = Path(__file__).with_name("libreoffice_driver.py")
    return json.loads(subprocess.check_output([SYSTEM_PYTHON, driver, folder], timeout=600))


def test_accepting_all_gives_the_revised_text(folder, reviews, seen):
    # LibreOffice 7.4 ignores such a join in any file. There, one extra break is allowed.
    ignores_join = texts(seen["join"]["Accept"])[:2] == ["One", "Two"]
    for name in reviews.keys() - {"suggested"}:
        found, expected = texts(seen[name]["Accept"]), paragraphs_of(reviews[name].report.text)
        body = part((folder / f"{name}.docx").read_bytes())
        if ignores_join and body.xpath(DELETED_BREAK_AFTER_NOTE, namespaces={"w": W}):
            assert "".join(found).replace(" ", "") == "".join(expected).replace(" ", ""), name
            assert len(found) - len(expected) in (0, 1), name
        else:
            assert found == expected, name


def test_rejecting_all_gives_the_original_with_its_styles(reviews, seen):
    original = seen["original"]["Reject"]["paragraphs"]
    for name in reviews:
        views = seen[name]
        if name.startswith("pasted"):
            assert [text for _, text in views["Reject"]["paragraphs"]] == paragraphs_of(PASTED), (
                name
            )
        else:
            assert views["Reject"]["paragraphs"] == original, name


def test_accepting_the_suggestions_makes_every_fix(reviews, seen):
    review, views = reviews["suggested"], seen["suggested"]
    expected = review.report.text
    for phrase, replacement in FIXES.items():
        expected = expected.replace(phrase, replacement)
    assert texts(views["Accept"]) == paragraphs_of(expected)


def test_comments_lie_on_their_words(reviews, seen):
    review, views = reviews["comments"], seen["comments"]
    found = [(who, on, said.splitlines()[0]) for who, on, said in views["Accept"]["comments"]]
    *in_body, in_footnote = review.open_findings
    expected = [
        *(("Tomas Reel", finding.text, advice(finding)) for finding in in_body),
        ("Tomas Reel", "1", f"On “{in_footnote.text}”:"),
        ("Tomas Reel", "Mayor", f"{len(review.open_findings)} to check."),
        ("Ida Renn", "Fares rise in June", "Check the month."),
    ]
    first = [(on, said[:11]) for _, on, said in found if said.startswith("Check first")]
    assert first == [("Mayor", "Check first")] * 3
    assert sorted(one for one in found if not one[2].startswith("Check first")) == sorted(expected)


def test_the_header_bold_type_links_table_and_picture_survive(reviews, seen):
    original = seen["original"]["Reject"]["objects"]
    assert original == {
        "header": "Dunmere Post",
        "bold": "Mayor slammed over ferry planDUNMERE. What happens next",
        "links": {
            "https://dunmere.example/a": "expert on ferries",
            "https://dunmere.example/b": "list of fares",
        },
        "tables": 1,
        "pictures": 1,
    }
    for name in reviews:
        views = seen[name]
        if not name.startswith("pasted"):
            assert views["Reject"]["objects"] == original, name
