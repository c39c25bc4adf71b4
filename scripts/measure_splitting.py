"""Measure sentence boundary F1 on BASIL articles: python -m scripts.measure_splitting PATH

PATH is a JSON Lines file, an article a line: {"split", "sentences": [{"paragraph", "text"}]}.
"""

import argparse
import json
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path

from biascore.text.sentences import split_sentences

LAYOUTS: dict[str, Callable[[list[str]], str]] = {
    "blank lines": "\n\n".join,
    "one line end": "\n".join,
    "wrapped at 72": lambda paragraphs: "\n".join(textwrap.fill(text, 72) for text in paragraphs),
    "no line ends": " ".join,
}


@dataclass(frozen=True)
class Article:
    split: str
    paragraphs: list[list[str]]


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float


def read_articles(path: Path) -> list[Article]:
    articles = []
    with path.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            groups = groupby(record["sentences"], key=lambda sentence: sentence["paragraph"])
            paragraphs = [[sentence["text"] for sentence in group] for _, group in groups]
            articles.append(Article(record["split"], paragraphs))
    return articles


def boundaries(sentences: Iterable[str]) -> set[int]:
    """Counted in visible characters, so any layout compares. The article's end is no boundary."""
    ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
    return set(ends) - {0, *ends[-1:]}


def measure(articles: list[Article], *, layout: str) -> Score:
    right = found = wanted = 0
    for article in articles:
        text = LAYOUTS[layout]([" ".join(paragraph) for paragraph in article.paragraphs])
        ours = boundaries(text[start:end] for start, end in split_sentences(text))
        theirs = boundaries(sentence for paragraph in article.paragraphs for sentence in paragraph)
        right += len(ours & theirs)
        found += len(ours)
        wanted += len(theirs)
    return Score(right / found, right / wanted, 2 * right / (found + wanted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    articles = read_articles(parser.parse_args().path)
    print(f"{'layout':14} {'split':5} articles precision recall    F1")
    for layout in LAYOUTS:
        for split in ("tune", "test", "all"):
            chosen = [article for article in articles if split in ("all", article.split)]
            score = measure(chosen, layout=layout)
            print(
                f"{layout:14} {split:5} {len(chosen):8} {score.precision:9.3f} "
                f"{score.recall:6.3f} {score.f1:5.3f}"
            )


if __name__ == "__main__":
    main()
