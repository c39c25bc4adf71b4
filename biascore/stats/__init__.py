"""Metrics and significance tests on plain arrays. Label 1 is biased and 0 is unbiased."""

from biascore.stats.intervals import (
    Interval,
    VerdictIntervals,
    bootstrap_mean,
    bootstrap_totals,
    calibration_interval,
    f1_interval,
    paired_bootstrap,
    ratio_interval,
    share,
    standard_error,
    verdict_intervals,
)
from biascore.stats.metrics import (
    ReliabilityBin,
    Scores,
    calibration_error,
    flagged_at_each_threshold,
    macro_f1,
    reliability,
    scores,
)
from biascore.stats.significance import EXACT_BELOW, McNemar, TTest, holm, mcnemar, paired_t_5x2cv

__all__ = [
    "EXACT_BELOW",
    "Interval",
    "McNemar",
    "ReliabilityBin",
    "Scores",
    "TTest",
    "VerdictIntervals",
    "bootstrap_mean",
    "bootstrap_totals",
    "calibration_error",
    "calibration_interval",
    "f1_interval",
    "flagged_at_each_threshold",
    "holm",
    "macro_f1",
    "mcnemar",
    "paired_bootstrap",
    "paired_t_5x2cv",
    "ratio_interval",
    "reliability",
    "scores",
    "share",
    "standard_error",
    "verdict_intervals",
]
