import io
import random

import pytest
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from articles import BODY, HEADLINE, quoted_in, sentences_of
from biascore.text.documents import read_document

FONT = "Times-Roman"
ORDERS = {
    "in order": list,
    "by row": lambda lines: sorted(lines, key=lambda line: (-line[1], line[0])),
    "backwards": lambda lines: lines[::-1],
    "headline last": lambda lines: [*lines[1:], lines[0]],
    "shuffled": lambda lines: random.Random(0).sample(lines, len(lines)),
}


def read(lines):
    return sentences_of(text_of(lines))


def text_of(lines, dots=()):
    """Each line is x, y, size, text and, if it is justified, the extra width of a space."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=(612, 792))
    for x, y, size, text, *spacing in lines:
        canvas.setFont(FONT, size)
        canvas.drawString(x, y, text, wordSpace=sum(spacing))
    for x, y in dots:
        canvas.circle(x, y, 1.5, fill=True)
    canvas.save()
    return read_document(buffer.getvalue(), "story.pdf")


def in_columns(count, *, justified):
    width = (500 - 16 * (count - 1)) / count
    texts = simpleSplit(" ".join(BODY), FONT, 10, width)
    depth = -(-len(texts) // count)
    for number, text in enumerate(texts):
        column, row = divmod(number, depth)
        room = width - stringWidth(text, FONT, 10) if justified and text != texts[-1] else 0
        yield 56 + column * (width + 16), 660 - 12 * row, 10, text, room / max(1, text.count(" "))


@pytest.mark.parametrize("order", ORDERS.values(), ids=ORDERS)
@pytest.mark.parametrize("justified", [False, True], ids=["ragged", "justified"])
@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_columns_are_read_in_order(count, justified, order):
    lines = [(56, 690, 24, HEADLINE), *in_columns(count, justified=justified)]
    assert read(order(lines)) == [HEADLINE, *BODY]


def test_a_last_column_that_starts_higher_is_no_headline():
    lines = [(x, y + 7 * (x > 350), *rest) for x, y, *rest in in_columns(3, justified=False)]
    assert read(ORDERS["by row"](lines)) == BODY


@pytest.mark.parametrize("order", ORDERS.values(), ids=ORDERS)
@pytest.mark.parametrize(
    ("initial", "rest", "joined"),
    [
        ("C", "raven trustees", "Craven trustees"),
        ("A", "ngry trustees", "Angry trustees"),
        ("A", "dozen trustees", "A dozen trustees"),
        ("“W", "eary” trustees", "“Weary” trustees"),
    ],
)
def test_a_drop_capital_joins_its_word(initial, rest, joined, order):
    beside = 58 + stringWidth(initial, FONT, 38)
    lines = [
        (56, 636, 38, initial),
        (beside, 660, 10, f"{rest} put off the vote on the"),
        (beside, 648, 10, "fares until the spring, and gave no"),
        (beside, 636, 10, "reason for the delay when they were"),
        (56, 624, 10, "asked about it."),
    ]
    assert read(order(lines)) == [
        f"{joined} put off the vote on the fares until the spring, and gave no reason for the "
        "delay when they were asked about it."
    ]


def test_a_page_number_in_a_deep_margin_is_left_out():
    assert read([*in_columns(1, justified=False), (300, 130, 10, "7")]) == BODY


def test_a_narrow_space_between_capitals_is_kept():
    after = 56 + stringWidth("The new NASA", FONT, 12) + 1.7
    lines = [(56, 660, 12, "The new NASA"), (after, 660, 12, "Administrator spoke.")]
    assert read(lines) == ["The new NASA Administrator spoke."]


def test_british_words_lose_the_typesetters_hyphen():
    lines = [(56, 660, 10, "The boats were all one col-"), (56, 648, 10, "our last year.")]
    assert read(lines) == ["The boats were all one colour last year."]


@pytest.mark.parametrize("word", ["re-sign", "re-covered", "re-creation", "co-op"])
def test_a_hyphen_that_changes_the_meaning_stays(word):
    head, tail = word.split("-")
    lines = [(56, 660, 10, f"The word was {head}-"), (56, 648, 10, f"{tail} last year.")]
    assert read(lines) == [f"The word was {word} last year."]


@pytest.mark.parametrize("count", [2, 3])
def test_two_stories_on_a_page_stay_apart(count):
    first = [(56, 690, 18, "Fares frozen"), *in_columns(count, justified=False)]
    second = [(x, y - 200, *rest) for x, y, *rest in first]
    assert read(first + second) == ["Fares frozen", *BODY] * 2


@pytest.mark.parametrize("stored", ["first", "in place", "last"])
@pytest.mark.parametrize("count", [2, 3])
def test_a_caption_cuts_into_no_sentence(count, stored):
    lines = list(in_columns(count, justified=False))
    first = [line for line in lines if line[0] == 56]
    rest = [(x, y - 40, *more) for x, y, *more in lines[len(first) :]]
    caption = (rest[0][0], 640, 8, "Riders wait at the pier.")
    lines = [*first, *rest]
    lines.insert({"first": 0, "in place": len(first), "last": len(lines)}[stored], caption)
    found = read(lines)
    found.remove(caption[3])
    assert found == BODY


def column(*paragraphs):
    """Each is an indent, a size and a text."""
    y = 660
    for indent, size, text in paragraphs:
        for line in simpleSplit(text, FONT, size, 300 - 2 * indent):
            yield 56 + indent, (y := y - 1.2 * size), size, line
        y -= 8


@pytest.mark.parametrize(("indent", "size"), [(30, 10), (0, 16)], ids=["indented", "pulled"])
def test_a_paragraph_that_is_set_off_is_a_sources(indent, size):
    lines = list(column((0, 10, BODY[0]), (indent, size, BODY[1]), (0, 10, BODY[2])))
    assert quoted_in(text_of(lines)) == [BODY[1]]


def test_a_list_with_drawn_bullets_is_no_quotation():
    lines = list(column((0, 10, BODY[0]), (30, 10, BODY[1]), (0, 10, BODY[2])))
    x, y, *_ = next(line for line in lines if line[0] > 56)
    text = text_of(lines, dots=[(x - 9, y + 3)])
    assert (sentences_of(text), quoted_in(text)) == (BODY[:3], [])


def test_one_page_loses_its_header_and_footer_but_not_its_headline():
    body = list(in_columns(1, justified=False))
    margins = [(56, 745, 10, "Tarn Courier"), (56, 40, 10, "Draft. Not for release.")]
    assert read([*margins, (56, 709, 10, HEADLINE), *body]) == [HEADLINE, *BODY]


def test_a_tables_row_runs_into_no_paragraph():
    cells = [(56, 672, 10, "North pier"), (250, 672, 10, "Nine"), (500, 672, 10, "Five pounds")]
    assert read([*cells, *in_columns(1, justified=False)]) == [
        "North pier\tNine\tFive pounds",
        *BODY,
    ]


def test_a_power_stays_apart_from_its_number():
    after = 56 + stringWidth("It cost 10", FONT, 10)
    lines = [(56, 660, 10, "It cost 10"), (after, 664, 6, "6"), (after + 6, 660, 10, "by 25 May.")]
    assert read(lines) == ["It cost 10⁶ by 25 May."]
