"""Pair each cue that the model marks with its source, and keep those that report speech."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import compress, groupby, islice
from typing import NamedTuple

from biascore.models.reading import Role
from biascore.sources import vocabulary as v
from biascore.sources.names import Mention, Names
from biascore.sources.passages import REACH, Passage
from biascore.sources.vocabulary import WORDS
from biascore.text.spans import Span, overlap

_RELATIVES = ("who", "whose", "which", "that")
_EMPTY = v.SMALL_WORDS - v.PRONOUNS
_IN_PHRASE = v.NOUNS | WORDS["qualifiers"] | {"'s"}


class Attribution(NamedTuple):
    verb: str
    cue: range
    source: range | None

    @property
    def part(self) -> range:
        source = self.source or self.cue
        return range(min(self.cue.start, source.start), max(self.cue.stop, source.stop))


def token_roles(passage: Passage, roles: Sequence[Role], spans: Sequence[Span]) -> list[str]:
    """A role for each token. Whoever is cited inside a quotation is part of what was said."""
    kinds = passage.labels((role[:2] for role in roles[overlap(spans, passage.span)]), "")
    pairs = zip(kinds, passage.is_spoken, strict=True)
    return ["content" if kind and is_spoken else kind for kind, is_spoken in pairs]


def find_attributions(
    passage: Passage, names: Names, kinds: list[str], subject: Mention | None
) -> Iterator[Attribution]:
    if signature := passage.signature:
        yield Attribution("", range(signature.start - 1, signature.start), signature)
        return
    sources = _sources(passage, names, kinds)
    cues = {cue: _verb(passage, cue) for cue in _runs(kinds, "cue")}
    if WORDS["relaying"].intersection(cues.values()):
        yield from islice(_relayed(passage, names, kinds), 1)
    has_content = "content" in kinds
    is_marked = "content" in compress(kinds, passage.is_spoken)
    is_quoting = is_marked or any(map(passage.is_whole, passage.spoken))
    for cue, verb in cues.items():
        source = _source_of(passage, cue, sources) or _beside(passage, names, cue, subject)
        is_reported = has_content and (verb in v.SPEECH or passage.word(cue.stop) == "that")
        is_speech = source and (verb in WORDS["saying"] or is_reported or is_quoting)
        if (is_speech or (is_quoting and verb in v.SAID)) and not _is_unsaid(passage, cue, verb):
            yield Attribution("according to" if verb == "according" else verb, cue, source)


def _relayed(passage: Passage, names: Names, kinds: list[str]) -> Iterator[Attribution]:
    """The model marks one layer, and misses "Velde said" in "Velde said no, the Post reported"."""
    for index, name in names.items():
        verb = passage.word(index + 1)
        if verb in v.SAID and kinds[index + 1] == "content" and not passage.is_quoted[index]:
            source = _widened(passage, names, None, name.part)
            yield Attribution(verb, range(index + 1, index + 2), source)


def _runs(kinds: list[str], wanted: str) -> Iterator[range]:
    for kind, group in groupby(range(len(kinds)), kinds.__getitem__):
        if kind == wanted and (run := list(group)):
            yield range(run[0], run[-1] + 1)


def _sources(passage: Passage, names: Names, kinds: list[str]) -> list[range]:
    """The model is surest of where a source starts, and often leaves gaps in a long one."""
    sources: list[range] = []
    for run in _runs(kinds, "source"):
        if sources and _goes_on(passage, kinds, sources[-1], run):
            sources[-1] = range(sources[-1].start, run.stop)
        elif any(map(passage.is_word, run)) and not passage.is_dateline(run.start):
            sources.append(run)
    widened = (_widened(passage, names, kinds, source) for source in sources)
    return [
        source
        for source in widened
        if any(i in names or (passage.is_word(i) and passage.word(i) not in _EMPTY) for i in source)
    ]


def _goes_on(passage: Passage, kinds: list[str], source: range, run: range) -> bool:
    gap, first = range(source.stop, run.start), passage.word(run.start)
    if len(gap) > 2 * REACH or any(passage.is_spoken[i] for i in gap):
        return False
    if first in _RELATIVES or not passage.is_word(run.start):
        return not any(kinds[i] == "cue" for i in gap)
    words = {passage.word(index) for index in range(source.start, gap.start + 1)[:REACH]}
    cues = [i for i in (source.start - 2, source.start - 1, *gap) if i >= 0 and kinds[i] == "cue"]
    is_inside = passage.word(run[-1]) == "," or not cues  # "Velde, a host thought to be fair,"
    is_done = not is_inside or any(passage.word(index) in v.VERBS for index in cues)
    is_new = len(gap) > 1 and passage.word(gap[-1]) in WORDS["new_clause"] and "who" not in words
    is_open = "," in words or bool(words & _EMPTY) or len(gap) < 2
    return is_open and not (is_new or is_done or first in v.PRONOUNS)


def _widened(passage: Passage, names: Names, kinds: list[str] | None, run: range) -> range:
    """The whole phrase, since "Velde" is not the speaker in "a cousin of Velde said"."""

    def is_free(index: int) -> bool:
        is_unquoted = passage.is_in_phrase(index) and not passage.is_quoted[index]
        return is_unquoted and not (kinds and kinds[index])

    def belongs(index: int) -> bool:
        return is_free(index) and (index in names or passage.word(index) in _IN_PHRASE)

    start = run.start
    if passage.word(start) in _RELATIVES and passage.is_word(start - 1):
        start -= 1 + (passage.word(start - 2) in WORDS["determiners"])
    while run.start - start < REACH and passage.word(start) not in v.PRONOUNS:
        word, is_whole = passage.word(start - 1), passage.word(start) in WORDS["determiners"]
        is_governed = word in ("of", "for", "to") and passage.word(start - 2) in v.PEOPLE
        is_part = belongs(start - 1) or word in WORDS["determiners"]
        if not (is_free(start - 1) and (is_governed or (is_part and not is_whole))):
            break
        start -= 1
    stop = passage.run_end(run.stop, is_free if passage.word(run[-1]) in _EMPTY else belongs)
    return range(start, stop if passage.is_word(run[-1]) else run.stop)


def _beside(passage: Passage, names: Names, cue: range, subject: Mention | None) -> range | None:
    """Where no source is marked: a name next to "said", or the subject of "left, saying"."""
    name = names.get(cue.stop) or names.get(cue.start - 1)
    if name and len(cue) == 1 and passage.word(cue.start) in v.SAID:
        return _widened(passage, names, None, name.part)
    is_shared = passage.word(cue.start - 1) in (",", "and", "but") and passage.is_word(cue.stop)
    is_active = passage.word(cue.start) in v.SPEECH and passage.word(cue.start) != "according"
    return (
        subject.part
        if subject and subject.part.stop < cue.start and is_shared and is_active
        else None
    )


def _verb(passage: Passage, cue: range) -> str:
    words = [passage.word(index) for index in cue if passage.is_word(index)]
    listed = [word for word in words if word in v.SPEECH] or [w for w in words if w in v.VERBS]
    others = [word for word in words if word not in v.SMALL_WORDS and word.endswith(("ed", "s"))]
    return next(iter(listed + others), "")


def _is_unsaid(passage: Passage, cue: range, verb: str) -> bool:
    """A belief, or a verb that is denied or only supposed."""
    words = [passage.word(index) for index in range(cue.start - 1, cue.stop)]
    if verb in words:
        words = words[: words.index(verb) + 1]
    is_belief = verb not in v.VERBS and not WORDS["thinking"].isdisjoint(words)
    is_denied = verb != "according" and not WORDS["unsaid"].isdisjoint(words[-4:])
    # "Resolutions declaring it illegal" only describes the resolutions.
    is_adjective = words[1:] == [verb] and verb.endswith("ing") and verb not in WORDS["saying"]
    return is_belief or is_denied or (is_adjective and words[0] in v.NOUNS)


def _source_of(passage: Passage, cue: range, sources: list[range]) -> range | None:
    """The source before the cue, unless the two are turned round, as in "said Velde"."""
    number = bisect_left(sources, cue.start, key=lambda source: source.start)
    before = sources[number - 1] if number else None
    after = sources[number] if number < len(sources) else None
    is_turned = passage.word(cue.stop - 1) in ("to", "by") or not passage.is_word(cue.start - 1)
    is_next = after and after.start - cue.stop < 2
    if is_next and (not before or (is_turned and cue.start - before.stop > 1)):
        return after
    return before
