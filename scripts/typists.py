"""The Analyse page under typing, on this computer: python -m scripts.typists keys|crowd ARTICLES

ARTICLES is JSON Lines, each with a list of `sentences`. `keys` needs Chromium on PATH.
"""

import asyncio
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

from cyclopts import App

from scripts.records import read_records
from scripts.visitor import Fault, Server, browser_page, running_server, visiting

app = App(help=__doc__)
_BIASCORE = [sys.executable, "-m", "biascore"]
_TYPED = "The council said on Friday that the repairs would take a month. "
# From each key to the frame that draws it, and from the last key to its check's underlines.
_TIMERS = """() => {
    window.drawn = [];
    addEventListener("keydown", ({ timeStamp }) => {
        window.lastKey = timeStamp;
        requestAnimationFrame(() => setTimeout(() => drawn.push(performance.now() - timeStamp)));
    }, true);
}"""
_CHECKED = "() => !biascorePage.isBusy && performance.now() - lastKey"


def _drafts(articles: Path, words: int) -> Iterator[str]:
    taken: list[str] = []
    for record in read_records(articles):
        sentences = record["sentences"]
        for at in range(0, len(sentences), 2):
            taken.append(" ".join(sentences[at : at + 2]))
            if len((draft := "\n\n".join(taken)).split()) >= words:
                yield draft
                taken = []


def _spread(times: list[float]) -> str:
    worst = quantiles(times, n=20, method="inclusive")[-1]
    return f"median {median(times):.0f} ms, 95th percentile {worst:.0f} ms, of {len(times)}"


@app.command
def keys(articles: Path, *, words: int = 10_000, sentences: int = 5) -> None:
    """Time each keystroke in the middle of one article, and the check after each sentence."""
    text, checks = next(_drafts(articles, words)), []
    with running_server(_BIASCORE) as server, browser_page(server) as page:
        page.get_by_role("textbox", name="Article").wait_for()
        page.evaluate("insert => biascorePage.view.dispatch({changes: {from: 0, insert}})", text)
        page.get_by_role("button", name="Analyse").click()
        page.locator(".card").first.wait_for()
        page.evaluate("start => biascorePage.enterText({start})", text.index("\n", len(text) // 2))
        page.evaluate(_TIMERS)
        for number in range(sentences):
            page.keyboard.type(_TYPED.replace("a month", f"{number + 2} weeks"), delay=120)
            checks.append(page.wait_for_function(_CHECKED).json_value())
        print(f"A keystroke in {words:,} words is drawn in: {_spread(page.evaluate('drawn'))}")
        print(f"From the last key to new underlines: {_spread(checks)}")


async def _type(server: Server, number: int, draft: str, until: float, waits: list[float]) -> None:
    """Forty words a minute, with a pause, and so a check, every four words."""
    first, typed, words = draft, "", _TYPED.split(" ")
    rng = random.Random(number)
    async with visiting(server) as visitor:
        await asyncio.sleep(rng.uniform(0, 20))
        await visitor.must("check", work={"first": first})
        while time.monotonic() < until or not typed:
            await asyncio.sleep(rng.uniform(3, 9))
            typed += " " + " ".join(rng.choices(words, k=4))
            work = {"first": first, "changes": [[len(first), len(first), typed]]}
            start = time.monotonic()
            check = await visitor.must("check", work=work)
            waits.append(1000 * (time.monotonic() - start))
            if check["sentences"][-1]["end"] != len((first + typed).rstrip()):
                raise Fault(f"Visitor {number} got the check of another text.")


@app.command
def crowd(articles: Path, *, visitors: int = 50, words: int = 800, seconds: int = 120) -> None:
    """Give the wait for a check while many visitors type. Any error ends it."""
    drafts, waits = _drafts(articles, words), list[float]()

    async def run(server: Server) -> None:
        async with visiting(server) as visitor:
            await visitor.must("check", work={"first": _TYPED})  # loads the model
        until = time.monotonic() + seconds
        typists = (_type(server, n, next(drafts), until, waits) for n in range(visitors))
        await asyncio.wait_for(asyncio.gather(*typists), seconds + 300)

    with running_server(_BIASCORE) as server:
        asyncio.run(run(server))
        peak = server.megabytes("VmHWM")
    print(f"{visitors} visitors, no error, peak {peak} MB. Wait for a check: {_spread(waits)}")


if __name__ == "__main__":
    app()
