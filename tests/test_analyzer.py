import json
import pickle
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore import Analyzer, Report
from biascore.errors import InputError
from biascore.export.view import runs
from biascore.models.reading import Role
from biascore.models.sentence_cache import SentenceCache
from biascore.text.spans import Span
from tiny import Scripted, scripted_analyzer

PIECES = [
    "The party ",
    "reckless ",
    "odd ",
    "plan",
    "the elderly ",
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
        for part in (sentence, *sentence.words, *sentence.findings):
            assert text[part.start : part.end] == part.text
        assert sentence.findings or not sentence.biased
    assert all(a.end <= b.start for a, b in pairwise(report.findings))
    assert Report.from_dict(json.loads(json.dumps(report.to_dict()))) == report
    shown = ["".join(text for text, _ in runs(sentence)) for sentence in report.sentences]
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
    assert not any(hidden[name] for name in ("biased", "words", "types", "findings"))
    sentence = Report.from_dict(report.to_dict()).at_threshold(0.3).sentences[0]
    assert [word.text for word in sentence.words] == ["odd"]
    assert [finding.text for finding in sentence.findings] == ["odd"]
    assert sentence.main_type == "political"


def test_a_finding_has_the_documented_fields():
    own, quoted = analyze("It is absurd. “It is shameful,” he said.").to_dict()["sentences"]
    wanted = {"text": "absurd", "start": 6, "end": 12, "reason": "judgement", "score": 0.8}
    assert own["findings"][0].items() >= (wanted | {"quoted": False, "rule": None}).items()
    assert own["findings"][0]["message"]
    assert quoted["findings"][0].items() >= {"quoted": True, "fixes": []}.items()


def test_a_rule_gives_a_finding_at_any_threshold_and_leaves_the_models_verdict():
    report = analyze("The cuts hurt the elderly.").at_threshold(1)
    (sentence,) = report.sentences
    assert (sentence.biased, sentence.probability) == (False, 0.1)
    assert [finding.rule for finding in sentence.findings] == ["age/the-elderly"]


def test_reused_sentences_give_the_same_report_as_a_fresh_analysis():
    models, text = scripted_analyzer(), "It is absurd. The cuts hurt the elderly."
    previous, fresh = models.analyze(text), analyze(f"News first. {text}")
    models.detector.asked.clear()
    assert models.analyze(fresh.text, previous=previous) == fresh
    assert models.detector.asked == ["News first."]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(texts, st.sampled_from(PIECES), st.integers(0, 60))
def test_an_edit_gives_a_fresh_report_even_when_it_moves_a_quotation(text, piece, at):
    models, text = scripted_analyzer(), f"{text}. It is a reckless plan. It is absurd.”"
    edited = text[:at] + piece + text[at:]
    assert models.analyze(edited, previous=models.analyze(text)) == analyze(edited)


def test_a_shared_cache_drops_what_was_used_longest_ago():
    model = Scripted()
    cached = Analyzer(model, model, cache=SentenceCache(capacity=3))
    for text in "abcadab":
        cached.analyze(text)
    assert model.asked == [*"abcdb"]
    more_than_fit = "\n\n".join([*"EFGHIJ", "Absurd " * 5, "E"])
    assert cached.analyze(more_than_fit) == analyze(more_than_fit)


def test_an_analyzer_keeps_no_draft_and_a_report_can_be_pickled():
    models = scripted_analyzer()
    first, second = models.analyze("It is absurd."), models.analyze("It is absurd.")
    assert models.detector.asked == ["It is absurd."] * 2
    assert pickle.loads(pickle.dumps(first)) == second


class Judge(Scripted):
    """Judges whole sentences, and marks words with no reason, as an adapter does."""

    name, finding_threshold, finds_roles = "judge", None, False

    def _reading(self, text):
        reading = super()._reading(text)
        return replace(reading, phrases=[p._replace(reason="wording") for p in reading.phrases])


class WithRoles(Scripted):
    def _reading(self, text):
        return replace(super()._reading(text), roles=(Role(Span(0, 2), "source", 0.9),))


def test_roles_come_from_the_type_model_if_need_be_and_outlast_an_edit(monkeypatch):
    given = []
    monkeypatch.setattr(
        "biascore.analyzer.find_sources",
        lambda doc, roles: given.append([doc[role.span] for role in roles]) or (),
    )
    models = Analyzer(Judge(), WithRoles())
    report = models.analyze("We met. He left.")
    models.analyze(f"It rained. {report.text}", previous=report)
    assert given == [["We", "He"], ["It", "We", "He"]]
    assert models.types.asked == ["We met.", "He left.", "It rained."]


def test_a_model_with_no_reasons_gives_its_words_as_findings_in_flagged_sentences():
    model = Judge()
    report = Analyzer(model, model).analyze("A reckless plan. An odd one.")
    assert [(f.text, f.reason) for f in report.findings] == [("reckless", "wording")]
    lower = Report.from_dict(report.to_dict()).at_threshold(0.3)
    assert [word.text for s in lower.sentences for word in s.words] == ["reckless", "odd"]
    assert "no speakers" in report.warnings[0]


def test_a_sentence_that_comes_into_a_quotation_loses_its_fixes():
    text = "We met. It was a reckless plan. We left."
    edited = scripted_analyzer().analyze(f"“{text}”", previous=analyze(text))
    assert [(finding.quoted, finding.fixes) for finding in edited.findings] == [(True, ())]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda stored: stored.update(format=3), "newer biascore"),
        (lambda stored: stored.pop("format"), "no format version"),
        (lambda stored: stored.update(threshold=-1), "threshold"),
        (lambda stored: stored.update(warnings=None), "warnings"),
        (lambda stored: stored.update(finding_offset=float("nan")), "finding_offset"),
        (lambda stored: stored["sentences"][0].update(probability=99), "probability"),
        (lambda stored: stored["sentences"][0]["words"][0].update(score=None), "score"),
        (lambda stored: stored["sentences"][0]["findings"][0].update(score=2), "score"),
        (lambda stored: stored["sentences"][0]["findings"][0].update(end=9), "do not match"),
    ],
)
def test_a_damaged_report_is_refused(damage, cause):
    stored = analyze("It is absurd.").to_dict()
    damage(stored)
    with pytest.raises(InputError, match=cause):
        Report.from_dict(stored)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n\ufeff\u200e", "no text"), ("a " * 100_001, "200,000"), (b"x", "string")],
    ids=["empty", "long", "bytes"],
)
def test_bad_input_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        analyze(text)


