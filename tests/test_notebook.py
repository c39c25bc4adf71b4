import json
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import lxml.html
import pytest
from joblib import Parallel, delayed

import biascore
import tiny
from biascore.analyzer import NOT_ENGLISH
from biascore.errors import ModelError

EXAMPLE = Path(__file__).parents[1] / "docs" / "example.ipynb"
TEXT = (
    "The <b>absurd</b> plan & its  $5 fee passed.\n\nIt rained. “A shameful day,” Ida Marsh said.\n"
)


def test_every_cell_of_the_example_runs_and_draws_its_result():
    cells = [cell for cell in json.loads(EXAMPLE.read_bytes())["cells"] if "outputs" in cell]
    assert len(cells) > 5
    names = {}
    for *statements, shown in (cell["source"] for cell in cells):
        exec("".join(statements), names)
        assert eval(shown, names)._repr_html_().startswith("<div")


def test_the_guides_python_runs():
    guide = EXAMPLE.with_name("researchers.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], names := {})
    assert "reckless" in names["report"].to_frame()["text"][0]


def test_a_report_shows_its_text_as_text_with_each_finding_labelled():
    report = tiny.scripted_analyzer().analyze(TEXT)
    page = lxml.html.fromstring(report._repr_html_())
    assert page.xpath("//b/text()") == ["judgement, query", "judgement, note"]
    assert "".join(page[0].xpath(".//text()[not(parent::b)]")) == TEXT
    assert page.xpath("//span/span/text()") == ["absurd", "shameful"]
    assert report.findings[0].message in page.xpath("//span/span/@title")[0]


def test_a_report_shows_its_warnings():
    report = tiny.scripted_analyzer().analyze("Городской совет собрался во вторник вечером. " * 4)
    assert NOT_ENGLISH in report._repr_html_()


def test_a_reports_frame_has_a_row_for_each_finding():
    analyzer = tiny.scripted_analyzer()
    rows, none = (analyzer.analyze(text).to_frame() for text in (TEXT, "It rained."))
    assert [TEXT[row.start : row.end] for row in rows.itertuples()] == ["absurd", "shameful"]
    assert (list(rows["sentence"]), list(rows["quoted"])) == ([0, 2], [False, True])
    assert (len(none), list(none)) == (0, list(rows))


def test_an_analyzer_goes_to_another_process_without_its_weights(analyzer):
    assert len(pickle.dumps(analyzer)) < 1000
    (there,) = Parallel(2)([delayed(analyzer.analyze)(TEXT)])
    here = [sentence.probability for sentence in analyzer.analyze(TEXT).sentences]
    assert [sentence.probability for sentence in there.sentences] == pytest.approx(here, abs=1e-4)


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_a_forked_worker_does_not_hang_once_the_parent_has_used_its_threads():
    script = """
import multiprocessing, torch, biascore
torch.set_num_threads(2)
analyzer, texts = biascore.load(device="cpu"), ["The absurd plan failed. " * 20]
analyzer.score(texts)
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply_async(analyzer.score, [texts]).get(30)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_pickle_never_opens_on_other_weights(tiny_detector, tmp_path):
    folder = shutil.copytree(tiny_detector, tmp_path / "model")
    stored = pickle.dumps(biascore.load(str(folder)))
    shutil.rmtree(folder)
    tiny.save_bert_classifier(folder)
    with pytest.raises(ModelError, match="have changed"):
        pickle.loads(stored)
