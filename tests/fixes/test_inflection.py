import pytest

from biascore.fixes.inflection import forms


@pytest.mark.parametrize(
    ("term", "name", "expected"),
    [
        ("crony", "plural", "cronies"),
        ("illegal aliens", "singular", "illegal alien"),
        ("chairman", "plural", "chairmen"),
        ("person with a disability", "plural", "people with a disability"),
        ("person who uses a wheelchair", "plural", "people who use a wheelchair"),
        ("people who are homeless", "singular", "person who is homeless"),
        ("job-killer", "plural", "job-killers"),
        ("libtard", "plural", "libtards"),
        ("lash out at", "present", "lashes out at"),
        ("slammed", "gerund", "slamming"),
        ("take aim at", "past", "took aim at"),
        ("take aim at", "participle", "taken aim at"),
        ("says", "base", "say"),
    ],
)
def test_the_head_of_a_phrase_is_inflected(term, name, expected):
    assert forms(term)[name] == expected


def test_a_term_has_only_the_forms_of_what_it_can_be():
    assert forms("shamelessly") == forms("") == {}
    assert forms("regime").keys() == {"singular", "plural"}
    assert forms("claim")["plural"] == forms("claim")["present"] == "claims"
