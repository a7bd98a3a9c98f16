"""Fuzzy rule sets: from their rules to the values of their outputs."""
