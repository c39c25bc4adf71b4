import csv
import datetime
import gzip
import io
import json
import tracemalloc

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore.errors import InputError
from biascore.tables import formats as table_formats
from biascore.tables import open_sheets, open_table, to_csv
from biascore.tables.export import as_text_cell
from shared_data import SHARED, needs_shared

CLEAN = [
    {"text": "Zoë’s café, at last, reopened.", "label": "0"},
    {"text": "A dismal plan; it failed.", "label": "1"},
]
ONE, TWO = (row["text"] for row in CLEAN)
BODY = f'"{ONE}",0\n{TWO},1\n'
CSV = f"text,label\n{BODY}"
JSON_LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in CLEAN)
SHEET = [["text", "label"], [ONE, 0], [TWO, 1]]


def read(data, name="table.csv"):
    data = data.encode() if isinstance(data, str) else data
    return open_table(data, name=name).frame().to_dict("records")


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet(table):
    pq.write_table(table, saved := io.BytesIO())
    return saved.getvalue()


SAVED_FORMS = {
    "plain": CSV,
    "semicolons": f'text;label\n{ONE};0\n"{TWO}";1\n',
    "tabs": f"text\tlabel\n{ONE}\t0\n{TWO}\t1",
    "sep line": f"sep=~\ntext~label\n{ONE}~0\n{TWO}~1\n",
    "spaces after commas": f'text, label\n"{ONE}", 0\n{TWO}, 1\n',
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "bom": CSV.encode("utf-8-sig"),
    "windows-1252": CSV.encode("cp1252"),
    "utf-16": CSV.encode("utf-16"),
    "utf-16 big-endian": f"\ufeff{CSV}".encode("utf-16-be"),
    "title": f"Report\n{CSV}",
    "padded title": f"Harbour report,\n,\n{CSV}",
    "title with a comma": f"Harbour report, second draft\n\n{CSV}",
    "title with a comma, semicolons": f'Report, May\ntext;label\n{ONE};0\n"{TWO}";1\n',
    "comments": f"# Exported: Monday, early\n# Source: desk\n{CSV}",
    "empty rows": f'\n\ntext,label\n\n"{ONE}",0\n   \n,\n{TWO},1\n,\n\n',
    "empty columns": f',text,,label,\n,"{ONE}",,0,\n,{TWO},,1,\n',
    "gzip": gzip.compress(CSV.encode("cp1252")),
    "json lines": JSON_LINES,
    "parquet": parquet(pa.Table.from_pylist(CLEAN)),
    "xlsx": xlsx(data=SHEET),
    "xlsx with a title": xlsx(data=[["Report"], [], *([None, *row] for row in SHEET)]),
    "xlsx after notes": xlsx(blank=[], notes=[["Exported from the desk"]], data=SHEET),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_read_as_the_clean_table(form, tmp_path):
    data = SAVED_FORMS[form]
    assert read(data, None) == CLEAN
    path = tmp_path / "table.csv"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    assert [row.cells for row in open_table(path).rows()] == CLEAN


def test_cells_stay_as_typed():
    assert read("a,b,c,d,e\n007,1.50,NA, null ,\nshort\n") == [
        {"a": "007", "b": "1.50", "c": "NA", "d": " null ", "e": ""},
        {"a": "short", "b": "", "c": "", "d": "", "e": ""},
    ]


def test_row_numbers_are_those_of_a_spreadsheet():
    table = open_table(b'sep=,\nReport\n\ntext,label\n"Two\r\nlines.",0\n\nNext.,1\n')
    assert table.frame().text.to_dict() == {4: "Two\r\nlines.", 6: "Next."}
    assert "Row 3" in table.notes[0]


def test_a_very_long_cell():
    text = "Word, word.\n" * 50_000
    assert read(f'text,label\n"{text}",1\n') == [{"text": text, "label": "1"}]


@pytest.mark.parametrize("header", ["text", "Article text"])
@pytest.mark.parametrize(
    "texts",
    [
        ["Hello, world", "Goodbye, all"],
        ["One; two", "Three; four"],
        ["1,000 people came", "2,000 left"],
        ['"No," she said.', "Headline | Gazette"],
    ],
)
def test_one_column_keeps_its_punctuation(header, texts):
    assert read("\n".join([header, *texts])) == [{header: text} for text in texts]


@pytest.mark.parametrize("data", ["Harbour report\n\ntext\nOne.\n", "text,\nOne.,\n"])
def test_one_column_with_a_title_or_a_trailing_separator(data):
    assert read(data) == [{"text": "One."}]


@pytest.mark.parametrize(
    ("data", "columns"),
    [
        (",text,label\nfirst,Short words,biased\n", ["column 1", "text", "label"]),
        ("Details,,Values\ntext,outlet,label\nOne.,Gazette,1\n", ["text", "outlet", "label"]),
        ("Report\ntext,label\nOne.,\nTwo.,\n", ["text", "label"]),
        ("text,label\n", ["text", "label"]),
        ("Survey\ntext,2023,2024\nOne.,1,2\n", ["text", "2023", "2024"]),
        ("Source:,Desk\n\ntext,label\nOne.,1\n", ["text", "label"]),
        ("Bias check, May\ntext,label\nOne.,1\n", ["text", "label"]),
        ("outlet name, topic\nGazette,ports\nCourier,rail\n", ["outlet name", "topic"]),
        ("Article text\r\r\nShort\r\r\nTwo.\r\r\n", ["Article text"]),
    ],
)
def test_header_choice(data, columns):
    assert open_table(data.encode()).columns == columns


def test_find():
    table = open_table(b"Article Text ,biased-words,body\nOne.,,\n")
    assert table.columns == ["Article Text", "biased-words", "body"]
    assert table.find("text", "article_text", "body") == "Article Text"
    assert table.find("BiasedWords") == "biased-words"
    assert table.find("label") is None


def test_duplicate_headers_lose_nothing_and_are_never_guessed_between():
    table = open_table(b"text,note,note,note (2)\na,b,c,d\n")
    assert next(table.rows()).cells == {"text": "a", "note": "b", "note (3)": "c", "note (2)": "d"}
    assert table.find("TEXT") == "text"
    with pytest.raises(InputError, match="2 columns named “note”"):
        table.find("note")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"Stray, comma,1", "column 3"),
        (b'"Never closed,1', "quotation mark"),
        (b"Caf\xe9,1", "encoding"),
    ],
)
def test_a_malformed_row_spares_the_others(line, cause):
    table = open_table("text,label\nZoë.,0\n".encode() + line + b'\nNext.,0\n"Last, too.",1\n')
    rows = list(table.rows())
    assert [(row.number, row.cells["text"]) for row in rows if not row.problem] == [
        (2, "Zoë."),
        (4, "Next."),
        (5, "Last, too."),
    ]
    with pytest.raises(InputError, match=f"row 3: .*{cause}"):
        table.frame()


