"""Figures as Ghosh, Mosharafa and Groh report them (arXiv 2505.13010). None is ours."""

import pandas as pd

TABLE_1 = pd.DataFrame(
    [
        ("bias-detector", 0.9257, 0.0035),
        ("DA-RoBERTa", 0.8363, 0.0046),
        ("RoBERTa", 0.799, 0.011),
        ("BERT", 0.789, 0.011),
    ],
    columns=["Model", "Reported F1", "Standard error"],
)
TABLE_2 = pd.DataFrame(
    {
        "Fold": ["1", "2", "3", "4", "5"],
        "Chi-squared": [50.52, 40.81, 32.49, 41.42, 51.18],
        "p": [1.18e-12, 1.68e-10, 1.20e-8, 1.23e-10, 8.44e-13],
    }
)
# From the authors' notebook, which drew figure 3.
F1_BY_FOLD = pd.DataFrame(
    {"Model": model, "Repeat": 1, "Fold": fold, "F1 of the biased class": score}
    for model, scores in {
        "bias-detector": [0.9278, 0.9122, 0.9272, 0.9308, 0.9306],
        "DA-RoBERTa": [0.8375, 0.8199, 0.8465, 0.8435, 0.8343],
    }.items()
    for fold, score in enumerate(scores, 1)
)
FIVE_BY_TWO = "t = 29.81, p = 7.54e-6"
PROTOCOL = (
    "The two sides answer different questions. Our cross-validation trains afresh in every fold, "
    "as the paper's text describes. The authors' notebook scores one fixed checkpoint on folds of "
    "all 4,121 sentences, about three quarters of which it was trained on, and gives the biased "
    "class's F1. Its 5x2cv figure is a t-test on five overlapping halves, and its BERT and RoBERTa "
    "rows come from Krieger et al., on BABE's earlier labels. On the 1,000 test sentences, the "
    "authors' reported accuracy, precision and recall work out to a macro F1 of 0.852: that is the "
    "figure to set beside ours."
)
