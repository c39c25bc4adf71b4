"""The result of an analysis as plain data. Its types are the schema of its JSON."""

from biascore.report.findings import BiasType, Finding, Fix, Sentence, Voice, Word
from biascore.report.report import Models, Report

__all__ = ["BiasType", "Finding", "Fix", "Models", "Report", "Sentence", "Voice", "Word"]
