import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore import Report
from biascore.errors import InputError
from biascore.render.view import view_of
from biascore.review import Review
from tiny import scripted_analyzer

PIECES = [
    "The party ",
    "reckless ",
    "odd ",
    "plan",
    ". ",
    "\n\n",
    "\r\n",
    "“",
    "”",
    '"',
    "'",
    "🎉",
    "é",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map(
    lambda pieces: "Start " + "".join(pieces)
)


def analyze(text):
    return scripted_analyzer().analyze(text)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(texts)
def test_offsets_json_and_layout_all_give_back_the_text(text):
    report = analyze(text)
    for sentence in report.sentences:
        for part in (sentence, *sentence.possible_words):
            assert text[part.start : part.end] == part.text
    assert Report.from_dict(json.loads(json.dumps(report.to_dict()))) == report
    shown = ["".join(run.text for run in s.runs) for s in view_of(Review.of(report)).sentences]
    assert shown == [sentence.text for sentence in report.sentences]


@pytest.mark.parametrize(
    ("text", "voices"),
    [
        ("“It is a reckless plan,” said the head of the large group of local tenants.", ["quoted"]),
        ("The reckless board said “we have read every one of the letters sent in.”", ["writer"]),
        ("The reckless board called it “absurd.”", ["writer"]),
        ("Since the '90s the absurd agency has called it 'normal.'", ["writer"]),
        (
            "She said: ‘We met twice. It was a shameful day.’ He left.",
            ["quoted", "quoted", "writer"],
        ),
        ("“We met.\n\n“It was absurd,” she said.", ["quoted", "quoted"]),
    ],
)
def test_voice_follows_the_loaded_words_or_else_most_words(text, voices):
    assert [sentence.voice for sentence in analyze(text).sentences] == voices


def test_quoted_flags_are_counted_apart():
    summary = analyze("It is absurd. “It is shameful,” he said. It rained.").summary
    assert (summary.sentences, summary.biased, summary.writer, summary.quoted) == (3, 2, 1, 1)


def test_a_lower_threshold_reveals_words_and_types_without_a_model():
    report = analyze("The party had an odd idea.")
    hidden = report.to_dict()["sentences"][0]
    assert (hidden["biased"], hidden["words"], hidden["types"]) == (False, [], [])
    sentence = Report.from_dict(report.to_dict()).at_threshold(0.3).sentences[0]
    assert [word.text for word in sentence.words] == ["odd"]
    assert sentence.main_type == "political"


def test_a_piece_of_a_word_marks_the_whole_word():
    assert analyze("A semi-reckless plan.").sentences[0].words[0].text == "semi-reckless"


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n\ufeff\u200e", "no text"), ("a " * 100_001, "200,000"), (b"x", "string")],
    ids=["empty", "long", "bytes"],
)
def test_bad_input_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        analyze(text)


def test_score_refuses_a_bare_string():
    with pytest.raises(InputError, match="list of sentences"):
        scripted_analyzer().score("One.")


def test_other_languages_get_a_warning():
    assert (
        "English only"
        in analyze("Der Stadtrat hat am Montag den Haushalt beschlossen.").warnings[0]
    )
    assert analyze("The council adopted the budget on Monday.").warnings == ()


def test_importing_the_package_and_the_results_page_loads_no_torch():
    code = "import sys, biascore.cli, biascore.ui.results; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
