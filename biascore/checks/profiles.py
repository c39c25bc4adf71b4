"""A guess at the kind of copy, to offer an editor. Nothing acts on it."""

from biascore.report.levels import PROFILES
from biascore.text.doc import Doc

_FEWEST_SIGNS = 4


def suggested_profile(doc: Doc) -> str | None:
    """By the different signs of each kind among the writer's own words."""
    signs = frozenset().union(*(profile.signs for profile in PROFILES.values()))
    own = {t.norm for t in doc.tokens if t.norm in signs and not doc.is_quoted(t.span)}
    counts = {name: len(own & profile.signs) for name, profile in PROFILES.items()}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= _FEWEST_SIGNS else None
