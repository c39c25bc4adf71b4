import re
from pathlib import Path

import pytest

from biascore.report.reasons import REASONS
from biascore.style import PACKS, Style
from biascore.style.packs import rule_id
from biascore.style.patterns import Pattern, Vocabulary
from tiny import scripted_analyzer

RULES = {rule_id(pack.id, rule): rule for pack in PACKS.values() for rule in pack.rules}


def found(text, **options):
    report = scripted_analyzer().analyze(text, style=Style(**options))
    return [finding for finding in report.findings if finding.rule]


@pytest.mark.parametrize("name", RULES)
def test_a_rule_catches_its_example_and_leaves_its_near_miss(name):
    rule = RULES[name]
    caught = [finding for finding in found(rule.catches) if finding.message == rule.note]
    assert caught
    assert all(f.rule == name and f.reason in REASONS for f in caught)
    assert found(rule.leaves) == []


def test_each_rule_has_an_id_of_its_own():
    assert len(RULES) == sum(len(pack.rules) for pack in PACKS.values())


def test_every_pattern_can_be_read_and_has_a_replacement_for_each_of_its_forms():
    vocabulary, short = Vocabulary(), []
    for rule in RULES.values():
        for source in (*rule.needs, *rule.unless, *rule.story_needs):
            assert Pattern(source, vocabulary).anchors
        for source in rule.match:
            pattern = Pattern(source, vocabulary)
            choices = [slot.choice.phrases.values() for slot in pattern.slots if slot.marked]
            forms = [form or 0 for choice in choices for same in choice for _, form in same]
            offered = re.findall(r"\{(.*?/.*?)\}", " ".join(pattern.replacements))
            short += [source for new in offered if new.count("/") != max(forms)]
    assert short == []


def cases(name):
    lines = (Path(__file__).parent / name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def test_faults_are_found_and_fixed():
    wrong = []
    for line in cases("faults.txt"):
        marked, _, wanted = line.partition(" > ")
        text, start, end = re.sub(r"[][]", "", marked), marked.index("["), marked.index("]") - 1
        on_phrase = [f for f in found(text) if f.start < end and start < f.end]
        fixed = [text[: x.start] + x.inserted + text[x.end :] for f in on_phrase for x in f.fixes]
        if not on_phrase or (wanted and (fixed or ["-"])[0] != wanted):
            wrong.append((marked, fixed[:1]))
    assert wrong == []


def test_literal_senses_names_titles_and_mentions_are_left_alone():
    assert [(text, f.text) for text in cases("near_misses.txt") for f in found(text)] == []
