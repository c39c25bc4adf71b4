"""Findings and their labels in the cells of a stored run, and how the two compare."""

from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
import pandas as pd

from biascore.fixes.findings import finding_of
from biascore.models.reading import Reading
from biascore.report import Finding, Sentence
from biascore.report.thresholds import logit_offset, shift_logit
from biascore.research.data.findings import match
from biascore.storage import Count, Probability
from biascore.text.doc import Doc
from biascore.text.spans import Span

CLEAR = 2


class Place(msgspec.Struct, frozen=True, array_like=True):
    start: Count
    end: Count

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Marked(Place, frozen=True):
    """A phrase that a labeller marked. Some data sets give no reason or strength."""

    reason: str | None = None
    strength: int | None = None


class Found(Place, frozen=True):
    """A phrase that the model would show at some threshold."""

    reason: str
    score: Probability
    words: Count


CELLS = {"findings": Found, "marked": Marked, "swapped": Place}


def to_cell(places: Iterable[Place]) -> str:
    return msgspec.json.encode(list(places)).decode()


def from_cell(cell: str, column: str) -> tuple[Place, ...]:
    return msgspec.json.decode(cell, type=tuple[CELLS[column], ...])  # type: ignore[valid-type]


def findings_cell(text: str, reading: Reading) -> str:
    """From the model's phrases alone, with no style rule's finding among them."""
    doc, whole = Doc(text), Span(0, len(text))
    findings = (finding_of(doc, whole, phrase) for phrase in reading.phrases)
    return to_cell(Found(*f.span, f.reason, f.score, len(f.text.split())) for f in findings)


@dataclass(frozen=True)
class Thresholds:
    sentence: float
    finding: float | None = None  # None if the model gives no findings.

    def __str__(self) -> str:
        for_findings = "" if self.finding is None else f", and {self.finding:g} for findings"
        return f"{self.sentence:g}{for_findings}"

    def at(self, threshold: float) -> "Thresholds":
        """The two move together, as they do in a report."""
        if self.finding is None:
            return Thresholds(threshold)
        offset = logit_offset(self.sentence, self.finding)
        return Thresholds(threshold, shift_logit(threshold, offset))


def shown_findings(rows: pd.DataFrame, thresholds: Thresholds) -> pd.Series:
    """For each row, the findings that a user would see."""
    assert thresholds.finding is not None
    limits = (thresholds.sentence, thresholds.finding)

    def shown(probability: float, stored: tuple[Found, ...]) -> tuple[Found, ...]:
        possible = {Finding("", *f.span, f.reason, f.score, False, ""): f for f in stored}
        sentence = Sentence("", 0, 0, probability, False, hidden_findings=tuple(possible))
        return tuple(possible[finding] for finding in sentence.at_thresholds(*limits).findings)

    return pd.Series(map(shown, rows["probability"], rows["findings"]), rows.index, object)


def finding_counts(rows: pd.DataFrame, thresholds: Thresholds) -> pd.DataFrame:
    """For each row, how many phrases were marked, found and matched, and so on."""

    def counts(marked: tuple[Marked, ...], found: tuple[Found, ...]) -> dict[str, int]:
        indexes = match([label.span for label in marked], [finding.span for finding in found])
        pairs = [(marked[label], found[finding]) for label, finding in indexes.items()]
        return {
            "sentences": 1,
            "queried": int(bool(found)),
            "marked": len(marked),
            "found": len(found),
            "matched": len(pairs),
            "clear": sum(label.strength == CLEAR for label in marked),
            "clear_matched": sum(label.strength == CLEAR for label, _ in pairs),
            "with_reason": sum(label.reason is not None for label, _ in pairs),
            "same_reason": sum(label.reason == finding.reason for label, finding in pairs),
            "words": sum(finding.words for finding in found),
        }

    return pd.DataFrame(map(counts, rows["marked"], shown_findings(rows, thresholds)), rows.index)
