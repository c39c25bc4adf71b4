"""What no bundled fix may do, whatever a model or a pack thinks of it."""

from biascore.fixes.grammar import neighbours
from biascore.text.doc import Doc
from biascore.text.spans import Span
from biascore.text.tokens import tokenize
from biascore.text.word_lists import word_lists

_NEGATION_REACH = 3  # tokens


def allows(doc: Doc, sentence: Span, span: Span, replacement: str) -> bool:
    """Whether the edit leaves every figure, negation, hedge and confession as it was."""
    lists = word_lists("fixes/guards")
    old = [token.norm for token in doc.tokens_in(span)]
    new = [token.norm for token in tokenize(replacement)]
    before, after = ([token.norm for token in side] for side in neighbours(doc, sentence, span))
    gone = set(old) - set(new)
    if figures(old) != figures(new) or any(map(negates, gone)):
        return False
    if gone & (lists["hedges"] | lists["confessions"]):
        return False
    if gone & lists["admissions"]:
        deed = next((word for word in after if word != "to"), "").endswith("ing")
        if deed or not lists["wrongdoing"].isdisjoint(before + after):
            return False
    # "A staggering $5 million" has its article only for the adjective's sake.
    article = (new if old[0] in ("a", "an") else before)[:1]
    if article in (["a"], ["an"]) and figures(after[:1]) and "-" not in after[0]:
        return False
    if not new and before[:1] and before[0] in lists["hedges"] and after[:1] == [","]:
        return False  # "Perhaps surprisingly," would leave its hedge on the whole sentence.
    if set(new) <= set(old):  # Without its adjective, "no serious harm" is another claim.
        if gone & lists["limiters"] and not figures(after[:1]):
            return False  # "Only 12 came" hints, but "only members came" states.
        if not lists["frames"].isdisjoint(after[:1]) and gone <= {"a", "an", old[-1]}:
            return False
        negated = any(map(negates, before[:_NEGATION_REACH] + after[:1]))
        return not negated and not any(word.startswith(tuple(lists["facts"])) for word in gone)
    return True


def negates(word: str) -> bool:
    return word in word_lists("fixes/guards")["negations"] or word.endswith("n't")


def figures(words: list[str]) -> list[str]:
    parts = (part for word in words for part in word.split("-"))
    spelt = word_lists("fixes/guards")["figures"]
    return [part for part in parts if part in spelt or any(map(str.isdigit, part))]
