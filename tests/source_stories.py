"""Invented stories for testing who speaks."""

import re

from biascore.checks.questions import with_questions
from biascore.models.reading import Role
from biascore.report import Models, Report, Sentence
from biascore.sources.finder import find_sources
from biascore.text.doc import Doc
from biascore.text.spans import Span

NO_REPLY = """Four members question club's accounts

Four members of the Harwick Rowing Club say that its treasurer, Dale Pruitt, took money meant for \
new boats.

"He stole from every one of us," said Nora Quill, who joined in 2019. "The boats never came."

Tomas Reyl, a former coach, said Pruitt forged his signature on two cheques.

"I never signed those, and the bank has the copies," Reyl said.

Ines Barro said she had paid her fees in cash and had no receipt. Pruitt has kept the books since \
2016.

A fourth member, Owen Tarn, accused Pruitt of hiding the statements from the committee."""

UNEVEN = """Council and union disagree on bus plan

Mayor Ana Velde said on Monday that the new timetable would serve more riders.

Union leader Piet Oske claimed the plan would cost forty jobs.

"We counted every stop twice," Velde said. The mayor said no driver would be laid off.

Oske insisted that the count was made in a holiday week. He admitted that the union had not made \
its own.

The council votes on Thursday."""

BRIEF = """The Elm Street bridge will close for repairs on Monday, city engineer Rosa Lind said.

"The deck needs new joints, and we cannot do that under traffic," Lind said. She said the work \
would take three weeks and cost less than the city had set aside.

Buses will use the Mill Road bridge, she added, and people on foot can still cross."""


_CUE = re.compile(
    r"\b(?:according to|said|says?|told|added|claim(?:s|ed)|insisted|admitted|accused|wrote)\b"
)


def plain_roles(sentence):
    """A stand-in for the model, for sentences with one cue and a source beside it."""
    cue = _CUE.search(sentence, sentence.rfind('"') + 1) or _CUE.search(sentence)
    if not cue:
        return ()
    tag = re.search(r'(?:[,?]["”]|, (?=[a-z][\w ]*$))\s*[^"”]*$', sentence[: cue.start()])
    start = tag.start() + 2 if tag else 0
    source, content = Span(start, cue.start()), Span(cue.end(), len(sentence))
    if cue[0] == "according to" or not sentence[slice(*source)].strip():
        source, content = content, Span(0, cue.start())
    elif tag:
        content = Span(0, start)
    roles = {source: "source", Span(*cue.span()): "cue", content: "content"}
    return tuple(Role(span, kind, 1.0) for span, kind in sorted(roles.items()) if span[0] < span[1])


def sourcing(text):
    doc = Doc(text)
    roles = [
        role._replace(span=role.span.shifted(sentence.start))
        for sentence in doc.sentences
        for role in plain_roles(doc[sentence])
    ]
    sources = find_sources(doc, roles)
    sentences = tuple(Sentence(doc[span], *span, 0.0, False) for span in doc.sentences)
    return with_questions(Report(text, sentences, 0.5, Models("", ""), sources=sources))
