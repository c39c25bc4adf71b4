import csv

import pandas as pd
import pytest

from biascore.experiments.datasets import sentence_id
from biascore.experiments.train_rewording import Pair, change_in, stored_top_three, word_edits
from biascore.explain.rewording.ranker import FOLDER, read_model
from biascore.explain.rewording.tagging import Token

WORDNET = {
    "data.adj": "01 00 s 01 absurd 0 001 & 02 a 0000 | x\n"
    "02 00 a 01 new 0 001 ! 03 a 0101 | x\n"
    "03 00 a 01 old 0 001 ! 02 a 0101 | x\n"
    "04 01 a 01 federal 0 000 | x\n",
    "index.adj": "absurd a 1 0 1 0 01\nnew a 1 0 1 0 02\nold a 1 0 1 0 03\nfederal a 1 0 1 0 04\n",
    "data.adv": "  1 Terms of use\n",
    "cntlist.rev": "new%3:00:00:: 1 5\n",
} | dict.fromkeys(("index.adv", "data.noun", "index.noun", "data.verb", "index.verb"), "")


@pytest.fixture
def wordnet(tmp_path):
    for name, content in WORDNET.items():
        (tmp_path / name).write_text(content)
    return tmp_path


def pairs(people):
    edits = {"absurd ": "new ", "reckless ": "", "shameful ": "annual "}
    return [
        (f"the {who} gave its {old}{thing}.", f"the {who} gave its {new}{thing}.")
        for who in people
        for old, new in edits.items()
        for thing in ("plan", "budget", "report")
    ]


def test_the_changed_word_is_found_despite_punctuation():
    change = change_in(Pair("sadly, the pier closed.", "the pier closed."))
    assert (change.word, change.replacement, change.start, change.end) == ("sadly", "", 0, 5)
    assert change_in(Pair("the pier closed.", "the old pier closed.")) is None
    pair = Pair("she claimed the vile tax rose.", "she said the tax rose.")
    assert word_edits(pair) == [("claimed", "said"), ("vile", "")]


def test_it_learns_the_edits_and_keeps_test_pairs_out(cli, tiny_base, wordnet, tmp_path):
    unseen = ("the clerk gave its vile plan.", "the clerk gave its own odd little plan.")
    test = [*pairs(["agency"]), unseen]
    for name, rows in (("train", pairs(["mayor", "board", "union"]) + test), ("test", test)):
        pd.DataFrame(rows, columns=["biased", "neutral"]).to_csv(tmp_path / f"{name}.csv")
    out = tmp_path / "out"
    status, printed, _ = cli(
        "train-rewording", "--data", tmp_path / "train.csv", "--test", tmp_path / "test.csv",
        "--wordnet", wordnet, "--base", tiny_base, "--out", out, "--device", "cpu",
    )  # fmt: skip
    assert status == 0
    assert "test: ranker 90.0%, drop 30.0%, drop and commonest 90.0%" in printed
    with (out / "ranking.csv").open() as file:
        places = {row["sentence"]: row["ranker"] for row in csv.DictReader(file)}
    assert places == {sentence_id(old): "0" if "vile" in old else "1" for old, _ in test}
    model, absurd = read_model(out), Token("absurd", 0, 6, "AJ0", "absurd")
    assert model.counts.of("absurd") == {"new": 9}
    assert model.dictionary.relatives(absurd)["new"].broader
    assert model.dictionary.opposites(absurd) == {"old"}
    assert model.dictionary.classifying == {"federal"}


def test_a_wrong_wordnet_folder_is_named(cli, tmp_path):
    status, _, error = cli("train-rewording", "--data", "x", "--wordnet", tmp_path, "--out", "x")
    assert status == 2
    assert "WordNet" in error


def test_the_shipped_ranker_beats_its_baselines():
    shares = stored_top_three(FOLDER)
    assert shares["ranker"] >= 0.66 > shares["drop_and_commonest"] > shares["drop"]
