"""Random draws: a hash of the seed, the agent, the time, the place in the brain and the member."""

from collections.abc import Sequence

from impel.compiler.symbols.context import Context
from impel.ir.graph import Node
from impel.ir.keys import WHOLE_LIMIT, key_of
from impel.ir.program import Op
from impel.syntax.yaml.nodes import Path


def draw(context: Context, place: Path, domain: int, kept: Sequence[Node] = ()) -> Node:
    """A number in [0, 1) for each row of `domain`. Keys that were `kept` stand in for the seed, agent and time."""
    graph, state = context.graph, context.state
    parts = [*(kept or _occasion(context)), _key_of_place(context, place)]
    if place[0] == "events":
        parts.append(state.given("event"))
    return graph.scale(graph.fold(Op.HASH, [*parts, *state.keys_along(domain)]), 1 / WHOLE_LIMIT)


def fresh_key(context: Context, place: Path) -> Node:
    """A key for the state to keep, since the seed of a later request may be another."""
    return context.graph.fold(Op.HASH, [*_occasion(context), _key_of_place(context, place)])


def _occasion(context: Context) -> list[Node]:
    state = context.state
    # An agent with no id draws as agent 0 does.
    parts = [state.given("seed"), context.graph.line(state.given("agent_key"), within=(0.0, WHOLE_LIMIT))]
    return [*parts, state.given("time") if context.draw_timestamp is None else context.draw_timestamp]


def _key_of_place(context: Context, place: Path) -> Node:
    return context.graph.constant(key_of("/".join(map(str, place))))
