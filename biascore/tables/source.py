"""A table's file or upload, which can be read many times."""

import gzip
import io
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from biascore.text.decoding import require_text, stream_encoding


@dataclass(frozen=True)
class Source:
    content: Path | bytes
    name: str
    gzipped: bool = False

    def open(self) -> IO[bytes]:
        if isinstance(self.content, Path):
            return cast(IO[bytes], (gzip.open if self.gzipped else open)(self.content, "rb"))
        stream = io.BytesIO(self.content)
        return cast(IO[bytes], gzip.open(stream)) if self.gzipped else stream

    def lines(self, encoding: str) -> Generator[str, None, None]:
        # Bytes that do not decode become surrogates, which mark their row and spare the rest.
        with io.TextIOWrapper(self.open(), encoding, "surrogateescape", newline="") as stream:
            yield from stream

    def encoding(self) -> str:
        encoding = stream_encoding(self.open(), self.name)
        with io.TextIOWrapper(self.open(), encoding, "replace") as stream:
            require_text(stream.read(65_536), self.name)
        return encoding
