"""What one pair of models said about recent sentences, so that only changed ones are read again.

A report carries its own from edit to edit, and so no draft is shared between visitors.
"""

import hashlib
import threading
from collections.abc import Iterable, Mapping

from cachetools import LRUCache

from biascore.models.reading import Reading

# A sentence counts once, and once more for each phrase and role, so long ones cannot fill memory.
CAPACITY = 100_000
_LOCK = threading.Lock()  # Not in the cache, so that a report can be pickled.


class SentenceCache:
    """Keeps hashes of the sentences, and not their text. Threads can share one."""

    def __init__(self, capacity: int = CAPACITY) -> None:
        self._readings: LRUCache[bytes, Reading] = LRUCache(capacity, _size)

    def known(self, sentences: Iterable[str]) -> dict[str, Reading]:
        keys = {sentence: _key(sentence) for sentence in sentences}
        with _LOCK:
            return {s: self._readings[key] for s, key in keys.items() if key in self._readings}

    def keep(self, readings: Mapping[str, Reading]) -> None:
        capacity = self._readings.maxsize
        fitting = {_key(s): one for s, one in readings.items() if _size(one) <= capacity}
        with _LOCK:
            self._readings.update(fitting)


def _size(reading: Reading) -> int:
    return 1 + len(reading.phrases) + len(reading.roles)


def _key(sentence: str) -> bytes:
    return hashlib.sha256(sentence.encode(errors="surrogatepass")).digest()
