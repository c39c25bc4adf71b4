"""How much the readers accept."""

from collections.abc import Iterator
from contextlib import contextmanager

from biascore.errors import InputError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 20 * MEGABYTE
# For what has to be parsed: a Word file's XML, or a PDF's pages and fonts.
MAX_UNPACKED_BYTES = 20 * MEGABYTE
MAX_CHARACTERS = 200_000


def check_length(characters: int, name: str, limit: int) -> None:
    if characters > limit:
        raise InputError(
            f"{name} has more than {limit:,} characters, which is the limit. "
            "Split it into shorter parts."
        )


def check_unpacked(size: float, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise _too_large(name)


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name} is too large once unpacked: the limit is {MAX_UNPACKED_BYTES // MEGABYTE} MB, "
        "not counting pictures. Copy the article into a new file, or paste its text."
    )


@contextmanager
def unpacking(name: str, damaged: str, *too_large: type[Exception]) -> Iterator[None]:
    """A library's errors as ours. A damaged file makes one raise almost any type."""
    try:
        yield
    except InputError:
        raise
    except too_large as error:
        raise _too_large(name) from error
    except Exception as error:
        raise InputError(damaged) from error
