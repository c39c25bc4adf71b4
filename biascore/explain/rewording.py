"""A sentence's fixes, each with the probability of bias that the revised sentence gets."""

from dataclasses import asdict, dataclass

from biascore.analyzer import Analyzer
from biascore.errors import InputError
from biascore.report import Fix, Report, Sentence


@dataclass(frozen=True, kw_only=True)
class Suggestion(Fix):
    target: str  # the finding's words
    sentence: str  # as revised
    probability: float


def suggest(analyzer: Analyzer, report: Report, sentence: Sentence) -> list[Suggestion]:
    text = report.text
    if text[sentence.start : sentence.end] != sentence.text:
        raise InputError("The sentence is not from this report. Analyse the text again.")
    offers = [(finding.text, fix) for finding in sentence.findings for fix in finding.fixes]
    revised = [
        text[sentence.start : fix.start] + fix.inserted + text[fix.end : sentence.end]
        for _, fix in offers
    ]
    return [
        Suggestion(**asdict(fix), target=target, sentence=new, probability=score)
        for (target, fix), new, score in zip(offers, revised, analyzer.score(revised), strict=True)
    ]
