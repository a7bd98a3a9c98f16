"""Lowers each event's handler to a small Program of its own, which writes the memory after the event."""

from collections import ChainMap
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from impel.compiler.compiled import EventHandler
from impel.compiler.definitions.memory import DeclaredMemory, clamped, recalled
from impel.compiler.definitions.variables import declare_input, declare_sets
from impel.compiler.expressions import missing
from impel.compiler.expressions.expressions import lower_text
from impel.compiler.expressions.unknown_names import unknown_name
from impel.compiler.references import Place
from impel.compiler.state_table import NONE
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Symbol, Term, number, truth
from impel.compiler.variables import Input, Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT, LOADS, Handler, Instruction, Op
from impel.schema.memory import Handler as HandlerDefinition
from impel.schema.memory import Reaction
from impel.syntax.yaml.nodes import Path
from impel.wording import listed, quoted

ROLES = ("source", "target")


class _Cell(NamedTuple):
    """A memory that a handler can set. `node` is its value before the event, and `role` says whose it is."""

    memory: DeclaredMemory
    node: Node
    role: str | None = None


def settable_names(memories: Collection[str]) -> dict[str, str]:
    """The shortest ways in which a handler can write each memory, with the memory that each means."""
    return {
        written: name
        for name in memories
        for written in ([_aliases(role, name, memories)[-1] for role in ROLES] if "." in name else [name])
    }


def _aliases(role: str, name: str, memories: Collection[str]) -> list[str]:
    """Of a group's memory. The group may be left out unless another has a memory of the same name."""
    is_unique = len(_namesakes(name, memories)) == 1
    return [f"{role}.{name}", *([f"{role}.{name.partition('.')[2]}"] if is_unique else [])]


def _namesakes(name: str, memories: Collection[str]) -> list[str]:
    return [other for other in memories if other.partition(".")[2] == name.partition(".")[2]]


def lower_handlers(
    context: Context, inputs: Sequence[Input], memories: Mapping[str, DeclaredMemory]
) -> dict[str, EventHandler]:
    handlers, symbols = {}, context.symbols
    for name, handler in context.brain.events.items():
        # The names that only a handler knows go into a layer of their own.
        context.symbols = ChainMap({}, symbols)
        handlers[name] = _HandlerLowering(context, name, handler, inputs, memories).lower()
    context.symbols, context.name_hints = symbols, {}
    return handlers


