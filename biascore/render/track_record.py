"""How often a detector's flags were right in its tests, in an editor's words."""

from biascore.experiments.stored_tests import NEWS, SENTENCES, TrackRecord, track_record
from biascore.models.registry import detector_folder, named_detectors
from biascore.render.view import count

UNTESTED = "No test of this model is on record here, so how often its flags are right is unknown."


def how_often_right(detector: str, threshold: float) -> str:
    if detector not in named_detectors():  # An uploaded review can name anything.
        return UNTESTED
    folder = detector_folder(detector)
    news, sentences = (track_record(folder, test, threshold) for test in (NEWS, SENTENCES))
    parts = []
    if news:
        parts.append(f"In {count(news.articles or 0, 'real news article')}, {_fared(news)}.")
    if sentences:
        share = sentences.biased / sentences.sentences
        parts.append(
            f"In a set of sentences of which {share:.0%} were biased, {_fared(sentences)}."
        )
    return " ".join(["Tested at this sensitivity:", *parts]) if parts else UNTESTED


def _fared(record: TrackRecord) -> str:
    if not record.flagged:
        return "nothing was flagged"
    agreed = f"people agreed with {_in_ten(record.right / record.flagged)} flags"
    if not record.biased:
        return agreed
    return f"{agreed}, and {_in_ten(record.right / record.biased)} biased sentences were caught"


def _in_ten(share: float) -> str:
    tenths = round(10 * share)
    return {0: "under 1 in 10", 10: "over 9 in 10"}.get(tenths, f"about {tenths} in 10")
