"""What a search can aim at, and which states of machines its finds prove to be reachable."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from impel.compiler.compiled import CompiledBrain, DeciderStep, GoalNotes
from impel.compiler.state_table import kind_of
from impel.schema.deciders import Machine, Transition
from impel.syntax.yaml.nodes import Path
from impel.tools.analysis.coverage.inverses import Need, holds
from impel.tools.analysis.coverage.rows import open_rows, tables_of


class Win(NamedTuple):
    """That an action is chosen, or is a step of a plan."""

    action: int


class RowWin(NamedTuple):
    """That some action is chosen on a row of the table that has this domain."""

    table: int
    row: int


Aim: TypeAlias = Need | Win | RowWin
# The position of a machine's slot, and of one of its states.
State: TypeAlias = tuple[int, int]

# That no layer chooses anything.
IDLE = Win(-1)


def asked(step: DeciderStep) -> Need:
    return holds(step.asked.instruction)


def planned(goal: GoalNotes) -> Need:
    return holds(goal.outcome.instruction)


def possible_steps(compiled: CompiledBrain, step: DeciderStep) -> set[int]:
    """Its actions, less those of a plan that change nothing that bears on a goal."""
    instructions, searches = compiled.program.instructions, compiled.program.searches
    found = (searches[int(instructions[goal.steps[0].instruction].numbers[0])] for goal in step.goals)
    return {each for search in found for each in search.actions} if step.kind == "plan" else set(step.actions)


def row_aims(compiled: CompiledBrain, position: int) -> Iterator[RowWin]:
    """Those that an action might meet."""
    action = compiled.actions[position]
    for table in tables_of(compiled, action):
        yield from (RowWin(table.domain, row) for row in open_rows(compiled, action, table))


def aims_of(compiled: CompiledBrain, step: DeciderStep) -> Iterator[Aim]:
    yield asked(step)
    yield from map(Win, step.actions)
    yield from (aim for each in step.actions for aim in row_aims(compiled, each))
    yield from map(planned, step.goals)
    yield from (holds(each.instruction) for each in (step.machine.taken.values() if step.machine else ()))


class Move(NamedTuple):
    """A transition. Its source is None under `any`."""

    path: Path
    is_taken: Need
    source: int | None
    targets: tuple[int, ...]


class MachineGraph(NamedTuple):
    slot: int
    start: int
    moves: list[Move]


def machine_graphs(compiled: CompiledBrain) -> dict[Path, MachineGraph]:
    results = compiled.program.routines["decide"]
    slots = {
        results[slot.position]: position
        for position, slot in enumerate(compiled.state.slots)
        if kind_of(slot.key) == "machine"
    }
    graphs = {}
    for step in compiled.deciders:
        if not (step.machine and isinstance(machine := step.definition, Machine)):
            continue
        positions = {name: position for position, name in enumerate(machine.states)}
        lists: list[tuple[Path, int | None, list[Transition]]] = [((*step.path, "any"), None, machine.any)]
        for name, state in machine.states.items():
            lists.append(((*step.path, "states", name, "transitions"), positions[name], state.transitions))
        moves = []
        for path, source, transitions in lists:
            for index, transition in enumerate(transitions):
                weights = {transition.to: 1.0} if isinstance(transition.to, str) else transition.to
                targets = tuple(positions[name] for name, weight in weights.items() if weight)
                moves.append(Move((*path, index), holds(step.machine.taken[*path, index].instruction), source, targets))
        graphs[step.path] = MachineGraph(slots[step.machine.after], positions.get(machine.start or "", 0), moves)
    return graphs
