"""Who in a story is accused, charged or convicted, person by person. No model is needed."""

from bisect import bisect_right
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from operator import attrgetter, itemgetter

from biascore.sources.mentions import find_subject
from biascore.sources.names import Mention, Names
from biascore.sources.passages import Passage
from biascore.sources.speakers import Speaker, Speakers
from biascore.sources.vocabulary import LINKS, NOUNS
from biascore.text.doc import Doc
from biascore.text.spans import Span
from biascore.text.word_lists import word_lists

WORDS = word_lists("story/charges")
_STAGES = ("dead", "awaiting", "convicted", "charged", "accused", "wrongs")
_CUES = {cue: stage for stage in reversed(_STAGES) for cue in WORDS[stage]}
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

    @property
    def is_charged(self) -> bool:
        return bool(self.stages - {"accused", "wrongs"})


def phrases_in(passage: Passage, wanted: Set[str]) -> Iterator[tuple[range, str]]:
    """The longest at each place, with none inside another."""
    words, end = [token.norm for token in passage.tokens], 0
    for start in range(len(words)):
        for stop in range(min(start + _LONGEST_CUE, len(words)), start, -1) if start >= end else ():
            if (phrase := "_".join(words[start:stop])) in wanted:
                yield range(start, end := stop), phrase
                break


class Charges:
    def __init__(self, doc: Doc) -> None:
        self.suspects: list[Suspect] = []
        self.passages: list[tuple[Passage, Names, Mention | None]] = []
        self._named: dict[Speaker, Suspect] = {}
        self._current: Suspect | None = None  # the last suspect whom the story spoke of
        self._topics: list[tuple[int, Suspect | None]] = []
        self._doc, self._has_verdict, self._last_seen = doc, False, 0
        words = "_".join(token.norm for token in doc.tokens)
        if any(cue in words for cue in _CUES):
            self._speakers = Speakers(doc)
            for passage, names in self._speakers.passages():
                self._read(passage, names)

    def is_untried(self, suspect: Suspect | None) -> bool:
        """Beside a verdict, an arrest may be old news, so only a trial to come will do."""
        if not suspect or {"convicted", "dead"} & suspect.stages:
            return False
        return "awaiting" in suspect.stages or not self._has_verdict

    def is_about_the_untried(self, span: Span) -> bool:
        """Whether the suspect last spoken of, by the end of this sentence, is yet to be tried."""
        at = max(bisect_right(self._topics, span.start, key=itemgetter(0)) - 1, 0)
        first = next((one for one in self.suspects[:1] if at <= one.first), None)
        suspect = self._topics[at][1] or first if self.suspects else None
        if not suspect or suspect.stages == {"wrongs"}:
            return False
        return (suspect.first < LEAD or "awaiting" in suspect.stages) and self.is_untried(suspect)

    def is_done_by_the_untried(self, verb: Span) -> bool:
        """Whether the writer says this of someone who is charged, with no attribution so far."""
        at = bisect_right(self._topics, verb.start, key=itemgetter(0)) - 1
        if at < 0:  # A headline's grammar hides who did what.
            return False
        passage = self.passages[at][0]
        start = max(self._doc.block_at(verb).span.start, verb.start - _NEAR)
        near = self._doc.tokens_in(Span(start, min(passage.span.end, verb.end + _NEAR)))
        if not WORDS["attributing"].isdisjoint(token.norm for token in near):
            return False
        index = bisect_right(passage.tokens, verb.start, key=attrgetter("end"))
        name = self._subject_of(at, index)
        if not name or (name.part and _is_cut_off(passage, name.part, index)):
            return False
        if name.form == "name":
            suspect = self._named.get(self._speakers.named(name))
        else:
            is_same = name is _SOMEONE or name.head in WORDS["stand_ins"]
            suspect = self._topics[at][1]
            suspect = suspect if is_same or (suspect and suspect.first == at) else None
        return bool(suspect and suspect.is_charged and self.is_untried(suspect))

    def _read(self, passage: Passage, names: Names) -> None:
        number, subject = len(self.passages), find_subject(passage, names)
        self.passages.append((passage, names, subject))
        named = [self._speakers.named(name) for name in names.values()]
        words = {token.norm for token in passage.tokens}
        if self._current and not self._current.who and subject and subject.form == "name":
            who, age = self._speakers.named(subject), passage.word(subject.part.stop + 1)
            is_bystander = words & WORDS["bystanders"] and words.isdisjoint(_CUES)
            is_next = number - self._current.first < LEAD
            if is_next and age.isdigit() and who not in self._named and not is_bystander:
                self._name(who)
        self._current = next((self._named[w] for w in named if w in self._named), self._current)
        for part, cue in phrases_in(passage, _CUES.keys()):
            if cue in ("allegations", "accusations") and "against" not in words:
                continue
            stage, before = _CUES[cue], set(map(passage.word, range(part.start - 4, part.start)))
            if (
                (stage == "convicted" and before & WORDS["not_yet"])
                or (cue == "charged" and passage.word(part.stop) in WORDS["other_senses"])
                or (stage == "wrongs" and passage.word(part.start - 1) in ("was", "were", "been"))
            ):
                continue
            name = _object_of(passage, names, part) if cue in WORDS["transitive"] else None
            self._current = suspect = self._suspect(name or self._subject_of(number, part.start))
            suspect.stages.add(stage)
            suspect.evidence[passage.span] = None
            self._has_verdict |= stage in ("convicted", "dead")
        if self._current and (passage.span in self._current.evidence or self._current.who in named):
            self._last_seen = number
        is_fresh = number - self._last_seen <= _FRESH
        self._topics.append((passage.span.start, self._current if is_fresh else None))

    def _subject_of(self, number: int, verb: int) -> Mention | None:
        """The name or pronoun just before a word, or else the subject of its sentence."""
        passage, names, subject = self.passages[number]
        index = verb - 1
        while passage.word(index) in WORDS["between"] or passage.word(index).isdigit():
            index -= 1
        if passage.word(index) in ("he", "she", "they", "which"):
            return _SOMEONE
        is_relative = "who" in map(passage.word, range(index, verb))
        if name := names.get(index):
            before = passage.word(name.part.start - 1)
            if before not in LINKS - {"that"} and (is_relative or not before.endswith("ed")):
                return name
        if not subject or passage.word(subject.part.start - 1) == "(":  # a dateline
            return None
        if verb - subject.part.stop > _FARTHEST_SUBJECT:
            return None
        gap = map(passage.word, range(subject.part.stop, verb))
        if passage.is_quoted[verb] or not WORDS["attributing"].isdisjoint(gap):
            return _SOMEONE  # The subject only tells of it.
        return None if is_relative and index - subject.part.stop > 1 else subject

    def _suspect(self, mention: Mention | None) -> Suspect:
        number, last = len(self.passages) - 1, self._current
        if mention and mention.form == "name" and not mention.titles & WORDS["bystanders"]:
            who = self._speakers.named(mention)
            if who not in self._named:
                self._name(who)
            return self._named[who]
        is_new = mention and mention.determiner in ("a", "an", "another")
        if not last or (is_new and last.first < number):
            self.suspects.append(last := Suspect(None, number))
        return last

    def _name(self, who: Speaker) -> None:
        """In "A man was charged. Ian Voss, 40, ...", the name is his."""
        number, last = len(self.passages) - 1, self._current
        if not last or last.who or number - last.first >= LEAD or not who.is_human:
            self.suspects.append(last := Suspect(None, number))
        last.who, self._named[who] = who, last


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
