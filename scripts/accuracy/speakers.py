"""How often statements are found, and given to the right speaker."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from biascore.checks.charges import Charges
from biascore.checks.replies import ask_for_replies
from biascore.checks.sourcing import ask_of_sources
from biascore.report.sources import Source
from biascore.storage.paths import ASSETS
from biascore.text.doc import Doc
from biascore.text.spans import Span
from biascore.text.tokens import tokenize
from scripts.records import Record, read_records

Finder = Callable[[str], Sequence[Source]]
LABELS = ASSETS / "labels"
# The measure's own list, so that a change to the finder's words cannot move the goal.
_SPEECH = re.compile(
    r"\b(?:sa(?:ys?|id|ying)|tell(?:s|ing)?|told|wr(?:ites?|ote|iting)|according to|repl(?:ied|ies)"
    r"|(?:add|argu|not|stat|explain|claim|insist|warn|announc|report|tweet|acknowledg|declar|recall"
    r"|admitt?|conced|assert|contend)(?:e?s|ed|ing))\b",
    re.IGNORECASE,
)
_NOT_SAID = re.compile(r"\b(?:not|never|declin\w+|refus\w+|would|will|could)\b|n['’]t")
_AFTER_HEAD = re.compile(r"[,(]| (?:of|for|from|at|in|on|to|with|who|that|and) ")
_ENDS_IN_NAME = re.compile(r"(?:^| )(?!(?:He|She|They|It|I|We|You)$)([A-Z][\w-]+)$")


class Case(NamedTuple):
    marked: str
    speakers: list[str]

    @property
    def text(self) -> str:
        return re.sub(r"[][{}]", "", self.marked)

    def is_met(self, sources: Sequence[Source]) -> bool:
        said = sorted((s.start, source.name) for source in sources for s in source.statements)
        pairs = set(zip(self.speakers, (name for _, name in said), strict=False))
        return (
            len(said) == len(self.speakers)
            and all(re.search(pattern, name) for pattern, name in pairs)
            and len(pairs) == len(set(self.speakers)) == len(sources)
        )


def hard_cases() -> list[Case]:
    lines = (LABELS / "speakers.txt").read_text(encoding="utf-8").splitlines()
    parts = (line.split(" =>") for line in lines if line and not line.startswith("#"))
    return [
        Case(text.replace(" ¶ ", "\n\n"), [who.strip() for who in speakers.split(";") if who])
        for text, speakers in parts
    ]


def _at(sources: Sequence[Source], places: Sequence[Span]) -> list[Source]:
    return [
        source
        for source in sources
        if any(s.span.overlaps(place) for s in source.statements for place in places)
    ]


def _words(name: str) -> set[str]:
    return {token.norm for token in tokenize(name) if token.is_word} - {"the"}


def _is_called(source: Source, surname: str) -> bool:
    initials = "".join(word[0] for word in source.name.split() if word[0].isupper())
    return surname in _words(source.name) or surname == initials.lower()


def _surname(source: str, text: str) -> str | None:
    """The last word of a source that is a name: one that the text never has in small letters."""
    found = _ENDS_IN_NAME.search(_AFTER_HEAD.split(source)[0])
    is_name = found and re.search(rf"[a-z.,] {found[1]}\b", text)
    return found[1].lower() if found and is_name and f" {found[1].lower()} " not in text else None


def score_polnear(article: Record, sources: Sequence[Source]) -> Iterator[tuple[str, bool, Span]]:
    """Each thing counted, whether it is right, and where it is. The headline is left out."""
    text, attributed = article["text"], []
    for one in article["attributions"]:
        source, cue, content = ([*map(Span._make, one[k])] for k in ("source", "cue", "content"))
        attributed += content
        verb = " ".join(text[slice(*span)] for span in cue)
        is_speech = source and content and _SPEECH.search(verb) and not _NOT_SAID.search(verb)
        if not is_speech or cue[0].start < text.find("\n"):
            continue
        ours = _at(sources, content)
        yield "statements found", bool(ours), cue[0]
        if ours and (surname := _surname(text[slice(*source[0])], text)):
            yield "named speakers right", any(_is_called(s, surname) for s in ours), source[0]
    for span in (statement.span for source in sources for statement in source.statements):
        yield "our statements that are attributions", any(map(span.overlaps, attributed)), span


def lay_out(sentences: Sequence[str]) -> tuple[str, list[Span]]:
    """The news set has no paragraphs, so one starts after a heading and at an opening mark."""
    text, places = "", []
    for sentence in sentences:
        if text:
            text += (
                " " if re.search(r"[.!?]\W*$", text[-9:]) and sentence[0] not in '"“' else "\n\n"
            )
        places.append(Span(len(text), len(text) + len(sentence)))
        text += sentence
    return text, places


def score_news(
    labels: Record, places: Sequence[Span], sources: Sequence[Source]
) -> Iterator[tuple[str, bool, Span]]:
    """These labels follow pronouns and descriptions to a name, which PolNeAR's do not."""
    for number, place in enumerate(places):
        ours = _at(sources, [place])
        theirs = [label for label in labels["sources"] if number in label["sentences"]]
        if theirs:
            yield "sentences found", bool(ours), place
        if theirs and ours:
            yield "given to the right source", any(_is(s, t) for s in ours for t in theirs), place
        if ours and (theirs or number not in labels["borderline"]):
            yield "our sentences that are labelled", bool(theirs), place


def _is(source: Source, label: Record) -> bool:
    """Names match if one is part of the other. An unnamed source must have the label's noun."""
    ours = _words(source.name)
    return source.named == label["named"] and any(
        theirs <= ours or (source.named and ours <= theirs)
        for theirs in map(_words, label["names"])
    )


def rates(title: str, scored: Iterable[tuple[str, bool, object]]) -> Iterator[str]:
    counts = Counter((name, is_right) for name, is_right, _ in scored)
    for name in dict.fromkeys(name for name, _ in counts):
        right, total = counts[name, True], counts[name, True] + counts[name, False]
        yield f"{title}, {name}: {right} of {total} ({right / total:.1%})"


def measure(find: Finder, polnear: Path, news: Path) -> Iterator[str]:
    dev = [article for article in read_records(polnear) if article["split"] == "dev"]
    yield from rates("PolNeAR dev", (s for a in dev for s in score_polnear(a, find(a["text"]))))
    articles = {article["id"]: article["sentences"] for article in read_records(news)}
    scored: list[tuple[str, bool, Span]] = []
    for labels in read_records(LABELS / "sources.jsonl"):
        text, places = lay_out(articles[labels["article"]])
        scored += score_news(labels, places, find(text))
    yield from rates("News", scored)
    judged = []
    for verdict in read_records(LABELS / "questions.jsonl"):
        if verdict["article"] in articles:
            doc = Doc(lay_out(articles[verdict["article"]])[0])
            found = find(doc.text)
            asked = (*ask_of_sources(doc, found), *ask_for_replies(Charges(doc), found))
            is_asked = verdict["question"] in (question.id for question in asked)
            judged.append(
                ("fair ones asked" if verdict["fair"] else "unfair ones asked", is_asked, doc)
            )
    yield from rates("Judged questions", judged)
    yield from rates("Hard cases", (("right", c.is_met(find(c.text)), c) for c in hard_cases()))
