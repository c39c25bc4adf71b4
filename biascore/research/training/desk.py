"""Teaching a findings model a desk's judgements, while it keeps all else that it knows."""

import random
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from biascore.models.fix_head import FIX_HEAD_FILE
from biascore.models.glossary import GLOSSARY_FILE
from biascore.models.manifest import (
    FindingsRecipe,
    read_manifest,
    read_seen,
    require_no_model,
    write_manifest,
    write_seen,
)
from biascore.models.registry import detector_folder
from biascore.research.data.findings import Labelled, written_examples
from biascore.research.data.sentences import wording_id
from biascore.research.training.findings_folder import fit
from biascore.research.training.provenance import provenance

RECIPE = FindingsRecipe(layers=None, epochs=1, learning_rate=5e-3, dropout=0.0, words_only=True)
_REMINDERS, _DESK_ROWS = 800, 600  # A few judgements are repeated up to the second number.


def teach(
    recipe: FindingsRecipe, rows: Sequence[Labelled], folder: Path, device: torch.device
) -> None:
    """Only the judged words change. Its own readings of other sentences hold their other uses."""
    require_no_model(folder)
    start = detector_folder(recipe.base)
    disputed = {row.text[a:b].lower() for row in rows for a, b in row.dismissed}
    reminders = [
        Labelled(row.sentence, row.source, row.split, text=row.text)
        for row in written_examples()
        if disputed.isdisjoint(row.text[x.start : x.end].lower() for x in row.findings or ())
    ]
    random.Random(recipe.seed).shuffle(reminders)
    mixed = [*reminders[:_REMINDERS], *list(rows) * max(1, _DESK_ROWS // len(rows))]
    fit(recipe, recipe.base, mixed, folder, device)
    for file in filter(Path.exists, (start / FIX_HEAD_FILE, start / GLOSSARY_FILE)):
        shutil.copyfile(file, folder / file.name)
    write_seen(folder, read_seen(start) | {wording_id(row.text): "training" for row in rows})
    old = read_manifest(start)
    assert old.findings
    new = replace(old, findings=replace(old.findings, recipe=recipe), **provenance(device))
    write_manifest(folder, replace(new, data={"desk training": len(rows)}, validation=()))
    shutil.rmtree(folder / "stages")
