"""Measure the rules that find who speaks: python -m scripts.measure_sources BASIL NEWS

BASIL and NEWS are JSON Lines files with an article on each line, as docs/sources.md describes.
"""

import argparse
import gzip
import json
import random
import re
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import biascore
from biascore.report import Models, Report
from biascore.report.sources import Source
from biascore.sources import ask, find_sources
from biascore.storage.paths import ASSETS
from biascore.text.doc import Doc
from biascore.text.spans import Span

LABELS = ASSETS / "labels"
# BASIL gives groups as speakers too. A person's label is a first name and a surname.
_NOT_A_PERSON = re.compile(r"(?i)democrats|republicans|lawmakers|party|officials")
_PERSON = re.compile(r"[A-Z][a-z]+_[A-Z][a-z]+")
Record = dict[str, Any]


def read(path: Path) -> list[Record]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines()]


def lay_out(sentences: list[str], new_paragraph: list[bool]) -> tuple[str, list[Span]]:
    text, places = "", []
    for sentence, is_new in zip(sentences, new_paragraph, strict=True):
        text += ("\n\n" if is_new else " ") if text else ""
        places.append(Span(len(text), len(text) + len(sentence)))
        text += sentence
    return text, places


def news_text(sentences: list[str]) -> tuple[str, list[Span]]:
    """The set has lost its paragraphs, so one starts after a heading and at an opening mark."""
    after_heading = [True] + [not re.search(r"[.!?]\W*$", s) for s in sentences[:-1]]
    starts = [h or s[0] in '"“' for h, s in zip(after_heading, sentences, strict=True)]
    return lay_out(sentences, starts)


def sourcing_of(text: str) -> Report:
    sources = find_sources(doc := Doc(text), ())
    return Report(text, (), 0.5, Models("", ""), sources=sources, questions=ask(doc, sources))


def speakers_at(sources: tuple[Source, ...], place: Span) -> list[Source]:
    return [source for source in sources if any(s.span.overlaps(place) for s in source.statements)]


def words_of(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return [word for word in re.findall(r"\w+", plain.lower()) if word != "the"]


def is_same(source: Source, name: str, *, named: bool) -> bool:
    """Names match if one is part of the other. An unnamed source must have the label's noun."""
    ours, theirs = set(words_of(source.name)), set(words_of(name))
    return source.named == named and (theirs <= ours or (named and ours <= theirs))


def basil_spans(articles: list[Record], split: str) -> Iterator[tuple[str, list[Source]]]:
    """For each quoted span by a named person: that person, and the speakers that we give."""
    for article in (a for a in articles if a["split"] == split):
        rows = article["sentences"]
        numbers = [row["paragraph"] for row in rows]
        starts = [a != b for a, b in zip([None, *numbers], numbers, strict=False)]
        text, places = lay_out([row["text"] for row in rows], starts)
        sources = sourcing_of(text).sources
        for row, place in zip(rows, places, strict=True):
            for span in row["spans"]:
                who = span["speaker"] or ""
                if span["quoted"] and _PERSON.fullmatch(who) and not _NOT_A_PERSON.search(who):
                    at = Span(place.start + span["start"], place.start + span["end"])
                    # BASIL cuts a name off at an accented letter.
                    name = who.replace("_", " ").replace("Calder", "Calderon")
                    yield name, speakers_at(sources, at)


def measure_basil(articles: list[Record], split: str) -> str:
    spans = list(basil_spans(articles, split))
    right = sum(any(is_same(s, who, named=True) for s in ours) for who, ours in spans)
    return f"BASIL {split}, same person: {rate(right, len(spans))}"


def measure_statements(articles: dict[str, Record]) -> str:
    counts: Counter[str] = Counter()
    for labelled in read(LABELS / "sources.jsonl"):
        text, places = news_text(articles[labelled["article"]]["sentences"])
        sources = sourcing_of(text).sources
        for number, place in enumerate(places):
            ours = speakers_at(sources, place)
            labels = [label for label in labelled["sources"] if number in label["sentences"]]
            counts["labelled"] += bool(labels)
            counts["found"] += bool(labels and ours)
            counts["extra"] += bool(ours and not labels and number not in labelled["borderline"])
            counts["right"] += any(
                is_same(source, name, named=label["named"])
                for source in ours
                for label in labels
                for name in label["names"]
            )
    found, right = counts["found"], counts["right"]
    return (
        f"Labelled statements found: {rate(found, counts['labelled'])}\n"
        f"Of those found, given to the right source: {rate(right, found)}\n"
        f"Both found and right: {rate(right, counts['labelled'])}\n"
        f"Of the sentences that we mark, labelled: {rate(found, found + counts['extra'])}"
    )


def measure_questions(news: list[Record], basil: list[Record]) -> str:
    """Every question that the rules ask of these articles, against the stored verdict on it."""
    fair = {(r["article"], r["question"]): r["fair"] for r in read(LABELS / "questions.jsonl")}
    labelled = {record["article"] for record in read(LABELS / "sources.jsonl")}
    articles = {a["id"]: a["sentences"] for a in news if a["id"] not in labelled}
    for article in basil:
        sentences = (row["text"] for row in article["sentences"])
        articles[article["id"]] = [article["title"], *filter(None, sentences)]
    verdicts: defaultdict[str, Counter[bool | None]] = defaultdict(Counter)
    for key, article in articles.items():
        for question in sourcing_of(news_text(article)[0]).questions:
            for kind in ("all", question.kind):
                verdicts[kind][fair.get((key, question.id))] += 1
    return "\n".join(
        f"Fair questions in {len(articles):,} articles, {kind}: "
        f"{rate(counts[True], counts[True] + counts[False])}, with {counts[None]} not judged"
        for kind, counts in sorted(verdicts.items())
    )


def measure_time(news: list[Record]) -> str:
    """A report works out its sources only when asked, so the two are timed apart."""
    texts = [news_text(a["sentences"])[0] for a in random.Random(0).sample(news, 20)]
    analyzer = biascore.load(device="cpu")
    analyzer.analyze(texts[0])
    analysing = adding = 0.0
    for text in texts:
        began = time.perf_counter()
        report = analyzer.analyze(text)
        analysed = time.perf_counter()
        sourcing_of(report.text)
        analysing, adding = analysing + analysed - began, adding + time.perf_counter() - analysed
    thousands = sum(len(text.split()) for text in texts) / 1000
    return (
        f"Added time for 1,000 words: {adding / thousands * 1000:.0f} ms, "
        f"which is {adding / analysing:.1%} of an analysis"
    )


def rate(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / (whole or 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("basil", type=Path)
    parser.add_argument("news", type=Path)
    arguments = parser.parse_args()
    news, basil = read(arguments.news), read(arguments.basil)
    print(measure_basil(basil, "test"))
    print(measure_statements({article["id"]: article for article in news}))
    print(measure_questions(news, basil))
    print(measure_time(news))


if __name__ == "__main__":
    main()
