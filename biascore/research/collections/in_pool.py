"""The same scoring in several processes on this machine, each with its own model."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache

from biascore.errors import BiascoreError
from biascore.research.collections.articles import Article
from biascore.research.collections.job import Job, Pending, Scored, Scorer
from biascore.research.collections.scoring import Rows

_scorer = cache(Scorer)


def score_in_pool(pending: Pending, job: Job, *, workers: int, device: str) -> Scored:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (workers,))
    running: deque[Future[tuple[int, Rows]]] = deque()
    try:
        for number, batch in pending:
            running.append(pool.submit(_score, number, batch, job, device))
            if len(running) > 2 * workers:  # The input is read no faster than it is scored.
                yield running.popleft().result()
        yield from (future.result() for future in running)
    except BrokenProcessPool as error:
        raise BiascoreError(
            "A worker was stopped, perhaps for want of memory. "
            "Repeat the command with fewer --workers, and it goes on where it was."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(workers: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import torch

    torch.set_num_threads(max(1, torch.get_num_threads() // workers))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _score(number: int, batch: list[Article], job: Job, device: str) -> tuple[int, Rows]:
    return number, _scorer(job, device)(batch)
