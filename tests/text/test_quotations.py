import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore.text.quotations import as_block_quotation, find_quotations

# Braces mark each quotation, and are taken out before the search.
CASES = {
    "straight": '{"It is a sham,"} she said, {"and a costly one."}',
    "curly": "He called it {“a sham”} twice.",
    "british": "{‘It’s a sham,’} she said. He called it {'daft'}.",
    "guillemets": "She wrote {«no»} and {„never“} on it.",
    "typewriter": "{``It is a sham,''} she said.",
    "mixed marks": '{“It is a sham,"} she said of the {"plan”}.',
    "curled the wrong way": "{“Who pays?“} he asked the inept board. {“Not us.”}",
    "nested": "{“He said ‘never’ and left,”} Pell recalled.",
    "nested in its own kind": "{“He said “never” and left,”} Pell recalled.",
    "nested straight": '{"He said "never" and left,"} Pell recalled.',
    "nested at the start": "{\"'Never' is what he said,\"} Pell recalled.",
    "double inside single": "{‘He said “never” and left,’} Pell recalled.",
    "sentences": "{“We lost. It hurts.”} Fans left.",
    "wrapped": '{"We lost the\nvote,"} she said.',
    "cut off": '{"We never—"} she began. He said—{"no"}—and left.',
    "ellipsis first": 'It read {"... and no more"} in red.',
    "reopened": "She said: {“We lost.\n\n“It hurts.\n\n“We go on.”} Fans left.",
    "reopened straight": '{"We lost.\n"It hurts,"} she said.',
    "reopened single": "{‘We lost.\n\n‘It hurts,’} she said.",
    "not reopened": "It read: {“We lost.\n\nIt hurts.\n\nWe go on.”} Fans left.",
    "post": "She wrote:\n\n{What a sham! — Ana Velde (@velde) May 4, 2021}\n\nFans left.",
    "post over its signature": "She wrote:\n\n{What a sham!}\n\n— Ana (@velde) May 4, 2021",
    "handle": "The absurd plan — says Ana Velde (@velde) — begins on May 4, 2021",
    "decade": "In the '90s the inept board called it {'progress.'}",
    "curled decade": "In the ‘90s the inept board ignored the riders’ pleas.",
    "possessives": "The tenants’ lawyer mocked the owners' absurd claims.",
    "possessive inside": "{‘The tenants’ case is strong,’} she said.",
    "plural at the end": "He blamed {‘outsiders’} for the absurd delay.",
    "plural then possessive": "He blamed {‘outsiders’} again. The inept owners’ lawyer agreed.",
    "elisions": "They played rock 'n' roll 'til dawn, and nobody was complainin' about 'em.",
    "inches": 'A 6" pipe fed the hideous 5\'10" tank, {"a marvel"} to some.',
    "inches inside": '{"The 6" pipe burst,"} she said.',
    "number at the end": 'He called it {"Route 66"} in a hideous speech.',
    "stray": "The “plan is a hideous waste.",
    "stray then a quotation": 'The "plan is a hideous waste. She said {"no"} to it.',
    "stray curly then a quotation": "The “plan is a hideous waste. She said {“no”} to it.",
    "stray then a new paragraph": "The “plan is a hideous waste.\n\n{“No,”} she said.",
    "unclosed then a new speaker": '"We lost, said the inept Pell.\n\nFans left.\n\n{"Sad."}',
    "stray then inches": 'The "plan is a hideous waste. It needs a 6" pipe.',
    "stray then possessive": "The 'plan is a hideous waste. The tenants' lawyer said so.",
    "stray closing": 'The plan" is a hideous waste.',
}


@pytest.mark.parametrize("marked", CASES.values(), ids=CASES)
def test_quotations(marked):
    text = re.sub("[{}]", "", marked)
    found = [text[start:end] for start, end in find_quotations(text)]
    assert found == re.findall(r"\{(.*?)\}", marked, re.DOTALL)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.text(alphabet="\"'“”‘’«»„` \n.,sA6", max_size=40))
def test_quotations_are_ordered_apart_and_between_marks(text):
    position = 0
    for start, end in find_quotations(text):
        assert position <= start < end - 1 < len(text)
        assert text[start] in "\"'“‘«„`" and text[end - 1] in "\"'”’»“‘"
        position = end


def test_a_block_quotation_needs_no_marks():
    letter = as_block_quotation("It is a “sham.\n\n  Scrap it.")
    text = f"Ida Renn wrote:\n\n{letter}\n\n\tThe trust said “no”.\n\n\u2003It meets in June."
    found = [" ".join(text[start:end].split()) for start, end in find_quotations(text)]
    assert found == ["It is a “sham. Scrap it.", "“no”"]
    assert as_block_quotation(letter) == letter
