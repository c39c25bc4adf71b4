"""A review as the files that an editor hands back."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import PurePath
from typing import Any

from biascore.errors import InputError
from biascore.export.advice import source_of
from biascore.report import Sentence
from biascore.report.levels import Level, reaches
from biascore.review import Review
from biascore.tables.export import csv_file
from biascore.text.spans import excerpt_round

DEFAULT_AUTHOR = "biascore"


@dataclass(frozen=True)
class Original:
    """The file that the first draft was read from."""

    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()


@dataclass(frozen=True)
class Options:
    original: Original | None = None
    author: str = DEFAULT_AUTHOR
    suggest: bool = False  # Each sure first fix goes in as a tracked change.
    min_level: Level | None = None  # Unless it is given, only Word leaves notes out.
    zone: tzinfo | None = None  # Of the editor, on a host.

    def original_if(self, suffix: str) -> bytes | None:
        return self.original.data if self.original and self.original.suffix == suffix else None


def _text(review: Review, _: Options) -> bytes:
    return review.report.text.encode("utf-8", "replace")


def _json(review: Review, _: Options) -> bytes:
    return review.to_json().encode()


def _html(review: Review, options: Options) -> bytes:
    from biascore.export.html import to_html

    return to_html(review, options.min_level or "note")


def _docx(review: Review, options: Options) -> bytes:
    from biascore.export.word import to_docx

    original = options.original_if(".docx")
    return to_docx(
        review,
        original=original,
        author=options.author,
        suggest=options.suggest,
        zone=options.zone,
        min_level=options.min_level or "query",
    )


def _markdown(review: Review, options: Options) -> bytes:
    from biascore.export.markdown import to_markdown

    if (original := options.original_if(".md")) is None:
        raise InputError("Only a Markdown file can come back as Markdown. Choose another format.")
    return to_markdown(review, original)


def _notes(review: Review, sentence: Sentence) -> str:
    """The sentence's own note, then those on its findings."""
    on_findings = (f"“{f.text}”: {review.note(f)}" for f in sentence.findings if review.note(f))
    return "\n".join(filter(None, [review.note(sentence), *on_findings]))


def _sentences(review: Review, _: Options) -> bytes:
    rows = []
    for number, s in enumerate(review.report.sentences, 1):
        statuses = {f: review.finding_status(s, f) for f in s.findings}
        allowed = {w.start for f in s.findings if statuses[f] == "allowed" for w in f.words}
        rows.append(
            (
                *(number, s.text, *s.span, round(s.probability, 4), review.status(s)),
                *(review.voice(s), "|".join(kind.name for kind in s.types)),
                "|".join(word.text for word in s.words if word.start not in allowed),
                *(_notes(review, s), review.report.detector, review.report.type_model),
                "|".join(f.text for f in s.findings if statuses[f] == "open"),
            )
        )
    columns = "number text start end probability status voice types words note"
    return csv_file([f"{columns} detector type_model findings".split(), *rows])


def _findings(review: Review, options: Options) -> bytes:
    """A note on a sentence, or on words that are no longer a finding, has a row too."""
    rows: list[tuple[Any, ...]] = []
    for number, s in enumerate(review.report.sentences, 1):
        rows += [
            (
                *(number, f.text, *f.span, f.reason, "clear" if f.clear else "mild"),
                *("quoted" if f.quoted else "writer", review.finding_status(s, f), f.message),
                *("|".join(fix.replacement or "(delete)" for fix in f.fixes), review.note(f)),
                source_of(f, review.report.detector),
                *(excerpt_round(s.text, f.span.shifted(-s.start)), f.level),
            )
            for f in s.findings
            if reaches(f.level, options.min_level or "note")
        ]
        rows += [
            (number, d.text, *d.span, "", "", "", "note", "", "", d.note, "", "", "")
            for d in review.decisions_on(s)
            if d.note
        ]
    columns = "sentence_number text start end reason strength voice status message fixes note"
    return csv_file([f"{columns} source sentence level".split(), *rows])


def own_labels(review: Review) -> list[tuple[str, int, str, str]]:
    """The editor's verdicts on sentences, each on the wording that it was given on."""
    earlier = [decision for edit in review.edits for decision in edit.displaced]
    earlier += [decision for decision in review.decisions if decision.was or decision.deleted]
    latest = {
        d.was or d.text: (d.verdict, d.note) for d in earlier if d.verdict and not d.on_phrase
    }
    for sentence in review.report.sentences:
        status = review.status(sentence)
        is_reworded = any(decision.was for decision in review.decisions_on(sentence))
        if (status == "marked" or status == "dismissed") and not is_reworded:
            latest[sentence.text] = (status, _notes(review, sentence))
    return [(text, int(said == "marked"), said, note) for text, (said, note) in latest.items()]


def _labels(review: Review, _: Options) -> bytes:
    return csv_file([("text", "label", "decision", "note"), *own_labels(review)])


@dataclass(frozen=True)
class Export:
    label: str
    file_name: str
    mime: str
    write: Callable[[Review, Options], bytes]

    def render(self, review: Review, options: Options | None = None) -> bytes:
        return self.write(review, options or Options())


_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
EXPORTS = {
    "docx": Export("Word file with tracked changes", "review.docx", _WORD, _docx),
    "md": Export("Revised Markdown", "revised.md", "text/markdown", _markdown),
    "txt": Export("Revised text", "revised.txt", "text/plain", _text),
    "html": Export("Report to read or print (HTML)", "report.html", "text/html", _html),
    "json": Export("Review to reopen later (JSON)", "review.json", "application/json", _json),
    "findings": Export("Findings (CSV)", "findings.csv", "text/csv", _findings),
    "csv": Export("Sentences (CSV)", "sentences.csv", "text/csv", _sentences),
    "labels": Export("Your decisions, for training (CSV)", "decisions.csv", "text/csv", _labels),
}
