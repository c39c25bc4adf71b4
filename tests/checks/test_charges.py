import re

import pytest

from biascore.style import Style
from tiny import scripted_analyzer

CHARGED = "A man has been charged with robbery.\n\n"
MIXED = (
    "Ida Marsh was sentenced on Monday. She robbed the bank in May.\n\n"
    "Tom Keel has been charged with helping her. "
)


@pytest.mark.parametrize(
    "marked",
    [
        CHARGED + "Tom Keel, 30, [robbed] a bank.",
        CHARGED + "Tom Keel, 30, [emptied] the safe.",
        CHARGED + "Tom Keel, 30, of Elm Street, [emptied] the safe.",
        CHARGED + "Tom Keel, 30, attended a hearing. Police say he robbed a bank.",
        CHARGED + "Prosecutors say he had a gun. He robbed a bank.",
        CHARGED + '"He robbed us," Ana Velde said.',
        CHARGED + "Ana Velde punched the alarm.",
        CHARGED + "He faces ten years if convicted. He [robbed] a bank.",
        CHARGED + "Tom Keel [slipped] a knife into his coat. He was granted bail.",
        CHARGED + "Tom Keel, 30, was seen on Monday. After [robbing] a bank, Keel took a bus.",
        CHARGED + "The pair [stole] a van.",
        CHARGED + "Tom Keel, 30, was jailed in 2019. On Sunday he [robbed] a bank.",
        CHARGED + "Tom Keel, 30, was jailed for six years. He robbed a bank in 2019.",
        CHARGED + "A conviction could mean a long sentence. He [robbed] a bank.",
        CHARGED + "Bank Raid Suspect Taken Into Custody\n\nHow Police Say He Robbed Two Banks",
        "Tom Keel was arrested in May. He got a ten-year sentence. He robbed a bank.",
        "Raider gets life\n\nTom Keel was arrested in May. He robbed a bank.",
        "Tom Keel was arrested in May. He admitted the offence. He robbed a bank.",
        "Tom Keel was jailed in 2010. His conviction was quashed on Monday. The [thief] went home.",
        MIXED + "Keel [stole] the car.",
        MIXED + "Marsh stole the car.",
        CHARGED + "Tom Keel denied it. He [robbed] a bank.",
        CHARGED + "Ana Velde, 50, grabbed a broom.\n\nTom Keel, 30, denies the charge.",
        "Man held over raid\n\nA shop lost its takings on Monday.\n\nTom Keel [stole] them.",
        "Ida Marsh was jailed.\n\nHer cousin, Tom Keel, [drove] the van. His case is pending.",
        "Ida Marsh was jailed.\n\nTom Keel, 30, [stole] it. He denies it. Two will be sentenced.",
        "Ida Marsh was jailed. Her son Tom faces a retrial.\n\nTom Marsh [stole] a van.",
        "A thief has written a book.\n\nTom Keel, 70, was arrested in 1990. He robbed a bank.",
        CHARGED + "The clerk was [stabbed] by Tom Keel.\n\nKeel denies the charge.",
        "Tom Keel has been charged.\n\nKeel was stabbed by Ida Marsh.",
        "Ida Marsh was jailed.\n\nTwo other men have denied it.\n\nThey [stole] it.",
        "Tom Keel faces trial on charges that he robbed a bank.",
        "Tom Keel was found not guilty on Monday. The [killer] hugged his wife.",
        "Tom Keel was arrested in May. He was found guilty on Monday. He robbed a bank.",
        "Ida Marsh, widow of the man who robbed the bank, has been charged.",
        "Ana Velde said the driver was arrested. Velde punched the alarm.",
        '"The driver was arrested," Ana Velde said.\n\nVelde punched the alarm.',
        CHARGED + "He wrote to a friend, a clerk who later sold stolen goods and robbed a bank.",
        CHARGED + "It recalls a night in May when a soldier murdered two guards.",
        CHARGED + "He was at home while a neighbour robbed a bank.",
        CHARGED + "Tom Keel, 30, who [robbed] a bank, was remanded.",
        CHARGED + "In a raid in May, the two robbers died at the scene.",
        CHARGED + "Both raids were the work of the same robber.",
        CHARGED + "The town is quiet. Shops are shut. Rain fell. Trade is slow. The killer left.",
        "Ida Marsh, widow of the gunman who struck in May, has been found not guilty.",
        "Ida Marsh has been charged with helping the killer.",
        CHARGED + "Tom Keel, 30, [wedged] the door open. Rain fell. Keel painted the hall.",
        CHARGED + "He insisted the van was his.",
        CHARGED + "The 30-year-old [stole] a van.",
        CHARGED + "Keel broke his leg in the chase.",
        "Tom Keel denies that the vote is lost. He killed the bill in May.",
        MIXED + "Keel, who denies it, [stole] the car.",
        "Police Arrest [Killer] After Long Chase",
        "The bull charged into the crowd. The killer was put down.",
    ],
)
def test_only_words_that_convict_the_untried_are_serious_findings(marked):
    report = scripted_analyzer().analyze(re.sub(r"[][]", "", marked))
    assert [f.text for f in report.findings] == re.findall(r"\[(.*?)\]", marked)
    assert all(finding.level == "serious" for finding in report.findings)
    assert not scripted_analyzer().analyze(report.text, style=Style(packs_off=("crime",))).findings


def identities(text):
    questions = scripted_analyzer().analyze(text).questions
    return [text[a:b] for q in questions if q.kind == "identity" for a, b in q.evidence]


@pytest.mark.parametrize("group", ["Muslim", "Christian", "white", "black", "Polish"])
def test_a_suspects_identity_is_asked_about_unless_it_bears_on_the_story(group):
    text = f"{CHARGED}Tom Keel, 30, a {group} teacher, was remanded."
    assert identities(text) == [group]
    assert identities(f"{text} It is being treated as a hate crime.") == []
    assert identities(f"{CHARGED}Tom Keel, 30, drove a {group} van.") == []
