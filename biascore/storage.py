"""Writing files that survive a kill, and reading the versioned ones back."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from biascore.errors import InputError


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only once it is fully written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_json(path: Path, content: dict[str, Any]) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", "utf-8")


def parse_versioned(data: bytes | str, name: str, *, newest: int) -> dict[str, Any]:
    """Parse one of our JSON formats, refusing a version that this release does not know."""
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is damaged ({error}). Restore it from a good copy.") from error
    version = content.get("format") if isinstance(content, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{name} has no format version. Choose a file that biascore wrote.")
    if version > newest:
        raise InputError(f"{name} is in format {version}, from a newer biascore. Upgrade biascore.")
    return content
