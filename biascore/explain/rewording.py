"""A sentence's fixes, each with the probability of bias that the revised sentence gets."""

from dataclasses import asdict, dataclass

from biascore.analyzer import Analyzer
from biascore.errors import InputError
from biascore.report import Fix, Report, Sentence
from biascore.text.spans import Span, excerpt_round


@dataclass(frozen=True, kw_only=True)
class Suggestion(Fix):
    target: str  # the finding's words
    sentence: str  # as revised; of an endless one, only the part round the fix
    probability: float


def suggest(analyzer: Analyzer, report: Report, sentence: Sentence) -> list[Suggestion]:
    if report.text[sentence.start : sentence.end] != sentence.text:
        raise InputError("The sentence is not from this report. Analyse the text again.")
    offers = [(finding.text, fix) for finding in sentence.findings for fix in finding.fixes]
    revised = [_revised(sentence, fix) for _, fix in offers]
    return [
        Suggestion(**asdict(fix), target=target, sentence=new, probability=score)
        for (target, fix), new, score in zip(offers, revised, analyzer.score(revised), strict=True)
    ]


def _revised(sentence: Sentence, fix: Fix) -> str:
    start, end = (max(offset - sentence.start, 0) for offset in (fix.start, fix.end))
    text = sentence.text[:start] + fix.inserted + sentence.text[end:]
    return excerpt_round(text, Span(start, start + len(fix.inserted)))
