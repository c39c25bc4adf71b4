"""What the headings and status words of a desk's list say. The words are in headings.toml."""

import re
from collections.abc import Sequence

from biascore.style.rules import STATUSES, Status
from biascore.text.word_lists import word_lists

FIELDS = ("term", "status", "replacement", "note", "needs", "unless")


def words(name: str) -> frozenset[str]:
    return word_lists("style/headings")[name]


def plain(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"['’]|\(s\)", "", cell.casefold())))


def status_of(cell: str) -> Status | None:
    typed = plain(cell)
    return next((status for status in STATUSES if typed in words(status)), None)


def status_of_heading(cell: str) -> Status | None:
    """The status in "Words we never use". Only a heading with nothing else in it can allow."""
    typed = plain(cell).split()
    others = words("heading_nouns") | words("heading_fillers")
    if status := status_of(cell) or status_of(" ".join(w for w in typed if w not in others)):
        return status
    if words("heading_nouns").isdisjoint(typed) or words("negations").intersection(typed):
        return None
    named = {status_of(word) for word in typed if word in words("surely_headings")}
    return named.pop() if named in ({"ban"}, {"avoid"}) else None


def role_of(heading: str) -> str | None:
    """What a column holds: one of `FIELDS`, a status, or "" for nothing of use. None if unknown."""
    typed = plain(heading)
    field = next((field for field in FIELDS if typed in words(field)), None)
    return field or status_of_heading(heading) or ("" if typed in words("unused") else None)


def is_header(cells: Sequence[str]) -> bool:
    """Not so for "okay, banned", which is a term and its status."""
    roles = [role_of(cell) for cell in cells if cell.strip()]
    if len(roles) < 2:
        return roles == ["term"]
    if "term" in roles or "status" in roles:
        return roles[0] is not None or status_of(cells[1]) is None
    if set(roles) <= set(STATUSES):
        return is_surely_heading(cells[0]) and len(set(roles)) == len(roles)
    return roles[0] is not None and not set(roles).isdisjoint(FIELDS)


def is_surely_heading(cell: str) -> bool:
    """Whether a line that names a status cannot be a term, as "okay" and "permit" can."""
    typed = plain(cell)
    return " " in typed or is_marked(cell) or typed in words("surely_headings")


def is_marked(cell: str) -> bool:
    return cell.rstrip().endswith(":") or cell.startswith("# ")
