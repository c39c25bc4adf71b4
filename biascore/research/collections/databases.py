"""The articles in an export from Nexis or Factiva, without the database's own labels."""

import re
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

import pandas as pd

from biascore.text.words import QUOTATION_INDENT

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DATE = re.compile(rf"(?:{_MONTH} (?:\d\d?, )?|\d\d? {_MONTH},? )\d{{4}}\b")
_NEXIS_UNI_END = re.compile(r"^(?:Load-Date:.{0,30}|[ \t]*)End of Document[ \t]*$", re.MULTILINE)
_NEXIS_START = re.compile(r"^[ \t]*(?:FOCUS - )?\d+ of \d+ DOCUMENTS?[ \t]*$", re.MULTILINE)
_FACTIVA_END = re.compile(r"\bDocument (?=[a-zA-Z]*\d)[a-zA-Z\d]{15,26}[ \t]*$", re.MULTILINE)
_PAGE_MARK = re.compile(r"Page \d+ of \d+(?: .*Factiva.*)?|.*\| About LexisNexis \|.*")
_NEXIS_FIELD = re.compile(r"(HEADLINE|BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|SERIES):(.*)")
# A story may quote "SUBJECT:" too, so such a label counts only when just labels follow.
_NEXIS_TRAILER = re.compile(
    r"^(?:(?:LOAD-DATE|Load-Date|GRAPHIC|PUBLICATION-TYPE):|Classification\s+Language:|Graphic$"
    r"|(?:LANGUAGE:|SUBJECT:|URL:|Copyright ).*(?:\n\n(?:[A-Z-]+:|Copyright|All Rights).*)*+\Z)",
    re.MULTILINE,
)
# A paragraph may open in capitals, as in "IN THE END", so a tag counts only with its codes.
_FACTIVA_TRAILER = re.compile(
    r"^(?:(?:CO|IN|NS|RE)\s+\w+ ?: |IP[CD]\s|(?:RF|CT|ART|PUB)(?:\t|$)|(?:PUB .*\s+)?AN\s*\Z)",
    re.MULTILINE,
)
_LENGTH = re.compile(r"(?:WC\s+)?[\d,]+ words")
_COPYRIGHT = re.compile(r"©|\([cC]\)|[Cc]opyright|COPYRIGHT|[Rr]ights [Rr]eserved")


class Story(NamedTuple):
    """With no body, the story could not be told from the labels round it."""

    outlet: str = ""
    date: str = ""
    headline: str = ""
    body: str = ""


def is_export(text: str) -> bool:
    return any(mark.search(text) for mark in (_NEXIS_START, _NEXIS_UNI_END, _FACTIVA_END))


def split_export(text: str) -> list[Story]:
    """Empty for any other text."""
    lines = text.replace("\xa0", " ").splitlines()
    # A label may be indented as a quotation is, so indents come off, and go back on the story.
    quoted = {line.strip(): line.rstrip() for line in lines if line.startswith(QUOTATION_INDENT)}
    text = "\n".join(line.strip() for line in lines)
    if _NEXIS_START.search(text):
        stories = [_nexis(_paragraphs(part)) for part in _NEXIS_START.split(text)[1:]]
    elif _NEXIS_UNI_END.search(text):
        stories = _ended(_NEXIS_UNI_END.split(text), _nexis_uni)
    else:
        stories = _ended(_FACTIVA_END.split(text), _factiva) if is_export(text) else []
    if len(stories) < 2 and not any(story.body for story in stories):
        return []
    return [
        story._replace(body="\n".join(quoted.get(line, line) for line in story.body.split("\n")))
        for story in stories
    ]


def _ended(parts: list[str], read: Callable[[list[str]], Story]) -> list[Story]:
    """After the last mark comes a summary of the search, or a story that was cut short."""
    *stories, rest = (read(_lines(part)) for part in parts)
    return [*stories, rest._replace(body="")] if rest.date else stories


