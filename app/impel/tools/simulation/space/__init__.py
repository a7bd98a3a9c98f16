"""The map of a world, and what moves and is found on it."""
