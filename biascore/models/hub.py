"""Fetching files from the Hugging Face hub: cache first, with progress and plain errors."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from tqdm import tqdm

from biascore.errors import ModelError

DownloadProgress = Callable[[str, int, int], None]  # repository, bytes done, bytes in all

_listener: ContextVar[DownloadProgress | None] = ContextVar("listener", default=None)
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")


@contextmanager
def reporting_downloads(listener: DownloadProgress) -> Iterator[None]:
    """Tell `listener` about this thread's downloads, as well as the terminal."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def fetch(
    repository: str, files: Sequence[str], *, revision: str | None = None, kind: str = "model"
) -> list[Path]:
    """Local paths of these files. A warm cache is used without touching the network."""
    if Path(repository).is_dir():
        return [Path(repository) / file for file in files]
    listener = _listener.get()

    class Bar(tqdm):
        def update(self, n: float | None = 1) -> Any:
            drawn = super().update(n)
            if listener and self.total and (drawn or self.n == self.total):
                listener(repository, self.n, self.total)
            return drawn

    with _plain_errors(repository):
        return [
            _cached(repository, file, revision, kind)
            or Path(
                hub.hf_hub_download(
                    repository, file, revision=revision, repo_type=kind, tqdm_class=Bar
                )
            )
            for file in files
        ]


def fetch_checkpoint(repository: str) -> Path:
    """The folder of a transformers checkpoint, with one copy of its weights."""
    with _plain_errors(repository):
        for file in _WEIGHTS:
            if cached := _cached(repository, file, None, "model"):
                return cached.parent
        listed = [file for file in hub.list_repo_files(repository) if "/" not in file]
    weights = [file for file in _WEIGHTS if file in listed][:1]
    if not weights:
        raise ModelError(f"{repository} holds no PyTorch weights. Choose a sequence classifier.")
    patterns = ("*.json", "*.txt", "*.model", "model-*.safetensors")
    rest = [f for f in listed if f not in _WEIGHTS and any(fnmatch(f, p) for p in patterns)]
    # Weights come last, so that finding them in the cache means the folder is whole.
    return fetch(repository, rest + weights)[-1].parent


def _cached(repository: str, file: str, revision: str | None, kind: str) -> Path | None:
    found = hub.try_to_load_from_cache(repository, file, revision=revision, repo_type=kind)
    return Path(found) if isinstance(found, str) else None


@contextmanager
def _plain_errors(repository: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError as error:
        raise ModelError(f"{repository} is not a folder or a hub id. Check the name.") from error
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        raise ModelError(f"Could not download {repository}: {_explain(error)}") from error


def _explain(error: BaseException) -> str:
    refusal = next((e for e in (error, error.__cause__) if isinstance(e, HfHubHTTPError)), None)
    status = refusal.response.status_code if refusal else None
    if status in (401, 403, 404):
        return "huggingface.co does not have it, or refuses access. Check the name and your access."
    if status == 429:
        return "huggingface.co is limiting requests. Wait a minute, then try again."
    if isinstance(error, OSError) and error.filename:
        return f"{error.strerror}. Check the disk, or set HF_HOME to a folder with room."
    return "huggingface.co could not be reached. Check the connection, then try again."
