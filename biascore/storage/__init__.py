"""Writing files that survive a kill, and reading them back as the types that declare them."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from biascore.errors import InputError

Stored = TypeVar("Stored")
Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only once it is fully written."""
    if path.exists() and not path.is_file():
        yield path  # A pipe or a device is written to, and must not be replaced.
        return
    path = Path(os.path.realpath(path))  # A symbolic link stays, and its target changes.
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.partial")
    try:
        yield scratch
        with suppress(FileNotFoundError):  # A private file stays private.
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def as_json(content: object) -> Any:
    """As the dictionaries and lists that its JSON would give back."""
    return json.loads(json.dumps(msgspec.to_builtins(content)))


def write_json(path: Path, content: object) -> None:
    text = json.dumps(msgspec.to_builtins(content), indent=2, ensure_ascii=False)
    with atomic(path) as scratch:
        scratch.write_text(text + "\n", "utf-8")


def parse_json(data: bytes | str, name: str) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is damaged ({error}). Restore it from a good copy.") from error


def validate(content: object, kind: type[Stored], name: str, *, newest: int) -> Stored:
    """Parsed JSON as one of our formats, refusing a version that this release does not know."""
    version = content.get("format") if isinstance(content, Mapping) else None
    if not isinstance(version, int):
        raise InputError(f"{name} has no format version. Choose a file that biascore wrote.")
    if version > newest:
        raise InputError(f"{name} is in format {version}, from a newer biascore. Upgrade biascore.")
    try:
        return msgspec.convert(content, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{name} is damaged ({error}). Restore it from a good copy.") from error


def read_json(path: Path, kind: type[Stored], *, newest: int) -> Stored:
    return validate(parse_json(path.read_bytes(), str(path)), kind, str(path), newest=newest)


def require_same_job(place: Path, stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    """Work may be resumed only with the inputs and settings that began it."""
    if changed := [key for key, value in wanted.items() if stored.get(key) != value]:
        raise InputError(
            f"{place} holds work that differs in: {', '.join(changed)}. Repeat its command to "
            "finish it, delete it to start afresh, or choose another folder."
        )
