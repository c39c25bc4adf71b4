"""A batch of articles to the rows of the output tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from biascore.analyzer import Analyzer, check_text
from biascore.errors import InputError
from biascore.report import Finding, Report, Sentence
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
SENTENCE_COLUMNS = {
    "article_number": int,
    "sentence_number": int,
    "text": str,
    "start": int,
    "end": int,
    "probability": float,
    "biased": int,
    "voice": str,
    "types": str,
    "words": str,
    "findings": int,
}
FINDING_COLUMNS = {
    "article_number": int,
    "sentence_number": int,
    "text": str,
    "start": int,
    "end": int,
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
class Layout:
    """The user's columns keep their names. One of ours that clashes takes a prefix."""

    columns: Sequence[str]
    text_column: str

    def schema(self, table: str) -> dict[str, type]:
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


def score_batch(
    analyzer: Analyzer,
    articles: Sequence[Article],
    layout: Layout,
    threshold: float | None = None,
    style: Style | None = None,
    profile: str = NEWS,
) -> Rows:
    threshold = analyzer.threshold if threshold is None else threshold
    problems = {article.number: _problem(article, layout) for article in articles}
    readable = [article for article in articles if not problems[article.number]]
    texts = [article.cells[layout.text_column] for article in readable]
    reports = iter(analyzer.analyze_many(texts, style=style or Style(), profile=profile))
    names = {table: list(layout.schema(table)) for table in TABLES}
    rows: Rows = {table: [] for table in TABLES}

    def add(table: str, article: Article, values: Row) -> None:
        values = values | {"article_number": article.number}
        ours = [values[name] for name in TABLES[table]]
        theirs = [article.cells[name] for name in names[table][: -len(ours)]]
        if table != "articles":
            theirs = [cell[:_REPEATED] + "…" * (len(cell) > _REPEATED) for cell in theirs]
        rows[table].append(dict(zip(names[table], theirs + ours, strict=True)))

    made_by = _made_by(analyzer) | {"threshold": threshold, "text_column": layout.text_column}
    for article in articles:
        if problem := problems[article.number]:
            add("articles", article, _UNSCORED | made_by | {"problem": problem})
            add("problems", article, {"where": article.where, "problem": problem})
            continue
        report = next(reports)
        report = report if threshold == report.threshold else report.at_threshold(threshold)
        report = Review.of(report).shown if style and style.rules else report
        add("articles", article, _article_values(report) | made_by)
        for number, sentence in enumerate(report.sentences, 1):
            place = {"sentence_number": number}
            add("sentences", article, place | _sentence_values(report, sentence))
            for finding in sentence.findings:
                add("findings", article, place | _finding_values(sentence, finding))
    return rows


def _problem(article: Article, layout: Layout) -> str:
    try:
        check_text(article.cells[layout.text_column])
    except InputError as error:
        return article.problem or str(error)
    return article.problem


def _made_by(analyzer: Analyzer) -> Row:
    return {
        "detector": analyzer.detector.name,
        "type_model": analyzer.types.name,
        # The word in front keeps a spreadsheet from reading the digits as a number.
        "fingerprint": FINGERPRINT.format(analyzer.fingerprint),
        "revisions": "|".join(f"{name}@{commit}" for name, commit in analyzer.revisions.items()),
    }


def _article_values(report: Report) -> Row:
    summary, words = report.summary, [word for s in report.flagged for word in s.words]
    return {
        "sentences": summary.sentences,
        "biased": summary.biased,
        "biased_writer": summary.writer,
        "biased_quoted": summary.quoted,
        "types": "|".join(sentence.main_type for sentence in report.flagged),
        "words_writer": "|".join(word.text for word in words if not word.quoted),
        "words_quoted": "|".join(word.text for word in words if word.quoted),
        "warnings": " ".join(report.warnings),
        "problem": "",
        "word_count": len(find_words(report.text)),
        **_finding_counts(report, report.findings),
        "phrases": "|".join(map(_listed_phrase, report.findings)),
        "source_count": sum(source.kind != "unclear" for source in report.sources),
        "unnamed_share": round(unnamed_share(report.sources), 3) if report.sources else None,
    }


def _listed_phrase(finding: Finding) -> str:
    """With these, the table of articles is all that the Corpus page needs."""
    source, words = "rule" if finding.rule else "model", " ".join(finding.text.split())
    return f"{finding.start}:{finding.reason}:{_voice(finding)}:{source}:{words.replace('|', '/')}"


def _sentence_values(report: Report, sentence: Sentence) -> Row:
    return {
        "text": sentence.text,
        "start": sentence.start,
        "end": sentence.end,
        "probability": round(sentence.probability, 4),
        "biased": int(sentence.biased),
        "voice": sentence.voice,
        "types": "|".join(kind.name for kind in sentence.types),
        "words": "|".join(word.text for word in sentence.words),
        **_finding_counts(report, sentence.findings),
    }


def _finding_counts(report: Report, findings: Sequence[Finding]) -> Row:
    """Counts are blank for a detector that gives no findings, where 0 would read as clean copy."""
    if report.finding_offset is None:
        return dict.fromkeys(FINDING_COUNTS)
    quoted = sum(finding.quoted for finding in findings)
    return dict(zip(FINDING_COUNTS, (len(findings), len(findings) - quoted, quoted), strict=True))


def _finding_values(sentence: Sentence, finding: Finding) -> Row:
    return {
        "text": finding.text,
        "start": finding.start,
        "end": finding.end,
        "reason": finding.reason,
        "score": finding.score,
        "clear": int(finding.clear),
        "voice": _voice(finding),
        "rule": finding.rule or "",
        "message": finding.message,
        "fixes": "|".join(fix.replacement or DELETE for fix in finding.fixes),
        "sentence": excerpt_round(sentence.text, finding.span.shifted(-sentence.start)),
        "level": finding.level,
    }


def _voice(finding: Finding) -> str:
    return "quoted" if finding.quoted else "writer"
