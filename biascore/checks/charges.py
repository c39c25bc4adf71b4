"""Who in a story is accused, charged or convicted, person by person. No model is needed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter, itemgetter

from biascore.fixes.grammar import is_headline
from biascore.fixes.words import PAST, can_be, kind_of
from biascore.sources.mentions import find_subject
from biascore.sources.names import Mention, Names
from biascore.sources.passages import Passage
from biascore.sources.speakers import Speaker, Speakers
from biascore.sources.vocabulary import LINKS, NOUNS
from biascore.text.doc import Doc
from biascore.text.spans import Span
from biascore.text.word_lists import word_lists

WORDS = word_lists("checks/charges")
_STAGES = ("dead", "quashed", "awaiting", "convicted", "sentence", "charged", "accused", "wrongs")
_CUES = {cue: stage for stage in reversed(_STAGES) for cue in WORDS[stage]}
_EVERY_CUE = frozenset(_CUES)
_STAND_INS = WORDS["stand_ins"]
_VERDICTS = ("dead", "convicted", "sentence")
_EARLIER = re.compile(r"(?:19|20)\d\d|ago|earlier|previous(?:ly)?|served")
_AFTER_ASIDE = re.compile(r", (?:also |then )?$")
_SOMEONE = Mention("pronoun", "person", range(0), "", (), "")
_LONGEST_CUE, _REACH = 4, 6
_NEAR, _FARTHEST_SUBJECT = 500, 60  # characters, and tokens
LEAD, _FRESH = 3, 3  # passages


@dataclass(eq=False)
class Suspect:
    who: Speaker | None  # none until the story names them
    first: int  # the number of the passage that brings them in
    stages: set[str] = field(default_factory=set)
    evidence: dict[Span, None] = field(default_factory=dict)
    is_charged_anew: bool = False  # in the first sentence, so any conviction is background
    is_a_guess: bool = False  # named by their age or place alone, with no word of a charge

    @property
    def is_charged(self) -> bool:
        return bool(self.stages - {"accused", "wrongs"})


@cache
def _openings(phrases: frozenset[str]) -> set[str]:
    return {phrase.partition("_")[0] for phrase in phrases}


def phrases_in(passage: Passage, wanted: frozenset[str]) -> Iterator[tuple[range, str]]:
    """The longest at each place, with none inside another."""
    words, end = [token.norm for token in passage.tokens], 0
    openings = _openings(wanted)
    for start, word in enumerate(words):
        if start < end or word not in openings:
            continue
        for stop in range(min(start + _LONGEST_CUE, len(words)), start, -1):
            if (phrase := "_".join(words[start:stop])) in wanted:
                yield range(start, end := stop), phrase
                break


class Charges:
    def __init__(self, doc: Doc) -> None:
        self.suspects: list[Suspect] = []
        self.passages: list[tuple[Passage, Names, Mention | None]] = []
        self._named: dict[Speaker, Suspect] = {}
        self._first_names: dict[tuple[str, ...], Suspect] = {}  # of those with no other yet
        self._current: Suspect | None = None  # the last suspect whom the story spoke of
        self._topics: list[tuple[int, Suspect | None]] = []
        self._person: Speaker | None = None  # the last named subject, unless a bystander
        self._verdicts: set[Span] = set()
        self._doc, self._last_seen, self._opens_with_charge = doc, 0, False
        headline = "_".join(t.norm for t in doc.tokens_in(doc.headline)) if doc.headline else ""
        self._has_verdict, self._has_charge = (
            any(f"_{cue}_" in f"_{headline}_" for cue in WORDS[name])
            for name in ("verdict_headlines", "charge_headlines")
        )
        self._has_charge &= not self._has_verdict
        if self._has_charge:
            self._suspect(None).stages.add("charged")
            self._current = self.suspects[0]
        words = "_".join(token.norm for token in doc.tokens)
        if self._has_charge or any(cue in words for cue in _CUES):
            self._speakers = Speakers(doc)
            for passage, names in self._speakers.passages():
                if not is_headline(doc[passage.span]):  # Its capitals would make names of cues.
                    self._read(passage, names)
        # A charge against someone by name shows whom the lead meant.
        guesses = {one.is_a_guess for one in self.suspects if one.who and one.is_charged}
        self._is_guess_wrong, self._is_guess_replaced = False in guesses, len(guesses) > 1

    def is_untried(self, suspect: Suspect | None) -> bool:
        """Beside a verdict, or past the lead, an arrest may be old news."""
        if not suspect or not suspect.stages.isdisjoint(_VERDICTS):
            return bool(suspect and "quashed" in suspect.stages)
        if suspect.is_a_guess and self._is_guess_wrong:
            return False
        is_news = self._has_charge or self._opens_with_charge or not suspect.is_charged
        return "awaiting" in suspect.stages or (is_news and not self._has_verdict)

    def is_about_the_untried(self, span: Span) -> bool:
        """Whether the suspect last spoken of, by the end of this sentence, is yet to be tried."""
        at = max(bisect_right(self._topics, span.start, key=itemgetter(0)) - 1, 0)
        first = next((one for one in self.suspects[:1] if at <= one.first), None)
        suspect = (self._topics[at][1] if self._topics else None) or first
        if not suspect or suspect.stages == {"wrongs"}:
            return False
        is_central = suspect.first < LEAD or "awaiting" in suspect.stages
        return (is_central or self._is_guess_replaced) and self.is_untried(suspect)

    def is_done_by_the_untried(self, verb: Span) -> bool:
        """Whether the writer says this of someone who is charged, with no attribution so far."""
        at = bisect_right(self._topics, verb.start, key=itemgetter(0)) - 1
        if at < 0 or not (passage := self.passages[at][0]).span.overlaps(verb):
            return False  # A headline's grammar hides who did what.
        index = bisect_right(passage.tokens, verb.start, key=attrgetter("end"))
        if self._is_attributed(passage, verb):
            return False
        agent = self._agent_of(at, index)
        name = agent or self._subject_of(at, index)
        if not name or (name.part and not agent and _is_cut_off(passage, name.part, index)):
            return False
        if name.form == "name":
            suspect = self._named.get(self._speakers.named(name))
        else:
            is_same = name is _SOMEONE or name.head in _STAND_INS
            suspect = self._topics[at][1]
            suspect = suspect if is_same or (suspect and suspect.first == at) else None
        if not suspect or suspect.stages == {"wrongs"}:
            return False
        if suspect.is_charged_anew and not suspect.stages.isdisjoint(_VERDICTS):
            is_past = any(_EARLIER.fullmatch(token.norm) for token in passage.tokens)
            return not is_past and passage.span not in self._verdicts
        return self.is_untried(suspect) and any(one.is_charged for one in self.suspects)

    def _is_attributed(self, passage: Passage, verb: Span) -> bool:
        """In "Voss, who denies it, stole a van", the aside attributes nothing."""
        start = max(self._doc.block_at(verb).span.start, verb.start - _NEAR)
        near = self._doc.tokens_in(Span(start, min(passage.span.end, verb.end + _NEAR)))
        is_after_aside = _AFTER_ASIDE.search(self._doc.text, start, verb.start)
        own = verb.start if is_after_aside else passage.span.start
        cues = (token for token in near if token.norm in WORDS["attributing"])
        return any(cue.start >= own or cue.norm not in WORDS["brief"] for cue in cues)

    def _read(self, passage: Passage, names: Names) -> None:
        number = len(self.passages)
        subject = _introduced(passage, names) or find_subject(passage, names)
        actor = _actor(passage, names, subject)
        self.passages.append((passage, names, subject))
        named = [self._speakers.named(name) for name in names.values()]
        for who in named:  # "His brother Ian" is "Ian Voss" later.
            if who not in self._named and (known := self._first_names.get(who.given[:1])):
                self._named[who] = known
        words = {token.norm for token in passage.tokens}
        if actor:
            who = self._speakers.named(actor)
            is_bystander = words & WORDS["bystanders"] and words.isdisjoint(_CUES)
            is_bystander = is_bystander or actor.titles & WORDS["bystanders"]
            self._person = None if is_bystander or not who.is_human else who
            # News gives a suspect's age, or their name straight after the lead.
            if passage.word(actor.part.stop + 1).isdigit() or (self._has_charge and number == 1):
                self._guess_the_unnamed()
        self._current = next((self._named[w] for w in named if w in self._named), self._current)
        for part, cue in phrases_in(passage, _EVERY_CUE):
            if self._counts(passage, part, cue, words):
                name = _object_of(passage, names, part) if cue in WORDS["transitive"] else None
                self._note(passage, part, cue, name or self._subject_of(number, part.start))
        if self._current and (passage.span in self._current.evidence or self._current.who in named):
            self._last_seen = number
        is_fresh = number - self._last_seen <= _FRESH
        self._topics.append((passage.span.start, self._current if is_fresh else None))

    def _counts(self, passage: Passage, part: range, cue: str, words: set[str]) -> bool:
        """Whether the cue has its legal sense here, and tells of what has happened."""
        stage, before = _CUES[cue], set(map(passage.word, range(part.start - 4, part.start)))
        if cue in WORDS["vague"] and words.isdisjoint(WORDS["law"]):
            return any(suspect.is_charged for suspect in self.suspects)
        return not (
            (cue in ("allegations", "accusations") and "against" not in words)
            or (stage == "convicted" and before & WORDS["not_yet"])
            or (stage == "quashed" and "conviction" not in words)
            or (cue == "charged" and passage.word(part.stop) in WORDS["other_senses"])
            or (stage == "wrongs" and passage.word(part.start - 1) in ("was", "were", "been"))
            # A sentence names nobody, so it is that of whoever was convicted.
            or (stage == "sentence" and (self._verdicts or words & WORDS["not_yet"]))
        )

    def _note(self, passage: Passage, part: range, cue: str, mention: Mention | None) -> None:
        stage, is_lead = _CUES[cue], len(self.passages) == 1
        if mention and mention.text.lower() in word_lists("checks/identity")["groups"]:
            mention = None  # "A Romanian national" is no name.
        is_named = bool(mention and mention.form == "name")
        is_pronoun = passage.word(0) in ("he", "she") or passage.word(1) in ("case", "trial")
        if is_pronoun and not is_named and self._person and stage != "wrongs":
            suspect = self._name(self._person, 2 * LEAD)
        elif stage in _VERDICTS and self._verdicts and not (is_named or is_pronoun):
            return  # "The pair will be sentenced" is not of the third, who was named last.
        else:
            last = self._current
            is_unnamed_convict = last and not last.who and "convicted" in last.stages
            if is_named and stage == "awaiting" and is_unnamed_convict:
                self._current = None  # The convicted await no trial, so this is someone else.
            suspect = self._suspect(mention)
        self._current = suspect
        suspect.stages.add(stage)
        suspect.evidence[passage.span] = None
        suspect.is_a_guess &= not (is_named or is_pronoun)
        is_dated = any(passage.word(at).endswith("day") for at in (part.stop, part.stop + 1))
        is_anew = cue in WORDS["anew"] or (stage == "charged" and (self._has_charge or is_dated))
        suspect.is_charged_anew |= is_lead and is_anew
        self._opens_with_charge |= is_lead and stage != "wrongs"
        if stage in _VERDICTS:
            self._has_verdict = True
            self._verdicts.add(passage.span)

    def _agent_of(self, number: int, verb: int) -> Mention | None:
        """The name in "was stabbed by Ian Voss"."""
        passage, names, _ = self.passages[number]
        by = passage.run_end(verb, lambda i: passage.word(i) != "by")
        return names.get(by + 1) if passage.word(verb - 1) in ("was", "were") else None

    def _subject_of(self, number: int, verb: int) -> Mention | None:
        """The name or pronoun just before a word, or else the subject of its sentence."""
        passage, names, subject = self.passages[number]
        index = verb - 1
        while passage.word(index) in WORDS["between"] or passage.word(index).isdigit():
            index -= 1
        if passage.word(index) in ("he", "she", "they", "which"):
            return _SOMEONE
        is_relative = "who" in map(passage.word, range(index, verb))
        # In "A friend of Ian Voss was charged", it was the friend.
        is_kin = subject and subject.determiner == "a" and passage.word(subject.part.stop) == "of"
        if (name := names.get(index)) and not (is_kin and index == verb - 1):
            before = passage.word(name.part.start - 1 - len(name.titles))
            if before not in LINKS - {"that"} and (is_relative or not before.endswith("ed")):
                return name
        if not subject or passage.word(subject.part.start - 1) == "(":  # a dateline
            is_same = passage.word(1) in _STAND_INS or passage.word(1).endswith("-year-old")
            return _SOMEONE if passage.word(0) == "the" and is_same else None
        if verb - subject.part.stop > _FARTHEST_SUBJECT:
            return None
        gap = map(passage.word, range(subject.part.stop, verb))
        if passage.is_quoted[verb] or not WORDS["attributing"].isdisjoint(gap):
            return _SOMEONE  # The subject only tells of it.
        return None if is_relative and index - subject.part.stop > 1 else subject

    def _suspect(self, mention: Mention | None) -> Suspect:
        number, last = max(len(self.passages) - 1, 0), self._current
        if mention and mention.form == "name" and not mention.titles & WORDS["bystanders"]:
            return self._name(self._speakers.named(mention), LEAD)
        is_new = mention and not WORDS["newcomers"].isdisjoint((mention.determiner, *mention.words))
        if not last or (is_new and (last.who or last.first < number)):
            self.suspects.append(last := Suspect(None, number))
        return last

    def _guess_the_unnamed(self) -> None:
        last, who = self._current, self._person
        is_near = last and len(self.passages) - 1 - last.first < LEAD
        if last and who and is_near and not last.who and who not in self._named:
            last.who, last.is_a_guess, self._named[who] = who, True, last

    def _name(self, who: Speaker, reach: int) -> Suspect:
        """In "A man was charged. Ian Voss, 40, ...", the name is his."""
        if who not in self._named:
            number, last = len(self.passages) - 1, self._current
            is_theirs = last and (who.is_human or not last.evidence) and number - last.first < reach
            if not last or last.who or not is_theirs:
                self.suspects.append(last := Suspect(None, number))
            last.who, self._named[who] = who, last
            self._first_names[(who.name.lower(),)] = last
        return self._named[who]


def _introduced(passage: Passage, names: Names) -> Mention | None:
    """The subject of "His cousin, Ian Voss, 40, ..."."""
    comma = passage.run_end(0, passage.is_in_phrase)
    name = names.get(comma + 1) if passage.word(comma) == "," else None
    is_described = passage.word(0) in ("a", "an", "the", "his", "her", "their") and comma < _REACH
    is_name = name and name.words[1:] and passage.word(name.part.stop) == ","
    return name if is_described and is_name else None


def _actor(passage: Passage, names: Names, subject: Mention | None) -> Mention | None:
    """The subject, if it has a full name, or else the first such name with an age or a verb."""
    for name in names.values():
        after = name.part.stop
        is_active = passage.word(after + 1).isdigit() or can_be(kind_of(passage.word(after)), PAST)
        if name.words[1:] and (name == subject or is_active) and not passage.is_quoted[after - 1]:
            return name
    return subject if subject and subject.form == "name" else None


def _is_cut_off(passage: Passage, subject: range, verb: int) -> bool:
    """Whether a clause with a subject of its own may have begun before the verb."""
    gap = [word for word in map(passage.word, range(subject.stop, verb)) if word != ","]
    gap = gap[1:] if gap and gap[0].isdigit() else gap
    return not WORDS["clauses"].isdisjoint(gap[1:] if gap[:1] == ["who"] else gap)


def _object_of(passage: Passage, names: Names, cue: range) -> Mention | None:
    """The one who follows "arrested" or "allegations against", past any description."""
    after = cue.stop
    if passage.word(cue.start) in ("allegations", "accusations"):
        after = passage.run_end(after, lambda i: passage.word(i) != "against") + 1
    is_passive = passage.word(cue.start - 1) in ("was", "were", "been", "is", "are", "be", "being")
    if is_passive or passage.word(after) in LINKS or not passage.is_word(after):
        return None
    start = passage.run_end(after, lambda i: i not in names and passage.word(i) not in LINKS)
    name = names.get(start) if start - after < _REACH else None
    if name and passage.word(after) not in ("a", "an"):
        is_modifier = passage.word(name.part.stop) == "'s" or passage.word(name.part.stop) in NOUNS
        return _SOMEONE if is_modifier else name
    return Mention("description", "person", cue, "", (), "", passage.word(after))
