"""What a client asks for in LanguageTool's protocol, and what a publishing system sends."""

import json
import locale
import re
from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta
from starlette.exceptions import HTTPException

from biascore.errors import InputError
from biascore.server.draft import Draft, Part
from biascore.storage import Probability
from biascore.text.formats.limits import MAX_CHARACTERS

Declared = TypeVar("Declared")
Ids = Annotated[str, Meta(description="Ids with commas between them, in any letter case.")]
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{1,8}){0,6}|(auto)")
_KNOWN = frozenset(name.partition("_")[0] for name in locale.locale_alias)


class CheckForm(msgspec.Struct, rename="camel"):
    """Give either text or data. Other parameters of the protocol are ignored."""

    language: Annotated[str, Meta(description="A code such as en-GB, or auto.")]
    text: str | None = None
    data: Annotated[str, Meta(description="JSON with 'text' or 'annotation'.")] | None = None
    level: Literal["default", "picky"] = "default"
    mode: Literal["all", "allButTextLevelOnly", "textLevelOnly"] = "all"
    preferred_variants: str = ""
    enabled_rules: Ids = ""
    disabled_rules: Ids = ""
    enabled_categories: Ids = ""
    disabled_categories: Ids = ""
    enabled_only: Annotated[str, Meta(description="Either true or yes switches it on.")] = ""


class Article(msgspec.Struct):
    """With no threshold, the server's own is used."""

    text: str
    threshold: Probability | None = None


class _Data(msgspec.Struct):
    text: str | None = None
    annotation: list[Part] | None = None


def protocol_id(name: str) -> str:
    """Ids are in capitals by custom, and can hold no comma."""
    return "_".join(re.findall(r"[^\W_]+", name)).upper()


class Check:
    def __init__(self, form: CheckForm) -> None:
        self.form = form
        self.draft = Draft([Part(form.text)] if form.data is None else _parts(form.data))
        check_length(self.draft.text)
        self.enabled_rules = _ids(form.enabled_rules)
        self.disabled_rules = _ids(form.disabled_rules)
        self.enabled_categories = _ids(form.enabled_categories)
        self.disabled_categories = _ids(form.disabled_categories)
        self.enabled_only = form.enabled_only.lower() in ("true", "yes")
        if self.enabled_only and (self.disabled_rules or self.disabled_categories):
            raise InputError("With enabledOnly, leave out disabledRules and disabledCategories.")
        if self.enabled_only and not (self.enabled_rules or self.enabled_categories):
            raise InputError("With enabledOnly, name some enabledRules or enabledCategories.")

    def wants(self, rule: str, category: str) -> bool:
        """What is said of a rule outweighs what is said of its category."""
        rule, category = protocol_id(rule), protocol_id(category)
        if rule in self.disabled_rules or rule in self.enabled_rules:
            return rule not in self.disabled_rules
        if self.enabled_only:
            return category in self.enabled_categories
        return category not in self.disabled_categories

    @property
    def is_idle(self) -> bool:
        """The browser add-on asks twice and joins the answers, so one of them must be empty."""
        return self.form.mode == "textLevelOnly" or not self.draft.text.strip()


def read_check(fields: Mapping[str, str]) -> Check:
    if ("text" in fields) == ("data" in fields):
        raise InputError(
            "Give either 'text' or 'data', in the address or in a form that is sent as "
            "application/x-www-form-urlencoded."
        )
    language = _LANGUAGE.fullmatch(fields.get("language", "").lower())
    if not language or not (language[1] in _KNOWN or language[2]):
        raise InputError(
            "Give 'language' as a known code, such as language=en-US, or as language=auto."
        )
    given = {name: value for name, value in fields.items() if value or name in ("text", "data")}
    return Check(declared(given, CheckForm, "A parameter"))


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise HTTPException(
            413,
            f"Your text exceeds the limit of {MAX_CHARACTERS:,} characters: it has {len(text):,}. "
            "Send it in parts.",
        )


def parsed(content: str | bytes, name: str) -> object:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON ({error}). Correct it.") from error


def declared(content: object, kind: type[Declared], name: str) -> Declared:
    try:
        # A form has only strings, so numbers are read from them.
        return msgspec.convert(content, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"{name} is not understood ({error}). See /openapi.json.") from error


def _parts(data: str) -> list[Part]:
    read = declared(parsed(data, "'data'"), _Data, "'data'")
    if (read.text is None) == (read.annotation is None):
        raise InputError("'data' needs either a 'text' or an 'annotation' key.")
    return [Part(read.text)] if read.annotation is None else read.annotation


def _ids(names: str) -> frozenset[str]:
    return frozenset(filter(None, map(protocol_id, names.split(","))))
