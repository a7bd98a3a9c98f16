"""Impel's default partition into three sets, in twelfths of the range."""

CORNERS = {"low": (0, 0, 3, 5), "medium": (3, 5, 7, 9), "high": (7, 9, 12, 12)}
