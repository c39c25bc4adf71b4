"""A suspect's race, religion or nationality, where the story does not show why it matters."""

from collections.abc import Iterator

from biascore.checks.charges import LEAD, Charges
from biascore.report.sources import Place, Question
from biascore.sources.vocabulary import PEOPLE
from biascore.text.doc import Doc
from biascore.text.tokens import Token
from biascore.text.word_lists import word_lists

_WORDS = word_lists("checks/identity")
_PEOPLE = PEOPLE | _WORDS["people"]
_REACH = 12  # tokens after a name


def ask_of_identity(doc: Doc, charges: Charges) -> Iterator[Question]:
    suspects = [s for s in charges.suspects if s.first < LEAD and s.is_charged]
    if not suspects or any(token.norm in _WORDS["bearing"] for token in doc.tokens):
        return
    found = list(_describing(doc.tokens_in(doc.headline))) if doc.headline else []
    names = [suspect.who.name for suspect in suspects if suspect.who]
    for passage, _, subject in charges.passages:
        if subject and subject.form == "name" and any(n.endswith(subject.text) for n in names):
            found += _describing(passage.tokens[: subject.part.stop + _REACH])
        elif subject and any(passage.span in suspect.evidence for suspect in suspects):
            found += _describing(passage.tokens[: subject.part.stop + 2])
    told = set(map(_group, set(doc.tokens).difference(found)))
    if found := [t for t in found if _group(t) not in told and not doc.is_quoted(t.span)]:
        message = f"Does “{found[0].text}” bear on the story? If it does, say how. If not, cut it."
        yield Question("identity", "identity", message, tuple(Place(*t.span) for t in found))


def _group(token: Token) -> str:
    return token.norm.removesuffix("-born")


def _describing(tokens: list[Token]) -> Iterator[Token]:
    """So not the "white" of "a white van"."""
    for at, token in enumerate(tokens):
        after = [other.norm for other in tokens[at + 1 : at + 3]]
        is_last = after[:1] in ([","], ["."], ["from"], ["who"])
        if _group(token) in _WORDS["groups"] and (is_last or _PEOPLE.intersection(after)):
            yield token
