"""What is known about who speaks in an article."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from biascore.report.levels import Level
from biascore.storage import Count
from biascore.text.spans import Span

UNCLEAR = "Speaker unclear"
# A reader could identify a "described" source, such as the police or a lawsuit, without a name.
Kind = Literal["named", "described", "unnamed", "unclear"]


@dataclass(frozen=True)
class Place:
    """A span that JSON gives as an object."""

    start: Count
    end: Count

    def __iter__(self) -> Iterator[int]:
        return iter((self.start, self.end))


@dataclass(frozen=True, order=True, slots=True)
class Statement:
    """A quotation or a reported statement, together with its attribution."""

    start: Count
    end: Count
    verb: str  # empty where the text gives none
    direct: bool  # has words inside quotation marks
    words: int  # without those of the attribution
    quoted_words: int
    said: Span  # without an attribution at either end
    carried: bool = False  # speaker and verb from the statement before
    corrected: bool = False  # speaker chosen by an editor

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    kind: Kind
    statements: tuple[Statement, ...]
    description: str = ""  # the story's own words for them, such as "a lawyer for Velde"
    merged: tuple[str, ...] = ()  # the names of sources that an editor joined to this one
    named: bool = field(init=False)
    words: int = field(init=False)
    quoted_words: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "named", self.kind == "named")
        for name in ("words", "quoted_words"):
            object.__setattr__(self, name, sum(getattr(one, name) for one in self.statements))

    @property
    def verbs(self) -> Counter[str]:
        return Counter(s.verb for s in self.statements if s.verb and not s.carried)


@dataclass(frozen=True, slots=True)
class Question:
    """A prompt about the whole article."""

    id: str  # the same after the text is edited
    kind: str  # such as "one-source" or "no-reply"
    message: str
    evidence: tuple[Place, ...]
    dismissed: bool = False
    level: Level = "query"

    def __post_init__(self) -> None:
        object.__setattr__(self, "evidence", tuple(Place(*span) for span in self.evidence))


def in_order(sources: Iterable[Source]) -> tuple[Source, ...]:
    """The source with the most words comes first, and the unclear statements come last."""
    return tuple(sorted(sources, key=lambda s: (s.kind == "unclear", -s.words)))


def share(part: Iterable[Source], sources: Sequence[Source]) -> float:
    """How much of all the sources' words these have."""
    return sum(source.words for source in part) / (sum(source.words for source in sources) or 1)


def unnamed_share(sources: Sequence[Source]) -> float:
    return share((source for source in sources if source.kind == "unnamed"), sources)
