import re

import pytest

from biascore.fixes.guards import allows
from biascore.text.doc import Doc
from biascore.text.spans import Span


def allowed(marked):
    found = re.search(r"\[(.*)\|(.*)\]", marked)
    text = marked.replace(found[0], found[1])
    span = Span(found.start(), found.start() + len(found[1]))
    return allows(Doc(text), Span(0, len(text)), span, found[2])


@pytest.mark.parametrize(
    "marked",
    [
        "She is a [so-called|] surgeon.",
        "The [supposed|reported] leak cost him the post.",
        "Nobody knows what[, if anything,|] was taken.",
        "The plan [hardly|] helps.",
        "It [doesn't even|does] work.",
        "There was no [serious|] harm.",
        "A [whopping 40%|large share] stayed away.",
        "[A flood of|Thousands of] visitors came.",
        "The club lost a [staggering|large] £2 million.",
        "The club lost [a staggering|a large] £2 million.",
        "The clerk [confessed|said] that she had the key.",
        "The driver [admitted|said] leaving the scene.",
        "He [admitted|said] to police that he was there.",
        "[Only|] members may vote.",
        "[Clearly|] not, she said.",
        "Perhaps [surprisingly|], it shut.",
        "They sold [fake|] tickets.",
    ],
)
def test_figures_negations_hedges_and_confessions_stay(marked):
    assert not allowed(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "The mayor [admitted|said] that the vote was close.",
        "The club lost [a staggering|] £2 million.",
        "It was a [bruising|] three-hour debate.",
        "[Only|] 12 people came.",
        "The firm [failed to|did not] reply.",
        "She [slammed|criticized] the 1990 law.",
    ],
)
def test_other_edits_pass(marked):
    assert allowed(marked)