def test_unquoted_tabs_keep_quotation_marks():
    assert read('text\tlabel\n"No," she said.\t0\n')[0]["text"] == '"No," she said.'


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_comes_late(encoding):
    data = "text\n" + ("The ferry left. " * 100 + "\n") * 2000 + "It’s a café.\n"
    assert read(data.encode(encoding))[-1] == {"text": "It’s a café."}


def test_json_lines_values_late_keys_and_bad_lines():
    data = b'{"n": 1.50, "x": null}\n\n{oops\n[1]\n{"n": true, "late": ["a", 2]}\n'
    rows = list(open_table(data, name="a.JSONL").rows())
    assert [row.number for row in rows if row.problem] == [3, 4]
    assert rows[0].cells == {"n": "1.50", "x": "", "late": ""}
    assert rows[-1].cells == {"n": "true", "x": "", "late": '["a", 2]'}


def test_parquet_values():
    columns = {
        "id": [2**60 + 1, None],
        "score": pa.array([0.1, float("nan")], pa.float32()),
        "day": [datetime.datetime(2024, 5, 3), None],
    }
    assert read(parquet(pa.table(columns))) == [
        {"id": str(2**60 + 1), "score": "0.1", "day": "2024-05-03"},
        {"id": "", "score": "", "day": ""},
    ]


