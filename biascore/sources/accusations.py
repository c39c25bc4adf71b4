"""Find those whom a story accuses, and whether it shows that they were heard or asked."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from biascore.report.sources import Source
from biascore.sources import vocabulary as v
from biascore.sources.mentions import find_subject
from biascore.sources.names import Mention, Names
from biascore.sources.passages import Passage
from biascore.sources.speakers import Speaker, Speakers
from biascore.sources.vocabulary import WORDS
from biascore.text.doc import Doc
from biascore.text.spans import Span, index_at
from biascore.text.tokens import tokenize

_CUES = WORDS["accusing"] | WORDS["allegations"] | WORDS["wrongs"]
_AGENTS = WORDS["spokespeople"] | WORDS["offices"] | WORDS["in_charge"]
_WAS_ASKED = re.compile(
    r"\b(?:(?:declin|refus)\w+ (?:\w+ ){0,4}(?:interview|answer|respond|discuss|speak|request)"
    r"|(?:not|\w+n['’]t|never|yet to|failed to) (?:\w+ ){0,3}(?:respond|repl[iy]|answer|reached"
    r"|contacted|available|returned|return (?:\S+ ){0,3}(?:call|message|e-?mail|request))"
    r"|no (?:\w+ )?(?:response|reply|answer)|unanswered|unreturned|unavailable|reached out"
    r"|(?:been|was|were|has) (?:approached|contacted)|(?:efforts|attempts) to (?:reach|contact))",
    re.IGNORECASE,
)


def unanswered(doc: Doc, sources: Sequence[Source]) -> Iterator[tuple[str, list[Span]]]:
    """The name of each who is accused, matters to the story, and neither speaks nor was asked.

    Doubt counts as an answer, since a wrong question costs trust.
    """
    if _CUES.isdisjoint(token.norm for token in doc.tokens):
        return
    speakers = Speakers(doc)
    said = sorted(statement.span for source in sources for statement in source.statements)
    heard = {word for source in sources for word in _answers_for(source)}
    accused: defaultdict[Speaker | None, dict[int, Span]] = defaultdict(dict)
    first_named: dict[Speaker, int] = {}
    answered: set[Speaker] = set()
    for number, (passage, names) in enumerate(speakers.passages()):
        named = [speakers.named(name) for name in names.values()]
        for speaker in named:
            first_named.setdefault(speaker, number)
        is_said = index_at(said, passage.span) is not None
        for name in _targets(passage, names, is_said=is_said):
            accused[speakers.named(name) if name else None][number] = passage.span
        if _is_answer(passage, is_said=is_said):
            answered.update(named)
            subject = find_subject(passage, names)
            if not subject or not (subject.form == "name" or subject.nature == "people"):
                return  # "he", "a spokesman" or "calls" may be anyone's
    unaimed = accused.pop(None, {})  # "he stole" is evidence where only one is accused
    for who, evidence in accused.items():
        evidence |= unaimed if len(accused) == 1 else {}
        if who and who not in answered and heard.isdisjoint(_words_for(who)):
            # One charge recalled deep in a story, or made against a party, is daily business.
            is_lead = who.is_human and min(evidence) < 2
            if is_lead or (len(evidence) > 1 and first_named[who] < 4):
                yield who.name, sorted(evidence.values())


def _targets(passage: Passage, names: Names, *, is_said: bool) -> Iterator[Mention | None]:
    """The name in each accusation, or None for a "he" or a "the company"."""
    is_claim = is_said or any(token.norm.startswith("alleg") for token in passage.tokens)
    for index, token in enumerate(passage.tokens):
        if token.norm not in _CUES or index in names:
            continue
        before = index - 1
        while passage.word(before) in ("a", ",", "allegedly", *WORDS["auxiliaries"]):
            before -= 1
        name = names.get(before)
        if token.norm in WORDS["allegations"]:
            against = passage.run_end(index, lambda i: passage.word(i) != "against")
            name = _name_after(passage, names, against) if against - index < 8 else None
        elif token.norm in WORDS["wrongs"]:
            is_victim = passage.word(index - 1) in ("was", "were", "been")
            if not is_claim or (is_victim and token.norm.endswith(("ed", "en"))):
                continue
            if passage.word(before) in ("he", "she", *WORDS["stand_ins"]):
                yield None
        elif passage.word(index + 1) not in ("of", "by", "for", "over"):
            name = _name_after(passage, names, index)
        if name:
            yield name


def _name_after(passage: Passage, names: Names, index: int) -> Mention | None:
    """The name that follows a word, past any title or description."""
    start = passage.run_end(index + 1, lambda i: i not in names and passage.word(i) not in v.LINKS)
    name = names.get(start) if start - index < 7 else None
    after = passage.word(name.part.stop) if name else ""
    return None if after == "'s" or after in v.NOUNS else name


def _is_answer(passage: Passage, *, is_said: bool) -> bool:
    """An accuser's "he never answered" does not show that the reporter asked."""
    words = {token.norm for token in passage.tokens}
    is_writers = words & WORDS["outcomes"] or _WAS_ASKED.search(passage.doc[passage.span])
    return bool(words & WORDS["answers"] or (is_writers and not is_said))


def _words(name: str) -> list[str]:
    return [token.norm for token in tokenize(name) if token.is_word]


def _words_for(who: Speaker) -> list[str]:
    """A body goes by the start of its words, so that "Chinese officials" answer for China."""
    words = _words(who.name)
    if who.is_human:
        return ["", words[-1], *(who.nouns & _AGENTS)]
    own = [word for word in words if word not in v.IN_BODY_NAMES and word not in v.SMALL_WORDS]
    return ["", *(word[:4] for word in own or words)]


def _answers_for(source: Source) -> list[str]:
    """The words that name whoever a source is or speaks for. An empty word stands for anyone."""
    name = _words(source.name)
    description = _words(source.description) if source.named else name
    is_agent = source.kind == "described" or not _AGENTS.isdisjoint(description)
    words = (name if source.named else []) + (
        description if is_agent and "former" not in description else []
    )
    is_someones = not {"his", "her", "its", *WORDS["stand_ins"]}.isdisjoint(description)
    if is_someones and not WORDS["spokespeople"].isdisjoint(description):
        return [""]
    return words + [word[:4] for word in words]
