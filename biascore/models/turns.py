"""Taking turns at the processor, a batch at a time, where many visitors share one process."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")

# A queue is fair where a lock is not, and one thread keeps one set of torch's working buffers.
_worker = ThreadPoolExecutor(1, "biascore-models")
_shared = False


def share_processor() -> None:
    global _shared
    _shared = True


def in_turn(job: Callable[..., Result], *arguments: Any) -> Result:
    """`job` may run on another thread, and must not itself wait for a turn."""
    return _worker.submit(job, *arguments).result() if _shared else job(*arguments)
