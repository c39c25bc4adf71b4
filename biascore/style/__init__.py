"""Style rules: a desk's own terms, and bundled packs for the faults that a model misses."""

from biascore.style.checking import apply_style
from biascore.style.lists import (
    Layout,
    UnclearList,
    read_rules,
    rules_from_rows,
    rules_to_rows,
    summary,
)
from biascore.style.packs import PACKS, list_name
from biascore.style.rules import Rule
from biascore.style.sheets import SUFFIXES
from biascore.style.style import Style

__all__ = [
    "PACKS",
    "SUFFIXES",
    "Layout",
    "Rule",
    "Style",
    "UnclearList",
    "apply_style",
    "list_name",
    "read_rules",
    "rules_from_rows",
    "rules_to_rows",
    "summary",
]
