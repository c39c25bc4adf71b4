"""Where many visitors share one process, their batches queue for one thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from biascore.models.memory import collect_less_often

Result = TypeVar("Result")

# A queue is fair where a lock is not, and one thread keeps one set of torch's working buffers.
_worker = ThreadPoolExecutor(1, "biascore-models")
_enabled = False


def enable_queue() -> None:
    global _enabled
    _enabled = True
    collect_less_often()


def run_queued(job: Callable[..., Result], *arguments: Any) -> Result:
    """`job` may run on another thread, and must not itself join the queue."""
    return _worker.submit(job, *arguments).result() if _enabled else job(*arguments)
