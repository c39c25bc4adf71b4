import gzip
import json
import random
import re
from itertools import islice

import pytest

from biascore.storage.paths import ASSETS
from biascore.style import Rule, Style
from biascore.tables import open_table
from biascore.text.doc import Doc
from biascore.text.spans import Span
from shared_data import SHARED, needs_shared
from source_stories import BRIEF, NO_REPLY, UNEVEN
from tiny import scripted_analyzer

IN_DOUBT = [
    "‘50 years of a reckless levy must end,’ she said.",
    "'50 years of a reckless levy must end, she said.",
    '"It is a reckless levy, " she said.',
    '" It is a reckless levy," she said.',
    '"It is a reckless levy.\n\nAdvertisement\n\n"We will fight it," she said.',
    "“It is a reckless levy. “We will fight it,” she said.",
    "“It is a reckless levy,’’ she said.",
    "‘‘It is a reckless levy,’’ she said.",
    "“We lost. It is a reckless levy.",
    "It is a reckless levy,” she said.",
    "It is a reckless levy,' she said.",
    "”It is a reckless levy,” she said.",
    "»It is a reckless levy«, she said.",
    "‹It is a reckless levy›, she said.",
    "`It is a reckless levy,´ she said.",
    "&quot;It is a reckless levy,&quot; she said.",
    "She wrote:\n\n> It is a reckless levy.",
    "‘The tenants’ view is that it is a reckless levy, she said.",
    '"The 6" pipe needs a reckless levy, she said.',
    "A reckless levy is what ‘reforms’ mean to them,’ she said.",
    "“We lost.\n\nIt is a reckless levy.\n\nWe go on” was all she wrote.",
]
SURE = [
    "It is a reckless levy. She said: “We lost.",
    "We lost,” she said. It is a reckless levy.",
    "“We lost.\n\nIt is a reckless levy.",
    "“We lost,” she said of a reckless levy, “and it hurts.”",
    "The tenants’ lawyer and O’Hare don't want a reckless levy on Sanchez' farm.",
    "In the '90s a reckless levy hit rock 'n' roll and the U.S.'s farms.",
    'It is a reckless levy on a 6" pipe.',
]


@pytest.mark.parametrize("text", IN_DOUBT + SURE)
def test_only_words_that_are_surely_the_writers_get_fixes(text):
    at = text.index("reckless")
    assert Doc(text).is_writers(Span(at, at + len("reckless levy"))) == (text in SURE)
    report = scripted_analyzer().analyze(text, style=Style((Rule("levy", "ban", ("tax",)),)))
    models, rules = report.findings
    assert bool(rules.fixes) == (text in SURE)
    assert text in SURE or not models.fixes


def damaged(random, opener, closer):
    """One of the two marks is lost, turned, doubled, set apart, or of another kind."""
    marks, side = [opener, closer], random.randrange(2)
    other = random.choice(["\"'‘«„`", "\"'’»´"][side])
    turned, mark = marks[1 - side], marks[side]
    marks[side] = random.choice(["", turned, mark * 2, f" {mark} ", other, other * 2])
    return marks


def check_damage_to_quotations(paragraphs, at_least):
    dice, tried = random.Random(25), 0
    for paragraph in paragraphs:
        # Speech that ends in a stop or a comma, in a paragraph whose own marks are sound.
        if not re.fullmatch(r"[^“”\"]*(?:“[^“”\"]+”[^“”\"]*)+", paragraph):
            continue
        for found in re.finditer(r"(?<!\S)“(\w[^“”]+[.,!?])”(?!\S)", paragraph):
            for pair in ("“”", '""', "‘’", "''") * 3:
                restyled = paragraph.translate(str.maketrans("“”", pair))
                opener, closer = damaged(dice, *pair)
                before, said = restyled[: found.start()] + opener, found[1]
                doc = Doc(before + said + closer + restyled[found.end() :])
                words = doc.tokens_in(Span(len(before), len(before) + len(said)))
                assert not [w.text for w in words if w.is_word and doc.is_writers(w.span)], doc.text
                tried += 1
    assert tried >= at_least


def test_damaged_marks_never_give_our_own_quotations_to_the_writer():
    texts = [file.read_text("utf-8") for file in sorted((ASSETS / "examples").glob("*.txt"))]
    texts += open_table(ASSETS / "examples" / "collection.csv").frame()["text"].tolist()
    texts += [BRIEF, NO_REPLY, UNEVEN]
    lines = (re.sub(r'"(.+?)"', r"“\1”", line) for text in texts for line in text.splitlines())
    check_damage_to_quotations(lines, at_least=100)


@needs_shared
def test_damaged_marks_never_give_real_quotations_to_the_writer():
    with gzip.open(SHARED / "data" / "news" / "articles.jsonl.gz") as file:
        rows = [row for row in map(json.loads, islice(file, 150)) if row["split"] != "test"]
    runs = (row["sentences"][at : at + 3] for row in rows for at in range(0, 30, 3))
    check_damage_to_quotations(map(" ".join, runs), at_least=1000)
