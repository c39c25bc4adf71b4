import csv
import io
import re
from dataclasses import replace

import docx
import lxml.html
import pytest

from biascore.errors import InputError
from biascore.export.exports import EXPORTS, Options, Original
from biascore.export.sources import sources_view
from biascore.report.sources import UNCLEAR, Source, Statement
from biascore.review import Review
from biascore.text.documents import read_document
from biascore.text.spans import Span
from tiny import scripted_analyzer
from word_files import part, reporters_file, unzipped

MARKUP = '=SUM(B2) </title></style><script>x</script><img src=x> {{ 7 }} & absurd $5, "to" $10.'
TEXT = "The party plan is absurd. A reckless, shameful vote followed.\n\nBoats run on time."


@pytest.fixture
def models():
    return scripted_analyzer()


@pytest.fixture
def review(models):
    """It has a note on an open finding, on a dismissed one and on a marked sentence."""
    review = Review.of(models.analyze(TEXT))
    absurd, reckless, _ = review.open_findings
    review = review.decide(absurd, None, "Ask Ida.").decide(reckless, "dismissed", "A legal term.")
    return review.decide(review.report.sentences[2], "marked", "Says who?")


def swapped(review, models, old, new):
    start = review.report.text.index(old)
    return review.edit(models, Span(start, start + len(old)), new)


def rows(kind, review):
    return list(csv.DictReader(io.StringIO(EXPORTS[kind].render(review).decode("utf-8-sig"))))


def page_of(review):
    return lxml.html.fromstring(EXPORTS["html"].render(review))


def comments(review):
    return [c.text for c in docx.Document(io.BytesIO(EXPORTS["docx"].render(review))).comments]


def test_the_revised_text_is_exact(review, models):
    edited = swapped(review, models, "shameful", "café 😀\r\n")
    assert EXPORTS["txt"].render(edited).decode() == TEXT.replace("shameful", "café 😀\r\n")


def test_the_json_reopens_whole(review, models):
    edited = swapped(review, models, "shameful", "close")
    assert Review.from_json(EXPORTS["json"].render(edited)) == edited


def test_the_table_of_findings(review):
    table = rows("findings", review)
    assert [(r["sentence_number"], r["text"], r["status"], r["note"]) for r in table] == [
        ("1", "absurd", "open", "Ask Ida."),
        ("2", "reckless", "dismissed", "A legal term."),
        ("2", "shameful", "open", ""),
        ("3", "Boats run on time.", "note", "Says who?"),
    ]
    assert all(TEXT[int(row["start"]) : int(row["end"])] == row["text"] for row in table)
    assert {(row["source"], row["level"]) for row in table[:3]} == {("Model: scripted", "query")}


def test_the_table_of_sentences(review):
    table = rows("csv", review)
    assert [(row["status"], row["types"], row["findings"], row["note"]) for row in table] == [
        ("flagged", "political", "absurd", "“absurd”: Ask Ida."),
        ("flagged", "", "shameful", "“reckless”: A legal term."),
        ("marked", "", "", "Says who?"),
    ]
    assert all(TEXT[int(row["start"]) : int(row["end"])] == row["text"] for row in table)


def test_decisions_outlast_an_edit_of_their_sentence(review, models):
    review = review.decide(review.open_findings[0], "dismissed", "Ask Ida.")
    table = rows("labels", swapped(review, models, "on time", "daily"))
    assert {row["text"]: (row["label"], row["note"]) for row in table} == {
        "The party plan is absurd.": ("0", "“absurd”: Ask Ida."),
        "Boats run on time.": ("1", "Says who?"),
    }


def test_the_word_file_has_every_note_and_no_dismissed_advice(review):
    marked, absurd, shameful, reckless, summary = comments(review)
    assert summary.endswith("Checked with the model scripted.")
    assert absurd.startswith("Opinion as fact: “absurd” rules the idea")
    assert "\nNote: Ask Ida." in absurd
    assert reckless == "Note on a dismissed flag: A legal term."
    assert shameful.startswith("Opinion as fact: “shameful” declares")
    assert marked.endswith("another look.\nNote: Says who?")


def test_the_report_has_every_note(review):
    items = [" ".join(item.text_content().split()) for item in page_of(review).xpath("//li")]
    assert re.fullmatch(r"Opinion as fact: “absurd”.* Note: Ask Ida\.", items[0])
    assert re.fullmatch(r"Dismissed\. .*“reckless”.* Note: A legal term\.", items[1])
    assert items[-1].endswith("Boats run on time. Note: Says who?")


