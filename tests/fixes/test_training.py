import msgspec
import pytest

from biascore.errors import InputError
from biascore.fixes import building, training
from biascore.fixes.building import Written, read_written
from biascore.fixes.context import Context
from biascore.fixes.fixes import Fixer, bundled
from biascore.fixes.glossary import entries
from biascore.fixes.tables import FOLDER, SortedTable
from biascore.research.data import findings
from biascore.text.spans import Span


def labelled(split, marked):
    return msgspec.structs.replace(findings.parse_marked(marked), split=split)


def test_the_command_builds_every_table_from_training_labels_alone(cli, tmp_path, monkeypatch):
    rows = [
        labelled("train", f"Ward {n} [hammered|attribution 2|faulted] the plan.") for n in range(30)
    ]
    rows += [labelled("train", f"Ward {n} is [cruel|judgement 2|-] to them.") for n in range(30)]
    rows += [
        labelled("validation", "Ana [skewered|attribution 2|faulted] the plan."),
        labelled("test", "Ana [roasted|attribution 2|faulted] the plan."),
    ]
    written = [Written("cruel", "judgement", ["strict"])]
    monkeypatch.setattr(findings, "stored_labels", lambda: rows)
    monkeypatch.setattr(findings, "written_examples", list)
    monkeypatch.setattr(building, "read_written", lambda: written)
    monkeypatch.setattr(training, "SpellChecker", lambda: ["plan", "cruel"])
    texts, out = tmp_path / "texts.csv", tmp_path / "out"
    texts.write_text("\n".join(["text", *(row.text for row in rows)]))

    assert cli("train-rewording", "--texts", texts, "--out", out)[0] == 0

    inputs = {"written.txt", "judged-test.csv"}
    assert {p.name for p in out.iterdir()} == {p.name for p in FOLDER.iterdir()} - inputs
    assert SortedTable.read(out / "words.tsv.gz").rows("cruel") == [["J"]]
    fixer = Fixer.read(out)
    assert not fixer.glossary.rows("skewered") + fixer.glossary.rows("roasted")
    fixes = fixer.fixes("Ward 9 hammered the plan.", Span(0, 25), Span(7, 15), "attribution", ())
    assert [fix.replacement for fix in fixes] == ["faulted"]
    assert entries(fixer.glossary, "hammers")[0].replacement == "faults"


def built(swaps, written=()):
    """Each phrase's replacements in a glossary of these labels and written entries."""
    examples = [
        building.Example(Context.of(old, Span(0, len(old)), Span(0, len(old))), "label", new, "")
        for old, new in swaps
    ]
    table = building.glossary_table(examples, [Written(p, "label", new) for p, new in written])
    return lambda phrase: {entry.replacement for entry in entries(table, phrase)}


def test_a_label_that_brings_in_a_name_is_left_out():
    assert built([("regime", "Veldish government"), ("regime", "rule")])("regime") == {"rule"}


def test_a_written_entry_strikes_other_labels_in_every_form():
    swaps = [("undermine", "change"), ("undermined", "altered"), ("undermine", "")]
    found = built(swaps, [("undermine", ["weaken"])])
    assert (found("undermine"), found("undermined")) == ({"weaken"}, {"weakened"})


def test_a_forms_own_entry_outranks_an_inflected_one():
    found = built([], [("alarm", ["concern"]), ("alarming", ["notable"])])
    assert (found("alarms"), found("alarming")) == ({"concerns"}, {"notable"})


def test_adjectives_and_mass_nouns_are_not_inflected():
    written = [("seasoned", ["", "experienced"]), ("famed", ["well-known"])]
    found = built([], [*written, ("chaos", ["disorder"])])
    assert (found("season"), found("famed")) == (set(), {"well-known"})
    assert found("chaos") == {"disorder"}


def test_the_bundled_glossary_holds_every_written_entry():
    for phrase, _, replacements in read_written():
        if max(len(side.split()) for side in (phrase, replacements[0])) <= building.LONGEST_PHRASE:
            stored = {e.replacement for e in entries(bundled().glossary, phrase) if e.written}
            assert replacements[0] in stored or replacements[0].lower() == phrase, phrase


@pytest.mark.parametrize("line", ["slam|attribution", "slam|anger|criticize", "slam|drama|a;"])
def test_a_faulty_written_entry_is_named_by_its_line(tmp_path, line):
    (tmp_path / "written.txt").write_text(f"# A note.\n\n{line}\n")
    with pytest.raises(InputError, match="Line 3"):
        read_written(tmp_path / "written.txt")
