"""A batch of articles to the rows of the output tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from biascore.analyzer import Analyzer, check_text
from biascore.errors import InputError
from biascore.report import Finding, Report
from biascore.report.levels import NEWS
from biascore.report.sources import unnamed_share
from biascore.research.collections.articles import Article
from biascore.review import Review
from biascore.style import Style
from biascore.style.lists import DELETE
from biascore.text.spans import excerpt_round
from biascore.text.tokens import find_words

# Our columns and their types. They follow the user's own.
FORMAT_1_ARTICLE_COLUMNS = {
    "article_number": int,
    "sentences": int,
    "biased": int,
    "biased_writer": int,
    "biased_quoted": int,
    "types": str,
    "words_writer": str,
    "words_quoted": str,
    "warnings": str,
    "problem": str,
    "detector": str,
    "type_model": str,
    "threshold": float,
    "text_column": str,
}
FINDING_COUNTS = {"findings": int, "findings_writer": int, "findings_quoted": int}
SOURCE_COLUMNS = {"source_count": int, "unnamed_share": float}
ARTICLE_COLUMNS = {
    **FORMAT_1_ARTICLE_COLUMNS,
    "fingerprint": str,
    "revisions": str,
    "word_count": int,
    **FINDING_COUNTS,
    "phrases": str,
    **SOURCE_COLUMNS,
}
_PLACE = {"article_number": int, "sentence_number": int, "text": str, "start": int, "end": int}
SENTENCE_COLUMNS = _PLACE | {
    "probability": float,
    "biased": int,
    "voice": str,
    "types": str,
    "words": str,
    "findings": int,
}
FINDING_COLUMNS = _PLACE | {
    "reason": str,
    "score": float,
    "clear": int,
    "voice": str,
    "rule": str,
    "message": str,
    "fixes": str,
    "sentence": str,
    "level": str,
}
TABLES = {
    "articles": ARTICLE_COLUMNS,
    "sentences": SENTENCE_COLUMNS,
    "findings": FINDING_COLUMNS,
    "problems": {"article_number": int, "where": str, "problem": str},
}
PREFIX = "biascore_"
FINGERPRINT = "sha256:{}"
_UNSCORED = {name: kind() for name, kind in ARTICLE_COLUMNS.items()}
_UNSCORED |= dict.fromkeys([*FINDING_COUNTS, *SOURCE_COLUMNS])
_REPEATED = 1000  # A longer cell is cut where rows repeat it, or the tables would be quadratic.
_BATCH_CHARACTERS, _BATCH_ARTICLES = 30_000, 200

Row = dict[str, Any]
Rows = dict[str, list[Row]]  # By the table's name.


def batches(articles: Iterable[Article]) -> Iterator[list[Article]]:
    """Always the same batches for the same input, which is what lets a run resume."""
    batch: list[Article] = []
    size = 0
    for article in articles:
        batch.append(article)
        size += sum(map(len, article.cells.values()))
        if size >= _BATCH_CHARACTERS or len(batch) == _BATCH_ARTICLES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@dataclass(frozen=True)
class Scoring:
    """Everything but the model and the articles that decides a batch's rows."""

    columns: tuple[str, ...]
    text_column: str
    threshold: float | None = None
    style: Style = field(default_factory=Style)
    profile: str = NEWS

    def schema(self, table: str) -> dict[str, type]:
        """The user's columns keep their names. One of ours that clashes takes a prefix."""
        if table == "problems":
            return TABLES[table]
        theirs = [c for c in self.columns if table == "articles" or c != self.text_column]
        schema: dict[str, type] = dict.fromkeys(theirs, str)
        taken = {name.casefold() for name in theirs}
        for name, kind in TABLES[table].items():
            while name in taken:
                name = PREFIX + name
            schema[name] = kind
        return schema

    def rows(self, analyzer: Analyzer, articles: Sequence[Article]) -> Rows:
        threshold = analyzer.threshold if self.threshold is None else self.threshold
        problems = {a.number: a.problem or _fault(a.cells[self.text_column]) for a in articles}
        texts = [a.cells[self.text_column] for a in articles if not problems[a.number]]
        reports = iter(analyzer.analyze_many(texts, style=self.style, profile=self.profile))
        names = {table: list(self.schema(table)) for table in TABLES}
        made_by = _made_by(analyzer) | {"threshold": threshold, "text_column": self.text_column}
        rows: Rows = {table: [] for table in TABLES}
        for article in articles:
            if problem := problems[article.number]:
                values = _UNSCORED | {"where": article.where, "problem": problem}
                found: Iterable = [("articles", None, values), ("problems", None, values)]
            else:
                report = next(reports)
                report = report if threshold == report.threshold else report.at_threshold(threshold)
                found = _values(Review.of(report).shown if self.style.rules else report)
            for table, part, values in found:
                values |= made_by | {"article_number": article.number}
                ours = [values[n] if n in values else getattr(part, n) for n in TABLES[table]]
                theirs = [article.cells[name] for name in names[table][: -len(ours)]]
                if table != "articles":
                    theirs = [cell[:_REPEATED] + "…" * (len(cell) > _REPEATED) for cell in theirs]
                rows[table].append(dict(zip(names[table], theirs + ours, strict=True)))
        return rows


