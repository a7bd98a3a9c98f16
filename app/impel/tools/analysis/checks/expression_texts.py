"""An expression of a brain as it is written, and parsed again."""

from impel.runtime.brain import Blueprint
from impel.syntax.expressions.ast import Syntax
from impel.syntax.expressions.parser import parse_expression, parse_rule
from impel.syntax.yaml.nodes import Path, Scalar


def text_at(blueprint: Blueprint, path: Path) -> str:
    """A plain number or truth counts as 0."""
    node = blueprint.document.node(path)
    return node.text if isinstance(node, Scalar) and isinstance(node.value, str) else "0"


def tree_at(blueprint: Blueprint, path: Path) -> Syntax:
    """Of a fuzzy rule, its condition."""
    text, limits = text_at(blueprint, path), blueprint.limits
    is_rule = path[0] == "fuzzy" and path[2] == "rules"
    return parse_rule(text, limits).condition if is_rule else parse_expression(text, limits)
