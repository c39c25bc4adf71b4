"""Word lists, which are kept as data in `assets/`."""

import tomllib
from functools import cache

from biascore.storage.paths import ASSETS


@cache
def word_lists(name: str) -> dict[str, frozenset[str]]:
    """The lists in `assets/NAME.toml`. Each is a string of words, or an array of phrases."""
    lists = tomllib.loads((ASSETS / f"{name}.toml").read_text("utf-8"))
    return {key: frozenset(v.split() if isinstance(v, str) else v) for key, v in lists.items()}
