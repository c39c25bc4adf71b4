"""Time `biascore serve` as an editor uses it: one word changes in 1,000. Use an idle machine."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from random import Random
from statistics import median, quantiles
from time import perf_counter

import httpx2
import psutil

from biascore.research.evaluation.benchmark import ARTICLE_WORDS, example_articles

EDITS, CLIENTS = 100, 20


def article() -> str:
    paragraphs = "\n\n".join(example_articles()).split("\n\n")
    totals = accumulate(len(paragraph.split()) for paragraph in paragraphs)
    count = next(index for index, total in enumerate(totals, 1) if total >= ARTICLE_WORDS)
    return "\n\n".join(paragraphs[:count])


def drafts(text: str, count: int) -> list[str]:
    """Each differs from the one before in one word, and so has one sentence never seen."""
    random, versions = Random(0), []
    vocabulary = sorted(set(re.findall(r"\b[a-z]{4,}\b", text)))
    for _ in range(count):
        word = random.choice(list(re.finditer(r"\b[a-z]{4,}\b", text)))
        other = random.choice([new for new in vocabulary if new != word[0]])
        text = text[: word.start()] + other + text[word.end() :]
        versions.append(text)
    return versions


def measure(url: str, server: psutil.Process) -> None:
    client = httpx2.Client(trust_env=False, timeout=None)

    def milliseconds(text: str) -> float:
        start = perf_counter()
        client.post(f"{url}/v2/check", data={"text": text, "language": "auto"}).raise_for_status()
        return 1000 * (perf_counter() - start)

    text = article()
    versions = drafts(text, EDITS + CLIENTS)
    print(f"The first check of {len(text.split()):,} words: {milliseconds(text):.0f} ms")
    used = sum(server.cpu_times()[:2])
    waits = [milliseconds(version) for version in versions[:EDITS]]
    used = 1000 * (sum(server.cpu_times()[:2]) - used) / EDITS
    print(
        f"{EDITS} one-word changes: median {median(waits):.0f} ms, 95th percentile "
        f"{quantiles(waits, n=20)[-1]:.0f} ms, most {max(waits):.0f} ms; "
        f"{used:.0f} ms of the server's processor time each"
    )
    with ThreadPoolExecutor(CLIENTS) as pool:
        waits = list(pool.map(milliseconds, versions[EDITS:]))
    print(f"{CLIENTS} at once: median {median(waits):.0f} ms, most {max(waits):.0f} ms")
    print(f"The server's memory: {server.memory_info().rss / 1e6:.0f} MB")


def main() -> None:
    command = [sys.executable, "-m", "biascore", "serve", "--address", "127.0.0.1", "--port", "0"]
    with subprocess.Popen([*command, *sys.argv[1:]], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            if not (url := re.search(r"http://\S+", server.stdout.readline())):
                raise SystemExit("The server did not start.")
            measure(url[0], psutil.Process(server.pid))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
