import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore.fixes import fixes_for
from biascore.fixes.building import read_written
from biascore.fixes.fixes import Fixer
from biascore.fixes.ranker import FORMAT, Ranker
from biascore.fixes.tables import SortedTable
from biascore.report.reasons import REASONS
from biascore.text.quotations import find_quotations
from biascore.text.spans import Span

LEAD = "It rained on a\n\n"  # Offsets count from the start of the text, not of the sentence.


def text_and_fixes(marked, reason):
    text = LEAD + marked.replace("[", "").replace("]", "")
    phrase = Span(len(LEAD) + marked.index("["), len(LEAD) + marked.index("]") - 1)
    return text, fixes_for(text, Span(len(LEAD), len(text)), phrase, reason, find_quotations(text))


def revisions(marked, reason):
    text, fixes = text_and_fixes(marked, reason)
    return [(text[: f.start] + f.inserted + text[f.end :]).removeprefix(LEAD) for f in fixes]


@pytest.mark.parametrize(
    ("marked", "reason", "words"),
    [
        ("The mayor [claimed] the levy was lawful.", "attribution", "said"),
        ("The mayor [claims] that the levy is lawful.", "attribution", "says"),
        ("They [claim] that the levy is lawful.", "attribution", "say"),
        ("She left, [claiming] that the levy was lawful.", "attribution", "saying"),
        ("The mayor [slammed] the council.", "attribution", "criticized"),
        ("The mayor [slams] the council.", "attribution", "criticizes"),
        ("The mayor will [slam] the council.", "attribution", "criticize"),
        ("The mayor is [slamming] the council.", "attribution", "criticizing"),
        ("The plan was [slammed] by the mayor.", "attribution", "criticized"),
        ("The mayor [whined] that the vote was unfair.", "attribution", "said"),
        ("“It is late,” she [insisted].", "attribution", "said"),
        ("The mayor hired her [cronies].", "label", "associates"),
        ("The [regime] closed the port.", "label", "government"),
        ("Both [regimes] closed their ports.", "label", "governments"),
        ("[Cronies] of the mayor were hired.", "label", "Associates"),
        ("Mayor [Slams] Harbor Parking Plan", "attribution", "Criticizes"),
        ("MAYOR [SLAMS] HARBOR PLAN", "attribution", "CRITICIZES"),
    ],
)
def test_the_first_swap_keeps_tense_number_and_capitals(marked, reason, words):
    assert revisions(marked, reason)[0] == re.sub(r"\[.*]", words, marked)


def test_a_swap_repairs_the_article():
    assert revisions("He hired a [crony].", "label")[0] == "He hired an associate."


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("She signed an [outrageous] tax bill.", "She signed a tax bill."),
        ("She signed a [disastrous] order.", "She signed an order."),
        ("[Unfortunately], the pier closed.", "The pier closed."),
        ("The pier, [unfortunately], stayed shut.", "The pier stayed shut."),
        ("He signed the [reckless], costly order.", "He signed the costly order."),
        ("He [shamelessly] signed the order.", "He signed the order."),
    ],
)
def test_a_deletion_comes_with_its_repairs(marked, expected):
    assert revisions(marked, "judgement")[0] == expected


@pytest.mark.parametrize(
    "marked",
    ["Tenants [whined] about the rent.", "“It is unfair,” he [whined].", "He [whined] on Monday."],
)
def test_whined_gets_a_fix(marked):
    found = revisions(marked, "attribution")
    assert found
    assert not any("whin" in sentence or "said about" in sentence for sentence in found)


@pytest.mark.parametrize(
    ("marked", "reason", "wrong"),
    [
        ("Critics [slammed] the plan.", "attribution", "Critics criticized"),
        ("Her critics have [blasted] the plan.", "attribution", "have criticized"),
        ("The mayor [claimed] victory.", "attribution", "said victory"),
        ("The mayor [insisted] on a vote.", "attribution", "said on"),
        ("The mayor [boasted] about the pier.", "attribution", "said about"),
        ("The plan is [disastrous].", "judgement", "is."),
        ("He drove in a [reckless] way.", "judgement", "in a way"),
        ("There was no [serious] harm.", "judgement", "no harm"),
        ("He repeated the [false] report.", "judgement", "the report"),
        ("The [alleged] thief left.", "insinuation", "The thief"),
        ("[Only] members may vote.", "insinuation", "Members may"),
        ("It cost a [whopping] $4 million.", "drama", "a $4"),
        ("It drew a [tsunami of outrage].", "drama", "number of outrage"),
        ("They want to study [claims] that it leaks.", "attribution", "says"),
        ("Output [soared] last year.", "drama", "risen"),
        ("They cut costs by [undermining] voters.", "judgement", "by voters"),
        ("The pier shut[, and nobody cares].", "judgement", "shut."),
    ],
)
def test_no_fix_breaks_the_sentence_or_changes_its_claim(marked, reason, wrong):
    assert not [sentence for sentence in revisions(marked, reason) if wrong in sentence]