def _lines(text: str) -> list[str]:
    lines = (line.strip() for line in text.split("\n"))
    return [line for line in lines if line and not _PAGE_MARK.fullmatch(line)]


def _paragraphs(text: str) -> list[str]:
    """Nexis wraps the lines of a text file, and leaves an empty one between paragraphs."""
    blocks = re.split(r"\n\s*\n", text.strip())
    wrapped = [" ".join(_lines(block)) for block in blocks if _lines(block)]
    return wrapped if len(blocks) > 3 else _lines(text)


def _nexis(lines: list[str]) -> Story:
    """Outlet, date, headline, labelled fields, the story, and more fields."""
    first = next((at for at, line in enumerate(lines) if _NEXIS_FIELD.match(line)), 0)
    if not (at := next((at for at in range(1, first) if _DATE.match(lines[at])), 0)):
        return Story()
    labelled = takewhile(bool, map(_NEXIS_FIELD.match, lines[first:]))
    fields = [(field[1], field[2]) for field in labelled if field]
    headline = dict(fields).get("HEADLINE", lines[first - 1] if first > at + 1 else "")
    body = _before(_NEXIS_TRAILER, lines[first + len(fields) :]).removeprefix("BODY:")
    return Story(lines[at - 1], _day(lines[at]), headline.strip(), body.strip())


def _nexis_uni(lines: list[str]) -> Story:
    """Perhaps a cover page, then headline, outlet, date, labelled fields, "Body" and the story."""
    start = lines.index("Body") if "Body" in lines else 0
    labelled = [at for at in range(start) if lines[at].startswith(("Section:", "Length:"))]
    dated = [at for at in range(1, min(labelled, default=start)) if _DATE.match(lines[at])]
    if not dated:
        return Story()
    at, body = dated[-1], _before(_NEXIS_TRAILER, lines[start + 1 :])
    headline = " ".join(lines[at - 2 if at > 4 else 0 : at - 1])
    headline = headline.removeprefix("No Headline In Original")
    return Story(lines[at - 1], _day(lines[at]), headline, body)


def _factiva(lines: list[str]) -> Story:
    """Headline, byline, length, date, outlet, codes, copyright and the story, tagged or not."""
    at = next((at for at, line in enumerate(lines) if _LENGTH.fullmatch(line)), 0)
    head, rest = lines[:at], lines[at + 1 :]
    if rest and re.match(r"PD\b", rest[0]):
        labels, *story = re.split(r"^LP\s", "\n".join(lines), maxsplit=1, flags=re.MULTILINE)
        tags = dict(re.findall(r"^(HD|PD|SN)\s+(.*)", labels, re.MULTILINE))
        body = re.sub(r"^TD\s", "", "".join(story), count=1, flags=re.MULTILINE)
        body = _before(_FACTIVA_TRAILER, _lines(body))
        return Story(tags.get("SN", ""), _day(tags.get("PD", "")), tags.get("HD", ""), body)
    if len(rest) < 3 or not at or not _DATE.fullmatch(rest[0]):
        return Story()
    outlet = rest[2] if re.match(r"\d\d?:\d\d", rest[1]) else rest[1]
    start = next((n + 1 for n, line in enumerate(rest[:12]) if _COPYRIGHT.search(line)), len(rest))
    # A section's name above the headline, and a byline below it, are shorter.
    names = [line for line in head[-3:] if not re.match(r"(?i)by ", line)] or head[-1:]
    headline = max(names, key=lambda line: len(line.split()))
    return Story(outlet, _day(rest[0]), headline, "\n\n".join(rest[start:]))


def _before(trailer: re.Pattern[str], lines: list[str]) -> str:
    return trailer.split("\n\n".join(lines), maxsplit=1)[0].strip()


def _day(line: str) -> str:
    day = pd.to_datetime(found[0], errors="coerce") if (found := _DATE.match(line)) else pd.NaT
    return line if pd.isna(day) else day.strftime("%Y-%m-%d")
