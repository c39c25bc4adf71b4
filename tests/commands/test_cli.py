import io
import json
import os
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import docx
import pytest

import biascore
from biascore.commands.cli import app, main
from biascore.commands.options import Checking
from biascore.storage.paths import ASSETS
from tiny import scripted_analyzer

TEXT = "The vote is today.\r\n\r\nIt rained. The plan is absurd. “It is shameful,” he said."


@pytest.fixture
def draft(tmp_path, monkeypatch):
    monkeypatch.setattr(biascore, "load", lambda **_: scripted_analyzer())
    monkeypatch.chdir(tmp_path)
    Path("draft.txt").write_bytes(TEXT.encode("cp1252"))
    return "draft.txt"


def test_json_from_standard_input_follows_the_contract(analyzer, cli, monkeypatch):
    text = "The mayor unveiled a disgraceful parking plan."
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    status, output, _ = cli("analyze", "-", "--format", "json", "--suggest", "--device", "cpu")
    printed = json.loads(output)
    assert (status, printed["format"], printed["threshold"]) == (0, 2, analyzer.threshold)
    assert printed["model"] == {"detector": "biascore", "types": "biascore"}
    (sentence,), (expected,) = printed["sentences"], analyzer.analyze(text).to_dict()["sentences"]
    expected["probability"] = pytest.approx(expected["probability"], abs=1e-4)
    expected["types"] = [pytest.approx(kind, abs=1e-4) for kind in expected["types"]]
    expected["words"] = [pytest.approx(word, abs=1e-3) for word in expected["words"]]
    expected["findings"] = [finding | {"status": "open"} for finding in expected["findings"]]
    assert {key: sentence[key] for key in expected} == expected
    assert "The mayor unveiled a parking plan." in [s["sentence"] for s in sentence["suggestions"]]


def test_lines_give_file_line_and_column(draft, cli):
    lines = cli("analyze", draft, "--format", "lines")[1].splitlines()
    assert [line.split(": ")[:2] for line in lines] == [
        ["draft.txt:3:24", "query judgement"],
        ["draft.txt:3:39", "note judgement"],
    ]


def test_readable_output_shows_text_as_typed_and_names_the_model(draft, cli):
    Path(draft).write_text("The [bold]absurd[/bold] \x1b[2J plan.")
    output = cli("analyze", draft)[1]
    assert r"The [bold]absurd[/bold] \x1b[2J plan." in output
    assert "scripted" in output


def test_a_speaker_is_placed_as_the_findings_are(cli, tmp_path):
    (story := tmp_path / "story.txt").write_text(
        "It rained.\n\nIt shut. “We tried,” Ana Velde said."
    )
    output = cli("analyze", story, "--device", "cpu")[1]
    assert re.search(r"AnaVelde:.*firstat\S*story\.txt:3:10\.", "".join(output.split()))


@pytest.mark.parametrize(("limit", "status"), [("0", 1), ("24%", 1), ("0.25", 0)])
def test_fail_above_counts_the_writers_own_flags(draft, cli, limit, status):
    assert cli("analyze", draft, "--fail-above", limit)[0] == status


def test_a_limit_that_is_no_share_is_quoted_as_it_was_typed(cli, draft):
    status, _, said = cli("analyze", draft, "--fail-above", "150%")
    assert (status, "'150%' is not a share" in said) == (2, True)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (
            "analyse --no-pack age - b --no-pack crime",
            {"files": ["-", "b"], "how": Checking(no_pack=("age", "crime"))},
        ),
        ("evaluate --models a b=c --out o", {"models": ("a", "b=c")}),
        ("attention --models a b -dash", {"models": ("a", "b"), "sentence": "-dash"}),
        ("train-rewording --texts a b --out o", {"texts": (Path("a"), Path("b"))}),
        ("card f --only --validation", {"only": [], "validation": True}),
        ("card f --only news audit", {"only": ["news", "audit"]}),
    ],
)
def test_one_flag_takes_several_values(typed, read):
    assert read.items() <= app.parse_args(typed.split())[1].arguments.items()


