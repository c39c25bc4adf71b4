import pytest

import tiny
from biascore.errors import InputError
from biascore.explain.rewording import suggest

TEXT = "It rained. The mayor signed an absurd order."


def test_a_suggestion_holds_the_revised_sentence_and_its_probability():
    analyzer = tiny.scripted_analyzer()
    report = analyzer.analyze(TEXT)
    first = suggest(analyzer, report, report.flagged[0])[0]
    assert (first.target, first.replacement, first.probability) == ("absurd", "", 0.1)
    assert first.sentence == "The mayor signed an order."
    assert (
        TEXT[: first.start] + first.inserted + TEXT[first.end :] == f"It rained. {first.sentence}"
    )
    assert suggest(analyzer, report, report.sentences[0]) == []


def test_a_sentence_of_another_report_is_refused():
    analyzer = tiny.scripted_analyzer()
    with pytest.raises(InputError, match="not from this report"):
        suggest(analyzer, analyzer.analyze("It rained."), analyzer.analyze(TEXT).flagged[0])


def test_the_default_model_offers_fixes_with_its_findings(analyzer):
    (sentence,) = analyzer.analyze("Mayor Ana Velde slammed the council's plan.").sentences
    assert [(f.text, f.fixes[0].replacement) for f in sentence.findings] == [
        ("slammed", "criticized")
    ]
