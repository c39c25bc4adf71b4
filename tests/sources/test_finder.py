import cProfile
import pstats
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore.checks.sourcing import ask_of_sources
from biascore.models.reading import Role
from biascore.sources.finder import find_sources
from biascore.text.doc import Doc
from biascore.text.quotations import as_block_quotation
from biascore.text.spans import Span
from scripts.accuracy.speakers import hard_cases
from source_stories import NO_REPLY, UNEVEN, sourcing


def found(marked):
    """[A source] {cue} and content are marked in the text, and <these words> have no role."""
    roles, start = [], 0
    for piece in filter(None, re.split(r"(\[.*?\]|\{.*?\}|<.*?>)", marked)):
        kind = {"[": "source", "{": "cue", "<": ""}.get(piece[0], "content")
        end = start + len(piece) - 2 * (kind != "content")
        roles += [Role(Span(start, end), kind, 1.0)] if kind else []
        start = end
    return find_sources(Doc(re.sub(r"[][{}<>]", "", marked)), roles)


def heard(sources):
    """Each statement's source and verb, in the order of the text."""
    said = [(s.start, who.name, s.verb) for who in sources for s in who.statements]
    return [(name, verb) for _, name, verb in sorted(said)]


def speakers(text):
    return [name for name, _ in heard(sourcing(text).sources)]


@pytest.mark.parametrize("case", hard_cases(), ids=lambda case: case.text[:50])
def test_the_right_roles_give_the_right_speakers(case):
    sources = found(case.marked)
    assert case.is_met(sources), heard(sources)


def test_the_default_model_gives_nearly_all_hard_cases_their_speakers(analyzer):
    cases = hard_cases()
    reports = analyzer.analyze_many([case.text for case in cases])
    wrong = [c.text for c, r in zip(cases, reports, strict=True) if not c.is_met(r.sources)]
    assert len(wrong) <= len(cases) / 20, wrong


@pytest.mark.parametrize(
    ("marked", "name", "verb"),
    [
        ('"We will rebuild," [Mayor Ana Velde] {said}.', "Ana Velde", "said"),
        ("“We will rebuild,” {said} [Ana Velde, the mayor of Harwick].", "Ana Velde", "said"),
        ("'We will rebuild it,' [Ana Velde] {told} <reporters>.", "Ana Velde", "told"),
        ('"We will rebuild," [Ana Velde] {fumed}.', "Ana Velde", "fumed"),
        ("The pier will reopen in May, {according to} [Ana Velde].", "Ana Velde", "according to"),
        ("The pier will reopen, {says} [harbour master Ana Velde].", "Ana Velde", "says"),
        ("[Sen. Ana Velde (D) of Ohio] {said} the bill would pass.", "Ana Velde", "said"),
        ("[Reyl's lawyer, Ana Velde,] {said} he would appeal.", "Ana Velde", "said"),
        ("[A report by Ana Velde] {says} the pier leans.", "Ana Velde", "says"),
        ("[A report seen by Reuters] {says} it leans.", "A report seen by Reuters", "says"),
        ("[The Justice Department] {said} it would appeal.", "Justice Department", "said"),
        ("[José Núñez de Prado] {said} the pier was safe.", "José Núñez de Prado", "said"),
        ("[Jose\u0301 Garci\u0301a] {said} it was safe.", "Jose\u0301 Garci\u0301a", "said"),
        # The model's runs have gaps, or stop short.
        ("[Ana Velde, who] <met> [Tom Reyl] <in> [Ohio,] {said} no.", "Ana Velde", "said"),
        ("<A cousin of> [Mayor Ana Velde] {said} no.", "A cousin of Mayor Ana Velde", "said"),
        ("[A] <teacher of> [Tom Reyl] {said} no.", "A teacher of Tom Reyl", "said"),
        ("<A man> [who knew Tom Reyl] {said} no.", "A man who knew Tom Reyl", "said"),
        ("[NEW] <DELHI —> [Ana Velde] {said} no.", "Ana Velde", "said"),
        ("[Harwick is one of the] <ports and> {has said} no.", "Harwick", "said"),
        ("[The harbour] <board> {said} no.", "The harbour board", "said"),
        ("<On Friday Ana Velde left early,> {saying} it was a sham.", "Ana Velde", "saying"),
        ("{Asked} <by> [Tom Reyl] <about it,> [Ana Velde] {said} no.", "Ana Velde", "said"),
        ("Ana Velde said it was safe, [the Harwick Post] {reported}.", "Ana Velde", "said"),
    ],
)
def test_a_statement_has_its_speaker_and_verb(marked, name, verb):
    assert heard(found(marked)) == [(name, verb)]


