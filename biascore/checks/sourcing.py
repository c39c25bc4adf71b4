"""The questions that a standards editor would ask about a story's sources."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from biascore.report.sources import Place, Question, Source, Statement, share, unnamed_share
from biascore.sources import vocabulary as v
from biascore.sources.vocabulary import WORDS
from biascore.text.doc import Doc
from biascore.text.spans import Span

BRIEF_WORDS = 250
NEARLY_ALL = 0.85
# With fewer statements or words than these, a share says little.
_FEWEST_STATEMENTS = 3
_FEWEST_WORDS = 40
# A story rests on its sources only if they have this share of all its words.
_LEAST_UNNAMED, _LEAST_FOR_ONE = 0.2, 1 / 3
_DENSE = 0.4
_FEWEST_SIGNS = 3
_LABELLED = re.compile(r"\W*(?:opinion|op-ed|editorial|commentary|comment|column)\s*[:|\n]", re.I)
_FIRST_PERSON = re.compile(r"(?<![\w.-])(?:I(?=[ '’][a-z])|[Mm]y\b)")
_DELIBERATE = re.compile(r"\b(?:falsely|wrongly|inaccurately|initially|later|first) claim")


def ask_of_sources(doc: Doc, sources: Sequence[Source]) -> tuple[Question, ...]:
    length = sum(token.is_word for token in doc.tokens)
    known = [source for source in sources if source.kind != "unclear"]
    if len(known) <= 1 and length < BRIEF_WORDS:
        return ()
    lopsided = _unnamed(sources, length)
    if not lopsided and not _is_sport_or_arts(doc):
        lopsided = _one_source(sources, length)
    questions = (_uneven_verbs(doc.text, known), lopsided)
    asked = tuple(question for question in questions if question)
    return () if asked and is_column(doc) else asked


def is_column(doc: Doc) -> bool:
    """Whether it is labelled as opinion, or its writer keeps speaking in the first person."""
    own = sum(not doc.is_quoted(Span(*found.span())) for found in _FIRST_PERSON.finditer(doc.text))
    return own >= _FEWEST_SIGNS or bool(_LABELLED.match(doc.text))


def _is_sport_or_arts(doc: Doc) -> bool:
    """One voice is the custom in a match report, a profile or an awards speech."""
    return len(WORDS["sport_and_arts"] & {token.norm for token in doc.tokens}) >= _FEWEST_SIGNS


def _places(statements: Iterable[Statement]) -> tuple[Place, ...]:
    return tuple(Place(*span) for span in sorted(statement.span for statement in statements))


def _is_enough(statements: Sequence[Statement], least_words: float) -> bool:
    words = sum(statement.words for statement in statements)
    return len(statements) >= _FEWEST_STATEMENTS and words >= max(_FEWEST_WORDS, least_words)


def _one_source(sources: Sequence[Source], length: int) -> Question | None:
    """A report and the one person who speaks about it are one voice too."""
    top = next((source for source in sources if not _is_document(source)), None)
    if not top or top.kind == "unclear":
        return None
    papers = [] if share([top], sources) >= NEARLY_ALL else list(filter(_is_document, sources))
    part, said = share([top, *papers], sources), [s for x in (top, *papers) for s in x.statements]
    if part < NEARLY_ALL or not _is_enough(said, _LEAST_FOR_ONE * length):
        return None
    amount = "all" if part == 1 else f"{min(part, 0.99):.0%}"
    message = (
        f"One source has {amount} of the attributed words: {top.name}"
        f"{', with the documents cited' if papers else ''}. Should the story hear from anyone else?"
    )
    return Question("one-source", "one-source", message, _places(top.statements))


def _unnamed(sources: Sequence[Source], length: int) -> Question | None:
    statements = [s for source in sources if source.kind == "unnamed" for s in source.statements]
    part = unnamed_share(sources)
    if part <= 0.5 or not _is_enough(statements, _LEAST_UNNAMED * length):
        return None
    message = (
        f"Unnamed sources have {part:.0%} of the attributed words. "
        "Can any of them be named, or can someone confirm this on the record?"
    )
    return Question("unnamed", "unnamed", message, _places(statements))


def _with_verbs(source: Source, verbs: str) -> list[Statement]:
    return [s for s in source.statements if not s.carried and s.verb in WORDS[verbs]]


def _is_document(source: Source) -> bool:
    """A lawsuit or a disputed report properly "claims" things."""
    return not source.named and not v.DOCUMENTS.isdisjoint(re.findall(r"\w+", source.name.lower()))


def _doubting(text: str, source: Source) -> list[Statement]:
    """A writer who puts "falsely claimed" means the doubt."""
    return [
        statement
        for statement in _with_verbs(source, "doubting")
        if not _DELIBERATE.search(text, statement.start, statement.end)
    ]


def _uneven_verbs(text: str, sources: Sequence[Source]) -> Question | None:
    doubted, trusted = {}, {}
    for source in sources:
        doubting, plain = _doubting(text, source), _with_verbs(source, "plain")
        if len(doubting) > len(plain) and not _is_document(source):
            doubted[source.name] = doubting
        elif plain and not _with_verbs(source, "doubting"):
            trusted[source.name] = plain
    # A body whose spokesperson gets a plain verb is not singled out.
    spoken_for = {word for s in sources if s.name in trusted for word in s.description.split()}
    doubted = {n: found for n, found in doubted.items() if _first_word(n) not in spoken_for}
    counts = [len(found) for found in doubted.values()]
    # A few such verbs in a long story are chance. They must mark one source, or the whole story.
    is_dense = sum(counts) >= _DENSE * sum(source.verbs.total() for source in sources)
    is_habit = max(counts, default=0) > 2 or (is_dense and sum(counts) > 1)
    if not is_habit or sum(map(len, trusted.values())) < 2:
        return None
    doubted, trusted = _foremost(doubted, 3), _foremost(trusted, 2)
    message = (
        f"The verbs are uneven. They cast doubt on {_verbs_of(doubted)}, "
        f"but not on {_verbs_of(trusted)}. Would “said” do for all?"
    )
    evidence = _places(chain(*doubted.values())) + _places(chain(*trusted.values()))
    return Question("verbs", "verbs", message, evidence)


def _first_word(name: str) -> str | None:
    """The body in "Harwick Water" or "Harwick's lawyers", by its first word."""
    word = re.split(r"['’ ]", name)[0]
    return None if word.lower() in WORDS["determiners"] else word


def _foremost(found: dict[str, list[Statement]], most: int) -> dict[str, list[Statement]]:
    return dict(sorted(found.items(), key=lambda item: -len(item[1]))[:most])


def _verbs_of(found: dict[str, list[Statement]]) -> str:
    def listed(statements: list[Statement]) -> str:
        counts = Counter(statement.verb for statement in statements).most_common()
        return ", ".join(f"“{verb}”" + (f" ×{n}" if n > 1 else "") for verb, n in counts)

    return " and ".join(f"{name} ({listed(found[name])})" for name in found)
