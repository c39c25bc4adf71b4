"""A message about a finding's own words: what they imply, and of whom."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from biascore.report import Finding
from biascore.report.reasons import NO_REASON, REASONS
from biascore.report.sources import Source
from biascore.storage.paths import ASSETS
from biascore.text.doc import Doc
from biascore.text.spans import Span, index_at
from biascore.text.tokens import Token, tokenize
from biascore.text.word_lists import word_lists

IMPLICATIONS, FORMS = ASSETS / "checks" / "implications.tsv", ASSETS / "checks" / "forms.tsv"
_SENSES = word_lists("checks/senses")
_LONGEST = 6  # in tokens; a longer finding is about more than any one phrase in it
IN_QUOTATION = "These are a source's words: leave them as they are, or paraphrase them."
_OF_SPEECH = ("attribution", "insinuation", "judgement")


class Messages:
    def __init__(self, doc: Doc, sources: Sequence[Source]) -> None:
        named = [source for source in sources if source.named]
        self._doc = doc
        self._said = sorted((s.span, s.verb, one.name) for one in named for s in one.statements)
        self._spans = [span for span, *_ in self._said]

    def explained(self, finding: Finding) -> Finding:
        """One that has a message keeps it."""
        reason = REASONS.get(finding.reason)
        if finding.message or not reason:
            return replace(finding, message=finding.message or NO_REASON)
        words, line = implication(finding.text, finding.reason) or (finding.text, reason.why)
        if "{speaker}" in line:
            line = line.replace("{speaker}", self._speaker(finding) or "the speaker")
        advice = reason.with_fix if finding.fixes else reason.without_fix
        words = " ".join(words.strip('"“”').split())
        message = f"“{words}” {line}. {IN_QUOTATION if finding.quoted else advice}"
        return replace(finding, message=message)

    def _speaker(self, finding: Finding) -> str | None:
        """Only where the words are the verb of a named source's statement, or its adverb."""
        if finding.quoted or (index := index_at(self._spans, finding.span)) is None:
            return None
        _, verb, name = self._said[index]
        reach = 2 * finding.text.endswith("ly")  # past the space, into the next word
        near = self._doc.tokens_in(Span(finding.start - reach, finding.end + reach))
        return name if set(verb.split()) & {token.norm for token in near} else None


def implication(words: str, reason: str) -> tuple[str, str] | None:
    """The longest known phrase in these words, as typed, and what it implies."""
    tokens = tokenize(words)
    for length in range(len(tokens) if len(tokens) <= _LONGEST else 0, 0, -1):
        for first in range(len(tokens) - length + 1):
            part = tokens[first : first + length]
            is_negated = any(token.norm in _SENSES["negations"] for token in tokens[:first])
            is_unsure = _key(part).replace(" ", "_") in _SENSES["several"]
            if is_negated or (is_unsure and length < len(tokens)):
                continue
            for line, only in _lines().get(_key(part), ()):
                # A footballer "blasts" a ball, and is no speaker.
                if only == reason or not (
                    only or ("{speaker}" in line and reason not in _OF_SPEECH)
                ):
                    return words[part[0].start : part[-1].end], line
    return None


@cache
def _lines() -> dict[str, list[tuple[str, str]]]:
    """For each form of a phrase, its lines, each with the reason that it is kept for, if any."""
    lines: dict[str, list[tuple[str, str]]] = {}
    for phrase, line, *only in rows_of(IMPLICATIONS):
        lines.setdefault(phrase, []).append((line, "".join(only)))
    forms = {form: lines[phrase] for phrase, *others in rows_of(FORMS) for form in others}
    return {_key(tokenize(phrase)): found for phrase, found in (forms | lines).items()}


def _key(tokens: Sequence[Token]) -> str:
    return " ".join(token.norm for token in tokens).replace("-", " ")


def rows_of(file: Path) -> list[list[str]]:
    lines = file.read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
