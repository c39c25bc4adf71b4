"""From a flagged sentence to the edits that lower its score."""

import re
import threading
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from biascore.analyzer import Analyzer
from biascore.errors import InputError
from biascore.explain.rewording import guards
from biascore.explain.rewording.tagging import Token, tag
from biascore.models.reading import Detector, Reading
from biascore.report import Report, Sentence
from biascore.text.spans import Span, index_at

if TYPE_CHECKING:
    from biascore.explain.rewording.proposals import Proposal, Proposer
    from biascore.explain.rewording.ranker import RewordingModel

PER_TARGET = 3
PER_SENTENCE = 6
LONGEST_SENTENCE = 800  # characters
MOST_WORDS = 4  # the most loaded ones are tried
MOST_RESCORED = 8
RESCORED_CHARACTERS = 2000  # in all, which bounds the time
# Odds, not probability, which hardly moves while a second loaded word remains.
MOST_ODDS_KEPT = 0.9
_CLOSING_MARK = re.compile(r'”|(?<=\S)"')


@dataclass(frozen=True)
class Suggestion:
    """`report.text[:start] + inserted + report.text[end:]` is the revised text."""

    target: str
    replacement: str  # empty for a drop
    start: int
    end: int
    inserted: str
    sentence: str
    probability: float


def suggest(analyzer: Analyzer, report: Report, sentence: Sentence) -> list[Suggestion]:
    """Minimal edits of the loaded words in the writer's voice, best first. Often there are none."""
    text = sentence.text
    if report.text[sentence.start : sentence.end] != text:
        raise InputError("The sentence is not from this report. Analyse the text again.")
    if not sentence.words or len(text) > LONGEST_SENTENCE:
        return []
    tokens = tag(text)
    loaded = _loaded(report, sentence, tokens)
    if not loaded:
        return []
    proposals = [
        proposal
        for proposal in _proposer(analyzer.detector).propose(text, tokens, loaded)
        if not _is_quoted(report, sentence, proposal.edit.start, proposal.edit.end)
    ]
    tried = _worth_scoring(proposals, min(MOST_RESCORED, RESCORED_CHARACTERS // len(text)))
    revised = [proposal.edit.apply(text) for proposal in tried]
    suggestions = []
    for proposal, new, reading in zip(tried, revised, analyzer.detector.read(revised), strict=True):
        if _is_calmer(proposal, reading, sentence.probability):
            edit = proposal.edit
            place = (sentence.start + edit.start, sentence.start + edit.end, edit.inserted)
            suggestions.append(
                Suggestion(proposal.target, proposal.replacement, *place, new, reading.probability)
            )
    return suggestions[:PER_SENTENCE]


def _worth_scoring(proposals: list["Proposal"], count: int) -> list["Proposal"]:
    """Every target's best edit comes before any target's second."""
    seen: Counter[str] = Counter()
    turns = {}
    for proposal in proposals:
        turns[proposal] = seen[proposal.target]
        seen[proposal.target] += 1
    return sorted((p for p in proposals if turns[p] < PER_TARGET), key=turns.__getitem__)[:count]


def _is_calmer(proposal: "Proposal", reading: Reading, old: float) -> bool:
    end = proposal.edit.start + len(proposal.edit.inserted)
    new_word = Span(end - len(proposal.replacement), end)
    if proposal.replacement and any(new_word.overlaps(span) for span, _ in reading.loaded):
        return False
    new = reading.probability
    return new < old and new * (1 - old) <= MOST_ODDS_KEPT * old * (1 - new)


def _loaded(report: Report, sentence: Sentence, tokens: list[Token]) -> list[int]:
    places = {sentence.start + token.start: index for index, token in enumerate(tokens)}
    words = sorted(sentence.words, key=lambda word: -word.score)
    found = (places[word.start] for word in words if word.start in places)
    return [
        index
        for index in found
        if guards.may_touch(tokens, index)
        and not _is_quoted(report, sentence, tokens[index].start, tokens[index].end)
    ][:MOST_WORDS]


def _is_quoted(report: Report, sentence: Sentence, start: int, end: int) -> bool:
    span = Span(sentence.start + start, sentence.start + end)
    if index_at(report.quotations, span) is not None:
        return True
    # A closing mark that closes nothing: the opening one was lost, somewhere before it.
    marks = _CLOSING_MARK.finditer(report.text, span.end, sentence.end)
    return any(index_at(report.quotations, Span(*mark.span())) is None for mark in marks)


# Keyed by the detector, so that the base is freed along with it.
_proposers: "WeakKeyDictionary[Detector, Proposer]" = WeakKeyDictionary()
_loading = threading.Lock()


@cache
def _model() -> "RewordingModel":
    from biascore.explain.rewording.ranker import read_model

    return read_model()


def _proposer(detector: Detector) -> "Proposer":
    from biascore.explain.rewording.masked import MaskedWords
    from biascore.explain.rewording.proposals import Proposer
    from biascore.models.devices import pick_device
    from biascore.models.encoder import shared_encoder
    from biascore.models.linear_maps import borrowed

    with _loading:
        if detector not in _proposers:
            model, device = _model(), getattr(detector, "device", None) or pick_device("auto")
            base = shared_encoder(model.base, model.revision, device)
            masked = MaskedWords(base.using(borrowed) if device.type == "cpu" else base)
            _proposers[detector] = Proposer(model, masked)
        return _proposers[detector]
