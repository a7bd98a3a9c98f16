"""Declares memory, and decays it."""

from functools import partial
from typing import NamedTuple

from impel.compiler.definitions.variables import declare_sets
from impel.compiler.references import Place
from impel.compiler.state_table import NONE
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Symbol, number
from impel.ir.graph import Node
from impel.ir.program import AGENT, NOTHING, SATURATION, Op
from impel.schema.base import ends_of
from impel.schema.memory import Memory


class DeclaredMemory(NamedTuple):
    """`key` names its slot or its target memory."""

    symbol: Symbol
    definition: Memory
    group: str
    key: str


def declare_memory(context: Context) -> dict[str, DeclaredMemory]:
    graph, state, declared = context.graph, context.state, {}
    for name, memory in context.brain.memory.items():
        path, group = ("memory", name), name.rpartition(".")[0]
        if not (_has_room_in(context, group, name) if group else context.claim(name, path)):
            context.document.stray_names.add(name)
            continue
        domain = context.groups.get(group, AGENT)
        if group:
            key = f"memories:{name}"
            stored, timestamp = state.target_memory(key, domain, start_of(memory), memory.lifetime)
            value = recalled(context, memory, stored, timestamp)
            is_known = graph.above(timestamp, NOTHING)
            state.remember(key, graph.where(is_known, state.member_key(domain), graph.constant(NONE)), value)
        else:
            key = f"memory:{name}"
            stored = state.slot(key, start=start_of(memory))
            value = _decayed(context, memory, stored, state.given("elapsed") if memory.half_life else stored)
            state.write(key, value)
        if memory.half_life:
            state.now()
        term = number(graph.spread(value, domain), domain)
        symbol = Symbol(name, path, context.defer(name, path, partial(context.site, "memory", name, path, term)))
        context.symbols[name] = symbol
        declare_sets(context, symbol, memory)
        declared[name] = DeclaredMemory(symbol, memory, group, key)
    return declared


def _has_room_in(context: Context, group: str, name: str) -> bool:
    path = ("memory", name)
    if not context.find_group(group, Place(path, is_key=True), context.document.key_span(path)):
        return False
    if name in context.symbols or name == f"{group}.id":
        cause = f"The game sends {name}" if group in context.brain.targets else f"The table has {name}"
        context.report_at_name(path, f"{cause} already. Rename one of them.")
        return False
    return True


def start_of(memory: Memory) -> float:
    low, high = memory.range or (-SATURATION, SATURATION)
    return min(max(memory.start, low), high)


def clamped(context: Context, memory: Memory, value: Node) -> Node:
    return context.graph.line(value, within=ends_of(memory.range) or (-SATURATION, SATURATION))


def recalled(context: Context, memory: Memory, value: Node, timestamp: Node) -> Node:
    """A target memory's record as it stands now."""
    return _decayed(context, memory, value, context.graph.subtract(context.state.now(), timestamp))


def _decayed(context: Context, memory: Memory, value: Node, seconds: Node) -> Node:
    graph = context.graph
    # The range may have been narrowed since the value was stored.
    value = clamped(context, memory, value)
    if memory.half_life is None:
        return value
    start = graph.constant(start_of(memory))
    kept = graph.apply(Op.POWER, graph.constant(0.5), graph.line(seconds, slope=1 / memory.half_life))
    return graph.where(
        graph.above(seconds, 0.0), graph.add(start, graph.multiply(graph.subtract(value, start), kept)), value
    )
