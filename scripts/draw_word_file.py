"""Draw docs/word.png, a marked-up Word file in LibreOffice: python -m scripts.draw_word_file

It needs the dev extra, LibreOffice Writer and poppler's pdftoppm.
"""

import subprocess
import tempfile
from pathlib import Path

import docx
from docx.shared import Inches, Pt
from PIL import Image, ImageOps

from biascore.commands.cli import main as biascore

PICTURE = Path(__file__).parents[1] / "docs" / "word.png"
_HEADLINE = "Ferry fares to rise by a fifth in June"
_LEAD = (
    "The harbour trust voted on Tuesday to raise fares on both island routes, "
    "the first increase since 2021."
)
_BEFORE_TABLE = [
    "Mayor Odile Varnick slammed the decision, and said that the council would ask for a review.",
    "The trust says that fuel now takes a third of its budget. "
    "Its accounts will be published on 14 May.",
    "The disastrous plan also ends the late sailing from Karrow on weekdays.",
]
_FARES = [("Route", "Today", "From June"), ("Karrow", "£5.00", "£6.00"), ("Selm", "£7.50", "£9.00")]
_AFTER_TABLE = [
    "Critics say that the trust has too many managers. It employs 41 people.",
    "“We looked at every other way to close the gap,” said its chair, Tomas Reel. "
    "Riders may object in writing until the end of May.",
]
# Writer's setting that prints comments in the margin.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Writer/Print/Content">
<prop oor:name="Note"><value>4</value></prop></item></oor:items>"""


def write_story(path: Path) -> None:
    """The people and places are invented."""
    story = docx.Document()
    page = story.sections[0]
    page.left_margin = page.right_margin = Inches(0.5)
    page.page_width, page.top_margin = Inches(7), Inches(0.9)
    page.header.paragraphs[0].text = "Dunmere Post, news desk"
    story.styles["Normal"].font.size = Pt(13)
    story.add_heading(_HEADLINE).runs[0].font.size = Pt(20)
    lead = story.add_paragraph()
    lead.add_run("DUNMERE. ").bold = True
    lead.add_run(_LEAD)
    for text in _BEFORE_TABLE:
        story.add_paragraph(text)
    table = story.add_table(0, 3, "Light List Accent 1")
    for fares in _FARES:
        for cell, text in zip(table.add_row().cells, fares, strict=True):
            cell.text = text
    story.add_paragraph()
    for text in _AFTER_TABLE:
        story.add_paragraph(text)
    story.save(str(path))


def draw(marked: Path) -> Image.Image:
    folder = marked.parent
    (folder / "profile" / "user").mkdir(parents=True)
    (folder / "profile" / "user" / "registrymodifications.xcu").write_text(_SETTINGS)
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    to_pdf = ["--print-to-file", marked.name]
    to_png = ["pdftoppm", "-png", "-singlefile", "-r", "230", f"{marked.stem}.pdf", "page"]
    for command in (office + to_pdf, to_png):
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    page = Image.open(folder / "page.png").convert("RGB")
    return ImageOps.expand(page.crop(ImageOps.invert(page).getbbox()), 40, "white")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        story, marked = Path(folder, "story.docx"), Path(folder, "marked.docx")
        write_story(story)
        command = ["analyze", str(story), "--suggest", "--format", "docx", "--out", str(marked)]
        if status := biascore(command):
            raise SystemExit(status)
        draw(marked).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
