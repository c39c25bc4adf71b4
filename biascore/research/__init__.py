"""Data sets, training, evaluation, collections and figures. Editors' code imports none of it."""
