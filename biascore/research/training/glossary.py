"""From labelled fixes and written entries to the glossary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from biascore.fixes.inflection import NOUN_FORMS, VERB_FORMS, forms
from biascore.models.glossary import LONGEST_PHRASE, NO_SWAP, Entry, Glossary
from biascore.research.data.findings import LABELS
from biascore.text.spans import Span
from biascore.text.tokens import normal, tokenize

_SPECIAL = {"DELETE": "", "NONE": NO_SWAP}


def key_of(phrase: str) -> str:
    return " ".join(token.norm for token in tokenize(phrase))


def written_entries() -> Iterator[tuple[str, list[str]]]:
    for line in (LABELS / "glossary.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            phrase, fixes = line.split("|")
            yield key_of(phrase), [_SPECIAL.get(fix, fix) for fix in fixes.split(";")]


def build_glossary(
    labelled: Iterable[tuple[str, str]], judged: Iterable[tuple[str, str, bool]] = ()
) -> Glossary:
    """`labelled` has a phrase and its fix for each label, and `judged` whether a fix was sound."""
    found: dict[tuple[str, str], Entry] = defaultdict(lambda: Entry(""))
    for phrase, fix in labelled:
        if fix != fix.lower():
            continue  # A labeller who brought in a name took it from that one article.
        swap = key_of(phrase), normal(fix)
        for pair in {swap, *_inflected(*swap)}:
            _, same, other, *_ = found[pair]
            found[pair] = Entry("", same + (pair == swap), other + (pair != swap))
    written = dict(written_entries())
    for phrase, fixes in written.items():
        for place, fix in enumerate(fixes, 1):
            # What can be deleted is an adjective, so "seasoned" says nothing of "season".
            others = [] if "" in fixes else _inflected(phrase, fix)
            for pair in ((phrase, fix), *(pair for pair in others if pair[0] not in written)):
                found[pair] = found[pair]._replace(written=min(found[pair].written or 3, place))
    # A written entry is the whole list for its phrase, so the labels only put it in order.
    listed = {phrase for (phrase, _), entry in found.items() if entry.written}
    verdicts = Counter((key_of(phrase), fix, sound) for phrase, fix, sound in judged)
    rows = (
        (phrase, fix, *entry[1:4], verdicts[phrase, fix, True], verdicts[phrase, fix, False])
        for (phrase, fix), entry in found.items()
        if max(len(phrase.split()), len(fix.split())) <= LONGEST_PHRASE
        and key_of(fix) != phrase
        and (entry.written or fix == NO_SWAP or phrase not in (listed if fix else written))
    )
    return Glossary(sorted("\t".join(map(str, row)) for row in rows))


@cache
def _inflected(phrase: str, replacement: str) -> list[tuple[str, str]]:
    """The same swap in each tense and number."""
    if not replacement or len(phrase.split()) > LONGEST_PHRASE:
        return []
    if replacement == NO_SWAP:
        return [(form, NO_SWAP) for form in dict.fromkeys(forms(phrase).values())]
    old, new = forms(phrase), forms(replacement)
    pairs = []
    if "-" in replacement.split()[0]:  # "Well-known" has no past tense.
        new = {name: form for name, form in new.items() if name in NOUN_FORMS}
    for names in (NOUN_FORMS, VERB_FORMS):
        # A word in -ing is too often an adjective to stand for its verb: "damning" is no "damn".
        given = (name for name in names if name != "gerund")
        if any((old.get(name), new.get(name)) == (phrase, replacement) for name in given):
            pairs += [(old[name], new[name]) for name in names]
    for side, each in enumerate((old, new)):  # "Cops" are police, but a cop is not.
        if each.get("singular", "") == each.get("plural"):
            pairs = [pair for pair in pairs if pair[side] != each["plural"]]
    return [pair for pair in pairs if not pair[1].startswith(("doing not", "done not"))]


def revised_words(text: str, span: Span, replacement: str) -> list[str]:
    """The sentence after an edit, apart from what a repair of a/an, capitals or commas changes."""
    words = re.findall(r"\w+", f"{text[: span.start]} {replacement} {text[span.end :]}".lower())
    return ["a" if word == "an" else word for word in words]
