"""Text in, Report out."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex, cast

from biascore.checks.messages import Messages
from biascore.checks.questions import with_questions
from biascore.errors import InputError
from biascore.fixes.findings import finding_of
from biascore.models.reading import Reading, Role
from biascore.models.registry import DEFAULT, AnyDetector, AnyTypeModel, load_detector
from biascore.models.sentence_cache import SentenceCache
from biascore.report import Models, Report, Sentence
from biascore.report.levels import NEWS, profile_named
from biascore.report.sources import Place
from biascore.report.thresholds import logit_offset
from biascore.sources.finder import find_sources
from biascore.style import Style, apply_style
from biascore.text.doc import Doc
from biascore.text.english import looks_english
from biascore.text.formats.limits import MAX_CHARACTERS
from biascore.text.spans import Span, overlapping
from biascore.text.words import trim

if TYPE_CHECKING:
    from biascore.models.findings_model import FindingsModel

NOT_ENGLISH = "This does not look like English. The models read English only, so ignore the flags."
NO_SPEAKERS = "These models find no speakers, so no sources are listed."
BORROWED = f"The fixes and speakers come from the default model, {DEFAULT}."
_PROGRESS_STEP, _SILENT_STEP = 48, 4096
_PACKS_ONLY = Style()
_WORDLESS = Reading(0.0)  # Emoji and rows of dashes have no wording for a model to judge.

Progress = Callable[[int, int], None]  # given the sentences done, and their total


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


def check_texts(texts: Iterable[str], caller: str) -> list[str]:
    """Any iterable of strings as a list. A table or a mapping would give its column names."""
    is_table = len(getattr(texts, "shape", ())) > 1 or hasattr(type(texts), "columns")
    if is_table or isinstance(texts, Mapping):
        remedy = "Give its column of text, such as data['text']."
    elif isinstance(texts, str):
        remedy = "For one text, use analyze(), or put it in a list."
    elif isinstance(texts, bytes | bytearray | memoryview) or not isinstance(texts, Iterable):
        remedy = "Read or decode the texts first."
    else:
        listed = list(texts)
        for index, text in enumerate(listed):
            if not isinstance(text, str):
                raise InputError(f"Item {index} is a {type(text).__name__}. Give only strings.")
            if len(text) > MAX_CHARACTERS:
                raise InputError(f"Item {index} is past {MAX_CHARACTERS:,} characters. Split it.")
        return listed
    raise InputError(f"{caller}() takes a list of strings, not a {type(texts).__name__}. {remedy}")


class Analyzer:
    """Threads can share one. Unless it is given a `cache`, it keeps nothing between calls."""

    def __init__(
        self, detector: AnyDetector, types: AnyTypeModel, *, cache: SentenceCache | None = None
    ) -> None:
        self.detector, self.types, self._cache = detector, types, cache
        self.reload: Callable[[], Analyzer] | None = None  # set by `biascore.load`

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A pickle names the models, so that no weights are copied to a worker."""
        return (self.reload, ()) if self.reload else super().__reduce_ex__(protocol)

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

    @cached_property
    def _reader(self) -> "FindingsModel | None":
        """The model that gives fixes and speakers. An older findings model borrows the default."""
        for model in (self.detector, self.types):
            if getattr(model, "finds_roles", False):
                return cast("FindingsModel", model)
        marks_phrases = self.detector.finding_threshold is not None
        return cast("FindingsModel", load_detector(DEFAULT)) if marks_phrases else None

    def made(self, report: Report) -> bool:
        """A name alone does not tell, since the weights under it may have been replaced."""
        ours = (self.detector.name, self.types.name, self.fingerprint)
        return (report.detector, report.type_model, report.fingerprint) == ours

    def score(self, sentences: Iterable[str]) -> list[float]:
        """One probability of bias for each string, with no splitting."""
        texts = check_texts(sentences, "score")
        worded = list(filter(_has_words, texts))
        readings = dict(zip(worded, self.detector.read(worded), strict=True))
        return [readings.get(text, _WORDLESS).probability for text in texts]

    def analyze(
        self,
        text: str,
        *,
        style: Style = _PACKS_ONLY,
        profile: str = NEWS,
        previous: Report | None = None,
        progress: Progress | None = None,
    ) -> Report:
        """Sentences that these models read for `previous` are not read again."""
        check_text(text)
        profile_named(profile)
        earlier = previous.cache if previous and self.made(previous) else None
        doc, cache = Doc(text), self._cache or earlier or SentenceCache()
        report = self._report(doc, self._readings([doc], cache, progress), style, profile)
        return replace(report, cache=cache)

    def analyze_many(
        self, texts: Iterable[str], *, style: Style = _PACKS_ONLY, profile: str = NEWS
    ) -> list[Report]:
        """A report for each text, with sentences batched across all of them."""
        profile_named(profile)
        docs = [Doc(text) for text in check_texts(texts, "analyze_many")]
        for index, doc in enumerate(docs):
            if not trim(doc.text, 0, len(doc.text)):
                raise InputError(f"Item {index} has no text to analyse. Leave it out.")
        readings, reports = self._readings(docs, self._cache, None), []
        while docs:  # Each Doc is let go, since its tokens outweigh its report.
            doc = docs.pop()
            reports.append(replace(self._report(doc, readings, style, profile), doc=Doc(doc.text)))
        return reports[::-1]

    def _readings(
        self, docs: list[Doc], cache: SentenceCache | None, progress: Progress | None
    ) -> dict[str, Reading]:
        sentences = dict.fromkeys(doc[span] for doc in docs for span in doc.sentences)
        known = cache.known(sentences) if cache else {}
        known.update((sentence, _WORDLESS) for sentence in sentences if not _has_words(sentence))
        unread = sorted((sentence for sentence in sentences if sentence not in known), key=len)
        step = _PROGRESS_STEP if progress else _SILENT_STEP
        for start in range(0, len(unread), step):
            part = unread[start : start + step]
            known |= (read := dict(zip(part, self._read(part), strict=True)))
            if cache:
                cache.keep(read)
            if progress:
                progress(start + len(part), len(unread))
        return known

    def _read(self, sentences: list[str]) -> list[Reading]:
        """Unflagged sentences get types too, so that a lower threshold needs no model."""
        readings = self.detector.read(sentences)
        if self._reader and self._reader is not self.detector:
            others = self._reader.read(sentences, [reading.phrases for reading in readings])
            readings = [
                replace(other, probability=one.probability)
                for one, other in zip(readings, others, strict=True)
            ]
        if self.types is (self._reader or self.detector):
            return readings
        types = self.types.classify(sentences)
        return [replace(r, types=kinds) for r, kinds in zip(readings, types, strict=True)]

    def _report(self, doc: Doc, readings: dict[str, Reading], style: Style, profile: str) -> Report:
        read = [(span, readings[doc[span]]) for span in doc.sentences]
        roles: list[Role] = [
            role._replace(span=role.span.shifted(span.start))
            for span, reading in read
            for role in reading.roles
        ]
        sources = find_sources(doc, roles) if self._reader else ()
        warnings = self.detector.warnings + (() if looks_english(doc.text) else (NOT_ENGLISH,))
        if self._reader not in (self.detector, self.types):
            warnings += (BORROWED if self._reader else NO_SPEAKERS,)
        for_findings, offset = self.detector.finding_threshold, None
        if for_findings is not None:
            offset = logit_offset(self.threshold, for_findings)
        messages = Messages(doc, sources)
        report = Report(
            doc.text,
            tuple(_sentence(doc, span, reading, messages) for span, reading in read),
            self.threshold,
            Models(self.detector.name, self.types.name),
            quotations=tuple(Place(*span) for span in doc.quotations),
            sources=sources,
            warnings=warnings,
            fingerprint=self.fingerprint,
            revisions=self.revisions,
            finding_offset=offset,
            profile=profile,
            doc=doc,
        )
        return with_questions(apply_style(report, style))


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _sentence(doc: Doc, span: Span, reading: Reading, messages: Messages) -> Sentence:
    """With every finding hidden, until a threshold is set."""
    quoted = [quotation.within(span) for quotation in overlapping(doc.quotations, span)]
    words = [sum(token.is_word for token in doc.tokens_in(part)) for part in (span, *quoted)]
    findings = tuple(messages.explained(finding_of(doc, span, one)) for one in reading.phrases)
    return Sentence(
        doc[span],
        *span,
        reading.probability,
        biased=False,
        mostly_quoted=2 * sum(words[1:]) > words[0],
        types=reading.types,
        hidden_findings=findings,
    )
