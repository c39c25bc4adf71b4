import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from streamlit.testing.v1 import AppTest

import biascore
from biascore.storage.paths import ASSETS

ROOT = Path(__file__).parents[1]


def test_the_citation_names_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == biascore.__version__


def test_the_about_page_shows_the_references():
    page = AppTest.from_file(ROOT / "pages" / "4_About.py", default_timeout=60).run()
    assert page.code[0].value == (ASSETS / "references.bib").read_text("utf-8").strip()


@pytest.mark.skipif(not shutil.which("bibtex"), reason="bibtex is not installed")
def test_bibtex_reads_every_reference_without_a_warning(tmp_path):
    shutil.copy(ASSETS / "references.bib", tmp_path)
    (tmp_path / "a.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{references}\n")
    done = subprocess.run(["bibtex", "a"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Warning" not in done.stdout
    assert (tmp_path / "a.bbl").read_text().count("\\bibitem") == 10
