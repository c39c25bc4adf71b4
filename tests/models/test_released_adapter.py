"""`released/` holds a tiny base, and a word-adapter with a type head from a past release."""

from pathlib import Path

import pytest

import biascore
from biascore.models.adapter_model import _merge
from biascore.models.reading import Phrase, Reading
from biascore.text.spans import Span

TEXT = "The mayor gave its absurd plan. The mayor gave its new plan."


def test_an_adapter_from_a_release_keeps_its_scores_words_and_types(monkeypatch, tmp_path, cli):
    monkeypatch.chdir(Path(__file__).parent / "released")  # Its manifest names the base by folder.
    report = biascore.load(detector="word-adapter", types="word-adapter").analyze(TEXT)
    assert [s.probability for s in report.sentences] == pytest.approx([0.9711, 0.0383], abs=0.001)
    assert [[word.text for word in s.words] for s in report.sentences] == [["absurd"], []]
    assert [[kind.name for kind in s.types] for s in report.sentences] == [["age"], []]
    assert ({f.reason for f in report.findings}, report.finding_offset) == ({"wording"}, None)
    assert biascore.Report.from_dict(report.to_dict()) == report

    (story := tmp_path / "story.txt").write_text(TEXT)
    status, output, _ = cli("analyze", story, "--detector", "word-adapter", "--suggest")
    assert (status, "absurd" in output, "new plan" in output) == (0, True, False)


def test_a_word_is_as_loaded_as_its_worst_piece():
    pieces = Phrase(Span(2, 6), "wording", 0.6, False), Phrase(Span(7, 15), "wording", 0.8, False)
    (word,) = _merge("A semi-reckless plan.", [Reading(0.9, (), pieces)]).phrases
    assert (word.span, word.score) == ((2, 15), 0.8)
