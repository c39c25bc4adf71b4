"""Give each quotation and reported statement in an article to its source."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from biascore.models.reading import Role
from biascore.report.sources import UNCLEAR, Source, Statement, in_order
from biascore.sources import vocabulary as v
from biascore.sources.attributions import Attribution, find_attributions, token_roles
from biascore.sources.mentions import find_subject, read_source
from biascore.sources.passages import Passage
from biascore.sources.speakers import Speaker, Speakers
from biascore.sources.vocabulary import WORDS
from biascore.text.doc import Doc
from biascore.text.spans import overlapping


def find_sources(doc: Doc, roles: Sequence[Role]) -> tuple[Source, ...]:
    """`roles` are the model's sources, cues and contents, in order, with offsets in the text."""
    speakers, spans = Speakers(doc), [role.span for role in roles]
    said: defaultdict[Speaker | None, list[Statement]] = defaultdict(list)
    speaking: tuple[Speaker | None, str] = (None, "")  # for a quotation with no attribution
    for passage, names in speakers.passages():
        kinds, subject = token_roles(passage, roles, spans), find_subject(passage, names)
        attributions = list(find_attributions(passage, names, kinds, subject))
        parts = [
            (part, one.verb, read_source(passage, names, one.source))
            for part, one in _divide(passage, kinds, attributions)
        ]
        for name in names.values():
            speakers.named(name)
        if not (parts or passage.spoken) and doc.block_at(passage.span).kind == "caption":
            continue  # Whoever was speaking before a picture goes on after it.
        # In "The mayor is wrong, she said", the one who was speaking goes on.
        kind = kinds[subject.part.start] if subject and parts else ""
        is_topic = subject and (not kind or (kind, subject.form) == ("source", "name"))
        about = speakers.resolve(subject) if subject and is_topic else None
        if about:
            speakers.put_forward(about)
        for part, verb, mention in parts:
            if mention and mention.head in ("i", "we", "you"):
                continue
            speaker = speakers.speaks(mention, verb, passage, part) if mention else None
            said[speaker].append(_statement(passage, kinds, part, verb))
            speaking = (speaker, verb)
        if not parts and _is_bare_quotation(passage):
            speaker, verb = speaking
            statement = _statement(passage, kinds, range(len(kinds)), verb)
            said[speaker].append(replace(statement, carried=speaker is not None))
        elif not parts:
            can_speak = about and (about.is_human or about.spoke) and about.nature != "people"
            speaking = (about if can_speak else None, "")
        end = passage.span.end
        if speaking[1] in ("asked", "asks") and "\n" in doc.text[end : end + 3]:
            speaking = (None, "")  # a new paragraph after a question is likely the answer
    return _sources(said)


def _divide(
    passage: Passage, kinds: list[str], attributions: list[Attribution]
) -> Iterator[tuple[range, Attribution]]:
    """A sentence is divided where a second source has a clause of its own."""
    start, group = 0, attributions[:1]
    for earlier, later in pairwise(attributions):
        gap = [i for i in range(earlier.part.stop, later.part.start) if not passage.is_quoted[i]]
        cuts = [
            i
            for i in gap
            if passage.word(i) in WORDS["new_clause"] and (not kinds[i] or i == gap[-1])
        ]
        is_main = gap and passage.word(gap[-1]) == "," and later.verb not in WORDS["relaying"]
        if is_main and passage.word(earlier.part.start - 1) in WORDS["new_clause"]:
            cuts.append(gap[-1] + 1)  # "When Velde said no, Reyl said yes"
        if (
            cuts
            and later.source not in (None, earlier.source)
            and passage.word(later.part.start) not in v.PRONOUNS
        ):
            yield range(start, cuts[-1]), _main(passage, group)
            start, group = cuts[-1], []
        group.append(later)
    if group:
        yield range(start, len(kinds)), _main(passage, group)


def _main(passage: Passage, group: list[Attribution]) -> Attribution:
    """Of attributions one inside another, the one that the words belong to."""

    def rank(one: Attribution) -> tuple[bool, ...]:
        beside = (one.part.start - 1, one.part.stop, one.part.stop + 1)
        is_by_quotation = any(passage.is_quoted[i] for i in beside if passage.word(i))
        is_own = one.verb not in WORDS["relaying"]
        is_plain = one.verb in v.SPEECH and not one.verb.endswith("ing")
        return bool(one.source), is_own, is_by_quotation, one.verb in v.SAID, is_plain

    return max(group, key=rank)


def _is_bare_quotation(passage: Passage) -> bool:
    words = [passage.is_spoken[i] for i, token in enumerate(passage.tokens) if token.is_word]
    if any(map(passage.is_whole, passage.spoken)):
        return sum(words) > 5 or all(words)
    is_heading = passage.doc[passage.span].rstrip("\"”’'")[-1:].isalnum()
    return sum(words) > max(3, 2 * len(words) / 3) and not is_heading


def _statement(passage: Passage, kinds: list[str], part: range, verb: str) -> Statement:
    """What was said is its whole quotations, if it has any, and otherwise the model's content."""
    span = passage.place(part)
    said = quoted = [i for i in part if passage.is_spoken[i]]
    if not any(map(passage.is_whole, overlapping(passage.spoken, span))):
        content = [i for i in part if kinds[i] == "content"] or [i for i in part if not kinds[i]]
        content = content[1:] if content and passage.word(content[0]) == "that" else content
        said = sorted({*quoted, *content}) or list(part)
    words, quoted_words = (sum(map(passage.is_word, indexes)) for indexes in (said, quoted))
    place = passage.place(range(said[0], said[-1] + 1))
    return Statement(*span, verb, bool(quoted), words, quoted_words, place)


def _sources(said: dict[Speaker | None, list[Statement]]) -> tuple[Source, ...]:
    """A name identifies a source, so namesakes get their titles, and then numbers."""
    surnames = Counter(speaker.name.split()[-1] for speaker in said if speaker)
    sources, seen = [], Counter[str]()
    for speaker, statements in said.items():
        who = speaker or Speaker(UNCLEAR, "unclear", "either")
        name = (surnames[who.name] > 1 and who.titled) or who.name
        seen[name] += 1
        name += f" ({seen[name]})" if seen[name] > 1 else ""
        sources.append(Source(name, who.kind, tuple(statements), who.description))
    return in_order(sources)
