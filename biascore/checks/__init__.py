"""Checks of a story: its headline, its accused and its sourcing. `questions.py` calls each."""
