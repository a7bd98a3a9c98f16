"""What a step of a plan does to a copy of the inputs."""

from collections.abc import Callable, Mapping, Sequence

from impel.compiler.expressions.unknown_names import unknown_name
from impel.compiler.references import EnumValue, Place
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.syntax.yaml.nodes import Path


def lower_effects(
    context: Context,
    effects: Mapping[str, str],
    path: Path,
    groups: Sequence[str],
    lower: Callable[[str, Path, Kind, tuple[EnumValue, ...]], Term | None],
) -> dict[Node, Node]:
    """The new value of each input column that they change."""
    graph, changes = context.graph, dict[Node, Node]()
    for name, text in effects.items():
        symbol, place = context.symbols.get(name), (*path, name)
        if symbol is None:
            if not context.may_be_lost(name):
                context.report_at_name(place, unknown_name(context, name))
        elif symbol.path[0] != "inputs" and (symbol.path[0] != "targets" or symbol.path[1] not in groups):
            message = f"An effect changes an input, or the action's own target, and {name} is neither."
            context.report_at_name(place, message)
        elif current := symbol.value.result:
            context.refer(Place(place, is_key=True), symbol.path)
            if (term := lower(text, place, current.kind, current.choices)) is None:
                continue
            nodes = term.nodes
            if current.kind is Kind.TRUTH:
                nodes = (term.node if graph.known(term.node) is not None else graph.at_least(term.node, 0.5),)
            elif symbol.range:
                nodes = (graph.line(term.node, within=symbol.range),)
            changes.update(zip(current.nodes, nodes, strict=True))
    return changes
