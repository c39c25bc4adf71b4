"""Labelled data sets and their splits."""

BABE = "mediabiasgroup/BABE"
