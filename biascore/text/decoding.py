"""Bytes to text."""

import io
import json
import re
from typing import IO

from bs4 import UnicodeDammit

from biascore.errors import InputError

_EMPTY = ["".encode(codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-32")]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
# Any bytes pass for Windows-1252. In it, damaged UTF-8 gives "itâ€™s" and Mac Roman gives "itÕs".
_GARBLED = re.compile(r"â€|[ÂÃ][\xa0-\xbf]|[a-z][.,]?[ÕÓÑÐŽ]")


def decode(data: bytes, name: str) -> str:
    """The text of a file, without its byte order mark. `name` is for the error message."""
    text = _decoded(data, name)[0]
    require_text(text, name)
    return text


def stream_encoding(stream: IO[bytes], name: str) -> str:
    """The codec for a file too big to hold, judged by its first line that is not ASCII."""
    with io.TextIOWrapper(stream, "latin-1", newline="") as lines:
        line = next((line for line in lines if not line.isascii()), "").encode("latin-1")
    # Cutting UTF-16 at a newline byte splits a character, so its mark alone decides.
    marked = json.detect_encoding(line)
    return marked if marked in ("utf-8-sig", "utf-16", "utf-32") else _decoded(line, name)[1]


def require_text(text: str, name: str) -> None:
    """Refuse binary data that happens to decode. A stray control character passes."""
    if len(_CONTROL.findall(text)) > max(1, len(text) // 50):
        raise _not_text(name)


def _decoded(data: bytes, name: str) -> tuple[str, str]:
    if data in _EMPTY:  # The library takes an empty text for a failure.
        return "", "utf-8"
    found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text, encoding = found.unicode_markup or "", found.original_encoding or ""
    is_sure = encoding in ("utf-8", found.detector.sniffed_encoding) or (
        encoding == "cp1252" and not _GARBLED.search(text)
    )
    if found.contains_replacement_characters or not is_sure:
        raise _not_text(name)
    return text, encoding


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is not a text file, or its encoding is not UTF-8, UTF-16 or Windows-1252 "
        "throughout. Save it as UTF-8 text and try again."
    )
