"""Give each quotation and reported statement in an article to its source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from biascore.report.sources import UNCLEAR, Source, Statement, in_order
from biascore.sources import vocabulary as v
from biascore.sources.attributions import Attribution, find_attributions
from biascore.sources.passages import Passage, read_passages
from biascore.sources.speakers import Speaker, Speakers
from biascore.sources.tokens import Tag, Token, count_words, is_speech, is_whole
from biascore.text.doc import Doc
from biascore.text.spans import Span

_BEFORE_WHAT_WAS_SAID = frozenset({"on", "that", ",", ":"})
_NEW_CLAUSE = frozenset({"while", "but", "and", "whereas", "although", "though", ";"})


def find_sources(doc: Doc, roles: Sequence[object]) -> tuple[Source, ...]:
    text = doc.text
    passages = list(read_passages(text, doc.sentences, doc.quotations))
    speakers = Speakers(mention for passage in passages for mention in passage.mentions)
    said: defaultdict[Speaker | None, list[Statement]] = defaultdict(list)
    speaking: tuple[Speaker | None, str] = (None, "")  # A bare quotation gets these.
    for passage in passages:
        parts = list(_parts(passage))
        # In "The mayor is wrong, she said", the one who was speaking goes on.
        tagged = parts[0][0].speaker if parts and parts[0][0].is_tag else None
        goes_on = tagged and tagged.head in ("he", "she") and speaking[1]
        subject = None if goes_on else _subject(passage, speakers)
        for attribution, tokens in parts:
            speaker = speakers.resolve(attribution.speaker) if attribution.speaker else None
            if attribution.speaker and not said:
                speaker = speakers.foreshadowed(attribution.speaker) or speaker
            said[speaker].append(_statement(text, passage, tokens, attribution))
            # A group seldom speaks in a quotation of its own.
            if not (speaker and speaker.nature == "people" and tokens[0] is not passage.words[0]):
                speaking = (speaker, attribution.verb)
            if speaker:
                speakers.put_forward(speaker)
                speaker.roles |= v.MESSAGES.intersection(token.word for token in tokens)
        if not parts and _is_bare_quotation(passage):
            speaker, verb = speaking
            statement = _statement(text, passage, passage.words, None)
            said[speaker].append(replace(statement, verb=verb, carried=speaker is not None))
        elif not parts:
            speaking = (subject if subject and subject.nature != "people" else None, "")
        end = passage.words[-1].end
        if v.VERBS.get(speaking[1]) == "ask" and "\n" in text[end : end + 3]:
            speaking = (None, "")  # A new paragraph after a question is likely to be the answer.
        for mention in passage.mentions:
            speakers.pass_by(mention.owner or mention)
    return _sources(said)


def _subject(passage: Passage, speakers: Speakers) -> Speaker | None:
    """Puts forward whoever the sentence is about."""
    mention = passage.subject
    if mention and mention.form in ("thing", "document") and mention.owner:
        mention = mention.owner
    if not mention or mention.form == "thing" or mention.head == "it":
        return None
    if mention.form == "name" and not speakers.is_sure_name(mention):
        return None
    speaker = speakers.resolve(mention, speaks=False)
    if speaker:
        speakers.put_forward(speaker)
    return speaker


def _is_bare_quotation(passage: Passage) -> bool:
    tokens = passage.tokens
    quoted = [tokens[index] for index in passage.quotations if is_speech(tokens[index])]
    words = sum(count_words(token.text) for token in quoted)
    outside = sum(token.tag not in (Tag.MARK, Tag.QUOTATION) for token in tokens)
    is_sentence = any(is_whole(token) and count_words(token.text) > 5 for token in quoted)
    return bool(quoted) and (words > 2 * outside or is_sentence)


def _parts(passage: Passage) -> Iterator[tuple[Attribution, list[Token]]]:
    """A sentence is divided where a second speaker has a clause of their own."""
    tokens, start = passage.tokens, 0
    group: list[Attribution] = []
    for attribution in find_attributions(passage):
        cut = _cut_before(tokens, attribution, group[-1]) if group else None
        if cut is not None:
            yield _main(passage, group), tokens[start:cut]
            start, group = cut, []
        group.append(attribution)
    if group:
        yield _main(passage, group), passage.words[start:]


def _cut_before(tokens: list[Token], attribution: Attribution, earlier: Attribution) -> int | None:
    speaker = attribution.speaker
    if not speaker or speaker is earlier.speaker or speaker.form == "pronoun":
        return None
    first = min(attribution.first, speaker.first)
    while tokens[first - 1].tag in (Tag.TIME, Tag.ADVERB) or tokens[first - 1].word == "on":
        first -= 1
    return first - 1 if first - 1 > earlier.last and tokens[first - 1].word in _NEW_CLAUSE else None


def _main(passage: Passage, group: list[Attribution]) -> Attribution:
    """Of attributions one inside another, the one that the words belong to."""

    def rank(attribution: Attribution) -> tuple[bool, ...]:
        before = passage.tokens[attribution.first - 1]
        after = passage.tokens[attribution.last + 1 : attribution.last + 3]
        touches_quotation = is_whole(before) or any(map(is_whole, after))
        is_known = attribution.speaker is not None and attribution.speaker.form != "thing"
        is_plain = attribution.verb not in v.QUOTING and not attribution.verb.endswith("ing")
        return is_known, touches_quotation, not attribution.relays, attribution.is_tag, is_plain

    return max(group, key=rank)


def _statement(
    text: str, passage: Passage, tokens: list[Token], attribution: Attribution | None
) -> Statement:
    quoted = [token for token in tokens if token.tag is Tag.QUOTATION]
    said = tokens
    if attribution and attribution.is_tag:
        said = [t for t in tokens if t.end <= passage.tokens[attribution.first].start]
    elif attribution:
        after = (t for t in tokens if t.start >= passage.tokens[attribution.last].end)
        said = list(
            dropwhile(lambda t: t.tag is Tag.TIME or t.word in _BEFORE_WHAT_WAS_SAID, after)
        )
    quoted = [t for t in quoted if is_speech(t) or (t in said and not t.text[1:2].isupper())]
    quoted_words = sum(count_words(token.text) for token in quoted)
    if any(map(is_whole, quoted)):
        said, words = quoted, quoted_words
    else:
        words = quoted_words + sum(
            t.tag not in (Tag.MARK, Tag.POSSESSIVE, Tag.QUOTATION) for t in said
        )
    said = said or tokens
    verb = attribution.verb if attribution else ""
    place = Span(said[0].start, said[-1].end)
    return Statement(
        tokens[0].start, tokens[-1].end, verb, bool(quoted), words, quoted_words, place
    )


def _sources(said: dict[Speaker | None, list[Statement]]) -> tuple[Source, ...]:
    """A name identifies a source, so speakers who are written alike become one."""
    sources: dict[str, Source] = {}
    for speaker, statements in said.items():
        source = Source(UNCLEAR, "unclear", ())
        if speaker:
            source = Source(speaker.name, speaker.kind, (), speaker.description)
        source = sources.get(source.name, source)
        together = sorted([*source.statements, *statements], key=lambda s: s.start)
        sources[source.name] = replace(source, statements=tuple(together))
    return in_order(sources.values())
