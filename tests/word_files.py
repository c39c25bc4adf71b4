"""Word files written by hand as XML, and reviews of them."""

import io
import zipfile
from dataclasses import replace

from lxml import etree
from PIL import Image

from biascore.report import Finding, Fix, Models, Report, Sentence
from biascore.review import Review
from biascore.text.sentences import split_sentences
from biascore.text.tokens import tokenize

SCHEMAS = "http://schemas.openxmlformats.org"
W = f"{SCHEMAS}/wordprocessingml/2006/main"
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{W}" xmlns:r="{LINKS}" xmlns:mc="{SCHEMAS}/markup-compatibility/2006" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
THEIRS = 'w:author="Ida Renn" w:date="2025-03-01T09:00:00Z"'
UNDERLINED = '<w:u w:val="single"/>'
FIXES = {"reckless": "", "absurd": "odd", "slammed": "criticized", "so-called expert": "expert"}


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(inner, properties="", style=None):
    inner = inner if inner.startswith("<") else run(inner)
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{named}{properties}</w:pPr>{inner}</w:p>"


def style(identifier, inner="", *, name=None, kind="paragraph", default=False):
    return (
        f'<w:style w:type="{kind}" w:default="{int(default)}" w:styleId="{identifier}">'
        f'<w:name w:val="{name or identifier}"/>{inner}</w:style>'
    )


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    grid = '<w:gridCol w:w="3000"/>' * len(rows[0])
    body = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>"


def text_box(words):
    box = f"<w:pict><v:shape><v:textbox><w:txbxContent>{paragraph(words)}"
    box += "</w:txbxContent></v:textbox></v:shape></w:pict>"
    return (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="v">{box}</mc:Choice>'
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>"
    )


