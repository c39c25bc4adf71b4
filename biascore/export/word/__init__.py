"""A review as a Word file: edits as tracked changes, and findings and notes as comments."""

import re
from bisect import bisect_left, bisect_right
from datetime import tzinfo

from biascore.errors import InputError
from biascore.export.paragraphs import inner_changes
from biascore.export.word.anchors import attach
from biascore.export.word.blank import as_paragraphs, new_file
from biascore.export.word.comments import CHECKED_WITH, Comment, comments_on
from biascore.export.word.runs import Signer, xml_safe
from biascore.export.word.surroundings import is_in_body
from biascore.export.word.tracking import track
from biascore.fixes.together import together
from biascore.report.levels import Level, reaches
from biascore.review import Review
from biascore.text.changes import Change, word_changes
from biascore.text.formats.looks import unformatted
from biascore.text.formats.word.layout import Layout, lay_out
from biascore.text.formats.word.package import Package
from biascore.text.spans import Span
from biascore.text.words import INVISIBLE

_VISIBLE = re.compile(rf"[^\s{INVISIBLE}]")


def to_docx(
    review: Review,
    *,
    original: bytes | None = None,
    author: str = "biascore",
    suggest: bool = False,
    zone: tzinfo | None = None,
    min_level: Level = "query",
) -> bytes:
    """`original` is the Word file that the first draft was read from, and comes back marked up.

    With `suggest`, each open finding's first fix is a tracked change too, if it is sure.
    `zone` is the editor's time zone, where it is not this machine's.
    """
    revised = xml_safe(review.report.text)
    if original is None:
        revised = as_paragraphs(review.report.text)
        package = Package(new_file(as_paragraphs(review.first_draft.text), author), "The article")
    else:
        package = Package(original, "The original")
    layout, signer = lay_out(package), Signer(package, author, zone)
    if original is not None and unformatted(layout.text) != unformatted(review.first_draft.text):
        raise InputError(
            "That Word file is not the one that this review started from: its text differs. "
            "Choose the file that was first analysed, or export without it."
        )
    if not layout.blocks:
        raise InputError("The first draft has no text. Analyse the revised text as a new article.")
    # Each stage reads the file again as the last one left it, so no offset has to be carried.
    changes = inner_changes(layout.text, revised)
    if original is not None and layout.text != review.first_draft.text:
        changes = [
            c
            for c in changes
            if unformatted(layout.text[c.start : c.end]) != unformatted(c.inserted)
        ]
    if changes:
        track(layout, changes, signer)
        layout = lay_out(package)
    places = _Places(xml_safe(review.report.text), layout)
    fixes = _first_fixes(review, places, min_level) if suggest else {}
    earlier = package.related("comments")
    again = earlier is not None and CHECKED_WITH in "".join(earlier.itertext())
    comments = [
        Comment(_covering(places.of(span), fixes.get(span, [])), lines)
        for span, lines in comments_on(review, places.name, min_level, again=again)
    ]
    attach(package, layout, comments, signer)
    if fixes:
        track(lay_out(package), [change for fix in fixes.values() for change in fix], signer)
    return package.save()


class _Places:
    """Offsets in the revised text to offsets in the file's text, which differs only in spacing."""

    def __init__(self, revised: str, layout: Layout) -> None:
        written = layout.text
        if _VISIBLE.findall(unformatted(revised)) != _VISIBLE.findall(unformatted(written)):
            raise InputError(
                "These edits cannot be placed exactly in that Word file. Export without it."
            )
        self._revised, self._written = (
            [-1, *(found.start() for found in _VISIBLE.finditer(text)), len(text)]
            for text in (revised, written)
        )
        self._paragraphs = [block.span for block in layout.blocks if is_in_body(block)]

    def name(self, offset: int) -> str:
        at = self._at(offset)
        count = bisect_right(self._paragraphs, at, key=lambda span: span.start)
        is_inside = count and at < self._paragraphs[count - 1].end
        return f"in paragraph {count}" if is_inside else "in a table, a box or a note"

    def of(self, span: Span) -> Span:
        return Span(self._at(span.start), self._at(span.end))

    def _at(self, offset: int) -> int:
        index = bisect_left(self._revised, offset)
        if self._revised[index - 1] + 1 == offset < self._revised[index]:
            return self._written[index - 1] + 1
        return self._written[index]


def _first_fixes(review: Review, places: _Places, least: Level) -> dict[Span, list[Change]]:
    """By the span of the finding. One that is unsure is left to a comment."""
    text = review.report.text
    shown = (finding for finding in review.open_findings if reaches(finding.level, least))
    sure = [(f.span, f.fixes[0]) for f in shown if f.fixes and f.fixes[0].sure]
    return {
        span: [
            Change(*places.of(Span(fix.start + start, fix.start + end)), inserted)
            for start, end, inserted in word_changes(text[fix.start : fix.end], fix.inserted)
        ]
        for span, fix in together(review.report.doc, sure).items()
    }


def _covering(span: Span, changes: list[Change]) -> Span:
    """A comment that ended inside a deletion would make it two changes to accept."""
    parts = [span, *filter(span.overlaps, (Span(c.start, c.end) for c in changes))]
    return Span(min(part.start for part in parts), max(part.end for part in parts))
