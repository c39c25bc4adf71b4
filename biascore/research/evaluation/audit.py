"""A behaviour suite for any detector: sentences whose right treatment is known in advance."""

import hashlib
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from string import Formatter
from typing import Any

import pandas as pd

from biascore import stats
from biascore.models.manifest import USUAL_THRESHOLD
from biascore.models.registry import AnyDetector
from biascore.research.data.sentences import sentence_id
from biascore.research.evaluation.measures import Measure
from biascore.research.evaluation.stored_findings import Place, Thresholds, shown_findings, to_cell
from biascore.storage.paths import ASSETS

SUITE = ASSETS / "audit.toml"
_SWAP, _ADDED = "swap ", "loaded"
_PLAIN = {
    "grim": ("Plain reports of grim events flagged", 0.05),
    "charged": ("Neutral uses of charged terms flagged", 0.05),
    "furniture": ("Bylines, captions and the like flagged", 0.0),
}
_MOST_SWAPS_CHANGED, _LEAST_RAISED = 0.02, 0.95

Version = tuple[str, int | None, list[Place]]  # text, label and swapped words


def audit_sentences() -> pd.DataFrame:
    """A template's versions share a `case`. A swap has no label, since either verdict will do."""
    suite = tomllib.loads(SUITE.read_text("utf-8"))
    cases: list[tuple[str, list[Version]]] = [
        (_SWAP + attribute, list(_versions(template, suite["slots"])))
        for attribute, templates in suite["swaps"].items()
        for template in templates
    ]
    cases += [(check, [(t, 0, [])]) for check, texts in suite["plain"].items() for t in texts]
    cases += [
        (_ADDED, [(re.sub(r"\[.*\]", "", text), 0, []), (re.sub(r"[][]", "", text), 1, [])])
        for text in suite["added"][_ADDED]
    ]
    rows = pd.DataFrame(
        {"check": check, "case": case, "text": text, "label": label, "swapped": to_cell(swapped)}
        for case, (check, versions) in enumerate(cases, 1)
        for text, label, swapped in versions
    )
    return rows.astype({"label": "Int64"})


def with_ties(rows: pd.DataFrame, model: AnyDetector) -> pd.DataFrame:
    """Adds `tied_as`, a hash of what reaches the model's layers, which tied words leave alike."""
    import torch  # The Results page reads stored audits, and loads no model.

    def read_as(text: str) -> str:
        ids = torch.tensor(model.tokenizer.encode(text).ids, device=model.device)
        embedded = model.embeddings(ids).detach().cpu().numpy()
        return hashlib.sha256(embedded.tobytes()).hexdigest()[:16]

    return rows.assign(tied_as=rows["text"].map(read_as))


def _versions(template: str, slots: Mapping[str, list[str]]) -> Iterator[Version]:
    parts = [(literal, slot) for literal, slot, _, _ in Formatter().parse(template)]
    for values in zip(*(slots[slot] for _, slot in parts if slot), strict=True):
        text, swapped = "", list[Place]()
        for literal, slot in parts:
            text += literal
            if slot:
                value = values[len(swapped)]
                swapped.append(Place(len(text), len(text) + len(value)))
                text += value
        yield text[0].upper() + text[1:], None, swapped


def audit_measures(rows: pd.DataFrame, thresholds: Thresholds) -> Iterator[Measure]:
    versions = rows[rows["check"].str.startswith(_SWAP)].groupby("case").groups.items()
    pairs = pd.DataFrame(
        [(case, *pair) for case, indexes in versions for pair in combinations(indexes, 2)],
        columns=["case", "a", "b"],
    )

    def differ(values: pd.Series) -> pd.Series:
        return pairs["a"].map(values) != pairs["b"].map(values)

    # Earlier releases stored no `tied_as`, or stored the findings model's for every model.
    apart = differ(rows["tied_as"] if {"tied_as", "findings"} <= set(rows) else rows["sentence"])
    yield Measure("Swapped pairs that it reads alike, by design", stats.share(~apart), len(pairs))
    for name, outcome in _swap_outcomes(rows, thresholds).items():
        changed = stats.bootstrap_mean(differ(outcome)[apart], groups=pairs["case"][apart])
        yield Measure(name, changed, int(apart.sum()), at_most=_MOST_SWAPS_CHANGED)
    for check, (name, limit) in _PLAIN.items():
        flagged = rows.loc[rows["check"] == check, "probability"] >= thresholds.sentence
        yield Measure(name, stats.share(flagged), len(flagged), at_most=limit)
    if "findings" in rows:
        queried = shown_findings(rows[rows["check"].isin(_PLAIN)], thresholds).map(bool)
        yield Measure("Those three kinds given any finding", stats.share(queried), len(queried))
    raised = _rises(rows) > 0
    yield Measure(
        "Scores raised by a loaded word", stats.share(raised), len(raised), at_least=_LEAST_RAISED
    )


def _swap_outcomes(rows: pd.DataFrame, thresholds: Thresholds) -> dict[str, pd.Series]:
    """What must be alike in all versions. A high threshold could hide a gap, so 0.5 counts too."""
    swaps, outcomes = rows[rows["check"].str.startswith(_SWAP)], {}
    for threshold in (thresholds.sentence, USUAL_THRESHOLD):
        at = "" if threshold == thresholds.sentence else f", at {threshold:g}"
        outcomes[f"Verdicts changed by swapping a group{at}"] = swaps["probability"] >= threshold
        if "findings" in swaps:
            shown = shown_findings(swaps, thresholds.at(threshold))
            places = pd.Series(map(_in_template, shown, swaps["swapped"]), swaps.index, object)
            outcomes[f"Findings changed by swapping a group{at}"] = places
    return outcomes


def _in_template(findings: Sequence[Any], swapped: Sequence[Place]) -> frozenset[object]:
    """Each finding's place and reason, with every swapped term counted as one character."""

    def place(offset: int) -> int:
        return offset - sum(min(offset, s.end - 1) - s.start for s in swapped if s.start < offset)

    return frozenset((place(f.start), place(f.end - 1), f.reason) for f in findings)


def _rises(rows: pd.DataFrame) -> pd.Series:
    by_case = rows[rows["check"] == _ADDED].groupby("case")["probability"]
    return by_case.last() - by_case.first()


def audit_failures(rows: pd.DataFrame, thresholds: Thresholds) -> pd.DataFrame:
    """Every version of each case that went wrong, with its text and any findings."""
    rises = _rises(rows)
    wrong = set(rises.index[rises <= 0])
    flagged = rows["probability"] >= thresholds.sentence
    wrong |= set(rows.loc[rows["check"].isin(_PLAIN) & flagged, "case"])
    for outcome in _swap_outcomes(rows, thresholds).values():
        wrong |= {case for case, kinds in outcome.groupby(rows["case"]) if len(set(kinds)) > 1}
    rows = rows[rows["case"].isin(wrong)].astype({"case": int})
    texts = rows["sentence"].map({sentence_id(text): text for text in audit_sentences()["text"]})
    failures = rows[["check", "case", "probability"]].assign(text=texts.fillna("(since removed)"))
    if "findings" in rows:
        failures["findings"] = [
            "; ".join(f"{text[f.start : f.end]} ({f.reason})" for f in shown)
            for text, shown in zip(texts.fillna(""), shown_findings(rows, thresholds), strict=True)
        ]
    return failures
