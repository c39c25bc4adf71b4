"""What a review has to say, as comments on exact words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from biascore.export.advice import advice, source_of
from biascore.export.sources import sources_view
from biascore.export.word.runs import Signer, cut, new_run, piece_from, piece_until
from biascore.review import Review
from biascore.text.formats.word.layout import Block, Layout
from biascore.text.formats.word.markup import Element, attribute, create, qualified, tag_of
from biascore.text.formats.word.package import Package
from biascore.text.spans import Span, index_at


class Comment(NamedTuple):
    span: Span
    lines: list[str]


def comments_on(review: Review) -> list[Comment]:
    """In the order of the revised text. All that is said about the same words is one comment."""
    report = review.report
    said: dict[Span, list[str]] = defaultdict(list)
    for finding in review.open_findings:
        said[finding.span].append(advice(finding))
        if finding.rule:
            said[finding.span].append(f"{source_of(finding, report.detector)}.")
    for sentence in review.open:
        if review.status(sentence) == "marked":
            said[sentence.span].append("The editor marked this sentence for another look.")
        elif not sentence.findings:
            said[sentence.span].append("This sentence may read as biased. Check its wording.")
    for decision in review.decisions:
        if decision.note:
            label = "Note on a dismissed flag" if decision.verdict == "dismissed" else "Note"
            said[decision.span] += f"{label}: {decision.note}".splitlines()
    sourcing = sources_view(review)
    for question in sourcing.open_questions:
        said[Span(question.evidence[0].start, question.evidence[0].end)] += question.lines
    if not said and report.sentences:
        said[report.sentences[0].span].append("No flags are open in this article.")
    comments = [Comment(span, said[span]) for span in sorted(said)]
    if comments:
        comments[0].lines.extend(sourcing.lines)
        comments[0].lines.extend([*report.warnings, f"Checked with the model {report.detector}."])
    return comments


def attach(package: Package, layout: Layout, comments: Sequence[Comment], signer: Signer) -> None:
    part = package.related("comments")
    if part is None:
        package.add("comments", part := create(package.document, "comments"))
    spans, marks = [block.span for block in layout.blocks], _note_marks(package.body)
    edges: dict[int, list[tuple[int, bool, str]]] = defaultdict(list)
    for span, lines in comments:
        first = index_at(spans, span) or 0
        last = index_at(spans, Span(span.end - 1, span.end))
        last, end = (first, spans[first].end) if last is None else (last, span.end)
        holder = _holder(layout.blocks[first], marks, package.body)
        if holder is not None:
            lines = [f"On “{layout.text[span.start : span.end]}”, in this note or box:", *lines]
        part.append(entry := _entry(part, lines, signer))
        number = attribute(entry, "id") or ""
        if holder is None:
            edges[first].append((span.start, True, number))
            edges[last].append((end, False, number))
        else:
            _open(holder, number)
            _close(holder, number)
    for index, own in edges.items():
        block = layout.blocks[index]
        cut(block, (offset for offset, _, _ in own))
        for offset, is_start, number in sorted(own):
            if is_start:
                _open(signer.own_run(piece_from(block, offset).node), number)
            else:
                _close(signer.own_run(piece_until(block, offset).node), number)


def _open(run: Element, number: str) -> None:
    run.addprevious(create(run, "commentRangeStart", id=number))


def _close(run: Element, number: str) -> None:
    run.addnext(create(run, "r"))
    run.getnext().append(create(run, "commentReference", id=number))
    run.addnext(create(run, "commentRangeEnd", id=number))


def _note_marks(body: Element) -> dict[tuple[str, str | None], Element]:
    """The run that refers to each footnote and endnote."""
    return {
        (kind, attribute(mark, "id")): mark.getparent()
        for kind in ("footnote", "endnote")
        for mark in body.iter(qualified(body, f"{kind}Reference"))
    }


def _holder(block: Block, marks: dict[tuple[str, str | None], Element], body: Element) -> Element:
    """The run in the body that stands for a note or a text box, or None for the body's own text.

    Word allows no comment in a text box, and LibreOffice cannot open a file with one in a note.
    """
    holder = None
    for outer in block.paragraphs[0].iterancestors():
        if tag_of(outer) == "r":
            holder = outer
        elif tag_of(outer) in ("footnote", "endnote"):
            key = (tag_of(outer), attribute(outer, "id"))
            holder = marks[key] if key in marks else next(body.iter(qualified(body, "r")), None)
    return holder


def _entry(part: Element, lines: list[str], signer: Signer) -> Element:
    entry = signer.create(part, "comment")
    initials = "".join(word[0] for word in signer.author.split())
    entry.set(qualified(entry, "initials"), initials[:9])
    # Ten points is Word's size for comments. Without it they would take the body's.
    small = create(part, "rPr")
    small.append(create(part, "sz", val="20"))
    for line in lines:
        entry.append(create(part, "p"))
        entry[-1].append(new_run(part, line, small))
    entry[0].insert(0, create(part, "r"))
    entry[0][0].append(create(part, "annotationRef"))
    return entry