@pytest.mark.parametrize(
    ("marked", "reason", "buttons"),
    [
        # A written entry strikes the labellers' other fixes, and their names with them.
        ("The [regime] closed the port.", "label", {"government", "administration"}),
        ("They want to [undermine] the court.", "judgement", {"weaken"}),
        ("He [caved to] the unions.", "judgement", {"yielded to", "gave in to"}),
        # New words play the same part in the sentence.
        ("The plan has [outraged] Velde.", "drama", {"angered"}),
        ("It is a plan that [outraged many].", "drama", {"angered many"}),
        ("Despite [attacks] from rivals, she won.", "drama", {"criticism", "criticisms"}),
        ("It gave a [giant] tax break.", "drama", {"", "large"}),
        ("The secretary [hit back] on Monday.", "attribution", {"responded"}),
        ("The pier was [radically] expanded.", "drama", {"", "substantially"}),
        ("They [did not mince words].", "judgement", set()),
        # They take what follows them.
        ("It will [plunge] the town into debt.", "drama", set()),
        ("She [dismissed] the idea.", "attribution", {"rejected", "played down"}),
        ("Critics [pounced on] the idea.", "insinuation", {"responded to"}),
        # No loaded word stays behind, and no idiom is mended by the piece.
        ("It was a [reckless giveaway] to firms.", "judgement", {"benefit"}),
        ("It fills the [regime's coffers].", "label", {"government's funds"}),
        ("He [took a cheap shot at] the mayor.", "judgement", set()),
        ("[Commentators claim] the pier will shut.", "sourcing", set()),
        # A deletion is shown as one, and leaves a sentence.
        ("It ran [an aggressive] campaign.", "judgement", {""}),
        ("[Perhaps surprisingly], the pier shut.", "judgement", {""}),
        ("It is the [cruelest] law in history.", "judgement", set()),
        ("[Clearly] not, she said.", "insinuation", set()),
        ("[Bad] decision.", "judgement", set()),
        # A capital marks a name, unless it opens the sentence.
        ("He wrote about the [Crusades] in May.", "drama", set()),
        ("[Trump-hating] crowds came.", "label", {"Anti-Trump"}),
    ],
)
def test_every_button_is_one_to_press(marked, reason, buttons):
    assert {fix.replacement for fix in text_and_fixes(marked, reason)[1]} == buttons


def offered(rows, marked, weights=None):
    """The replacements that a glossary of these rows gives."""
    fixer = Fixer(SortedTable.of(rows), SortedTable([]), Ranker(FORMAT, weights or {}))
    text, phrase = re.sub(r"[][]", "", marked), Span(marked.index("["), marked.index("]") - 1)
    return [fix.replacement for fix in fixer.fixes(text, Span(0, len(text)), phrase, "drama", ())]


def test_one_labellers_swap_is_trusted_only_for_the_same_phrase_of_several_words():
    once = [("storm", "dispute", 1, 0, 0, "drama"), ("war dance", "display", 1, 0, 0, "drama")]
    assert offered(once, "The [war dance] ended.") == ["display"]
    assert offered(once, "The [storm] ended.") == []
    assert offered(once, "The [union war dance] ended.") == []
    assert offered([("storm", "dispute", 2, 0, 0, "drama")], "The [storm] ended.") == ["dispute"]


@pytest.mark.parametrize(("weight", "expected"), [(-2, ["dispute", "debate"]), (-5, ["dispute"])])
def test_an_alternative_far_weaker_than_the_first_is_dropped(weight, expected):
    rows = [("storm", new, 0, 0, 1, "drama") for new in ("dispute", "debate")]
    assert offered(rows, "The [storm] ended.", {"swap to debate": weight}) == expected


def test_a_word_that_would_echo_gives_way_to_another():
    assert revisions("Critics [slammed] the plan.", "attribution")


@pytest.mark.parametrize("marks", ["“”", '""', "‘’"])
def test_a_quotation_is_never_changed(marks):
    words = "the mayor [slammed] our plan"
    assert revisions(f"She said {words}.", "attribution")
    assert revisions(f"She said {marks[0]}{words}.{marks[1]}", "attribution") == []


def test_fixes_load_no_heavy_library():
    script = (
        "import sys; from biascore.fixes import fixes_for;"
        "from biascore.text.spans import Span;"
        "assert fixes_for('It slammed them.', Span(0, 16), Span(3, 10), 'attribution', ());"
        "print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    heavy = {"torch", "sklearn", "pandas", "spacy", "lemminflect", "scipy"}
    assert heavy.isdisjoint(run.stdout.split())


AROUND = ["a", "An", "the", "Mayor", "plan", "order", "was", "has", "to", "that", "and", "not"]
AROUND += ["Velde’s", "12", ",", "(", ")", "—", "“", "”", '"', "😀", "İ", "\u200b", "*", ".", ":"]
COMMON = ["slammed", "claimed", "cruel", "utterly", "of course", "regime", "a massive", ", sadly"]
sides = st.lists(
    st.tuples(st.sampled_from(AROUND), st.sampled_from([" ", " ", " ", "\n", ""])), max_size=6
).map(lambda parts: "".join(piece + gap for piece, gap in parts))
phrases = st.one_of(
    st.sampled_from(COMMON), st.sampled_from([entry.phrase for entry in read_written()])
)


def content(text):
    return [word for word in re.findall(r"\w+", text.lower()) if word not in ("a", "an", "and")]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    sides,
    phrases,
    st.sampled_from([str, str, str.capitalize, str.upper]),
    sides,
    st.sampled_from(list(REASONS)),
)
def test_every_fix_keeps_the_contract(before, words, case, after, reason):
    text = f"{LEAD}{before} {case(words)} {after}"
    start = len(LEAD) + len(before) + 1
    phrase, sentence = Span(start, start + len(words)), Span(len(LEAD), len(text))
    quotations = find_quotations(text)
    fixes = fixes_for(text + "\n\nNext.", sentence, phrase, reason, quotations)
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
