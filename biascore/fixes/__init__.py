"""Fixes for a finding: the guards that they pass, and the grammar round them."""
