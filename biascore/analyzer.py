"""Text in, Report out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from biascore.errors import InputError
from biascore.fixes.findings import finding_of
from biascore.models.reading import Detector, Phrase, Reading, TypeModel
from biascore.report import Report, Sentence, Word
from biascore.report.thresholds import logit_offset
from biascore.style import Style, apply_style
from biascore.text.formats.limits import MAX_CHARACTERS
from biascore.text.language import looks_english
from biascore.text.lexemes import find_words, has_words
from biascore.text.quotations import find_quotations
from biascore.text.sentences import split_sentences
from biascore.text.spans import Span, index_at
from biascore.text.words import trim

NOT_ENGLISH = "This does not look like English. The models read English only, so ignore the flags."
_PROGRESS_STEP, _SILENT_STEP = 48, 4096
_PACKS_ONLY = Style()
_WORDLESS = Reading(0.0)  # Emoji and rows of dashes have no wording for a model to judge.

Progress = Callable[[int, int], None]  # It is given the sentences done, and their total.
SentenceKey = tuple[str, str, str, tuple[tuple[int, int], ...]]


def check_text(text: str) -> None:
    """Refuse what cannot be analysed. Needs no model, so it can come before a download."""
    if not isinstance(text, str):
        raise InputError(f"Expected the text as a string, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,} at once. "
            "Analyse it in parts."
        )
    if not trim(text, 0, len(text)):
        raise InputError("There is no text to analyse. Give an article, or at least a sentence.")


class Analyzer:
    """Holds no state between calls, so threads can share one."""

    def __init__(self, detector: Detector, types: TypeModel) -> None:
        self.detector, self.types = detector, types

    @property
    def threshold(self) -> float:
        return self.detector.threshold

    @property
    def fingerprint(self) -> str:
        return "-".join(dict.fromkeys([self.detector.fingerprint, self.types.fingerprint]))

    @property
    def revisions(self) -> dict[str, str]:
        """The commit of each model that came from the hub, by its name."""
        return {m.name: m.revision for m in (self.detector, self.types) if m.revision}

    def score(self, sentences: Iterable[str]) -> list[float]:
        """One probability of bias for each string, with no splitting."""
        if isinstance(sentences, str):
            raise InputError("score() takes a list of sentences. For one text, use analyze().")
        texts = list(sentences)
        for index, text in enumerate(texts):
            if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
                raise InputError(
                    f"Item {index} must be a string of at most {MAX_CHARACTERS:,} characters."
                )
        worded = [text for text in texts if has_words(text)]
        readings = dict(zip(worded, self.detector.read(worded), strict=True))
        return [readings.get(text, _WORDLESS).probability for text in texts]

    def analyze(
        self,
        text: str,
        *,
        style: Style = _PACKS_ONLY,
        previous: Report | None = None,
        progress: Progress | None = None,
    ) -> Report:
        """Sentences that stand unchanged in `previous`, from the same models, are not rescored."""
        scored = previous.sentences if previous and self.made(previous) else ()
        known = {sentence.text: _reading_of(sentence) for sentence in scored}
        reusable = _by_key(previous) if previous and scored else {}
        return self._analyze([text], style, known, reusable, progress)[0]

    def made(self, report: Report) -> bool:
        """A name alone does not tell, since the weights under it may have been replaced."""
        ours = (self.detector.name, self.types.name, self.fingerprint)
        return (report.detector, report.type_model, report.fingerprint) == ours

    def analyze_many(self, texts: Sequence[str], *, style: Style = _PACKS_ONLY) -> list[Report]:
        """A report for each text, with sentences batched across all of them."""
        return self._analyze(texts, style, {}, {}, None)

    def _analyze(
        self,
        texts: Sequence[str],
        style: Style,
        known: dict[str, Reading],
        reusable: dict[SentenceKey, Sentence],
        progress: Progress | None,
    ) -> list[Report]:
        for text in texts:
            check_text(text)
        documents = [(text, split_sentences(text)) for text in texts]
        sentences = dict.fromkeys(text[a:b] for text, spans in documents for a, b in spans)
        known.update((sentence, _WORDLESS) for sentence in sentences if not has_words(sentence))
        unread = sorted((sentence for sentence in sentences if sentence not in known), key=len)
        step = _PROGRESS_STEP if progress else _SILENT_STEP
        for start in range(0, len(unread), step):
            part = unread[start : start + step]
            known.update(zip(part, self._read(part), strict=True))
            if progress:
                progress(start + len(part), len(unread))
        reports = (self._report(text, spans, known, reusable) for text, spans in documents)
        return [apply_style(report, style) for report in reports]

    def _read(self, sentences: list[str]) -> list[Reading]:
        readings = self.detector.read(sentences)
        if self.types is self.detector:  # One model gave both in one pass.
            return readings
        # Unflagged sentences too, so that a lower threshold needs no model.
        types = self.types.classify(sentences)
        return [replace(r, types=kinds) for r, kinds in zip(readings, types, strict=True)]

    def _report(
        self,
        text: str,
        spans: list[Span],
        known: dict[str, Reading],
        reusable: dict[SentenceKey, Sentence],
    ) -> Report:
        quotations = find_quotations(text)

        def sentence_at(span: Span) -> Sentence:
            if reusable and (earlier := reusable.get(_key(text, span, quotations))):
                return _moved(earlier, span.start - earlier.start)
            return _sentence(text, span, known[text[span.start : span.end]], quotations)

        sentences = tuple(map(sentence_at, spans))
        warnings = self.detector.warnings + (() if looks_english(text) else (NOT_ENGLISH,))
        for_findings, offset = self.detector.finding_threshold, None
        if for_findings is not None:
            offset = logit_offset(self.threshold, for_findings)
        return Report(
            text,
            sentences,
            self.threshold,
            detector=self.detector.name,
            type_model=self.types.name,
            quotations=tuple(quotations),
            warnings=warnings,
            fingerprint=self.fingerprint,
            finding_offset=offset,
            revisions=self.revisions,
        )


def _sentence(whole: str, span: Span, reading: Reading, quotations: list[Span]) -> Sentence:
    start, text = span.start, whole[span.start : span.end]
    words = find_words(text)
    quoted = [index_at(quotations, Span(start + a, start + b)) is not None for a, b in words]
    scores: dict[int, float] = {}
    for marked, score in reading.loaded:
        index = index_at(words, marked)
        while index is not None and index < len(words) and words[index].overlaps(marked):
            scores[index] = max(score, scores.get(index, 0.0))
            index += 1
    loaded = tuple(
        Word(text[a:b], start + a, start + b, round(scores[index], 4), quoted[index])
        for index, (a, b) in enumerate(words)
        if index in scores
    )
    return Sentence(
        text,
        *span,
        reading.probability,
        biased=False,
        mostly_quoted=2 * sum(quoted) > len(words),
        possible_words=loaded,
        possible_types=reading.types,
        possible_findings=tuple(finding_of(whole, span, p, quotations) for p in reading.phrases),
    )


def _by_key(report: Report) -> dict[SentenceKey, Sentence]:
    """Rule findings are left out, since they depend on the style and on other sentences."""
    bare = (replace(s, rule_findings=(), findings=()) for s in report.sentences)
    return {_key(report.text, s.span, report.quotations): s for s in bare}


def _key(text: str, sentence: Span, quotations: Sequence[Span]) -> SentenceKey:
    """All that a sentence's findings depend on: its text, its edges and its quotations."""
    start, end = sentence
    marks, index = [], index_at(quotations, sentence)
    while index is not None and index < len(quotations) and quotations[index].start < end:
        opens, closes = quotations[index]
        marks.append((max(opens, start - 1) - start, min(closes, end + 1) - start))
        index += 1
    return text[max(start - 1, 0) : start], text[start:end], text[end : end + 2], tuple(marks)


def _moved(sentence: Sentence, by: int) -> Sentence:
    """Finding fixes is the slow part of building a sentence, so an unchanged one is only moved."""
    if not by:
        return sentence

    def moved(part: Any, **changes: object) -> Any:
        return replace(part, start=part.start + by, end=part.end + by, **changes)

    findings = (moved(f, fixes=tuple(map(moved, f.fixes))) for f in sentence.possible_findings)
    words = tuple(map(moved, sentence.possible_words))
    return moved(sentence, possible_words=words, possible_findings=tuple(findings))


def _reading_of(sentence: Sentence) -> Reading:
    def within(start: int, end: int) -> Span:
        return Span(start - sentence.start, end - sentence.start)

    loaded = tuple((within(word.start, word.end), word.score) for word in sentence.possible_words)
    phrases = tuple(
        Phrase(within(f.start, f.end), f.reason, f.score, f.clear)
        for f in sentence.possible_findings
    )
    return Reading(sentence.probability, loaded, sentence.possible_types, phrases)
