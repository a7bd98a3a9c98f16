"""Takes the actions and named deciders that a child removes out of the deciders that it inherits."""

from impel.syntax.yaml.nodes import Mapping, Node, Scalar, Sequence, child
from impel.wording import normalised


def decider_without(decider: Node, removed: set[str]) -> Node:
    """For a place that must hold some decider."""
    if not _is_among(decider, removed):
        return without_actions(decider, removed)
    nothing = Mapping(decider.span)
    nothing.put("utility", decider.span, Sequence(decider.span, []))
    return nothing


def without_actions(holder: Node, removed: set[str]) -> Node:
    """A copy of a decider, or of a layer, rule or state that holds one."""
    if not isinstance(holder, Mapping):
        return holder
    kept = holder.copy()
    for key, value in holder.values.items():
        if key == "else" and _is_among(value, removed):
            kept.remove(key)
        elif key in ("else", "then", "do", "decide"):
            kept.values[key] = decider_without(value, removed)
        elif key in ("utility", "plan", "lookahead", "rules") and isinstance(value, Sequence):
            items = [item for item in value.items if not _is_among(child(item, "then") or item, removed)]
            kept.values[key] = Sequence(value.span, [without_actions(item, removed) for item in items])
        elif key in ("cases", "states") and isinstance(value, Mapping):
            kept.values[key] = named = value.copy()
            named.values.update({name: decider_without(each, removed) for name, each in value.values.items()})
    return kept


def _is_among(node: Node, names: set[str]) -> bool:
    return isinstance(node, Scalar) and normalised(node.text) in names