def test_the_report_shows_old_and_new_wording(review, models):
    assert page_of(review).xpath("//del|//ins") == []
    edited = swapped(swapped(review, models, "shameful", "<close>"), models, "party ", "")
    page = page_of(edited)
    changes = [(li.findtext("del"), li.findtext("ins")) for li in page.xpath("//li[del]")]
    assert changes == [("party ", ""), ("shameful", "<close>")]


def test_a_rule_is_shown_as_a_rule(models):
    review = Review.of(models.analyze("The wheelchair-bound rider spoke."))
    assert "\nRule: " in comments(review)[0]
    assert "Rule: " in page_of(review).xpath("string(//ol/li)")
    assert rows("findings", review)[0]["source"].startswith("Rule: ")


def test_users_text_stays_text(models):
    note = "@desk <b>look</b>\x0b"
    review = Review.of(models.analyze(MARKUP))
    review = review.decide(review.report.sentences[0], "marked", note)
    review = review.decide(review.open_findings[0], None, note)
    page = page_of(review)
    assert page.xpath("//img|//script|//b|//link") == []
    page.xpath("//main//sup")[0].drop_tree()
    assert page.xpath("string(//main)").strip() == MARKUP
    for kind, column in {"csv": "text", "labels": "text", "findings": "sentence"}.items():
        row, *notes = rows(kind, review)
        assert row[column] == f"'{MARKUP}"
        assert [one["text"] for one in notes] == [row[column]] * (kind == "findings")
        assert row["note"].startswith("'@desk <b>look</b>")
    document = docx.Document(io.BytesIO(EXPORTS["docx"].render(review)))
    assert [paragraph.text for paragraph in document.paragraphs] == [MARKUP]
    assert ["Note: @desk <b>look</b>" in said for said in comments(review)] == [True, True, False]


@pytest.mark.parametrize("kind", sorted(EXPORTS.keys() - {"md"}))
@pytest.mark.parametrize("text", ["Boats run.", "Half an emoji \ud83d is absurd\x00.", "😀"])
def test_every_export_takes_a_clean_or_broken_text(kind, text, models):
    assert EXPORTS[kind].render(Review.of(models.analyze(text)))


def test_an_original_comes_back_only_in_its_own_format(models):
    markdown = Options(Original("STORY.MD", b"# Pier\n\nIt is *absurd*.\n"))
    review = Review.of(models.analyze(read_document(markdown.original.data, "story.md")))
    review = swapped(review, models, "absurd", "new")
    assert EXPORTS["md"].render(review, markdown) == b"# Pier\n\nIt is *new*.\n"
    assert read_document(EXPORTS["docx"].render(review, markdown), "a.docx") == "Pier\n\nIt is new."
    with pytest.raises(InputError, match="Only a Markdown file"):
        EXPORTS["md"].render(review, Options(Original("story.docx", reporters_file())))


def test_the_command_marks_up_the_reporters_own_file(tmp_path, cli, models, monkeypatch):
    monkeypatch.setattr("biascore.load", lambda **_: models)
    story, marked = tmp_path / "Story.DOCX", tmp_path / "marked.docx"
    story.write_bytes(original := reporters_file())
    command = ("analyze", story, "--format", "docx", "--out", marked)

    assert cli(*command)[0] == 0
    assert read_document(marked.read_bytes(), "a.docx") == read_document(reporters_file(), "a.docx")
    assert unzipped(marked.read_bytes()).keys() == unzipped(reporters_file()).keys()

    assert cli(*command, "--suggest", "--author", "Tomas Reel")[0] == 0
    ours = "//*[local-name()='del'][@*[local-name()='author']='Tomas Reel']"
    deleted = ["".join(change.itertext()) for change in part(marked.read_bytes()).xpath(ours)]
    assert [words.strip() for words in deleted].count("reckless") == 1
    assert "A reckless five pounds" in read_document(marked.read_bytes(), "a.docx")  # a figure's
    assert "and it is absurd." in read_document(marked.read_bytes(), "a.docx")
    assert story.read_bytes() == original


def test_an_endless_sentence_gives_a_table_of_findings_that_grows_in_step():
    def size(clauses):
        text = "the absurd plan went to the board again and " * clauses
        return len(EXPORTS["findings"].render(Review.of(scripted_analyzer().analyze(text))))

    assert size(1000) < 12 * size(100)


def test_statements_with_no_clear_speaker_are_not_summed_up_as_no_sources(models):
    said = Statement(0, 25, "said", False, 5, 0, Span(0, 25))
    report = replace(models.analyze(TEXT), sources=(Source(UNCLEAR, "unclear", (said,)),))
    assert sources_view(Review.of(report)).summary == "5 attributed words, with no clear speaker."
