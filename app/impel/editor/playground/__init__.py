"""Worlds that play in the editor."""
