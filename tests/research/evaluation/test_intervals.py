import pandas as pd
import pytest
from sklearn.metrics import f1_score

from biascore.research.evaluation.runs import read_run
from biascore.research.evaluation.summaries import interval_table
from biascore.style import PACKS, Style

ROWS = [
    ("The spineless mayor spoke.", 1, "Spineless"),
    ("The board met on Tuesday.", 1, "board; Tuesday"),
    ("Her disgraceful, idiotic rant ended the absurd meeting.", 1, "['disgraceful', 'absurd']"),
    ("The shameful scheme passed.", 0, ""),
    ("It rained.", 0, "[]"),
    ("A vile lie was told.", 1, ""),  # unknown
    ("A vile tale was told.", 1, "misspelt"),
]


@pytest.fixture
def table(tmp_path):
    pd.DataFrame(ROWS, columns=["text", "label", "biased_words"]).to_csv(tmp_path / "rows.csv")
    return tmp_path / "rows.csv"


@pytest.mark.parametrize("threshold", [0.3, 0.97])
def test_evaluate_scores_the_phrases_that_a_user_would_see(analyzer, table, cli, threshold):
    out = table.with_name("run")
    status, printed, errors = cli(
        "evaluate", "--data", table, "--threshold", threshold, "--out", out
    )
    assert status == 0 and "findings caught" in printed and "not in their text: 1." in errors
    reports = analyzer.analyze_many(
        [row[0] for row in ROWS[:5]], style=Style(packs_off=tuple(PACKS))
    )
    found = [report.at_threshold(threshold).findings for report in reports]
    marked = [["spineless"], ["board", "Tuesday"], ["disgraceful", "absurd"], [], []]
    hits = sum(
        any(w in f.text for w in ws) for ws, fs in zip(marked, found, strict=True) for f in fs
    )
    run = read_run(out)
    scores = interval_table(run, run.comparable()).set_index("Measure")
    assert hits and list(scores["Cases"][:4]) == [7, 5, sum(map(len, found)), 5]
    assert not scores.index.str.contains("Reason|Clear").any()  # The table gives neither.
    assert scores["Score"]["Labelled findings caught"] == pytest.approx(hits / 5)
    f1 = 2 * hits / (5 + sum(map(len, found)))
    assert scores["Score"]["F1 of overlapping spans"] == pytest.approx(f1)

    file = out / "predictions.csv"
    file.write_text(file.read_text().replace("[[4,13,", "[[4,"))
    assert "damaged" in cli("results", out)[2]


def test_a_lone_model_gets_an_interval(tiny_detector, labelled, tmp_path, cli):
    printed = cli("evaluate", "--data", labelled, "--models", tiny_detector, "--out", tmp_path)[1]
    rows = (run := read_run(tmp_path)).comparable()
    assert "marked" not in rows  # It gives no phrases to score.
    ((*_, score, low, high),) = interval_table(run, rows).to_numpy()
    assert low < score == pytest.approx(f1_score(rows["label"], rows["biased"], average="macro"))
    assert f"{score:.4f} {low:.4f} {high:.4f}" in printed and score < high
