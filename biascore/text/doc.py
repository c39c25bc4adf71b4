"""A text, cut once into the parts that the model and every check read."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from biascore.text.lines import find_blocks, is_quoted
from biascore.text.quotations import find_quotations
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span, index_at
from biascore.text.tokens import Token, tokenize

BlockKind = Literal["headline", "paragraph", "caption", "quotation"]


class Block(NamedTuple):
    span: Span
    kind: BlockKind


@dataclass(frozen=True)
class Doc:
    text: str

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.text)

    @cached_property
    def blocks(self) -> list[Block]:
        spans = find_blocks(self.text)
        return [Block(s, "quotation" if is_quoted(self.text, s) else "paragraph") for s in spans]

    @cached_property
    def sentences(self) -> list[Span]:
        return split_sentences(self.text)

    @cached_property
    def quotations(self) -> list[Span]:
        return find_quotations(self.text)

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def tokens_in(self, span: Span) -> list[Token]:
        """Those that overlap the span."""
        first = bisect_right(self.tokens, span.start, key=attrgetter("end"))
        return self.tokens[first : bisect_left(self.tokens, span.end, key=attrgetter("start"))]

    def is_writers(self, span: Span) -> bool:
        """Whether these words are surely the writer's, and so may be given a fix."""
        return index_at(self.quotations, span) is None
