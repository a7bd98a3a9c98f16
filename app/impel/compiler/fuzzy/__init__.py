"""The mathematics of fuzzy sets and operators. It knows nothing of a brain."""
