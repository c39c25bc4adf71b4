"""The one form of a rule, for a desk's own list and for the bundled packs."""

from dataclasses import dataclass
from typing import Literal, get_args

from biascore.errors import InputError
from biascore.report.reasons import REASONS

Status = Literal["allow", "avoid", "ban"]
STATUSES: tuple[Status, ...] = get_args(Status)
MAX_RULES = 5_000
LONGEST_TERM = 100
MOST_REPLACEMENTS = 10
_REASON = "reason:"


@dataclass(frozen=True)
class Rule:
    term: str
    status: Status
    replacements: tuple[str, ...] = ()  # An empty one deletes the term.
    note: str = ""
    needs: tuple[str, ...] = ()  # The sentence must also have one of these.
    unless: tuple[str, ...] = ()  # One of these in the sentence excuses the term.

    def __post_init__(self) -> None:
        if not self.term.strip():
            raise InputError("A rule has no term. Give the word or phrase that it is about.")
        if len(self.term) > LONGEST_TERM:
            raise InputError(
                f"{self.term[:40]!r}… is too long for a term. Put one term on each line."
            )
        if self.status not in STATUSES:
            raise InputError(
                f"The status {self.status!r} of {self.term!r} is not understood. "
                "Use allow, avoid or ban."
            )
        if self.term.lower().startswith(_REASON) and (
            self.status != "allow" or not self.reason_off
        ):
            raise InputError(
                f"{self.term!r} is not understood. To switch off a reason, give it the status "
                f"allow, and name one of {', '.join(REASONS)}."
            )
        for name in ("replacements", "needs", "unless"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))

    @property
    def reason_off(self) -> str | None:
        """The term "reason: drama" stands for every finding with that reason."""
        before, _, name = (part.strip() for part in self.term.lower().partition(_REASON))
        named = (key for key, reason in REASONS.items() if name in (key, reason.title.lower()))
        return None if before else next(named, None)
