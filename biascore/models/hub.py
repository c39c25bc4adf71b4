"""Files from the Hugging Face hub: cache first, with progress and plain errors."""

import errno
import json
import math
import os
import re
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub as hub
from huggingface_hub import errors
from tqdm import tqdm

from biascore.errors import ModelError

DEADLINE_SETTING = "BIASCORE_DOWNLOAD_DEADLINE"
DownloadProgress = Callable[[str, int, int], None]  # The repository, bytes done and their total.

_INDEX = "model.safetensors.index.json"
_WEIGHTS = ("model.safetensors", _INDEX, "pytorch_model.bin")
_BESIDE_WEIGHTS = re.compile(r"[^/]+(?<!\.index)\.(?:json|txt|model)")
_SHARD = re.compile(r"model-[^/]+\.safetensors")
_VOCABULARY = re.compile(r"tokenizer\.json|vocab\.(?:json|txt)|.+\.model")
# Xet gives the system's error only as text: a full disk or quota on Linux, macOS or Windows.
_DISK_FULL = re.compile(r"os error (28|69|112|122)\b|No space left")
_REFUSED = "huggingface.co does not have it, or refuses access. Check the name and your access."


class _Repository(NamedTuple):
    repo_id: str
    revision: str | None = None
    repo_type: str = "model"

    def snapshot(self, files: Sequence[str], **options: Any) -> Path:
        return Path(hub.snapshot_download(allow_patterns=list(files), **self._asdict(), **options))

    def cached(self, files: Sequence[str]) -> Path | None:
        with suppress(errors.LocalEntryNotFoundError):
            folder = self.snapshot(files, local_files_only=True)
            if all((folder / file).is_file() for file in files):
                return folder
        return None

    def listed(self) -> list[str]:
        """Also finds out a silent hub, on which `snapshot_download` would wait for ever."""
        facts: Any = hub.repo_info(**self._asdict(), timeout=_deadline())
        return [file.rfilename for file in facts.siblings or ()]


class _Download(Future[Path]):
    """Runs in a thread, so that a page can draw its progress and stop waiting for it."""

    def __init__(self, snapshot: Callable[..., Any]) -> None:
        super().__init__()
        self._bars: list[tqdm] = []
        bars = self._bars

        class Bar(tqdm):
            def __init__(self, *arguments: Any, **options: Any) -> None:
                super().__init__(*arguments, **options | {"disable": False})
                if options.get("unit") == "B":  # One counts bytes received, and one bytes written.
                    bars.append(self)

        def run() -> None:
            try:
                self.set_result(snapshot(tqdm_class=Bar))
            except Exception as error:
                self.set_exception(error)

        threading.Thread(target=run, daemon=True).start()

    def progress(self) -> tuple[int, int]:
        total = min((bar.total for bar in self._bars), default=0)
        return min(max((bar.n for bar in self._bars), default=0), total), total


_listener: ContextVar[DownloadProgress | None] = ContextVar("listener", default=None)
_downloads: dict[Hashable, _Download] = {}  # Visitors who wait for one file all see its progress.
_lock = threading.Lock()


@contextmanager
def reporting_downloads(listener: DownloadProgress) -> Iterator[None]:
    """For pages: tell `listener`, in this thread, of downloads, and give up on one that stalls."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def fetch(
    repository: str, files: Sequence[str], *, revision: str | None = None, kind: str = "model"
) -> list[Path]:
    """Local paths of these files. A warm cache is used without touching the network."""
    folder, place = Path(repository), _Repository(repository, revision, kind)
    if not folder.is_dir():
        with _plain_errors(repository):
            cached = place.cached(files)
            if not cached and not set(files) <= set(place.listed()):
                raise ModelError(f"Could not download {repository}: {_REFUSED}")
            folder = cached or _download(place, files)
    return [folder / file for file in files]


def fetch_checkpoint(repository: str) -> Path:
    """The folder of a transformers checkpoint, with its tokenizer and one copy of its weights."""
    place = _Repository(repository)
    with _plain_errors(repository):
        if (folder := place.cached(["config.json"])) and _is_whole(folder):
            return folder
        listed = place.listed()
        if not (weights := [file for file in _WEIGHTS if file in listed][:1]):
            raise ModelError(
                f"{repository} holds no PyTorch weights. Choose a sequence classifier."
            )
        if weights == [_INDEX]:
            weights += filter(_SHARD.fullmatch, listed)
        # Weights come last, so that a download that broke off never passes for whole.
        _download(place, list(filter(_BESIDE_WEIGHTS.fullmatch, listed)))
        return _download(place, weights)


def _is_whole(folder: Path) -> bool:
    """Other programs share the cache, and fetch only the files that they need."""
    present = {file.name for file in folder.iterdir() if file.is_file()}
    weights = [file for file in _WEIGHTS if file in present][:1]
    if weights == [_INDEX]:
        weights += json.loads((folder / _INDEX).read_bytes())["weight_map"].values()
    return bool(weights) and present >= set(weights) and any(map(_VOCABULARY.fullmatch, present))


def _download(place: _Repository, files: Sequence[str]) -> Path:
    if not (listener := _listener.get()):
        return place.snapshot(files)
    key = (place, *files)
    with _lock:
        if not (download := _downloads.get(key)) or download.done():
            download = _downloads[key] = _Download(partial(place.snapshot, files))
    most, moved, finished = 0, time.monotonic(), False
    while not finished:
        finished = bool(wait([download], 0.1).done)
        done, total = download.progress()
        if total:
            listener(place.repo_id, done, total)
        if done > most:
            most, moved = done, time.monotonic()
        elif not finished and time.monotonic() - moved > _deadline():
            if not total:  # Once bytes flow, the client's own timeouts end it or let it finish.
                _downloads.pop(key, None)
            raise TimeoutError
    return download.result()


def _deadline() -> float:
    value = os.environ.get(DEADLINE_SETTING, "").strip() or "30"
    with suppress(ValueError):
        if 0 < float(value) < math.inf:
            return float(value)
    raise ModelError(f"{DEADLINE_SETTING} is {value!r}. Set a number of seconds, such as 30.")


@contextmanager
def _plain_errors(repository: str) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except errors.HFValidationError as error:
        raise ModelError(f"{repository} is not a folder or a hub id. Check the name.") from error
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        raise ModelError(f"Could not download {repository}: {_explain(error)}") from error


def _explain(error: BaseException) -> str:
    cause = error.__cause__ if isinstance(error, errors.LocalEntryNotFoundError) else error
    status = cause.response.status_code if isinstance(cause, errors.HfHubHTTPError) else None
    code = cause.errno if isinstance(cause, OSError) else None
    if status in (401, 403, 404):
        return _REFUSED
    if status == 429:
        return "huggingface.co is limiting requests. Wait a few minutes, then try again."
    if code in (errno.ENOSPC, errno.EDQUOT) or _DISK_FULL.search(str(cause)):
        return "the disk is full. Free some room, or set HF_HOME to a folder on another disk."
    if isinstance(cause, errors.OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE forbids downloads. Unset it, then try again."
    if isinstance(cause, OSError) and cause.strerror:
        return (
            f"it could not be saved ({cause.strerror}). Set HF_HOME to a folder you can write to."
        )
    return (
        "huggingface.co could not be reached, stopped answering or is very slow. "
        "Check the connection, then try again."
    )
