"""Every article of an input is counted, or the command says why not."""

import io
import json
import textwrap
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest

from biascore.errors import InputError
from biascore.research.collections.inputs import open_source

BODY = [
    "IN THE END the pier stayed shut, and the ferry company said that it would sail from the "
    "north quay until the engineers had finished.",
    "SUBJECT: We hope to be back by June.",
    "PUB landlords on the quay were not pleased.",
]
STORIES = [
    ("Skerrow Post", 3, "Pier stays shut for now"),
    ("Averil Courier", 14, "Ferry moves north"),
]


def nexis_uni(outlet, day, headline):
    return [
        "Page 1 of 2", headline, outlet, f"March {day}, 2025 Monday 10:31 AM GMT", "Late Edition",
        f"Copyright 2025 {outlet} All Rights Reserved", "Section: NEWS", "Length:\xa040 words",
        "Byline: Ida Marsh", "Body", *BODY, "Classification", "Language: ENGLISH",
        "Subject: PORTS (90%)", "Load-Date: March 20, 2025", "End of Document",
    ]  # fmt: skip


def nexis(outlet, day, headline):
    return [
        f"   {day} of 20 DOCUMENTS", f"  {outlet}", f"  March {day}, 2025 Monday", "First Edition",
        headline, "BYLINE: Ida Marsh", "SECTION: NEWS; Pg. 3", "LENGTH: 40 words", *BODY,
        "LOAD-DATE: March 20, 2025", "LANGUAGE: ENGLISH", f"Copyright 2025 {outlet}",
    ]  # fmt: skip


def older_nexis(outlet, day, headline):
    return [
        f"{day} of 20 DOCUMENTS", f"Copyright 2025 {outlet}", outlet, f"March {day}, 2025, Monday",
        "LENGTH: 40 words", f"HEADLINE: {headline}", "BODY:", *BODY, "LOAD-DATE: March 20, 2025",
    ]  # fmt: skip


def factiva(outlet, day, headline):
    return [
        "Local news", headline, "By Ida Marsh and Tom Oakes, harbour staff", "1,040 words",
        f"{day} March 2025", "09:15", outlet, "SKPOST", "English", f"© 2025 {outlet}", *BODY,
        "Document SKPOST0020250303el3300001",
    ]  # fmt: skip


def tagged(gap):
    return lambda outlet, day, headline: f"""SE{gap}News
HD{gap}{headline}
WC{gap}40 words
PD{gap}{day} March 2025
SN{gap}{outlet}
CY{gap}(c) 2025 {outlet}
LP{gap}{BODY[0]}
TD{gap}{BODY[1]}
{BODY[2]}
NS{gap}gcat : General News
PUB{gap}Skerrow Press
AN{gap}Document SKPOST0020250303el3300001""".split("\n")


def word(lines):
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


COVER = ["Date and Time: Monday, March 24, 2025", "Documents (2)", "1. Pier", "Search Type: Terms"]
LAYOUTS = [nexis_uni, nexis, older_nexis, factiva, tagged("\t"), tagged("\n"), tagged(" ")]
SAVERS = {
    "a.docx": word,
    "a.TXT": lambda lines: "\r\n\r\n".join(lines).encode("utf-8-sig"),
    "b.txt": lambda lines: "\n".join(lines).encode("utf-16"),
    "a.rtf": lambda lines: ("{\\rtf1\\ansi " + "\\par ".join(lines) + "}").encode("cp1252"),
    "a.html": lambda lines: "".join(f"<div><b>{line}</b></div>" for line in lines).encode(),
}


def export(layout):
    cover = COVER if layout in (nexis_uni, nexis) else []
    return [*cover, *(line for story in STORIES for line in layout(*story))]


def articles(path, **options):
    source = open_source(path, **options)
    found = list(source.articles())
    assert len(found) == source.count
    return found


def assert_split(found):
    assert [[a.cells[c] for c in ("outlet", "date", "headline", "text")] for a in found] == [
        [outlet, f"2025-03-{day:02}", headline, "\n\n".join([headline, *BODY])]
        for outlet, day, headline in STORIES
    ]


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_export_is_split_and_loses_its_labels(tmp_path, layout, name):
    (tmp_path / name).write_bytes(SAVERS[name](export(layout)))
    assert_split(articles(tmp_path))
    assert_split(articles(tmp_path / name))


