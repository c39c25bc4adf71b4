"""Teaching the real default model."""

import pytest

import biascore
from biascore.research.data.desk import desk_rows
from biascore.research.training import desk
from biascore.review import Review
from biascore.text.spans import Span

PEOPLE = ("The mayor", "A union leader", "Ida Marsh", "The firm", "Councillor Dray")
CLAIMS = ("the levy was lawful", "that costs fell", "the wall is safe", "that nobody had asked")


def test_twenty_dismissals_quieten_their_kind_and_nothing_else(
    analyzer, cli, tmp_path, monkeypatch
):
    monkeypatch.setattr(desk, "_REMINDERS", 200)
    for who in PEOPLE:
        review = Review.of(analyzer.analyze(" ".join(f"{who} claimed {what}." for what in CLAIMS)))
        for finding in review.report.findings:
            review = review.decide(finding, "dismissed")
        (tmp_path / f"{who}.json").write_text(review.to_json(), "utf-8")
    assert len(desk_rows(str(tmp_path))) == 20

    assert cli("train", "--data", tmp_path, "--out", tmp_path / "ours")[0] == 0

    text = "The ferry company claimed its fares had not risen. Dr Quill slammed the Democrats' "
    text += "disastrous plan. Tom Reeve said the pier would stay open."
    before = analyzer.analyze(text)
    after = biascore.load(detector=str(tmp_path / "ours"), types=str(tmp_path / "ours")).analyze(
        text
    )

    def kept(report):
        findings = [(f.text, f.reason, f.fixes[0].replacement) for f in report.findings]
        return findings[-2:], report.sentences[1].main_type, [s.name for s in report.sources]

    assert [finding.text for finding in before.findings] == ["claimed", "slammed", "disastrous"]
    assert [finding.text for finding in after.findings] == ["slammed", "disastrous"]
    assert (kept(after), after.warnings) == (kept(before), ())


def test_a_table_gives_verdicts_and_loaded_words(tmp_path):
    file = tmp_path / "labels.csv"
    file.write_text("text,label,biased_words\nA vile plan.,1,vile\nA new plan.,0,\n")
    loaded, plain = desk_rows(str(file))
    assert (loaded.biased, loaded.confirmed, loaded.findings) == (1, (Span(2, 6),), None)
    assert (plain.biased, plain.findings) == (0, ())


def test_reviews_with_no_decisions_are_refused(analyzer, tmp_path):
    review = Review.of(analyzer.analyze("The mayor slammed the plan."))
    (tmp_path / "story.json").write_text(review.to_json(), "utf-8")
    with pytest.raises(biascore.BiascoreError, match="nothing to learn from"):
        desk_rows(str(tmp_path))
