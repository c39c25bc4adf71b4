import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

import tiny
from biascore import stats
from biascore.report.bias_types import TYPE_LABELS
from biascore.research.evaluation import measures, scoring
from biascore.research.evaluation.stored_findings import Found, Marked, Thresholds, shown_findings
from biascore.research.evaluation.stored_tests import parse_cells


def estimates(found):
    return {measure.name: measure.score.estimate for measure in found}


def test_intervals_surround_what_other_libraries_compute():
    random = np.random.default_rng(0)
    labels = (random.random(600) < 0.3).astype(int)
    chances = (0.3 * labels + random.random(600) * 0.7).round(3)
    found, flagged = stats.verdict_intervals(labels, chances >= 0.5), chances >= 0.5
    for interval, expected in (
        (found.macro_f1, metrics.f1_score(labels, flagged, average="macro")),
        (found.precision, metrics.precision_score(labels, flagged)),
        (found.recall, metrics.recall_score(labels, flagged)),
        (found.mcc, metrics.matthews_corrcoef(labels, flagged)),
        (stats.calibration_interval(labels, chances), stats.calibration_error(labels, chances)),
    ):
        assert interval.estimate == pytest.approx(expected)
        assert expected - 0.1 < interval.low < expected < interval.high < expected + 0.1
    none = stats.share([0] * 30)
    assert (none.low, none.high) == pytest.approx(proportion_confint(0, 30, method="wilson"))


def test_copies_of_an_article_do_not_narrow_its_interval():
    rows = pd.DataFrame({"label": [1, 0, 1, 0, 0] * 8, "flagged": [1, 0, 0, 1, 0, 1, 0, 0] * 5})
    once, tenfold = (
        stats.verdict_intervals(part["label"], part["flagged"], groups=part.index).mcc
        for part in (rows, pd.concat([rows] * 10))
    )
    assert (tenfold.low, tenfold.high) == pytest.approx((once.low, once.high))


def test_errors_are_counted_for_each_leaning():
    rows = pd.DataFrame(
        {
            "leaning": ["left", "Left ", "left", "center", "centre", None],
            "label": [0, 0, 1, 0, 0, 1],
            "probability": [0.9, 0.1, 0.2, 0.1, 0.1, 0.8],
        }
    )
    assert estimates(measures.leaning_measures(rows, 0.5)) == {
        "Centre: unbiased sentences flagged": 0,
        "Left: unbiased sentences flagged": 0.5,
        "Left: biased sentences missed": 1,
        "Unknown: biased sentences missed": 0,
    }


def test_type_f1_is_scikit_learns_and_each_type_shows_its_count():
    random = np.random.default_rng(0)
    true = random.choice(TYPE_LABELS[3:], 300)
    predicted = np.where(random.random(300) < 0.6, true, random.choice(TYPE_LABELS, 300))
    rows = pd.DataFrame({"type": true, "predicted_type": predicted})
    found = {measure.name: measure for measure in measures.type_measures(rows, each=True)}
    present = sorted(set(true) - {"none"})
    each = metrics.f1_score(true, predicted, labels=present, average=None)
    assert found["Macro F1"].score.estimate == pytest.approx(each.mean())
    for name, f1 in zip(present, each, strict=True):
        assert found[f"F1, {name}"].score.estimate == pytest.approx(f1)
        assert found[f"F1, {name}"].count == sum(true == name)


def test_a_rare_type_that_is_always_right_does_not_lower_the_interval():
    names = ["political"] * 50 + ["age"]
    (measure,) = measures.type_measures(pd.DataFrame({"type": names, "predicted_type": names}))
    assert measure.score == stats.Interval(1, 1, 1)


def test_findings_are_scored_as_worked_by_hand():
    sentences = [
        # One finding overlaps two labels, and may match only the first.
        (0.9, [Marked(0, 4, "drama", 2), Marked(5, 9, "label", 2)], [Found(0, 9, "drama", 0.9, 2)]),
        # A biased sentence shows its strongest phrase, however weak.
        (
            0.9,
            [Marked(0, 4, "label", 1)],
            [Found(0, 4, "drama", 0.2, 1), Found(5, 9, "label", 0.1, 1)],
        ),
        (0.1, [Marked(0, 4, "drama", 2)], [Found(0, 4, "drama", 0.2, 1)]),
        (0.1, [], [Found(0, 9, "sourcing", 0.6, 3)]),
    ]
    rows = pd.DataFrame(sentences, columns=["probability", "marked", "findings"])
    rows["article"] = list("abcd")
    assert estimates(measures.finding_measures(rows, Thresholds(0.5, 0.4))) == pytest.approx(
        {
            "F1 of overlapping spans": 2 * 2 / (4 + 3),
            "Findings that match a label": 2 / 3,
            "Labelled findings caught": 2 / 4,
            "Clear findings caught": 1 / 3,
            "Reason right, of those matched": 1 / 2,
            "Words in a finding": 6 / 3,
        }
    )
    spans = estimates(measures.span_measures(rows, Thresholds(0.5, 0.4)))
    assert spans["Sentences queried (given any finding)"] == 3 / 4


@pytest.mark.parametrize("threshold", [0.05, 0.35, 0.5, 0.7, 0.95])
def test_stored_findings_are_the_ones_that_a_report_shows(threshold):
    analyzer = tiny.scripted_analyzer()
    model = analyzer.detector
    model.finding_threshold = 0.7
    texts = ["It rained.", "An odd plan.", "A reckless and odd plan.", "“Absurd,” she said."]
    rows = pd.DataFrame({"text": texts, "label": 0})
    stored = parse_cells(scoring.predictions("m", model, rows), "sentences")
    shown = shown_findings(stored, Thresholds(0.5, 0.7).at(threshold))
    for text, found in zip(texts, shown, strict=True):
        findings = analyzer.analyze(text).at_threshold(threshold).findings
        expected = [(f.span, f.reason) for f in findings if f.rule is None]
        assert [(f.span, f.reason) for f in found] == expected
