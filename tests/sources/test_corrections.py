"""An editor's work on the sources, in a review and in what is made from it."""

import io
import json
from dataclasses import replace

import docx
import pytest

from biascore.errors import InputError
from biascore.export.exports import EXPORTS
from biascore.export.view import view_of
from biascore.review import Review
from biascore.sources.corrections import Corrections, Reassignment
from biascore.text.spans import Span
from source_stories import BRIEF, NO_REPLY, UNEVEN
from tiny import scripted_analyzer


@pytest.fixture
def models():
    return scripted_analyzer()


def counts(review):
    return {source.name: len(source.statements) for source in review.sources}


def reword(review, models, old, new):
    start = review.report.text.index(old)
    return review.edit(models, Span(start, start + len(old)), new)


def reassigned(review, words, speaker):
    text, found = review.report.text, review.report.sources
    statement = next(s for who in found for s in who.statements if words in text[s.start : s.end])
    made = Reassignment(text[slice(*statement.said)], statement.said.start, speaker)
    return review.corrected(Corrections(reassignments=(made,)))


def merged(review, name, into):
    return review.corrected(review.corrections.merging(review.report.sources, name, into))


def test_a_report_lists_its_sources(models):
    stored = models.analyze('"We will rebuild," said Mayor Ana Velde.').to_dict()
    statement = {"start": 0, "end": 40, "verb": "said", "direct": True}
    (source,) = stored["sources"]
    assert source.items() >= {"name": "Ana Velde", "named": True, "words": 3}.items()
    assert source["statements"][0].items() >= statement.items()


def test_work_stored_without_sources_says_so_and_gains_them_when_read_again(models):
    stored = models.analyze(UNEVEN).to_dict() | {"format": 1}
    del stored["sources"], stored["questions"], stored["fingerprint"]
    review = Review.from_json(json.dumps(stored))
    assert "no list of sources" in review.report.warnings[0]
    assert counts(review.rescored(models)) == {"Piet Oske": 3, "Ana Velde": 3}


def test_corrections_outlive_edits_undo_and_saving(models):
    review = reassigned(Review.of(models.analyze(NO_REPLY)), "paid her fees", "Eva Marsh")
    corrections = merged(review, "Owen Tarn", "Nora Quill").corrections
    review = review.corrected(replace(corrections, dismissed=("no-reply:pruitt",)))
    wanted = counts(review)
    assert (wanted["Eva Marsh"], wanted["Nora Quill"]) == (1, 3)
    assert not {"Ines Barro", "Owen Tarn"} & wanted.keys()
    review = reword(review, models, "Four members question", "A long new headline: four question")
    review = reword(review, models, "said she had paid her fees", "added that she paid her dues")
    review = reword(review, models, "Owen Tarn", "Tarn")
    review = reword(review, models, "Dale Pruitt", "Dale R. Pruitt")
    for later in (review, review.undo(models), Review.from_json(review.to_json())):
        assert counts(later) == wanted
        assert [question.dismissed for question in later.questions] == [True]
    assert "Eva Marsh" in [source["name"] for source in review.to_dict()["sources"]]


def test_a_correction_leaves_with_its_statement_and_comes_back_with_it(models):
    review = reassigned(Review.of(models.analyze(UNEVEN)), "counted every", "Eva Marsh")
    cut = reword(review, models, '"We counted every stop twice," Velde said. ', "")
    assert counts(cut) == {"Piet Oske": 3, "Ana Velde": 2}
    assert counts(cut.undo(models))["Eva Marsh"] == 1


def test_of_two_statements_in_the_same_words_only_one_is_corrected(models):
    review = Review.of(models.analyze('"It is late," Velde said. "It is late," Reyl said.'))
    review = reword(reassigned(review, "Reyl", "Oske"), models, '"It', 'We met. "It')
    assert counts(review) == {"Velde": 1, "Oske": 1}


@pytest.mark.parametrize("rival", ["It is late", "It is so late"])
def test_a_correction_never_moves_to_a_similar_statement(models, rival):
    first = '"It is late," Reyl said. '
    review = Review.of(models.analyze(f'{first}"{rival}," Velde said.'))
    cut = reword(reassigned(review, "Reyl", "Oske"), models, first, "")
    assert counts(cut) == {"Velde": 1}
    if rival != "It is late":
        assert counts(reword(cut, models, "so late", "too late")) == {"Velde": 1}


