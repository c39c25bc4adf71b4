import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore.fixes.fixes import OFFERED, SURE, fixes_for
from biascore.models.reading import Phrase, Swap
from biascore.models.registry import DEFAULT, load_detector
from biascore.research.training.glossary import written_entries
from biascore.text.doc import Doc
from biascore.text.spans import Span

LEAD = "It rained on a\n\n"  # Offsets count from the start of the text, not of the sentence.


def swaps_at(text, sentence, phrase):
    marked = Phrase(phrase.shifted(-sentence.start), "drama", 1.0, True)
    (reading,) = load_detector(DEFAULT, device="cpu").read([text[slice(*sentence)]], [[marked]])
    return reading.phrases[0].swaps


def fixes_at(text, sentence, phrase):
    return fixes_for(Doc(text), sentence, phrase, swaps_at(text, sentence, phrase))


def located(marked):
    text = LEAD + marked.replace("[", "").replace("]", "")
    phrase = Span(len(LEAD) + marked.index("["), len(LEAD) + marked.index("]") - 1)
    return text, Span(len(LEAD), len(text)), phrase


def text_and_fixes(marked):
    text, sentence, phrase = located(marked)
    return text, fixes_at(text, sentence, phrase)


def revisions(marked):
    text, fixes = text_and_fixes(marked)
    return [(text[: f.start] + f.inserted + text[f.end :]).removeprefix(LEAD) for f in fixes]


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("The mayor [claimed] the levy was lawful.", "said"),
        ("The mayor [claims] that the levy is lawful.", "says"),
        ("They [claim] that the levy is lawful.", "say"),
        ("She left, [claiming] that the levy was lawful.", "saying"),
        ("The mayor [slammed] the council.", "criticized"),
        ("The mayor [slams] the council.", "criticizes"),
        ("The mayor will [slam] the council.", "criticize"),
        ("The mayor is [slamming] the council.", "criticizing"),
        ("The mayor [whined] that the vote was unfair.", "said"),
        ("“It is late,” she [insisted].", "said"),
        ("The mayor hired her [cronies].", "associates"),
        ("The [regime] closed the port.", "government"),
        ("Both [regimes] closed their ports.", "governments"),
        ("[Cronies] of the mayor were hired.", "Associates"),
        ("Mayor [Slams] Harbor Parking Plan", "Criticizes"),
        ("MAYOR [SLAMS] HARBOR PLAN", "CRITICIZES"),
    ],
)
def test_the_first_swap_keeps_tense_number_and_capitals(marked, words):
    assert revisions(marked)[0] == re.sub(r"\[.*]", words, marked)


def test_a_swap_repairs_the_article():
    assert revisions("He hired a [crony].")[0] == "He hired an associate."


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("She signed an [outrageous] tax bill.", "She signed a tax bill."),
        ("She cut an [outrageous] deal on fees.", "She cut a deal on fees."),
        ("[Unfortunately], the pier closed.", "The pier closed."),
        ("The pier, [unfortunately], stayed shut.", "The pier stayed shut."),
        ("He [shamelessly] signed the order.", "He signed the order."),
    ],
)
def test_a_deletion_comes_with_its_repairs(marked, expected):
    assert revisions(marked)[0] == expected


@pytest.mark.parametrize(
    "marked",
    ["Tenants [whined] about the rent.", "“It is unfair,” he [whined]."],
)
def test_whined_gets_a_fix(marked):
    found = revisions(marked)
    assert found
    assert not any("whin" in sentence or "said about" in sentence for sentence in found)


@pytest.mark.parametrize(
    ("marked", "wrong"),
    [
        ("Critics [slammed] the plan.", "Critics criticized"),
        ("Her critics have [blasted] the plan.", "have criticized"),
        ("The mayor [claimed] victory.", "said victory"),
        ("The mayor [insisted] on a vote.", "said on"),
        ("The mayor [boasted] about the pier.", "said about"),
        ("The plan is [disastrous].", "is."),
        ("He drove in a [reckless] way.", "in a way"),
        ("The audit painted a [bleak] picture.", "a picture"),
        ("She ended on [an uplifting] note.", "a note"),
        ("He spoke after his [successful] appeal.", "his appeal"),
        ("She defended the [much-mocked] plan.", "the plan"),
        ("There was no [serious] harm.", "no harm"),
        ("He repeated the [false] report.", "the report"),
        ("The [alleged] thief left.", "The thief"),
        ("[Only] members may vote.", "Members may"),
        ("It cost a [whopping] $4 million.", "a $4"),
        ("It drew a [tsunami of outrage].", "number of outrage"),
        ("They want to study [claims] that it leaks.", "says"),
        ("Output [soared] last year.", "risen"),
        ("They cut costs by [undermining] voters.", "by voters"),
        ("The pier shut[, and nobody cares].", "shut."),
    ],
)
def test_no_fix_breaks_the_sentence_or_changes_its_claim(marked, wrong):
    assert not [sentence for sentence in revisions(marked) if wrong in sentence]


