import pytest

from biascore.checks.messages import FORMS, IMPLICATIONS, implication, rows_of
from biascore.report.reasons import REASONS
from scripts.build_forms import table


@pytest.mark.parametrize(
    ("words", "reason", "named", "line"),
    [
        ("Claimed", "attribution", "Claimed", "doubt"),
        ("lashed out at", "attribution", "lashed out at", "temper"),
        ("far right", "label", "far right", ""),
        ("an absurd plan", "judgement", "absurd", "serious thought"),
        ("charged", "attribution", "charged", "indictment"),
        ("charged", "drama", "charged", "cavalry"),
    ],
)
def test_a_line_is_found_for_any_form_and_sense(words, reason, named, line):
    found = implication(words, reason)
    assert found[0] == named and line in found[1]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("race to judgement", "drama"),
        ("painted", "drama"),
        ("not an act of courage", "judgement"),
        ("charged", "label"),
        ("zorbic", "label"),
    ],
)
def test_no_line_is_given_for_another_sense(words, reason):
    assert implication(words, reason) is None


def test_the_message_names_the_words_and_only_a_speaker_who_is_known(analyzer):
    def message(text):
        findings = analyzer.analyze(text).at_threshold(0.01).findings
        return next(finding.message for finding in findings if "claimed" in finding.text)

    doubt = "“claimed” suggests that you doubt"
    assert message("Maren Velde claimed that the dam was safe.").startswith(f"{doubt} Maren Velde.")
    nested = "Ode Brill said that his rival claimed that the dam was safe."
    assert "Brill" not in message(nested)


def test_the_lines_are_well_formed_and_their_forms_are_up_to_date():
    for _, line, *reason in rows_of(IMPLICATIONS):
        assert "{" not in line.replace("{speaker}", "") and set(reason) <= set(REASONS)
    assert FORMS.read_text("utf-8") == table()
