"""Several fixes at once, though each was repaired for the old words beside it."""

from collections.abc import Iterable
from dataclasses import replace

from biascore.fixes.grammar import REACH, edit_for
from biascore.report import Fix
from biascore.text.doc import Doc
from biascore.text.spans import Span, index_at


def together(doc: Doc, fixes: Iterable[tuple[Span, Fix]]) -> dict[Span, Fix]:
    """Fixes, each given with its finding's span, as separate edits in the order of the text.

    Neighbours become one edit under the first span, as if made in turn. One that cannot follow
    its neighbour is left unmade.
    """
    made: dict[Span, Fix] = {}
    for span, fix in sorted(fixes, key=lambda pair: pair[0]):
        sentence = doc.sentences[index_at(doc.sentences, span) or 0]
        latest = next(reversed(made), None)
        last = made[latest].end if latest else 0
        between = doc.tokens_in(Span(last, fix.start)) if last < fix.start else []
        if last <= fix.start and (last <= sentence.start or any(t.is_word for t in between)):
            made[span] = fix
        elif latest and _is_plain(doc, sentence, span, fix):
            joined = _in_turn(doc, sentence, made[latest], span, fix.replacement)
            made[latest] = joined or made[latest]
    return made


def _is_plain(doc: Doc, sentence: Span, span: Span, fix: Fix) -> bool:
    """Whether the fix can be made again from its replacement alone."""
    again = edit_for(doc, sentence, span, fix.replacement)
    return again is not None and again.change == fix.change


def _in_turn(doc: Doc, sentence: Span, first: Fix, span: Span, replacement: str) -> Fix | None:
    if first.end > span.end or len(first.inserted) > REACH:
        return None
    head = doc[Span(max(sentence.start, first.start - REACH), first.start)]
    tail = doc[Span(first.end, min(sentence.end, span.end + REACH))]
    text, join = head + first.inserted + tail, len(head + first.inserted)
    moved = span.shifted(join - first.end)
    if text[moved.start : moved.end].lower() != doc[span].lower():  # It may now have a capital.
        return None
    second = edit_for(Doc(text), Span(0, len(text)), moved, replacement)
    if second is None:
        return None
    left, right = min(second.start, len(head)), max(second.end, join)
    inserted = text[left : second.start] + second.inserted + text[second.end : right]
    whole = Span(first.start - len(head) + left, first.end + right - join)
    joined = replace(first, start=whole.start, end=whole.end, inserted=inserted)
    return joined if doc.is_writers(whole) else None
