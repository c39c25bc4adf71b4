import pytest

from tiny import scripted_analyzer

REST = "The council meets again in the spring, when the harbour plan comes back for a vote."


def asked(headline, lead):
    report = scripted_analyzer().analyze(f"{headline}\n\n{lead}\n\n{REST}")
    return [question for question in report.questions if question.kind.startswith("headline")]


@pytest.mark.parametrize(
    ("figure", "told", "is_right"),
    [
        ("£2m", "two million pounds", True),
        ("£2m", "£1,960,000", True),
        ("£2m", "£2.1 million", True),
        ("£2m", "£2bn", False),
        ("£2m", "£200,000", False),
        ("$1.5bn", "$1.52 billion", True),
        ("$1.5bn", "$1.7 billion", False),
        ("£500,000", "half a million pounds", True),
        ("over 3,000", "3,600", True),
        ("over 3,000", "2,400", False),
        ("more than $1 billion", "$1.4 billion", True),
        ("nearly 500", "460", True),
        ("25", "twenty-five", True),
        ("250", "two hundred and fifty", True),
        ("24", "two dozen", True),
        ("17", "16", False),
        ("17", "one donor and 16 others", True),
        ("12", "seven donors in May and five in June", True),
        ("15", "seven firms, five schools and three clubs", True),
        ("£5m", "£3m from the town. The county gave £2m", True),
        ("13", "seven donors in May and five in June", False),
        ("12", "seven donors, a rise of 5%", False),
        ("eight months", "the most since October", True),
        ("five", "three", False),
        ("8%", "7.9 per cent", True),
        ("50%", "half", True),
        ("18%", "18 pounds", False),
    ],
)
def test_a_figure_may_be_rounded_or_written_another_way(figure, told, is_right):
    questions = asked(f"Harwick fund gains {figure}", f"The Harwick fund has gained {told}.")
    assert [q.kind for q in questions] == ([] if is_right else ["headline-figure"])
    assert all(f"“{figure.split()[-1]}”" in q.message and q.level == "serious" for q in questions)


@pytest.mark.parametrize(
    "headline",
    [
        "Harwick looks to 2031",
        "Rovers win 3-1",
        "7 things about the pier",
        "Article 50 and the pier",
    ],
)
def test_a_year_a_score_a_list_or_a_name_is_no_figure(headline):
    assert asked(headline, "The pier at Harwick is open again.") == []


@pytest.mark.parametrize("marks", ["''", '""', "‘’", "“”"])
def test_quoted_words_must_be_in_the_story(marks):
    lead = '"We are disappointed by the delays," Ana Velde said.'
    (question,) = asked(f"Mayor calls delay {marks[0]}a betrayal{marks[1]}", lead)
    assert question.kind == "headline-quotation" and "a betrayal" in question.message
    assert asked(f"Mayor calls delay {marks[0]}disappointing{marks[1]}", lead) == []


@pytest.mark.parametrize(
    ("faulty", "sound", "lead", "hedge"),
    [
        (
            "Tea prevents gout",
            "Tea may prevent gout",
            "Tea may prevent gout, doctors think.",
            "may",
        ),
        ("Tea causes gout", "Tea linked to gout", "Tea is associated with gout.", "associated"),
        ("Tolls will end jams", "Tolls could end jams", "Tolls could soon end jams.", "could"),
        ("Tea prevents gout", "Tea prevents gout in mice", "A study in mice found so.", "mice"),
        (
            "Clerk forged ferry tickets",
            "Police: clerk forged ferry tickets",
            "A clerk forged ferry tickets for a year, police say.",
            "say",
        ),
    ],
)
def test_a_headline_keeps_the_storys_hedge(faulty, sound, lead, hedge):
    (question,) = asked(faulty, lead)
    assert question.kind == "headline-certainty" and f"“{hedge}”" in question.message
    assert question.level == "query"
    assert asked(sound, lead) == []


def test_marks_that_are_credited_to_nobody_are_no_quotation():
    assert asked("Pier 'set to reopen'", "Work on the pier is nearly done.") == []
    assert asked("Analysis: a 'bombshell' report", "Work on the pier is nearly done.") == []
    assert asked("Velde: pier is 'a disgrace'", "Work is nearly done, Ana Velde said.")


def test_plain_news_needs_no_attribution_in_the_headline():
    assert (
        asked("Man injured in ferry fire", "A man was injured in a ferry fire, police said.") == []
    )
    assert asked("Fire closes ferry port", "A fire closed the ferry port, officials said.") == []


@pytest.mark.parametrize(
    ("headline", "lead"),
    [
        ("Harwick sets fines for litter", "Those who drop litter in Harwick could face big fines."),
        ("Orlo joins bid for pier", "Orlo has asked the pier about a possible takeover bid."),
        ("Keel puzzle over lost try", "Tom Keel has claimed he was denied a try, and is puzzled."),
        ("Group mocks mayor in ad", "A group has drawn the mayor as a mouse in an ad."),
        (
            "Velde won the port vote",
            "Velde won the port vote as residents of five old wards swung, according to polls.",
        ),
        ("Mayor met ferry owners", "The mayor met the ferry owners, according to officials."),
        ("Velde shelves pier plan", "Velde says the pier plan is shelved, and why is unclear."),
    ],
)
def test_a_hedge_about_something_else_is_no_doubt(headline, lead):
    assert asked(headline, lead) == []


def test_a_text_with_no_headline_or_no_story_is_not_asked():
    assert asked("The fund gains £2m.", "The fund has gained £9m.") == []
    assert scripted_analyzer().analyze("Fund gains £2m\n\nMore soon.").questions == ()


def test_a_slanted_word_is_asked_about_only_when_sure_and_over_a_plain_story():
    analyzer, text = scripted_analyzer(), f"A shameful vote\n\nThe board has voted. {REST}"
    (question,) = analyzer.analyze(text).questions
    assert (question.kind, question.level) == ("headline-slant", "query")
    assert "“shameful”" in question.message
    assert analyzer.analyze(text.replace("has voted", "is absurd")).questions == ()
    assert (
        analyzer.analyze(f"{text} {' '.join([REST] * 4)} One called it shameful.").questions == ()
    )
    assert analyzer.analyze(text.replace("shameful", "odd")).questions == ()