class _HandlerLowering:
    def __init__(
        self,
        context: Context,
        name: str,
        handler: HandlerDefinition,
        inputs: Sequence[Input],
        memories: Mapping[str, DeclaredMemory],
    ) -> None:
        self._context, self._graph = context, context.graph
        self._path: Path = ("events", name)
        self._handler = handler
        first_column, known = self._graph.column_count, len(context.deferred)
        self._role_columns = [context.state.column(NONE) for _ in ROLES]
        self._keys = dict(zip(ROLES, map(self._graph.load, self._role_columns), strict=True))
        self._at_me = self._is_target(context.state.given("agent_key"))
        self._declare("event.at_me", self._path, truth(self._at_me))
        self._fields = tuple(
            declare_input(context, f"event.{field}", (*self._path, "fields", field), variable, AGENT)
            for field, variable in handler.fields.items()
        )
        for field in self._fields:
            context.state.rest(field.column, field.resting(context.enum_codes))
        self._cells = self._declare_cells(memories)
        for definition in context.deferred[known:]:
            context.ordering.resolve(definition)
        columns = [each.column + axis for each in inputs for axis in range(each.width)]
        columns += [*range(first_column, self._graph.column_count), *map(self._column_of, self._own_memories)]
        self._readable = set(columns)
        self._current: dict[Node, Node] = {}
        self._is_written: dict[Node, Node] = {}

    def _has(self, role: str) -> Node:
        return self._graph.at_least(self._keys[role], 0.0)

    def _is_target(self, key: Node) -> Node:
        return self._graph.both(self._has("target"), self._graph.apply(Op.EQUAL, self._keys["target"], key))

    def _declare(self, name: str, path: Path, term: Term) -> Symbol:
        symbol = self._context.symbols[name] = Symbol(name, path, self._context.defer(name, path, lambda: term))
        return symbol

    def _declare_cells(self, memories: Mapping[str, DeclaredMemory]) -> dict[str, _Cell]:
        context, cells = self._context, {}
        fields = listed([f"event.{name}" for name in (*self._handler.fields, "at_me")])
        context.name_hints = {"event.": f"This event has only {fields}. Declare others under its fields."}
        for name, memory in memories.items():
            if not memory.group and (term := memory.symbol.value.result):
                cells[name] = _Cell(memory, term.node)
            for role in ROLES if memory.group else ():
                stored = context.state.target_memory_of(memory.key, self._keys[role])
                cell = _Cell(memory, node := recalled(context, memory.definition, *stored), role)
                short = name.partition(".")[2]
                twins = [f"{role}.{other}" for other in _namesakes(name, memories)]
                if len(twins) > 1:
                    context.name_hints[f"{role}.{short}"] = f"Several groups have {short}. Write {listed(twins, 'or')}."
                for alias in _aliases(role, name, memories):
                    symbol = self._declare(alias, memory.symbol.path, number(node))
                    declare_sets(context, symbol, memory.definition, has_sites=False)
                    cells[alias] = cell
        return cells

    @property
    def _own_memories(self) -> list[_Cell]:
        return [cell for cell in self._cells.values() if cell.role is None]

    def _column_of(self, cell: _Cell) -> int:
        return self._context.state.value_column(cell.memory.key)

    def lower(self) -> EventHandler:
        graph, state = self._graph, self._context.state
        for index, reaction in enumerate(self._handler.do):
            self._react(reaction, (*self._path, "do", index))
        cells = {cell.node: cell for cell in self._cells.values() if cell.role is None or cell.node in self._current}
        changes = [(cell, self._current.get(node, node)) for node, cell in cells.items()]
        writes = [self._write(*change) for change in changes]
        if "elapsed" in state.given_columns:
            # All of the agent's own memory has now been decayed.
            writes.append(graph.write(Op.ASSIGN, graph.constant(0.0), to=state.given_columns["elapsed"]))
        fields = (each.column + axis for each in self._fields for axis in range(each.width))
        return EventHandler(
            code=Handler(graph.writing(writes), (*self._role_columns, *fields)),
            fields=self._fields,
            asks_at_me=self._at_me in graph.reached(value for _, value in changes),
            changes=tuple((self._column_of(cell), value) for cell, value in changes),
        )

    def _write(self, cell: _Cell, value: Node) -> Instruction:
        graph = self._graph
        if cell.role is None:
            return graph.write(Op.ASSIGN, value, to=self._column_of(cell))
        member = graph.where(self._is_written[cell.node], self._keys[cell.role], graph.constant(NONE))
        return self._context.state.record(cell.memory.key, member, value)

    def _react(self, reaction: Reaction, path: Path) -> None:
        graph = self._graph
        condition = graph.constant(1.0)
        if reaction.if_ is not None:
            condition = self._expression(reaction.if_, (*path, "if"), Kind.TRUTH).node
        sets = [
            (self._cell(name, (*path, "set", name)), self._expression(text, (*path, "set", name), Kind.NUMBER))
            for name, text in reaction.set.items()
        ]
        cells, terms = [cell for cell, _ in sets if cell], [term for cell, term in sets if cell]
        values = [node for term in terms for node in (term.node, missing.presence(graph, term))]
        used = set(graph.reached([condition, *values, *(cell.node for cell in cells)]))
        condition, *values = graph.substituted([condition, *values], self._current)
        for cell in self._cells.values():
            if cell.role and cell.node in used:
                condition = graph.both(condition, self._has(cell.role))
        for cell, value, is_present in zip(cells, values[::2], values[1::2], strict=True):
            is_set = graph.both(is_present, condition)
            value = clamped(self._context, cell.memory.definition, value)
            for node, is_own in {
                each.node: each is cell for each in self._cells.values() if each.memory is cell.memory
            }.items():
                # An event's source and its target can be one member.
                happens = is_set if is_own else graph.both(is_set, self._is_target(self._keys["source"]))
                self._current[node] = graph.where(happens, value, self._current.get(node, node))
                self._is_written[node] = graph.either(happens, self._is_written.get(node, graph.constant(0.0)))

    def _cell(self, name: str, path: Path) -> _Cell | None:
        context = self._context
        if cell := self._cells.get(name):
            context.refer(Place(path, is_key=True), cell.memory.symbol.path)
        elif name in context.symbols and context.symbols[name].path[0] == "memory":
            short = name.partition(".")[2]
            context.report_at_name(path, f'Say whose it is: "source.{short}" or "target.{short}".')
        elif name.startswith("event.") and f"source.{(own := name.rpartition('.')[2])}" in self._cells:
            message = f'A member\'s memory is set as "source.{own}" or "target.{own}", so send its id as one of those.'
            context.report_at_name(path, message)
        elif name in context.symbols:
            context.report_at_name(path, f'An event changes memory only, and {quoted(name)} is not under "memory".')
        elif not context.may_be_lost(name):
            context.report_at_name(path, unknown_name(context, name))
        return cell

    def _expression(self, text: str, path: Path, kind: Kind) -> Term:
        context, graph = self._context, self._graph
        if (term := lower_text(context, text, path, kind)) is None:
            return number(graph.constant(0.0))
        instructions = [graph[node] for node in graph.reached(term.nodes)]
        columns = {int(each.numbers[0]) for each in instructions if each.op in LOADS}
        state = context.state
        readable = self._readable | {*state.given_columns.values()} | state.slot_columns("path", "progress")
        if term.domain == AGENT and columns <= readable and all(each.domain <= AGENT for each in instructions):
            return term
        message = "A handler reads its fields, the agent's inputs, memory and time, but not groups or actions."
        context.report(path, f'{message} For a member\'s memory, write "source.NAME" or "target.NAME".')
        return number(graph.constant(0.0))
