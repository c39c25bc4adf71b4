"""Calmer wording for a flagged sentence: `suggest(analyzer, report, sentence)`."""

from biascore.explain.rewording.suggestions import Suggestion, suggest

__all__ = ["Suggestion", "suggest"]
