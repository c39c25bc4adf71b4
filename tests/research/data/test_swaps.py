import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from biascore.research.data.sentences import Dataset, Example
from biascore.research.data.swaps import swap_group, twins
from biascore.research.training.detector import train_detector
from biascore.research.training.learners import FeatureCache
from biascore.research.training.recipes import RECIPES


@pytest.mark.parametrize("seed", range(10))
def test_a_swap_changes_whole_words_of_one_kind_and_nothing_else(seed):
    text = "Then he told Muslim voters that the woman's Muslim son helped."
    chance = random.Random(seed)
    assert swap_group(text, "party", chance) == text
    swapped = "Then she told Muslim voters that the man's Muslim daughter helped."
    assert swap_group(text, "gender", chance) == swapped
    words = swap_group(text, "religion", chance).split()
    assert words[3] == words[8] != "Muslim"


def test_twins_go_to_the_shortest_texts_of_each_kind():
    texts = ["Later on, he left.", "He left.", "Democrats won.", *["It rained."] * 7]
    assert twins(texts, 0.5, 0).keys() == {1, 2}
    assert twins(texts, 0, 0) == {}


def test_twins_narrow_the_gap_that_a_skewed_table_teaches(tmp_path, tiny_base):
    pairs = [(f"The man gave plan {n}.", f"The woman gave plan {n}.") for n in range(30)]
    rows = tuple(Example(text, label) for pair in pairs for label, text in enumerate(pair))
    recipe = replace(
        RECIPES["bias-detector-repro"], base=str(tiny_base), learning_rate=0.01, calibrate=False
    )

    def gap(share):
        settings = replace(recipe, epochs=6, patience=6, twin_share=share)
        features = FeatureCache(torch.device("cpu"))
        result = train_detector(settings, Dataset("skewed", rows), tmp_path / str(share), features)
        return np.abs(np.diff(result.probabilities(rows).reshape(-1, 2))).mean()

    assert gap(5) < gap(0) / 2
