"""Timing biascore against two plain ways of running the paper's model."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from multiprocessing import get_context
from time import perf_counter
from typing import Any, NamedTuple

import pandas as pd
from tqdm import trange

import biascore
from biascore.models.manifest import REVISIONS
from biascore.storage.paths import ASSETS
from biascore.tables import open_table
from biascore.text.documents import read_file
from biascore.text.sentences import split_sentences

PAPER, PLAIN, OURS = "The paper's way", "The best plain way", "biascore"
_PLAIN_BATCH = 16
_WARM_UP = "The ferry leaves at nine. It is a ludicrous, wasteful service."

Job = Callable[[Sequence[str]], object]  # reads articles


class Setup(NamedTuple):
    detector: str
    types: str
    device: str
    base: str


def benchmark(articles: Sequence[str], setup: Setup, rounds: int) -> tuple[pd.DataFrame, str]:
    """A row for each way, from its median round, and the hardware.

    Each way has a process, for its own peak memory. They alternate, to share any noise.
    """
    with ExitStack() as stack:
        workers = {
            way: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for way in (OURS, PLAIN, PAPER)
        }
        times = [
            {way: w.submit(_seconds, way, setup, articles).result() for way, w in workers.items()}
            for _ in trange(rounds, desc="Rounds")
        ]
        peaks = {way: worker.submit(_peak_megabytes).result() for way, worker in workers.items()}
        hardware = workers[OURS].submit(_hardware, setup).result()
    table = pd.DataFrame({"Seconds": pd.DataFrame(times).median()})
    table["Sentences/s"] = len(_sentences(articles)) / table["Seconds"]
    table["Time / ours"] = table["Seconds"] / table["Seconds"][OURS]
    return table.assign(**{"Peak MB": pd.Series(peaks, dtype=float)}), hardware


def example_articles() -> list[str]:
    examples = ASSETS / "examples"
    briefs = open_table(examples / "collection.csv").frame()["text"]  # of four sentences each
    return [*map(read_file, sorted(examples.glob("*.txt"))), "\n\n".join(briefs)]


def _sentences(articles: Sequence[str]) -> list[str]:
    return [text[start:end] for text in articles for start, end in split_sentences(text)]


def _seconds(way: str, setup: Setup, articles: Sequence[str]) -> float:
    job = _warm_job(way, setup)
    start = perf_counter()
    job(articles)
    return perf_counter() - start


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
    folder = fetch(setup.base, ENCODER_FILES, revision=REVISIONS.get(setup.base))[0].parent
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
