"""Articles marked with who says what, as PolNeAR's are, cut into sentences to train on."""

import re
from collections.abc import Iterator, Set
from pathlib import Path

import msgspec

from biascore.errors import InputError
from biascore.research.data.findings import Labelled
from biascore.research.data.sentences import sentence_id, wording_id
from biascore.tables import open_table, require_column
from biascore.text.doc import Doc
from biascore.text.word_lists import word_lists

_SAME_ARTICLE = 3  # Fewer shared sentences may be a quotation that two outlets printed.
_QUOTATION_MARK = re.compile('["“”]')


class Attribution(msgspec.Struct):
    source: list[tuple[int, int]]
    cue: list[tuple[int, int]]
    content: list[tuple[int, int]]


def read_attributions(source: Path, split: str) -> Iterator[tuple[Doc, list[Attribution]]]:
    table = open_table(source)
    columns = [require_column(table, name) for name in ("split", "text", "attributions")]
    for number, side, text, marked in table.frame()[columns].itertuples():
        try:
            if side == split:
                yield Doc(text), msgspec.json.decode(marked, type=list[Attribution])
        except msgspec.DecodeError as error:
            raise InputError(
                f"{table.name}, row {number}: cannot read the attributions ({error}). Write them "
                'as [{"source": [[0, 3]], "cue": [[4, 8]], "content": [[9, 20]]}].'
            ) from error


def attribution_rows(source: Path, held_out: Set[str]) -> Iterator[Labelled]:
    """The training articles' sentences, with speech marked and beliefs left plain."""
    beliefs = word_lists("labels/beliefs")["words"]

    def is_speech(text: str, attribution: Attribution) -> bool:
        cue = " ".join(text[start:end] for start, end in attribution.cue).lower().split()
        quotes = any(_QUOTATION_MARK.search(text, *span) for span in attribution.content)
        return quotes or beliefs.isdisjoint(cue)

    for doc, attributions in read_attributions(source, "train"):
        if sum(wording_id(doc[span]) in held_out for span in doc.sentences) >= _SAME_ARTICLE:
            continue
        speech = [msgspec.structs.asdict(a) for a in attributions if is_speech(doc.text, a)]
        parts = [(a, b, role) for one in speech for role, spans in one.items() for a, b in spans]
        for start, end in doc.sentences:
            roles = tuple((a - start, b - start, r) for a, b, r in parts if a < end and b > start)
            text = doc.text[start:end]
            yield Labelled(sentence_id(text), "attributions", "train", roles=roles, text=text)
