"""Spells Python's constants, enums and layouts in the languages that mirror them."""
