import io

import docx
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore.errors import InputError
from biascore.style import (
    Layout,
    Rule,
    UnclearList,
    read_rules,
    rules_from_rows,
    rules_to_rows,
    summary,
)
from biascore.style.rules import MAX_RULES, STATUSES
from biascore.tables import to_csv

ROWS = [
    ["term", "status", "replacement", "note"],
    ["motorist", "ban", "driver", "Plain words, please."],
    ["café set", "avoid", "", ""],
    ["far-right", "allow", "", "Agreed in May."],
]
RULES = (
    Rule("motorist", "ban", ("driver",), "Plain words, please."),
    Rule("café set", "avoid"),
    Rule("far-right", "allow", note="Agreed in May."),
)


def delimited(rows, separator=","):
    return pd.DataFrame(rows).to_csv(sep=separator, header=False, index=False)


def workbook(rows, *sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for sheet in map(book.create_sheet, sheets or ["Sheet"]):
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def statuses(content, name):
    return {rule.term: rule.status for rule in read_rules(content.encode(), name)}


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (delimited(ROWS).encode(), "a.csv"),
        (delimited(ROWS, ";").encode("cp1252"), "A.CSV"),
        (delimited(ROWS, "\t").encode("utf-16"), "a.txt"),
        (delimited(ROWS, ";").encode(), "a.txt"),
        (delimited(ROWS[1:]).encode(), "a.csv"),
        (delimited([row[::-1] for row in ROWS]).encode("utf-8-sig"), "a.csv"),
        (workbook([["The Courier's style"], [], *ROWS[:2], [], *ROWS[2:]]), "a.xlsx"),
        (workbook([["Word or phrase", "Ruling", "Use instead", "Why"], *ROWS[1:]]), "a.xlsx"),
        ("\n".join(f"| {' | '.join(row)} |" for row in ROWS).encode(), "a.md"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_as_desks_save_it(content, name):
    assert read_rules(content, name) == RULES


def test_a_table_in_a_word_file():
    document, file = docx.Document(), io.BytesIO()
    table = document.add_table(len(ROWS), 4)
    for row, cells in zip(table.rows, ROWS, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    document.save(file)
    assert read_rules(file.getvalue(), "a.docx") == RULES


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("Term,Status\nthug,Banned\nwoke,OK\n", "a.csv"),
        ("Term,Desk says\nthug,Do not use\nwoke,allowed\n", "a.csv"),
        ("Term,Banned?\nthug,yes\nwoke,no\n", "a.csv"),
        ("Allowed,Banned\nwoke,thug\n", "a.csv"),
        ("thug,banned\nwoke,allowed\n", "a.csv"),
        ("thug: banned\nwoke - fine\n", "a.txt"),
        ("Allowed terms\nwoke\nthug (banned)\n", "a.txt"),
        ("Allowed\nwoke\n\nBanned terms:\nthug\n", "a.txt"),
        ("Banned words and phrases\nthug\nWords we can use\nwoke\n", "a.txt"),
        ("Courier house style\nWORDS NOT TO USE\n1. thug\nOK:\n1. woke\n", "a.txt"),
        ("The Courier's banned words 2026\nthug\nAllowed\nwoke\n", "a.csv"),
        ("# Allowed\r- woke\r# Banned\r- thug\r", "a.md"),
        ("Never use: thug\nAllowed: woke\n", "a.txt"),
        ("Term,Allowed?\nwoke,yes\n\nBanned terms\nTerm,Note\nthug,\n", "a.csv"),
        ("## Allowed\n- woke\n\n## Banned\n- thug\n", "a.md"),
    ],
)
def test_a_banned_term_is_never_read_as_allowed(content, name):
    assert statuses(content, name) == {"thug": "ban", "woke": "allow"}


@pytest.mark.parametrize(
    "content",
    [
        "Allowed terms\npro-life\n#MeToo\ncafé set\n".encode(),
        "# Allowed\r\n# Ours\r\n\r\n- pro-life  # new\r\n- #MeToo\r\n- “café set”".encode("utf-16"),
        'Allowed: pro-life; #MeToo;"café  set";;'.encode("cp1252"),
    ],
)
def test_a_plain_list_allows_its_terms_when_it_says_so(content):
    terms = ("pro-life", "#MeToo", "café set")
    assert read_rules(content, "style.txt") == tuple(Rule(term, "allow") for term in terms)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"Banned terms\n\nTerm,Note\nthug,Too loaded.\n", "a.csv"),
        (b"# Banned\n\n| Term | Note |\n|---|---|\n| **thug** | Too loaded. |\n", "a.md"),
        (b"Do not use\tWhy\nthug\tToo loaded.\n", "a.txt"),
        (workbook([["Banned words"], [], ["Term", "Note"], ["thug", "Too loaded."]]), "a.xlsx"),
        (workbook([["Term", "Note"], ["thug", "Too loaded."]], "Banned"), "a.xlsx"),
    ],
    ids=["title", "markdown", "heading", "workbook", "sheet"],
)
def test_a_title_may_give_the_status(content, name):
    assert read_rules(content, name) == (Rule("thug", "ban", note="Too loaded."),)


