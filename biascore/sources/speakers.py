"""Join the ways in which a story refers to one speaker: "Mayor Ana Velde", "the mayor", "she"."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from biascore.report.sources import Kind
from biascore.sources import vocabulary as v
from biascore.sources.mentions import Mention

# A pronoun or "the company" looks back over this many subjects and speakers.
_MEMORY = 12
_MOST_NAMESAKES = 8


@dataclass(eq=False)
class Speaker:
    name: str
    kind: Kind
    # A bare name may be a person's or a body's, and so it is "either" until the story shows which.
    nature: str  # This is "person", "people", "body", "document" or "either".
    roles: set[str] = field(default_factory=set)
    description: str = ""
    # This is only ever copied from the story, to keep its "he" and its "she" apart.
    pronoun: str = ""

    @property
    def is_human(self) -> bool:
        """A lone word with no title or pronoun is as likely to be a country or a company."""
        return self.nature == "person" or (self.nature == "either" and " " in self.name)


def _words(name: str) -> tuple[str, ...]:
    words = name.lower().replace(".", "").split()
    return tuple(word for word in words if word not in v.NAME_SUFFIXES) or tuple(words)


def _surnames_of_others(names: list[Mention]) -> Iterator[str]:
    """A story that opens with "President Velde" and later has "Tom Velde" means two people."""
    first_alone: dict[str, Mention] = {}
    in_full = set()
    for mention in names:
        if " " not in mention.text:
            first_alone.setdefault(mention.head, mention)
        elif mention.head not in in_full and not mention.is_body:
            in_full.add(mention.head)
            alone = first_alone.get(mention.head)
            offices = alone.roles & v.OFFICES if alone else set()
            if alone and (mention.roles & v.RELATIVES or (offices and not offices & mention.roles)):
                yield alone.text


def _is_identifiable(mention: Mention) -> bool:
    """Whether a reader could tell who this is, as with "the mayor" or "her lawyer"."""
    if mention.head in v.SPOKESPEOPLE | v.KNOWN_GROUPS:
        return True
    if mention.head in v.ANONYMOUS or mention.determiner in ("a", "an", "one", "another"):
        return False
    is_definite = mention.determiner in ("the", "his", "her", "their") or bool(mention.owner)
    # So could "Harwick Bank analysts", who speak for their employer.
    is_labelled = mention.is_plural and any(word.istitle() for word in mention.text.split()[1:])
    is_labelled = is_labelled and mention.end == mention.last
    return mention.head in v.OFFICES or is_definite or is_labelled


class Speakers:
    """Learns every name first, and then resolves mentions in the order of the text."""

    def __init__(self, mentions: Iterable[Mention]) -> None:
        self._by_name: dict[tuple[str, ...], Speaker] = {}
        self._by_part: defaultdict[str, list[Speaker]] = defaultdict(list)
        self._by_role: defaultdict[str, list[Speaker]] = defaultdict(list)
        self._described: dict[str, Speaker] = {}
        self._recent: deque[Speaker] = deque(maxlen=_MEMORY)
        self._in_passing: deque[Speaker] = deque(maxlen=_MEMORY)
        self._last_seen: dict[Speaker, int] = {}
        self._clock = 0
        names = [
            m for mention in mentions for m in (mention, mention.owner) if m and m.form == "name"
        ]
        self._sure = {m.head for m in names if m.last > 0}
        for surname in _surnames_of_others(names):
            self._by_name[_words(surname)] = Speaker(surname, "named", "person")
        # Two-word names come first, so that longer and shorter forms can join them.
        for mention in sorted(names, key=lambda m: (" " not in m.text, m.text.count(" ") > 1)):
            self._learn(mention)

    def _learn(self, mention: Mention) -> None:
        words = _words(mention.text)
        namesakes = self._candidates(mention)
        if not namesakes:
            nature = "body" if mention.is_body else "either"
            namesakes = [Speaker(mention.text, "named", nature)]
            self._by_name[words] = namesakes[0]
            parts = {words[0], words[-1]}
            if mention.is_body and len(words) > 2:
                initials = [word[0] for word in mention.text.lower().split()]
                capitals = [word[0].lower() for word in mention.text.split() if word[0].isupper()]
                parts |= {"".join(initials), "".join(capitals)}
            for part in parts if len(words) > 1 else ():
                if len(self._by_part[part]) < _MOST_NAMESAKES:
                    self._by_part[part].append(namesakes[0])
        if len(namesakes) > 1:
            return
        speaker = namesakes[0]
        speaker.description = speaker.description or mention.description
        for title in sorted(mention.roles):
            speaker.nature = "person"
            speaker.pronoun = v.HONORIFICS.get(title, speaker.pronoun)
            for role in {title, *v.TITLES.get(title, "").split()} - speaker.roles:
                speaker.roles.add(role)
                if len(self._by_role[role]) < _MOST_NAMESAKES:
                    self._by_role[role].append(speaker)

    def _candidates(self, mention: Mention) -> list[Speaker]:
        words = _words(mention.text)
        if known := self._by_name.get(words):
            return [known]
        sharing = self._by_part.get(words[-1], [])
        if len(words) > 1:
            if mention.is_body:
                return [s for s in sharing if _words(s.name) == words[-len(_words(s.name)) :]][:1]
            return [s for s in sharing if s.nature != "body" and _words(s.name)[0] in words[:-1]][
                :1
            ]
        if mention.text.isupper():
            return [s for s in sharing if words[0] not in _words(s.name)][:1]
        # "The Post" is a body, but "the row surrounding Velde" only looks like one.
        is_body = mention.is_body and (
            mention.last - mention.first < 2 or words[0] in v.IN_BODY_NAMES
        )
        sharing = [s for s in sharing if (s.nature == "body") == is_body]
        surnamed = [s for s in sharing if _words(s.name)[-1] == words[0]]
        return surnamed or (sharing if len(sharing) == 1 else [])

    def is_sure_name(self, mention: Mention) -> bool:
        """A capital proves nothing about a word that only ever opens a sentence."""
        return mention.head in self._sure or mention.head in self._by_part

    def named(self, mention: Mention) -> Speaker:
        """Of two with one surname, the story means the one that it last put forward."""
        namesakes = self._candidates(mention)
        if not namesakes:
            self._learn(mention)
            namesakes = self._candidates(mention)
        if len(namesakes) == 1:
            return namesakes[0]
        pronouns = {v.HONORIFICS[role] for role in mention.roles & v.HONORIFICS.keys()}

        def fit(speaker: Speaker) -> tuple[bool, bool, int]:
            conflicts = bool(pronouns and speaker.pronoun and speaker.pronoun not in pronouns)
            has_title = bool(mention.roles & speaker.roles)
            return not conflicts, has_title, self._last_seen.get(speaker, 0)

        return max(namesakes, key=fit)

    def put_forward(self, speaker: Speaker) -> None:
        """Note the subject or speaker of a sentence, whom a later pronoun is likely to mean."""
        self._clock += 1
        self._last_seen[speaker] = self._clock
        if speaker in self._recent:
            self._recent.remove(speaker)
        self._recent.appendleft(speaker)

    def pass_by(self, mention: Mention) -> None:
        if mention.form == "name":
            self._in_passing.appendleft(self.named(mention))

    def resolve(self, mention: Mention, *, speaks: bool = True) -> Speaker | None:
        """It is None where the story does not show who is meant."""
        mention = mention.apposed or mention
        if mention.form == "name":
            return self.named(mention)
        if mention.form == "pronoun":
            return self._antecedent(mention.head, speaks=speaks)
        if mention.owner and mention.head in v.MESSAGES:
            return self.resolve(mention.owner)
        is_definite = mention.determiner in ("the", "this", "these", "those") and not mention.owner
        known = self._already_introduced(mention) if is_definite else None
        return known or self._by_description(mention)

    def foreshadowed(self, mention: Mention) -> Speaker | None:
        """A story often opens with "a senator said", and names its one senator later."""
        if mention.form != "person" or mention.apposed or mention.head in v.ANONYMOUS:
            return None
        holders = self._by_role.get(mention.head, []) if mention.determiner in ("a", "an") else []
        return holders[0] if len(holders) == 1 else None

    def _latest(self, fits: Callable[[Speaker], bool], within: int = _MEMORY) -> Speaker | None:
        return next((s for s in list(self._recent)[:within] if fits(s)), None)

    def _antecedent(self, pronoun: str, *, speaks: bool) -> Speaker | None:
        if pronoun == "they":
            return self._latest(
                lambda s: s.nature == "people" or s.name.endswith("s"), 2
            ) or self._latest(lambda s: s.nature == "body" and s.kind == "named", 1)
        if pronoun == "it":
            return self._latest(lambda s: s.nature in ("body", "document", "either"), 2)

        def fits(speaker: Speaker) -> bool:
            return speaker.is_human and speaker.pronoun in ("", pronoun)

        speaker = (
            self._latest(fits)
            or self._latest(lambda s: s.nature == "either", 2)
            or next(filter(fits, self._in_passing), None)
        )
        if speaker and speaks:
            speaker.nature, speaker.pronoun = "person", pronoun
        return speaker

    def _already_introduced(self, mention: Mention) -> Speaker | None:
        noun = mention.head
        if mention.form == "document":
            if (
                noun in v.MESSAGES
                and mention.end == mention.last
                and mention.last == mention.first + 1
            ):
                return self._latest(lambda s: noun in s.roles, 3)
            return self._latest(lambda s: noun in s.roles)
        if mention.form == "body":

            def is_called_so(speaker: Speaker) -> bool:
                return noun in speaker.roles or noun in _words(speaker.name)

            found = self._latest(is_called_so) or next(filter(is_called_so, self._in_passing), None)
            if found or noun not in v.STAND_INS:
                return found
            return self._latest(
                lambda s: s.kind == "named" and s.nature in ("body", "either") and not s.is_human, 3
            )
        if holder := self._latest(lambda s: noun in s.roles and self._same_office(mention, s)):
            return holder
        if mention.form != "person" or mention.is_plural or noun in v.ANONYMOUS:
            return None
        if holders := [s for s in self._by_role.get(noun, []) if self._same_office(mention, s)]:
            return holders[0]
        if noun in v.OFFICES or noun in v.SPOKESPEOPLE or mention.end > mention.last:
            return None
        return self._latest(lambda s: s.kind == "named" and s.is_human, 3)

    def _same_office(self, mention: Mention, speaker: Speaker) -> bool:
        """A vice president is not "the president"."""
        ours, theirs = mention.text.lower(), speaker.description.lower()
        if mention.head not in v.OFFICES or not theirs:
            return True
        return all((word in ours) == (word in theirs) for word in ("vice", "deputy", "former"))

    def _by_description(self, mention: Mention) -> Speaker:
        words = mention.text.lower().split()
        key = " ".join(words[words[0] in ("a", "an", "the", "one", "some") :]) or words[0]
        if key not in self._described:
            is_unnamed = mention.form == "person" and not _is_identifiable(mention)
            nature = mention.form if mention.form != "thing" else "document"
            self._described[key] = Speaker(
                mention.text[0].upper() + mention.text[1:],
                "unnamed" if is_unnamed else "described",
                "people" if mention.form == "person" and mention.is_plural else nature,
                {mention.head},
            )
        return self._described[key]
