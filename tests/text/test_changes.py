import random
from itertools import pairwise

import pytest

from biascore.text.changes import apply_changes, word_changes


def shown(old, new):
    return [(old[start:end], inserted) for start, end, inserted in word_changes(old, new)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Pay fell.", "Pay fell.", []),
        ("She slammed the plan.", "She criticized the plan.", [("slammed", "criticized")]),
        ("An absurd plan.", "A plan.", [("An absurd", "A")]),
        ("The reckless plan.", "The plan.", [("reckless ", "")]),
        (
            "It won’t cost 4.50.",
            "It wouldn’t cost 4.75.",
            [("won’t", "wouldn’t"), ("4.50", "4.75")],
        ),
        ("One. Two.", "One.\n\nTwo.", [(" ", "\n\n")]),
        ("The end.\n\nThe rest.", "The rest.", [("The end.\n\n", "")]),
        (
            "A.\n\nOld\n\nWords\n\nB.",
            "A.\n\nNew\n\nText\n\nB.",
            [("Old", "New"), ("Words", "Text")],
        ),
        ("", "Pay fell.", [("", "Pay fell.")]),
    ],
)
def test_only_the_words_that_changed(old, new, expected):
    assert shown(old, new) == expected


def test_changes_turn_any_text_into_any_other():
    rng = random.Random(0)
    parts = ["a", "the", "plan", " ", " ", " ", ".", ". ", "\n", "\n\n", "\r\n", "’", "😀", "\t"]
    for _ in range(1000):
        old, new = ("".join(rng.choices(parts, k=rng.randrange(25))) for _ in range(2))
        changes = word_changes(old, new)
        assert apply_changes(old, changes) == new
        assert all(first.end < second.start for first, second in pairwise(changes))


@pytest.mark.parametrize(("count", "every"), [(9, 4), (6000, 1), (6000, 7)])
def test_repeated_sentences_do_not_mislead(count, every):
    sentence = "The mayor gave a reckless speech. "
    edited = sentence.replace("reckless", "long")
    new = "".join(sentence if number % every else edited for number in range(count))
    assert shown(sentence * count, new) == [("reckless", "long")] * len(range(0, count, every))