@pytest.mark.parametrize(("listed", "typed"), [("Howard", "Ed Howard"), ("Ed Howard", "Howard")])
def test_a_typed_speaker_may_share_a_surname_with_a_source(models, listed, typed):
    review = Review.of(models.analyze(f'"It is late," {listed} said. "We go," {listed} said.'))
    assert counts(reassigned(review, "We go", typed)) == {listed: 1, typed: 1}
    assert counts(reassigned(review, "We go", listed.upper())) == {listed: 2}


@pytest.mark.parametrize("name", ["Ed Howard", "HOWARD"])
def test_a_source_can_be_renamed_and_named_back(models, name):
    review = merged(Review.of(models.analyze('"It is late," Howard said.')), "Howard", name)
    assert counts(Review.from_json(review.to_json())) == {name: 1}
    assert counts(merged(review, name, "Howard")) == {"Howard": 1}


def test_a_merge_never_moves_to_a_namesake(models):
    gone = ' "We go," Ines Velde said.'
    review = Review.of(models.analyze(f'"It is late," Velde said. "No," Tom Velde said.{gone}'))
    cut = reword(merged(review, "Ines Velde", "Eva Marsh"), models, gone, "")
    assert "Eva Marsh" not in counts(cut)


def test_a_correction_at_a_known_place_goes_to_the_statement_there(models):
    text = '"It is late and dark," Velde said. "It is late," Reyl said.'
    corrections = Corrections(reassignments=(Reassignment("It is late", 1, "Oske"),))
    assert counts(Review.of(models.analyze(text)).corrected(corrections)) == {"Oske": 1, "Reyl": 1}


def test_merges_chain_and_can_be_taken_back(models):
    review = Review.of(models.analyze(NO_REPLY))
    both = merged(merged(review, "Owen Tarn", "Ines Barro"), "Ines Barro", "Nora Quill").corrections
    assert counts(review.corrected(both))["Nora Quill"] == 4
    assert counts(review.corrected(replace(both, merges=both.merges[:1])))["Ines Barro"] == 2


def test_the_questions_follow_the_corrections(models):
    review = Review.of(models.analyze(NO_REPLY))
    assert reassigned(review, "paid her fees", "Dale Pruitt").questions == ()
    assert "Ines Barro" not in counts(reassigned(review, "paid her fees", None))


def test_bad_corrections_are_refused(models):
    review = Review.of(models.analyze(UNEVEN))
    with pytest.raises(InputError, match="two different"):
        merged(review, "Ana Velde", "Ana Velde")
    with pytest.raises(InputError, match="a name of"):
        merged(review, "Ana Velde", "  ")
    stored = review.to_dict()
    stored["review"]["corrections"]["merges"] = [{"name": 3}]
    with pytest.raises(InputError, match="damaged"):
        Review.from_json(json.dumps(stored))


def test_the_headline_never_says_nothing_above_an_open_question(models):
    review = Review.of(models.analyze(NO_REPLY))
    assert view_of(review).headline == "1 to check"
    dismissed = review.corrected(replace(review.corrections, dismissed=("no-reply:pruitt",)))
    assert view_of(dismissed).headline == "Nothing to check"
    assert view_of(Review.of(models.analyze(BRIEF))).headline == "Nothing to check"


def word_comments(review):
    file = docx.Document(io.BytesIO(EXPORTS["docx"].render(review)))
    return "\n".join(comment.text for comment in file.comments)


def test_the_exports_have_the_sources_and_the_open_questions(models):
    review = reassigned(Review.of(models.analyze(NO_REPLY)), "paid her fees", "<b>Eva</b>")
    page, comments = EXPORTS["html"].render(review).decode(), word_comments(review)
    assert "Dale Pruitt is accused" in page and "Dale Pruitt is accused" in comments
    assert "&lt;b&gt;Eva" in page and "<b>Eva</b>" in comments
    assert "Tomas Reyl (a former coach): " in comments and "No flags" not in comments
    dismissed = review.corrected(replace(review.corrections, dismissed=("no-reply:pruitt",)))
    assert "is accused" not in word_comments(dismissed)
