"""Who speaks in an article."""

from biascore.sources.corrections import Corrections
from biascore.sources.finder import find_sources

__all__ = ["Corrections", "find_sources"]
