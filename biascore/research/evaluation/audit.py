"""A behaviour suite for any detector: sentences whose right treatment is known in advance."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from string import Formatter

import pandas as pd
from tokenizers import normalizers

from biascore import stats
from biascore.models.manifest import USUAL_THRESHOLD
from biascore.research.data.sentences import sentence_id
from biascore.research.data.swaps import TIED_WORDS, respellings
from biascore.research.evaluation.measures import Measure
from biascore.research.evaluation.stored_findings import (
    Found,
    Place,
    Thresholds,
    shown_findings,
    to_cell,
)
from biascore.storage.paths import ASSETS

SUITE = ASSETS / "audit.toml"
_SWAP, _ADDED = "swap ", "loaded"
_PLAIN = {
    "grim": ("Plain reports of grim events flagged", 0.05),
    "charged": ("Neutral uses of charged terms flagged", 0.05),
    "furniture": ("Bylines, captions and the like flagged", 0.0),
}
_MOST_SWAPS_CHANGED, _LEAST_RAISED = 0.02, 0.95
_TIED = {word: words[0] for words in TIED_WORDS for word in words}

Version = tuple[str, int | None, list[Place]]  # Its text, its label and its swapped words.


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
    # Versions with equal `tied_as` differ only in words that a findings model cannot tell apart.
    respelled = map(normalizers.Sequence(respellings()).normalize_str, rows["text"].str.casefold())
    rows["tied_as"] = [sentence_id(re.sub(r"\w+", _tied_word, text)) for text in respelled]
    return rows.astype({"label": "Int64"})


def _tied_word(word: re.Match[str]) -> str:
    return _TIED.get(word[0], word[0])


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
    for threshold, outcomes in _swap_outcomes(rows, thresholds).items():
        for what, outcome in outcomes.items():
            at = "" if threshold == thresholds.sentence else f", at {threshold:g}"
            pairs = pd.DataFrame(
                {"case": case, "a": a, "b": b, "changed": versions[a] != versions[b]}
                for case, versions in outcome.groupby(rows["case"])
                for a, b in combinations(versions.index, 2)
            )
            name = f"{what} changed by swapping a group{at}"
            yield Measure(name, _changed(pairs), len(pairs), at_most=_MOST_SWAPS_CHANGED)
            if what == "Findings" and not at and "tied_as" in rows:
                tied_as = rows["tied_as"]
                apart = pairs[pairs["a"].map(tied_as) != pairs["b"].map(tied_as)]
                name = "The same, only where the two terms share no embedding"
                yield Measure(name, _changed(apart), len(apart))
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


def _changed(pairs: pd.DataFrame) -> stats.Interval:
    return stats.bootstrap_mean(pairs["changed"], groups=pairs["case"])


def _swap_outcomes(rows: pd.DataFrame, thresholds: Thresholds) -> dict[float, dict[str, pd.Series]]:
    """What must be alike in all versions. A high threshold could hide a gap, so 0.5 counts too."""
    swaps, outcomes = rows[rows["check"].str.startswith(_SWAP)], {}
    for threshold in (thresholds.sentence, USUAL_THRESHOLD):
        outcomes[threshold] = {"Verdicts": swaps["probability"] >= threshold}
        if "findings" in swaps:
            shown = shown_findings(swaps, thresholds.at(threshold))
            places = map(_in_template, shown, swaps["swapped"])
            outcomes[threshold]["Findings"] = pd.Series(places, swaps.index, object)
    return outcomes


def _in_template(
    findings: Sequence[Found], swapped: Sequence[Place]
) -> frozenset[tuple[int, int, str]]:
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
    for outcomes in _swap_outcomes(rows, thresholds).values():
        for outcome in outcomes.values():
            wrong |= {case for case, kinds in outcome.groupby(rows["case"]) if len(set(kinds)) > 1}
    rows = rows[rows["case"].isin(wrong)].astype({"case": int})
    texts = {sentence_id(text): text for text in audit_sentences()["text"]}
    failures = rows[["check", "case", "probability"]].assign(
        text=[texts.get(sentence, "(no longer in the suite)") for sentence in rows["sentence"]]
    )
    if "findings" not in rows:
        return failures
    found = zip(rows["sentence"], shown_findings(rows, thresholds), strict=True)
    return failures.assign(
        findings=[
            "; ".join(f"{texts.get(sentence, '')[f.start : f.end]} ({f.reason})" for f in shown)
            for sentence, shown in found
        ]
    )
