"""Names and rival groups, for teaching a model to read all of them alike."""

import random
import re
import tomllib

import numpy as np

from biascore.research.data.findings import LABELS

_LISTS = tomllib.loads((LABELS / "alike.toml").read_text("utf-8"))
TIED_WORDS: list[list[str]] = [words.split() for words in _LISTS["tied"]]
RESPELLINGS: dict[str, str] = _LISTS["respelled"]
_OTHERS = {word: words for words in map(str.split, _LISTS["swapped"]) for word in words}
_SWAPPED = re.compile(rf"(?<![\w-])(?:{'|'.join(_OTHERS)})(?![\w-])")


def swap_names(text: str, chance: random.Random) -> tuple[str, np.ndarray]:
    """The text about other people and groups, and each character's offset in the original."""
    parts, origins, done = [], [], 0
    for found in _SWAPPED.finditer(text):
        other = chance.choice(_OTHERS[found[0]])
        parts += [text[done : found.start()], other]
        within = np.linspace(found.start(), found.end() - 1, len(other)).astype(int)
        origins += [np.arange(done, found.start()), within]
        done = found.end()
    return "".join(parts) + text[done:], np.concatenate([*origins, np.arange(done, len(text))])
