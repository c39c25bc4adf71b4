"""Options that several commands share."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from cyclopts import Parameter

import biascore
from biascore.errors import complain
from biascore.report.levels import NEWS, PROFILES
from biascore.style import PACKS, Rule, Style, read_rules, summary
from biascore.style.sheets import MAX_BYTES

Settings = TypeVar("Settings", bound=Any)


def number(kind: str, low: float, high: float, read: Callable[[str], float] = float) -> Parameter:
    def convert(_: type, tokens: Any) -> float:
        with suppress(ValueError):
            if low <= (value := read(tokens[0].value)) <= high:
                return value
        raise ValueError(f"{tokens[0].value!r} is not {kind}.")

    return Parameter(converter=convert)


def _share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


Positive = Annotated[int, number("a whole number above 0", 1, math.inf, int)]
Seed = Annotated[int, number(f"a whole number from 0 to {2**31 - 1}", 0, 2**31 - 1, int)]
Port = Annotated[int, number("a whole number from 0 to 65535", 0, 65535, int)]
Probability = Annotated[float, number("between 0 and 1", 0, 1)]
Share = Annotated[float, number("a share, such as 0.1 or 10%", 0, 1, _share)]
LearningRate = Annotated[float, number("a learning rate, such as 2e-5", math.ulp(0), 1)]
SEVERAL = Parameter(consume_multiple=1)  # As in `--models A B`.

Device = Annotated[str, Parameter(help="One of auto, cuda, mps and cpu.")]
Detector = Annotated[
    str, Parameter(help="The name, hub id or folder of the model that finds bias.")
]
Types = Annotated[str, Parameter(help="The model that names the type of bias.")]
Threshold = Annotated[
    Probability | None, Parameter(help="Flag from this probability, instead of the model's own.")
]
Data = Annotated[
    str, Parameter(help="A labelled table, a folder with train and test tables, or BABE.")
]
Cache = Annotated[Path | None, Parameter(help="A folder that keeps the frozen layers' output.")]
Out = Annotated[Path, Parameter(help="The folder to write to.")]


@Parameter(name="*", group="How to check")
@dataclass(frozen=True)
class Checking:
    """
    Args:
        profile: The kind of copy, which sets what is only a note.
        style: Your desk's table of term, status, replacement and note. May be repeated.
        no_pack: Switch off a bundled pack of rules. May be repeated.
    """

    profile: Annotated[str, Parameter(choices=[*PROFILES])] = NEWS
    style: tuple[Path, ...] = ()
    no_pack: Annotated[tuple[str, ...], Parameter(choices=[*PACKS, "all"])] = ()
    threshold: Threshold = None
    detector: Detector = biascore.DEFAULT
    types: Types = biascore.DEFAULT
    device: Device = "auto"

    def read_style(self) -> Style:
        rules: list[Rule] = []
        for file in self.style:
            with file.open("rb") as stream:
                read = read_rules(stream.read(MAX_BYTES + 1), file.name)
            complain(f"{file.name} has {summary(read)}.")
            rules += read
        return Style(tuple(rules), tuple(PACKS if "all" in self.no_pack else self.no_pack))

    def load(self, *, float32: bool = False) -> biascore.Analyzer:
        models = {"detector": self.detector, "types": self.types}
        return biascore.load(**models, device=self.device, float32=float32)


AS_USUAL = Checking()


def overridden(settings: Settings, **given: object) -> Settings:
    """An option that was left out keeps the setting as it is."""
    return replace(settings, **{name: value for name, value in given.items() if value is not None})