def test_an_export_is_longer_than_any_article_and_keeps_its_block_quotations(tmp_path):
    lines = [f"\u2001{line}" if line in (BODY[0], "Body") else line for line in export(nexis_uni)]
    (tmp_path / "a.rtf").write_bytes(SAVERS["a.rtf"](export(nexis_uni) * 300))
    (tmp_path / "b.txt").write_text("\n".join(lines), "utf-8")
    found = articles(tmp_path)
    assert (len(found), {a.problem for a in found}) == (602, {""})
    assert f"\n\n\u2001{BODY[0]}\n\n{BODY[1]}" in found[-1].cells["text"]


def test_wrapped_lines_are_joined(tmp_path):
    (tmp_path / "a.txt").write_text(
        "\n\n".join(textwrap.fill(p, 40) for p in export(nexis)), "utf-8"
    )
    assert_split(articles(tmp_path))


@pytest.mark.parametrize("layout", [nexis_uni, factiva])
def test_an_export_that_was_cut_short_lists_its_last_story(tmp_path, layout):
    (tmp_path / "a.txt").write_text("\n".join(export(layout)[:-1]), "utf-8")
    assert [(a.where, bool(a.problem)) for a in articles(tmp_path)] == [
        ("a.txt, article 1", False),
        ("a.txt, article 2", True),
    ]


def test_an_article_that_only_mentions_the_marks_stays_whole(tmp_path):
    (tmp_path / "a.txt").write_text(text := "The memo closed with:\nEnd of Document\nIt was odd.")
    assert [a.cells for a in articles(tmp_path)] == [{"file": "a.txt", "folder": "", "text": text}]


def test_linked_folders_are_read_once_and_a_broken_link_is_listed(tmp_path):
    for name in ("in/real/a.txt", "elsewhere/b.txt"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("It rained.")
    links = {"away": "elsewhere", "latest": "in/real", "real/loop": "in", "gone.txt": "nothing"}
    for link, target in links.items():
        (tmp_path / "in" / link).symlink_to(tmp_path / target)
    found = [(a.where, bool(a.problem)) for a in articles(tmp_path / "in")]
    assert found == [("away/b.txt", False), ("gone.txt", True), ("real/a.txt", False)]


def test_a_folder_that_cannot_be_read_stops_the_run(tmp_path, monkeypatch):
    (tmp_path / "locked").mkdir()
    (tmp_path / "a.txt").write_text("It rained.")
    listing = Path.iterdir

    def iterdir(path):  # Permissions would not stop root.
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return listing(path)

    monkeypatch.setattr(Path, "iterdir", iterdir)
    with pytest.raises(InputError, match="locked cannot be read: permission denied"):
        open_source(tmp_path)


SENTENCES = ["Pier shut", "It's a café 😀.", '"We tried.', 'We failed," she said.']
LISTS = {
    "json": json.dumps(SENTENCES),
    "python": repr(SENTENCES),
    "numpy": str(np.array(SENTENCES, dtype=object)),
    "nested": json.dumps([SENTENCES[:1], SENTENCES[1:], [None]]),
    "r": f"c({json.dumps(SENTENCES, ensure_ascii=False)[1:-1]})",
}


@pytest.mark.parametrize("form", LISTS)
def test_a_list_of_sentences_is_read_as_prose(tmp_path, form):
    cells = [LISTS[form], '["No," he said.] It rained.', '[{"text": "It rained."}]']
    pd.DataFrame({"id": 1, "sentences": cells}).to_csv(tmp_path / "a.csv", index=False)
    listed, plain, records = articles(tmp_path / "a.csv", text_column="sentences")
    expected = 'Pier shut\n\nIt\'s a café 😀.\n\n"We tried. We failed," she said.'
    assert (listed.cells["sentences"], plain.cells["sentences"]) == (expected, cells[1])
    assert "holds records" in records.problem


def test_every_sheet_of_articles_is_read(tmp_path):
    def save(june):
        with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
            pd.DataFrame({"Notes": ["From the desk."]}).to_excel(
                book, sheet_name="About", index=False
            )
            pd.DataFrame({"text": BODY[:1] * 2}).to_excel(book, sheet_name="May", index=False)
            pd.DataFrame({"desk": "City", june: BODY[:1]}).to_excel(
                book, sheet_name="June", index=False
            )
        return tmp_path / "a.xlsx"

    assert [a.cells for a in articles(save("Text"))] == [
        {"text": BODY[0], "desk": desk, "sheet": sheet}
        for desk, sheet in [("", "May"), ("", "May"), ("City", "June")]
    ]
    with pytest.raises(InputError, match=r"“June”.*seems to hold articles"):
        open_source(save("story"))


def test_headlines_with_no_header_are_not_guessed_at(tmp_path):
    (tmp_path / "a.csv").write_text("Pier stays shut for now\nFerry moves to the north quay\n")
    with pytest.raises(InputError, match="add a row of names"):
        open_source(tmp_path / "a.csv")
