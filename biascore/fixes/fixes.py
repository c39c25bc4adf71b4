"""From the swaps that the model has scored to the fixes that are offered, best first."""

from collections.abc import Iterable
from dataclasses import replace

from biascore.fixes.grammar import edit_for, is_headline, neighbours
from biascore.fixes.guards import allows
from biascore.models.reading import Swap
from biascore.report import Fix
from biascore.text.doc import Doc
from biascore.text.spans import Span

MOST_FIXES = 3
OFFERED, SURE = 0.93, 0.97  # the chance of being sound that a button needs, and a tracked change
_WEAKEST_SHARE = 0.1  # An alternative needs this share of the first fix's chance of being chosen.
_STEM, _ECHO_REACH = 5, 6  # Words that share so many first letters, so near, sound like a slip.


def fixes_for(doc: Doc, sentence: Span, finding: Span, swaps: Iterable[Swap]) -> tuple[Fix, ...]:
    """The swaps' offsets count from the start of the sentence."""
    fixes: dict[str, Fix] = {}
    floor = 0.0
    for swap in sorted(swaps, key=lambda swap: -swap.chosen):
        span, words = swap.span.shifted(sentence.start), swap.replacement
        if (
            swap.sound >= OFFERED
            and swap.chosen >= floor
            and allows(doc, sentence, span, words)
            and not _touches_a_name(doc, sentence, span, words)
            and not _echoes(doc, sentence, span, words)
            and (edit := edit_for(doc, sentence, span, words))
        ):
            fix = replace(_for_finding(doc.text, finding, span, edit), sure=swap.sound >= SURE)
            if doc.is_writers(Span(fix.start, fix.end)):
                fixes.setdefault(fix.replacement.lower(), fix)
                floor = floor or swap.chosen * _WEAKEST_SHARE
    return tuple(fixes.values())[:MOST_FIXES]


def _touches_a_name(doc: Doc, sentence: Span, span: Span, replacement: str) -> bool:
    """The model ignores capitals, and cannot tell "Storm Ida" from a storm."""
    opening = next(token for token in doc.tokens_in(sentence) if token.is_word)
    lost = (t for t in doc.tokens_in(span) if t != opening and t.text not in replacement)
    return any(token.text[0].isupper() for token in lost) and not is_headline(doc[sentence])


def _echoes(doc: Doc, sentence: Span, span: Span, replacement: str) -> bool:
    """Whether the edit would give something like "Critics criticized"."""
    sides = neighbours(doc, sentence, span)
    near = {token.norm[:_STEM] for side in sides for token in side[:_ECHO_REACH]}
    near -= {token.norm[:_STEM] for token in doc.tokens_in(span)}
    return any(len(word) >= _STEM and word[:_STEM] in near for word in replacement.split())


def _for_finding(text: str, finding: Span, edited: Span, fix: Fix) -> Fix:
    """The words of the finding that the edit leaves alone are part of the replacement."""
    kept = text[finding.start : edited.start] + fix.replacement + text[edited.end : finding.end]
    # A neighbour that the edit takes in and puts back is no part of it.
    kept = kept.removeprefix(text[edited.start : finding.start])
    kept = kept.removesuffix(text[finding.end : edited.end])
    start, end = min(fix.start, finding.start), max(fix.end, finding.end)
    inserted = text[start : fix.start] + fix.inserted + text[fix.end : end]
    if (start, end) == finding and edited != finding:
        kept = inserted  # The repairs fell inside the finding, as to its own "a".
    kept = " ".join(kept.strip(", ").split())
    # To the writer, turning "an aggressive" into "a" is a deletion.
    return Fix("" if kept.lower() in ("a", "an") else kept, start, end, inserted)
