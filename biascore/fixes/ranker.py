"""The chance that a labeller would make a candidate's edit, by logistic regression."""

import math
from collections.abc import Iterable

import msgspec

from biascore.fixes.deleting import role_of
from biascore.fixes.glossary import NO_SWAP, Candidate
from biascore.fixes.tables import SortedTable
from biascore.fixes.usage import AFTER, BEFORE, fit
from biascore.fixes.words import tokens_of

RANKER_FILE = "ranker.json"
FORMAT = 1  # This is the version of the whole folder.


class Ranker(msgspec.Struct, frozen=True):
    format: int
    weights: dict[str, float]

    def probability(self, features: Iterable[str]) -> float:
        logit = sum(self.weights.get(feature, 0.0) for feature in features)
        return 1 / (1 + math.exp(-logit))


def features(candidate: Candidate, reason: str, usage: SortedTable) -> list[str]:
    context, entry, rivals, left, right = candidate
    before, after = context.before[0], context.after[0]
    first, last = context.words[0], context.words[-1]
    size = min(len(context.words), 4)
    labelled = sum(rival.labelled for rival in rivals)
    every = labelled + sum(rival.inferred for rival in rivals)
    refusals = sum(r.labelled + r.inferred + r.written for r in rivals if r.replacement == NO_SWAP)
    written = any(rival.written for rival in rivals)
    reach = f"{max(left, -2)},{max(right, -2)}"
    found = [
        "",
        f"reach {reach}",
        f"reason {reason} {reason in entry.reasons}",
        f"labelled {_band(entry.labelled)} of {_band(labelled)}",
        f"share {_share(entry.labelled, labelled)}",
        f"inferred {_band(entry.inferred)} {bool(entry.labelled)}",
        f"written {entry.written} {written} {bool(entry.labelled)}",
        f"refused {_share(refusals, every + written)}",
        f"reach {reach} {first.kind}",
    ]
    if not entry.replacement:
        role, known = role_of(context), bool(entry.written or entry.labelled)
        found += [
            f"role {role} {known} {reach == '0,0'}",
            f"role {role} {reason} {bool(rivals)}",
            f"first {first.kind} {size}",
            f"between {before.kind} {after.kind}",
            f"opening {before.kind} {first.kind}",
            f"closing {last.kind} {after.kind}",
            f"word before {before.text}",
            f"word after {after.text}",
            f"first word {first.text}",
            f"last word {last.text}",
            f"ending {last.text[-3:]}",
        ]
        return [f"delete {feature}" for feature in found]
    new = tokens_of(entry.replacement)
    found += [
        f"first word {before.kind} {new[0]}",
        f"last word {new[-1]} {after.kind}",
        f"to {entry.replacement}",
        f"pair {context.phrase} {entry.replacement} {after.kind}",
        f"fit before {fit(usage, first.text, BEFORE, before.kind)} "
        + fit(usage, new[0], BEFORE, before.kind),
        f"fit after {fit(usage, last.text, AFTER, after.kind)} "
        + fit(usage, new[-1], AFTER, after.kind),
    ]
    return [f"swap {feature}" for feature in found]


def _band(count: int) -> int:
    return min(count.bit_length(), 5)


def _share(part: int, whole: int) -> int:
    return math.ceil(8 * part / (whole + 1))
