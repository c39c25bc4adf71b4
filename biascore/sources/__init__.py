"""Who speaks in an article, and the questions that an editor would ask about it."""

from biascore.sources.corrections import Corrections
from biascore.sources.finder import find_sources
from biascore.sources.questions import ask

__all__ = ["Corrections", "ask", "find_sources"]
