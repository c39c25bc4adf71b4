"""A sentence, and what was found in it.

Without slots, msgspec would not write out a default that an older file left unstated.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Literal

from biascore.report.bias_types import NO_CLEAR_TYPE
from biascore.report.levels import Level, Profile
from biascore.storage import Count, Probability
from biascore.text.changes import Change
from biascore.text.spans import Span, index_at
from biascore.text.tokens import find_words

Voice = Literal["writer", "quoted"]


@dataclass(frozen=True)
class BiasType:
    name: str
    probability: Probability


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: Count
    end: Count
    score: Probability
    quoted: bool = False


@dataclass(frozen=True, slots=True)
class Fix:
    """Putting `inserted` for `text[start:end]` makes the whole edit, with its repairs."""

    replacement: str  # takes the finding's place; empty for a deletion
    start: Count
    end: Count
    inserted: str
    sure: bool = False  # safe to make without an editor's choosing it

    @property
    def change(self) -> Change:
        return Change(self.start, self.end, self.inserted)


@dataclass(frozen=True, slots=True)
class Finding:
    text: str
    start: Count
    end: Count
    reason: str
    score: Probability
    quoted: bool
    message: str
    rule: str | None = None
    fixes: tuple[Fix, ...] = ()
    clear: bool = False  # most editors would change a clear finding, and some a mild one
    level: Level = "query"

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def with_level(self, profile: Profile) -> "Finding":
        level = profile.of_finding(
            self.reason, self.rule, self.score, clear=self.clear, quoted=self.quoted
        )
        return self if level == self.level else replace(self, level=level)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(
            Word(self.text[a:b], self.start + a, self.start + b, self.score, self.quoted)
            for a, b in find_words(self.text)
        )


@dataclass(frozen=True, slots=True)
class Evidence:
    types: tuple[BiasType, ...] = ()
    words: tuple[Word, ...] = ()


@dataclass(frozen=True)
class Sentence:
    """`hidden_findings` and `if_flagged` hold what a lower threshold would show."""

    text: str
    start: Count
    end: Count
    probability: Probability
    biased: bool
    mostly_quoted: bool = False
    voice: Voice = "writer"
    types: tuple[BiasType, ...] = ()
    words: tuple[Word, ...] = ()  # those of the model's findings
    findings: tuple[Finding, ...] = ()
    hidden_findings: tuple[Finding, ...] = ()
    if_flagged: Evidence | None = None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def main_type(self) -> str:
        return self.types[0].name if self.types else NO_CLEAR_TYPE

    @cached_property
    def possible_findings(self) -> tuple[Finding, ...]:
        """The model's, at any threshold."""
        return _in_order(f for f in self.findings + self.hidden_findings if f.rule is None)

    def with_rule_findings(self, findings: Iterable[Finding]) -> "Sentence":
        """In place of any others. The model's stay hidden until a threshold is set."""
        return replace(self, findings=_in_order(findings), hidden_findings=self.possible_findings)

    def with_levels(self, profile: Profile) -> "Sentence":
        old = self.findings, self.hidden_findings
        new = tuple(tuple(finding.with_level(profile) for finding in part) for part in old)
        return self if new == old else replace(self, findings=new[0], hidden_findings=new[1])

    def at_thresholds(self, threshold: float, for_findings: float | None) -> "Sentence":
        """A rule's finding shows at every threshold, in place of the model's on the same words."""
        biased, possible = self.probability >= threshold, self.possible_findings
        # A biased sentence always shows a phrase, even if its strongest is a weak one.
        floor = min(for_findings or 0.0, max((f.score for f in possible), default=0.0))
        strong = grounds = [f for f in possible if f.score >= floor]
        if not biased:
            strong = [f for f in grounds if for_findings is not None and f.score >= for_findings]
        rules = [finding for finding in self.findings if finding.rule is not None]
        ruled = [finding.span for finding in rules]
        shown = rules + [f for f in strong if index_at(ruled, f.span) is None]
        return self.showing(biased, shown, tuple(word for f in grounds for word in f.words))

    def showing(
        self, biased: bool, findings: Iterable[Finding], words: tuple[Word, ...]
    ) -> "Sentence":
        """With this verdict and these findings, and the rest hidden."""
        findings, evidence = _in_order(findings), Evidence((self.if_flagged or self).types, words)
        models = {finding.start for finding in findings if finding.rule is None}
        shown = evidence if biased else Evidence()
        quoted = all(word.quoted for word in shown.words) if shown.words else self.mostly_quoted
        return replace(
            self,
            biased=biased,
            voice="quoted" if quoted else "writer",
            types=shown.types,
            words=shown.words,
            findings=findings,
            hidden_findings=tuple(f for f in self.possible_findings if f.start not in models),
            if_flagged=None if biased else evidence,
        )


def _in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=attrgetter("start")))
