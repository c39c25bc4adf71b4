"""What has taken each phrase's place, and the candidates that this gives for one finding."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from biascore.fixes.context import Context
from biascore.fixes.deleting import states_a_fact
from biascore.fixes.tables import SortedTable
from biascore.fixes.words import DETERMINERS, NOUN, VERB, can_be

GLOSSARY_FILE = "glossary.tsv.gz"
NO_SWAP = "-"
LONGEST_PHRASE = 5  # Only single words and short phrases are kept.


class Entry(NamedTuple):
    """The evidence for one replacement. A row of the glossary is a phrase and then these."""

    replacement: str  # It is empty for a deletion, and `NO_SWAP` where none would do.
    labelled: int = 0  # This many labels made this very swap.
    inferred: int = 0  # This many made it in another tense or number.
    written: int = 0  # This is its place in a written entry, from 1, or else 0.
    reasons: str = ""

    @property
    def is_established(self) -> bool:
        return bool(self.written) or self.labelled + self.inferred / 2 >= 2


class Candidate(NamedTuple):
    context: Context  # Its phrase is what the entry replaces.
    entry: Entry
    rivals: list[Entry]  # These are all the entries of that phrase.
    left: int  # This many words were added to each side of the finding, or taken if negative.
    right: int


def entries(glossary: SortedTable, phrase: str) -> list[Entry]:
    return [
        Entry(replacement, int(labelled), int(inferred), int(written), reasons)
        for replacement, labelled, inferred, written, reasons in glossary.rows(phrase)
    ]


def candidates(glossary: SortedTable, context: Context) -> Iterator[Candidate]:
    """Entries for the finding, for it with a word or two beside it, and for a part of it."""
    size, article = len(context.words), int(context.words[0].kind in DETERMINERS)
    # A part leaves out only one word and an article. A smaller one is mostly a piece of an idiom.
    parts = [(-1, 0), (0, -1), (-1 - article, 0), (-article, -1)]
    listed = any(entry.written for entry in entries(glossary, context.phrase))
    parts = [(left, right) for left, right in parts if size + left + right > 0 and not listed]
    for left, right in dict.fromkeys([(0, 0), (1, 0), (0, 1), (0, 2), *parts]):
        place = context.moved(left, right) if left or right else context
        found = entries(glossary, place.phrase)
        offered = [entry for entry in found if entry.replacement != NO_SWAP]
        opens = right <= 0 and (not left or (left == -1 and context.words[0].kind in DETERMINERS))
        if opens and all(entry.replacement and not entry.written for entry in found):
            offered.append(Entry(""))  # Even an unknown phrase may go, or its opening words.
        yield from (Candidate(place, entry, found, left, right) for entry in offered)
        # In "reckless giveaway" or "regime's coffers", one edit has to mend both words.
        openings = _openings(glossary, context) if (left, right) == (-1, 0) else ()
        for opening, entry in product(openings, (e for e in offered if e.replacement)):
            both = entry._replace(replacement=f"{opening} {entry.replacement}".strip())
            yield Candidate(context, both, found, left, right)


def _openings(glossary: SortedTable, context: Context) -> list[str]:
    """What a loaded first word can become, unless it is a verb that governs the rest."""
    first = context.words[0]
    swaps = [e for e in entries(glossary, first.text) if e.written and e.replacement != NO_SWAP]
    leads = not can_be(first.kind, VERB + NOUN)
    return [e.replacement for e in swaps if not e.replacement or (leads and e.written == 1)]


def leaves_a_loaded_word(glossary: SortedTable, finding: Context, candidate: Candidate) -> bool:
    """Whether the finding would keep a word that has a written entry, and is not a fact."""
    kept = (word.text for word in finding.words if word not in candidate.context.words)
    return any(e.written for x in kept if not states_a_fact(x) for e in entries(glossary, x))
