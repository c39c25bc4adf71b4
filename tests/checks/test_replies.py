import pytest

from source_stories import NO_REPLY, UNEVEN, sourcing


def kinds(text):
    return [question.kind for question in sourcing(text).questions]


def test_four_accusers_and_no_reply_raise_a_question_with_its_evidence():
    (question,) = sourcing(NO_REPLY).questions
    assert question.id == "no-reply:pruitt"
    assert question.message.startswith("Dale Pruitt is accused")
    evidence = " ".join(NO_REPLY[start:end] for start, end in question.evidence)
    assert all(words in evidence for words in ("He stole", "forged", "accused Pruitt"))


@pytest.mark.parametrize(
    "line",
    [
        "Pruitt did not respond to two requests for comment.",
        "Pruitt didn’t return calls.",
        "He could not be reached.",
        "Pruitt declined to comment.",
        "Messages left at his home were not returned.",
        "Pruitt has been approached for comment.",
        "Pruitt denies the claims.",
        '"Every penny is there," Pruitt said.',
        "The treasurer said the books were in order.",
        "A lawyer for Pruitt said the books were in order.",
        "His lawyer, Eva Marsh, said the books were in order.",
        "Pruitt was convicted on Monday.",
        "Pruitt was acquitted on Monday.",
    ],
)
def test_an_answer_or_a_request_for_one_settles_it(line):
    assert kinds(f"{NO_REPLY}\n\n{line}") == []


@pytest.mark.parametrize(
    "line",
    [
        "Police declined to comment.",
        "Nora Quill declined to comment further.",
        '"He never answered our letters," Barro said.',
        "Pruitt did not return the money.",
        "A lawyer for the members said they would sue.",
        "A former aide to Pruitt said he kept two ledgers.",
    ],
)
def test_nobody_else_can_answer_for_the_accused(line):
    assert kinds(f"{NO_REPLY}\n\n{line}") == ["no-reply"]


def test_a_victim_named_after_the_lead_is_not_taken_for_the_accused():
    assert kinds("A driver has been arrested. Ana Velde, 29, was found in a ditch.") == []


def test_a_company_can_be_accused_and_can_answer():
    text = (
        "Tenants accused Oske Properties of keeping their deposits. "
        '"The company stole my savings," Nora Quill said. Tomas Reyl said he lost $900.'
    )
    assert [question.message[:26] for question in sourcing(text).questions] == [
        "Oske Properties is accused"
    ]
    assert kinds(f"{text} A company spokesman said all were repaid.") == []


@pytest.mark.parametrize(
    "story",
    [
        "Tenants have made allegations of theft and forgery against their landlord, Ray Dunn. "
        '"He kept my deposit," said Amy Lin. Raj Patel said his lease had been altered.',
        'Councillor Ray Dunn stole from a youth fund, according to colleagues. "It is all gone," '
        "said Ed Ruiz.",
        'Garage owner Ray Dunn was sued by two customers on Monday. "I paid twice," said Ann Cole. '
        "Bob Eng said his car was never mended.",
        'Ray Dunn runs the yard. "Dunn is a thief," said Ann Cole. Bob Eng said he had paid twice.',
    ],
)
def test_an_accusation_is_found_in_its_common_forms(story):
    assert [question.id for question in sourcing(story).questions] == ["no-reply:dunn"]


@pytest.mark.parametrize(
    "story",
    [
        "Police met.\n\nHarwick Raid Suspect Taken Into Custody\n\nAnn Cole said she saw it.",
        "Ann Cole said the Polish stole the design. Bob Eng accused the Polish of copying it.",
    ],
)
def test_neither_a_heading_nor_a_people_is_asked_for_a_reply(story):
    assert kinds(story) == []


def test_the_victim_of_a_wrong_is_not_accused():
    assert kinds("Police said Ray Dunn was robbed at the yard. Ann Cole said she saw it.") == []


def test_a_charge_recalled_in_passing_is_left_alone():
    aside = " In 2009 a rival accused Hal Brandt of vote buying."
    assert "no-reply" not in kinds(UNEVEN + aside)
