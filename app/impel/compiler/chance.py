"""Random draws: a hash of the seed, the agent, the time, the place in the brain and the member."""

from impel.compiler.context import Context
from impel.compiler.graph import Node
from impel.documents.nodes import Path
from impel.engine.keys import WHOLE_LIMIT, key_of
from impel.engine.program import AGENT, Op


def draw(context: Context, place: Path, domain: int) -> Node:
    """A number in [0, 1) for each row of `domain`."""
    graph, state = context.graph, context.state
    parts = [state.given("seed"), state.given("agent_key")]
    parts += [state.given("time") if context.draw_moment is None else context.draw_moment]
    parts += [graph.constant(key_of("/".join(map(str, place))))]
    if place[0] == "events":
        parts.append(state.given("event"))
    if domain != AGENT:
        parts.append(state.member_key(domain))
    return graph.scale(graph.fold(Op.HASH, parts), 1 / WHOLE_LIMIT)
