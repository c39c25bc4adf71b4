import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score
from streamlit.testing.v1 import AppTest

from biascore import stats
from biascore.research.data.sentences import sentence_id
from biascore.research.evaluation.run_settings import Settings
from biascore.research.evaluation.runs import prediction_rows, write_run
from biascore.research.figures.tables import to_latex
from biascore.storage.paths import RESULTS
from biascore.tables import open_table, to_csv
from biascore.ui import results, results_views

SCORES, PAIRS, CURVES, GROUPS, ERRORS, SETTINGS, DEFAULT = map(str, range(7))
MODELS = ["[new] model", "old_β", "third"]


@pytest.fixture(scope="module")
def study():
    """Five repeats of two folds, in no order."""
    random, labels = np.random.default_rng(0), np.arange(60) % 2
    rows = pd.DataFrame({"text": [f"Sentence {n} is here." for n in range(60)], "label": labels})
    rows = pd.concat(
        rows.assign(repeat=repeat, fold=random.permutation(60) % 2 + 1, desk=["R&D", "City"] * 30)
        for repeat in range(1, 6)
    )
    for model, noise in zip(MODELS, (0.4, 0.9, 0.6), strict=True):
        rows[model] = (rows["label"] + random.normal(0, noise, len(rows))).clip(0, 1).round(3)
    return rows.sample(frac=1, random_state=1)


def show(upload=None, state=(), **address):
    script = "from biascore.ui.results import show_results\nshow_results()"
    page = AppTest.from_string(script, default_timeout=120)
    page.query_params.update(address)
    if upload is not None:
        page.query_params["run"] = "upload"
        page.session_state["prediction_files"] = {"mine.csv": to_csv(upload)}
    for key, value in dict(state).items():
        page.session_state[key] = value
    assert not page.run().exception
    if upload is not None and "model" not in upload and "label" in upload:
        models = [
            name for name in upload if name not in ("text", "label", "repeat", "fold", "desk")
        ]
        assert not page.multiselect("column-predictions").set_value(models).run().exception
    return page


def prose(page):
    kinds = (page.subheader, page.markdown, page.caption, page.info, page.warning, page.error)
    return " ".join(part.value for kind in kinds for part in kind).replace("\\", "")


@pytest.fixture
def figures(monkeypatch):
    """Each figure that a page shows, with its CSV as a reader gets it."""
    shown = {}

    def keep(name, figure, table):
        shown[name] = figure, open_table(to_csv(table)).frame()

    monkeypatch.setattr(results_views, "show_figure", keep)
    return shown


@pytest.fixture(autouse=True)
def links(monkeypatch):
    """The address of each link to another page, which a page run on its own does not have."""
    found = []
    monkeypatch.setattr("streamlit.page_link", lambda _, **link: found.append(link["query_params"]))
    return found


def f1_of(rows, model, threshold=0.5):
    return f1_score(rows["label"], rows[model] >= threshold, average="macro")


@pytest.mark.parametrize("run", ["babe-paper-protocol", "upload"])
def test_every_figure_shows_the_numbers_of_its_csv(figures, study, run):
    for tab in (SCORES, CURVES):
        show(study if run == "upload" else None, run=run, tab=tab)
    assert len(figures) == 7
    for name, (figure, csv) in figures.items():
        if name.startswith("confusion"):
            (cells,) = figure.data
            drawn = zip(cells.y, cells.x, map(str, cells.z), strict=True)
            assert list(map(list, drawn)) == csv.iloc[:, 1:].to_numpy().tolist()
            continue
        x, y = figure.layout.xaxis.title.text, figure.layout.yaxis.title.text
        if x == "Repeat and fold":
            csv[x] = csv["Repeat"] + "." + csv["Fold"]
        drawn = [
            [line.name, str(across), str(up)]
            for line in figure.data
            for across, up in zip(line.x, line.y, strict=True)
        ]
        assert drawn == csv[["Model", x, y]].to_numpy().tolist()


