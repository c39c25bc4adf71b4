"""An article's sources and the questions about them, as found or as an editor corrected them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from biascore.sources.corrections import Corrections
from biascore.sources.finder import find_sources
from biascore.sources.questions import ask
from biascore.sources.records import Question, Source
from biascore.text.doc import Doc
from biascore.text.spans import Span


@dataclass(frozen=True)
class Sourcing:
    text: str
    sentences: Sequence[Span]
    quotations: Sequence[Span]
    found: tuple[Source, ...]
    corrections: Corrections = field(default_factory=Corrections)

    @classmethod
    def of(cls, text: str, sentences: Sequence[Span], quotations: Sequence[Span]) -> "Sourcing":
        return cls(text, sentences, quotations, find_sources(Doc(text), ()))

    def corrected(self, corrections: Corrections) -> "Sourcing":
        return replace(self, corrections=corrections) if corrections != self.corrections else self

    @cached_property
    def sources(self) -> tuple[Source, ...]:
        return self.corrections.applied(self.text, self.found)

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        asked = ask(Doc(self.text), self.sources)
        return tuple(replace(q, dismissed=q.id in self.corrections.dismissed) for q in asked)

    def to_dict(self) -> dict[str, Any]:
        return {
            "sources": [source.to_dict() for source in self.sources],
            "questions": [question.to_dict() for question in self.questions],
        }