TWO = ["It is absurd.", "It rained."]


@pytest.mark.parametrize(
    "kind", [iter, tuple, np.array, pd.Series, pd.Index, lambda texts: dict.fromkeys(texts).keys()]
)
def test_any_iterable_of_strings_is_taken(kind):
    models = scripted_analyzer()
    assert models.analyze_many(kind(TWO)) == list(map(analyze, TWO))
    assert models.score(kind(TWO)) == [0.9, 0.1]


@pytest.mark.parametrize("method", ["score", "analyze_many"])
@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (pd.DataFrame({"text": TWO}), "not a DataFrame.*column"),
        ({"text": TWO}, "not a dict.*column"),
        (np.array([TWO]), "not a ndarray"),
        (TWO[0], "not a str"),
        (b"One.", "not a bytes"),
        (None, "not a NoneType"),
        (pd.Series(["One.", None]), "Item 1 is a (float|NoneType)"),
        ([TWO], "Item 0 is a list"),
    ],
)
def test_anything_else_is_refused_by_name(method, given, cause):
    with pytest.raises(InputError, match=cause):
        getattr(scripted_analyzer(), method)(given)


def test_other_languages_get_a_warning():
    assert (
        "English only"
        in analyze("Der Stadtrat hat am Montag den Haushalt beschlossen.").warnings[0]
    )
    assert analyze("The council adopted the budget on Monday.").warnings == ()


def test_importing_the_package_and_the_results_page_loads_no_torch():
    code = (
        "import sys, biascore.commands.cli, biascore.ui.results; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_text_with_no_words_is_not_given_to_the_model(monkeypatch):
    analyzer, given = scripted_analyzer(), []
    read = analyzer.detector.read
    monkeypatch.setattr(analyzer.detector, "read", lambda texts: given.extend(texts) or read(texts))
    report = analyzer.analyze("🎉 " * 6000 + "\n\n* * *\n\nThe reckless plan.")
    assert [sentence.probability for sentence in report.sentences[:2]] == [0.0, 0.0]
    assert analyzer.score(["🎉", "The odd plan.", ""])[::2] == [0.0, 0.0]
    assert given == ["The reckless plan.", "The odd plan."]