def test_the_figures_numbers_are_those_of_the_predictions(figures, study):
    for tab in (SCORES, CURVES):
        show(study, tab=tab)
    for line in figures["f1-by-fold"][0].data:
        folds = study.groupby(["repeat", "fold"])
        expected = {f"{r}.{f}": f1_of(rows, line.name) for (r, f), rows in folds}
        assert dict(zip(line.x, line.y, strict=True)) == pytest.approx(expected)
    for line in figures["roc"][0].data:
        area = roc_auc_score(study["label"], study[line.name])
        assert np.trapezoid(line.y, line.x) == pytest.approx(area)
    for line in figures["precision-recall"][0].data:
        area = average_precision_score(study["label"], study[line.name])
        assert np.diff(line.x, prepend=0) @ line.y == pytest.approx(area)
    missed = figures["confusion-2"][1].query("Label == 'biased' and Predicted == 'unbiased'")
    assert int(missed["Sentences"].item()) == (study["label"] & (study[MODELS[1]] < 0.5)).sum()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_compiles_as_latex_and_fits_the_page(study, monkeypatch, tmp_path):
    tables = {}
    monkeypatch.setattr(results_views, "show_table", lambda n, t, **_: tables.update({n: t}))
    show(run="babe-paper-protocol")
    for tab in (SCORES, PAIRS, GROUPS, DEFAULT):
        show(study, tab=tab)
    assert {"f1-reported", "mcnemar", "comparisons", "five-by-two", "by-desk"} <= tables.keys()
    tables["limits"] = pd.DataFrame({"Limit": ["≤ 0.10", "≥ 0.90"], "Score": ["0.2 ✗", "–"]})
    body = "".join(rf"\par\noindent {to_latex(table)}" for table in tables.values())
    start = r"\documentclass{article}\usepackage{booktabs, graphicx}\begin{document}"
    (tmp_path / "all.tex").write_text(start + body + r"\end{document}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout[-1000:]
    assert b"Overfull \\hbox" not in done.stdout
    assert not re.search(r"\de-\d", body) and r"1.18 \times 10^{-12}" in body


def test_the_5x2_test_is_of_the_chosen_pair(study):
    folds = study.groupby(["repeat", "fold"])
    gaps = [f1_of(rows, MODELS[2]) - f1_of(rows, MODELS[1]) for _, rows in folds]
    expected = stats.paired_t_5x2cv(np.reshape(gaps, (5, 2))).statistic
    page = show(study, tab=PAIRS, a="2", b="1")
    assert f"(5x2cv t-test, t = {expected:.2f}" in prose(page)
    assert list(page.dataframe[1].value["Difference"]) == pytest.approx(gaps)


def f1_biased(rows):
    return f"{f1_score(rows['label'], rows['probability'] >= rows['threshold']):.3f}"


def test_the_page_opens_with_answers_from_every_stored_bias_detector():
    text = prose(show())
    for kind, of_run, of_model in (("small", "", "-repro"), ("full", "-full", "-full")):
        for run, way in (("paper-protocol", "scored their way"), ("test", "on unseen sentences")):
            if (file := RESULTS / f"babe-{run}{of_run}" / "predictions.csv").exists():
                rows = pd.read_csv(file).query(f"model == 'bias-detector{of_model}'")
                assert re.search(f"Our {kind} model gets [^O]*{f1_biased(rows)} {way}", text)
    assert "Not here. Trained on four fifths of BABE, our full model is ahead (0.847" in text
    assert "half of BABE, our full model is ahead (0.839 against 0.833), but within chance" in text
    assert "Yes. Trained on four fifths of BABE, our full model is ahead (0.847" in text


@pytest.fixture
def store(tmp_path, monkeypatch):
    """Stores a made-up run where the page looks, from each model's count of errors in 100 rows."""

    def store(name, errors, folds=1):
        at = np.arange(100)
        rows = pd.DataFrame({"text": at.astype(str), "label": at % 2})
        rows["seen"] = np.where(at < 40, "unseen", "training")
        rows = pd.concat(
            prediction_rows(model, rows, (at + (at < wrong)) % 2, 0.5)
            for model, wrong in errors.items()
        )
        models = {model: {"epochs": 3} for model in errors}
        write_run(tmp_path / name, Settings(folds=folds, models=models), rows)
        st.cache_resource.clear()

    monkeypatch.setattr(results, "RESULTS", tmp_path)
    yield store
    st.cache_resource.clear()


def test_without_the_full_runs_the_small_models_answer(store, tmp_path):
    for name in ("babe-5fold", "babe-5x2"):
        shutil.copytree(RESULTS / name, tmp_path / name)
    st.cache_resource.clear()
    text = prose(show())
    assert "Not here. Trained on four fifths of BABE, our small model is ahead (0.854" in text
    assert "is behind (0.844 against 0.851), by more than chance" in text
    assert "Yes. Trained on four fifths of BABE, our small model is ahead (0.854" in text


def test_the_answers_follow_whichever_runs_are_stored_and_name_their_models(store, monkeypatch):
    drawn = []
    monkeypatch.setattr(results, "show_figure", lambda _, figure, __: drawn.append(figure.data[0]))
    store("babe-paper-protocol", {"bias-detector-repro": 10})
    text = prose(show())
    assert "Our small model gets 0.900 scored their way, and 0.750 on unseen sentences." in text
    assert "no run of that recipe is stored" in text and text.count("No stored run compares") == 2

    store("babe-test-full", {"bias-detector-full": 12})
    assert "on. Our full model gets 0.880 on unseen sentences. Our small" in prose(show())
    store("babe-paper-protocol-full", {"bias-detector-full": 4})
    text = prose(page := show(run="babe-test-full"))
    assert "on. Our full model gets 0.960 scored their way, and 0.880 on unseen sentences." in text
    assert "trained as in the paper, for at most 3 epochs" in text and "no run of" not in text
    assert page.selectbox("address-run").value.endswith("test rows (full recipe)")
    assert list(drawn[-1].x) == pytest.approx([0.9257, 0.96, 0.88, 0.9, 0.75])
    assert [name.split()[1] for name in drawn[-1].y[1:]] == ["full", "full", "small", "small"]
    assert min(drawn[-1].error_x.array) > 0

    store("babe-5fold", {"bias-detector-repro": 10, "da-roberta-repro": 30, "tfidf": 12})
    store("babe-5fold-full", {"bias-detector-full": 2, "tfidf": 30})
    store("babe-5x2-full", {"bias-detector-full": 30, "da-roberta-full": 2}, folds=2)  # unfinished
    text = prose(show())
    assert (
        "Yes. Trained on four fifths of BABE, our small model is ahead (0.900 against 0.7" in text
    )
    assert "our full model is ahead (0.980 against 0.700), by more than chance" in text
    assert "Trained on half" not in text


def test_each_models_own_threshold_is_named():
    assert "0.7 for biascore" in prose(show(run="babe-test"))


def test_errors_and_the_confusion_matrix_count_alike(figures, study):
    show(study, tab=CURVES)
    cell = figures["confusion-1"][1].query("Label == 'unbiased' and Predicted == 'biased'")
    assert f" {cell['Sentences'].item()} false positives of" in prose(show(study, tab=ERRORS))


def test_p_values_are_numbers_and_holms_are_offered(study):
    table = show(study, tab=PAIRS).dataframe[0].value
    assert list(table["p (Holm)"]) == pytest.approx(stats.holm(table["p"]))


def test_an_upload_has_no_word_about_our_runs_and_goes_when_it_is_removed(study):
    page = show(study.rename(columns={"third": "bias-detector-repro"}))
    assert "is ahead of" in prose(page)
    assert not any(word in prose(page) for word in ("babe", "paper", "authors", "reproduction"))
    next(button for button in page.button if "Remove" in button.label).click().run()
    assert "mine.csv" not in prose(page)
    assert not page.dataframe


def test_the_page_asks_which_columns_are_models(study):
    rows = study.rename(columns={"label": "expert"})
    page = show(rows.assign(gpt=(100 * study["third"]).round(), prob_0=1 - study["third"]))
    page.selectbox("column-label").select("expert").run()
    assert "Choose the column" in prose(page)
    assert not page.dataframe
    page.multiselect("column-predictions").set_value(["gpt", "old_β"]).run()
    assert "“gpt” as percentages from 0 to 100, “old_β” as probabilities." in prose(page)
    assert list(page.dataframe[0].value["Model"]) == ["gpt", "old_β"]
    assert not page.warning
    page.multiselect("column-predictions").select("prob_0").run()
    assert "“prob_0” is lower for biased sentences" in prose(page)


def test_the_address_keeps_the_place_and_holds_none_of_a_visitors_words(study):
    page = show(study, tab=GROUPS)
    assert list(page.selectbox("address-by").options) == ["desk"]
    page.selectbox("address-a").select("third").run()
    page.select_slider("address-threshold").set_value("0.35").run()
    assert page.query_params == {"run": "upload", "tab": GROUPS, "a": "2", "threshold": "0.35"}
    f1 = [f1_of(rows, "third", 0.35) for _, rows in study.groupby(["repeat", "fold"])]
    assert f"{np.mean(f1):.4f}" in prose(show(study, **page.query_params))


def test_nonsense_in_the_address_gives_the_defaults():
    page = show(run="..", a="x", b="x", threshold="nan", tab="99")
    assert "Stored as babe-5fold." in prose(page)


def test_errors_say_how_many_texts_matched_and_show_those_first(study):
    hashed = study.assign(model="m", probability=study["third"])
    hashed = hashed.assign(sentence=study["text"].map(sentence_id)).drop(columns=["text", *MODELS])
    wrong = study.query("label == 0 and third >= 0.5").groupby("text")["third"].max().idxmin()
    page = show(hashed, {"sentence_texts": {sentence_id(wrong): wrong}}, tab=ERRORS)
    assert "Texts matched 1 of this run's 60 sentences" in prose(page)
    assert page.text[0].value == wrong
    assert "no false positives of m" in prose(show(hashed[hashed["label"] == 1], tab=ERRORS))


def test_open_in_attention_opens_the_compared_model_and_says_whose_weights_it_has(study, links):
    page = show(study.rename(columns={"third": "biascore"}), tab=ERRORS, a="2", b="1")
    behind = {token: sent for sent, token in page.session_state["address_tokens"].items()}
    text, note = behind[links[0].pop("sentence")]
    assert text == page.text[0].value
    assert links[0] == {"a": "biascore", "b": "bias-detector-repro"}
    assert "labelled unbiased. In mine.csv, biascore gave it 1.000" in note
    assert "finished weights of biascore" in note
    assert "no weights for old_β" in note


def test_the_research_pages_import_no_library_that_would_crowd_a_small_server():
    heavy = {"transformers", "sklearn", "scipy.stats", "matplotlib", "captum", "IPython"}
    modules = "biascore.ui.results, biascore.ui.attention, biascore.explain.attribution"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert set(loaded.split()) & {"streamlit", *heavy} == {"streamlit"}