def _fault(text: str) -> str:
    try:
        check_text(text)
    except InputError as error:
        return str(error)
    return ""


def _made_by(analyzer: Analyzer) -> Row:
    return {
        "detector": analyzer.detector.name,
        "type_model": analyzer.types.name,
        # The word in front keeps a spreadsheet from reading the digits as a number.
        "fingerprint": FINGERPRINT.format(analyzer.fingerprint),
        "revisions": "|".join(f"{name}@{commit}" for name, commit in analyzer.revisions.items()),
    }


def _values(report: Report) -> Iterator[tuple[str, object, Row]]:
    """Each row's table, its part of the report, and the cells that are not that part's fields."""

    def counts(findings: Sequence[Finding]) -> Row:
        if report.finding_offset is None:  # A 0 would read as clean copy.
            return dict.fromkeys(FINDING_COUNTS)
        quoted = sum(finding.quoted for finding in findings)
        totals = len(findings), len(findings) - quoted, quoted
        return dict(zip(FINDING_COUNTS, totals, strict=True))

    summary, words = report.summary, [word for s in report.flagged for word in s.words]
    values = counts(report.findings) | {
        "biased_writer": summary.writer,
        "biased_quoted": summary.quoted,
        "types": "|".join(sentence.main_type for sentence in report.flagged),
        "words_writer": "|".join(word.text for word in words if not word.quoted),
        "words_quoted": "|".join(word.text for word in words if word.quoted),
        "warnings": " ".join(report.warnings),
        "problem": "",
        "word_count": len(find_words(report.text)),
        "phrases": "|".join(map(_listed_phrase, report.findings)),
        "source_count": sum(source.kind != "unclear" for source in report.sources),
        "unnamed_share": round(unnamed_share(report.sources), 3) if report.sources else None,
    }
    yield "articles", summary, values
    for number, sentence in enumerate(report.sentences, 1):
        values = counts(sentence.findings) | {
            "sentence_number": number,
            "probability": round(sentence.probability, 4),
            "biased": int(sentence.biased),
            "types": "|".join(kind.name for kind in sentence.types),
            "words": "|".join(word.text for word in sentence.words),
        }
        yield "sentences", sentence, values
        for finding in sentence.findings:
            values = {
                "sentence_number": number,
                "clear": int(finding.clear),
                "voice": _voice(finding),
                "rule": finding.rule or "",
                "fixes": "|".join(fix.replacement or DELETE for fix in finding.fixes),
                "sentence": excerpt_round(sentence.text, finding.span.shifted(-sentence.start)),
            }
            yield "findings", finding, values


def _listed_phrase(finding: Finding) -> str:
    """With these, the table of articles is all that the Corpus page needs."""
    source, words = "rule" if finding.rule else "model", " ".join(finding.text.split())
    return f"{finding.start}:{finding.reason}:{_voice(finding)}:{source}:{words.replace('|', '/')}"


def _voice(finding: Finding) -> str:
    return "quoted" if finding.quoted else "writer"
