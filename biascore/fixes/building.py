"""From labelled edits and written entries to the rows of the glossary."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from biascore.errors import InputError
from biascore.fixes.context import Context
from biascore.fixes.glossary import LONGEST_PHRASE, NO_SWAP
from biascore.fixes.inflection import NOUN_FORMS, VERB_FORMS, forms
from biascore.fixes.tables import FOLDER, SortedTable
from biascore.fixes.words import plain, tokens_of
from biascore.report.reasons import REASONS

WRITTEN = FOLDER / "written.txt"
_SPECIAL = {"DELETE": "", "NONE": NO_SWAP}


class Example(NamedTuple):
    """One labelled phrase, outside any quotation."""

    context: Context
    reason: str
    replacement: str
    group: str  # Examples of one group, such as an article, are held out together.


class Written(NamedTuple):
    phrase: str
    reason: str
    replacements: list[str]


def read_written(path: Path = WRITTEN) -> list[Written]:
    found = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        cells = [cell.strip() for cell in line.split("|")]
        fixes = [fix.strip() for fix in cells[-1].split(";")]
        if len(cells) != 3 or cells[1] not in REASONS or not cells[0] or not all(fixes):
            raise InputError(
                f"Line {number} of {path} is not phrase|reason|fix;fix. Mend it, using one of "
                f"these reasons: {', '.join(REASONS)}."
            )
        phrase = " ".join(tokens_of(cells[0]))
        found.append(Written(phrase, cells[1], [_SPECIAL.get(fix, fix) for fix in fixes]))
    return found


@dataclass
class _Evidence:
    labelled: int = 0
    inferred: int = 0
    written: int = 0
    reasons: set[str] = field(default_factory=set)


def glossary_table(examples: Iterable[Example], written: Sequence[Written]) -> SortedTable:
    found: dict[tuple[str, str], _Evidence] = defaultdict(_Evidence)
    for context, reason, replacement, _ in examples:
        if replacement != replacement.lower():
            continue  # A labeller who brought in a name took it from that one article.
        swap = (context.phrase, plain(replacement))
        for pair in dict.fromkeys((swap, *_inflected(*swap))):
            found[pair].labelled += pair == swap
            found[pair].inferred += pair != swap
            found[pair].reasons.add(reason)
    own = {entry.phrase for entry in written}
    for phrase, reason, replacements in written:
        for place, replacement in enumerate(replacements, 1):
            # What can be deleted is an adjective, so "seasoned" says nothing of "season".
            others = () if "" in replacements else _inflected(phrase, replacement)
            for pair in ((phrase, replacement), *others):
                if pair[0] == phrase or pair[0] not in own:
                    found[pair].written = min(found[pair].written or place, place, 3)
                    found[pair].reasons.add(reason)
    # A written entry is the whole list for its phrase, so the labels only put it in order.
    listed = {phrase for (phrase, _), evidence in found.items() if evidence.written}
    return SortedTable.of(
        (*pair, e.labelled, e.inferred, e.written, " ".join(sorted(e.reasons)))
        for pair, e in found.items()
        if max(len(side.split()) for side in pair) <= LONGEST_PHRASE
        and tokens_of(pair[1]) != pair[0].split()
        and (e.written or pair[1] == NO_SWAP or pair[0] not in (listed if pair[1] else own))
    )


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
