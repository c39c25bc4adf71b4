import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore.errors import InputError
from biascore.export.exports import EXPORTS
from biascore.report import Fix
from biascore.research.data.sentences import read_examples
from biascore.review import Review
from biascore.review.decisions import MAX_NOTE, Decision
from biascore.style import Rule, Style
from biascore.tables import open_table
from biascore.text.spans import Span
from shared_data import SHARED, needs_shared
from tiny import scripted_analyzer

TEXT = "It is absurd.\r\n\r\nThe vote is today.  It is absurd. The party is reckless. 🎉"


@pytest.fixture
def models():
    return scripted_analyzer()


@pytest.fixture
def review(models):
    return Review.of(models.analyze(TEXT))


def rewrite(review, models, index, text):
    sentence = review.report.sentences[index]
    return review.edit(models, Span(sentence.start, sentence.end), text)


def allowing(term):
    return Style((Rule(term, "allow"),))


def statuses(review):
    return [review.status(sentence) for sentence in review.report.sentences[:4]]


def test_a_note_is_passed_on_by_an_edit_and_not_doubled_by_undoing_it(review, models):
    noted = review.decide(review.report.findings[2], None, "Says who?")
    edited = rewrite(noted, models, 3, "The party is new.")
    assert edited.note(edited.report.sentences[3]) == "Says who?"
    assert edited.undo(models).decisions == noted.decisions


@pytest.mark.parametrize("verdict", [None, "dismissed"])
def test_a_decision_stays_with_a_finding_whose_edges_have_moved(review, verdict):
    finding = review.report.findings[2]
    wider = replace(finding, start=finding.start - 3, text="is reckless")
    decided = review.decide(wider, verdict, "Says who?")
    assert (decided.verdict(finding), decided.note(finding)) == (verdict, "Says who?")
    assert decided.decide(finding, None).decisions == ()


def test_a_note_on_a_finding_that_is_no_longer_shown_passes_to_its_sentence(models):
    review = Review.of(models.analyze("It rained. The plan is odd.")).at_threshold(0.3)
    noted = review.decide(review.report.findings[0], None, "Says who?").at_threshold(0.5)
    assert (noted.report.findings, noted.note(noted.report.sentences[1])) == ((), "Says who?")
    for kind in ("html", "csv"):
        assert b"Says who?" in EXPORTS[kind].render(noted)


def test_an_edit_rescores_only_its_sentence_and_changes_nothing_else(review, models):
    models.detector.asked.clear()
    edited = rewrite(review, models, 3, "The party is new.")
    assert models.detector.asked == ["The party is new."]
    assert EXPORTS["txt"].render(edited).decode() == TEXT.replace("reckless", "new")
    assert (len(edited.untouched.open), len(edited.open)) == (3, 2)


def test_a_decision_stays_with_its_own_repeat_of_a_sentence(review, models):
    review = review.decide(review.report.sentences[2], "dismissed", "fair here")
    edited = rewrite(review, models, 0, "It is absurd. It is absurd.")
    assert statuses(edited) == ["flagged", "flagged", "plain", "dismissed"]
    whole = review.edit(models, Span(0, len(TEXT)), "News first. " + TEXT)
    assert statuses(whole) == ["plain", "flagged", "plain", "dismissed"]
    assert whole.note(whole.report.sentences[3]) == "fair here"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.tuples(st.integers(0, 9), st.sampled_from(["It is absurd.", "One. Two.", "and", "“So"])),
        max_size=5,
    )
)
def test_any_edits_reopen_whole_and_undo_to_the_start(edits):
    models = scripted_analyzer()
    start = Review.of(models.analyze(TEXT), style=allowing("reckless")).at_threshold(0.3)
    start = start.decide(start.report.sentences[1], "marked", "slanted")
    review = start = start.decide(start.report.sentences[2], "dismissed")
    for index, text in edits:
        review = rewrite(review, models, index % len(review.report.sentences), text)
    reopened = Review.from_json(review.to_json())
    assert (reopened.report, reopened.decisions, reopened.edits, reopened.open) == (
        review.report,
        review.decisions,
        review.edits,
        review.open,
    )
    for _ in edits:
        reopened = reopened.undo(models)
    assert (reopened.report, reopened.decisions) == (start.report, start.decisions)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda stored: stored.update(format=3), "newer biascore"),
        (lambda stored: stored["review"].update(format=4), "newer biascore"),
        (lambda stored: stored.update(text="Other words."), "do not match"),
        (lambda stored: stored.pop("sentences"), "damaged.*sentences"),
        (lambda stored: stored["review"]["decisions"][0].update(start=1), "do not fit"),
        (
            lambda stored: stored["review"]["edits"][0].update(removed="The vote was late."),
            "do not fit",
        ),
        (lambda stored: stored["sentences"][0]["words"][0].update(score=None), "damaged.*score"),
        (lambda stored: stored["sentences"][0].update(probability=99), "damaged.*probability"),
        (lambda stored: stored["sentences"][0]["findings"][0].update(start=0), "do not match"),
        (lambda stored: stored.update(review=None), "no format version"),
        (lambda stored: stored["review"].update(packs_off=["sport"]), "no pack 'sport'"),
        (lambda stored: stored["review"].update(rules=[{"term": "a", "status": 1}]), "status"),
    ],
)
def test_a_damaged_review_is_refused(review, models, damage, cause):
    review = rewrite(review, models, 1, "The vote is soon.")
    stored = review.decide(review.report.sentences[0], "dismissed").to_dict()
    damage(stored)
    with pytest.raises(InputError, match=cause):
        Review.from_json(json.dumps(stored))


