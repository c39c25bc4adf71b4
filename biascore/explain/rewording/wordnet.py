"""Boiling WordNet 3.0's database files down to the entries of a `Dictionary`. Training only."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biascore.errors import InputError
from biascore.explain.rewording.tagging import ADJECTIVE, ADVERB, NOUN, VERB, kind_of, readings

_FILES = {ADJECTIVE: "adj", ADVERB: "adv", NOUN: "noun", VERB: "verb"}
_SENSE_KINDS = {"1": NOUN, "2": VERB, "3": ADJECTIVE, "4": ADVERB, "5": ADJECTIVE}
_WORD = re.compile(r"[a-z]+(-[a-z]+)*")
_LEAST_OWN_SHARE = 10  # percent
# Animals, body parts, food, plants and substances: a broader word is a different fact.
_CONCRETE_FILES = {5, 8, 13, 20, 27}
_RELATIONAL_FILE, _PERSON_FILE = 1, 18


@dataclass(frozen=True)
class Synset:
    words: list[str]
    pointers: list[tuple[str, str]]  # symbol, offset
    satellite: bool
    topic: int

    def linked(self, symbol: str) -> list[str]:
        return [offset for found, offset in self.pointers if found == symbol]


def check_folder(folder: Path) -> None:
    names = [f"{part}.{name}" for part in ("data", "index") for name in _FILES.values()]
    for name in (*names, "cntlist.rev"):
        if not (folder / name).is_file():
            raise InputError(f"{folder} has no {name}. Name WordNet 3.0's database folder.")


def licence(folder: Path) -> str:
    lines = (folder / "data.adv").read_text("utf-8").splitlines()
    return "".join(line[4:].strip() + "\n" for line in lines if line.startswith("  "))


def dictionary_entries(folder: Path, words: Iterable[str]) -> dict[str, Any]:
    """Relatives are kept only if they have a form among `words`."""
    found = {word: readings(word) for word in sorted(set(words)) if _WORD.fullmatch(word)}
    usable = {(lemma, kind_of(tag)) for tags in found.values() for tag, lemma in tags.items()}
    uses = _sense_uses(folder)
    relatives, opposites = {}, {}
    adjectives, classifying, people, compounds = set(), set(), set(), set()
    for kind, name in _FILES.items():
        synsets = dict(_synsets(folder / f"data.{name}"))
        senses = dict(_sense_shares(folder / f"index.{name}", kind, uses))
        for lemma, shares in senses.items():
            if re.fullmatch("[a-z]+_[a-z]+", lemma) and kind in (NOUN, VERB):
                compounds.add(lemma.replace("_", " "))
            if not _WORD.fullmatch(lemma):
                continue
            related = _relatives(lemma, senses, synsets)
            if kept := [entry for other, entry in related.items() if (other, kind) in usable]:
                relatives[f"{lemma} {kind}"] = " ".join(kept)
            if contrary := _opposites(shares, synsets):
                opposites[f"{lemma} {kind}"] = " ".join(contrary)
            topics = Counter(
                synsets[at].topic for at, share in shares.items() for _ in range(share)
            )
            if kind == ADJECTIVE:
                adjectives.add(lemma)
            if topics[_RELATIONAL_FILE] >= 15 or topics[_PERSON_FILE] >= 50:
                classifying.add(lemma)
            if topics[_PERSON_FILE] >= 50:
                people.add(lemma)
    return {
        "forms": {w: " ".join(map("=".join, tags.items())) for w, tags in found.items() if tags},
        "relatives": relatives,
        "opposites": opposites,
        "classifying": sorted(classifying & adjectives),
        "people": sorted(people),
        "compounds": sorted(c for c in compounds if all(part in found for part in c.split())),
    }


def _rows(file: Path) -> Iterator[list[str]]:
    lines = file.read_text("utf-8").splitlines()
    return (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def _synsets(file: Path) -> Iterator[tuple[str, Synset]]:
    for offset, topic, kind, size, *rest in _rows(file):
        end = 2 * int(size, 16)
        words = [word.partition("(")[0] for word in rest[:end:2]]
        links = rest[end + 1 : end + 1 + 4 * int(rest[end])]
        pointers = list(zip(links[::4], links[1::4], strict=True))
        yield offset, Synset(words, pointers, kind == "s", int(topic))


def _sense_uses(folder: Path) -> Counter[tuple[str, str, int]]:
    uses: Counter[tuple[str, str, int]] = Counter()
    for key, number, count in _rows(folder / "cntlist.rev"):
        lemma, _, code = key.partition("%")
        uses[lemma, _SENSE_KINDS[code[0]], int(number)] += int(count)
    return uses


def _sense_shares(
    file: Path, kind: str, uses: Counter[tuple[str, str, int]]
) -> Iterator[tuple[str, dict[str, int]]]:
    """For each lemma, its senses in WordNet's order, with their percent of its tagged uses."""
    for lemma, _, size, *rest in _rows(file):
        offsets = rest[-int(size) :]
        weights = [uses[lemma, kind, rank] + 1 / rank for rank in range(1, len(offsets) + 1)]
        shares = (round(100 * weight / sum(weights)) for weight in weights)
        yield lemma, dict(zip(offsets, shares, strict=True))


def _relatives(
    lemma: str, senses: dict[str, dict[str, int]], synsets: dict[str, Synset]
) -> dict[str, str]:
    links: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for offset, share in senses[lemma].items():
        synset = synsets[offset]
        if lemma not in synset.words or synset.topic in _CONCRETE_FILES:
            continue
        above = synset.linked("&" if synset.satellite else "@")
        for broader, place in [(0, offset), *((1, parent) for parent in above)]:
            for other in synsets[place].words:
                own = senses.get(other, {}).get(place, 0)
                if other != lemma and own >= _LEAST_OWN_SHARE:
                    links[other].append((broader, share, own))
    best = {other: max(found, key=lambda link: link[1] * link[2]) for other, found in links.items()}
    return {other: ":".join(map(str, (other, *link))) for other, link in best.items()}


def _opposites(senses: Iterable[str], synsets: dict[str, Synset]) -> list[str]:
    words = []
    for offset in senses:
        synset = synsets[offset]
        heads = [synsets[head] for head in synset.linked("&")] if synset.satellite else [synset]
        words += [w for head in heads for at in head.linked("!") for w in synsets[at].words]
    return sorted({word for word in words if _WORD.fullmatch(word)})