def test_help_is_grouped_and_loads_no_heavy_library():
    code = (
        "import sys; from biascore.commands.cli import app, main; main(['--help']); "
        "sys.exit(bool({'torch', 'pandas'} & set(sys.modules)))"
    )
    shown = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert re.findall(r"For (\w+)", shown) == ["editors", "researchers", "maintainers"]


def test_allowed_terms_pass_a_pipeline(draft, cli):
    Path("style.txt").write_text("Allowed terms\nAbsurd\n")
    assert cli("analyze", draft, "--fail-above", "0", "--style", "style.txt")[0] == 0


def test_a_bad_file_is_named_and_the_rest_go_on(draft, cli):
    Path("empty.txt").touch()
    status, output, errors = cli(
        "analyze", "missing.txt", draft, "empty.txt", draft, "--format", "json"
    )
    assert status == 2
    assert [json.loads(line)["file"] for line in output.splitlines()] == [draft, draft]
    assert "missing.txt" in errors
    assert "empty.txt is empty" in errors


def test_an_export_never_replaces_the_article(draft, cli):
    assert cli("analyze", draft, "--format", "html", "--out", draft)[0] == 2
    assert cli("analyze", draft, "--format", "html", "--out", "report.html")[0] == 0
    assert Path(draft).read_bytes() == TEXT.encode("cp1252")
    assert "1 of 4 sentences" in Path("report.html").read_text("utf-8")


def test_an_export_never_replaces_a_style_list_under_any_name(draft, cli):
    Path("style.csv").write_text("term\nabsurd\n")
    Path("link.csv").symlink_to("style.csv")
    for out in ("style.csv", "link.csv"):
        given = ["--style", "style.csv", "--format", "csv", "--out", out]
        assert "would be lost" in cli("analyze", draft, *given)[2]
    assert Path("style.csv").read_text() == "term\nabsurd\n"


def test_an_export_goes_through_a_link_or_a_pipe_and_never_into_a_folder(draft, cli):
    def export(out):
        return cli("analyze", draft, "--format", "findings", "--out", out)

    Path("link.csv").symlink_to("real.csv")
    os.mkfifo("pipe")
    with ThreadPoolExecutor(1) as pool:
        piped = pool.submit(Path("pipe").read_bytes)
        assert [export(out)[0] for out in ("link.csv", "pipe", ".")] == [0, 0, 2]
    assert (Path("link.csv").is_symlink(), Path("pipe").is_fifo()) == (True, True)
    assert piped.result() == Path("real.csv").read_bytes()
    assert b"absurd" in piped.result()


def test_an_export_keeps_a_private_file_private_and_names_a_link_to_itself(draft, cli):
    Path("private.csv").touch(0o600)
    Path("loop.csv").symlink_to("loop.csv")
    assert cli("analyze", draft, "--format", "csv", "--out", "private.csv")[0] == 0
    assert Path("private.csv").stat().st_mode & 0o777 == 0o600
    status, _, errors = cli("analyze", draft, "--format", "csv", "--out", "loop.csv")
    assert (status, "symbolic links" in errors) == (2, True)


def test_an_export_never_replaces_a_file_behind_standard_input_or_output(draft):
    def export(article, out, **streams):
        command = [sys.executable, "-m", "biascore", "analyze", article, "--format", "csv"]
        return subprocess.run([*command, "--out", out], check=False, **streams).returncode

    Path("log").write_text("Earlier lines\n")
    with Path(draft).open() as article, Path("log").open("a") as log:
        assert export("-", draft, stdin=article) == 2
        assert export(draft, "/dev/stdout", stdout=log) == 0
    assert Path(draft).read_bytes() == TEXT.encode("cp1252")
    assert Path("log").read_text("utf-8").startswith("Earlier lines\n\ufeffnumber,")


def test_escape_codes_in_a_name_that_looks_like_a_flag_are_spelt_out(draft, capsys):
    assert main(["analyze", draft, "-\x1b[2J.txt"]) == 2
    assert r"-\x1b[2J.txt" in capsys.readouterr().err


