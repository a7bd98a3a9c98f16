"""What a table's columns say about how to read their cells, before the brain is validated."""

from typing import Literal, NamedTuple

from impel.syntax.yaml.nodes import Mapping, Node, Scalar, Sequence, child
from impel.wording import normalised

ColumnKind = Literal["number", "bool", "vector", "enum", "tags", "reference", "unknown"]
_TYPES: dict[str, ColumnKind] = {"number": "number", "bool": "bool", "vector": "vector"}


class Column(NamedTuple):
    name: str
    kind: ColumnKind
    # An enum's values, the tags, or the one group that a reference is to.
    names: tuple[str, ...] = ()
    is_required: bool = False


def columns_of(table: Node) -> tuple[Column, ...]:
    columns = child(table, "columns")
    return tuple(_column(*each) for each in columns.values.items()) if isinstance(columns, Mapping) else ()


def _column(name: str, node: Node) -> Column:
    """One whose declaration has a mistake is of unknown kind, so that its cells are not blamed for that."""
    if not isinstance(node, Mapping):
        return (
            Column(name, "number", (), True) if isinstance(node, Scalar) and node.is_empty else Column(name, "unknown")
        )
    is_required = "default" not in node.values
    if values := _names(child(node, "values")):
        return Column(name, "enum", values, is_required)
    if tags := _names(child(node, "tags")):
        return Column(name, "tags", tags)
    if isinstance(of := child(node, "of"), Scalar):
        return Column(name, "reference", (normalised(of.text),))
    if isinstance(written := child(node, "type"), Scalar) and written.text in _TYPES:
        return Column(name, _TYPES[written.text], (), is_required)
    # A range shows a number, whatever an ancestor that is missing, or an abstract brain's descendant, would add.
    is_whole = not node.lost or (node.lost == {"extends"} and "range" in node.values)
    if node.values.keys() <= {"range", "sets", "partition", "clamp", "default", "description"} and is_whole:
        return Column(name, "number", (), is_required)
    return Column(name, "unknown")


def _names(node: Node | None) -> tuple[str, ...]:
    items = node.items if isinstance(node, Sequence) else ()
    return tuple(normalised(item.text) for item in items if isinstance(item, Scalar))