def test_house_style_silences_only_flags_that_rest_on_its_terms(models):
    text = "He admitted Reckless-driving. It was reckless. It was absurd, reckless driving."
    review = Review.of(models.analyze(text), style=allowing("reckless driving"))
    assert statuses(review) == ["allowed", "flagged", "flagged"]
    assert review.to_dict()["summary"]["biased"] == 2


def test_a_flag_left_resting_on_a_quotation_is_the_sources(models):
    report = models.analyze("The reckless driving charge is “absurd,” she said.")
    assert Review.of(report).open_writer == 1
    assert Review.of(report, style=allowing("reckless driving")).open_writer == 0


def test_rewrapping_lines_keeps_decisions(review, models):
    review = review.decide(review.report.sentences[3], "dismissed")
    wrapped = review.edit(models, Span(0, len(TEXT)), TEXT.replace("party is", "party\nis"))
    assert statuses(Review.from_json(wrapped.to_json()))[3] == "dismissed"


def test_decisions_are_a_table_that_the_trainer_reads(review, models):
    review = review.decide(review.report.sentences[0], "dismissed")
    review = rewrite(review.decide(review.report.sentences[1], "marked"), models, 1, "Soon.")
    examples = read_examples(open_table(EXPORTS["labels"].render(review), name="decisions.csv"))
    assert {e.text: e.label for e in examples} == {"It is absurd.": 0, "The vote is today.": 1}


MOTORIST = Rule("motorist", "ban", ("driver",), "Write driver.", unless=("club",))


def phrases(review):
    return [finding.text for finding in review.open_findings]


def test_a_review_carries_its_rules_through_an_edit_a_save_and_an_undo(models):
    style = Style((MOTORIST, Rule("absurd", "allow")), packs_off=("age",))
    review = Review.of(models.analyze("Motorists met the elderly. An absurd motorist left."))
    assert phrases(review) == ["the elderly", "absurd"]
    review = review.styled(style)
    review = review.apply(models, review.open_findings[0].fixes[:1])
    reopened = Review.from_json(review.to_json())
    assert reopened.report.text == "Drivers met the elderly. An absurd motorist left."
    assert (reopened.style, phrases(reopened)) == (style, ["motorist"])
    assert phrases(reopened.undo(models)) == ["Motorists", "motorist"]
    assert phrases(reopened.styled(Style())) == ["the elderly", "absurd"]


def test_changing_the_rules_runs_no_model(review, models):
    models.detector.asked.clear()
    assert "vote" in phrases(review.styled(Style((Rule("vote", "avoid"),))))
    assert models.detector.asked == []


def test_a_dismissed_finding_stays_dismissed_while_its_sentence_is_edited(models):
    review = Review.of(models.analyze("The absurd plan was reckless."))
    review = review.decide(review.open_findings[1], "dismissed", "A court said so.")
    assert (phrases(review), statuses(review)) == (["absurd"], ["flagged"])
    review = Review.from_json(review.edit(models, Span(4, 10), "new").to_json())
    assert (phrases(review), statuses(review)) == ([], ["dismissed"])
    assert review.note(review.report.findings[0]) == "A court said so."


def test_fixing_all_alike_is_one_edit_that_spares_quotations_and_dismissals(models):
    text = "A motorist left. “A motorist won,” she said. A motorist hid. Motorist bodies agree."
    review = Review.of(models.analyze(text), style=Style((MOTORIST,)))
    review = review.decide(review.open_findings[2], "dismissed")
    fixed = review.apply(models, [fix for one in review.open_findings for fix in one.fixes])
    assert fixed.report.text == (
        "A driver left. “A motorist won,” she said. A motorist hid. Driver bodies agree."
    )
    assert [finding.quoted for finding in fixed.open_findings] == [True]
    assert fixed.undo(models).report.text == text


