"""A finding in the words that every page, export and client shares."""

from biascore.report import Finding
from biascore.report.reasons import LOADED_WORD, REASONS
from biascore.style import list_name


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def reason_title(reason: str) -> str:
    if reason == LOADED_WORD:
        return "Loaded word"
    return REASONS[reason].title if reason in REASONS else "House style"


def source_of(finding: Finding, detector: str) -> str:
    """A rule never poses as the model."""
    return f"Rule: {list_name(finding.rule)}" if finding.rule else f"Model: {detector}"


def fixes_in_words(finding: Finding) -> str:
    """Such as: Try “said” or “stated”, or delete it."""
    swaps = " or ".join(f"“{fix.replacement}”" for fix in finding.fixes if fix.replacement)
    deletes = any(not fix.replacement for fix in finding.fixes)
    if swaps:
        return f"Try {swaps}{', or delete it' if deletes else ''}."
    return "Try deleting it." if deletes else ""


def advice(finding: Finding) -> str:
    """The whole of it, for a comment or a terminal."""
    words = " ".join(finding.text.strip('"“”').split())
    opening = f"{reason_title(finding.reason)}:"
    if not finding.message.startswith("“"):  # Most of the model's messages open with the words.
        opening += f" “{words}”."
    return " ".join(filter(None, [opening, finding.message, fixes_in_words(finding)]))
