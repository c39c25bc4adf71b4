"""A sentence's fixes, each with the probability of bias that the revised sentence gets."""

from dataclasses import dataclass

from biascore.analyzer import Analyzer
from biascore.errors import InputError
from biascore.fixes import fixes_for
from biascore.report import Report, Sentence
from biascore.text.spans import Span


@dataclass(frozen=True)
class Suggestion:
    """`report.text[:start] + inserted + report.text[end:]` is the revised text."""

    target: str
    replacement: str  # It is empty for a deletion.
    start: int
    end: int
    inserted: str
    sentence: str
    probability: float


def suggest(analyzer: Analyzer, report: Report, sentence: Sentence) -> list[Suggestion]:
    """A detector that gives loaded words but no findings gets fixes for those words."""
    text = report.text
    if text[sentence.start : sentence.end] != sentence.text:
        raise InputError("The sentence is not from this report. Analyse the text again.")
    offers = [(finding.text, fix) for finding in sentence.findings for fix in finding.fixes]
    if report.finding_offset is None:
        offers += [
            (word.text, fix)
            for word in sentence.words
            if not word.quoted
            for fix in fixes_for(
                text, sentence.span, Span(word.start, word.end), "", report.quotations
            )
        ]
    revised = [
        text[sentence.start : fix.start] + fix.inserted + text[fix.end : sentence.end]
        for _, fix in offers
    ]
    return [
        Suggestion(target, fix.replacement, fix.start, fix.end, fix.inserted, new, probability)
        for (target, fix), new, probability in zip(
            offers, revised, analyzer.score(revised), strict=True
        )
    ]
