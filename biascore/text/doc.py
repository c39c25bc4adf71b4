"""A text, cut once into the parts that the model and every check read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar
from weakref import proxy

from biascore.text.captions import find_credits, is_caption
from biascore.text.doubts import find_doubts
from biascore.text.lines import find_blocks, is_headline, is_quoted
from biascore.text.quotations import find_quotations
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span, index_at, last_begun, overlap
from biascore.text.tokens import Token, tokenize

T = TypeVar("T")
BlockKind = Literal["headline", "paragraph", "caption", "quotation"]


class Block(NamedTuple):
    span: Span
    kind: BlockKind


@dataclass(frozen=True)
class Doc:
    """Each part is found when it is first wanted. Offsets count from the start of the text."""

    text: str

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.text)

    @cached_property
    def blocks(self) -> list[Block]:
        return [Block(span, self._kind(span)) for span in self._block_spans]

    @cached_property
    def sentences(self) -> list[Span]:
        return split_sentences(self.text, self._block_spans)

    @cached_property
    def quotations(self) -> list[Span]:
        return find_quotations(self.text, self._block_spans)

    @cached_property
    def credits(self) -> list[Span]:
        """Who took or owns each picture."""
        return find_credits(self.text, self._block_spans)

    @property
    def headline(self) -> Span | None:
        return next((block.span for block in self.blocks[:1] if block.kind == "headline"), None)

    def once(self, read: Callable[["Doc"], T]) -> T:
        """What a check makes of the text, worked out once however many others want it."""
        made = self.__dict__.setdefault("_made", {})
        if read not in made:
            made[read] = read(proxy(self))  # With no cycle, an old draft is freed at once.
        return made[read]

    def __reduce__(self) -> tuple[type["Doc"], tuple[str]]:
        return Doc, (self.text,)

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def tokens_in(self, span: Span) -> list[Token]:
        return self.tokens[overlap(self.tokens, span)]

    def block_at(self, span: Span) -> Block:
        """The block in which the span starts."""
        return self.blocks[max(last_begun(self._block_spans, span.start), 0)]

    def is_quoted(self, span: Span) -> bool:
        """Whether any of these words are in a quotation."""
        return index_at(self.quotations, span) is not None

    def is_writers(self, span: Span) -> bool:
        """Whether these words are surely the writer's, and so may be given a fix."""
        return not self.is_quoted(span) and index_at(self._doubts, span) is None

    @cached_property
    def _doubts(self) -> list[Span]:
        return find_doubts(self.text, self._block_spans, self.quotations)

    @cached_property
    def _block_spans(self) -> list[Span]:
        return find_blocks(self.text)

    def _kind(self, block: Span) -> BlockKind:
        if is_quoted(self.text, block):
            return "quotation"
        last = index_at(self.credits, Span(block.end - 1, block.end))
        if is_caption(self[block], ends_in_credit=last is not None):
            return "caption"
        is_first = block == self._block_spans[0]
        return "headline" if is_first and is_headline(self[block]) else "paragraph"