def test_every_sheet_is_read_and_counted():
    rules = read_rules(workbook([["woke"], ["thug"]], "Allowed", "Notes", "To avoid"), "a.xlsx")
    assert summary(rules) == "4 terms: 0 banned, 2 to avoid and 2 allowed"


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("far-right\nthug\n", "a.txt"),
        ("far-right,thug\n", "a.csv"),
        ("Term,Guidance\nthug,Never use. Write man.\n", "a.csv"),
        ("Term,Our pick\nthug,man\n", "a.csv"),
        ("Term,Status,Our pick\nthug,ban,man\n", "a.csv"),
        ("Words no longer allowed\nthug\n", "a.txt"),
        ("Words no longer banned\nwoke\n", "a.txt"),
        ("Allowed\nwoke\n\nNo-nos\nthug\n", "a.txt"),
        ("Allowed\nwoke\nNo-nos:\nthug\n", "a.txt"),
        ("Allowed\nwoke\nNever\nthug\n", "a.txt"),
        ("Allowed\nwoke\nWords we dislike\nthug\n", "a.csv"),
        ("Allowed\nwoke\nthug (not in headlines)\n", "a.txt"),
        ("# Allowed\n- woke\n# No-nos\n- thug\n", "a.md"),
        ("Banned\nmotorist, driver\n", "a.txt"),
        ("Banned\nthug\n\nFine\nwoke\n", "a.txt"),
    ],
)
def test_an_unclear_list_is_not_guessed_at(content, name):
    with pytest.raises(UnclearList):
        read_rules(content.encode(), name)


def test_an_unclear_list_carries_what_was_read_and_takes_an_answer():
    rows = [["Term", "Our pick"], ["motorist", "driver"], ["thug", ""]]
    content = workbook(rows, "Terms", "Old")
    with pytest.raises(UnclearList, match="sheet “Terms”, row 1: the column “Our pick”") as caught:
        read_rules(content, "a.xlsx")
    unclear = caught.value
    assert (unclear.sheet, unclear.rows[1]) == ("Terms", (2, rows[1]))
    assert unclear.layout == Layout(["term", ""], None, 2)
    layouts = {"Terms": Layout(["term", "replacement"], "ban", 2), "Old": Layout([])}
    assert read_rules(content, "a.xlsx", layouts) == (
        Rule("motorist", "ban", ("driver",)),
        Rule("thug", "ban"),
    )


def test_a_term_that_is_also_a_status_heads_nothing():
    terms = ["thug", "okay", "permit", "yob"]
    assert statuses("\n".join(["Banned", *terms]), "a.txt") == dict.fromkeys(terms, "ban")


