"""The frozen result of analysing one text, and its JSON form."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from biascore.bias_types import NO_CLEAR_TYPE
from biascore.errors import InputError
from biascore.text.spans import Span

FORMAT = 1
Voice = Literal["writer", "quoted"]


@dataclass(frozen=True)
class BiasType:
    name: str
    probability: float


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    score: float
    quoted: bool = False


@dataclass(frozen=True)
class Sentence:
    """`possible_words` and `possible_types` are what it would show if it were flagged."""

    text: str
    start: int
    end: int
    probability: float
    biased: bool
    mostly_quoted: bool = False
    possible_words: tuple[Word, ...] = ()
    possible_types: tuple[BiasType, ...] = ()

    @property
    def words(self) -> tuple[Word, ...]:
        return self.possible_words if self.biased else ()

    @property
    def types(self) -> tuple[BiasType, ...]:
        return self.possible_types if self.biased else ()

    @property
    def voice(self) -> Voice:
        quoted = all(word.quoted for word in self.words) if self.words else self.mostly_quoted
        return "quoted" if quoted else "writer"

    @property
    def main_type(self) -> str:
        return self.types[0].name if self.types else NO_CLEAR_TYPE

    def to_dict(self) -> dict[str, Any]:
        evidence = {
            "types": [asdict(kind) for kind in self.possible_types],
            "words": [asdict(word) for word in self.possible_words],
        }
        shown = evidence if self.biased else {"types": [], "words": [], "if_flagged": evidence}
        plain = ("text", "start", "end", "probability", "biased", "voice", "mostly_quoted")
        return {name: getattr(self, name) for name in plain} | shown


@dataclass(frozen=True)
class Summary:
    sentences: int
    biased: int
    writer: int  # flags in the writer's own voice
    quoted: int
    types: dict[str, int]  # flags by their likeliest type, commonest first


@dataclass(frozen=True)
class Report:
    text: str
    sentences: tuple[Sentence, ...]
    threshold: float
    detector: str
    type_model: str
    quotations: tuple[Span, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def flagged(self) -> tuple[Sentence, ...]:
        return tuple(sentence for sentence in self.sentences if sentence.biased)

    @property
    def summary(self) -> Summary:
        flagged = self.flagged
        quoted = sum(sentence.voice == "quoted" for sentence in flagged)
        types = dict(Counter(sentence.main_type for sentence in flagged).most_common())
        return Summary(len(self.sentences), len(flagged), len(flagged) - quoted, quoted, types)

    def at_threshold(self, threshold: float) -> "Report":
        """The same scores under another cut. No model runs."""
        if not 0 <= threshold <= 1:
            raise InputError(f"The threshold is {threshold}. Give one between 0 and 1.")
        sentences = (replace(s, biased=s.probability >= threshold) for s in self.sentences)
        return replace(self, sentences=tuple(sentences), threshold=threshold)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "model": {"detector": self.detector, "types": self.type_model},
            "threshold": self.threshold,
            "summary": asdict(self.summary),
            "warnings": list(self.warnings),
            "sentences": [sentence.to_dict() for sentence in self.sentences],
            "quotations": [span._asdict() for span in self.quotations],
            "text": self.text,
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Report":
        try:
            text = stored["text"]
            report = cls(
                text,
                tuple(_sentence(entry) for entry in stored["sentences"]),
                float(stored["threshold"]),
                str(stored["model"]["detector"]),
                str(stored["model"]["types"]),
                tuple(Span(int(at["start"]), int(at["end"])) for at in stored["quotations"]),
                tuple(map(str, stored["warnings"])),
            )
            words = [word for sentence in report.sentences for word in sentence.possible_words]
            parts: list[Sentence | Word] = [*report.sentences, *words]
            aligned = all(text[part.start : part.end] == part.text for part in parts)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(
                f"This is not a whole biascore report (at {error}). Export it again."
            ) from error
        if not aligned or not isinstance(text, str):
            raise InputError("The report's sentences do not match its text. Export it again.")
        return report.at_threshold(report.threshold)


def _sentence(entry: Mapping[str, Any]) -> Sentence:
    evidence = entry.get("if_flagged", entry)
    return Sentence(
        entry["text"],
        entry["start"],
        entry["end"],
        float(entry["probability"]),
        bool(entry["biased"]),
        bool(entry["mostly_quoted"]),
        tuple(Word(**word) for word in evidence["words"]),
        tuple(BiasType(str(k["name"]), float(k["probability"])) for k in evidence["types"]),
    )
