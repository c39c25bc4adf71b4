"""Every question about a story. Each check is called from here."""

from dataclasses import replace

from biascore.report import Report
from biascore.sources import ask
from biascore.story.headline import ask_of_headline


def with_questions(report: Report) -> Report:
    """Asked afresh, as when its sources have been corrected."""
    asked = (*ask_of_headline(report), *ask(report.doc, report.sources))
    return replace(report, questions=asked).with_profile(report.profile)
