"""Changes to a Word file's text, written into it as tracked changes."""

import re
from collections import defaultdict
from collections.abc import Sequence

from biascore.export.paragraphs import Join, Paragraph, Remove, Replace, steps
from biascore.export.word.runs import Signer, cut, new_run, piece_from, piece_until
from biascore.export.word.surroundings import (
    DIVISIBLE,
    INSERTIONS,
    between,
    is_joinable,
    is_ordinary,
    keeps_own_mark,
    place_after,
    place_before,
    removable_marks,
    usual_run,
)
from biascore.text.changes import Change
from biascore.text.formats.word.layout import Block, Layout, Piece, is_mark_removed
from biascore.text.formats.word.markup import Element, create, find, qualified, tag_of
from biascore.text.spans import Span, overlapping

# A single line end is a line break, as it is when the file is read.
_PARAGRAPH_BREAK = re.compile(r"(?<!\s)\s*?(?:\u2029|\n[^\S\n]*\n)\s*")
_LINE_BREAK = re.compile(r"\r\n?|\u2028")


def track(layout: Layout, changes: Sequence[Change], signer: Signer) -> None:
    blocks = layout.blocks
    paragraphs = [
        Paragraph(block.span, is_joinable(block, following), is_ordinary(block))
        for block, following in zip(blocks, [*blocks[1:], None], strict=True)
    ]
    changes = [c._replace(inserted=_LINE_BREAK.sub("\n", c.inserted)) for c in changes]
    planned = steps(layout.text, paragraphs, changes, _PARAGRAPH_BREAK)
    offsets: dict[int, list[int]] = defaultdict(list)
    for step in planned:
        if isinstance(step, Replace):
            offsets[step.index] += [step.start, step.end]
        elif isinstance(step, Join):
            offsets[step.index] += []
            offsets[step.index + 1] += []
    for index, own in offsets.items():
        cut(blocks[index], own)
    tracker = _Tracker(signer, layout.text)
    for step in planned:
        if isinstance(step, Remove):
            tracker.remove(blocks[step.index])
        elif isinstance(step, Join):
            tracker.join(blocks[step.index], blocks[step.index + 1])
        else:
            tracker.replace(blocks[step.index], step.start, step.end, step.parts)


class _Tracker:
    """Takes its steps in the order of the text."""

    def __init__(self, signer: Signer, text: str) -> None:
        self._signer, self._text = signer, text
        self._ours: set[Element] = set()

    def replace(self, block: Block, start: int, end: int, parts: list[str]) -> None:
        if start < (cap := block.after_drop_cap):
            # The first letter stays in the drop cap's frame, and the rest go after it.
            parts = [*parts[:-1], parts[-1] + self._text[end:cap]]
            self._replace(block, start, cap, [parts[0][:1]])
            start, end, parts = cap, max(end, cap), [parts[0][1:], *parts[1:]]
        if end == block.span.end and len(parts) > 1 and keeps_own_mark(block.paragraphs[-1]):
            self._add_after(block, parts[1:])
            parts = parts[:1]
        self._replace(block, start, end, parts)

    def _add_after(self, block: Block, parts: list[str]) -> None:
        last = block.paragraphs[-1]
        for part in reversed(parts):
            last.addnext(added := self._paragraph_like(last))
            added.append(self._change(added, "ins"))
            added[-1].append(new_run(added, part, find(usual_run(block), "rPr")))

    def _replace(self, block: Block, start: int, end: int, parts: list[str]) -> None:
        removed = overlapping(block.pieces, Span(start, end)) if start < end else []
        self._delete(removed)
        if parts == [""]:
            return
        point = create(block.paragraphs[0], "r")
        if removed:
            run = self._signer.own_run(removed[-1].node)
            run.getparent().addnext(point)
        elif start == block.after_drop_cap:
            run = place_before(point, self._signer.own_run(piece_from(block, start).node))
        else:
            run = self._signer.own_run(piece_until(block, start).node)
            run = place_after(point, run, self._ours)
        for number, part in enumerate(parts):
            if number:
                self._break(point)
            # A whole new paragraph does not take the look of a dateline or a last word.
            is_whole = 0 < number < len(parts) - 1 or (number and start == block.span.end)
            is_whole = is_whole or (number < len(parts) - 1 and start == block.span.start)
            if part:
                look = usual_run(block) if run is None or is_whole else run
                self._insert(point, new_run(point, part, find(look, "rPr")))
        point.getparent().remove(point)

    def remove(self, block: Block) -> None:
        self._delete(block.pieces)
        for paragraph in removable_marks(block):
            self._mark(paragraph, "del")

    def join(self, block: Block, following: Block) -> None:
        self._delete([piece for piece in block.pieces if piece.start >= block.span.end])
        for paragraph in (block.paragraphs[-1], *between(block, following)):
            self._mark(paragraph, "del")
        self._delete([piece for piece in following.pieces if piece.end <= following.span.start])

    def _delete(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            run = self._signer.own_run(piece.node)
            if tag_of(run.getparent()) == "del":
                continue
            deletion = run.getprevious()
            if tag_of(deletion) != "del" or deletion not in self._ours:
                deletion = self._change(run, "del")
                run.addprevious(deletion)
            deletion.append(run)
            for text in run.iter(qualified(run, "t")):
                text.tag = qualified(run, "delText")

    def _insert(self, point: Element, run: Element) -> None:
        # One insertion cannot hold another, so the earlier one is divided.
        while tag_of(point.getparent()) in INSERTIONS:
            self._lift(point)
        point.addprevious(self._change(point, "ins"))
        point.getprevious().append(run)

    def _break(self, point: Element) -> None:
        while tag_of(point.getparent()) in DIVISIBLE:
            self._lift(point)
        paragraph = point.getparent()
        if tag_of(paragraph) != "p":
            self._insert(point, new_run(point, "\n\n"))
            return
        # The old mark stays last, so rejecting the new one restores the paragraph.
        earlier = [node for node in point.itersiblings(preceding=True) if tag_of(node) != "pPr"]
        paragraph.addprevious(first := self._paragraph_like(paragraph))
        first.extend(reversed(earlier))

    def _paragraph_like(self, paragraph: Element) -> Element:
        added = self._signer.empty_copy(paragraph)
        for path in ("sectPr", "rPr/ins", "rPr/del", "rPr/moveFrom", "rPr/moveTo"):
            if (node := find(added, f"pPr/{path}")) is not None:
                node.getparent().remove(node)
        self._mark(added, "ins")
        return added

    def _lift(self, point: Element) -> None:
        """Move the point out of its parent, dividing the parent if need be."""
        parent = point.getparent()
        if point.getnext() is None:
            parent.addnext(point)
        else:
            self._signer.split_before(point)
            parent.addprevious(point)

    def _mark(self, paragraph: Element, kind: str) -> None:
        if is_mark_removed(paragraph):
            return
        if find(paragraph, "pPr") is None:
            paragraph.insert(0, create(paragraph, "pPr"))
        # The schema fixes the order of properties.
        properties = find(paragraph, "pPr")
        if find(properties, "rPr") is None:
            place = sum(tag_of(node) not in ("sectPr", "pPrChange") for node in properties)
            properties.insert(place, create(paragraph, "rPr"))
        mark = find(properties, "rPr")
        mark.insert(int(find(mark, "ins") is not None), self._change(paragraph, kind))

    def _change(self, like: Element, kind: str) -> Element:
        change = self._signer.create(like, kind)
        self._ours.add(change)
        return change
