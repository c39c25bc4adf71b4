import pytest

from articles import quoted_in, sentences_of
from biascore.errors import InputError
from biascore.text.documents import read_document

HEAD = (
    r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset238 Times CE;}}"
    r"{\stylesheet{\s0 Normal;}{\s15\i\sbasedon0 Quote;}}{\info{\title Draft}}"
    r"{\header Tarn Courier\par}\f0 "
)


def read(body, encoding="cp1252"):
    return read_document(f"{HEAD}{body}}}".encode(encoding), "wire.RTF")


CASES = {
    "paragraphs": (r"Fares frozen\par riders wait\par", ["Fares frozen", "riders wait"]),
    "TextEdit's paragraphs": ("Fares frozen\\\nriders wait", ["Fares frozen", "riders wait"]),
    "line ends in the file": ("Pay fe\r\nll.", ["Pay fell."]),
    "escapes": (r"It\rquote s \'a35 at the café \{sic\}.", ["It’s £5 at the café {sic}."]),
    "another code page": (r"In {\f1\'a3\'f3d\'9f} today.", ["In Łódź today."]),
    "unicode": (r"\u321?odz \u-10180?\u-8311? won.", ["Łodz 🎉 won."]),
    "hidden": (r"Pay {\v idiotic }fell.\v  Check.\v0  Yes.", ["Pay fell.", "Yes."]),
    "tracked": (r"Pay {\deleted crashed}{\revised fell}.", ["Pay fell."]),
    "comment": (r"Pay fell.{\*\atnid A}\chatn{\*\annotation Really?\par}", ["Pay fell."]),
    "links": (
        r'{\field{\*\fldinst{HYPERLINK "http://a.example"}}{\fldrslt{\ul Pay}}} fell as '
        r'{\field{\*\fldinst{HYPERLINK "http://b.example"}}{\fldrslt{\ul rents}}} rose.',
        ["Pay fell as rents rose."],
    ),
    "table": (r"\trowd\cellx9\intbl Ward\cell a | b\cell\row", ["Ward", "a | b"]),
    "list": (
        r"{\listtext\'b7\tab}lower fares\par{\listtext 2.\tab}boats",
        ["lower fares", "boats"],
    ),
    "note": (
        r"Pay{\chftn{\footnote\chftn A note.}} fell.\par Yes.",
        ["Pay fell.", "Yes.", "A note."],
    ),
    "text box": (r"Pay fell.{\shp{\*\shpinst{\shptxt Boxed.\par}}}", ["Pay fell.", "Boxed."]),
    "drop cap": (r"\pard\dropcapli3 P\par\pard ay fell.", ["Pay fell."]),
    "a picture of no length": (r"Pay {\pict\pngblip\bin 89504e47}fell.", ["Pay fell."]),
    "two spellings": (r"{\upr{Wa?esa}{\*\ud{Wa\u322?\u281?sa}}} spoke.", ["Wałęsa spoke."]),
    "two spellings in a note": (
        r"Yes.{\footnote In {\upr{L}{\*\ud\uc0\u321 }}odz.}",
        ["Yes.", "In Łodz."],
    ),
    "powers": (r"It is 10{\super 6} m\super 2\nosupersub  by 25.", ["It is 10⁶ m² by 25."]),
    "pictures": (r"Pay {\pict 89504e47}{\pict\bin3 }{\}fell.", ["Pay fell."]),
}


@pytest.mark.parametrize(("body", "sentences"), CASES.values(), ids=CASES)
def test_text_reads_as_it_is_shown(body, sentences):
    assert sentences_of(read(body)) == sentences


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig"])
def test_characters_that_are_not_escaped(encoding):
    assert read("Zoë’s café", encoding) == "Zoë’s café"


def test_the_quote_style_is_a_sources():
    text = read(r"Renn wrote:\par\pard\s15 It is a sham.\line Scrap it.\par\pard The trust met.")
    assert quoted_in(text) == ["It is a sham. Scrap it."]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{Pay fell.", "damaged"),
        (r"\'zz\u99999999 ", "damaged"),
        ("a " * 200_001, "200,000"),
        (r"Pay \u-560? fell \u-560? again.", "damaged"),
    ],
    ids=["cut short", "no character", "long", "a noncharacter"],
)
def test_refusals(body, cause):
    with pytest.raises(InputError, match=cause):
        read(body)


@pytest.mark.parametrize(
    "source",
    [
        rb"{\rtf1\mac caf\'8e \'d2hi\'d3}",
        b"{\\rtf1\\mac caf\x8e \xd2hi\xd3}",
        rb"{\rtf1\mac\ansicpg10000 caf\'8e \'d2hi\'d3}",
        rb"{\rtf1\mac\ansicpg10000{\fonttbl\f0\fcharset77 Geneva;}\f0 caf\'8e \'d2hi\'d3}",
        rb"{\rtf1\pc caf\'82 \ldblquote hi\rdblquote}",
    ],
)
def test_older_code_pages(source):
    assert read_document(source, "wire.rtf") == "café “hi”"


def test_an_indent_quotes_unless_it_is_a_lists():
    text = read(r"Renn wrote:\par\li720 It is a sham.\par\ls1 Boats are late.\par\pard It met.")
    assert quoted_in(text) == ["It is a sham."]
