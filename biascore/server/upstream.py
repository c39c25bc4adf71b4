"""Spelling from a real LanguageTool server, since a client can talk to only one."""

import asyncio
import logging
from time import monotonic

import httpx2
import msgspec

from biascore.errors import InputError
from biascore.server.answers import Answer, Language, Match, Warnings, is_english
from biascore.server.parameters import Check

SPELLING = "TYPOS"
TIMEOUT_SECONDS = 3.0  # LibreOffice gives up on us after ten.
PAUSE_SECONDS = 15.0
_UNCHECKED = Warnings(True, "The spelling server gave no answer, so spelling was not checked.")
_log = logging.getLogger(__name__)


class Spelling(msgspec.Struct):
    matches: list[Match]
    language: object = None
    warnings: Warnings = msgspec.field(default_factory=Warnings)


class Upstream:
    def __init__(self, url: str) -> None:
        try:
            given = httpx2.URL(url)
        except httpx2.InvalidURL:
            given = httpx2.URL()
        if given.scheme not in ("http", "https") or not given.host or (given.port or 0) > 65535:
            raise InputError(
                "--upstream is not a web address. Give one such as http://localhost:8010."
            )
        root = given.path.rstrip("/").removesuffix("/check").removesuffix("/v2")
        self.url = given.copy_with(path=f"{root}/v2/check")
        # The text goes to this address alone: through no proxy, and after no redirect.
        self._client = httpx2.AsyncClient(trust_env=False, follow_redirects=False, timeout=None)
        self._paused_until = 0.0

    async def spelling(self, check: Check) -> Spelling | None:
        """None if the server is down. It is then left alone for a while, so that nobody waits."""
        if monotonic() < self._paused_until:
            return None
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                response = await self._client.post(self.url, data=_form(check))
            if response.status_code in (400, 413):  # Up, but will not take this text.
                return None
            return msgspec.json.decode(response.raise_for_status().content, type=Spelling)
        except (httpx2.HTTPError, TimeoutError, msgspec.DecodeError, UnicodeError) as error:
            self._paused_until = monotonic() + PAUSE_SECONDS
            # The error's own message might quote the text.
            _log.warning(
                "The spelling server failed (%s). Carrying on without it for %d seconds.",
                type(error).__name__,
                PAUSE_SECONDS,
            )
            return None


def wants_spelling(check: Check) -> bool:
    return not check.is_idle and bool(check.enabled_rules or check.wants("", SPELLING))


def merged(ours: Answer, theirs: Spelling | None, check: Check) -> Answer:
    if theirs is None:
        return msgspec.structs.replace(ours, warnings=_UNCHECKED)
    length = check.draft.units(0, len(check.draft.source))
    spelling = [
        match
        for match in theirs.matches
        if (match.rule.category.id == SPELLING or match.rule.issue_type == "misspelling")
        and check.wants(match.rule.id, match.rule.category.id)
        and match.offset + match.length <= length
    ]
    matches = sorted([*ours.matches, *spelling], key=lambda match: match.offset)
    return Answer(ours.software, theirs.warnings, _language(ours, theirs), matches)


def _language(ours: Answer, theirs: Spelling) -> Language:
    """It can name a language that we know only as not English."""
    if is_english(ours.language.code):
        return ours.language
    try:
        return msgspec.convert(theirs.language, Language)
    except msgspec.ValidationError:
        return ours.language


def _form(check: Check) -> dict[str, str]:
    """Nothing else of the client's is passed on, least of all its token."""
    form = check.form
    fields = {
        "text": form.text,
        "data": form.data,
        "language": form.language,
        "preferredVariants": form.preferred_variants if form.language == "auto" else "",
        "enabledCategories": SPELLING,
        "enabledOnly": "true",
    }
    return {name: value for name, value in fields.items() if value}
