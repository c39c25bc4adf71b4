import io
import zipfile

import pytest

from articles import quoted_in, sentences_of
from biascore.errors import InputError
from biascore.text.documents import read_document
from biascore.text.formats.limits import MAX_UNPACKED_BYTES

NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [
        *((name, name) for name in ("office", "text", "style", "table", "manifest")),
        ("draw", "drawing"),
        ("fo", "xsl-fo-compatible"),
    ]
)
STYLES = """<style:style style:name="Quotations"/>
    <style:style style:name="Memo"><style:text-properties text:display="none"/></style:style>"""
OWN_STYLES = """<style:style style:name="P1" style:parent-style-name="Quotations"/>
    <style:style style:name="P2"><style:paragraph-properties fo:margin-left="1.2cm"/></style:style>
    <style:style style:name="T2"><style:text-properties style:text-position="super"/></style:style>
    <style:style style:name="T1" style:parent-style-name="Memo"/>"""


def read(body, *, kind="text", manifest=""):
    parts = {
        "mimetype": f"application/vnd.oasis.opendocument.{kind}",
        "META-INF/manifest.xml": f"<manifest:manifest {NAMESPACES}>{manifest}</manifest:manifest>",
        "styles.xml": f"<office:document-styles {NAMESPACES}><office:styles>{STYLES}"
        "</office:styles></office:document-styles>",
        "content.xml": f"<office:document-content {NAMESPACES}><office:automatic-styles>"
        f"{OWN_STYLES}</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>",
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return read_document(buffer.getvalue(), "story.odt")


def p(inner, style=""):
    return f'<text:p text:style-name="{style}">{inner}</text:p>'


CASES = {
    "heading and spacing": (
        "<text:h>Fares frozen</text:h>" + p("pay<text:s/><text:a>fell</text:a>\n  at £5."),
        ["Fares frozen", "pay fell at £5."],
    ),
    "list and table": (
        f"<text:list><text:list-item>{p('boats')}</text:list-item></text:list><table:table>"
        f"<table:table-row><table:table-cell>{p('ward')}</table:table-cell></table:table-row>"
        "</table:table>",
        ["boats", "ward"],
    ),
    "power": (p('10<text:span text:style-name="T2">6</text:span> by 25'), ["10⁶ by 25"]),
    "hidden": (
        p('Pay <text:span text:style-name="T1">idiotically </text:span>fell.')
        + p("Check.", "Memo")
        + f'<text:section text:display="none">{p("Cut.")}</text:section>',
        ["Pay fell."],
    ),
    "tracked and commented": (
        f"<text:tracked-changes><text:deletion>{p('Cut.')}</text:deletion></text:tracked-changes>"
        + p(f"Pay <office:annotation>{p('Really?')}</office:annotation><text:change/>fell."),
        ["Pay fell."],
    ),
    "note and text box": (
        p(
            "Pay<text:note><text:note-citation>1</text:note-citation>"
            f"<text:note-body>{p('A note.')}</text:note-body></text:note> "
            f"<draw:frame><draw:text-box>{p('Boxed.')}</draw:text-box></draw:frame>fell."
        )
        + p("Last."),
        ["Pay fell.", "Boxed.", "Last.", "A note."],
    ),
}


@pytest.mark.parametrize(("body", "sentences"), CASES.values(), ids=CASES)
def test_text_reads_as_it_is_shown(body, sentences):
    assert sentences_of(read(body)) == sentences


@pytest.mark.parametrize("style", ["P1", "P2"])
def test_an_indent_or_a_style_based_on_quotations_is_a_sources(style):
    text = read(p("Renn wrote:") + p("It is a sham.", style) + p("The trust met."))
    assert quoted_in(text) == ["It is a sham."]


def test_refusals():
    with pytest.raises(InputError, match="encrypted"):
        read(p("Pay fell."), manifest="<manifest:encryption-data/>")
    with pytest.raises(InputError, match="not a text document"):
        read(p("Pay fell."), kind="spreadsheet")
    with pytest.raises(InputError, match="damaged"):
        read("<text:p>Pay fell.")
    with pytest.raises(InputError, match="once unpacked"):
        read(" " * (MAX_UNPACKED_BYTES + 100_000))
    with pytest.raises(InputError, match="once unpacked"):
        read(p("a" * 1_000_000))
    with pytest.raises(InputError, match="200,000"):
        read(p(" ".join(map(str, range(40_000)))))
