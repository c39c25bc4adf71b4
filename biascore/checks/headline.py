"""The headline against its story. Each kind of question is asked at most once."""

from collections.abc import Iterator
from itertools import pairwise

from biascore.checks.certainty import dropped_hedge
from biascore.checks.figures import unsupported
from biascore.checks.stems import stems
from biascore.report import Report
from biascore.report.levels import Level
from biascore.report.sources import Place, Question
from biascore.sources.vocabulary import PEOPLE, VERBS, WORDS
from biascore.text.spans import Span, overlapping
from biascore.text.tokens import Token
from biascore.text.word_lists import word_lists

_FEWEST_TOKENS = 20  # in a story that can bear anything out
_LEAD = 4  # sentences
_SURE = 0.8
_CREDITING = WORDS["plain"] | WORDS["doubting"] | word_lists("checks/headline")["crediting"]


def ask_of_headline(report: Report) -> Iterator[Question]:
    doc = report.doc
    if not (headline := doc.headline):
        return
    head = doc.tokens_in(headline)
    if len(story := doc.tokens[len(head) :]) < _FEWEST_TOKENS:
        return
    sentences = [sentence for sentence in report.sentences if sentence.start >= headline.end]
    tokens = [doc.tokens_in(sentence.span) for sentence in sentences]
    if span := next(unsupported(head, story), None):
        message = f"The headline has “{doc[span]}”, and the story does not. Is the figure right?"
        yield _question("figure", "serious", message, span)
    quotations = overlapping(doc.quotations, headline)
    # Without a speaker, the marks are often a British paraphrase or a sneer, and quote nobody.
    is_credited = any(token.norm in _CREDITING for token in head) or any(
        colon.text == ":" and _is_a_speaker(word, story) for word, colon in pairwise(head)
    )
    for span in quotations if is_credited and head[-1].text != "?" else ():
        quoted, told = stems(doc.tokens_in(span)), list(map(stems, tokens))
        if quoted.difference(*told) and all(2 * len(quoted & one) <= len(quoted) for one in told):
            message = f"The headline quotes {doc[span]}, and the story does not. Who said it?"
            yield _question("quotation", "serious", message, span)
            break
    if not quotations and (hedge := dropped_hedge(head, tokens[:_LEAD])):
        message = (
            f"The headline states as fact what the story qualifies with “{hedge.text}”. "
            "Should the headline qualify it too?"
        )
        yield _question("certainty", "query", message, headline, hedge.span)
    # The model's findings at any threshold, so that the sensitivity changes no question.
    slanted = [
        finding
        for sentence in report.sentences[: len(report.sentences) - len(sentences) + _LEAD]
        for finding in sentence.possible_findings
        if finding.score >= _SURE and not finding.quoted
    ]
    is_a_sources = head[1:] and head[1].text == ":"  # "Velde: tax will ruin us"
    if slanted and slanted[-1].end <= headline.end and not is_a_sources:
        in_story = stems(story)
        clear = (finding for finding in slanted if finding.clear)
        if own := [f for f in clear if in_story.isdisjoint(stems(doc.tokens_in(f.span)))]:
            message = (
                f"The headline has “{own[0].text}”, where the story opens in plain words. "
                "Does the story bear it out?"
            )
            yield _question("slant", "query", message, own[0].span)


def _is_a_speaker(word: Token, story: list[Token]) -> bool:
    """As in "Velde:" and "Mayor:", and not "Analysis:"."""
    said = ((a.norm, b.norm) for a, b in pairwise(story) if a.norm in VERBS or b.norm in VERBS)
    return word.norm in PEOPLE or any(word.norm in pair for pair in said)


def _question(kind: str, level: Level, message: str, *evidence: Span) -> Question:
    name = f"headline-{kind}"
    return Question(name, name, message, tuple(Place(*span) for span in evidence), level=level)
