"""A batch of articles to the rows of the two output tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from biascore.analyzer import Analyzer, check_text
from biascore.corpus.sources import Article
from biascore.errors import InputError
from biascore.report import Report, Sentence

# Our columns and their types. They follow the user's own.
ARTICLE_COLUMNS = {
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
}
PREFIX = "biascore_"
_BATCH_CHARACTERS, _BATCH_ARTICLES = 30_000, 200

Row = dict[str, Any]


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
        theirs = [c for c in self.columns if table == "articles" or c != self.text_column]
        schema: dict[str, type] = dict.fromkeys(theirs, str)
        taken = {name.casefold() for name in theirs}
        for name, kind in (ARTICLE_COLUMNS if table == "articles" else SENTENCE_COLUMNS).items():
            while name in taken:
                name = PREFIX + name
            schema[name] = kind
        return schema


def score_batch(
    analyzer: Analyzer, articles: Sequence[Article], layout: Layout, threshold: float | None = None
) -> dict[str, list[Row]]:
    """The rows for "articles", "sentences" and "problems"."""
    threshold = analyzer.threshold if threshold is None else threshold
    problems = {article.number: _problem(article, layout) for article in articles}
    readable = [article for article in articles if not problems[article.number]]
    reports = iter(analyzer.analyze_many([a.cells[layout.text_column] for a in readable]))
    names = {table: list(layout.schema(table)) for table in ("articles", "sentences")}
    rows: dict[str, list[Row]] = {"articles": [], "sentences": [], "problems": []}

    def add(table: str, article: Article, ours: list[Any]) -> None:
        theirs = [article.cells[name] for name in names[table][: -len(ours)]]
        rows[table].append(dict(zip(names[table], theirs + ours, strict=True)))

    made_by = [analyzer.detector.name, analyzer.types.name, threshold, layout.text_column]
    for article in articles:
        if problem := problems[article.number]:
            add(
                "articles", article, [article.number, 0, 0, 0, 0, "", "", "", "", problem, *made_by]
            )
            rows["problems"].append(
                {"article_number": article.number, "where": article.where, "problem": problem}
            )
            continue
        report = next(reports).at_threshold(threshold)
        add("articles", article, [article.number, *_article_values(report), "", *made_by])
        for number, sentence in enumerate(report.sentences, 1):
            add("sentences", article, [article.number, number, *_sentence_values(sentence)])
    return rows


def _problem(article: Article, layout: Layout) -> str:
    try:
        check_text(article.cells[layout.text_column])
    except InputError as error:
        return article.problem or str(error)
    return article.problem


def _article_values(report: Report) -> list[Any]:
    summary, words = report.summary, [word for s in report.flagged for word in s.words]
    return [
        *(summary.sentences, summary.biased, summary.writer, summary.quoted),
        "|".join(sentence.main_type for sentence in report.flagged),
        "|".join(word.text for word in words if not word.quoted),
        "|".join(word.text for word in words if word.quoted),
        " ".join(report.warnings),
    ]


def _sentence_values(sentence: Sentence) -> list[Any]:
    return [
        *(sentence.text, sentence.start, sentence.end, round(sentence.probability, 4)),
        *(int(sentence.biased), sentence.voice),
        "|".join(kind.name for kind in sentence.types),
        "|".join(word.text for word in sentence.words),
    ]
