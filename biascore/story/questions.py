"""Every question about a story. Each check is called from here."""

from dataclasses import replace

from biascore.report import Report
from biascore.sources import ask


def with_questions(report: Report) -> Report:
    """Asked afresh, as when its sources have been corrected."""
    asked = ask(report.doc, report.sources)
    return replace(report, questions=asked).with_profile(report.profile)
