"""Data sets, training, cross-validation and stored runs."""
