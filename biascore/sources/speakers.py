"""Join the mentions of one speaker: "Mayor Ana Velde", "the mayor", "she".

Two that differ in a proper modifier, a title or a suffix are never joined. Where more than one
speaker fits, the mention stays apart.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from msgspec.structs import replace

from biascore.report.sources import Kind
from biascore.sources import vocabulary as v
from biascore.sources.names import Mention, Names, Nature, find_names, role_of
from biascore.sources.passages import Passage
from biascore.sources.vocabulary import WORDS
from biascore.text.doc import Doc
from biascore.text.tokens import tokenize

_MEMORY = 8  # subjects and speakers, or holders of one surname or noun
_DEFINITE = ("the", "this", "these", "those")


@dataclass(eq=False)
class Speaker:
    name: str
    kind: Kind
    nature: Nature
    given: tuple[str, ...] = ()  # the words before a surname
    suffix: str = ""
    titled: str = ""
    titles: set[str] = field(default_factory=set)
    nouns: set[str] = field(default_factory=set)  # what "the ..." may call them
    words: set[str] = field(default_factory=set)  # all that the story has described them with
    description: str = ""
    pronoun: str = ""
    goes_by_surname: bool = False
    is_prominent: bool = False  # has been a subject or a speaker
    spoke: int = 0  # where they last did

    @property
    def is_human(self) -> bool:
        """A lone word with no title or pronoun is as likely to be a country or a company."""
        return self.nature == "person" or (self.nature == "either" and bool(self.given))


class Speakers:
    """Everyone whom a story has mentioned so far. Mentions are resolved in the text's order."""

    def __init__(self, doc: Doc) -> None:
        # Copies, since reading a source can add to a name's description.
        self._names = [(one, list(map(replace, names))) for one, names in doc.once(find_names)]
        self._honorifics = {(n.head, _pronoun(n)) for _, names in self._names for n in names}
        self._has_couple = not WORDS["spouses"].isdisjoint([token.norm for token in doc.tokens])
        self._known: dict[Hashable, Speaker] = {}
        self._by_surname: defaultdict[str, deque[Speaker]] = defaultdict(_memory)
        self._by_noun: defaultdict[str, deque[Speaker]] = defaultdict(_memory)
        self._recent = _memory()
        self._in_passing: list[Speaker] = []  # named in the passage before
        self._resolved: dict[Mention, Speaker] = {}

    def passages(self) -> Iterator[tuple[Passage, Names]]:
        for passage, names in self._names:
            yield passage, {index: name for name in names for index in name.part}
            named = [(name, self.named(name)) for name in names]
            self._in_passing = [
                speaker
                for name, speaker in named
                if not passage.is_quoted[name.part.start]
                and passage.word(name.part.start - 1) not in ("in", "at", "near")
            ][:_MEMORY] or self._in_passing

    def put_forward(self, speaker: Speaker) -> None:
        """Notes a subject or a speaker, whom a later pronoun is likely to mean."""
        speaker.is_prominent = True
        if speaker in self._recent:
            self._recent.remove(speaker)
        self._recent.appendleft(speaker)

    def speaks(self, mention: Mention, verb: str, passage: Passage, part: range) -> Speaker | None:
        """Resolves the source of a statement, and learns from the statement."""
        if speaker := self.resolve(mention):
            self.put_forward(speaker)
            speaker.spoke = passage.span.end
            speaker.nouns |= WORDS["messages"].intersection(map(passage.word, part))
            if mention.head in ("he", "she"):
                speaker.nature, speaker.pronoun = "person", mention.head
            elif verb in WORDS["relaying"] and speaker.nature == "either" and not speaker.given:
                speaker.nature = "body"
        return speaker

    def resolve(self, mention: Mention) -> Speaker | None:
        """None where the story does not show who is meant."""
        if mention.form == "pronoun":
            return self._antecedent(mention.head)
        return self.named(mention) if mention.form == "name" else self._described(mention)

    def named(self, name: Mention) -> Speaker:
        if name not in self._resolved:
            words = tuple(word for word in name.words if word not in WORDS["company_endings"])
            is_body = name.nature in ("body", "people") or (
                words in self._known and not name.titles
            )
            speaker = self._body(name, words) if is_body else self._person(name)
            self._resolved[name] = speaker
            self._call(speaker, name.titles)
            if name.description:
                self._describe(speaker, name.description)
        return self._resolved[name]

    def _describe(self, speaker: Speaker, description: str) -> None:
        """Only the roles before its first preposition are the speaker's own."""
        words = [token.norm for token in tokenize(description) if token.is_word]
        speaker.description = speaker.description or description
        if description == speaker.description:
            speaker.words.update(role_of(word) or word for word in words)
        own = takewhile(lambda word: word == "and" or word not in v.LINKS, words)
        self._call(speaker, set(map(role_of, own)) - {""})

    def _call(self, speaker: Speaker, nouns: set[str]) -> None:
        for noun in nouns - speaker.nouns:
            speaker.nouns.add(noun)
            self._by_noun[noun].appendleft(speaker)

    def _body(self, name: Mention, words: tuple[str, ...]) -> Speaker:
        if name.is_generic and (known := self._introduced(name)):
            return known
        if words not in self._known:
            speaker = self._known[words] = Speaker(
                name.text, "named", name.nature, words=set(words)
            )
            self._call(speaker, set(v.IN_BODY_NAMES.intersection(words)))
            for kept in (words, [word for word in words if word not in v.SMALL_WORDS]):
                if len(kept) > 2:
                    self._known.setdefault(("".join(word[0] for word in kept),), speaker)
        return self._known[words]

    def _person(self, name: Mention) -> Speaker:
        # "Van der Velde" is a surname alone.
        given = tuple(word for word in name.words[:-1] if word not in WORDS["particles"])
        namesakes = self._by_surname[name.head]
        fits = [speaker for speaker in namesakes if self._may_be(name, given, speaker)]
        if not given and name.titles & {"sir", "dame"}:
            fits += [speaker for speaker in self._recent if speaker.given[:1] == name.words]
        speaker = _one_of(fits, name, given) if fits[1:] else next(iter(fits), None)
        if speaker is None:
            new = Speaker(name.text, "named", name.nature, given, name.suffix, name.titled)
            speaker = self._known.setdefault(
                (name.words, name.suffix, _pronoun(name), *([] if given else sorted(name.titles))),
                new,
            )
            if speaker is new and (given or not fits):
                namesakes.appendleft(speaker)
        if given and not speaker.given:
            speaker.name, speaker.given = name.text, given
        speaker.goes_by_surname |= not given
        speaker.titles |= name.titles
        speaker.pronoun = speaker.pronoun or _pronoun(name)
        if speaker.titles or speaker.pronoun or name.description:
            speaker.nature = "person"
        return speaker

    def _may_be(self, name: Mention, given: tuple[str, ...], speaker: Speaker) -> bool:
        pronoun = _pronoun(name)
        if pronoun and speaker.pronoun not in ("", pronoun):
            return False
        if given and speaker.given:
            return name.suffix == speaker.suffix and _same_given(given, speaker.given)
        if given:  # "President Velde", and later "Tom Velde"
            is_passing = not (speaker.titles or speaker.spoke)
            return is_passing or not name.titles.isdisjoint(speaker.titles)
        other = (name.head, "he" if pronoun == "she" else "she")
        is_couple = self._has_couple or other in self._honorifics
        if is_couple and pronoun and speaker.given and not speaker.pronoun:
            return False
        return name.suffix in ("", speaker.suffix) and _titles_agree(name.titles, speaker)

    def _latest(self, fits: Callable[[Speaker], bool], within: int) -> Speaker | None:
        return next(filter(fits, list(self._recent)[:within]), None)

    def _antecedent(self, pronoun: str) -> Speaker | None:
        if pronoun == "they":
            return self._latest(lambda s: s.nature == "people", 2) or self._latest(
                lambda s: s.nature == "body", 1
            )
        if pronoun not in ("he", "she"):
            return self._latest(lambda s: not s.is_human and s.nature != "people", 1)

        def fits(speaker: Speaker) -> bool:
            return speaker.is_human and speaker.pronoun in ("", pronoun)

        passing = [s for s in dict.fromkeys(self._in_passing) if fits(s) and s.nature == "person"]
        return (
            self._latest(lambda s: fits(s) or (s.nature == "either" and s.spoke > 0), 1)
            or (passing[0] if len(passing) == 1 else None)
            or self._latest(fits, 3)
            or self._latest(lambda s: s.nature == "either", 1)
        )

    def _described(self, mention: Mention) -> Speaker:
        if mention.determiner in _DEFINITE and (known := self._introduced(mention)):
            self._call(known, {mention.head})
            return known
        # "A spokesman" or "his lawyer" is someone else each time that the story has moved on.
        is_vague = len(mention.words) < 2 and mention.determiner not in ("", "some", *_DEFINITE)
        owner = self._latest(lambda s: s.kind == "named", _MEMORY) if is_vague else None
        is_new = is_vague and mention.determiner in ("a", "an", "one", "another")
        key = ("described", mention.words, mention if is_new else owner)
        if key not in self._known:
            name = mention.text[0].upper() + mention.text[1:]
            speaker = Speaker(name, _kind(mention), mention.nature, words=set(mention.words))
            self._known[key] = speaker
            self._call(speaker, {mention.head})
        return self._known[key]

    def _introduced(self, mention: Mention) -> Speaker | None:
        """Whom "the army" means: the one army so far, and only if it has all these words."""
        noun, modifiers = mention.head, set(mention.words) - {mention.head}
        if noun in WORDS["messages"] and not modifiers:
            return self._latest(lambda s: noun in s.nouns, 2)
        holders = [
            speaker
            for speaker in self._by_noun[noun]
            if modifiers <= speaker.words and WORDS["qualifiers"] & speaker.words <= modifiers
        ]
        latest = self._latest(lambda s: s in holders or (not s.is_human and s.kind == "named"), 3)
        if noun in WORDS["stand_ins"] and not modifiers and latest and latest not in holders:
            # Two bodies may be meant, or the last is a council and so no company.
            others = {s for s in self._in_passing if s.nature == "body" or s.is_prominent}
            others = {s for s in others if not s.is_human} - {latest}
            is_public = noun in ("company", "firm") and latest.nouns & WORDS["public_bodies"]
            return None if others or is_public else latest
        if mention.nature == "body" and latest and latest not in holders:
            return None  # another country may have one too
        if len(holders) > 1:
            holders = [speaker for speaker in list(self._recent)[:2] if speaker in holders]
        return holders[0] if len(holders) == 1 else None


