"""Scoring a collection of articles, and summing up the result."""