def test_a_name_a_surname_a_title_and_a_pronoun_are_one_source():
    text = (
        "Mayor Ana Velde said the pier is safe. Velde said it was tested. "
        'The mayor added that tolls would stay. "It is a good day," she said.'
    )
    (source,) = sourcing(text).sources
    assert (source.name, source.named, source.description) == ("Ana Velde", True, "Mayor")
    assert source.verbs == {"said": 3, "added": 1}
    assert [statement.direct for statement in source.statements] == [False, False, False, True]
    assert (source.words, source.quoted_words) == (15, 5)


def test_a_title_does_not_take_in_the_clause_before_it():
    text = 'Her supporters include former mayor Tom Reyl. "It is a good plan," Reyl said.'
    (source,) = sourcing(text).sources
    assert (source.name, source.description) == ("Tom Reyl", "former mayor")


def test_a_quotation_runs_on_across_sentences_and_paragraphs():
    text = 'Tom Reyl said: "It is late. We are tired.\n\n"Nobody was paid."\n\n"We are going home."'
    (source,) = sourcing(text).sources
    first, second = source.statements
    assert text[first.start : first.end].endswith('"Nobody was paid."')
    assert (second.carried, source.verbs, source.words) == (True, {"said": 1}, 13)


def test_a_block_quotation_goes_to_whoever_introduces_it():
    text = "Ana Velde wrote:\n\n" + as_block_quotation("The pier is safe. It will open in May.")
    (source,) = sourcing(text).sources
    assert (source.name, source.quoted_words) == ("Ana Velde", 9)


def test_only_the_storys_own_pronouns_tell_two_people_apart():
    text = (
        'Kim Lee opened the meeting. "It is late," {} said. Pat Oske said it was early. '
        '"It is early," {} said. "It is very late," {} said.'
    )
    for one, other in [("she", "he"), ("he", "she")]:
        assert speakers(text.format(one, other, one)) == [
            "Kim Lee",
            "Pat Oske",
            "Pat Oske",
            "Kim Lee",
        ]


def test_a_surname_after_the_is_still_the_same_person():
    text = "Ana Velde said no. The row surrounding Velde's plan goes on. Velde said it would end."
    assert speakers(text) == ["Ana Velde"] * 2


def test_unnamed_sources_stay_apart_from_each_other_and_from_named_ones():
    text = (
        "Mayor Ana Velde said talks go on. Officials said a deal was near. "
        "A person familiar with the talks said it was not. The person said both sides had left. "
        "Police said the street was shut."
    )
    assert {s.name: (s.kind, s.named, len(s.statements)) for s in sourcing(text).sources} == {
        "Ana Velde": ("named", True, 1),
        "Officials": ("unnamed", False, 1),
        "A person familiar with the talks": ("unnamed", False, 2),
        "Police": ("described", False, 1),
    }


def test_a_headline_is_not_a_statement():
    assert found("[Velde] {says} pier is safe\n\n<The pier opens in May.>") == ()


@pytest.mark.parametrize("story", [NO_REPLY, UNEVEN])
@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n"])
def test_line_ends_change_nothing(story, gap):
    assert speakers(story.replace("\n\n", gap)) == speakers(story)


@pytest.mark.parametrize("gap", [". ", " and "])
@pytest.mark.parametrize("surname", ["Velde", "{}son"])
def test_ten_times_the_speakers_take_ten_times_the_steps(gap, surname):
    def steps(count):
        names = ["".join(chr(98 + int(d)) + "a" for d in str(n)).title() for n in range(count)]
        text = gap.join(f'[{n} {surname.format(n)}] {{said}} "Reyl stole it"' for n in names)
        with cProfile.Profile() as profile:
            sources = found(text)
            ask_of_sources(Doc(re.sub(r"[][{}]", "", text)), sources)
        assert len(sources) == count
        return pstats.Stats(profile).total_calls

    assert steps(300) < 12 * steps(30)


