"""From the outputs for each token to phrases."""

import re

import numpy as np
import pytest

from biascore.models.tagger import (
    CONTINUES,
    FINDING,
    ROLES,
    Columns,
    align,
    find_phrases,
    find_roles,
)
from biascore.models.tokens import Tokens
from biascore.text.spans import Span


def phrases(marked, reason):
    """A word after ^ starts a phrase, and one after + continues it."""
    columns, words = Columns.new(roles=False), marked.split()
    text = re.sub(r"[+^]", "", marked)
    outputs = np.zeros((len(words), len(columns.labels)), np.float32)
    outputs[:, columns.labels.index(f"reason:{reason}")] = 1
    outputs[:, FINDING] = [0.9 * (word[0] in "^+") for word in words]
    outputs[:, CONTINUES] = [word[0] == "+" for word in words]
    spans = tuple(Span(*word.span()) for word in re.finditer(r"\S+", text))
    tagged = align(text, [(Tokens((0,) * len(words), spans), outputs)], columns)
    found = find_phrases(text, tagged, columns)
    return [text[slice(*phrase.span)] for phrase in found]


@pytest.mark.parametrize(
    ("marked", "reason", "expected"),
    [
        ("It was ^tardy +and late", "judgement", ["tardy"]),
        ("It was ^tardy +and +weak", "judgement", ["tardy and weak"]),
        ("They ^rammed +through +the bill", "drama", ["rammed through"]),
        ("Councillor ^Dray ^whined about it", "attribution", ["whined"]),
        ("Mayor ^Boasts ^Claims Victory", "attribution", ["Boasts", "Claims"]),
        ("The ^Orwellian ^farce went on", "judgement", ["Orwellian", "farce"]),
    ],
)
def test_a_phrase_has_no_loose_end_and_no_speaker_in_it(marked, reason, expected):
    assert phrases(marked, reason) == expected


def test_a_word_takes_the_role_of_its_first_piece():
    columns, text = Columns.new(roles=True), "So Ana Velde said no."
    pieces = {(0, 2): 0, (3, 6): 1, (7, 10): 1, (10, 12): 3, (13, 17): 2, (18, 20): 3, (20, 21): 0}
    outputs = np.zeros((len(pieces), len(columns.labels)), np.float32)
    outputs[:, columns.role_slice] = np.eye(len(ROLES))[list(pieces.values())]
    tokens = Tokens((0,) * len(pieces), tuple(Span(*span) for span in pieces))
    roles = find_roles(align(text, [(tokens, outputs)], columns), columns)
    found = [(text[slice(*role.span)], role.kind) for role in roles]
    assert found == [("Ana Velde", "source"), ("said", "cue"), ("no", "content")]
