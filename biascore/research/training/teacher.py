"""A finished findings model's soft labels, for a student to learn from."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from biascore.models.findings_model import FindingsModel, Window
from biascore.research.data.sentences import sentence_id
from biascore.storage import atomic

_SHARD = 2000  # sentences, which is the most work that a kill can lose


class Taught(NamedTuple):
    starts: np.ndarray  # (tokens,), where each of the teacher's own tokens starts
    outputs: np.ndarray  # (tokens, labels)
    verdict: float
    types: np.ndarray


def soft_labels(teacher: FindingsModel, texts: Sequence[str], folder: Path) -> dict[str, Taught]:
    """By text. Finished shards stay in `folder`, so that a killed run goes on where it was."""
    taught: dict[str, Taught] = {}
    for start in tqdm(range(0, len(texts), _SHARD), desc="Labelling", unit="shard"):
        shard = texts[start : start + _SHARD]
        file = folder / f"{sentence_id(repr((teacher.fingerprint, shard)))}.npz"
        if not file.exists():
            with atomic(file) as scratch, scratch.open("wb") as stream:
                np.savez(stream, *_arrays([windows[0] for windows in teacher.windows(shard)]))
        sizes, starts, outputs, verdicts, types = np.load(file).values()
        by_text = (np.split(array, sizes.cumsum()[:-1]) for array in (starts, outputs))
        taught.update(zip(shard, map(Taught, *by_text, verdicts, types), strict=True))
    return taught


def _arrays(windows: Sequence[Window]) -> list[np.ndarray]:
    starts = [[span.start for span in window.tokens.spans if span] for window in windows]
    outputs = [w.outputs[[span is not None for span in w.tokens.spans]] for w in windows]
    return [
        np.array(list(map(len, starts))),
        np.concatenate(starts).astype(np.int32),
        np.concatenate(outputs).astype(np.float16),
        np.array([window.verdict for window in windows]),
        np.array([window.types for window in windows]),
    ]