@pytest.mark.parametrize(
    ("row", "term", "replacements"),
    [
        ('"Washington, D.C.",the capital', "Washington, D.C.", ("the capital",)),
        ('DC,"Washington, D.C.;"', "DC", ("Washington, D.C.",)),
        ('motorist,"driver, car user"', "motorist", ("driver", "car user")),
        ("**cafe\u0301**,<b>bar</b>&nbsp;", "café", ("bar",)),
        ("very,delete", "very", ("",)),
        ("basically,Cut", "basically", ("",)),
        ("slash,cut", "slash", ("cut",)),
        ("situation,[omit]", "situation", ("",)),
        ("iconic,rephrase", "iconic", ()),
    ],
)
def test_a_cell_is_read_as_it_was_meant(row, term, replacements):
    content = f"Term,Write instead\n{row}\n".encode()
    assert read_rules(content, "a.csv") == (Rule(term, "avoid", replacements),)


def test_a_replacement_without_a_status_means_avoid():
    rule = Rule("motorist", "avoid", ("driver",))
    assert read_rules(b"Term,Use instead\nmotorist,driver\n", "a.csv") == (rule,)
    for line in (
        b"motorist -> driver",
        b"motorist (use driver)",
        b"motorist: say driver instead",
    ):
        assert read_rules(line, "a.txt") == (rule,)


def test_a_cell_may_hold_several_replacements_and_nearby_words():
    content = b'term,status,replacement,needs,unless\nvery,avoid,"most; (delete)",said,"a, b"\n'
    assert read_rules(content, "a.csv") == (
        Rule("very", "avoid", ("most", ""), needs=("said",), unless=("a", "b")),
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("term,status\nwoke,ok\nthug,perhaps\n", "row 3: 'thug' has the status 'perhaps'"),
        ("term,status\nwoke,ok\nthug,\n", "row 3: nothing says whether “thug”"),
        ("term,status,note\n,ban,Never.\n", "row 2: there is no term"),
        ("far-right,agreed\nwoke,not absurd\n", "may be a term, a replacement or a note"),
        ("status,note\nban,Never.\n", "no column of terms"),
        ("term,status,status\nthug,ban,allow\n", "two columns"),
        (f"term,status\n{'a' * 101},ban\n", "too long"),
        ("term,replacement\nerase,delete\n", "a replacement or an instruction"),
        ('term,replacement\nEskimo,"Inuit, Inuk"\n', "one replacement or several"),
        (f"term,replacement\nthug,{'man;' * 11}\n", "10 entries"),
        (f"term,replacement\nthug,{'a' * 101}\n", "100 characters"),
        (f"term,status,note\nthug,ban,{'a' * 1001}\n", "1,000 characters"),
        ("thug,ban\n" * 250_000, "over 2 MB"),
        ("term,status\n", "no terms"),
        ("Banned\n" + "\n".join(f"w{n}" for n in range(MAX_RULES + 1)), "limit of 5,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_table_that_cannot_be_understood_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_rules(content.encode(), "a.csv")


phrases = st.sampled_from(["motorist", "ban", "term", "=SUM", "so, so", "1,000", "café", "omit"])
rules = st.builds(
    Rule,
    phrases,
    st.sampled_from(STATUSES),
    st.lists(phrases | st.just(""), max_size=2),
    st.sampled_from(["", 'Say "driver", please;\nalways.', "@desk"]),
    st.lists(phrases, max_size=2),
    st.lists(phrases, max_size=1),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(rules, min_size=1, max_size=4, unique=True))
def test_a_downloaded_table_is_read_back_as_the_same_rules(rules):
    rows = rules_to_rows(rules)
    assert rules_from_rows(rows) == tuple(rules)
    assert read_rules(to_csv(pd.DataFrame(rows)), "style.csv") == tuple(rules)


def test_an_edited_table_may_have_empty_rows():
    empty = {"term": None, "status": "avoid", "replacement": float("nan"), "note": ""}
    assert rules_from_rows([empty, *rules_to_rows(RULES)]) == RULES


def test_a_markdown_list_that_is_all_markup_has_no_terms():
    with pytest.raises(InputError, match="no terms"):
        read_rules(b"**", "style.md")