def zipped(parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def word_file(*body, links="", **related):
    """Each keyword is a part, such as styles=, with the XML inside its root."""
    roots = {"header": "hdr"}
    document = f"<w:document {NAMESPACES}><w:body>{''.join(body)}</w:body></w:document>"
    parts = {"word/document.xml": document}
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = f'<Override PartName="/word/document.xml" ContentType="{kind}.document.main+xml"/>'
    for name, inner in related.items():
        root = roots.get(name, name)
        parts[f"word/{name}.xml"] = f"<w:{root} {NAMESPACES}>{inner}</w:{root}>"
        links += f'<Relationship Id="{name}" Type="{LINKS}/{name}" Target="{name}.xml"/>'
        types += f'<Override PartName="/word/{name}.xml" ContentType="{kind}.{name}+xml"/>'
    parts["[Content_Types].xml"] = (
        f'<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="png" ContentType="image/png"/>{types}</Types>'
    )
    main = f'<Relationship Id="main" Type="{LINKS}/officeDocument" Target="word/document.xml"/>'
    for name, inner in (("_rels/.rels", main), ("word/_rels/document.xml.rels", links)):
        namespace = f"{SCHEMAS}/package/2006/relationships"
        parts[name] = f'<Relationships xmlns="{namespace}">{inner}</Relationships>'
    return zipped(parts)


def as_strict(data):
    def convert(content):
        content = content.replace(W.encode(), b"http://purl.oclc.org/ooxml/wordprocessingml/main")
        return content.replace(
            LINKS.encode(), b"http://purl.oclc.org/ooxml/officeDocument/relationships"
        )

    return zipped({name: convert(content) for name, content in unzipped(data).items()})


def reporters_file():
    """An article with one of everything that has to survive."""
    field = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'
    data = word_file(
        paragraph("Mayor slammed over ferry plan", style="Heading1"),
        paragraph(
            run("DUNMERE. ", "<w:b/>")
            + run("The trust passed a reck")
            + run("less", "<w:i/>")
            + run(" budget, which a so-called ")
            + f'<w:hyperlink r:id="site">{run("expert on ferries", UNDERLINED)}</w:hyperlink>'
            + run(" had drawn up.")
            + '<w:r><w:footnoteReference w:id="2"/></w:r>'
        ),
        "<w:p/>",
        paragraph(
            '<w:commentRangeStart w:id="1"/>'
            + run("Fares rise in June")
            + '<w:commentRangeEnd w:id="1"/><w:r><w:commentReference w:id="1"/></w:r>'
            + run(" under the ")
            + f'<w:del w:id="3" {THEIRS}><w:r><w:delText>old</w:delText></w:r></w:del>'
            + f'<w:ins w:id="4" {THEIRS}>{run("new and absurd three-part")}</w:ins>'
            + '<w:r><w:t xml:space="preserve"> rule. </w:t><w:tab/><w:t>Boats</w:t><w:br/>'
            + "<w:t>will run late.</w:t></w:r>"
        ),
        paragraph("We waited years for this, and it is absurd.", style="Quote"),
        paragraph(
            '<w:r><w:pict><v:shape style="width:9pt;height:9pt"><v:imagedata r:id="photo"/>'
            "</v:shape></w:pict></w:r>"
        ),
        paragraph("What happens next", style="Heading1"),
        table(["North pier route", "A reckless five pounds"], ["South pier", "Two pounds each"]),
        paragraph(
            run("The full ")
            + field.format("begin")
            + '<w:r><w:instrText> HYPERLINK "https://dunmere.example/b" </w:instrText></w:r>'
            + field.format("separate")
            + run("list of fares")
            + field.format("end")
            + run(" is online. Riders may object until May.")
        ),
        paragraph("The trust meets again in autumn. No date is set."),
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>',
        links=f'<Relationship Id="site" Type="{LINKS}/hyperlink" TargetMode="External" '
        'Target="https://dunmere.example/a"/>'
        f'<Relationship Id="photo" Type="{LINKS}/image" Target="media/photo.png"/>',
        styles=style("Normal", default=True)
        + style("Heading1", "<w:rPr><w:b/></w:rPr>", name="heading 1")
        + style("Quote", '<w:pPr><w:ind w:left="720"/></w:pPr>'),
        header=paragraph("Dunmere Post"),
        footnotes='<w:footnote w:type="separator" w:id="0"><w:p/></w:footnote>'
        '<w:footnote w:type="continuationSeparator" w:id="1"><w:p/></w:footnote>'
        '<w:footnote w:id="2">'
        + paragraph("<w:r><w:footnoteRef/></w:r>" + run(" The absurd minutes record four hours."))
        + "</w:footnote>",
        comments=f'<w:comment w:id="1" {THEIRS}>{paragraph("Check the month.")}</w:comment>',
    )
    Image.new("L", (8, 8)).save(picture := io.BytesIO(), "PNG")
    return zipped(unzipped(data) | {"word/media/photo.png": picture.getvalue()})


def awkward_file():
    """With the rarer things that Word stores."""
    listed = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    return word_file(
        paragraph("S", '<w:framePr w:dropCap="drop"/>'),
        paragraph(run("tern and reckless words ") + text_box("An absurd box.") + run("followed.")),
        paragraph(run("One ") + run("secret ", "<w:vanish/>") + run("absurd item"), listed),
        paragraph("Another item here", listed),
        f"<w:sdt><w:sdtContent>{paragraph('A control holds this.')}</w:sdtContent></w:sdt>",
        paragraph(
            '<w:bookmarkStart w:id="7" w:name="a"/>'
            + f"<w:sdt><w:sdtContent>{run('Named reckless part')}</w:sdtContent></w:sdt>"
            + '<w:bookmarkEnd w:id="7"/>'
            + f'<w:fldSimple w:instr="DATE">{run(" on first May ")}</w:fldSimple>'
            + f'<w:moveTo w:id="8" {THEIRS}>{run("was moved to here.")}</w:moveTo>'
        ),
        paragraph("Two halves ", f'<w:rPr><w:del w:id="9" {THEIRS}/></w:rPr>'),
        paragraph("are joined up.", "<w:sectPr/>"),
        paragraph("Their new paragraph.", f'<w:rPr><w:ins w:id="10" {THEIRS}/></w:rPr>'),
        table(["Left cell", "Right cell"]),
        paragraph("The very last words."),
        styles=style("Normal", default=True),
    )


def report_of(text):
    """With a finding, and its fix, at each phrase in FIXES. No model is loaded."""
    sentences = []
    for start, end in split_sentences(text):
        findings = []
        for phrase, replacement in FIXES.items():
            at = text.find(phrase, start, end)
            if at >= 0:
                after = at + len(phrase)
                fix = Fix(
                    replacement,
                    at,
                    after + (not replacement and text[after : after + 1] == " "),
                    replacement,
                    sure=True,
                )
                findings.append(
                    Finding(
                        phrase, at, after, "judgement", 0.9, False, "Say it plainly.", fixes=(fix,)
                    )
                )
        found = tuple(sorted(findings, key=lambda finding: finding.start))
        sentences.append(
            Sentence(
                text[start:end],
                start,
                end,
                0.9 if found else 0.1,
                bool(found),
                findings=found,
            )
        )
    return Report(text, tuple(sentences), 0.5, Models("scripted", "scripted"), finding_offset=0.0)


def review_of(old, new=None):
    return replace(Review.of(report_of(old)), report=report_of(old if new is None else new))


def edited_at_random(text, rng, additions=("calm", "very new", "R&D <b>", "café 😀", "reckless")):
    """Words and paragraphs are replaced, added, deleted, split and joined."""
    for _ in range(rng.randint(1, 6)):
        words = [token.span for token in tokenize(text)]
        first = rng.randrange(len(words))
        last = min(first + rng.choice([0, 0, 0, 1, 3, 12]), len(words) - 1)
        start, end, added = words[first].start, words[last].end, rng.choice(additions)
        following = words[min(last + 1, len(words) - 1)].start
        opening = text.rfind("\n\n", 0, start) + 2 if "\n\n" in text[:start] else 0
        closing = text.find("\n\n", start) if "\n\n" in text[start:] else len(text)
        start, end, inserted = rng.choice(
            [
                (start, end, added),
                (start, end, added),
                (start, max(end, following), ""),
                (start, start, f"{added} "),
                (end, end, f" {added}"),
                (end, max(end, following), "\n\n"),
                (closing, closing + 2, " "),
                (closing, closing, f"\n\nA {added} paragraph."),
                (opening, opening, f"A {added} opening.\n\n"),
                (opening, closing + 2, ""),
            ]
        )
        changed = text[:start] + inserted + text[end:]
        text = changed if len(changed.split()) > 5 else text
    return text


def part(data, name="document"):
    return etree.fromstring(unzipped(data)[f"word/{name}.xml"])


def paragraphs_of(text):
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph.strip()]
