import pickle
import weakref

import pytest

from biascore.sources.names import find_names
from biascore.text.doc import Doc
from biascore.text.quotations import as_block_quotation
from biascore.text.spans import Span

BODY = "The council voted on Monday. The pier will close."


@pytest.mark.parametrize(
    ("first", "kind"),
    [
        ("Council votes to close the pier", "headline"),
        ("Will the U.S. pay Gov. Renn for the pier?", "headline"),
        ("Pier is ‘a sham’", "headline"),
        ("The pier will close.", "paragraph"),
        ("She called it “a sham.”", "paragraph"),
        ("The pier is closed. Nobody knows why", "paragraph"),
        ("Ida Renn wrote:", "paragraph"),
        ("By Ida Renn", "paragraph"),
        ("* * *", "paragraph"),
        ("Photo: The pier at dawn", "caption"),
        ("The pier at dawn. Photograph: Ida Renn/Harbour Press", "caption"),
        ("The pier at dawn (Wire Photo/Ida Renn)", "caption"),
        ("Photo sales fell in May.", "paragraph"),
        (as_block_quotation("Close the pier"), "quotation"),
    ],
)
def test_kinds_of_block(first, kind):
    doc = Doc(f"{first}\n\n{BODY}\n\nWhat comes next\n\n{BODY}")
    assert [block.kind for block in doc.blocks] == [kind, *["paragraph"] * 3]
    assert (doc.headline and doc[doc.headline]) == (first if kind == "headline" else None)


def test_a_span_finds_its_block_and_its_tokens():
    doc = Doc("Pier to close\n\nThe mayor's right-wing plan costs $4.50.")
    span = Span(doc.text.index("The"), doc.text.index("wing"))
    assert [token.text for token in doc.tokens_in(span)] == ["The", "mayor", "'s", "right-wing"]
    assert doc.block_at(span) == doc.blocks[1]
    assert doc.block_at(Span(0, 4)).kind == "headline"


@pytest.mark.parametrize("title", ["Del", "Cmdr", "Comm", "Asm", "Assemb", "Sr", "Br", "Dn", "Eng"])
def test_a_short_title_ends_no_sentence(title):
    name = f"{title}. Rosa Lindqvist"
    said = [f"“No,” said {name}.", f"On Monday, {name} left Dover, Del.", f"{name} is back."]
    doc = Doc(" ".join(said))
    assert [doc[span] for span in doc.sentences] == said


def test_a_doc_that_checks_have_read_is_freed_with_no_collection():
    doc = Doc("Mayor Ana Velde was charged on Monday.")
    assert doc.once(find_names)[0][1][0].text == "Ana Velde"
    assert pickle.loads(pickle.dumps(doc)) == doc
    alive = weakref.ref(doc)
    del doc
    assert alive() is None
