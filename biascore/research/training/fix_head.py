"""Building a model's glossary, and fitting the head that ranks and vetoes its proposals.

The encoder stays as it is. The head learns what a labeller picked, from the findings' own fixes,
and which of the other proposals are sound too, from judgements of them.
"""

import csv
import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import save
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from biascore.models.findings_model import FindingsModel, token_states
from biascore.models.fix_head import CHOSEN, FIX_HEAD_FILE, SOUND, FixHead, describe, sites_of
from biascore.models.glossary import GLOSSARY_FILE, NO_SWAP, Glossary, Proposal
from biascore.research.data.findings import LABELS, Labelled
from biascore.research.data.sentences import sentence_id
from biascore.research.training.glossary import build_glossary, revised_words
from biascore.research.training.trainer import Trainer
from biascore.storage import atomic
from biascore.text.doc import Doc
from biascore.text.spans import Span
from biascore.text.tokens import tokenize

_FOLDS, _EPOCHS, _BATCH, _LEARNING_RATE = 5, 3, 128, 8e-4
_MARKED = re.compile(r"\[(.*)\|(.*)\]")
_UNKNOWN = -1.0


class Case(NamedTuple):
    text: str
    proposal: Proposal
    chosen: float
    sound: float  # of a proposal that was not chosen, or `_UNKNOWN`


def train_fixes(model: FindingsModel, rows: Sequence[Labelled], folder: Path) -> int:
    """Writes the glossary and the head into the model's folder, and returns the number of cases."""
    glossary, cases = cases_of([row for row in rows if row.split == "train"])
    cases.sort(key=lambda case: case.text)
    head = fit_head(read_cases(model, cases), cases, folder / "unfinished-fixes.pt")
    files = {
        GLOSSARY_FILE: gzip.compress("\n".join(glossary.lines).encode(), mtime=0),
        FIX_HEAD_FILE: save(head.half().state_dict()),
    }
    for name, content in files.items():
        with atomic(folder / name) as scratch:
            scratch.write_bytes(content)
    return len(cases)


def cases_of(rows: Sequence[Labelled]) -> tuple[Glossary, list[Case]]:
    """A label meets the proposals of a glossary that lacks its article, as new text will."""
    folds = {row.text: zlib.crc32((row.article or row.sentence).encode()) % _FOLDS for row in rows}
    labels = [
        (row.text, label)
        for row in rows
        for label in row.findings or ()
        if not Doc(row.text).is_quoted(label.span)
    ]
    judged = _judgements({row.sentence: row.text for row in rows})

    def without(fold: int | None) -> Glossary:
        kept = ((text, label) for text, label in labels if folds[text] != fold)
        return build_glossary(
            ((text[x.start : x.end], NO_SWAP if x.fix is None else x.fix) for text, x in kept),
            (
                (text[span.start : span.end], fix, sound)
                for (text, span, fix), sound in judged.items()
                if folds[text] != fold
            ),
        )

    glossaries = list(map(without, range(_FOLDS)))
    cases: dict[tuple[str, Span, str], Case] = {}
    for text, label in labels:
        wanted = label.fix is not None and revised_words(text, label.span, label.fix)
        for one in glossaries[folds[text]].propose(tokenize(text), label.span):
            sound = judged.get(key := (text, one.span, one.replacement), _UNKNOWN)
            chosen = sound != 0 and revised_words(text, one.span, one.replacement) == wanted
            cases[key] = Case(text, one, chosen, _UNKNOWN if chosen else sound)
    # The rest were judged at false alarms, where a fix is likeliest to change a fact.
    for (text, span, fix), sound in judged.items():
        for one in glossaries[folds[text]].propose(tokenize(text), span):
            if (one.span, one.replacement) == (span, fix):
                cases.setdefault((text, span, fix), Case(text, one, False, sound))
    whole = without(None)
    return whole, [*cases.values(), *_written_cases(whole)]


def _judgements(texts: dict[str, str]) -> dict[tuple[str, Span, str], bool]:
    with (LABELS / "judged-fixes.csv").open(encoding="utf-8", newline="") as file:
        return {
            (texts[sentence], Span(int(start), int(end)), fix): sound == "1"
            for sentence, start, end, fix, sound in csv.reader(file)
            if sentence in texts
        }


def _written_cases(glossary: Glossary) -> Iterator[Case]:
    for line in (LABELS / "fixes.txt").read_text("utf-8").splitlines():
        if not line.startswith("#") and (found := _MARKED.search(line)):
            text, span = _MARKED.sub(r"\1", line), Span(found.start(), found.end(1) - 1)
            sound = [revised_words(text, span, fix) for fix in found[2].split(";")]
            for one in glossary.propose(tokenize(text), span):
                words = revised_words(text, one.span, one.replacement)
                chosen = words == sound[0]
                yield Case(text, one, chosen, _UNKNOWN if chosen else words in sound)


def read_cases(model: FindingsModel, cases: Sequence[Case]) -> tuple[Tensor, Tensor, Tensor]:
    """The head's inputs, before narrowing. The cases of one text must stand together."""
    by_text: dict[str, list[Proposal]] = {}
    for case in cases:
        by_text.setdefault(case.text, []).append(case.proposal)
    texts, sites = list(by_text), []
    for start in tqdm(range(0, len(texts), 500), desc="Reading"):
        part = texts[start : start + 500]
        for text, windows in zip(part, model.windows(part, torch.Tensor.half), strict=True):
            sites.append(sites_of(token_states(model.align(text, windows), windows), by_text[text]))
    return torch.cat(sites), *describe(model.encoder, [case.proposal for case in cases])


def fit_head(inputs: Sequence[Tensor], cases: Sequence[Case], checkpoint: Path) -> FixHead:
    torch.manual_seed(0)
    sites, words, evidence = inputs
    head = FixHead(words.shape[1] // 3)
    wanted = torch.tensor([(case.chosen, case.sound) for case in cases], dtype=torch.float32)
    epochs = [torch.randperm(len(cases)).split(_BATCH) for _ in range(_EPOCHS)]

    def loss(batch: Tensor) -> Tensor:
        logits = head(head.narrow(sites[batch].float()), words[batch], evidence[batch])
        losses = F.binary_cross_entropy_with_logits(logits, wanted[batch], reduction="none")
        judged = wanted[batch, SOUND] != _UNKNOWN
        return (losses[:, CHOSEN] + losses[:, SOUND] * judged).mean()

    Trainer(
        head,
        steps=sum(map(len, epochs)),
        learning_rate=_LEARNING_RATE,
        warm_up=0.05,
        checkpoint=checkpoint,
        job=sentence_id(repr(cases)),
    ).run(epochs, loss, dict)
    checkpoint.unlink()
    return head
