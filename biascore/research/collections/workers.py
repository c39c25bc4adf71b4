"""The same scoring in several processes, here or on Ray. Only the first reads and writes files."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache

from biascore.errors import BiascoreError, InputError
from biascore.research.collections.job import Batch, Job, Pending, Scored, Scorer
from biascore.research.collections.scoring import Rows

_NO_CLUSTER = (
    "--ray only joins a cluster that is already running. "
    "To use several processes on this machine, give --workers without --ray."
)
_scorer = cache(Scorer)


def score_in_pool(pending: Pending, job: Job, *, workers: int, device: str) -> Scored:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (workers,))
    running: deque[Future[tuple[int, Rows]]] = deque()
    try:
        for batch in pending:
            running.append(pool.submit(_score, batch, job, device))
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


def score_on_ray(pending: Pending, job: Job, *, address: str, workers: int, device: str) -> Scored:
    """Never starts a cluster: a new one calls cloud metadata addresses, whatever its settings."""
    if address in ("", "auto"):
        address = os.environ.get("RAY_ADDRESS") or "auto"
    if address == "local":
        raise InputError(_NO_CLUSTER)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ImportError as error:
        raise InputError("--ray needs Ray. In biascore's folder: pip install '.[ray]'") from error
    try:
        ray.init(address, log_to_driver=False)
    except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{address!r} could not be joined: {cause} {_NO_CLUSTER}") from error
    try:
        resources, on_gpu = ray.cluster_resources(), device.startswith("cuda")
        if device == "auto" and "GPU" in resources:  # Ray counts Apple's too.
            on_gpu = ray.get(ray.remote(num_gpus=1)(_has_cuda).remote())
        if resources.get(kind := "GPU" if on_gpu else "CPU", 0) < workers:
            raise InputError(f"Ray has fewer than {workers} {kind}s. Lower --workers.")
        actor = ray.remote(num_cpus=1, num_gpus=int(on_gpu), max_restarts=3, max_task_retries=3)
        start = actor(Scorer).remote
        pool = ray.util.ActorPool(start(job, "cuda" if on_gpu else device) for _ in range(workers))
        for batch in pending:
            if not pool.has_free():
                yield pool.get_next_unordered()
            pool.submit(lambda scorer, batch: scorer.score.remote(batch), batch)
        while pool.has_next():
            yield pool.get_next_unordered()
    except (ConnectionError, ray.exceptions.RayError) as error:
        cause = str(error).strip().rpartition("\n")[2]
        raise BiascoreError(
            f"Ray stopped: {cause} Check that the cluster is up and "
            "that every node has biascore and the model. The same command then goes on."
        ) from error
    finally:
        ray.shutdown()


def _start(workers: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    import torch

    torch.set_num_threads(max(1, torch.get_num_threads() // workers))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _score(batch: Batch, job: Job, device: str) -> tuple[int, Rows]:
    return _scorer(job, device).score(batch)


def _has_cuda() -> bool:
    import torch

    return torch.cuda.is_available()
