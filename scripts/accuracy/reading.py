"""Sentence boundaries, and articles read from web pages."""

import gzip
import json
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import pandas as pd

from biascore.errors import InputError
from biascore.text.documents import read_document
from biascore.text.sentences import split_sentences
from scripts.records import read_records

LAYOUTS: dict[str, Callable[[list[str]], str]] = {
    "blank lines": "\n\n".join,
    "one line end": "\n".join,
    "wrapped at 72": lambda paragraphs: "\n".join(textwrap.fill(text, 72) for text in paragraphs),
    "no line ends": " ".join,
}


def boundaries(sentences: Iterable[str]) -> set[int]:
    """Counted in visible characters, so any layout compares. The article's end is no boundary."""
    ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
    return set(ends) - {0, *ends[-1:]}


def boundary_scores(articles: Sequence[dict[str, Any]], layout: str) -> dict[str, float]:
    right = found = wanted = 0
    for sentences in (article["sentences"] for article in articles):
        paragraphs = groupby(sentences, key=lambda sentence: sentence["paragraph"])
        text = LAYOUTS[layout]([" ".join(s["text"] for s in part) for _, part in paragraphs])
        ours = boundaries(text[start:end] for start, end in split_sentences(text))
        theirs = boundaries(sentence["text"] for sentence in sentences)
        right, found, wanted = right + len(ours & theirs), found + len(ours), wanted + len(theirs)
    f1 = 2 * right / (found + wanted)
    return {"precision": right / found, "recall": right / wanted, "f1": f1}


def splitting(basil: Path, /) -> None:
    """Sentence boundaries, in articles whose `sentences` each have a `paragraph` and a `text`."""
    articles = read_records(basil)
    scores = {
        (layout, split): boundary_scores([a for a in articles if a["split"] == split], layout)
        for layout in LAYOUTS
        for split in ("tune", "test")
    }
    print(pd.DataFrame(scores).T.round(3).to_string())


def overlap(found: str, wanted: str) -> tuple[float, float]:
    """Precision and recall of word 4-grams, as in scrapinghub's article extraction benchmark."""

    def four_grams(text: str) -> Counter[tuple[str, ...]]:
        words = re.findall(r"\w+", text)
        return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)))

    ours, theirs = four_grams(found), four_grams(wanted)
    right = (ours & theirs).total()
    return right / ours.total(), right / theirs.total()


def page_scores(folder: Path) -> pd.DataFrame:
    """A page that is refused scores nothing."""
    scores = []
    for name, wanted in sorted(json.loads((folder / "truth.json").read_bytes()).items()):
        page = gzip.decompress((folder / f"{name}.html.gz").read_bytes())
        try:
            scores.append(overlap(read_document(page, f"{name}.html"), wanted))
        except InputError:
            scores.append((0.0, 0.0))
    return pd.DataFrame(scores, columns=["precision", "recall"])


def web_pages(folder: Path, /) -> None:
    """Articles read from a folder of NAME.html.gz, against each NAME's text in truth.json.

    The truth leaves out the headline, which the reader keeps, so precision cannot reach 1.
    """
    scores = page_scores(folder)
    # The reader's rules are chosen on every other page, in order of name.
    for split, part in {"tune": scores[::2], "test": scores[1::2], "all": scores}.items():
        print(f"{split}, {len(part)} pages: {part.mean().round(3).to_dict()}")
