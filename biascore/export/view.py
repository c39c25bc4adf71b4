"""A review in the words that every view of it shares."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from biascore.analyzer import NOT_ENGLISH
from biascore.export.advice import count
from biascore.export.points import open_points, tally
from biascore.report import Finding, Sentence
from biascore.review import Review, Status

CAUTION = (
    "A finding is advice about wording, not about truth or intent. "
    "Some are false alarms, and some slant is missed, so judge each one for yourself."
)
NO_FINDINGS_HEAD = (
    "This reading judges whole sentences only. It gives no reasons or fixes, "
    "apart from those of style rules."
)
_ALL_CLEAR = "No wording of the writer's is left to check. Facts and balance are not checked."
_NONE_BIASED = "No sentence of the writer's reads as biased as a whole."
_VERDICTS: dict[Status, str] = {
    "flagged": "Reads as biased",
    "marked": "Marked as biased by you",
    "dismissed": "Flag dismissed",
    "allowed": "Allowed by house style",
    "plain": "Not biased as a whole",
}


@dataclass(frozen=True)
class ReviewView:
    headline: str
    detail: str
    verdict: str
    progress: str
    credit: str
    all_clear: str  # said in place of an empty list of findings
    warnings: tuple[str, ...]


def percent(probability: float) -> str:
    """Never 0% or 100%: no model is that sure."""
    if not 0.005 <= probability < 0.995:
        return "under 1%" if probability < 0.5 else "over 99%"
    return f"{probability:.0%}"


def view_of(review: Review) -> ReviewView:
    report = review.report
    points = open_points(review)
    notes = sum(point.level == "note" for point in points)
    credit = f"Read by the {report.detector} model"
    if report.type_model != report.detector:
        credit += f", with types from {report.type_model}"
    # Finding nothing in a text that the model cannot read is no all-clear.
    is_english = NOT_ENGLISH not in report.warnings
    return ReviewView(
        tally(points) or ("Nothing to check" if is_english else "Not checked"),
        f"{count(notes, 'note')} on quotations or on what is normal in such copy." if notes else "",
        _verdict(review) or (_NONE_BIASED if is_english else ""),
        _progress(review),
        f"{credit}.",
        _ALL_CLEAR if is_english else "",
        report.warnings + ((NO_FINDINGS_HEAD,) if report.finding_offset is None else ()),
    )


def _verdict(review: Review) -> str:
    own = [sentence for sentence in review.open if review.voice(sentence) == "writer"]
    total = count(len(review.report.sentences), "sentence")
    if not own:
        return ""
    types = Counter(sentence.main_type for sentence in own if sentence.types).most_common()
    kinds = ", ".join(f"{name} ({number})" for name, number in types) or "none is clear"
    verb = "reads" if len(own) == 1 else "read"
    return f"{len(own):,} of {total} {verb} as biased. Bias type: {kinds}."


def _progress(review: Review) -> str:
    dismissed = sum(decision.verdict == "dismissed" for decision in review.decisions)
    if not review.edits and not dismissed:
        return ""
    first = len(open_points(review.untouched, "query"))
    done = [count(len(review.edits), "edit")] if review.edits else []
    done += [f"{dismissed:,} dismissed"] if dismissed else []
    return f"{', '.join(done)}. The first draft had {first:,} to check."


def runs(sentence: Sentence) -> Iterator[tuple[str, Finding | None]]:
    """The sentence's text, cut at its findings."""
    done = 0
    for finding in sentence.findings:
        yield sentence.text[done : finding.start - sentence.start], None
        yield finding.text, finding
        done = finding.end - sentence.start
    yield sentence.text[done:], None


def verdict_on(review: Review, sentence: Sentence) -> str:
    status = review.status(sentence)
    in_quotation = status == "flagged" and review.voice(sentence) == "quoted"
    return "Biased wording in a quotation" if in_quotation else _VERDICTS[status]


def describe(review: Review, sentence: Sentence) -> str:
    """A whole sentence's verdict in one line, for a footnote or a terminal."""
    types = ", ".join(kind.name for kind in sentence.types)
    return f"{verdict_on(review, sentence)}." + (types and f" Type: {types}.")