def _memory() -> deque[Speaker]:
    return deque(maxlen=_MEMORY)


def _pronoun(name: Mention) -> str:
    first = v.FIRST_NAMES.get(name.words[0], "") if len(name.words) > 1 else ""
    return next((v.HONORIFICS[title] for title in name.titles if title in v.HONORIFICS), first)


def _same_given(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    """A middle name may be left out, or cut to its initial."""
    short, long = sorted((ours, theirs), key=len)
    if len(short) == 1 and short[0] in long:
        return True
    return len(short) == len(long) > 1 and all(
        a == b or a == b[0] or b == a[0] for a, b in zip(short, long, strict=True)
    )


def _titles_agree(titles: set[str], speaker: Speaker) -> bool:
    """The holder of an office may also be "Mr" or "Ms", but a doctor or a sergeant stays one."""
    if not titles or not speaker.titles or not titles.isdisjoint(speaker.nouns):
        return True
    is_plain = [one <= v.HONORIFICS.keys() for one in (titles, speaker.titles)]
    if all(is_plain):
        return False
    return any(is_plain) and WORDS["ranks"].isdisjoint(titles | speaker.titles)


def _one_of(fits: list[Speaker], name: Mention, given: tuple[str, ...]) -> Speaker | None:
    """A surname stays with the one who has gone by it, until a namesake speaks."""
    tests: list[Callable[[Speaker], object]] = [
        lambda s: given and s.given == given,
        lambda s: name.titles & s.nouns,
        lambda s: s.suffix == name.suffix,
        lambda s: s.goes_by_surname or s.spoke,
        lambda s: s.is_prominent,
    ]
    for test in tests:
        fits = list(filter(test, fits)) or fits
    last = max(fits, key=lambda s: (s.spoke, s.goes_by_surname), default=None)
    owners = [speaker for speaker in fits if speaker.goes_by_surname]
    return last if len(fits) == 1 or owners == [last] else None


def _kind(mention: Mention) -> Kind:
    """Whether a reader could tell who this is, as with "the mayor" or "her lawyer"."""
    noun = mention.head
    if mention.nature not in ("person", "people"):
        return "described"
    if noun in WORDS["spokespeople"] or noun in WORDS["known_groups"]:
        return "described"
    if noun in WORDS["anonymous"] or mention.text.split()[0].lower() in WORDS["indefinite"]:
        return "unnamed"
    # So could "Harwick Bank analysts", who speak for their employer.
    is_labelled = mention.words[-1:] == (noun,) and mention.text[1:] != mention.text[1:].lower()
    is_known = mention.determiner or noun in WORDS["offices"] or is_labelled
    return "described" if is_known else "unnamed"
