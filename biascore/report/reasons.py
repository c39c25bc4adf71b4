"""Why a phrase is a finding, and what to tell the reporter about it."""

import msgspec

from biascore.storage.paths import ASSETS

LOADED_WORD = "wording"  # stands for a reason, where a model gives none
NO_REASON = "The model marks this word as loaded, and gives no reason."


class Reason(msgspec.Struct, frozen=True):
    title: str
    why: str  # follows the quoted words, where no line of their own is known
    with_fix: str
    without_fix: str


_DATA = (ASSETS / "checks" / "reasons.toml").read_bytes()
REASONS = msgspec.toml.decode(_DATA, type=dict[str, Reason])
