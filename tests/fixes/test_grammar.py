import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore.fixes.grammar import article_for, edit_for
from biascore.text.doc import Doc
from biascore.text.spans import Span


def edited(marked, replacement):
    lead = "It rained on a\n\n"  # An edit must not reach back into this.
    text = lead + marked.replace("[", "").replace("]", "")
    phrase = Span(len(lead) + marked.index("["), len(lead) + marked.index("]") - 1)
    fix = edit_for(Doc(text), Span(len(lead), len(text)), phrase, replacement)
    return fix and (text[: fix.start] + fix.inserted + text[fix.end :]).removeprefix(lead)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She signed an [outrageous] bill.", "She signed a bill."),
        ("She signed a [reckless] order.", "She signed an order."),
        ("A [reckless] order closed the pier.", "An order closed the pier."),
        ("She signed a [reckless] 80-page order.", "She signed an 80-page order."),
        ("[Shockingly], the pier closed.", "The pier closed."),
        ("[Reckless] spending closed the pier.", "Spending closed the pier."),
        ("[Greedy] eBay sellers left.", "eBay sellers left."),
        ("He signed the [cruel], costly order.", "He signed the costly order."),
        ("He signed the costly, [cruel] order.", "He signed the costly order."),
        ("He signed a [cruel] and expensive order.", "He signed an expensive order."),
        ("He signed the costly and [cruel] order.", "He signed the costly order."),
        ("After the vote, [angry] crowds left.", "After the vote, crowds left."),
        ("The mayor and [corrupt] aides left.", "The mayor and aides left."),
        ("He signed the [utterly absurd] order.", "He signed the order."),
        ("He [shamelessly] signed the order.", "He signed the order."),
        ("He replied [arrogantly].", "He replied."),
        ("The pier, [of course], stayed shut.", "The pier stayed shut."),
        ("The pier — [predictably] — stayed shut.", "The pier stayed shut."),
        ("The pier—[predictably]—stayed shut.", "The pier stayed shut."),
        ("The pier ([sadly]) stayed shut.", "The pier stayed shut."),
        ("When it rained, [of course], the pier shut.", "When it rained, the pier shut."),
        ("But [of course], the pier shut.", "But the pier shut."),
        ("It sells pens, ink, [etc.]", "It sells pens, ink."),
        ("They chose Plan A [recklessly] again.", "They chose Plan A again."),
        ("The pier shut, [sadly].", "The pier shut."),
        ("He signed the [cruel]\norder.", "He signed the\norder."),
        ("He signed a\n[cruel] order.", "He signed an\norder."),
        ("He signed a [cruel]\norder.", "He signed an\norder."),
        ("It was a [so-called] “open” vote.", "It was an “open” vote."),
    ],
)
def test_a_deletion_repairs_its_surroundings(sentence, expected):
    assert edited(sentence, "") == expected


@pytest.mark.parametrize(
    ("sentence", "words", "expected"),
    [
        ("It drew a [furious] reply.", "angry", "It drew an angry reply."),
        ("An [enormous] crowd came.", "large", "A large crowd came."),
        ("[Enormous] crowds came.", "large", "Large crowds came."),
        ("It drew a *[furious]* reply.", "angry", "It drew an *angry* reply."),
        ("It was [a whopping great] error.", "a", "It was an error."),
        ("MAYOR [SLAMS] PIER PLAN", "criticizes", "MAYOR CRITICIZES PIER PLAN"),
        ("Mayor [Slams] Pier Plan", "objects to", "Mayor Objects to Pier Plan"),
        ("They met [Chairman] Velde there.", "chair", "They met Chair Velde there."),
        ("They fought [Veldecare] too.", "the health law", "They fought the health law too."),
        ("It ended the [death tax].", "the estate tax", "It ended the estate tax."),
        ("The [cronies]' pay rose.", "staff", "The staff's pay rose."),
        ("Class A [narcotics] went.", "illegal drugs", "Class A illegal drugs went."),
        ("It sells pens, ink, [etc.]", "and so on", "It sells pens, ink, and so on."),
        ("Pens, ink, [etc.], are sold.", "and so on", "Pens, ink, and so on, are sold."),
        ("She flew to the [US].", "U.S.", "She flew to the U.S."),
        ("The [regime]’s envoy left.", "government", "The government’s envoy left."),
    ],
)
def test_a_swap_repairs_articles_and_capitals(sentence, words, expected):
    assert edited(sentence, words) == expected


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("He signed a [reckless] FEMA order.", ""),
        ("See example.org/[cruel] orders.", ""),
        ("It was an anti-[woke] rally.", "liberal"),
        ("She approved an [outrageous] Uber deal.", ""),
        ("Police Seize Class A [Narcotics] Overnight", "illegal drugs"),
        ("It drew a *[furious]* reply.", ""),
        ("She said, “It is a [cruel] order.”", "strict"),
        ("She [railed] against it.", "spoke against"),
        ("[Disgraceful].", ""),
        ("The [regime]’s envoy left.", ""),
    ],
)
def test_an_edit_that_cannot_be_repaired_is_refused(sentence, words):
    assert edited(sentence, words) is None


@pytest.mark.parametrize(
    ("article", "words"),
    [
        ("a", "union unanimous European one-time useful U.S. house 110 1,100 TV Ukrainian"),
        ("an", "hour honest unimportant uninformed umbrella onerous 11 18,000 8th EU upset"),
        (None, "FBI NATO $8 herb Uber Uzi Xbox Yves mRNA"),
    ],
)
def test_articles_follow_the_sound(article, words):
    assert {article_for(word) for word in words.split()} == {article}


PIECES = ["a", "An", "the", "cruel", "Absurd", "utterly", "order", "signed", ",", "and", "not"]
PIECES += ["Velde’s", "12", "(", ")", "—", "“", "”", "😀", "é", "\u200b", "x" * 90, "."]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", "\n", ""]))),
    st.sampled_from(["", "odd"]),
)
def test_an_edit_changes_only_its_own_words_and_no_quotation(parts, replacement):
    text = "".join(piece + gap for piece, gap in parts)
    doc = Doc(text)

    def content(some):
        return [word for word in re.findall(r"\w+", some.lower()) if word not in ("a", "an", "and")]

    for word in re.finditer(r"\w+", text):
        if fix := edit_for(doc, Span(0, len(text)), Span(*word.span()), replacement):
            revised = text[: fix.start] + fix.inserted + text[fix.end :]
            assert content(revised) == content(
                f"{text[: word.start()]} {replacement} {text[word.end() :]}"
            )
            assert all(text[start:end] in revised for start, end in doc.quotations)
