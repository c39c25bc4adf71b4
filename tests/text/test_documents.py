import io
import json
import random
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pypdf.generic import DecodedStreamObject
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate

from articles import quoted_in, sentences_of
from biascore.errors import InputError
from biascore.text.documents import SUFFIXES, open_document, read_document, read_file
from biascore.text.formats import limits
from biascore.text.sentences import split_sentences
from shared_data import SHARED, needs_shared
from tiny import scripted_analyzer

HEADLINE = "Ferry Fares Frozen"
PARAGRAPHS = [
    "By Tomas Reel",
    "The harbour trust froze fares at £3 on Friday, after Gov. Ansa Pell and Treasurer Ode Brill "
    "dropped their long-running objections. A reckless plan for a café pier was shelved.",
    "“We waited years. It’s a relief,” said Ida Renn, who leads the Dunmere Riders Union and has "
    "campaigned against every rise since the old boats were sold.",
    "What happens next",
    "The trust meets again in June.",
]
PLAIN = "\n\n".join([HEADLINE, *PARAGRAPHS])


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def word_file(*paragraphs_xml):
    document = docx.Document()
    for index, inner in enumerate(paragraphs_xml):
        document.element.body.insert(index, parse_xml(f"<w:p {nsdecls('w')}>{inner}</w:p>"))
    return saved(document)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_article():
    return word_file(*map(run, [HEADLINE, *PARAGRAPHS]))


def pdf_article(*, size=(420, 595)):
    def number_page(canvas, document):
        canvas.drawString(size[0] / 2, 8, f"Page {document.page}")

    styles, buffer = getSampleStyleSheet(), io.BytesIO()
    story = [Paragraph(HEADLINE, styles["Title"])]
    story += [Paragraph(text, styles["BodyText"]) for text in PARAGRAPHS]
    SimpleDocTemplate(buffer, pagesize=size, topMargin=30, bottomMargin=30).build(
        story, onFirstPage=number_page, onLaterPages=number_page
    )
    return buffer.getvalue()


def pdf_lines(*pages, head=None, scan_last=False, password=None):
    buffer = io.BytesIO()
    registerFont(TTFont("Vera", "Vera.ttf"))  # comes with reportlab, and has ligatures
    canvas = Canvas(buffer, pagesize=(600, 800), encrypt=password, initialFontName="Vera")
    for number, lines in enumerate(pages, 1):
        if head:
            canvas.drawString(72, 770, f"{head} {number}")
        for index, line in enumerate(lines):
            canvas.drawString(72, 700 - 14 * index, line)
        canvas.showPage()
    if scan_last:
        canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 600, 800)
    canvas.save()
    return buffer.getvalue()


def web_page(article):
    return (
        "<!doctype html><title>Dunmere Post</title><script>track()</script>"
        '<nav><a href="/">Home</a></nav><div class="cookie-bar"><p>We use cookies.</p></div>'
        f'<div class="sidebar-layout">{article}<ul><li><a href="/b">Another story</a></ul></div>'
        '<div id="comments"><p>What a stupid idea.</p></div><footer>All rights reserved.</footer>'
    ).encode()


def web_article(wrapper="article"):
    body = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
    body = body.replace("reckless", '<a href="/x"><em>reck</em>less</a>\n ').replace("£", "&pound;")
    return web_page(f"<h1>{HEADLINE}</h1><{wrapper}>{body}</{wrapper}>")


def markdown_article():
    source = f"# {PLAIN}".replace("reckless", "[**reckless**](https://dunmere.example/a_b)")
    return source.replace("What", "## What").replace("Ansa ", "Ansa\n").encode()


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.TXT", PLAIN.encode),
        ("standard input", PLAIN.encode),
        ("a.md", markdown_article),
        ("a.Docx", word_article),
        ("a.pdf", pdf_article),
        ("narrow-pages.pdf", lambda: pdf_article(size=(300, 170))),
        ("a.html", web_article),
        ("a.HTM", lambda: web_article("div")),
    ],
)
def test_every_format_gives_the_same_sentences(name, make):
    found = sentences_of(read_document(make(), name))
    assert found == sentences_of(PLAIN)
    assert len(found) == 8


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_plain_text_keeps_its_line_ends(encoding):
    text = "It’s £5.\r\n\r\n  *Café* prices rose.\r"
    assert read_document(text.encode(encoding), "a.txt") == text


