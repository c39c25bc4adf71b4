"""The bundled packs, whose rules are the data files in assets/style."""

import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

import msgspec

from biascore.checks.charges import Charges
from biascore.fixes.grammar import is_headline
from biascore.report.levels import HOUSE
from biascore.storage.paths import ASSETS
from biascore.style.fitting import stands_alone
from biascore.style.patterns import Index, Match, Pattern, Vocabulary, fill
from biascore.style.rules import Rule, Status
from biascore.style.wording import Wording, words_of
from biascore.text.spans import Span
from biascore.text.words import begins_sentences

FOLDER = ASSETS / "style"
_BEFORE_A_CAPITAL = frozenset("“\"‘'([:—–-•*")
# Cues are read as they are needed, so their capitals must not change what counts as a name.
_VOCABULARY, _CUE_VOCABULARY = Vocabulary(), Vocabulary()
_JOINED = re.compile(r"(?:[#@=]|\w\.|\w(?<!\b[Ee]x)-|[./]\w*/[\w/-]*)\Z")


@dataclass(frozen=True, kw_only=True)
class PackRule(Rule):
    """Its `needs` and `unless` are patterns, like those in `match`."""

    status: Status = "avoid"
    match: tuple[str, ...]
    reason: str = ""  # The pack's, if empty
    story_needs: tuple[str, ...] = ()  # anywhere in the text
    # Only of, or by, someone who is yet to be tried
    untried: Literal["", "about", "doer"] = ""
    catches: str
    leaves: str


@dataclass(frozen=True)
class Pack:
    id: str
    title: str
    description: str
    reason: str

    @cached_property
    def rules(self) -> tuple[PackRule, ...]:
        return msgspec.convert(_read(self.id)["rule"], tuple[PackRule, ...])


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


PACKS = {name: Pack(name, **about) for name, about in _read("packs").items()}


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
    offers: list[str]
    sure: bool


class Story:
    """The sentences of one text, since a rule may depend on what the others say."""

    def __init__(self, sentences: Sequence[Wording], packs: Collection[str]) -> None:
        self._packs = packs
        self._tells = cache(lambda cues: _cues(cues).occurs_in(sentences))

    def _is_untried(self, rule: PackRule, wording: Wording, match: Match) -> bool:
        charges, span = wording.doc.once(Charges), wording.span(match.first, match.end)
        if rule.untried == "about":
            return charges.is_about_the_untried(span)
        return charges.is_done_by_the_untried(span)

    def find(self, wording: Wording) -> Iterator[PackMatch]:
        """Every match. They may overlap."""
        if not self._packs:
            return
        says = cache(lambda cues: _cues(cues).occurs_in([wording]))
        for match, pattern, (pack, rule) in _index().find(wording):
            if (
                pack.id not in self._packs
                or _is_name(wording, match, pattern)
                or _is_mention(wording, match)
                or (rule.needs and not says(rule.needs))
                or (rule.unless and says(rule.unless))
                or (rule.story_needs and not self._tells(rule.story_needs))
                or (rule.untried and not self._is_untried(rule, wording, match))
            ):
                continue
            span, known = wording.span(match.first, match.end), pattern.says_what_follows
            offers = [
                new
                for new in (fill(written, wording, match) for written in pattern.replacements)
                if new is not None and stands_alone(wording, span, new, context_known=known)
            ]
            yield PackMatch(span, pack, rule, offers, pattern.sure)


@cache
def _index() -> Index[tuple[Pack, PackRule]]:
    return Index(
        (Pattern(source, _VOCABULARY), (pack, rule))
        for pack in PACKS.values()
        for rule in pack.rules
        for source in rule.match
    )


@cache
def _cues(sources: tuple[str, ...]) -> Index[None]:
    return Index((Pattern(source, _CUE_VOCABULARY), None) for source in sources)


def _is_name(wording: Wording, match: Match, pattern: Pattern) -> bool:
    """Whether the words are part of a name, a title, an address or a longer word."""
    start, end = wording.span(match.first, match.end)
    text = wording.doc.text
    if _JOINED.search(text, max(start - 80, 0), start) or re.match(r"[-@]\w", text[end : end + 2]):
        return True
    if is_headline(wording.doc[wording.sentence]):
        return False

    def is_telling(at: int) -> bool:
        """A capital tells of a name unless the word always has one, or opens the sentence."""
        typed = wording.typed(at)
        if not typed[:1].isupper() or wording.words[at] in _VOCABULARY.capitalised:
            return False
        return at > 0 and wording.typed(at - 1) not in _BEFORE_A_CAPITAL and typed != "I"

    if any(map(is_telling, range(match.first, match.end))):
        return True
    before = wording.typed(match.first - 1)
    joins_before = (
        text[start].isupper() and is_telling(match.first - 1) and not begins_sentences(before)
    )
    joins_after = wording.typed(match.end - 1)[0].isupper() and is_telling(match.end)
    return joins_before or (joins_after and not pattern.ends_with_a_name)


def _is_mention(wording: Wording, match: Match) -> bool:
    """Whether the sentence is about the words, or says whose they are."""
    at = match.first
    while at and wording.words[at - 1] in ("“", '"', "‘", "'", "the", "a", "an"):
        at -= 1
    if _VOCABULARY.choice("@before_a_mention").precedes(wording, at):
        return True
    # In "they call the levy a death tax", a few words stand between the verb and the name.
    if {"a", "an", "as"} & set(wording.words[max(at - 1, 0) : match.first]):
        verbs = _VOCABULARY.choice("@naming_verb").phrases
        if any(word in verbs for word in wording.words[max(at - 5, 0) : max(at - 1, 0)]):
            return True
    at = match.end
    while wording.typed(at) in ("”", '"', "’", "'", ","):
        at += 1
    return any(_VOCABULARY.choice("@after_a_mention").ends(wording, at))
