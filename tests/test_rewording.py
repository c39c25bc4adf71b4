import gzip
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from biascore.errors import InputError, ModelError
from biascore.explain.rewording import suggest
from biascore.explain.rewording.ranker import MODEL_FILE, read_model
from biascore.explain.rewording.suggestions import LONGEST_SENTENCE
from biascore.report import Word
from biascore.text.lexemes import find_words

CALM = "The council met on Monday. "
LOADED = "Mayor Ana Velde slammed the council for passing an outrageous tax on ferry tickets."


def suggestions_for(analyzer, text, *, every_word=False):
    """For the last sentence. `every_word` acts as if the detector had marked them all."""
    report = analyzer.analyze(text)
    sentence = report.sentences[-1]
    if not every_word:
        return suggest(analyzer, report, sentence)
    spans = [(sentence.start + a, sentence.start + b) for a, b in find_words(sentence.text)]
    marked = (
        replace(sentence, biased=True, possible_words=(Word(text[a:b], a, b, 1.0),))
        for a, b in spans
    )
    return [found for one in marked for found in suggest(analyzer, report, one)]


def test_it_replaces_a_verb_and_drops_an_adjective(analyzer):
    text = CALM + LOADED + " " + CALM
    report = analyzer.analyze(text)
    sentence = report.sentences[1]
    found = suggest(analyzer, report, sentence)
    assert {s.sentence for s in found} >= {
        LOADED.replace("slammed", "criticized"),
        LOADED.replace("an outrageous", "a"),
    }
    assert ("outrageous", "") in {(s.target, s.replacement) for s in found}
    for s in found:
        assert text[: s.start] + s.inserted + text[s.end :] == CALM + s.sentence + " " + CALM
        assert s.probability < sentence.probability
        assert s.probability == pytest.approx(analyzer.score([s.sentence])[0], abs=1e-4)


def test_adjacent_loaded_words_go_as_one_phrase(analyzer):
    found = suggestions_for(analyzer, "The council passed the utterly absurd tax on Monday.")
    assert ("utterly absurd", "The council passed the tax on Monday.") in {
        (s.target, s.sentence) for s in found
    }


def test_an_unflagged_sentence_gets_nothing(analyzer):
    report = analyzer.analyze(LOADED).at_threshold(1.0)
    assert report.sentences[0].possible_words
    assert suggest(analyzer, report, report.sentences[0]) == []


def test_a_quotation_is_left_alone(analyzer):
    assert suggestions_for(analyzer, f"“I was there. {LOADED}”", every_word=True) == []
    found = suggestions_for(analyzer, "Velde slammed the council for its “outrageous tax.”")
    assert {s.target for s in found} == {"slammed"}


def test_names_numbers_and_negations_stay_even_when_marked(analyzer):
    text = "Ana Velde’s disastrous budget cut 40 jobs in Great Harlow but never saved two dollars."
    found = suggestions_for(analyzer, text, every_word=True)
    assert found
    for kept in ("Ana Velde’s", "40", "Great Harlow", "never saved two dollars"):
        assert all(kept in s.sentence for s in found)


@pytest.mark.parametrize(
    ("text", "opposites"),
    [
        ("Velde blasted the council for its work on the pier.", "praised thanked commended"),
        ("The mayor’s plan for the pier was terrible.", "good great excellent successful"),
        ("Ferry fares skyrocketed under the greedy new owners.", "fell dropped declined plunged"),
    ],
)
def test_no_opposite_is_offered(analyzer, text, opposites):
    found = suggestions_for(analyzer, text, every_word=True)
    assert not {s.replacement for s in found} & set(opposites.split())


def test_the_work_on_one_sentence_is_bounded(analyzer, monkeypatch):
    clause = "the shameless mayor slammed the outrageous tax and the disastrous budget, and "
    read, scored = analyzer.detector.read, []
    reports = [analyzer.analyze(f"Then {clause * times}left.") for times in (2, 9, 11)]
    monkeypatch.setattr(
        analyzer.detector, "read", lambda texts: scored.extend(texts) or read(texts)
    )
    for report in reports:
        scored.clear()
        found = suggest(analyzer, report, report.sentences[0])
        assert len(found) <= 6
        assert sum(map(len, scored)) <= 2100
        assert bool(scored) == (len(report.text) <= LONGEST_SENTENCE)


def test_threads_get_the_same_edits(analyzer):
    report = analyzer.analyze(LOADED)

    def edits(_):
        return [s.sentence for s in suggest(analyzer, report, report.sentences[0])]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(edits, range(3))) == [edits(None)] * 3


def test_a_sentence_of_another_report_is_refused(analyzer):
    with pytest.raises(InputError, match="not from this report"):
        suggest(analyzer, analyzer.analyze(CALM), analyzer.analyze(LOADED).sentences[0])


def test_a_damaged_or_newer_model_file_is_named(tmp_path):
    (tmp_path / MODEL_FILE).write_bytes(b"half a file")
    with pytest.raises(ModelError, match="train-rewording"):
        read_model(tmp_path)
    (tmp_path / MODEL_FILE).write_bytes(gzip.compress(b'{"format": 99}'))
    with pytest.raises(InputError, match="newer biascore"):
        read_model(tmp_path)


def test_importing_does_not_load_torch():
    code = "import sys, biascore.explain.rewording; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_quotation_that_lost_its_opening_mark_is_left_alone(analyzer):
    assert suggestions_for(analyzer, f"{LOADED}”", every_word=True) == []


def test_a_verb_of_saying_needs_a_statement_after_it(analyzer):
    def replacements(text):
        return {s.replacement for s in suggestions_for(analyzer, text, every_word=True)}

    assert "said" in replacements("Velde claimed the ferry tax was ruining the harbour.")
    assert "said" not in replacements("Velde claimed bias from judges who backed her rival.")
