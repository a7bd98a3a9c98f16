"""Named considerations and deciders."""
