"""Timing biascore against two plain ways of running the paper's model."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, cycle, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any
from unittest.mock import patch

from tqdm import trange

import biascore
from biascore.models.manifest import BASE, REVISIONS
from biascore.storage.paths import ASSETS
from biascore.tables import open_table
from biascore.text.documents import read_file
from biascore.text.sentences import split_sentences

PAPER, PLAIN, OURS = "The paper's way", "The best plain way", "biascore"
ARTICLE_WORDS = 1000
_PLAIN_BATCH = 16
_WARM_UP = "The ferry leaves at nine. It is a ludicrous, wasteful service."

Job = Callable[[Sequence[str]], object]  # reads articles


@dataclass(frozen=True)
class Setup:
    detector: str = biascore.DEFAULT
    types: str = biascore.DEFAULT
    device: str = "auto"
    base: str = BASE


@dataclass(frozen=True)
class Benchmark:
    sentences: int
    seconds: dict[str, float]  # by way: the median round
    peak_megabytes: dict[str, float | None]
    outside_share: float | None  # This is the share of our time that the encoder's layers leave.
    article_seconds: float
    tenfold_seconds: float
    hardware: str


def benchmark(articles: Sequence[str], setup: Setup, rounds: int) -> Benchmark:
    """Each way has a process, for its own peak memory. They alternate, to share any noise."""
    with ExitStack() as stack:
        workers = {
            way: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for way in (OURS, PLAIN, PAPER)
        }

        def timed(way: str, texts: Sequence[str]) -> float:
            return workers[way].submit(_seconds, way, setup, texts).result()

        times = [
            {way: timed(way, articles) for way in workers} for _ in trange(rounds, desc="Rounds")
        ]
        peaks = {way: worker.submit(_peak_megabytes).result() for way, worker in workers.items()}
        outside = workers[OURS].submit(_outside_share, setup, articles).result()
        sentences = _sentences(articles)
        once, tenfold = (
            median(timed(OURS, [_sized_article(sentences, copies)]) for _ in range(rounds))
            for copies in (1, 10)
        )
        hardware = workers[OURS].submit(_hardware, setup).result()
    seconds = {way: median(one[way] for one in times) for way in (PAPER, PLAIN, OURS)}
    return Benchmark(len(sentences), seconds, peaks, outside, once, tenfold, hardware)


def example_articles() -> list[str]:
    examples = ASSETS / "examples"
    briefs = open_table(examples / "collection.csv").frame()["text"]  # of four sentences each
    return [*map(read_file, sorted(examples.glob("*.txt"))), "\n\n".join(briefs)]


def _sentences(articles: Sequence[str]) -> list[str]:
    return [text[start:end] for text in articles for start, end in split_sentences(text)]


def _sized_article(sentences: Sequence[str], copies: int) -> str:
    """Each sentence is numbered, since `analyze` would read a repeated one only once."""
    words = accumulate(len(sentence.split()) + 1 for sentence in cycle(sentences))
    count = next(index for index, total in enumerate(words, 1) if total >= ARTICLE_WORDS)
    numbered = enumerate(list(islice(cycle(sentences), count)) * copies, 1)
    return "\n\n".join(f"{number}: {sentence}" for number, sentence in numbered)


def _seconds(way: str, setup: Setup, articles: Sequence[str]) -> float:
    job = _warm_job(way, setup)
    start = perf_counter()
    job(articles)
    return perf_counter() - start


def _outside_share(setup: Setup, articles: Sequence[str]) -> float | None:
    """None for a model that transformers runs, and on a GPU, whose work outlasts the call."""
    from biascore.models.encoder import Encoder
    from biascore.models.packed_model import PackedModel

    analyzer = biascore.load(detector=setup.detector, types=setup.types, device=setup.device)
    models = (analyzer.detector, analyzer.types)
    if not all(isinstance(m, PackedModel) and m.device.type == "cpu" for m in models):
        return None
    run, inside = Encoder.run, []

    def timed(encoder: Encoder, *arguments: Any, **options: Any) -> Any:
        start = perf_counter()
        hidden = run(encoder, *arguments, **options)
        inside.append(perf_counter() - start)
        return hidden

    with patch.object(Encoder, "run", timed):
        seconds = _seconds(OURS, setup, articles)
    return 1 - sum(inside) / seconds


@cache
def _warm_job(way: str, setup: Setup) -> Job:
    job = {PAPER: _paper, PLAIN: _plain, OURS: _ours}[way](setup)
    job([_WARM_UP])
    return job


def _ours(setup: Setup) -> Job:
    analyzer = biascore.load(detector=setup.detector, types=setup.types, device=setup.device)
    return lambda articles: [analyzer.analyze(article) for article in articles]


def _paper(setup: Setup) -> Job:
    classify = _pipeline(setup)
    return lambda articles: [classify(text, truncation=True) for text in _sentences(articles)]


def _plain(setup: Setup) -> Job:
    classify = _pipeline(setup)

    def run(articles: Sequence[str]) -> object:
        texts = sorted(_sentences(articles), key=lambda t: len(classify.tokenizer.tokenize(t)))
        return classify(texts, batch_size=_PLAIN_BATCH, truncation=True)

    return run


def _pipeline(setup: Setup) -> Any:
    """Its head is untrained, which costs the same time."""
    import transformers

    from biascore.models.devices import pick_device
    from biascore.models.encoder_files import ENCODER_FILES
    from biascore.models.hub import fetch

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    revision = REVISIONS.get(setup.base)
    folder: Path = fetch(setup.base, ENCODER_FILES, revision=revision)[0].parent
    device = pick_device(setup.device)
    classify = transformers.pipeline("text-classification", str(folder), device=device)
    classify.tokenizer.model_max_length = classify.model.config.max_position_embeddings - 2
    return classify


def _peak_megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def _hardware(setup: Setup) -> str:
    import torch

    from biascore.models.devices import pick_device
    from biascore.research.training.provenance import provenance

    hardware = provenance(pick_device(setup.device))["hardware"]
    return f"{hardware}; torch {torch.__version__}, {torch.get_num_threads()} threads"
