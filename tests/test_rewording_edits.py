import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore.explain.rewording import edits, guards
from biascore.explain.rewording.ranker import read_model
from biascore.explain.rewording.tagging import tag


@pytest.fixture(scope="module")
def dictionary():
    return read_model().dictionary


def marked(sentence):
    """The sentence without its brackets, its tokens, and the first and last bracketed index."""
    start, end = sentence.index("["), sentence.index("]") - 1
    text = sentence.replace("[", "").replace("]", "")
    tokens = tag(text)
    inside = [index for index, token in enumerate(tokens) if start <= token.start < end]
    return text, tokens, inside[0], inside[-1]


def dropped(sentence, dictionary):
    text, tokens, first, last = marked(sentence)
    if not (guards.may_touch(tokens, first) and guards.may_touch(tokens, last)):
        return None
    reach = guards.droppable(tokens, first, last, dictionary)
    edit = reach and edits.drop(text, tokens, *reach)
    return edit and edit.apply(text)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She signed an [outrageous] bill.", "She signed a bill."),
        ("She signed a [reckless] order.", "She signed an order."),
        ("A [reckless] order closed the pier.", "An order closed the pier."),
        ("She signed a [reckless] 80-page order.", "She signed an 80-page order."),
        ("[Shockingly], the pier closed.", "The pier closed."),
        ("[Reckless] spending closed the pier.", "Spending closed the pier."),
        ("He signed the [cruel], costly order.", "He signed the costly order."),
        ("He signed the costly, [cruel] order.", "He signed the costly order."),
        ("He signed a [cruel] and expensive order.", "He signed an expensive order."),
        ("He signed the costly and [cruel] order.", "He signed the costly order."),
        ("He signed the [utterly absurd] order.", "He signed the order."),
        ("He [shamelessly] signed the order.", "He signed the order."),
        ("He replied [arrogantly].", "He replied."),
        ("He signed the [cruel]\norder.", "He signed the\norder."),
        ("He signed a\n[cruel] order.", "He signed an\norder."),
    ],
)
def test_a_drop_repairs_its_surroundings(sentence, expected, dictionary):
    assert dropped(sentence, dictionary) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "The [thugs] closed the pier.",
        "The mayor [slammed] the order.",
        "The order is [outrageous].",
        "The order is a [terrible] plan.",
        "He spent it in a [reckless] way.",
        "He signed a very [cruel] order.",
        "He signed the most [cruel] order.",
        "A [furious] Ana Velde left the hall.",
        "They met at the [Grand] Hotel.",
        "[Great] Harlow voted on Monday.",
        "The storm did no [serious] damage.",
        "The plan wasn’t [entirely] popular.",
        "The [alleged] fraud cost the town dearly.",
        "He [falsely] described the order.",
        "The [federal] order closed the pier.",
        "He made a [racially] charged remark.",
        "The town reported [feeble] growth.",
        "She held up a [bloodied] shirt.",
        "They turned the debate into a [feisty] contest.",
        "[Corrupt] judges must resign.",
        "He behaved [disgracefully] at the hearing.",
        "He signed a [ten-year] order.",
        "He signed a [reckless] FEMA order.",
        "See example.org/[cruel] orders.",
    ],
)
def test_a_word_that_the_sentence_needs_is_not_dropped(sentence, dictionary):
    assert dropped(sentence, dictionary) is None


@pytest.mark.parametrize(
    ("sentence", "word", "expected"),
    [
        ("It drew a [furious] reply.", "angry", "It drew an angry reply."),
        ("An [enormous] crowd came.", "large", "A large crowd came."),
        ("[Enormous] crowds came.", "large", "Large crowds came."),
        ("It drew a *[furious]* reply.", "angry", "It drew an *angry* reply."),
    ],
)
def test_a_replacement_repairs_article_and_capital(sentence, word, expected):
    text, tokens, index, _ = marked(sentence)
    assert edits.replace(text, tokens, index, word).apply(text) == expected


@pytest.mark.parametrize(
    ("article", "words"),
    [
        ("a", "union unanimous European one-time useful U.S. house 110 1,100 TV Ukrainian"),
        ("an", "hour honest unimportant uninformed umbrella onerous 11 18,000 8th EU upset"),
        (None, "FBI NATO $8 herb"),
    ],
)
def test_articles_follow_the_sound(article, words):
    assert {word: edits.article_for(word) for word in words.split()} == dict.fromkeys(
        words.split(), article
    )


PIECES = ["a", "An", "the", "cruel", "Absurd", "utterly", "order", "signed", ",", "and", "not"]
PIECES += ["Velde’s", "12", "(", ")", "—", "“", "😀", "e\u0301", "\u200b", "x" * 40, "."]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", "\n", ""]))))
def test_a_drop_takes_out_only_its_own_word(dictionary, parts):
    text = "".join(piece + gap for piece, gap in parts)
    tokens = tag(text)

    def content(some):
        return [t.lower for t in some if t.is_word and t.lower not in ("a", "an", "and")]

    assert all(text[token.start : token.end] == token.text for token in tokens)
    for index in range(len(tokens)):
        reach = guards.may_touch(tokens, index) and guards.droppable(
            tokens, index, index, dictionary
        )
        if reach and (edit := edits.drop(text, tokens, *reach)):
            assert content(tag(edit.apply(text))) == content(tokens[:index] + tokens[index + 1 :])