def test_workbook_values_and_unread_sheets():
    rows = [["text", "day", "share"], ["A_x000D_\nB", datetime.date(2024, 5, 3), 0.25]]
    table = open_table(xlsx(May=rows, June=rows))
    assert next(table.rows()).cells == {"text": "A\r\nB", "day": "2024-05-03", "share": "0.25"}
    assert table.notes == ["Only the sheet “May” was read, not “June”."]


@pytest.mark.parametrize(
    "data",
    [xlsx(data=[["text"], ["a" * 30_000]]), gzip.compress(b"a\n" * 15_000)],
    ids=["xlsx", "gz"],
)
def test_unpacked_size_is_limited(data, monkeypatch):
    monkeypatch.setattr(table_formats, "MAX_UNPACKED_BYTES", 25_000)
    with pytest.raises(InputError, match="unpacks to more than"):
        open_table(data)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b" \n\n", "is empty"),
        ("a.csv", b",,\n,,\n", "is empty"),
        ("a.csv", bytes(range(32)) * 9, "not a text file"),
        ("a.csv", b"```csv\ntext\nOne.\n```", "code fence"),
        ("a.csv", b"%PDF-1.7\n", "is a PDF"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "old Excel"),
        ("a.xlsx", SAVED_FORMS["xlsx"][:900], "damaged"),
        ("a.parquet", SAVED_FORMS["parquet"][:99], "damaged"),
        ("a.csv.gz", SAVED_FORMS["gzip"][:40], "damaged"),
        ("a.json", json.dumps(CLEAN, indent=2).encode(), "not JSON Lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_name_the_cause(name, data, cause):
    with pytest.raises(InputError, match=f"{name} .*{cause}"):
        read(data, name)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv cannot be opened"):
        open_table(tmp_path / "gone.csv")


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_memory_does_not_grow_with_the_file(suffix, tmp_path):
    def peak(count):
        frame = pd.DataFrame({"text": [f"{n} {'word ' * 1000}" for n in range(count)], "n": 1})
        path = tmp_path / f"{count}.{suffix}"
        if suffix == "jsonl":
            frame.to_json(path, orient="records", lines=True)
        else:
            getattr(frame, f"to_{suffix}")(path, index=False)
        tracemalloc.start()
        try:
            assert sum(1 for _ in open_table(path).rows()) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(3000) < 1.2 * peak(300) + 1_000_000


@needs_shared
def test_the_public_data_sets_read_as_in_pandas():
    paths = sorted((SHARED / "data").glob("*/*.csv*"))
    assert paths
    for path in paths:
        separator = ";" if "SG2" in path.name else ","
        expected = pd.read_csv(path, sep=separator, dtype=str, keep_default_na=False)
        assert open_table(path).frame().reset_index(drop=True).equals(expected), path.name
    assert len(open_table(SHARED / "data/basil/articles.jsonl").frame()) == 150
    assert len(open_table(SHARED / "data/anno_lexical/sentences.parquet").frame()) == 48_327


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\tA1", " =1", "- Item"])
def test_formulas_become_text(text):
    assert as_text_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-0.25", "-3", "+4", "-1e-05", "a=b", "'Tis", ""])
def test_numbers_and_plain_text_are_left_alone(text):
    assert as_text_cell(text) == text


def test_export():
    frame = pd.DataFrame({"=name": ["=1+1", "é, a"], "score": [-0.5, None]})
    assert to_csv(frame) == "'=name,score\r\n'=1+1,-0.5\r\n\"é, a\",\r\n".encode("utf-8-sig")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.text("ab1 é😀'\"=+-@#:,;|\t\r\n.").filter(str.strip), min_size=1, max_size=5),
    st.integers(1, 3),
)
def test_exported_text_comes_back(texts, width):
    frame = pd.DataFrame(dict.fromkeys(["the text", "b", "c"][:width], texts))
    assert read(to_csv(frame)) == frame.to_dict("records")


