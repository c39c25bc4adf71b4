"""LemmInflect's tables, searched in place. Parsing them whole takes half a second and 50 MB."""

import gzip
import io
from bisect import bisect_left, bisect_right
from functools import cache
from pathlib import Path
from typing import Any


class _Table:
    def __init__(self, file: str, codec: Any) -> None:
        lines = gzip.decompress(Path(file).read_bytes()).splitlines(keepends=True)
        self._lines, self._codec = sorted(lines, key=_word), codec

    def get(self, word: str, otherwise: object) -> object:
        key = word.encode(errors="replace")
        first, end = (find(self._lines, key, key=_word) for find in (bisect_left, bisect_right))
        rows = gzip.compress(b"".join(self._lines[first:end]), 0)
        return self._codec.load(io.BytesIO(rows)).get(word, otherwise)


def _word(line: bytes) -> bytes:
    return line[: line.index(b",")]


@cache
def open_lexicon() -> None:
    """The library's answers stay the same."""
    from lemminflect import Inflections, Lemmatizer, config
    from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec
    from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec

    Lemmatizer().lemma_dict = _Table(config.lemma_lu_fn, LemmaLUCodec)
    Inflections().infl_dict = _Table(config.inflection_lu_fn, InflectionLUCodec)
