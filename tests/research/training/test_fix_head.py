import shutil

import msgspec
import pytest

import biascore
from biascore.models.glossary import LONGEST_PHRASE, Glossary
from biascore.models.reading import Phrase
from biascore.research.data import findings
from biascore.research.training import fix_head, glossary
from biascore.storage.paths import MODELS
from biascore.text.tokens import tokenize


def labelled(split, marked):
    return msgspec.structs.replace(findings.parse_marked(marked), split=split)


def test_the_head_learns_where_a_swap_fits_from_training_labels_alone(cli, tmp_path, monkeypatch):
    kinds = ["[hammered|attribution 2|faulted] the plan", "[hammered|attribution 2|-] on about it"]
    rows = [labelled("train", f"Ward {n} {kinds[n % 2]}.") for n in range(120)]
    rows += [
        labelled("validation", "Ana [skewered|attribution 2|faulted] the plan."),
        labelled("test", "Ana [roasted|attribution 2|faulted] the plan."),
    ]
    monkeypatch.setattr(findings, "stored_labels", lambda: rows)
    monkeypatch.setattr(findings, "written_examples", list)
    monkeypatch.setattr(glossary, "written_entries", list)
    monkeypatch.setattr(fix_head, "_BATCH", 16)
    texts, out = tmp_path / "texts.csv", shutil.copytree(MODELS / "biascore", tmp_path / "model")
    texts.write_text("\n".join(["text", *(row.text for row in rows)]))

    assert cli("train-rewording", "--texts", texts, "--out", out)[0] == 0

    built = Glossary.read(out)
    assert not built.entries(tokenize("skewered")) + built.entries(tokenize("roasted"))
    assert "faults" in [entry.replacement for entry in built.entries(tokenize("hammers"))]
    model = biascore.load(detector=str(out)).detector
    marked = [[Phrase(rows[0].findings[0].span, "drama", 1, True)]] * 2
    fits, misfits = (
        next(swap for swap in reading.phrases[0].swaps if swap.replacement == "faulted")
        for reading in model.read([rows[8].text, rows[9].text], marked)
    )
    assert fits.chosen > 0.5 > misfits.chosen


def test_a_judgement_overrules_a_label_and_counts_at_a_false_alarm(monkeypatch):
    wrong = labelled("train", "Ana [hammered|drama 2|faulted] on about it.")
    plain = labelled("train", "Ana hammered the nail.")
    judged = {(row.text, wrong.findings[0].span, "faulted"): False for row in (wrong, plain)}
    monkeypatch.setattr(glossary, "written_entries", lambda: [("hammered", ["faulted"])])
    monkeypatch.setattr(fix_head, "_judgements", lambda _: judged)
    cases = fix_head.cases_of([wrong, plain])[1]
    found = [(c.text, c.chosen, c.sound) for c in cases if c.text.startswith("Ana hammered")]
    assert found == [(wrong.text, 0, 0), (plain.text, 0, 0)]


def test_the_command_needs_a_findings_model(cli, tmp_path):
    status, _, errors = cli("train-rewording", "--out", tmp_path)
    assert (status, "holds no findings model" in errors) == (2, True)


@pytest.fixture
def built(monkeypatch):
    """Each phrase's replacements in a glossary of these labels and written entries."""

    def build(swaps, written=()):
        monkeypatch.setattr(glossary, "written_entries", lambda: written)
        table = glossary.build_glossary(swaps)
        return lambda phrase: {entry.replacement for entry in table.entries(tokenize(phrase))}

    return build


def test_a_label_that_brings_in_a_name_is_left_out(built):
    assert built([("regime", "Veldish government"), ("regime", "rule")])("regime") == {"rule"}


def test_a_written_entry_strikes_other_labels_in_every_form(built):
    swaps = [("undermine", "change"), ("undermined", "altered"), ("undermine", "")]
    found = built(swaps, [("undermine", ["weaken"])])
    assert (found("undermine"), found("undermined")) == ({"weaken"}, {"weakened"})


def test_a_forms_own_entry_outranks_an_inflected_one(built):
    found = built([], [("alarm", ["concern"]), ("alarming", ["notable"])])
    assert (found("alarms"), found("alarming")) == ({"concerns"}, {"notable"})


def test_adjectives_and_mass_nouns_are_not_inflected(built):
    written = [("seasoned", ["", "experienced"]), ("famed", ["well-known"])]
    found = built([], [*written, ("chaos", ["disorder"])])
    assert (found("season"), found("famed")) == (set(), {"well-known"})
    assert found("chaos") == {"disorder"}


def test_the_bundled_glossary_holds_every_written_entry():
    bundled = Glossary.read(MODELS / "biascore")
    for phrase, (first, *_) in dict(glossary.written_entries()).items():
        if max(len(phrase.split()), len(first.split())) <= LONGEST_PHRASE:
            tokens = tokenize(phrase.replace(" 's", "'s"))
            stored = {entry.replacement for entry in bundled.entries(tokens) if entry.written}
            assert first in stored or glossary.key_of(first) == phrase, phrase
