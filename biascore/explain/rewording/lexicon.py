"""What is known about single words: their forms, their relatives, and what editors did to them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from biascore.explain.rewording.tagging import Token, kind_of

DROP = ""


class EditCounts:
    """How often Wikipedia's editors put each replacement, or `DROP`, in each word's place."""

    def __init__(self, counts: Mapping[str, Mapping[str, int]]) -> None:
        self.counts = counts
        self.chosen: Counter[str] = Counter()
        for replacements in counts.values():
            self.chosen.update(replacements)
        self.commonest = [word for word, _ in self.chosen.most_common(21) if word != DROP]

    @classmethod
    def from_edits(cls, edits: Iterable[tuple[str, str]]) -> "EditCounts":
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for word, replacement in edits:
            counts[word][replacement] += 1
        return cls({word: dict(counts[word].most_common()) for word in sorted(counts)})

    def of(self, word: str) -> Mapping[str, int]:
        return self.counts.get(word, {})

    def times_changed(self, word: str) -> int:
        return sum(self.of(word).values())


@dataclass(frozen=True)
class Relative:
    broader: bool  # a more general word, rather than a synonym
    sense_share: float  # how much of the original word's use is in the shared sense
    own_share: float  # and how much of the relative's


class Dictionary:
    """Entries stay packed in strings until they are asked for, which saves most of the memory.

    forms       word -> "tag=lemma ..."
    relatives   "lemma kind" -> "lemma:broader:sense percent:own percent ..."
    opposites   "lemma kind" -> "lemma ..."
    classifying adjectives that name a field or a kind of person, such as "federal" and "socialist"
    people      nouns for a person
    compounds   two-word terms, such as "hard line"
    """

    def __init__(
        self,
        forms: Mapping[str, str],
        relatives: Mapping[str, str],
        opposites: Mapping[str, str],
        classifying: Iterable[str],
        people: Iterable[str],
        compounds: Iterable[str],
    ) -> None:
        self._forms, self._relatives, self._opposites = forms, relatives, opposites
        self.classifying, self.compounds = frozenset(classifying), frozenset(compounds)
        self.people = frozenset(people)
        self._families: dict[str, list[str]] = defaultdict(list)
        for word in forms:
            for lemma in dict.fromkeys(self.readings(word).values()):
                self._families[lemma].append(word)

    def readings(self, word: str) -> dict[str, str]:
        pairs = (entry.partition("=") for entry in self._forms.get(word, "").split())
        return {tag: lemma for tag, _, lemma in pairs}

    def family(self, lemma: str) -> list[str]:
        return self._families.get(lemma, [])

    def inflect(self, lemma: str, tag: str) -> list[str]:
        return [word for word in self.family(lemma) if self.readings(word).get(tag) == lemma]

    def lemma(self, word: str, kind: str) -> str | None:
        found = (lemma for tag, lemma in self.readings(word).items() if kind_of(tag) == kind)
        return next(found, None)

    def relatives(self, token: Token) -> dict[str, Relative]:
        """In the token's own inflection."""
        found = {}
        for entry in self._relatives.get(f"{token.lemma} {token.kind}", "").split():
            lemma, broader, sense, own = entry.split(":")
            for word in self.inflect(lemma, token.tag):
                found[word] = Relative(broader == "1", int(sense) / 100, int(own) / 100)
        return found

    def opposites(self, token: Token) -> set[str]:
        lemmas = self._opposites.get(f"{token.lemma} {token.kind}", "").split()
        return {word for lemma in lemmas for word in (lemma, *self.family(lemma))}