@pytest.mark.parametrize(
    ("marked", "buttons"),
    [
        # A written entry strikes the labellers' other fixes, and their names with them.
        ("The [regime] closed the port.", {"government"}),
        ("They want to [undermine] the court.", {"weaken"}),
        # New words play the same part in the sentence.
        ("The plan was [slammed] by the mayor.", {"criticized"}),
        ("It gave a [giant] tax break.", {"large"}),
        ("The pier was [radically] expanded.", {""}),
        ("They [did not mince words].", set()),
        ("The secretary [hit back] on Monday.", set()),  # The glossary has only "respond".
        # They take what follows them.
        ("It will [plunge] the town into debt.", set()),
        ("She [dismissed] the idea.", {"rejected"}),
        # No loaded word stays behind, and no idiom is mended by the piece.
        ("It was a [reckless giveaway] to firms.", set()),
        ("It fills the [regime's coffers].", set()),
        ("He [took a cheap shot at] the mayor.", set()),
        ("[Commentators claim] the pier will shut.", set()),
        # A deletion leaves a sentence that says the same.
        ("[Perhaps surprisingly], the pier shut.", set()),
        ("It is the [cruelest] law in history.", set()),
        ("[Clearly] not, she said.", set()),
        ("[Bad] decision.", set()),
        # A capital marks a name, unless it opens the sentence.
        ("He wrote about the [Crusades] in May.", set()),
    ],
)
def test_every_button_is_one_to_press(marked, buttons):
    assert {fix.replacement for fix in text_and_fixes(marked)[1]} == buttons


@pytest.mark.parametrize(
    ("marked", "sound"),
    [
        ("He [caved to] the unions.", {"yielded to", "gave in to"}),
        ("The plan has [outraged] Velde.", {"angered"}),
        ("It is a plan that [outraged many].", {"angered many"}),
        ("Despite [attacks] from rivals, she won.", {"criticism", "criticisms"}),
        ("Critics [pounced on] the idea.", {"responded to"}),
        ("He signed the [reckless], costly order.", {""}),
        ("She signed a [disastrous] order.", {""}),
        ("It ran [an aggressive] campaign.", {""}),
        ("[Trump-hating] crowds came.", {"Anti-Trump"}),
    ],
)
def test_only_the_heads_doubt_holds_back_a_sound_fix(marked, sound):
    text, *spans = located(marked)
    trusted = ([swap._replace(sound=1.0)] for swap in swaps_at(text, *spans))
    within_reach = {f.replacement for one in trusted for f in fixes_for(Doc(text), *spans, one)}
    assert {fix.replacement for fix in fixes_at(text, *spans)} <= sound <= within_reach


def offered(*scored):
    swaps = [Swap(Span(4, 9), *one) for one in scored]
    fixes = fixes_for(Doc("The storm ended."), Span(0, 16), Span(4, 9), swaps)
    return [(fix.replacement, fix.sure) for fix in fixes]


def test_the_head_ranks_and_vetoes_and_says_which_fix_is_sure():
    scored = ("debate", 0.2, SURE), ("gale", 0.6, OFFERED - 0.01), ("dispute", 0.4, OFFERED)
    assert offered(*scored) == [("dispute", False), ("debate", True)]


def test_an_alternative_far_weaker_than_the_first_is_dropped():
    assert offered(("dispute", 0.9, 1), ("debate", 0.01, 1)) == [("dispute", True)]


@pytest.mark.parametrize("marks", ["“”", '""', "‘’"])
def test_a_quotation_is_never_changed(marks):
    words = "the mayor [slammed] our plan"
    assert revisions(f"She said {words}.")
    assert revisions(f"She said {marks[0]}{words}.{marks[1]}") == []


AROUND = ["a", "An", "the", "Mayor", "plan", "order", "was", "has", "to", "that", "and", "not"]
AROUND += ["Velde’s", "12", ",", "(", ")", "—", "“", "”", '"', "😀", "İ", "\u200b", "*", ".", ":"]
COMMON = ["slammed", "claimed", "cruel", "utterly", "of course", "regime", "a massive", ", sadly"]
sides = st.lists(
    st.tuples(st.sampled_from(AROUND), st.sampled_from([" ", " ", " ", "\n", ""])), max_size=6
).map(lambda parts: "".join(piece + gap for piece, gap in parts))
phrases = st.one_of(
    st.sampled_from(COMMON), st.sampled_from([phrase for phrase, _ in written_entries()])
)


def content(text):
    return [word for word in re.findall(r"\w+", text.lower()) if word not in ("a", "an", "and")]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    sides,
    phrases,
    st.sampled_from([str, str, str.capitalize, str.upper]),
    sides,
)
def test_every_fix_keeps_the_contract(before, words, case, after):
    text = f"{LEAD}{before} {case(words)} {after}"
    start = len(LEAD) + len(before) + 1
    phrase, sentence = Span(start, start + len(words)), Span(len(LEAD), len(text))
    quotations = Doc(text).quotations
    fixes = fixes_at(text + "\n\nNext.", sentence, phrase)
    revised = [text[: fix.start] + fix.inserted + text[fix.end :] for fix in fixes]
    assert len({text, *revised}) == len(fixes) + 1 <= 4
    assert len({fix.replacement.lower() for fix in fixes}) == len(fixes)
    for fix, new in zip(fixes, revised, strict=True):
        assert sentence.start <= fix.start <= phrase.start < phrase.end <= fix.end <= sentence.end
        assert not any(span.overlaps(Span(fix.start, fix.end)) for span in quotations)
        # An idiom may take in a word before the finding or two after it, but nothing further away.
        head, tail, now = content(text[:start])[:-1], content(text[phrase.end :])[2:], content(new)
        assert now[: len(head)] == head
        assert now[len(now) - len(tail) :] == tail
        assert " ".join(content(fix.replacement)) in " ".join(content(fix.inserted))
