"""What a layer keeps of an output, to repeat it until it is next due. It is kept by name, so as to outlast an edit."""

from collections.abc import Sequence

from impel.compiler.compiled import Output
from impel.compiler.expressions import members, tags
from impel.compiler.state_table import NONE
from impel.compiler.symbols.context import Context
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import NOTHING


class HeldOutput:
    def __init__(self, context: Context, layer: str, output: Output) -> None:
        self._context, self._graph, self._output = context, context.graph, output
        state, name = context.state, f"{layer}:{output.name}"
        if output.kind is Kind.ENUM:
            self._slots = {(key := f"value:{name}"): state.slot(key, "name", tuple(context.enum_codes))}
        elif output.kind is Kind.REFERENCE:
            self._slots = {(key := f"reference:{name}"): state.slot(key, "member")} if output.of else {}
        else:
            parts = output.choices if output.kind is Kind.TAGS else "xyz" if output.kind is Kind.VECTOR else ()
            keys = [f"output:{name}:{part}" for part in parts] or [f"output:{name}"]
            self._slots = {key: state.slot(key) for key in keys}

    def is_kept(self) -> list[Node]:
        """An edit of the brain can leave it with nothing to repeat."""
        if self._output.kind is Kind.REFERENCE:
            return []
        return [
            self._graph.above(slot, NONE if self._output.kind is Kind.ENUM else NOTHING)
            for slot in self._slots.values()
        ]

    def repeated(self) -> list[Node]:
        graph, output, slots = self._graph, self._output, list(self._slots.values())
        if output.kind is Kind.REFERENCE:
            return [graph.find(self._keys(), *slots) if slots else graph.constant(NONE)]
        return tags.words_of(self._context, output.choices, slots) if output.kind is Kind.TAGS else slots

    def record(self, nodes: Sequence[Node]) -> None:
        context, graph, output = self._context, self._graph, self._output
        if output.kind is Kind.TAGS:
            nodes = [tags.has(context, tuple(nodes), name) for name in output.choices]
        elif output.of:
            key = graph.gather(self._keys(), context.axis(output.of), nodes[0])
            nodes = [graph.where(members.is_some(graph, nodes[0]), key, graph.constant(NONE))]
        for name, node in zip(self._slots, nodes, strict=False):
            context.state.write(name, node)

    def _keys(self) -> Node:
        return self._context.state.member_key(self._context.groups[self._output.of])
