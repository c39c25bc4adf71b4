from source_stories import BRIEF, UNEVEN, sourcing

SPEECH = '"The harbour has been left to rot for ten years and we will mend it," Velde said. '


def kinds(text):
    return [question.kind for question in sourcing(text).questions]


def test_uneven_verbs_are_asked_about_whichever_side_gets_them():
    swapped = UNEVEN.replace("Velde", "#").replace("Oske", "Velde").replace("#", "Oske")
    for text, doubted in [(UNEVEN, "Piet Oske"), (swapped, "Piet Velde")]:
        (question,) = sourcing(text).questions
        assert f"on {doubted} (“claimed”, “insisted”, “admitted”)" in question.message
        assert "(“said” ×3)" in question.message


def test_one_doubting_verb_or_the_same_verbs_for_all_are_not_uneven():
    assert kinds(UNEVEN.replace("insisted", "said").replace("admitted", "said")) == []
    assert kinds(UNEVEN.replace("said", "claimed")) == []


def test_a_body_whose_spokesman_gets_a_plain_verb_is_not_singled_out():
    text = (
        "Acme claimed the pipe was sound. Acme insisted that it was new. Ana Velde said it leaks. "
        '"It is dry," {} Tom Reyl said.'
    )
    assert kinds(text.format("city engineer")) == ["verbs"]
    assert kinds(text.format("Acme spokesman")) == []


def test_a_side_of_several_people_can_get_the_doubting_verbs():
    text = (
        "Ana Velde said the plan is sound. Tom Reyl said it is cheap. Piet Oske claims it is dear. "
        "Nora Quill insisted that it is late. Ines Barro admitted that she had not read it."
    )
    assert kinds(text) == ["verbs"]


def test_a_brief_with_one_source_is_not_nagged():
    assert kinds(BRIEF) == []
    unnamed = BRIEF.replace("city engineer Rosa Lind", "an official").replace("Lind", "she")
    assert kinds(unnamed) == []


def test_one_source_with_nearly_all_the_words_is_asked_about():
    assert kinds("Mayor Ana Velde spoke. " + SPEECH * 15) == ["one-source"]
    assert kinds(SPEECH * 6 + "Tom Reyl said he disagreed.") == ["one-source"]
    assert kinds(SPEECH * 6 + SPEECH.replace("Velde", "Reyl") * 2) == []


def test_sport_and_columns_are_not_asked_for_other_voices():
    story = "Mayor Ana Velde spoke. " + SPEECH * 15
    assert kinds(story + "The team won the cup match.") == []
    assert kinds(story + "I was there, and I think my town agrees.") == []
    assert kinds("Opinion: the harbour\n\n" + story) == []
    assert kinds(story + '"I think I know my town," Velde said.') == ["one-source"]


def test_doubt_that_the_writer_spells_out_is_not_an_uneven_verb():
    story = UNEVEN.replace("insisted", "falsely claimed").replace(
        "Oske claimed", "Oske first claimed"
    )
    assert kinds(story) == []


def test_a_story_that_rests_on_unnamed_sources_is_asked_about():
    unnamed = "".join(SPEECH.replace("Velde", who) for who in ("an aide", "officials", "a source"))
    (question,) = sourcing(unnamed + SPEECH).questions
    assert question.message.startswith("Unnamed sources have 75% of")
    assert len(question.evidence) == 3
    assert kinds(unnamed + SPEECH * 3) == []
