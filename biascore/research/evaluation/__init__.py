"""Scoring models, the store of their predictions, and the figures drawn from it."""
