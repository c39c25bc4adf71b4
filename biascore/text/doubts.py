"""Where a quotation mark with no partner leaves it unclear whose words they are."""

import re
from collections.abc import Iterator, Sequence

from biascore.text.spans import Span, index_at, overlapping
from biascore.text.words import any_of

# More marks than can be paired, since an unusual one is a reason for doubt too.
_MARK = re.compile(
    r"&(?:[lr]d)?quot?;|``|''|’’|‘‘|[\"“”„‟«»‹›'‘’‚‛`´″＂〝〞「」『』]|(?<![^\r\n])>"
)
_NO_QUOTATION = re.compile(
    r"(?<=\w)['’‘`´]\w"  # inside a word
    r"|(?<=[.!?)\]])['’]s\b"  # the U.S.'s
    r"|(?:(?<=[sSxz])|(?<=in)|(?<=\b[no]))['’] [\w$£€(\"“]"  # the tenants' case, rock 'n' roll
    rf"|['’‘](?:\d0s|(?i:{any_of('elided')}))(?![\w-])"  # the '90s, 'em
    r"|(?:(?<=\D\d)|(?<=\D\d\d))[\"”″'’] [a-z]"  # a 6" pipe
)
_BEFORE_OPENING = "([{—–-/"


def find_doubts(text: str, blocks: Sequence[Span], quotations: Sequence[Span]) -> list[Span]:
    """A paragraph's words after a stray opening mark, and before a stray closing one.

    If two such marks face each other, the paragraphs between them are in doubt too.
    """
    doubts: list[Span] = []
    opened = None
    for block, mark in sorted(_stray_marks(text, blocks, quotations)):
        before, after = text[mark.start - 1 : mark.start], text[mark.end : mark.end + 1]
        faces_right = mark.start == block.start or before.isspace() or before in _BEFORE_OPENING
        opens = faces_right and after.isalnum() and text[mark.start] not in "”’»"
        closes = not faces_right and not after.isalnum() and text[mark.start] not in "“‘«„"
        start = mark.start if opens else block.start if opened is None else min(opened, block.start)
        end = mark.end if closes else max(block.end, mark.end)
        opened = mark.start if opens else None
        while doubts and doubts[-1].end >= start:
            earlier = doubts.pop()
            start, end = min(start, earlier.start), max(end, earlier.end)
        doubts.append(Span(start, end))
    return doubts


def _stray_marks(
    text: str, blocks: Sequence[Span], quotations: Sequence[Span]
) -> Iterator[tuple[Span, Span]]:
    """Each with its block."""
    for block in blocks:
        inside = overlapping(quotations, block)
        for found in _MARK.finditer(text, *block):
            mark, is_other = Span(*found.span()), _NO_QUOTATION.match(text, found.start())
            if (index := index_at(inside, mark)) is None:
                if not is_other:
                    yield block, mark
            elif is_other and mark.end == inside[index].end:
                # An apostrophe or an inch mark may have stood in for a lost closing mark.
                yield block, Span(inside[index].start, inside[index].start + 1)
            elif is_other and text[mark.end] == " " and text[inside[index].start] in "'‘":
                # Or it closed a short quotation, and the last mark has lost its partner.
                yield block, Span(inside[index].end - 1, inside[index].end)
