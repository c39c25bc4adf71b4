"""A review laid out for reading, in the words that every view of it shares.

Text is cut into runs here, so no view has to count characters: JavaScript counts them differently.
"""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from biascore.bias_types import NO_CLEAR_TYPE, meaning
from biascore.report import Sentence, Voice
from biascore.review import Review, Status
from biascore.sensitivity import levels
from biascore.text.lines import find_blocks
from biascore.text.spans import Span, index_at

CAUTION = (
    "On ordinary news, many flags are false alarms: read each one and judge for yourself. "
    "A flag is advice about wording, not a finding about truth or intent."
)
STRENGTHS = ("slight", "clear", "strong")
_MARKED_TYPE = "marked by you"


@dataclass(frozen=True)
class Run:
    text: str
    loaded: bool = False
    quoted: bool = False


@dataclass(frozen=True)
class TypeView:
    name: str
    chance: str
    meaning: str


@dataclass(frozen=True)
class SentenceView:
    start: int
    text: str
    gap: str  # the white space before it, inside its paragraph
    runs: tuple[Run, ...]
    status: Status
    voice: Voice
    strength: str
    mark: str
    probability: float
    chance: str
    verdict: str
    kind: str  # the types in a phrase
    types: tuple[TypeView, ...]
    words: tuple[str, ...]
    note: str

    @property
    def is_open(self) -> bool:
        return self.status in ("flagged", "marked")


@dataclass(frozen=True)
class TypeCount:
    name: str
    writer: int
    quoted: int


@dataclass(frozen=True)
class ReviewView:
    headline: str
    detail: str
    progress: str
    credit: str
    warnings: tuple[str, ...]
    types: tuple[TypeCount, ...]
    paragraphs: tuple[tuple[SentenceView, ...], ...]

    @property
    def sentences(self) -> list[SentenceView]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]


def percent(probability: float) -> str:
    """Never 0% or 100%: no model is that sure."""
    if not 0.005 <= probability < 0.995:
        return "under 1%" if probability < 0.5 else "over 99%"
    return f"{probability:.0%}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def view_of(review: Review) -> ReviewView:
    report = review.report
    blocks, cuts = find_blocks(report.text), levels(report.detector)
    paragraphs: dict[int | None, list[SentenceView]] = {}
    end = 0
    for sentence in report.sentences:
        paragraph = paragraphs.setdefault(index_at(blocks, Span(sentence.start, sentence.end)), [])
        gap = report.text[end : sentence.start] if paragraph else ""
        paragraph.append(_sentence(review, sentence, gap, cuts))
        end = sentence.end
    credit = (
        f"Read by the {report.detector} model, with types from {report.type_model}. "
        f"Flagged where the chance of bias is {report.threshold:.0%} or more."
    )
    return ReviewView(
        *_summary(review),
        _progress(review),
        credit,
        report.warnings,
        _type_counts(review),
        tuple(map(tuple, paragraphs.values())),
    )


def _summary(review: Review) -> tuple[str, str]:
    tally, total = review.tally, len(review.report.sentences)
    others = {"dismissed": tally.dismissed, "allowed by house style": tally.allowed}
    aside = "".join(f" {number:,} {label}." for label, number in others.items() if number)
    if not tally.open:
        return f"No open flags in {count(total, 'sentence')}", (
            f"The model can miss things, and does not check facts or balance.{aside}"
        )
    return f"{tally.open:,} of {count(total, 'sentence')} may be biased", (
        f"{tally.open_writer:,} in the writer's own words, "
        f"{tally.open_quoted:,} in quotations.{aside}"
    )


def _progress(review: Review) -> str:
    tally = review.tally
    if not review.edits and not review.decisions:
        return ""
    done = [count(tally.edits, "edit"), f"{tally.dismissed} dismissed", f"{tally.marked} marked"]
    return (
        f"First draft: {count(tally.first_draft, 'flag')}. Now: {tally.open} ({', '.join(done)})."
    )


