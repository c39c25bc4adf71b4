"""Who speaks in a review, in the words that every view of it shares."""

import textwrap
from bisect import bisect_right
from dataclasses import dataclass

from biascore.export.advice import count
from biascore.report.sources import Place, Source, share
from biascore.review import Review
from biascore.text.spans import Span

METHOD = (
    "A model finds who speaks and rules join their mentions, so a statement can be missed or a "
    "speaker mistaken. The counts are not a score for balance."
)
_KINDS = {"named": "", "described": "no name given", "unnamed": "unnamed", "unclear": ""}
_EXCERPT_CHARACTERS = 150


@dataclass(frozen=True)
class Excerpt:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class SourceView:
    name: str
    kind: str
    about: str
    share: float
    percent: str
    words: int
    quoted_words: int
    paragraph: int  # where the source first speaks, counting from 1
    verbs: str
    statements: tuple[Excerpt, ...]

    def line(self, where: str = "") -> str:
        about = f" ({self.about})" if self.about else ""
        verbs = f" Verbs: {self.verbs}." if self.verbs else ""
        where = where or f"in paragraph {self.paragraph}"
        return (
            f"{self.name}{about}: {self.percent}, {count(self.words, 'word')}, "
            f"{self.quoted_words:,} quoted, first {where}.{verbs}"
        )


@dataclass(frozen=True)
class SourcesView:
    summary: str
    sources: tuple[SourceView, ...]
    method: str = METHOD


def sources_view(review: Review) -> SourcesView:
    text, sources = review.report.text, review.sources
    starts = [block.span.start for block in review.report.doc.blocks]
    words = sum(source.words for source in sources) or 1
    shown = tuple(_source(text, source, source.words / words, starts) for source in sources)
    return SourcesView(_summary(sources), shown)


def excerpt(text: str, span: Span | Place) -> Excerpt:
    """A long statement loses its middle, since its attribution stands at one end."""
    words = text[span.start : span.end].split()
    if len(shown := " ".join(words)) > _EXCERPT_CHARACTERS:
        ending = " ".join(words[-7:])[-_EXCERPT_CHARACTERS // 2 :]
        opening = textwrap.shorten(shown, _EXCERPT_CHARACTERS - len(ending), placeholder="")
        shown = f"{opening} … {ending}"
    return Excerpt(span.start, span.end, shown)


def _summary(sources: tuple[Source, ...]) -> str:
    if not sources:
        return "No quotation or reported statement was found."
    known = sum(source.kind != "unclear" for source in sources)
    words = count(sum(source.words for source in sources), "attributed word")
    if not known:
        return f"{words}, with no clear speaker."
    unnamed = [source for source in sources if source.kind == "unnamed"]
    rest = f" Unnamed sources have {share(unnamed, sources):.0%} of them." if unnamed else ""
    return f"{count(known, 'source')}, with {words}.{rest}"


def _source(text: str, source: Source, part: float, paragraphs: list[int]) -> SourceView:
    verbs = (verb + (f" ×{n}" if n > 1 else "") for verb, n in source.verbs.most_common())
    return SourceView(
        name=source.name,
        kind=source.kind,
        about=source.description or _KINDS[source.kind],
        share=round(part, 4),
        percent=f"{part:.0%}" if part >= 0.005 else "under 1%",
        words=source.words,
        quoted_words=source.quoted_words,
        paragraph=bisect_right(paragraphs, source.statements[0].start),
        verbs=", ".join(verbs),
        statements=tuple(excerpt(text, statement.span) for statement in source.statements),
    )