def test_markdown_blocks_keep_their_lines_and_lose_their_markup():
    source = (
        "---\ntitle: 'Fares frozen'\ndraft: true\n---\n"
        "- lower *fares*\n-\u00a0more `boats` &amp; piers\n\n"
        "> Rents rose\n> again.<!-- check -->\n\n"
        "![photo](a.png)\n\n"
        "| Ward | Cost |\n|---|---|\n| north | $5 |\n\n"
        "    Indented prose stays.\n\n<p>So does <b>this</b>.</p>\n"
    )
    text = read_document(source.encode(), "a.md")
    found = [
        (text.count("\n", 0, start) + 1, text[start:end]) for start, end in split_sentences(text)
    ]
    assert found == [
        (2, "Fares frozen"),
        (5, "lower fares"),
        (6, "more boats & piers"),
        (8, "Rents rose again."),
        (13, "Ward"),
        (13, "Cost"),
        (15, "north"),
        (15, "$5"),
        (17, "Indented prose stays."),
        (19, "So does this."),
    ]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "Pell has a reckless plan.\n> It is a reckless plan."),
        ("a.html", "<p>Pell has a reckless plan.<blockquote>It is a reckless plan.</blockquote>"),
    ],
)
def test_a_block_quotation_reaches_the_findings(name, source):
    report = scripted_analyzer().analyze(read_document(source.encode(), name))
    assert [report.text[slice(*span)] for span in report.quotations] == ["It is a reckless plan."]
    sentences = report.to_dict()["sentences"]
    assert [finding["quoted"] for one in sentences for finding in one["findings"]] == [False, True]
    assert [one["voice"] for one in sentences] == ["writer", "quoted"]


def test_pdf_hyphens_page_breaks_and_running_heads():
    data = pdf_lines(
        [
            "The trust has signed a new con-",
            "tract with a small and very far-",
            "right party led by Mayor Ansa",
        ],
        ["Pell, whose \ufb01rst vote was anti-", "Dunmere in tone."],
        head="Dunmere Post, page",
    )
    assert read_document(data, "a.pdf") == (
        "The trust has signed a new contract with a small and very far-right party led by Mayor "
        "Ansa Pell, whose first vote was anti-Dunmere in tone."
    )


def test_pdf_that_opens_without_a_password_is_read():
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf_article())), io.BytesIO()
    writer.encrypt("", "owner", algorithm="AES-128")
    writer.write(buffer)
    assert read_document(buffer.getvalue(), "a.pdf") == PLAIN


def test_threads_can_read_pdfs():
    data = pdf_article()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(read_document, [data] * 12, ["a.pdf"] * 12)) == {PLAIN}


def test_web_page_keeps_lists_repeats_and_escaped_text():
    page = web_page(
        "<article><p>Pay fell.</p><p>Pay fell.</p><p hidden>Draft.</p><div class='ad'>Buy</div>"
        "<ul><li>one &lt;b&gt;</li><li><q>two</q></li></ul></article>"
    )
    assert read_document(page, "a.html") == "Pay fell.\n\nPay fell.\n\none <b>\n\n“two”"


def packed_word_file():
    buffer = io.BytesIO(word_article())
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/extra.xml", b" " * limits.MAX_UNPACKED_BYTES)
    return buffer.getvalue()


def packed_pdf():
    writer, stream, buffer = pypdf.PdfWriter(), DecodedStreamObject(), io.BytesIO()
    stream.set_data(b" " * (limits.MAX_UNPACKED_BYTES + 1))
    writer.add_blank_page(600, 800).replace_contents(stream.flate_encode())
    writer.write(buffer)
    return buffer.getvalue()


def scanned_word_file():
    document, picture = docx.Document(), io.BytesIO()
    Image.new("L", (8, 8)).save(picture, "PNG")
    document.add_picture(picture)
    return saved(document)


OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
REFUSED = [
    ("a.pages", lambda: b"text", r"\.pages file.*\.docx"),
    ("big.txt", lambda: b"a" * (limits.MAX_FILE_BYTES + 1), "larger than 20 MB"),
    ("long.txt", lambda: b"a" * 200_001, "200,000 characters"),
    ("long.md", lambda: b"a" * 400_001, "200,000 characters"),
    ("long.docx", lambda: word_file(run("a" * 200_001)), "200,000 characters"),
    ("blank.txt", lambda: "\ufeff \r\n".encode(), "empty"),
    ("blank.docx", word_file, "empty"),
    ("blank.pdf", lambda: pdf_lines([]), "no text"),
    ("blank.html", lambda: b"<script>load()</script><div id=app></div>", "no article text"),
    ("tags.html", lambda: b"<p>a" * 30_001, "30,000 tags"),
    ("deep.html", lambda: b"<div>" * 3000 + b"Pay fell.", "damaged"),
    ("pdf.txt", pdf_article, r"PDF file.*\.pdf"),
    ("word.txt", word_article, r"Word.*\.docx"),
    ("cut.pdf", lambda: pdf_article()[:900], "damaged"),
    ("cut.docx", lambda: word_article()[:9000], "damaged"),
    ("scan.pdf", lambda: pdf_lines(scan_last=True), "scanned.*OCR"),
    ("part-scan.pdf", lambda: pdf_lines(["Pay fell."], scan_last=True), "Page 2 .*scanned"),
    ("scan.docx", scanned_word_file, "scanned.*OCR"),
    ("locked.pdf", lambda: pdf_lines(["Pay fell."], password="key"), "encrypted.*password"),
    ("locked.docx", lambda: OFFICE_CONTAINER + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    ("old.docx", lambda: OFFICE_CONTAINER, r"old \.doc"),
    ("pages.pdf", lambda: pdf_lines(*[["Pay fell."]] * 201), "201 pages"),
    ("packed.pdf", packed_pdf, "once unpacked"),
    ("packed.docx", packed_word_file, "once unpacked"),
]


@pytest.mark.parametrize(("name", "make", "cause"), REFUSED, ids=[case[0] for case in REFUSED])
def test_refusals_name_the_file_and_the_cause(name, make, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read_document(make(), name)
    assert name in str(refusal.value)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_empty_and_binary_files_are_refused(suffix):
    with pytest.raises(InputError, match="empty"):
        read_document(b"", f"a{suffix}")
    with pytest.raises(InputError, match="is not a"):
        read_document(random.Random(0).randbytes(2000), f"a{suffix}")


def test_read_file(tmp_path):
    (tmp_path / "a.DOCX").write_bytes(word_article())
    assert read_file(tmp_path / "a.DOCX") == PLAIN
    with pytest.raises(InputError, match="no such file"):
        read_file(tmp_path / "missing.txt")
    with pytest.raises(InputError, match="folder"):
        read_file(tmp_path)


def test_plain_text_loads_no_other_reader():
    heavy = {"trafilatura", "markdown_it", "odfdo", "pandas", "pypdf", "scipy", "striprtf", "torch"}
    script = f"""if True:
        import sys
        from biascore import tables
        from biascore.text import documents, english, quotations, sentences
        text = documents.read_document(b"Le port rouvrira lundi. Il pleut.", "a")
        sentences.split_sentences(text), quotations.find_quotations(text)
        english.looks_english(text)
        tables.export.csv_line(next(tables.open_table(b"term,note\\nfoe,x").rows()).cells.values())
        print({heavy} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@needs_shared
def test_the_shared_cases():
    folder = SHARED / "cases/files"
    views = {"sentences": sentences_of, "quoted": quoted_in}
    for case in json.loads((folder / "expected.json").read_bytes()):
        text = read_file(folder / case["file"])
        for view in views.keys() & case["expected"]:
            assert views[view](text) == case["expected"][view], case["file"]
    for case in json.loads((SHARED / "cases/text.json").read_bytes())["splitting"]:
        assert sentences_of(case["text"]) == case["sentences"]


def test_a_guessed_layout_comes_with_a_warning():
    words = "The harbour board met on Tuesday, and put off its vote on the ferry contract."
    page = open_document(f"<html><body><p>{words}</p></body></html>".encode(), "a.html")
    assert page.text == words
    assert "text that was read" in page.warning
    assert open_document(words.encode(), "a.md") == (words, "")


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.docx", "a.rtf"])
def test_the_caller_sets_the_limit(name):
    text = " ".join(["Pay fell."] * 60)
    data = {"a.docx": word_file(run(text)), "a.rtf": rb"{\rtf1 %s}" % text.encode()}
    assert open_document(data.get(name, text.encode()), name, limit=600).text == text
    with pytest.raises(InputError, match="more than 500 characters"):
        open_document(data.get(name, text.encode()), name, limit=500)
