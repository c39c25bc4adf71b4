"""Every question about a story. Each check is called from here."""

from dataclasses import replace

from biascore.checks.charges import Charges
from biascore.checks.headline import ask_of_headline
from biascore.checks.identity import ask_of_identity
from biascore.checks.replies import ask_for_replies
from biascore.checks.sourcing import ask_of_sources, is_column
from biascore.report import Report


def with_questions(report: Report) -> Report:
    """Asked afresh, as when its sources have been corrected."""
    doc, sources, charges = report.doc, report.sources, report.doc.once(Charges)
    # A model that marks no phrases finds no speakers, so nobody would seem to have been heard.
    can_hear = (sources or report.finding_offset is not None) and not is_column(doc)
    asked = (
        *ask_of_headline(report),
        *(ask_for_replies(charges, sources) if can_hear else ()),
        *ask_of_identity(doc, charges),
        *ask_of_sources(doc, sources),
    )
    return replace(report, questions=asked).with_profile(report.profile)