def test_a_text_that_is_not_english_gets_no_all_clear(draft, cli):
    Path(draft).write_text("市长周二批评了市议会。居民们对这项灾难性的计划感到愤怒。", "utf-8")
    output = cli("analyze", draft)[1]
    assert output.startswith("draft.txt: Not checked.")
    assert "reads as biased" not in output


@pytest.mark.parametrize("kind", ["text", "lines"])
def test_a_character_that_the_output_lacks_is_spelt_out(draft, monkeypatch, kind):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    assert main(["analyze", draft, "--format", kind]) == 0
    assert rb"\u201cabsurd" in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize("kind", ["text", "lines"])
def test_escape_codes_in_a_files_name_never_reach_the_terminal(draft, cli, kind):
    Path(draft).rename("a\x1b[2J.txt")
    given = ["a\x1b[2J.txt", "b\x1b[2J.txt", "--format", kind, "--fail-above", "0"]
    _, output, errors = cli("analyze", *given)
    assert "\x1b" not in output + errors
    assert (r"a\x1b[2J.txt" in output, r"b\x1b[2J.txt" in errors) == (True, True)


def test_a_style_table_bans_a_term_and_packs_switch_off(draft, cli):
    Path(draft).write_text("The plan is absurd. Motorists queued. He is confined to a wheelchair.")
    Path("style.csv").write_text("term,status,replacement\nabsurd,banned,\nmotorist,avoid,driver\n")
    lines = cli("analyze", draft, "--style", "style.csv", "--format", "lines")[1].splitlines()
    assert ["[Rule: Your house style]" in line for line in lines] == [True, True, False]
    assert "Try “Drivers”" in lines[1]
    assert "wheelchair" not in cli("analyze", draft, "--no-pack", "disability")[1]


def test_each_style_file_is_counted_by_status(draft, cli):
    Path("a.csv").write_text("term,status\nlevy,banned\nabsurd,allowed\n")
    Path("b.csv").write_text("term,status\nmotorist,avoid\n")
    assert cli("analyze", draft, "--style", "a.csv", "--style", "b.csv")[2].splitlines() == [
        "biascore: a.csv has 2 terms: 1 banned, 0 to avoid and 1 allowed.",
        "biascore: b.csv has 1 term: 0 banned, 1 to avoid and 0 allowed.",
    ]


def test_a_guessed_layout_is_said_in_every_format(draft, cli):
    Path("page.html").write_text(
        f"<html><body><article><p>{TEXT}</p></article></body></html>", "utf-8"
    )
    for kind in ("text", "lines", "json", "csv"):
        assert "A web page does not say" in "".join(
            cli("analyze", "page.html", "--format", kind)[1:]
        )
    assert "does not say" not in "".join(cli("analyze", draft)[1:])


def test_suggest_puts_fixes_into_the_reporters_own_word_file(draft, cli):
    document = docx.Document()
    document.add_heading("Pier")
    document.add_paragraph("The mayor gave a reckless speech.")
    document.save("story.docx")
    given = ["--suggest", "--author", "Desk", "--format", "docx", "--out", "marked.docx"]
    assert cli("analyze", "story.docx", *given)[0] == 0
    body = zipfile.ZipFile("marked.docx").read("word/document.xml").decode()
    assert all(part in body for part in ("Heading1", "<w:del ", 'w:author="Desk"'))


def test_the_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    app = tmp_path / "site" / "biascore" / "_app"
    assert all(
        (app / name).is_file() for name in ("app.py", "pages/4_About.py", ".streamlit/config.toml")
    )
    code = "import biascore.commands.cli as c, biascore.storage.paths as p; print(p.APP); c.main()"
    command = [sys.executable, "-c", code, "analyze", ASSETS / "examples" / "quotes.txt"]
    output = subprocess.run(
        command, cwd=tmp_path / "site", check=True, capture_output=True, text=True
    ).stdout
    assert output.startswith(str(app))
    assert "on quotations" in " ".join(output.split())


def test_lines_point_into_the_markdown_source(draft, cli):
    Path("a.md").write_text("# News\n\nIt [rained](http://x/the) on\nus. **The** plan is absurd.\n")
    assert cli("analyze", "a.md", "--format", "lines")[1].startswith("a.md:4:21: ")
