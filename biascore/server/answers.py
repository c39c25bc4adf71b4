"""What a client gets back in LanguageTool's protocol."""

import msgspec
from msgspec import Struct

from biascore import __version__
from biascore.server.parameters import CheckForm
from biascore.storage import Count

_ENGLISH = {
    "en": "English",
    "en-US": "English (US)",
    "en-GB": "English (GB)",
    "en-AU": "English (Australian)",
    "en-CA": "English (Canadian)",
    "en-NZ": "English (New Zealand)",
    "en-ZA": "English (South African)",
}
_UNSUPPORTED = "zz"  # LanguageTool's code for a language that it cannot check.


class Offered(Struct, rename="camel"):
    name: str
    code: str
    long_code: str


LANGUAGES = tuple(Offered(name, "en", code) for code, name in _ENGLISH.items())


class Category(Struct):
    id: str
    name: str = ""


class Rule(Struct, rename="camel"):
    id: str
    category: Category
    description: str = ""
    issue_type: str = "style"
    tags: tuple[str, ...] = ()


class Replacement(Struct):
    value: str


class Context(Struct):
    text: str
    offset: Count
    length: Count


class MatchType(Struct, rename="camel"):
    type_name: str = "Hint"


class Match(Struct, rename="camel"):
    """Offsets count UTF-16 units in the client's text, with its markup."""

    message: str
    offset: Count
    length: Count
    replacements: tuple[Replacement, ...]
    context: Context
    rule: Rule
    short_message: str = ""
    sentence: str = ""
    type: MatchType = msgspec.field(default_factory=MatchType)
    # Both ask a client to hold the underline back until the sentence is finished.
    ignore_for_incomplete_sentence: bool = True
    context_for_sure_match: int = -1


class Detected(Struct):
    name: str
    code: str
    confidence: float = 1.0  # Clients need a number, though our test says only yes or no.


class Language(Struct, rename="camel"):
    name: str
    code: str
    detected_language: Detected


class Software(Struct, rename="camel"):
    name: str = "biascore"
    version: str = __version__
    build_date: str = ""
    api_version: int = 1
    premium: bool = False
    status: str = ""


class Warnings(Struct, rename="camel"):
    incomplete_results: bool = False
    incomplete_results_reason: str | msgspec.UnsetType | None = msgspec.UNSET


class Answer(Struct):
    software: Software
    warnings: Warnings
    language: Language
    matches: list[Match]


def is_english(code: str) -> bool:
    return code.replace("_", "-").lower().partition("-")[0] == "en"


def language_of(form: CheckForm, *, looks_english: bool) -> Language:
    """The language that the client named, or under `auto` the one that the text is in."""
    named = [form.language, *map(str.strip, form.preferred_variants.split(",")), "en-US"]
    english = _described(next(filter(is_english, named)))
    detected = english if looks_english else ("Not English", _UNSUPPORTED)
    used = detected if form.language.lower() == "auto" else _described(form.language)
    return Language(*used, Detected(*detected))


def _described(code: str) -> tuple[str, str]:
    wanted = code.replace("_", "-").lower()
    return next(((name, c) for c, name in _ENGLISH.items() if c.lower() == wanted), (code, code))
