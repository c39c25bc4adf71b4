"""Choosing where a model runs, and batching to suit that device."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cache, partial
from itertools import chain, islice

import torch

from biascore.errors import InputError, ModelError
from biascore.models.inference_queue import run_queued
from biascore.models.tokens import T, TextTokenizer, Tokens, map_by_length

_CPU_BATCH_TOKENS = 768  # for each lane; more is hardly faster, and takes more memory
_GPU_BATCH_TOKENS = 32_768
# Apple's backend raises a plain RuntimeError, which only its text tells from any other.
_MPS_OUT_OF_MEMORY = ("MPS backend out of memory", "Invalid buffer size")

# OpenMP's threads do not outlive a fork, so a worker of `datasets.map` would wait for them forever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


def pick_device(name: str = "auto") -> torch.device:
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    usable = [kind for kind, present in available.items() if present]
    name = usable[0] if name == "auto" else name
    numbered = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name not in usable + numbered:
        choices = ", ".join(["auto", *usable, *numbered])
        raise InputError(f"The device {name!r} is not available here. Choose from: {choices}.")
    # With its number, so that a model asked for as "cuda" and as "cuda:0" is loaded once.
    return torch.device(name, torch.cuda.current_device()) if name == "cuda" else torch.device(name)


def read_windows(
    run: Callable[[list[Tokens]], Sequence[T]],
    tokenizer: TextTokenizer,
    texts: Sequence[str],
    device: torch.device,
    *,
    half: bool,
) -> list[list[T]]:
    """For each text, `run`'s result on each window. A batch that does not fit is halved."""
    threads, is_cpu = torch.get_num_threads(), device.type == "cpu"
    has_lanes = is_cpu and threads % 2 == 0
    budget = _CPU_BATCH_TOKENS * (1 + has_lanes) if is_cpu else _GPU_BATCH_TOKENS

    def run_what_fits(batch: list[Tokens]) -> Sequence[T]:
        precision = torch.autocast(device.type, torch.float16) if half else nullcontext()
        try:
            with torch.no_grad(), precision:
                return run(batch)
        except RuntimeError as error:
            if not _is_out_of_memory(error):
                raise
        # Only here, with the error gone, are the failed batch's tensors free.
        if len(batch) == 1:
            raise ModelError(f"The {device} device is out of memory. Free some, or use the CPU.")
        middle = len(batch) // 2
        return [*run_what_fits(batch[:middle]), *run_what_fits(batch[middle:])]

    def run_batch(batch: list[Tokens]) -> Sequence[T]:
        if not has_lanes or len(batch) == 1:
            return run_what_fits(batch)
        halves = _even_halves(batch)
        lanes = zip(_lanes(threads, os.getpid()), halves, strict=True)
        jobs = [lane.submit(run_what_fits, [batch[at] for at in part]) for lane, part in lanes]
        results = dict(zip(chain(*halves), chain(*(job.result() for job in jobs)), strict=True))
        return [results[at] for at in range(len(batch))]

    windows = list(map(tokenizer.windows, texts))
    results = iter(map_by_length(partial(run_queued, run_batch), list(chain(*windows)), budget))
    return [list(islice(results, len(group))) for group in windows]


@cache
def _lanes(threads: int, process: int) -> list[ThreadPoolExecutor]:
    """Two threads, each with half of torch's. A forked process needs its own.

    A small model's steps are too short to share well among cores, so each lane takes whole ones.
    """
    lanes = [ThreadPoolExecutor(1, "biascore-lane") for _ in range(2)]
    for lane in lanes:
        lane.submit(torch.get_num_threads)  # A thread's first call resets its count.
        lane.submit(torch.set_num_threads, threads // 2).result()
    torch.set_num_threads(threads)  # The last count that was set is also that of new threads.
    return lanes


def _even_halves(batch: list[Tokens]) -> tuple[list[int], list[int]]:
    """Indices into a batch whose longest come last."""
    halves: tuple[list[int], list[int]] = [], []
    lead = 0
    for at in reversed(range(len(batch))):
        halves[lead > 0].append(at)
        lead += -len(batch[at]) if lead > 0 else len(batch[at])
    return halves


def _is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or str(error).startswith(_MPS_OUT_OF_MEMORY)
