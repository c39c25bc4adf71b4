"""Measure a real dashboard's memory and waits, with one visitor and with many. For Linux."""

import argparse
import asyncio
import json
import re
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from visitor import PAGES, Fault, Server, Visitor, running_server, visiting

import biascore
from biascore.commands.benchmark import chosen_articles
from biascore.models.registry import DEFAULT, REPRODUCTIONS

_COMPARED = 20  # This many of the crowd's articles are read again alone.


def article(paragraphs: Iterator[str], words: int, title: str) -> str:
    taken = [title]
    while words > 0:
        taken.append(next(paragraphs))
        words -= len(taken[-1].split())
    return "\n\n".join(taken)


def report(server: Server, stage: str) -> None:
    peak, own = server.megabytes("VmHWM"), server.megabytes("RssAnon")
    print(f"{stage}: peak {peak} MB; {own} MB now, apart from mapped files", flush=True)


def open_findings(review: dict[str, Any]) -> list[dict[str, Any]]:
    sentences = (s for paragraph in review["view"]["paragraphs"] for s in paragraph)
    return [f for s in sentences for f in s["findings"] if f["status"] == "open"]


async def click(visitor: Visitor, kind: str) -> float:
    """Dismisses or fixes the first finding that has a fix, and gives the wait."""
    review = visitor.drawn.data["review"]
    finding = next(f for f in open_findings(review) if f["fixes"])
    choice = {"replacement": finding["fixes"][0]} if kind == "fix" else {"verdict": "dismissed"}
    place = {"start": finding["start"], "text": finding["text"], "edits": review["edits"]}
    start = time.monotonic()
    await visitor.must(kind, on_phrase=True, **place, **choice)
    return time.monotonic() - start


async def tour(server: Server, paragraphs: Iterator[str]) -> None:
    async with visiting(server) as visitor:
        start = time.monotonic()
        await visitor.open("")
        print(f"First page: {time.monotonic() - start:.1f} s")
        start = time.monotonic()
        await visitor.must("analyse", text=article(paragraphs, 3000, "The first article"))
        print(f"First analysis, of 3,000 words: {time.monotonic() - start:.1f} s")
        for kind in ("decide", "fix"):
            waits = [await click(visitor, kind) for _ in range(5)]
            print(f"A click to {kind} in that article: median {median(waits):.2f} s")

        await visitor.must("analyse", text=article(paragraphs, 10_000, "A long article"))
        for kind in ("decide", "fix"):
            await click(visitor, kind)
        for export in visitor.drawn.data["review"]["exports"]:
            await visitor.must("export", format=export)
        report(server, "Analyse, with fixes and every export, at 10,000 words")

        await visitor.must("example", name="Opinion piece")
        for name in (*REPRODUCTIONS, DEFAULT):
            if problem := (await visitor.act("models", detector=name)).get("problem"):
                print(f"  Analyse said: {problem}")
        for page in PAGES:
            tabs, errors = await visitor.open_every_tab(page)
            for error in dict.fromkeys(errors):
                print(f"  {page} said: {error}")
            report(server, f"{page}, with {tabs} tabs")
        await visitor.must("analyse", text=article(paragraphs, 800, "The last article"))
        report(server, "After every page and bundled model, Analyse still works")


async def crowd(
    server: Server, paragraphs: Iterator[str], visitors: int, minutes: float
) -> dict[str, list[float]]:
    """Each visitor analyses 800 new words once a minute. Their starts are spread over a minute."""
    waits: list[float] = []
    probabilities: dict[str, list[float]] = {}
    async with visiting(server) as first:
        await first.must("example", name="Opinion piece")  # This loads the model.
    began = time.monotonic()

    async def visit(number: int) -> None:
        await asyncio.sleep(60 * number / visitors)
        async with visiting(server) as visitor:
            for turn in count():
                due = began + 60 * (turn + number / visitors)
                await asyncio.sleep(min(due, began + 60 * minutes) - time.monotonic())
                if due >= began + 60 * minutes:
                    return
                text = article(paragraphs, 800, f"Visitor {number} article {turn}")
                review = await visitor.must("analyse", text=text)
                # It counts from when the article was due, so falling behind hides no wait.
                waits.append(time.monotonic() - due)
                seen = set(re.findall(rb"Visitor (\d+) article", visitor.received))
                if review["text"] != text or seen != {str(number).encode()}:
                    raise Fault(f"Visitor {number} saw the text of {seen}.")
                sentences = json.loads(json.loads(visitor.drawn.data["saved"])["review"])
                probabilities[text] = [s["probability"] for s in sentences["sentences"]]

    visits, memory = asyncio.gather(*map(visit, range(visitors))), []
    while not visits.done():
        await asyncio.wait([visits], timeout=30)
        memory.append(server.megabytes("VmRSS"))
    await visits
    print(f"{visitors} visitors, {len(waits)} articles: no error, and nobody saw another's text")
    print(f"Waits: median {median(waits):.2f} s, longest {max(waits):.2f} s")
    print(f"Memory every half minute, MB: {memory}")
    report(server, "The crowd")
    return probabilities


def compare_with_lone_runs(probabilities: dict[str, list[float]]) -> None:
    analyzer, sample = biascore.load(), list(probabilities)[-_COMPARED:]
    gap = max(
        abs(alone.probability - shown)
        for text in sample
        for alone, shown in zip(analyzer.analyze(text).sentences, probabilities[text], strict=True)
    )
    print(f"The last {len(sample)} articles are at most {gap:.6f} from a lone run")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--news-data", type=Path)
    parser.add_argument("--articles", type=int)
    parser.add_argument("--visitors", type=int, default=50)
    parser.add_argument("--minutes", type=float, default=5, help="0 leaves out the crowd")
    parser.add_argument("--no-tour", action="store_true", help="leave out the lone visitor")
    parser.add_argument("--cgroup", type=Path, help="a control group's folder, for the server")
    arguments = parser.parse_args()
    articles = chosen_articles(arguments.files, arguments.news_data, arguments.articles)
    # The examples are short. A number keeps each round of them new, as a repeat is read once.
    paragraphs = (
        f"{lap}: {paragraph}" if lap else paragraph
        for lap in count()
        for text in articles
        for paragraph in text.split("\n\n")
    )
    command = [sys.executable, "-m", "biascore"]
    if arguments.cgroup:
        command = [
            "sh",
            "-c",
            'echo $$ > "$0" && exec "$@"',
            arguments.cgroup / "cgroup.procs",
            *command,
        ]
    if not arguments.no_tour:
        with running_server(command) as server:
            asyncio.run(tour(server, paragraphs))
    if arguments.minutes:
        with running_server(command) as server:
            results = asyncio.run(crowd(server, paragraphs, arguments.visitors, arguments.minutes))
        compare_with_lone_runs(results)


if __name__ == "__main__":
    main()
