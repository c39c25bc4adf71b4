"""Bytes to text."""

import codecs
import io
import math
import re
from typing import IO

from charset_normalizer import CharsetMatch, from_bytes

from biascore.errors import InputError

# In order of trust. The library tries UTF-16 and UTF-32 only after a byte order mark.
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def decode(data: bytes, name: str) -> str:
    """The text of a file, without its byte order mark. `name` is for the error message."""
    text = str(_match(data, name)).removeprefix("\ufeff")
    require_text(text, name)
    return text


def stream_encoding(stream: IO[bytes], name: str) -> str:
    """The codec for a file too big to hold, judged by its first line that is not ASCII."""
    with io.TextIOWrapper(stream, "latin-1", newline="") as lines:
        line = next((line for line in lines if not line.isascii()), "").encode("latin-1")
    # Cutting UTF-16 at a newline byte splits a character, so its mark alone is the sample.
    marks = (codecs.BOM_UTF32_LE, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF8)
    encoding = _match(next(filter(line.startswith, marks), line), name).encoding
    return "utf_8_sig" if encoding == "utf_8" else encoding


def require_text(text: str, name: str) -> None:
    """Refuse binary data that happens to decode. A stray control character passes."""
    if len(_CONTROL.findall(text)) > max(1, len(text) // 50):
        raise _not_text(name)


def _match(data: bytes, name: str) -> CharsetMatch:
    # The library's own ranking misreads short texts such as "£5", so it only rules encodings out.
    matches = from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise _not_text(name)
    return min(matches, key=lambda match: ENCODINGS.index(match.encoding))


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is not a text file, or its encoding is not UTF-8, UTF-16 or Windows-1252. "
        "Save it as UTF-8 text and try again."
    )
