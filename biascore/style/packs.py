"""The bundled packs, whose rules are the data files in assets/style."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import msgspec

from biascore.fixes.grammar import is_headline
from biascore.storage.paths import ASSETS
from biascore.style.patterns import Index, Match, Pattern, Vocabulary, fill
from biascore.style.rules import Rule, Status
from biascore.style.tokens import Tokens, words_of
from biascore.text.spans import Span
from biascore.text.words import begins_sentences

FOLDER = ASSETS / "style"
HOUSE = "house"  # This stands for a desk's own list in a rule's id.
_JOINED = re.compile(r"(?:[#@=]|\w\.|\w(?<!\b[Ee]x)-|[./]\w*/[\w/-]*)\Z")


@dataclass(frozen=True, kw_only=True)
class PackRule(Rule):
    """Its `needs` and `unless` are patterns, like those in `match`."""

    status: Status = "avoid"
    match: tuple[str, ...]
    reason: str = ""  # It is the pack's, if empty.
    story_needs: tuple[str, ...] = ()  # These two look at the whole text.
    story_unless: tuple[str, ...] = ()
    catches: str
    leaves: str


class _PackFile(msgspec.Struct, forbid_unknown_fields=True):
    rule: tuple[PackRule, ...]


@dataclass(frozen=True)
class Pack:
    id: str
    title: str
    description: str
    reason: str = "stereotype"

    @cached_property
    def rules(self) -> tuple[PackRule, ...]:
        content = tomllib.loads((FOLDER / f"{self.id}.toml").read_text("utf-8"))
        return msgspec.convert(content, _PackFile).rule


PACKS = {
    pack.id: pack
    for pack in (
        Pack(
            "disability",
            "Disability and mental health",
            "Pity, dated terms, and a diagnosis used as a name or an insult.",
        ),
        Pack(
            "suicide-addiction",
            "Suicide and addiction",
            "Wording that treats either as a crime, a failing or a person's whole identity.",
        ),
        Pack("age", "Age", "Labels and asides that belittle older or younger people."),
        Pack(
            "sex-lgbtq",
            "Sex and LGBTQ people",
            "Needless gender, looks, dated terms, and soft words for sexual violence.",
        ),
        Pack(
            "race-religion-migration",
            "Race, religion and migration",
            "Dated or demeaning terms, and people described as floods or as illegal.",
        ),
        Pack(
            "poverty",
            "Homelessness and poverty",
            "Labels that blame people for being poor, or write off where they live.",
        ),
        Pack(
            "crime",
            "Crime before a verdict",
            "Guilt stated as fact in a story of arrest or charge, and labels for past offences.",
            "judgement",
        ),
        Pack(
            "euphemism",
            "Official euphemism",
            "The soft words of armies, police, governments and employers, in the writer's voice.",
            "label",
        ),
        Pack(
            "politics",
            "Contested political labels",
            "One side's name for a cause, policy or opponent, from left and right alike.",
            "label",
        ),
    )
}


def rule_id(source: str, rule: Rule) -> str:
    return f"{source}/{'-'.join(words_of(rule.term))}"


def list_name(rule_id: str) -> str:
    """The list that a finding's `rule` came from."""
    source = rule_id.partition("/")[0]
    if source == HOUSE:
        return "Your house style"
    return PACKS[source].title if source in PACKS else source


class PackMatch(NamedTuple):
    span: Span
    pack: Pack
    rule: PackRule
    replacements: tuple[str, ...]


class Story:
    """The sentences of one text, since a rule may depend on what the others say."""

    def __init__(self, sentences: Sequence[Tokens], packs_off: Sequence[str]) -> None:
        self._packs_off = packs_off
        self._tells = cache(lambda cues: _cues(cues).occurs_in(sentences))

    def find(self, tokens: Tokens) -> Iterator[PackMatch]:
        """Every match, with offsets in the sentence. They may overlap."""
        if len(self._packs_off) == len(PACKS):
            return
        says = cache(lambda cues: _cues(cues).occurs_in([tokens]))
        for match, pattern, (pack, rule) in _index().find(tokens):
            if (
                pack.id in self._packs_off
                or _is_name(tokens, match, pattern)
                or _is_mention(tokens, match)
                or (rule.needs and not says(rule.needs))
                or (rule.unless and says(rule.unless))
                or (rule.story_needs and not self._tells(rule.story_needs))
                or (rule.story_unless and self._tells(rule.story_unless))
            ):
                continue
            offered = pattern.replacements or rule.replacements
            replacements = tuple(fill(new, tokens, match) for new in offered)
            yield PackMatch(tokens.span(match.first, match.end), pack, rule, replacements)


@cache
def _vocabulary() -> Vocabulary:
    return Vocabulary(_lists())


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads((FOLDER / "lists.toml").read_text("utf-8"))


@cache
def _cue_vocabulary() -> Vocabulary:
    """Cues are read as they are needed, so their capitals must not change what counts as a name."""
    return Vocabulary(_lists())


@cache
def _index() -> Index[tuple[Pack, PackRule]]:
    return Index(
        (Pattern(source, _vocabulary()), (pack, rule))
        for pack in PACKS.values()
        for rule in pack.rules
        for source in rule.match
    )


@cache
def _cues(sources: tuple[str, ...]) -> Index[None]:
    return Index((Pattern(source, _cue_vocabulary()), None) for source in sources)


def _is_name(tokens: Tokens, match: Match, pattern: Pattern) -> bool:
    """Whether the words are part of a name, a title, an address or a longer word."""
    start, end = tokens.span(match.first, match.end)
    text = tokens.text
    if _JOINED.search(text, max(start - 80, 0), start) or re.match(r"[-@]\w", text[end : end + 2]):
        return True
    if is_headline(text):
        return False

    def is_telling(at: int) -> bool:
        """A capital tells of a name unless the word always has one, or opens the sentence."""
        typed = tokens.typed(at)
        if not typed[:1].isupper() or tokens.words[at] in _vocabulary().capitalised:
            return False
        return at > 0 and tokens.typed(at - 1) not in _BEFORE_A_CAPITAL and typed != "I"

    if any(map(is_telling, range(match.first, match.end))):
        return True
    before = tokens.typed(match.first - 1)
    joins_before = (
        text[start].isupper() and is_telling(match.first - 1) and not begins_sentences(before)
    )
    joins_after = tokens.typed(match.end - 1)[0].isupper() and is_telling(match.end)
    return joins_before or (joins_after and not pattern.ends_with_a_name)


_BEFORE_A_CAPITAL = frozenset("“\"‘'([:—–-•*")


def _is_mention(tokens: Tokens, match: Match) -> bool:
    """Whether the sentence is about the words, or says whose they are."""
    at = match.first
    while at and tokens.words[at - 1] in ("“", '"', "‘", "'", "the", "a", "an"):
        at -= 1
    if _vocabulary().choice("@before_a_mention").precedes(tokens, at):
        return True
    # In "they call the levy a death tax", a few words stand between the verb and the name.
    if {"a", "an", "as"} & set(tokens.words[max(at - 1, 0) : match.first]):
        verbs = _vocabulary().choice("@naming_verb").phrases
        if any(word in verbs for word in tokens.words[max(at - 5, 0) : max(at - 1, 0)]):
            return True
    at = match.end
    while tokens.typed(at) in ("”", '"', "’", "'", ","):
        at += 1
    return any(_vocabulary().choice("@after_a_mention").ends(tokens, at))
