import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from articles import sentences_of
from biascore.text.sentences import split_sentences
from biascore.text.words import INVISIBLE
from scripts.accuracy.reading import LAYOUTS, boundaries, boundary_scores, read_records
from shared_data import SHARED, needs_shared

# A bar marks each boundary, and is taken out before splitting.
CASES = {
    "titles": "Lt. Gov. Ansa Pell met Dr. Roe at the U.N. Assembly. |Both left early.",
    "titles and dates": "Ms. Teague wrote to Reps. Oll and Dace on Sept. 9. |She heard nothing.",
    "titles in capitals": "SEN. PELL RESIGNS",
    "initialism ends it": "She moved to the U.S. |The family stayed behind.",
    "times": "Polls close at 8 p.m. Tuesday. |Counting starts at 9 p.m. |It may last all night.",
    "companies": "Tarn Inc. Chairman Ode Brill quit. |He joins Wick Corp. |Its shares rose.",
    "party and state": "Ana Voss (R-Tenn.) and Ko Lin, D-Calif., agreed. |Others did not.",
    "court case": "Judges cited Orle v. Hatch and Prop. 12 twice. |Nobody objected.",
    "street and saint": "St. Odo church is on Mill St. |It shut in May.",
    "initials": "A memo by K.\u00a0L.\u00a0Sarr leaked. |Jo A. Mbeki denied it.",
    "initial like a word": "The prize went to J. A. Quill last year.",
    "figures": "Debt hit $2.5 million, or 3.1 percent. |40 jobs went.",
    "address": "See dunmere.example/plan.pdf for more. |Comments close soon.",
    "quotation": "“We lost. |It hurts. |We go on,” Ida Renn said. |Fans left.",
    "straight quotation": 'He said: "Go home. |Stay there." |Nobody moved.',
    "single quotation": "‘It is over. |We won.’ |Crowds cheered.",
    "question quoted": '"Who pays?" she asked. |"Not us!" Ida Renn said. |Talks ended.',
    "brackets": "Fees rose. |(They fell last year. |Few noticed.) |Riders objected.",
    "footnotes": "Sales fell.[3][4] |Shops shut.[11 12 13 14 15 16 17 18 19 20 21] |Rain came.",
    "spaced ellipsis": "We tried . . . and failed. |That is all.",
    "repeats": "Prices fell. |Pay rose. |Prices fell.",
    "windows": "\ufeff|The lido opens 🏊 today.\r\n\r\n|Entry is $3.20.\r\n",
    "wrapped": "The trust bought the old\nmill after a long\nsearch. |Tours begin soon.",
    "wrapped before a name": "The trustees thanked Mayor\nAnsa Pell for the grant.",
    "wrapped after a small word": "Trustees signed a lease with\nTarn Holdings on Friday.",
    "wrapped after a title": "The bill was written by Sen.\nAnsa Pell last winter.",
    "wrapped before a number": "The trustees will vote on May\n4. |Tours begin soon after.",
    "headline": "Ferry Fares Frozen\n|By Tomas Reel\n|Riders will pay the same next year.",
    "plain headline": "Ferry fares frozen for a year\n|The board voted on Monday.",
    "headline and standfirst": "Ferry fares frozen again\n|Riders welcome move\n|Pell said so.",
    "subheading": "Fares are frozen until next spring, the board said.\n|What next\n|Riders wait.",
    "by is no byline": "By Monday Pell had quit, and the\nboard had no chair.",
    "bullets": "The plan has parts:\n|- lower fares\n|- more boats\n|• a new pier",
    "numbered": "Steps\n|1. Buy a pass. |Keep it dry.\n|2. Board early\n|3) Sit down",
    "numbered in a line": "1. Pay fell. |2. Rents rose. |3. Shops shut. |100. Rain came.",
    "numbered after a colon": "Do this: 1. Buy a pass. |2. Board early; 3. Sit down.",
    "lettered and roman": "a. Buy a pass. |b. Board early. |II. Fares",
    "sections": "2.1. Fares are frozen. |2.2. Passes are not.",
    "a number ends it": "The vote was 7 to 2. |Pell counted: 9. |Riders left.",
    "months": "Fares rise in May. |Riders objected. |It ends Mar. 4 or Sat. 5 May. |Pell knew.",
    "no": "He said no. |Riders objected. |She voted no. |40 left. |It is No. 1 on the list.",
    "a name like a month": "Pell thanked Jan. |Brill left. |She met Al. |Brill stayed.",
    "an acronym like a title": "It was sued by the SEC. |Pell quit. |She has MS. |Brill knew.",
    "a state": "She lives in Orle, Ill. |Pell lives in Tarn, Mass., near Calif. Gov. Ode Brill.",
    "a state before an office": "He met Mass. Gov. Ansa Pell and the Ill. Senate leader.",
    "a party": "So said Ko Lin, D-Ore. |Pell agreed.",
    "a time": "It shut at 9 p.m. |Pell left at 6 a.m. Eastern time, or 11 a.m. GMT.",
    "a plural after an initialism": "She left the U.S. |Riders objected to the U.S. Marines band.",
    "a plural after a company": "He joined Wick Corp. |Shares rose.",
    "a letter": "They chose Plan B. |Pell posted it on X. |Brill agreed, and so did I. |Renn left.",
    "a nickname": "It honours Ode P. “Skip” Brill Jr. and others.",
    "etc": "They sell rope, nets, etc. |Pell buys approx. ten a week, e.g. Danish ones.",
    "a mark set apart": "‘It is over.’ ” |Pell left. |( Brill stayed. )",
    "raised footnote": "Sales fell.¹ |Shops shut.[^2] |Boats sank.3 |Rain came.",
    "all in lower case": "the board voted. |riders left.",
    "dateline": "TARN (AP) — Governor Ansa\nPell froze the fares on Friday\nafter a long debate.",
    "block quotation": "She wrote this.\n\u2001|we lost\n|and then she left",
    "paragraphs": "It ended with no vote\n\n|and no date was set",
}


