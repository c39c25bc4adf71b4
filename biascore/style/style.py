"""The rules in force: a desk's own, and the bundled packs that it leaves on."""

from dataclasses import dataclass
from functools import cached_property

from biascore.errors import InputError
from biascore.style.packs import PACKS
from biascore.style.rules import MAX_RULES, Rule
from biascore.style.terms import Terms


@dataclass(frozen=True)
class Style:
    """Where two of the rules match the same words, the later stands."""

    rules: tuple[Rule, ...] = ()
    packs_off: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        off = (self.packs_off,) if isinstance(self.packs_off, str) else tuple(self.packs_off)
        if unknown := [name for name in off if name not in PACKS]:
            raise InputError(f"There is no pack {unknown[0]!r}. The packs are {', '.join(PACKS)}.")
        object.__setattr__(self, "packs_off", tuple(name for name in PACKS if name in off))
        object.__setattr__(self, "rules", tuple(self.rules))
        if len(self.rules) > MAX_RULES:
            raise InputError(
                f"The house style has {len(self.rules):,} terms, and the limit is {MAX_RULES:,}. "
                "Remove some."
            )

    @cached_property
    def reasons_off(self) -> set[str | None]:
        return {rule.reason_off for rule in self.rules}

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.rules)
