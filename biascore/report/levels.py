"""How much a finding or a question matters, in each kind of copy."""

import tomllib
from typing import Literal, get_args

import msgspec

from biascore.errors import InputError
from biascore.storage.paths import ASSETS

Level = Literal["serious", "query", "note"]
LEVELS: tuple[Level, ...] = get_args(Level)
HOUSE = "house"  # a desk's own list, in a rule's id
NEWS = "news"
_SURE = 0.95  # below this, most of the model's stereotypes are none


class Profile(msgspec.Struct, frozen=True):
    title: str
    normal: frozenset[str]
    signs: frozenset[str] = frozenset()

    def level(self, usual: Level, name: str) -> Level:
        """What is serious is so in any copy."""
        if usual == "serious":
            return usual
        return "note" if name in self.normal else "query"

    def of_finding(
        self, reason: str, rule: str | None, score: float, *, clear: bool, quoted: bool
    ) -> Level:
        """A source's words are notes, but for the slurs that a pack bans."""
        banned, is_sure = clear and bool(rule), rule or (clear and score >= _SURE)
        name = rule.partition("/")[0] if rule else reason
        if quoted and (not banned or name == HOUSE):
            return "note"
        usual = USUAL.get(rule or name, USUAL.get(name, "query")) if is_sure else "query"
        return self.level("serious" if banned else usual, name)


_DATA = tomllib.loads((ASSETS / "checks" / "levels.toml").read_text("utf-8"))
USUAL = msgspec.convert(_DATA["levels"], dict[str, Literal["serious", "query"]])
WEIGHTS = msgspec.convert(_DATA["weights"], dict[str, float])
PROFILES = msgspec.convert(_DATA["profiles"], dict[str, Profile])


def profile_named(name: str) -> Profile:
    if name not in PROFILES:
        raise InputError(f"There is no profile {name!r}. The profiles are {', '.join(PROFILES)}.")
    return PROFILES[name]


def reaches(level: Level, least: Level) -> bool:
    return LEVELS.index(level) <= LEVELS.index(least)
