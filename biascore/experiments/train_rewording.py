"""Learning from the Wiki Neutrality Corpus which edit an editor makes, and measuring that."""

import csv
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from biascore.errors import InputError
from biascore.experiments.datasets import require_column, sentence_id, wording_id
from biascore.experiments.provenance import provenance
from biascore.explain.rewording import wordnet
from biascore.explain.rewording.candidates import Choice, gather
from biascore.explain.rewording.lexicon import DROP, Dictionary, EditCounts
from biascore.explain.rewording.masked import CONTEXT_TOKENS, Gap, MaskedWords
from biascore.explain.rewording.ranker import FORMAT, Ranker, read_model, write_model
from biascore.explain.rewording.tagging import tag
from biascore.models.encoder import shared_encoder
from biascore.storage import atomic, write_json
from biascore.text.lexemes import find_words
from biascore.text.tables import open_table

SYSTEMS = ("ranker", "drop", "drop_and_commonest")
_FOLDS = 10
_CHUNK = 250
_LONGEST_REPLACEMENT = 3  # words
_UNITS, _STEPS, _LEARNING_RATE, _PENALTY = 16, 300, 0.02, 2e-3


@dataclass(frozen=True)
class Pair:
    biased: str
    neutral: str


@dataclass(frozen=True)
class Change:
    """The one stretch of words in which a pair differs. Punctuation and case do not count."""

    text: str
    start: int
    end: int
    word: str
    replacement: str


@dataclass(frozen=True)
class Settings:
    base: str
    revision: str | None
    rows: int  # one-word edits on which the ranker is fitted and validated
    seed: int
    device: torch.device
    cache: Path | None = None


def read_pairs(file: Path) -> list[Pair]:
    table = open_table(file)
    columns = [require_column(table, "biased"), require_column(table, "neutral")]
    return [Pair(*texts) for texts in table.frame()[columns].to_numpy().tolist()]


def _words(text: str) -> list[str]:
    return [text[start:end].lower() for start, end in find_words(text)]


def change_in(pair: Pair) -> Change | None:
    old, new, spans = _words(pair.biased), _words(pair.neutral), find_words(pair.biased)
    first, last = 0, len(old)
    while first < len(old) and new and old[first] == new[0]:
        first, new = first + 1, new[1:]
    while last > first and new and old[last - 1] == new[-1]:
        last, new = last - 1, new[:-1]
    if first == last:
        return None
    start, end = spans[first].start, spans[last - 1].end
    return Change(pair.biased, start, end, " ".join(old[first:last]), " ".join(new))


def word_edits(pair: Pair) -> list[tuple[str, str]]:
    """Each word that was dropped or replaced by itself, wherever else the pair differs."""
    old, new = _words(pair.biased), _words(pair.neutral)
    return [
        (old[i], " ".join(new[j:j_end]))
        for action, i, i_end, j, j_end in SequenceMatcher(None, old, new, False).get_opcodes()
        if action != "equal" and i_end - i == 1 and j_end - j <= _LONGEST_REPLACEMENT
    ]


def train_rewording(
    pairs: Sequence[Pair],
    wordnet_folder: Path,
    out: Path,
    settings: Settings,
    *,
    held_out: Sequence[Pair] = (),
) -> dict[str, float]:
    """Write the model, and give the top-3 shares on a fifth of the rows that it did not fit."""
    tested = {wording_id(text) for pair in held_out for text in (pair.biased, pair.neutral)}
    pairs = [p for p in pairs if tested.isdisjoint(map(wording_id, (p.biased, p.neutral)))]
    random.Random(settings.seed).shuffle(pairs)
    changes = ((row, change_in(pair)) for row, pair in enumerate(pairs))
    chosen = [(row, c) for row, c in changes if c and " " not in c.word][: settings.rows]
    if len(chosen) < _FOLDS:
        raise InputError(f"Only {len(chosen)} pairs differ in one word. Give {_FOLDS} or more.")
    edits = [word_edits(pair) for pair in pairs]
    counts = EditCounts.from_edits(edit for found in edits for edit in found)
    masked = MaskedWords(shared_encoder(settings.base, settings.revision, settings.device))
    entries = wordnet.dictionary_entries(
        wordnet_folder, [*masked.words, *counts.counts, *counts.chosen]
    )
    dictionary = Dictionary(**entries)

    # A row's evidence must not count its own edit, so each fold uses the counts of the others.
    fitted: list[tuple[Choice, Change]] = []
    validation: list[tuple[Choice, Change, EditCounts]] = []
    for fold in tqdm(range(_FOLDS), "Reading the pairs", disable=None):
        part = dict(chosen[fold::_FOLDS])
        others = EditCounts.from_edits(
            edit for row, found in enumerate(edits) if row not in part for edit in found
        )
        choices = _choices(list(part.values()), masked, others, dictionary, settings)
        for choice, change in zip(choices, part.values(), strict=True):
            if fold < _FOLDS // 5:
                validation.append((choice, change, others))
            else:
                fitted.append((choice, change))
    ranker = fit_ranker(fitted, settings.seed)
    shares = top_three([_places(ranker, *row) for row in validation])

    source: dict[str, Any] = {"base": settings.base, "revision": settings.revision}
    (out / "ranking.csv").unlink(missing_ok=True)  # It measured the model that this replaces.
    write_model(out, counts=counts, dictionary=entries, ranker=ranker, **source)
    with atomic(out / "WORDNET-LICENSE") as scratch:
        scratch.write_text(wordnet.licence(wordnet_folder), "utf-8")
    sizes = {"pairs": len(pairs), "fitted_rows": len(fitted), "validation_rows": len(validation)}
    run = {"format": FORMAT, **source, "seed": settings.seed, **sizes, "validation_top_3": shares}
    write_json(out / "run.json", run | provenance(settings.device))
    return shares


