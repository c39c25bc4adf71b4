"""A desk's own judgements, from labelled sentences or a folder of saved reviews."""

from collections.abc import Iterator
from pathlib import Path

from biascore.errors import InputError
from biascore.research.data.findings import Labelled
from biascore.research.data.sentences import Example, load_dataset, sentence_id
from biascore.review import Review
from biascore.text.tokens import find_words


def desk_rows(source: str) -> list[Labelled]:
    files = sorted(Path(source).glob("*.[jJ][sS][oO][nN]"))
    if not files or any(Path(source).glob("[tT]rain[.-]*")):
        return list(map(_labelled, load_dataset(source).trainable()))
    reviews = (Review.from_json(file.read_bytes(), file.name) for file in files)
    if rows := [row for review in reviews for row in _decided(review)]:
        return rows
    raise InputError(
        f"The reviews in {source} have nothing to learn from. Dismiss the findings that are "
        "wrong, or mark the sentences that were missed, and save them again."
    )


def _labelled(example: Example) -> Labelled:
    text, words = example.text, find_words(example.text)
    if not example.label:
        return Labelled(sentence_id(text), "desk", "train", (), biased=0, text=text)
    loaded = tuple(w for w, mark in zip(words, example.marks(words), strict=True) if mark == 1)
    return Labelled(sentence_id(text), "desk", "train", biased=1, text=text, confirmed=loaded)


def _decided(review: Review) -> Iterator[Labelled]:
    """Only what the editor did counts. A finding that was left open may never have been read."""
    for sentence in review.report.sentences:
        ours, status = [f for f in sentence.findings if not f.rule], review.status(sentence)
        gone = [f for f in ours if review.finding_status(sentence, f) == "dismissed"]
        if gone or status in ("marked", "dismissed"):
            yield Labelled(
                sentence_id(sentence.text),
                "desk",
                "train",
                biased=1 if status == "marked" else 0 if gone == ours else None,
                text=sentence.text,
                dismissed=tuple(finding.span.shifted(-sentence.start) for finding in gone),
            )
