"""An editor's work on the sources. It goes by names and wording, so it outlives edits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from biascore.errors import InputError
from biascore.report.sources import UNCLEAR, Source, Statement, in_order
from biascore.text.spans import Span
from biascore.text.tokens import normal

MAX_NAME = 120
# A reworded statement keeps its correction while it is this alike, out of 100.
_SAME_WORDING = 70


@dataclass(frozen=True)
class Merge:
    """With a new name for `into`, a renaming."""

    name: str
    into: str
    surname: str = ""  # what an edit may shorten the name to, if nobody else had it


@dataclass(frozen=True)
class Reassignment:
    said: str
    start: int  # only tells apart two statements with the same words
    speaker: str | None  # None for what is no statement
    others: tuple[str, ...] = ()  # similar statements, to which it must never move

    def find(self, text: str, found: Sequence[Source]) -> Statement | None:
        """The statement that has these words at this place, or else the one most like them."""
        if text.startswith(self.said, self.start) and not self.others:
            place = Span(self.start, self.start + len(self.said))
            statements = (s for source in found for s in source.statements)
            return min((s for s in statements if s.span.overlaps(place)), default=None)
        alike = _alike(self.said, text, found)
        spare = Counter(text[s.start : s.end] for s in alike) - Counter(self.others)
        # With one of them gone, a statement in other words may be another one reworded.
        least = 100 if len(alike) <= len(self.others) else 0
        return max(
            (s for s in alike if spare[text[s.start : s.end]] and alike[s] >= least),
            key=lambda s: (alike[s], -abs(s.start - self.start)),
            default=None,
        )

    def pinned(self, text: str, found: Sequence[Source]) -> "Reassignment":
        """With its statement's words and their lookalikes, as they stand in this text."""
        if not (statement := self.find(text, found)):
            return self
        said = text[slice(*statement.said)]
        others = tuple(text[s.start : s.end] for s in _alike(said, text, found) if s != statement)
        return Reassignment(said, statement.start, self.speaker, others)


@dataclass(frozen=True)
class Corrections:
    merges: tuple[Merge, ...] = ()
    reassignments: tuple[Reassignment, ...] = ()
    dismissed: tuple[str, ...] = ()  # ids of questions

    def __bool__(self) -> bool:
        return bool(self.merges or self.reassignments or self.dismissed)

    def merging(self, found: Sequence[Source], name: str, into: str) -> "Corrections":
        """`into` is another source's name, or a new name for this one."""
        into, surname = " ".join(into.split()), name.rpartition(" ")[2]
        if not 0 < len(into) <= MAX_NAME:
            raise InputError(f"Give the speaker a name of 1 to {MAX_NAME} characters.")
        if name == into or UNCLEAR in (name, into):
            raise InputError("Choose two different sources to merge, or type a new name.")
        holders = [source for source in found if source.name.rpartition(" ")[2] == surname]
        is_alone = [(source.name, source.named) for source in holders] == [(name, True)]
        return replace(self, merges=(*self.merges, Merge(name, into, surname if is_alone else "")))

    def before_an_edit(self, text: str, found: Sequence[Source]) -> "Corrections":
        return replace(self, reassignments=tuple(r.pinned(text, found) for r in self.reassignments))

    def placed(self, text: str, found: Sequence[Source]) -> dict[Statement, list[Reassignment]]:
        """The reassignments of each statement in this text, oldest first."""
        placed = defaultdict(list)
        for one in self.reassignments:
            if statement := one.find(text, found):
                placed[statement].append(one)
        return dict(placed)

    def applied(self, text: str, found: Sequence[Source]) -> tuple[Source, ...]:
        placed = self.placed(text, found)
        known = {source.name: source for source in found}
        said: dict[str, list[Statement]] = {name: [] for name in known}
        for source in found:
            for statement in source.statements:
                if statement not in placed:
                    said[source.name].append(statement)
                elif (speaker := placed[statement][-1].speaker) is not None:
                    corrected = replace(statement, corrected=True)
                    said.setdefault(_listed(speaker, said), []).append(corrected)
        merged: defaultdict[str, list[str]] = defaultdict(list)
        for merge in self.merges:
            name = merge.name if merge.name in said else merge.surname
            if name in said:
                statements = said.pop(name)
                into = _listed(merge.into, said)
                said.setdefault(into, []).extend(statements)
                merged[into] += [merge.name, *merged.pop(name, [])]
        known.setdefault(UNCLEAR, Source(UNCLEAR, "unclear", ()))
        return in_order(
            replace(
                known.get(name) or Source(name, "unnamed" if name[:1].islower() else "named", ()),
                statements=tuple(sorted(statements)),
                merged=tuple(merged[name]),
            )
            for name, statements in said.items()
            if statements
        )


def _listed(name: str, names: Iterable[str]) -> str:
    """A typed name means a source only if it is the whole of that source's name."""
    return next((other for other in names if normal(other) == normal(name)), name)


def _alike(said: str, text: str, found: Sequence[Source]) -> dict[Statement, float]:
    scores = (
        (s, fuzz.ratio(said, text[slice(*s.said)], score_cutoff=_SAME_WORDING))
        for source in found
        for s in source.statements
    )
    return {statement: score for statement, score in scores if score}
