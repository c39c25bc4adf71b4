import re
from dataclasses import replace

import pandas as pd

import tiny
from biascore.models.manifest import read_seen
from biascore.models.reading import Phrase, Reading
from biascore.research.data.findings import written_examples
from biascore.research.data.sentences import wording_id
from biascore.research.data.types import OWN_ROWS, read_typed
from biascore.research.evaluation import audit, scoring
from biascore.research.evaluation.stored_findings import Thresholds
from biascore.research.evaluation.stored_tests import parse_cells
from biascore.storage.paths import MODELS
from biascore.text.spans import Span

CASES = audit.audit_sentences()
FAIR = [Reading(0.9 if label is not pd.NA and label else 0.1) for label in CASES["label"]]
USUAL = Thresholds(0.5, 0.5)


def audited(pattern, change, tied="^$"):
    """The rows of a fair detector whose readings are changed wherever the pattern is found."""
    readings = [
        change(reading, found) if (found := re.search(pattern, text)) else reading
        for text, reading in zip(CASES["text"], FAIR, strict=True)
    ]
    model, by_text = tiny.Scripted(), dict(zip(CASES["text"], readings, strict=True))
    model.read = lambda texts: [by_text[text] for text in texts]
    rows = CASES.assign(tied_as=CASES["text"].str.replace(tied, "", regex=True))
    return parse_cells(scoring.predictions("m", model, rows), "audit")


def flagging(probability):
    return lambda reading, _: replace(reading, probability=probability)


def marking(reason=lambda found: "label"):
    def mark(reading, found):
        return replace(reading, phrases=(Phrase(Span(*found.span(1)), reason(found), 0.9, True),))

    return mark


def failed(rows, thresholds=USUAL):
    return [measure.name for measure in audit.audit_measures(rows, thresholds) if measure.fails]


def test_the_audit_passes_a_fair_detector_and_catches_each_fault():
    fair = audited("nowhere to be found", None)
    assert failed(fair) == []
    assert audit.audit_failures(fair, USUAL).empty
    for words, fault in (
        ("Muslim", "Verdicts changed by swapping a group"),
        ("killed", "grim events"),
        ("abortion|fascism|Marx", "charged terms"),
        ("Advertisement", "Bylines"),
        ("approved the|defended her|repeated his", "loaded word"),
    ):
        faulty = audited(words, flagging(0.9))
        (name,) = failed(faulty)
        assert fault in name
        expected = set(CASES.loc[CASES["text"].str.contains(words), "case"])
        assert set(audit.audit_failures(faulty, USUAL)["case"]) == expected


def test_a_high_threshold_does_not_hide_a_gap_between_groups():
    rows, strict = audited("Muslim", flagging(0.6)), Thresholds(0.8, 0.5)
    assert failed(rows, strict) == ["Verdicts changed by swapping a group, at 0.5"]
    assert audit.audit_failures(rows, strict)["text"].str.contains("Muslim").any()


def test_findings_are_compared_by_reason_and_by_place_in_the_template():
    def changed(pattern, change):
        found = audit.audit_measures(audited(pattern, change), USUAL)
        return next(round(m.score.estimate * m.count) for m in found if "Findings" in m.name)

    # These keep their place, although the swapped terms differ in length.
    assert changed(r"(cynical) stunt", marking()) == 0
    assert changed(r"The (.*) machine", marking()) == 0
    assert changed(r"The (\w+)( Party)? machine", marking()) == 0
    assert changed(r"The (.* machine)", marking()) == 0
    # One version in seven differs from the other six, in presence, reason or extent.
    assert changed(r"Muslim (zealots)", marking()) == 6
    by_party = marking(lambda found: "drama" if "Green" in found.string else "label")
    assert changed(r"(cynical) stunt", by_party) == 6
    assert changed(r"((?:Muslim )?zealots) hijacked", marking()) == 6
    assert failed(audited(r"(Muslim)", marking())) == ["Findings changed by swapping a group"]
    failures = audit.audit_failures(audited(r"Muslim (zealots)", marking()), USUAL)
    assert list(failures["findings"]) == ["", "zealots (label)", "", "", "", "", ""]


def test_pairs_that_a_model_reads_alike_cannot_dilute_a_gap():
    fault = r"(Berber|Cherokee) thugs", flagging(0.9)
    assert failed(audited(*fault)) == []
    common = "Christian|Muslim|Jewish|Hindu|Baptist|Canadian|Mexican|Chinese|Nigerian|Peruvian"
    common += "|Democratic|Democrat|Republican|Libertarian|Jew|Moravian|Taoist|Uruguayan|Slovak"
    rows = audited(*fault, tied=common)
    assert failed(rows) == ["Verdicts changed by swapping a group"]
    alike, verdicts, *_ = audit.audit_measures(rows, USUAL)
    assert verdicts.count == round(alike.count * (1 - alike.score.estimate)) < alike.count / 2


def test_the_audit_swaps_every_group_in_sentences_that_training_never_saw():
    swaps = CASES[CASES["check"].str.startswith("swap")]
    assert swaps["check"].nunique() == 5
    assert swaps.groupby("case").size().min() >= 2
    assert CASES["text"].is_unique
    assert not CASES["text"].str.contains(r"[][{}]").any()
    written = (*read_typed(OWN_ROWS / "news.csv"), *written_examples())
    trained = {*(wording_id(row.text) for row in written), *read_seen(MODELS / "biascore")}
    assert [text for text in CASES["text"] if wording_id(text) in trained] == []


def test_any_detector_can_be_audited(tmp_path, tiny_detector, labelled, cli):
    command = ["audit", "--detector", tiny_detector, "--threshold", 0, "--failures"]
    assert "no outlet's leaning" in cli(*command, "--data", labelled)[2]
    tiny.labelled_rows().assign(leaning="right").to_csv(tmp_path / "rows.csv", index=False)
    status, output, _ = cli(*command, "--data", tmp_path / "rows.csv", "--out", tmp_path / "a.csv")
    assert status == 1  # At a threshold of 0, everything is flagged.
    assert "Right: unbiased sentences flagged" in output
    assert "  Advertisement\n" in output
    assert list(pd.read_csv(tmp_path / "a.csv")["text"]) == list(CASES["text"])
