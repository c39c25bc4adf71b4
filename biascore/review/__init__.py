"""An editor's edits and decisions on a report."""

from biascore.review.review import FindingStatus, Review, Status

__all__ = ["FindingStatus", "Review", "Status"]
