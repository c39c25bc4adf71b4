import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
import torch
import transformers as hf
from safetensors.torch import save_file
from sklearn.metrics import f1_score

import tiny
from biascore.models import hub
from biascore.models.encoder_files import shared_base
from biascore.research.data.sentences import sentence_id
from biascore.research.evaluation import crossval, summaries
from biascore.research.evaluation.runs import read_run
from biascore.research.figures.for_print import f1_by_fold
from biascore.research.figures.tables import to_latex

GUIDE = (Path(__file__).parents[3] / "docs" / "researchers.md").read_text("utf-8")
WORDS = sorted(
    {word for text in tiny.labelled_rows()["text"] for word in text.lower()[:-1].split()}
)
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def save_distilbert(folder):
    vocabulary = hf.AutoTokenizer.from_pretrained(tiny.save_bert_base(folder, WORDS))
    sizes = {"n_layers": 1, "dim": 32, "n_heads": 4, "hidden_dim": 64}
    hf.DistilBertModel(hf.DistilBertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(
        folder
    )
    return folder


def compile_tex(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]


def pdf_text(file):
    from pypdf import PdfReader

    return " ".join(page.extract_text() for page in PdfReader(file).pages)


@needs_tex
def test_the_guides_commands_go_from_a_spreadsheet_to_a_paper(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    # A folder is preferred to the hub id of the same name, so the commands run as they are printed.
    tiny.save_bert_base(Path("google-bert/bert-base-uncased"), WORDS)
    save_distilbert(Path("distilbert/distilbert-base-uncased"))
    sheet = tiny.labelled_rows().rename(columns={"outlet": "desk"}).drop(columns="biased_words")
    sheet.to_excel("labels.xlsx", index=False)
    Path("article.tex").write_text(re.search(r"```latex\n(.*?)```", GUIDE, re.DOTALL)[1])
    commands = [
        shlex.split(c.replace("\\\n", "")) for c in re.findall(r"```sh\n(.*?)```", GUIDE, re.S)
    ]
    assert [command[0] for command in commands] == ["biascore", "biascore", "pdflatex"]
    for program, *arguments in commands:
        if program == "biascore":
            status, output, errors = cli(*arguments)
            assert status == 0, errors
        else:
            compile_tex(program, *arguments)

    run = read_run(Path("study"))
    assert (run.models, run.fits_done) == (["BERT", "DistilBERT", "tfidf"], 15)
    recipe = run.settings.models["DistilBERT"]
    assert (recipe["learning_rate"], recipe["batch_size"], recipe["layers"]) == (2e-5, 16, None)
    assert output.count("Holm's correction for 3 pairs") == 3
    f1 = run.predictions.groupby(["model", "fold"]).apply(
        lambda part: f1_score(part["label"], part["probability"] >= 0.5, average="macro")
    )
    assert f"DistilBERT {f1['DistilBERT'].mean():.4f}" in pdf_text("article.pdf")
    points = pd.read_csv("paper/f1-by-fold.csv")
    drawn = [list(line.get_ydata()) for line in f1_by_fold(points).axes[0].lines]
    assert drawn == [pytest.approx(list(f1[model])) for model in run.models]
    assert set(pd.read_csv("paper/by-desk.csv")["Desk"]) == set(sheet["desk"])
    promised = re.findall(r"`([\w-]+\.(?:tex|csv|pdf))`[,| ]", GUIDE.split("| File in")[1])
    assert len(promised) == 11
    assert set(promised) <= {file.name for file in Path("paper").iterdir()}


@needs_tex
def test_latex_compiles_whatever_the_models_are_called(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    names = ["[new] model", "*star", r"a_b & 50% #1 $x$ {c} ~^\d <e>|", "Ünï – $\\broken{$"]
    rows = pd.DataFrame({"repeat": 1, "fold": [2, 1] * 4, "label": [0, 0, 1, 1] * 2})
    rows = rows.assign(sentence=list("abcdefgh"), probability=0.6, desk=["[x]", "R&D"] * 4)
    Path("run").mkdir()
    Path("run/run.json").write_text('{"format": 1}')
    pd.concat(rows.assign(model=name) for name in names).to_csv("run/predictions.csv", index=False)
    assert cli("results", "run", "--by", "Desk", "--out", ".")[0] == 0
    pairs = summaries.paired(read_run(Path("run")).comparable(), *names[:2])
    Path("mcnemar.tex").write_text(to_latex(summaries.mcnemar_table(pairs, *names[:2])), "utf-8")
    tables = "\n\n".join(rf"\input{{{file}}}" for file in Path().glob("*.tex"))
    assert tables.count("input") == 6
    Path("all.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{tables}\end{{document}}"
    )
    compile_tex("pdflatex", "all.tex")
    assert "[new] model 0.3333" in pdf_text("all.pdf")
    assert "*star 0.3333" in pdf_text("all.pdf")
    assert "It has desk" in cli("results", "run", "--by", "outlet")[2]


@pytest.mark.parametrize("options", [[], ["--layers", 2, "--bfloat16"]])
def test_an_encoder_learns_in_every_fold(tmp_path, cli, options):
    base, rows = tiny.save_bert_base(tmp_path / "my bert", WORDS), tiny.labelled_rows()
    many = pd.concat(
        rows.assign(text=rows["text"] + f" {word}") for word in ("old", "the", "gave", "its")
    )
    many.to_csv(tmp_path / "rows.csv", index=False)
    command = ["cross-validate", "--data", tmp_path / "rows.csv", "--models", base, *options]
    command += ["--folds", 2, "--learning-rate", 5e-3, "--batch-size", 8, "--epochs", 3]
    assert cli(*command, "--out", tmp_path / "run")[0] == 0
    run = read_run(tmp_path / "run")
    assert run.models == [str(base)]
    assert summaries.fold_scores(run.comparable())["AUROC"].min() > 0.9
    assert "differs in" in cli(*command, "--batch-size", 4, "--out", tmp_path / "run")[2]


def test_berts_older_weight_names_give_the_same_output(tmp_path):
    base = tiny.save_bert_base(tmp_path, WORDS)
    reference = hf.BertModel.from_pretrained(base)
    older = {
        "bert."
        + name.replace("Norm.weight", "Norm.gamma").replace(
            "Norm.bias", "Norm.beta"
        ): weight.clone()
        for name, weight in reference.state_dict().items()
    }
    (base / "older").mkdir()
    save_file(older, base / "older" / "model.safetensors")
    for name in ("config.json", "tokenizer.json"):
        shutil.copy(base / name, base / "older")
    encoder = shared_base(str(base / "older"), None, torch.device("cpu"))
    tokens = encoder.tokenizer().encode("The mayor gave its plan.")
    expected = reference(torch.tensor([tokens.ids])).last_hidden_state[0]
    assert torch.allclose(encoder.run(*encoder.embed([tokens]), range(3)), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("kind", "command", "cause"),
    [
        (
            "distilbert",
            "train --recipe bias-detector-repro --base them/model",
            "choose --recipe bias-detector-full",
        ),
        ("distilbert", "cross-validate --base them/model", "name it after --models"),
        ("distilbert", "cross-validate --models tfidf them/model --layers 2", "leave out --layers"),
        ("gpt2", "cross-validate --models tfidf them/model", "not a text encoder"),
        ("bert", "cross-validate --models bias-detector-rerpo", "There is no model"),
        ("bert", "cross-validate --models tfidf=them/model", "needs a name"),
        ("bert", "cross-validate --models a=them/model a=them/other", "Two models are named a"),
        ("bert", "cross-validate --layers 2", "for an encoder of your own"),
    ],
)
def test_a_model_that_cannot_be_trained_is_refused_before_its_weights_are_fetched(
    tmp_path, labelled, cli, monkeypatch, kind, command, cause
):
    config = tmp_path / "config.json"
    config.write_text(json.dumps({"model_type": kind}))
    monkeypatch.setattr(
        hub._Repository,
        "cached",
        lambda _, files: tmp_path if files == [config.name] else pytest.fail(files),
    )
    status, _, errors = cli(*command.split(), "--data", labelled, "--out", tmp_path / "out")
    assert (status, cause in errors) == (2, True), errors
    assert not (tmp_path / "out").exists()


def test_a_classifier_gets_a_warning_and_recipes_keep_their_settings_beside_it(
    tmp_path, labelled, tiny_base, cli
):
    theirs = tiny.save_bert_classifier(tmp_path / "theirs", num_labels=3)
    command = [
        "cross-validate",
        "--data",
        labelled,
        "--folds",
        2,
        "--epochs",
        1,
        "--base",
        tiny_base,
    ]
    command += ["--learning-rate", 1e-5, "--models", "bias-detector-repro"]
    assert "already fine-tuned" in cli(*command, f"theirs={theirs}", "--out", tmp_path / "a")[2]
    assert cli(*command, "--out", tmp_path / "b")[0] == 0
    rates = [
        m["learning_rate"] for n in "ab" for m in read_run(tmp_path / n).settings.models.values()
    ]
    assert rates == [5e-4, 1e-5, 1e-5]


def test_our_own_model_cannot_be_cross_validated_on_rows_that_it_saw(tmp_path, labelled, cli):
    given = ["--data", labelled, "--epochs", 1, "--out"]
    base = ["--recipe", "bias-detector-full", "--base", save_distilbert(tmp_path / "base")]
    assert cli("train", *base, *given, tmp_path / "model")[0] == 0
    errors = cli("cross-validate", "--models", tmp_path / "model", *given, tmp_path / "run")[2]
    assert "has seen these rows" in errors


def test_an_encoder_with_weights_missing_is_not_trained_from_scratch(tmp_path, labelled, cli):
    base = tiny.save_bert_base(tmp_path / "base", WORDS)
    hf.BertConfig.from_pretrained(base, num_hidden_layers=4).save_pretrained(base)
    errors = cli("cross-validate", "--data", labelled, "--models", base, "--out", tmp_path / "a")[2]
    assert "lacks weights that its config.json needs, such as bert.encoder.layer.3" in errors


def test_every_further_column_stays_with_its_sentence(tmp_path, tiny_detector, cli):
    plain = tiny.labelled_rows()[["text", "label"]]
    notes = [f"=note, {number}" for number in range(len(plain))]
    sheet = plain.assign(Note=notes, Model="gpt", fold="x", type="wire", lean=[-1, 0, 1] * 30)
    file, folds = tmp_path / "sheet.csv", ["cross-validate", "--models", "tfidf", "--folds", 2]
    plain.to_csv(file, index=False)
    assert cli(*folds, "--data", file, "--out", tmp_path / "widened")[0] == 0
    sheet.to_csv(file, index=False)
    scoring = ["evaluate", "--models", tiny_detector]
    for out, command in (("widened", folds), ("folds", folds), ("scored", scoring)):
        assert cli(*command, "--data", file, "--out", tmp_path / out)[0] == 0
        run = read_run(tmp_path / out)
        assert run.slices == ["Note", "data_Model", "data_fold", "type", "lean"]
        stored = dict(zip(run.predictions["sentence"], run.predictions["Note"], strict=True))
        assert stored == dict(zip(map(sentence_id, sheet["text"]), notes, strict=True))
    assert list(summaries.group_scores(run.comparable(), "lean")["Lean"]) == ["-1", "0", "1"]
    assert "Macro F1 by data_Model" in cli("results", tmp_path / "scored", "--by", "model")[1]


def test_a_model_cannot_join_a_run_whose_folds_were_dealt_otherwise(
    tmp_path, labelled, cli, monkeypatch
):
    command = ["cross-validate", "--data", labelled, "--models", "tfidf", "--out", tmp_path]
    assert cli(*command)[0] == 0
    deal = crossval.stratified_folds
    monkeypatch.setattr(crossval, "stratified_folds", lambda *a, **k: deal(*a, **k)[::-1])
    assert "differs in: folds" in cli(*command)[2]
