"""Parts of speech, in the CLAWS5 tags of the British National Corpus."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from HanTa.HanoverTagger import HanoverTagger

from biascore.text.lexemes import find_words

ADJECTIVE, ADVERB, NOUN, VERB = "a", "r", "n", "v"  # WordNet's letters
_KINDS = {"AJ": ADJECTIVE, "AV": ADVERB, "NN": NOUN, "VV": VERB}
_LONGEST_WORD = 24  # The tagger's time grows with the square of a word's length.
_LIKELY_READING = 4.0  # How far, in log probability, a reading may trail the word's commonest.


def kind_of(tag: str) -> str:
    return _KINDS.get(tag[:2], "")


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    tag: str
    lemma: str

    @property
    def kind(self) -> str:
        return kind_of(self.tag)

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_word(self) -> bool:
        return self.text[:1].isalnum()


@cache
def _tagger() -> HanoverTagger:
    # Given a bare name, the tagger would unpickle a file from the working folder.
    return HanoverTagger(str(files("HanTa") / "morphmodel_en.pgz"))


def tag(text: str) -> list[Token]:
    spans = find_words(text, punctuation=True)
    groups = [_as_the_tagger_reads(text[start:end]) for start, end in spans]
    flat = [part for group in groups for part in group]
    tagged = iter(_tagger().tag_sent(flat) if flat else ())
    tokens = []
    for (start, end), group in zip(spans, groups, strict=True):
        (_, lemma, label), *clitic = (next(tagged) for _ in group)
        if clitic and clitic[0][2] == "POS":
            label = "POS"
        tokens.append(Token(text[start:end], start, end, label, lemma.lower()))
    return tokens


def readings(word: str) -> dict[str, str]:
    """Out of context: each likely tag of a lower-case word, with its lemma under that tag."""
    ranked = _tagger().tag_word(word[-_LONGEST_WORD:])
    return {
        label: _tagger().analyze(word[-_LONGEST_WORD:], pos=label)[0].lower()
        for label, score in ranked
        if kind_of(label) and score >= ranked[0][1] - _LIKELY_READING
    }


def _as_the_tagger_reads(token: str) -> list[str]:
    plain = token.replace("’", "'")[-_LONGEST_WORD:]
    if not plain[0].isalnum():
        return [next((mark for mark in plain if mark in ",.;:!?()"), "-")]
    cut = len(plain) - 3 if plain.lower().endswith("n't") else plain.rfind("'")
    is_clitic = plain[cut:].lower() in ("n't", "'s", "'re", "'ve", "'ll", "'d", "'m")
    return [plain[:cut], plain[cut:]] if cut > 0 and is_clitic else [plain]
