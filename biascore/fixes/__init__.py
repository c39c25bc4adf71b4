"""Fixes for a finding, and the grammar round them."""

from biascore.fixes.fixes import fixes_for

__all__ = ["fixes_for"]
