"""The rows of a brain's tables, from its own text, its CSVs and its ancestors."""
