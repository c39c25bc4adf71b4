import json
import shutil
from dataclasses import replace

import pytest

from biascore.models import sensitivity
from biascore.report import Models
from biascore.review import Review
from biascore.storage.paths import MODELS
from tiny import scripted_analyzer


@pytest.fixture
def strict(tmp_path, monkeypatch):
    file = shutil.copy(MODELS / "biascore" / "biascore.json", tmp_path / "biascore.json")
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"threshold": 0.9}))
    monkeypatch.setenv("BIASCORE_DETECTORS", f"strict={tmp_path}")
    return "strict"


def test_levels_lie_around_each_detectors_default(strict):
    assert list(sensitivity.levels("bias-detector").values()) == [0.9, 0.7, 0.5, 0.3, 0.15]
    assert list(sensitivity.levels(strict).values()) == [0.99, 0.95, 0.9, 0.79, 0.61]
    assert sensitivity.levels("named by an upload")["Standard"] == 0.5


@pytest.mark.parametrize(("before", "after"), [(0.9, 0.5), (0.95, 0.7), (0.42, 0.42)])
def test_another_detector_keeps_the_level_or_a_threshold_of_ones_own(strict, before, after):
    assert sensitivity.carry_over(before, strict, 0.5) == after


def test_an_unnamed_model_gives_and_takes_only_the_levels_that_are_known():
    folder = scripted_analyzer()
    named = Models("biascore", "scripted")
    review = Review.of(replace(folder.analyze("It is absurd."), model=named, threshold=0.7))
    folder.detector.threshold = 0.6
    assert review.rescored(folder).report.threshold == 0.6
    assert sensitivity.carry_over(0.5, "./a-folder", 0.8) == 0.8
    assert sensitivity.carry_over(0.7, "./a-folder", 0.8) == 0.7
