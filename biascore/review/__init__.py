"""An editor's edits and decisions on a report."""

from biascore.review.review import Review, Status

__all__ = ["Review", "Status"]
