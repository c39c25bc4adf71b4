"""Find those whom a story accuses, and whether it shows that they were heard or asked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from biascore.report.sources import Source
from biascore.sources import vocabulary as v
from biascore.sources.mentions import Mention
from biascore.sources.passages import Passage
from biascore.sources.speakers import Speaker, Speakers
from biascore.sources.tokens import Tag, tokenize
from biascore.text.spans import Span, index_at

# The subject of one of these verbs is said to have done wrong.
_WRONGS = v.word_set(
    """stole stolen steals stealing forged forging lied lying defrauded defrauding embezzled
    embezzling bribed harassed harassing assaulted falsified falsifying pocketed pocketing cheated
    cheating swindled groped raped abused molested bullied extorted laundered misappropriated
    misused fabricated plagiarized plagiarised rigged siphoned skimmed skimming faked doctored
    overcharged underpaid misled deceived robbed conned scammed"""
)
_WRONGDOERS = v.word_set("thief liar crook fraud fraudster forger cheat swindler corrupt")
_CRIMES = v.word_set("fraud theft forgery perjury bribery embezzlement kickbacks bribes")
_ACCUSING = v.word_set("accuse accuses accused accusing sued suing sues")
_CHARGES = v.word_set("allegation allegations accusation accusations")
# These allege a crime even where the sentence names no culprit.
_THEFT = re.compile(r"(?<!the )\b(?:theft|forgery|embezzlement|bribery|forged|embezzled)\b")
_CUES = _WRONGS | _WRONGDOERS | _CRIMES | _ACCUSING | _CHARGES
_WORD = re.compile(r"\w+")
_WAS_ASKED = re.compile(
    r"\b(?:(?:declin|refus)\w+ (?:\w+ ){0,4}"
    r"(?:comment|interview|answer|respond|discuss|speak|request)"
    r"|(?:not|\w+n['’]t|never|yet to|failed to) (?:\w+ ){0,3}(?:respond|repl[iy]|comment|answer"
    r"|reached|contacted|available|return\w* (?:\S+ ){0,3}(?:call|message|e-?mail|request))"
    r"|no (?:\w+ )?(?:comment|response|reply|answer)|(?:for|seeking) (?:an? )?(?:comment|response)"
    r"|(?:asked|invited) to (?:comment|respond)|unanswered|unreturned|unavailable|reached out"
    r"|(?:been|was|were|has) (?:approached|contacted)|not returned|hung up"
    r"|(?:efforts|attempts) to (?:reach|contact))",
    re.IGNORECASE,
)
_DENIES = re.compile(r"\b(?:den(?:y|ies|ied|ying|ials?)|plead(?:s|ed)?|pled|comment)\b")
# After a verdict or a death, there is no answer to ask for.
_ANSWERS = re.compile(
    r"\b(?:(?:reject|dismiss|disput|refut|contest|defend)(?:s|es|ed|ing)|innocen\w+|apologi[sz]\w+"
    r"|admit\w*|confess\w+|convicted|found guilty|sentenced|acquitted|died|was killed)\b"
)
_IN_CHARGE = v.OFFICES | v.word_set("executive ceo director owner official officials aide aides")


@dataclass(frozen=True)
class Accused:
    name: str
    evidence: tuple[Span, ...]


def unanswered(text: str, sentences: Sequence[Span], sources: Sequence[Source]) -> list[Accused]:
    """Those who are accused, play a part in the story, and neither speak nor were asked."""
    if _CUES.isdisjoint(_WORD.findall(text)):
        return []
    story = _Story(text, sentences, sources)
    return [
        Accused(who.name, tuple(sentences[number] for number in numbers))
        for who, numbers in story.accused().items()
        if story.is_central(who, numbers) and not story.was_heard(who)
    ]


class _Story:
    def __init__(self, text: str, sentences: Sequence[Span], sources: Sequence[Source]) -> None:
        self.texts = [text[start:end] for start, end in sentences]
        # An accusation often stands inside a quotation, so quotations are read as plain words.
        self.passages = [Passage(text, tokenize(text, sentence, ())) for sentence in sentences]
        self.speakers = Speakers(m for passage in self.passages for m in passage.mentions)
        said = sorted(statement.span for source in sources for statement in source.statements)
        self.is_attributed = [index_at(said, sentence) is not None for sentence in sentences]
        self.heard = {word for source in sources for word in _answers_for(source)}
        self.named_in: defaultdict[Speaker, set[int]] = defaultdict(set)
        for number, passage in enumerate(self.passages):
            for name in (m.owner if m.form != "name" else m for m in passage.mentions):
                if name and name.form == "name" and self.speakers.is_sure_name(name):
                    self.named_in[self.speakers.named(name)].add(number)

    def accused(self) -> dict[Speaker, list[int]]:
        """The sentences that accuse each party. A headline only repeats them."""
        found: defaultdict[Speaker, set[int]] = defaultdict(set)
        for number, passage in enumerate(self.passages):
            is_attributed = self.is_attributed[number]
            targets = list(_targets(passage, is_attributed=is_attributed))
            accused = [self._resolve(target.apposed or target, is_attributed) for target in targets]
            if is_attributed and not targets and _THEFT.search(self.texts[number]):
                accused = [self._complained_of]
            for who in accused if number > 0 or self.texts[0].endswith((".", '"', "”")) else ():
                if who and who.kind == "named":
                    found[who].add(number)
        return {who: sorted(numbers) for who, numbers in found.items()}

    def _resolve(self, target: Mention, is_attributed: bool) -> Speaker | None:
        if target.form in ("pronoun", "body") and not is_attributed:
            return None
        if target.form == "pronoun":
            return self._talked_about[False] if target.head in ("he", "she") else None
        if target.form == "body" and target.head in v.STAND_INS and target.determiner == "the":
            return self._talked_about[True]
        return self.speakers.resolve(target, speaks=False) if target.form != "thing" else None

    @cached_property
    def _talked_about(self) -> dict[bool, Speaker | None]:
        """The person, and the body, that an accuser's "he" or "the company" would mean."""
        found = {}
        for is_body in (False, True):
            counts = Counter(
                {
                    who: len(numbers)
                    for who, numbers in self.named_in.items()
                    if (who.nature == "body" if is_body else who.is_human) and min(numbers) < 3
                }
            )
            found[is_body] = next((who for who, _ in counts.most_common(1)), None)
        return found

    @cached_property
    def _complained_of(self) -> Speaker | None:
        """The person whom "it was theft" is about, if the sources keep naming one."""
        who = self._talked_about[False]
        named_by_sources = sum(self.is_attributed[n] for n in self.named_in[who]) if who else 0
        return who if named_by_sources > 1 else None

    def is_central(self, who: Speaker, accused_in: list[int]) -> bool:
        """A charge recalled in passing, deep in a story about something else, needs no answer."""
        appears_in = self.named_in[who].union(accused_in)
        if len(accused_in) > 1:
            return min(appears_in) < 4
        # One accusation against a government or a party is the daily business of politics.
        return who.is_human and accused_in[0] < 2 + (len(appears_in) > 1)

    def was_heard(self, who: Speaker) -> bool:
        """Doubt counts as yes, since a wrong question costs trust."""
        words = _WORD.findall(who.name.lower())
        own = [word for word in words if word not in v.IN_BODY_NAMES | v.PREPOSITIONS] or words
        if who.is_human:
            speaks = not self.heard.isdisjoint([own[-1], *(who.roles & v.OFFICES)])
        else:  # "Chinese officials" answer for China.
            speaks = not {word[:4] for word in self.heard}.isdisjoint(word[:4] for word in own)
        if speaks or "" in self.heard:
            return True
        return any(self._is_about(who, number) for number in self._replies)

    @cached_property
    def _replies(self) -> list[int]:
        """An accuser's "he never answered" does not show that the reporter asked."""
        return [
            number
            for number, text in enumerate(self.texts)
            if _DENIES.search(text)
            or (
                not self.is_attributed[number]
                and (_WAS_ASKED.search(text) or _ANSWERS.search(text))
            )
        ]

    def _is_about(self, who: Speaker, number: int) -> bool:
        subject = self.passages[number].subject
        if number in self.named_in[who] or subject is None:
            return True
        is_unsure = subject.form == "name" and not self.speakers.is_sure_name(subject)
        if is_unsure or subject.form in ("thing", "document"):
            return bool(_WAS_ASKED.search(self.texts[number]))
        stand_ins = v.PRONOUNS | v.SPOKESPEOPLE | v.STAND_INS | who.roles | {"office", "campaign"}
        return subject.head in stand_ins - {"prosecutor", "prosecutors"}


