"""How much memory a server's models may take, and keeping a long-lived process small."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from biascore.errors import ModelError

BUDGET_SETTING = "BIASCORE_MODEL_MEMORY_MB"
DEFAULT_MEGABYTES = 1100  # The bundled models and one published one.
_SERVER_MEGABYTES = 550  # A server that has shown every page takes about this, without weights.
_LEAST_MEGABYTES = 60  # The default model, without which the server is of no use.
_M_ARENA_MAX = -8  # From malloc.h.
_ROOT = Path("/")


def budget_megabytes() -> int:
    """The host's setting, or else what the system's limit leaves, since passing that is fatal."""
    if value := os.environ.get(BUDGET_SETTING, "").strip():
        if not value.isdecimal():
            raise ModelError(f"{BUDGET_SETTING} is {value!r}. Set a whole number, such as 1100.")
        return int(value)
    left = (limit // 10**6 - _SERVER_MEGABYTES for limit in _limits())
    return max(min([DEFAULT_MEGABYTES, *left]), _LEAST_MEGABYTES)


def check_fits(names: str, megabytes: float, budget: int) -> None:
    if megabytes > budget:
        raise ModelError(
            f"{names} would take {megabytes:,.0f} MB, and this server allows {budget:,} for "
            f"models. Choose another model, or ask its host for more memory ({BUDGET_SETTING})."
        )


def collect_less_often() -> None:
    """For our own processes, since a full collection walks all of torch while the user waits."""
    gc.set_threshold(10_000)


def return_freed_memory() -> None:
    """GNU's C library keeps what each thread has freed, and a server has many threads."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # not a second store
        library.mallopt(_M_ARENA_MAX, 1)  # New threads then share the heaps that there are.
        library.malloc_trim(0)


def _limits() -> Iterator[int]:
    """In bytes, from each Linux control group round this process. Containers are limited so."""
    groups, mount = _ROOT / "proc/self/cgroup", _ROOT / "sys/fs/cgroup"
    files = {"": (mount, "memory.max"), "memory": (mount / "memory", "memory.limit_in_bytes")}
    for line in groups.read_text().splitlines() if groups.is_file() else ():
        _, controller, path = line.split(":", 2)
        if controller in files:
            (folder, name), group = files[controller], PurePosixPath(path.lstrip("/"))
            for level in (group, *group.parents):
                with suppress(OSError, ValueError):  # With no limit, the file says "max".
                    yield int((folder / level / name).read_text())