def test_fixing_all_in_a_long_repetitive_article_keeps_a_dismissal_between_the_fixes(models):
    review = Review.of(models.analyze("The absurd plan is absurd. " * 300))
    kept = review.report.findings[301]
    review = review.decide(kept, "dismissed")
    fixes = [Fix("odd", f.start, f.end, "odd") for f in review.open_findings]
    review = review.apply(models, fixes)
    assert (len(review.report.findings), review.open_findings) == (1, ())


def first_format(review):
    """The review as the first release stored it, with no findings and no rules."""
    stored = review.to_dict()
    for report in (stored, stored["review"]["first_draft"]):
        del report["fingerprint"], report["finding_offset"], report["sources"]
        report["format"] = 1
        for sentence in report["sentences"]:
            del sentence["findings"], sentence["hidden_findings"]
    work = stored["review"]
    del work["rules"], work["packs_off"], work["decisions"][0]["on_phrase"]
    work.update(format=1, allowed_terms=["reckless"])
    return json.dumps(stored)


def test_a_review_in_the_first_format_opens_whole_and_can_be_worked_on(review, models):
    review = rewrite(review.styled(allowing("reckless")), models, 1, "Soon.")
    review = review.decide(review.report.sentences[0], "dismissed", "fair")
    opened = Review.from_json(first_format(review))
    assert statuses(opened) == ["dismissed", "plain", "flagged", "allowed"]
    assert (opened.decisions, opened.edits) == (review.decisions, review.edits)
    assert opened.style == Style((Rule("reckless", "allow"),))
    undone = opened.undo(models)
    assert (undone.report.text, phrases(undone)) == (TEXT, ["absurd"])


@needs_shared
@pytest.mark.parametrize("number", [1, 2])
def test_a_review_saved_by_a_release_opens_whole(models, number):
    saved = (SHARED / "released" / f"review-{number}.json").read_bytes()
    stored, review = json.loads(saved), Review.from_json(saved)
    again = Review.from_json(review.to_json()).to_dict()
    for old, new in zip(stored["sentences"], again["sentences"], strict=True):
        assert (new["status"], new["words"]) == (old["status"], old["words"])
        for finding in new["findings"] + new["hidden_findings"]:
            assert "level" in finding and all("sure" in fix for fix in finding["fixes"])
    counts = [[(s["name"], s["words"]) for s in one.get("sources", [])] for one in (stored, again)]
    assert counts[0] == counts[1]
    allowed = [rule.term for rule in review.style.rules if rule.status == "allow"]
    assert allowed == stored["review"]["allowed_terms"]
    undone = review.undo(models)
    assert undone.report.text == stored["review"]["first_draft"]["text"]
    assert {d.note for d in undone.decisions} == {d["note"] for d in stored["review"]["decisions"]}


def test_a_note_has_a_limit_that_spares_one_already_saved(review):
    finding, long = review.report.findings[0], "x" * (MAX_NOTE + 1)
    assert review.decide(finding, None, long[1:]).note(finding) == long[1:]
    with pytest.raises(InputError, match="limit is 2,000"):
        review.decide(finding, None, long)
    saved = replace(review, decisions=(Decision(finding.start, finding.text, None, long, True),))
    assert (
        Review.from_json(saved.to_json()).decide(finding, "dismissed", long).note(finding) == long
    )


def test_words_added_to_a_dismissed_sentence_reopen_it(review, models):
    review = review.decide(review.report.sentences[3], "dismissed")
    start = review.report.sentences[3].start
    assert statuses(review.edit(models, Span(start, start), "Shameful: "))[3] == "flagged"


def test_fixes_that_touch_are_not_made_together(models):
    review = Review.of(models.analyze("It is a very very old pier."))
    fixed = review.apply(models, [Fix("", 8, 13, ""), Fix("", 13, 18, "")])
    assert fixed.report.text == "It is a very old pier."


def test_a_note_outlives_the_fix_of_its_words(analyzer):
    text = "It rained. The senator slammed the budget deal. The vote is on Friday."
    noted = Review.of(analyzer.analyze(text))
    (finding,) = noted.report.findings
    noted = noted.decide(finding, None, "Check the tape.")
    fixed = noted.apply(analyzer, finding.fixes[:1])
    assert [fixed.note(s) for s in fixed.report.sentences] == ["", "Check the tape.", ""]
    assert fixed.undo(analyzer).decisions == noted.decisions
