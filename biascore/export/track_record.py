"""How often a detector was right in its tests, in an editor's words.

`biascore card` counts from the stored predictions, and keeps the counts beside the model.
"""

from pathlib import Path

import msgspec

from biascore.export.advice import count
from biascore.models.manifest import read_manifest
from biascore.models.registry import detector_folder, named_detectors
from biascore.storage import Count, read_json

RECORD, FORMAT = "record.json", 1
UNTESTED = "No test of this model is on record here, so how often its flags are right is unknown."
OTHER_THRESHOLD = "This model was not tested at this sensitivity."


class Counts(msgspec.Struct, omit_defaults=True):
    """Of phrases, or of whole sentences for a model or a test that has no phrases."""

    sentences: Count
    marked: Count
    found: Count
    matched: Count
    articles: Count = 0
    queried: Count = 0
    clear: Count = 0
    clear_matched: Count = 0


class Level(msgspec.Struct, omit_defaults=True):
    threshold: float
    news_phrases: Counts | None = None
    model_labelled_phrases: Counts | None = None
    news: Counts | None = None
    sentences: Counts | None = None


class Record(msgspec.Struct):
    format: int
    defaults: tuple[float, float | None]  # tuning either makes the counts stale
    levels: list[Level]


def default_thresholds(folder: Path) -> tuple[float, float | None]:
    manifest = read_manifest(folder)
    return manifest.threshold, manifest.findings.threshold if manifest.findings else None


def how_often_right(detector: str, threshold: float) -> str:
    # An uploaded review can name anything.
    folder = detector_folder(detector) if detector in named_detectors() else None
    if folder is None or not (folder / RECORD).is_file():
        return UNTESTED
    record = read_json(folder / RECORD, Record, newest=FORMAT)
    level = next((one for one in record.levels if abs(one.threshold - threshold) < 0.0051), None)
    if level is None or record.defaults != default_thresholds(folder):
        return OTHER_THRESHOLD
    parts = [_against_people(level.news_phrases)] if level.news_phrases else []
    if level.model_labelled_phrases:
        parts.append(_against_a_model(level.model_labelled_phrases))
    return " ".join(parts or _verdicts(level.news, level.sentences)) or UNTESTED


def _against_people(total: Counts) -> str:
    if not total.found:
        return f"{_tested_on(total)}, it queried nothing."
    queried = f"{_tested_on(total)}, it queried {_in_ten(total.queried, total.sentences)} sentences"
    if not total.marked:
        return f"{queried}, where people had marked nothing as slanted."
    they = "It is stricter than they were, so they" if total.found > total.marked else "They"
    return (
        f"{queried} and caught {_in_ten(total.matched, total.marked)} phrases that people "
        f"had marked as slanted. {they} had marked {_in_ten(total.matched, total.found)} "
        "of its findings."
    )


def _against_a_model(total: Counts) -> str:
    opening = f"In {count(total.articles, 'real news article')} marked up by an AI model"
    if not total.found:
        return f"{opening}, it queried nothing at this sensitivity."
    agreed = f"{opening}, {_in_ten(total.matched, total.found)} findings had been marked"
    if not total.clear:
        return f"{agreed}."
    return f"{agreed}, and it caught {_in_ten(total.clear_matched, total.clear)} clear faults."


def _verdicts(news: Counts | None, sentences: Counts | None) -> list[str]:
    parts = []
    if news:
        fared = _agreed(news)
        if news.matched:
            fared += f", and {_in_ten(news.matched, news.marked)} biased sentences were caught"
        parts.append(f"{_tested_on(news)}, {fared}.")
    elif sentences:
        parts.append(
            "This model has not been tested on whole articles, where more flags are wrong."
        )
    if sentences:
        share = sentences.marked / sentences.sentences
        parts.append(f"In a test where {share:.0%} of sentences were biased, {_agreed(sentences)}.")
    return parts


def _agreed(total: Counts) -> str:
    if not total.found:
        return "nothing was flagged"
    return f"people agreed with {_in_ten(total.matched, total.found)} flags"


def _tested_on(total: Counts) -> str:
    return f"Tested at this sensitivity on {count(total.articles, 'real news article')}"


def _in_ten(part: int, whole: int) -> str:
    tenths = round(10 * part / whole)
    return {0: "under 1 in 10", 10: "over 9 in 10"}.get(tenths, f"about {tenths} in 10")
