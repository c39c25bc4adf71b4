"""Captions and picture credits, which stand in a story but are no part of it."""

import re

from biascore.text.spans import Span
from biascore.text.words import WORDS, any_of

_LONGEST_CAPTION = 500
_LABEL = rf"(?i:{any_of('caption_labels')}s?(?: (?:credits?|source))?)"
_CAPTION = re.compile(rf"{_LABEL} ?:|(?:FILE(?: PHOTO)?|Figure \d+) ?[-–—:]")

_WORD = r"(?:[A-Z]\.|St\.|(?:[ae]l-|d['’])?[^\Wa-z_][\w'’&-]{0,30}+(?:\.com|\.org)?)"
_NAME = rf"{_WORD}(?: (?:{any_of('inside_credits')} ){{0,2}}+{_WORD}){{0,4}}"
_MORE = rf"(?:(?: ?[/|—–] ?|[,;] | via )(?:{_NAME}|[a-z]++)){{0,5}}"
_BY = r"(?: ?[:/©|] ?| (?:by|copyright|courtesy|via) )(?:© ?|[Cc]ourtesy |of |the ){0,3}"
_LABELLED = rf"(?:(?:{_WORD} ){{0,2}}{_LABEL}{_BY}|© ?|Courtesy:? (?:of )?(?:the )?){_NAME}"
_SHARED = rf"{_NAME}(?: ?[/|] ?| via | for The ){_NAME}"
_AGENCY = rf"{any_of('picture_agencies')}(?: Images)?+"
# Names and a slash are a credit only where they stand apart, unlike those of a joint poll.
_CREDIT = re.compile(
    rf"[(\[] ?(?:{_LABELLED}|{_SHARED}|{_NAME}, {_AGENCY}){_MORE}\.?[)\]]"
    rf"|(?:^|(?<=[.!?)\"”|—–] ))(?:{_LABELLED}|{_SHARED}){_MORE}"
    r"(?:\.(?!\S)|(?= *(?:\r?$(?!\n[a-z])|[\"“])))"
    rf"|\b(?=[A-Z]){_LABEL}{_BY}(?:{_NAME} ?/ ?(?:{_AGENCY}|{_WORD})|{_AGENCY})"
    rf"|\b{_NAME}(?:(?: ?[/|] ?|[—–]| via ){_AGENCY}){{1,3}}(?=\Z|\s+[^\sa-z])",
    re.MULTILINE,
)
# Most paragraphs have none of these, and are spared the search.
_SIGNS = {"/", "|", "©", " via ", " for The ", "Courtesy"} | WORDS["picture_agencies"]
_SIGNS |= {case(label) for label in WORDS["caption_labels"] for case in (str, str.lower, str.upper)}


def find_credits(text: str, blocks: list[Span]) -> list[Span]:
    """Such as "Photo: Ana Velde/Harbor Press" and "(Ana Velde/AP)"."""
    return [
        Span(*found.span()).shifted(start)
        for start, end in blocks
        if any(map(text[start:end].__contains__, _SIGNS))
        for found in _CREDIT.finditer(text[start:end])
    ]


def is_caption(block: str, *, ends_in_credit: bool) -> bool:
    return len(block) <= _LONGEST_CAPTION and (ends_in_credit or bool(_CAPTION.match(block)))
