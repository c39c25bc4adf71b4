"""Any detector's probabilities for many sentences, with progress."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from tqdm import tqdm

from biascore.experiments.learners import Workbench
from biascore.models.bundled import BundledModel
from biascore.models.reading import Detector
from biascore.models.tokens import Tokens, map_windows

_STEP = 256


def probabilities(
    detector: Detector, texts: Sequence[str], bench: Workbench | None = None
) -> list[float]:
    """With a workbench, float32 adapter models share the output of their frozen layers."""
    score = partial(_whole, detector)
    if bench and isinstance(detector, BundledModel) and detector.is_float32:
        score = partial(_top_layers, detector, bench)
    found: list[float] = []
    with tqdm(total=len(texts), desc=detector.name, unit="sentence") as bar:
        for start in range(0, len(texts), _STEP):
            found += score(texts[start : start + _STEP])
            bar.update(len(found) - start)
    return found


def with_probabilities(
    model: Detector, rows: pd.DataFrame, bench: Workbench | None = None
) -> pd.DataFrame:
    return rows.assign(probability=np.round(probabilities(model, list(rows["text"]), bench), 5))


def _whole(detector: Detector, texts: Sequence[str]) -> list[float]:
    return [reading.probability for reading in detector.read(texts)]


def _top_layers(model: BundledModel, bench: Workbench, texts: Sequence[str]) -> list[float]:
    frozen = bench.features(*model.encoder.source, model.adapter.frozen)
    frozen.prepare([window for text in texts for window in model.tokenizer.windows(text)])

    def run(batch: list[Tokens]) -> list[float]:
        return model.adapter(*frozen(batch)).sentences.sigmoid().tolist()

    return [max(windows) for windows in map_windows(run, model.tokenizer, texts)]