@pytest.mark.parametrize("marked", CASES.values(), ids=CASES)
def test_boundaries(marked):
    expected = [part.strip() for part in marked.split("|") if part != "\ufeff"]
    assert sentences_of(marked.replace("|", "")) == expected


ALSO_ABBREVIATIONS = (
    "no sat sun wed may May mar art fig ill miss mass wash ore ark pa rep gen sec rev co in me OK "
    "min max op ed hon col con apt ave sept temp prop dorm Ed Ben Tim Mass Miss Ark Pa Sun Art No"
)


@pytest.mark.parametrize("word", ALSO_ABBREVIATIONS.split())
def test_a_word_that_is_also_an_abbreviation_ends_a_sentence(word):
    assert sentences_of(f"She said {word}. Pell objected.") == [
        f"She said {word}.",
        "Pell objected.",
    ]


@pytest.mark.parametrize("width", range(30, 100, 7))
def test_wrapping_changes_no_sentence(width):
    paragraphs = [
        "The harbour trust gave the contract to Tarn Marine Holdings on Friday, after Gov. Ansa "
        "Pell and Treasurer Ode Brill dropped their objections. Work starts in June.",
        "“We waited years for this,” Ida Renn of the Dunmere Riders Union told Radio Dunmere.",
    ]
    wrapped = "\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    found = [sentence.replace("\n", " ") for sentence in sentences_of(wrapped)]
    assert found == sentences_of("\n\n".join(paragraphs))
    assert len(found) == 3


PIECES = [
    *" \n\r\t\u00a0\ufeff\u200b\u2029.?!…\"'“”‘’()[]-•é🎉。\ud83d\x00",
    "Mr.",
    "1.",
    "The",
    "a",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_every_visible_character_is_in_one_trimmed_sentence(text):
    def is_blank(character):
        return character.isspace() or character in INVISIBLE

    position = 0
    for start, end in split_sentences(text):
        assert position <= start < end <= len(text)
        assert all(map(is_blank, text[position:start]))
        assert not is_blank(text[start]) and not is_blank(text[end - 1])
        position = end
    assert all(map(is_blank, text[position:]))


@pytest.mark.parametrize("piece", [".", "A. ", "[1", ".[1 ", "“(", "é。", "Ab\n"])
def test_long_repetitive_text_is_kept_whole(piece):
    text = piece * (50_000 // len(piece))
    assert "".join("".join(sentences_of(text)).split()) == "".join(text.split())


def test_a_long_paragraph_has_every_boundary():
    sentences = [f"Ward {number} lost its bus." for number in range(500)]
    assert sentences_of(" ".join(sentences)) == sentences


def test_measured_boundaries_ignore_spacing_and_the_end():
    assert boundaries(["A b.", "C\nd e.", "F."]) == {3, 7}


@needs_shared
@pytest.mark.parametrize("layout", LAYOUTS)
def test_boundary_f1_on_basil(layout):
    articles = read_records(SHARED / "data/basil/articles.jsonl")
    held_out = [article for article in articles if article["split"] == "test"]
    assert boundary_scores(held_out, layout)["f1"] >= 0.93