def _type_counts(review: Review) -> tuple[TypeCount, ...]:
    pairs = [
        (s.main_type if s.biased else _MARKED_TYPE, review.house_style.apply(s).voice)
        for s in review.open
    ]
    voices = Counter(pairs)
    names = Counter(name for name, _ in pairs).most_common()
    return tuple(TypeCount(n, voices[n, "writer"], voices[n, "quoted"]) for n, _ in names)


def _sentence(review: Review, sentence: Sentence, gap: str, cuts: dict[str, float]) -> SentenceView:
    status, sentence = review.status(sentence), review.house_style.apply(sentence)
    strength = STRENGTHS[sum(sentence.probability >= cuts[level] for level in ("Low", "Lowest"))]
    verdicts = {
        "flagged": "Biased wording in a quotation"
        if sentence.voice == "quoted"
        else "Biased wording",
        "marked": "Marked by you",
        "dismissed": "Flag dismissed",
        "allowed": "Allowed by house style",
        "plain": "Not flagged",
    }
    kind = ", ".join(kind.name for kind in sentence.types) or NO_CLEAR_TYPE
    underlined = [Span(w.start, w.end) for w in sentence.words if status in ("flagged", "marked")]
    return SentenceView(
        start=sentence.start,
        text=sentence.text,
        gap=gap,
        runs=_runs(sentence, underlined, review.report.quotations),
        status=status,
        voice=sentence.voice,
        strength=strength,
        mark=mark(status, strength, sentence.voice),
        probability=sentence.probability,
        chance=percent(sentence.probability),
        verdict=verdicts[status],
        kind=kind if sentence.biased else "",
        types=tuple(
            TypeView(t.name, percent(t.probability), meaning(t.name)) for t in sentence.types
        ),
        words=tuple(word.text for word in sentence.words),
        note=review.note(sentence),
    )


def _runs(sentence: Sentence, words: list[Span], quotations: tuple[Span, ...]) -> tuple[Run, ...]:
    first = bisect_left(quotations, sentence.start, key=lambda span: span.end)
    last = bisect_left(quotations, sentence.end, key=lambda span: span.start)
    edges = {edge for span in (*words, *quotations[first:last]) for edge in span}
    inner = sorted(edge for edge in edges if sentence.start < edge < sentence.end)
    return tuple(
        Run(
            sentence.text[start - sentence.start : end - sentence.start],
            loaded=index_at(words, Span(start, end)) is not None,
            quoted=index_at(quotations, Span(start, end)) is not None,
        )
        for start, end in pairwise([sentence.start, *inner, sentence.end])
    )


def mark(status: Status, strength: str, voice: Voice) -> str:
    """A sign before the sentence, so that colour is never the only signal."""
    if status == "flagged":
        return ("○" if voice == "quoted" else "●") * (STRENGTHS.index(strength) + 1)
    return {"marked": "◆", "dismissed": "✓", "allowed": "§"}.get(status, "")


@dataclass(frozen=True)
class LegendEntry:
    label: str
    classes: str
    mark: str = ""


def legend(view: ReviewView) -> list[LegendEntry]:
    present = {sentence.status for sentence in view.sentences}
    decided: dict[Status, str] = {
        "marked": "marked by you",
        "dismissed": "dismissed",
        "allowed": "house style",
    }
    return [
        *(LegendEntry(s, f"sentence flagged {s}", mark("flagged", s, "writer")) for s in STRENGTHS),
        LegendEntry(
            "in a quotation", "sentence flagged quoted", mark("flagged", "clear", "quoted")
        ),
        LegendEntry("loaded word", "loaded"),
        LegendEntry("a source's loaded word", "loaded in-quotation"),
        *(
            LegendEntry(label, f"sentence {status}", mark(status, "", "writer"))
            for status, label in decided.items()
            if status in present
        ),
    ]


def describe(sentence: SentenceView) -> str:
    """One line for a comment, a footnote or a terminal."""
    parts = [f"{sentence.verdict} ({sentence.chance} chance of bias)."]
    if sentence.kind:
        parts.append(
            f"Type: {sentence.kind}." if sentence.types else f"{sentence.kind.capitalize()}."
        )
    if sentence.words:
        parts.append(f"Words: {', '.join(sentence.words)}.")
    return " ".join(parts)
