"""Comments, written into a Word file on exact words."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from biascore.export.word.comments import CHECKED_WITH, Comment
from biascore.export.word.runs import Signer, cut, new_run, piece_from, piece_until
from biascore.text.formats.word.layout import Block, Layout
from biascore.text.formats.word.markup import Element, attribute, create, find, qualified, tag_of
from biascore.text.formats.word.package import Package
from biascore.text.spans import Span, index_at

# ECMA-376 allows these kinds of content control one run of text, and so no comment's mark.
_PLAIN_CONTROLS = {"text", "dataBinding", "comboBox", "dropDownList", "date"}


def attach(package: Package, layout: Layout, comments: Sequence[Comment], signer: Signer) -> None:
    """What an earlier round said about the same words is not said again."""
    part = package.related("comments")
    if part is None:
        package.add("comments", part := create(package.document, "comments"))
    spans, holders = [block.span for block in layout.blocks], _Holders(package.body)
    earlier = _Earlier(package.body, part, layout)
    edges: dict[int, list[tuple[int, bool, str]]] = defaultdict(list)
    for span, lines in comments:
        first = index_at(spans, span) or 0
        last = index_at(spans, Span(span.end - 1, span.end))
        if last is None or holders.of(layout.blocks[last]) is not None:
            last, span = first, Span(span.start, min(span.end, spans[first].end))
        holder = holders.of(layout.blocks[first])
        control = _control(piece_from(layout.blocks[first], span.start).node)
        anchor = control if holder is None else holder
        if lines[-1].startswith(CHECKED_WITH):
            if earlier.summary is not None:
                _write(earlier.summary, lines)
                continue
        elif not (lines := earlier.unsaid(earlier.offsets.get(anchor, span.start), lines)):
            continue
        elif anchor is not None:
            lines = [f"On “{layout.text[span.start : span.end]}”:", *lines]
        part.append(entry := signer.create(part, "comment"))
        entry.set(qualified(entry, "initials"), "".join(w[0] for w in signer.author.split())[:9])
        _write(entry, lines)
        number = attribute(entry, "id") or ""
        if holder is None:
            edges[first].append((span.start, True, number))
            edges[last].append((span.end, False, number))
        else:
            _mark(holder, number, is_start=True)
            _mark(holder, number, is_start=False)
    for index, own in edges.items():
        cut(block := layout.blocks[index], (offset for offset, _, _ in own))
        # An end goes in before the others at its place, and Word shows comments as they end.
        for offset, is_start, number in sorted(own, key=lambda e: (e[0], e[1], -int(e[2]))):
            node = (piece_from if is_start else piece_until)(block, offset).node
            control = _control(node)
            _mark(signer.own_run(node) if control is None else control, number, is_start=is_start)


class _Earlier:
    """The comments that the file came with."""

    def __init__(self, body: Element, part: Element, layout: Layout) -> None:
        lines = {
            entry: ["".join(p.itertext(qualified(p, "t"))) for p in entry.iter("{*}p")]
            for entry in part
        }
        summaries = (e for e, said in lines.items() if said and said[-1].startswith(CHECKED_WITH))
        self.summary = next(summaries, None)
        by_number = {attribute(entry, "id"): said for entry, said in lines.items()}
        starts = {p.node: max(p.start, b.span.start) for b in layout.blocks for p in b.pieces}
        self.offsets: dict[Element, int] = {}  # Of the first text in or after each element.
        self._said: Counter[tuple[int, str]] = Counter()
        offset = len(layout.text)
        for node in reversed(list(body.iter())):
            self.offsets[node] = offset = starts.get(node, offset)
            if tag_of(node) == "commentRangeStart":
                self._said.update(
                    (offset, line) for line in by_number.get(attribute(node, "id"), ())
                )

    def unsaid(self, offset: int, lines: list[str]) -> list[str]:
        new = [line for line in lines if self._said[offset, line] <= 0]
        self._said.subtract((offset, line) for line in lines)
        return new


class _Holders:
    """The runs that stand for paragraphs in which no comment may be marked.

    Word allows none in a text box, and LibreOffice cannot open a file with one in a note.
    """

    def __init__(self, body: Element) -> None:
        self._body = body
        self._notes = {
            (kind, attribute(mark, "id")): mark.getparent()
            for kind in ("footnote", "endnote")
            for mark in body.iter(qualified(body, f"{kind}Reference"))
        }

    def of(self, block: Block) -> Element:
        holder = None
        for outer in block.paragraphs[0].iterancestors():
            if tag_of(outer) == "r":
                holder = outer
            elif tag_of(outer) in ("footnote", "endnote"):
                holder = self._notes.get((tag_of(outer), attribute(outer, "id")))
                return self._free_run(self._body) if holder is None else holder
        control = _control(block.paragraphs[0] if holder is None else holder)
        return holder if control is None else self._free_run(control)

    def _free_run(self, near: Element) -> Element:
        """The next run that may take a comment, or else the last before, or else a new one."""
        after = near.xpath("descendant::*[local-name()='r'] | following::*[local-name()='r']")
        for run in [*after, *reversed(list(self._body.iter(qualified(near, "r"))))]:
            if _control(run) is None and next(run.iterancestors(run.tag), None) is None:
                return run
        place = len(self._body) - (tag_of(self._body[-1]) == "sectPr")
        self._body.insert(place, paragraph := create(near, "p"))
        paragraph.append(create(near, "r"))
        return paragraph[0]


def _control(node: Element) -> Element:
    """The outermost content control round a node that allows only plain text, or None."""
    found = None
    for control in node.iterancestors(qualified(node, "sdt")):
        properties = find(control, "sdtPr")
        if properties is not None and _PLAIN_CONTROLS & set(map(tag_of, properties)):
            found = control
    return found


def _mark(node: Element, number: str, *, is_start: bool) -> None:
    if is_start:
        node.addprevious(create(node, "commentRangeStart", id=number))
    else:
        node.addnext(create(node, "r"))
        node.getnext().append(create(node, "commentReference", id=number))
        node.addnext(create(node, "commentRangeEnd", id=number))


def _write(entry: Element, lines: list[str]) -> None:
    # Word knows a comment that has replies by the attributes of its last paragraph.
    known_by = dict(entry[-1].attrib) if len(entry) else {}
    # Word's size for comments is ten points. Without it they would take the body's.
    small = create(entry, "rPr")
    small.append(create(entry, "sz", val="20"))
    entry[:] = [create(entry, "p") for _ in lines]
    for paragraph, line in zip(entry, lines, strict=True):
        paragraph.append(new_run(entry, line, small))
    entry[-1].attrib.update(known_by)
    entry[0].insert(0, create(entry, "r"))
    entry[0][0].append(create(entry, "annotationRef"))
