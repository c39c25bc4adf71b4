"""Building the tables from labelled sentences, and fitting the ranker of their candidates."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence

import lemminflect
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from spellchecker import SpellChecker

from biascore.fixes import words
from biascore.fixes.building import Example, Written, glossary_table
from biascore.fixes.context import Context
from biascore.fixes.fixes import LONGEST_FINDING, Fixer
from biascore.fixes.glossary import NO_SWAP, Candidate, candidates
from biascore.fixes.ranker import FORMAT, Ranker, features
from biascore.fixes.tables import SortedTable
from biascore.fixes.usage import usage_table
from biascore.fixes.words import tokens_of

FOLDS = 6
_FEWEST_SIGHTINGS = 5
_SMALLEST_WEIGHT = 0.03
_LETTERS = {
    "NN": words.SINGULAR,
    "NNS": words.PLURAL,
    "VB": words.BASE,
    "VBZ": words.PRESENT,
    "VBD": words.PAST,
    "VBN": words.PARTICIPLE,
    "VBG": words.GERUND,
    **dict.fromkeys(("JJ", "JJR", "JJS"), words.ADJECTIVE),
    "RB": words.ADVERB,
}


def train(examples: Iterable[Example], written: Sequence[Written], texts: Iterable[str]) -> Fixer:
    """The ranker sees each example through a glossary that lacks its group, as new text will."""
    examples = [e for e in examples if 0 < len(e.context.words) <= LONGEST_FINDING]
    glossary = glossary_table(examples, written)
    sides = (side.split() for line in glossary.lines for side in line.lower().split("\t")[:2])
    edges = {word for side in sides for word in side[:1] + side[-1:]}
    usage = usage_table(texts, edges)
    rows, chosen = [], []
    for fold in range(FOLDS):
        others = glossary_table((e for e in examples if _fold(e) != fold), written)
        for example in (e for e in examples if _fold(e) == fold):
            for candidate in candidates(others, example.context):
                rows.append(features(candidate, example.reason, usage))
                chosen.append(_is_the_labels(candidate, example))
    return Fixer(glossary, usage, _fit(rows, chosen))


def _fold(example: Example) -> int:
    return zlib.crc32(example.group.encode()) % FOLDS


def _is_the_labels(candidate: Candidate, example: Example) -> bool:
    def revised(context: Context, replacement: str) -> list[str]:
        before, after = ([w.text for w in x if w.text] for x in (context.before, context.after))
        return [*before[::-1], *tokens_of(replacement), *after]

    wanted = example.replacement != NO_SWAP and revised(example.context, example.replacement)
    return revised(candidate.context, candidate.entry.replacement) == wanted


def _fit(rows: list[list[str]], chosen: list[bool]) -> Ranker:
    counts = Counter(feature for row in rows for feature in row)
    columns = DictVectorizer()
    matrix = columns.fit_transform(
        {feature: 1 for feature in row if counts[feature] >= _FEWEST_SIGHTINGS} for row in rows
    )
    model = LogisticRegression(C=0.2, fit_intercept=False, max_iter=500).fit(matrix, chosen)
    weights = zip(columns.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    return Ranker(FORMAT, {name: w for name, w in weights if abs(w) >= _SMALLEST_WEIGHT})


def word_table() -> SortedTable:
    """What each common English word can be."""
    kinds = ((word, _kind(word)) for word in SpellChecker() if word.isalpha())
    return SortedTable.of((word, kind) for word, kind in kinds if kind)


def _kind(word: str) -> str:
    letters = set()
    for part_of_speech, lemmas in lemminflect.getAllLemmas(word).items():
        for lemma in lemmas:
            forms = lemminflect.getAllInflections(lemma, part_of_speech)
            if "VBD" in forms:
                forms.setdefault("VBN", forms["VBD"])
            if word == lemma and forms.get("NNS", (word,))[0] != word:
                del forms["NNS"]  # The library lists a mass noun as a plural of itself.
            letters |= {_LETTERS[tag] for tag in forms.keys() & _LETTERS if word in forms[tag]}
    return "".join(sorted(letters))