def fit_ranker(rows: Sequence[tuple[Choice, Change]], seed: int) -> Ranker:
    texts = [[candidate.text for candidate in choice.candidates] for choice, _ in rows]
    usable = [
        (torch.from_numpy(choice.features), offered.index(change.replacement))
        for (choice, change), offered in zip(rows, texts, strict=True)
        if change.replacement in offered
    ]
    if not usable:
        raise InputError("No pair's edit is among the candidates. Give more pairs.")
    sizes, answers = [len(f) for f, _ in usable], torch.tensor([answer for _, answer in usable])
    features = torch.cat([f for f, _ in usable])
    centre, spread = features.mean(0), features.std(0).clamp(min=0.2)
    features = (features - centre) / spread
    places = pad_sequence(list(torch.arange(len(features)).split(sizes)), True, -1)
    generator = torch.Generator().manual_seed(seed)
    hidden, bias, output = weights = [
        (0.1 * torch.randn(shape, generator=generator)).requires_grad_()
        for shape in ((features.shape[1], _UNITS), (_UNITS,), (_UNITS,))
    ]
    optimizer = torch.optim.Adam(weights, _LEARNING_RATE)
    for _ in range(_STEPS):
        scores = torch.addmm(bias, features, hidden).tanh() @ output
        scores = scores[places].masked_fill(places < 0, -torch.inf)
        penalty = hidden.square().sum() + output.square().sum()
        optimizer.zero_grad()
        (torch.nn.functional.cross_entropy(scores, answers) + _PENALTY * penalty).backward()
        optimizer.step()
    folded = (hidden / spread[:, None], bias - (centre / spread) @ hidden, output)
    return Ranker(*(part.detach().numpy() for part in folded))


def measure_ranking(pairs: Sequence[Pair], folder: Path, settings: Settings) -> dict[str, float]:
    """Store, for every pair, where each system puts the editor's edit: 0 if it lacks it."""
    model = read_model(folder)
    masked = MaskedWords(shared_encoder(model.base, model.revision, settings.device))
    changes = [change_in(pair) for pair in pairs]
    found = [change for change in changes if change]
    choices = _choices(found, masked, model.counts, model.dictionary, settings)
    with atomic(folder / "ranking.csv") as scratch, scratch.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["sentence", "edit", *SYSTEMS])
        for pair, change in zip(pairs, changes, strict=True):
            if change is None:  # No word was taken out: a miss for every system.
                writer.writerow([sentence_id(pair.biased), "other", *[0] * len(SYSTEMS)])
                continue
            places = _places(model.ranker, next(choices), change, model.counts)
            edit = "replace" if change.replacement else "drop"
            writer.writerow([sentence_id(pair.biased), edit, *places])
    return stored_top_three(folder)


def stored_top_three(folder: Path) -> dict[str, float]:
    with (folder / "ranking.csv").open(newline="") as file:
        return top_three([[int(row[name]) for name in SYSTEMS] for row in csv.DictReader(file)])


def top_three(places: Sequence[Sequence[int]]) -> dict[str, float]:
    return {
        name: sum(1 <= row[column] <= 3 for row in places) / len(places)
        for column, name in enumerate(SYSTEMS)
    }


def _places(ranker: Ranker, choice: Choice, change: Change, counts: EditCounts) -> list[int]:
    commonest = [text for text in counts.of(change.word) if text != DROP][:2]
    orders = ([c.text for c, _ in ranker.rank(choice)], [DROP], [DROP, *commonest])
    edit = change.replacement
    return [order.index(edit) + 1 if edit in order else 0 for order in orders]


def _choices(
    changes: Sequence[Change],
    masked: MaskedWords,
    counts: EditCounts,
    dictionary: Dictionary,
    settings: Settings,
) -> Iterator[Choice]:
    for first in range(0, len(changes), _CHUNK):
        part = changes[first : first + _CHUNK]
        gaps = [Gap.at(change.text, change.start, change.end) for change in part]
        guesses = masked.guess(gaps, _states(gaps, masked, settings))
        for change, guess in zip(part, guesses, strict=True):
            tokens = tag(change.text)
            index = next(i for i, token in enumerate(tokens) if token.end == change.end)
            yield gather(
                tokens, index, change.word, guess,
                vocabulary=masked, counts=counts, dictionary=dictionary,
            )  # fmt: skip


def _states(gaps: Sequence[Gap], masked: MaskedWords, settings: Settings) -> Tensor:
    if settings.cache is None:
        return masked.states(gaps)
    key = sentence_id(repr((settings.base, settings.revision, CONTEXT_TOKENS, gaps)))
    file = settings.cache / f"gaps-{key}.safetensors"
    if not file.is_file():
        with atomic(file) as scratch:
            save_file({"states": masked.states(gaps).cpu()}, scratch)
    return load_file(file)["states"]
