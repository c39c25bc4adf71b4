"""Every question about a story. Each check is called from here."""

from dataclasses import replace

from biascore.report import Report
from biascore.sources import ask
from biascore.sources.questions import is_column
from biascore.story.charges import Charges
from biascore.story.headline import ask_of_headline
from biascore.story.identity import ask_of_identity
from biascore.story.replies import ask_for_replies


def with_questions(report: Report) -> Report:
    """Asked afresh, as when its sources have been corrected."""
    doc, sources, charges = report.doc, report.sources, report.doc.once(Charges)
    asked = (
        *ask_of_headline(report),
        *(ask_for_replies(charges, sources) if sources and not is_column(doc) else ()),
        *ask_of_identity(doc, charges),
        *ask(doc, sources),
    )
    return replace(report, questions=asked).with_profile(report.profile)