PIECES = """" “ ” ' , . : ; ( ) — - said says told claimed saying according to he she it they the a
one of and but who that was has not Mayor Mr. Ana Velde Velde's Reyl Jr. officials lawyer company
accused stole against allegations thief Department for Secretary May Monday (R) & by in when 🎉"""
KINDS = st.sampled_from(["", "source", "source", "cue", "content"])


@settings(max_examples=500, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from([*PIECES.split(), "\n\n"]), KINDS), max_size=40),
    st.sampled_from([" ", ""]),
)
def test_any_roles_give_statements_that_lie_in_the_text_and_never_overlap(pieces, before_marks):
    text, roles = "", []
    for piece, kind in pieces:
        text += (" " if piece[0].isalnum() else before_marks) + piece
        roles += [Role(Span(len(text) - len(piece), len(text)), kind, 1.0)] if kind else []
    sources = find_sources(Doc(text), roles)
    statements = sorted(s for source in sources for s in source.statements)
    ends = [0, *(s.end for s in statements)]
    for statement, previous_end in zip(statements, ends, strict=False):
        assert previous_end <= statement.start <= statement.said.start
        assert statement.said.end <= statement.end <= len(text)
        assert statement.quoted_words <= statement.words
    assert len({source.name for source in sources}) == len(sources)
    assert all(question.evidence for question in ask_of_sources(Doc(text + " x" * 250), sources))


CREDITS = [
    "Photo: Ana Velde/Harbor Press",
    "Photo: Ana Velde",
    "Photograph by Ana Velde for The Harbor Press.",
    "Photos by Ana van der Velde and Ida Renn",
    "PHOTO CREDIT: ANA VELDE",
    "Picture courtesy of Ana Velde",
    "Image source: Ana Velde, Harbor Press",
    "Image copyright Ana Velde",
    "Credit: Ana J. Velde | Harbor Press",
    "Illustration: Éva Velde",
    "Courtesy of Ana Velde",
    "© Ana Velde",
    "(Ana Velde/AP)",
    "[Ana Velde/Harbor Press]",
    "(Ana Velde / Harbor Press via AP, file)",
    "(Ana Velde, Getty Images)",
    "(AP Photo/Ana Velde, File)",
    "(Harbor Press photo: Ana Velde)",
    "Ana Velde/Harbor Press",
    "Ana Velde for The Harbor Press",
    "Ana Velde—Getty Images",
    "REUTERS/Ana Velde",
    "Ana Velde/AFP via Getty Images Ana Velde/AFP via Getty Images",
]


@pytest.mark.parametrize("credit", CREDITS)
@pytest.mark.parametrize(
    "layout",
    ["\n\n{}\n\n", "\n{}\n", " {} ", "\n\nIda Renn mends a net on the pier. {}\n\n"],
)
def test_a_speaker_goes_on_after_a_picture_credit(credit, layout):
    before = '"We will rebuild," [Mia Reyl] {said}.' + layout.format(credit)
    before = before.replace("[Ana", "(Ana").replace("Press]", "Press)")
    sources = found(before + '"The money is already in the bank."\n\n"It is," [she] {added}.')
    assert heard(sources) == [("Mia Reyl", "said"), ("Mia Reyl", "said"), ("Mia Reyl", "added")]


@pytest.mark.parametrize("credit", CREDITS)
@pytest.mark.parametrize("layout", ["“We will rebuild the pier.” {}", "“We will.” — {}", "{}"])
def test_a_picture_credit_is_no_speaker_whatever_the_model_marks(credit, layout):
    text = layout.format(credit) + "\n\n“The money is already in the bank.”"
    start = text.index(credit)
    cue = [Role(Span(start - 2, start), "cue", 1.0)] if start else []
    roles = [*cue, Role(Span(start, start + len(credit)), "source", 1.0)]
    assert [source.kind for source in find_sources(Doc(text), roles)] == ["unclear"]


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("Photo: [Ana Velde] {says} the pier will close.", "Ana Velde"),
        ("“We will rebuild,” [Ana Velde] {said}. (Ida Renn/AP)", "Ana Velde"),
        ("The pier will close, {according to} [Ana Velde/Harbor Press].", "Harbor Press"),
        ("The pier will close, [Reuters] {reported}", "Reuters"),
        ("“We will rebuild the pier.” — Ana Velde, Reuters", "Ana Velde"),
    ],
)
def test_a_speaker_is_not_taken_for_a_picture_credit(marked, name):
    assert [source.name for source in found(marked)] == [name]