def _targets(passage: Passage, *, is_attributed: bool) -> Iterator[Mention]:
    tokens = passage.tokens
    is_claim = is_attributed or any(token.word.startswith("alleg") for token in passage.words)
    for index, token in enumerate(passage.words):
        if token.word not in _CUES or token.tag is Tag.CAPITALISED:
            continue
        target = None
        if token.word in _ACCUSING:
            target = passage.subject_of_passive(index) or passage.starting_at.get(index + 1)
        elif token.word in _CHARGES:
            following = [token.word for token in tokens[index + 1 : index + 8]]
            if following[0] in ("against", "of") and "against" in following:
                target = passage.starting_at.get(index + following.index("against") + 2)
        elif is_claim and token.word in _WRONGS:
            is_posture = token.word == "lying" and tokens[index + 1].word in ("on", "in", "down")
            target = None if is_posture else passage.subject_of(index)
        elif is_claim:
            verb = index - 1 - (tokens[index - 1].word == "a")
            verbs = v.BE if token.word in _WRONGDOERS else v.word_set("took accepted")
            if tokens[verb].word in verbs or tokens[verb].word == "committed":
                target = passage.subject_of(verb)
        if target:
            yield target


def _answers_for(source: Source) -> list[str]:
    """The words that name whoever a source is or speaks for. An empty word stands for anyone."""
    name = _WORD.findall(source.name.lower())
    description = _WORD.findall(source.description.lower()) if source.named else name
    is_agent = not (v.SPOKESPEOPLE | _IN_CHARGE).isdisjoint(description)
    is_agent = (is_agent or source.kind == "described") and "former" not in description
    words = [*(name if source.named else []), *(description if is_agent else [])]
    is_someones = not {"his", "her", "its", *v.STAND_INS}.isdisjoint(description)
    return [*words, ""] if is_someones and not v.SPOKESPEOPLE.isdisjoint(description) else words
