"""How the model moves with a desk's dismissals, and with the processor."""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import biascore
from biascore.models.devices import pick_device
from biascore.models.registry import DEFAULT, load_detector
from biascore.research.data.findings import Labelled, read_texts, with_texts
from biascore.research.training.desk import RECIPE, teach
from biascore.research.training.findings_folder import findings_f1
from biascore.text.documents import read_file
from biascore.text.spans import Span

_PROCESSORS = {
    "one thread": {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"},
    "no AVX instructions": {
        "ATEN_CPU_CAPABILITY": "default",
        "MKL_ENABLE_INSTRUCTIONS": "SSE4_2",
        "ONEDNN_MAX_CPU_ISA": "SSE41",
    },
}


def dismissals(articles: Path, pattern: str, /) -> None:
    """What twenty dismissals of the findings that match a pattern do to other sentences."""
    rows, before = with_texts(read_texts(articles)), biascore.load().detector
    random.Random(0).shuffle(rows)

    def of_kind(model: Any, part: list[Labelled]) -> list[tuple[Labelled, Span]]:
        part = [row for row in part if re.search(pattern, row.text, re.IGNORECASE)][:200]
        return [
            (row, phrase.span)
            for row, reading in zip(part, model.read([row.text for row in part]), strict=True)
            for phrase in reading.phrases
            if phrase.score >= model.finding_threshold
            and re.fullmatch(pattern, row.text[slice(*phrase.span)], re.IGNORECASE)
        ]

    news = [row for row in rows if row.source == "news" and row.split == "train"]
    taught = of_kind(before, news)[:20]
    dismissed = [Labelled("", "desk", "train", text=r.text, dismissed=(at,)) for r, at in taught]
    others = [row for row in news if row.article not in {row.article for row, _ in taught}]
    # The labels call the dismissed kind a finding, so its sentences would count the aim as a cost.
    validation = [
        r for r in rows if r.split == "validation" and not re.search(pattern, r.text, re.I)
    ]
    with tempfile.TemporaryDirectory() as folder:
        teach(replace(RECIPE, base=DEFAULT), dismissed, Path(folder), pick_device())
        for name, model in {"Before": before, "After": load_detector(folder)}.items():
            readings = model.read([row.text for row in validation])
            f1 = findings_f1(validation, readings, model.finding_threshold or 0)
            print(f"{name}: {len(of_kind(model, others))} of that kind, and an F1 of {f1:.3f}")


def steadiness(article: Path, /) -> None:
    """How far a probability moves with the batch, the threads and the processor."""
    analyzer = biascore.load(device="cpu")
    sentences = analyzer.analyze(read_file(article)).sentences
    others = {"a sentence at a time": [analyzer.score([s.text])[0] for s in sentences]}
    for name, settings in _PROCESSORS.items():
        command = [sys.executable, "-m", "biascore", "analyze", "--format=json", "--device=cpu"]
        output = subprocess.check_output([*command, article], env=os.environ | settings)
        others[name] = [sentence["probability"] for sentence in json.loads(output)["sentences"]]
    for name, scores in others.items():
        gap = np.abs(np.subtract(scores, [s.probability for s in sentences])).max()
        print(f"With {name}, a probability moves by at most {gap:.7f}")