def test_raw_rows_of_every_sheet():
    def read_sheets(data):
        return {table.sheet: table.as_typed() for table in open_sheets(data)}

    book = xlsx(Banned=[["Words"], [], ["thug", 1]], Blank=[], Allowed=[["regime"]])
    assert read_sheets(book) == {
        "Banned": {1: ["Words"], 3: ["thug", "1"]},
        "Allowed": {1: ["regime"]},
    }
    assert read_sheets(b'Desk list\n\nterm;use\n"a; b";c\n') == {
        "": {1: ["Desk list"], 3: ["term", "use"], 4: ["a; b", "c"]}
    }
    with pytest.raises(InputError, match=r"row 2: .*quotation mark"):
        read_sheets(b'term,use\n"open,c\n')


@pytest.mark.parametrize(
    "text", ["a;=1+1", "a; @B1", 'a;"=1', "a\t+A1", "a\n-2+3", "=1;=2", ";'=1"]
)
@pytest.mark.parametrize("separator", ",;\t")
def test_no_separator_uncovers_a_formula(text, separator):
    data = to_csv(pd.DataFrame({"n": [1], "text": [text]}))
    rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.strip(' "').startswith(tuple("=+-@"))]
    assert read(data) == [{"n": "1", "text": text}]


STRAY_MARKS = [
    ["1", "Courier", '"We will not pay, the mayor said.'],
    ["2", "Herald", "About 1,000 came; few stayed."],
    ["3", "Post", 'The deal was fair."'],
]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 2)])
@pytest.mark.parametrize("count", [2, 3])
def test_stray_marks_between_tabs_merge_no_rows(order, count):
    rows = [[row[at] for at in order] for row in [["id", "outlet", "text"], *STRAY_MARKS[:count]]]
    data = "\n".join(map("\t".join, rows))
    assert [list(row.values()) for row in read(data)] == rows[1:]


@pytest.mark.parametrize("separator", ",;|")
def test_stray_marks_between_other_separators_are_named(separator):
    with pytest.raises(InputError, match="row 2: a quotation mark"):
        read("\n".join(map(separator.join, [["id", "outlet", "text"], *STRAY_MARKS])))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "text", ["One.\n\tTwo.", "One.\nSo, two; three.", "One.\nSome 1,000 came."]
)
def test_paragraphs_in_a_cell_are_not_taken_for_rows(separator, text):
    assert read(f'outlet{separator}text\nPost{separator}"{text}"\n')[0]["text"] == text


@pytest.mark.parametrize(
    "data",
    [
        BODY,
        "The vote is on Monday.\nThe pier is shut.\n",
        "Post\tThe vote is on Monday.\nBugle\tThe pier is shut.\n",
        "1,0.91,0.4\n0,0.2,0.3\n",
        "2026-03-01T10:00Z,Post,Fees rise\n2026-03-02T11:00Z,Bugle,Pier shut\n",
        xlsx(data=SHEET[1:]),
    ],
    ids=range(6),
)
def test_a_table_with_no_header_is_refused(data):
    with pytest.raises(InputError, match="has no header: row 1"):
        read(data)


@pytest.mark.parametrize(
    "header", ["0,1", "text,2024", "Full text of the article,Rate it from 0 to 1.", "text,0.5"]
)
def test_odd_names_still_make_a_header(header):
    assert len(read(f"{header}\n{BODY}")) == 2
