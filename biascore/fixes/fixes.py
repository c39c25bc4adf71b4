"""The fixes for one phrase, best first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from biascore.fixes.context import Context
from biascore.fixes.deleting import may_delete, role_of
from biascore.fixes.glossary import GLOSSARY_FILE, Candidate, candidates, leaves_a_loaded_word
from biascore.fixes.grammar import edit_for
from biascore.fixes.ranker import FORMAT, RANKER_FILE, Ranker, features
from biascore.fixes.swapping import may_swap
from biascore.fixes.tables import FOLDER, SortedTable
from biascore.fixes.usage import USAGE_FILE
from biascore.fixes.words import tokens_of
from biascore.report import Fix
from biascore.storage import read_json, write_json
from biascore.text.doc import Doc
from biascore.text.spans import Span, index_at

_doc = lru_cache(1)(Doc)
MOST_FIXES = 3
# The thresholds are low because a labeller picks only one of several sound fixes.
THRESHOLD, ESTABLISHED_THRESHOLD = 0.03, 0.002
DELETION_THRESHOLD = 0.35  # This is for a deletion that nothing else supports.
WEAKEST_SHARE = 0.05  # An alternative needs this share of the first fix's probability.
LONGEST_FINDING = 12  # A longer run of words is a clause, which the writer must recast.


@dataclass(frozen=True)
class Fixer:
    glossary: SortedTable
    usage: SortedTable
    ranker: Ranker

    @classmethod
    def read(cls, folder: Path) -> "Fixer":
        ranker = read_json(folder / RANKER_FILE, Ranker, newest=FORMAT)
        glossary, usage = (SortedTable.read(folder / name) for name in (GLOSSARY_FILE, USAGE_FILE))
        return cls(glossary, usage, ranker)

    def write(self, folder: Path) -> None:
        self.glossary.write(folder / GLOSSARY_FILE)
        self.usage.write(folder / USAGE_FILE)
        write_json(folder / RANKER_FILE, self.ranker)

    def fixes(
        self, text: str, sentence: Span, phrase: Span, reason: str, quotations: Sequence[Span]
    ) -> tuple[Fix, ...]:
        context = Context.of(text, sentence, phrase)
        quoted = index_at(quotations, phrase) is not None
        if quoted or not 0 < len(context.words) <= LONGEST_FINDING:
            return ()
        scored = [
            (self.ranker.probability(features(candidate, reason, self.usage)), candidate)
            for candidate in candidates(self.glossary, context)
        ]
        fixes: dict[str, Fix] = {}
        floor = 0.0
        for probability, candidate in sorted(scored, key=lambda pair: -pair[0]):
            if (
                probability >= max(floor, self._threshold(candidate, reason))
                and not leaves_a_loaded_word(self.glossary, context, candidate)
                and (fix := _fix(text, sentence, phrase, candidate, quotations))
            ):
                fixes.setdefault(" ".join(tokens_of(fix.replacement)), fix)
                floor = floor or probability * WEAKEST_SHARE
        return tuple(fixes.values())[:MOST_FIXES]

    def _threshold(self, candidate: Candidate, reason: str) -> float:
        """The probability that a candidate needs, which is infinite if a rule forbids it."""
        context, entry = candidate.context, candidate.entry
        same = candidate.left == candidate.right == 0
        if reason == "sourcing" and not same:
            return math.inf  # What is missing is a source, which no neighbouring edit supplies.
        usual = ESTABLISHED_THRESHOLD if entry.is_established else THRESHOLD
        if not entry.replacement:
            role, known = role_of(context), entry.is_established
            if not may_delete(context) or not (known or role):
                return math.inf
            # An unknown word of a label may be what tells the reader which thing is meant.
            guessable = role != "aside" and reason not in ("label", "stereotype")
            return usual if role and (known or guessable) else DELETION_THRESHOLD
        # A labeller's swap may have suited only its sentence. It is trusted for the very same
        # finding, and for a single word only if it was made twice.
        idiom = entry.labelled and len(context.words) > 1
        trusted = entry.written or (same and (entry.is_established or idiom))
        return usual if trusted and may_swap(candidate, self.usage) else math.inf


def _fix(
    text: str, sentence: Span, phrase: Span, candidate: Candidate, quotations: Sequence[Span]
) -> Fix | None:
    """The words of the finding that the candidate leaves alone are part of the replacement."""
    span = candidate.context.span
    fix = edit_for(_doc(text), sentence, span, candidate.entry.replacement)
    if fix is None:
        return None
    kept = text[phrase.start : span.start] + fix.replacement + text[span.end : phrase.end]
    # A neighbour that the candidate takes in and puts back is no part of it.
    kept = kept.removeprefix(text[span.start : phrase.start])
    kept = kept.removesuffix(text[phrase.end : span.end])
    start, end = min(fix.start, phrase.start), max(fix.end, phrase.end)
    inserted = text[start : fix.start] + fix.inserted + text[fix.end : end]
    if (start, end) == phrase and span != phrase:
        kept = inserted  # The repairs fell inside the finding, as to its own "a".
    kept = " ".join(kept.strip(", ").split())
    # To the writer, turning "an aggressive" into "a" is a deletion.
    return Fix("" if kept.lower() in ("a", "an") else kept, start, end, inserted)


@cache
def bundled() -> Fixer:
    return Fixer.read(FOLDER)


def fixes_for(
    text: str, sentence: Span, phrase: Span, reason: str, quotations: Sequence[Span]
) -> tuple[Fix, ...]:
    """Offsets count from the start of `text`. No fix reaches into a quotation."""
    return bundled().fixes(text, sentence, phrase, reason, quotations)
