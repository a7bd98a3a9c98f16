"""The fewest variables that must leave their usual values for each action to be considered.

It reads the program's shape and takes what it cannot follow to need nothing, so its answers are guesses to be tried.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from impel.compiler.compiled import CompiledBrain, DeciderStep
from impel.compiler.variables import Kind
from impel.ir.program import Op, Result
from impel.schema.deciders import Machine, Transition
from impel.syntax.yaml.nodes import Path
from impel.tools.analysis.sampling.dimensions import Dimension
from impel.tools.analysis.sampling.priors import Prior
from impel.tools.analysis.sampling.space import Space
from impel.tools.analysis.sampling.usage import TESTS, codes_of, tag_tests, variables


class Change(NamedTuple):
    """That a variable is off its usual value, and within these bounds."""

    dimension: Dimension
    low: float = -math.inf
    high: float = math.inf


Changes: TypeAlias = frozenset[Change]
NO_CHANGES: Changes = frozenset()

_ALL = (Op.MINIMUM, Op.MULTIPLY, Op.CONJOIN)
_ANY = (Op.MAXIMUM, Op.ADD, Op.DISJOIN)
_BETWEEN_GROUPS = (Op.BROADCAST, Op.SUM, Op.GREATEST, Op.MEMBER_AT, Op.GATHER)
_RISING = (*_BETWEEN_GROUPS, Op.RESCALE, Op.LINE, Op.POWER, Op.SQRT, Op.DIVIDE)


class _Ways(NamedTuple):
    """What makes a node false or 0, and what makes it true or positive. None where nothing does."""

    low: Changes | None = NO_CHANGES
    high: Changes | None = NO_CHANGES

    @property
    def negated(self) -> "_Ways":
        return _Ways(self.high, self.low)


class _Read(NamedTuple):
    prior: Prior
    # What the Program sees for each of its choices.
    codes: Sequence[float]


def prerequisites(space: Space, compiled: CompiledBrain, priors: Mapping[Dimension, Prior]) -> Iterator[Changes]:
    # Where nothing has a usual value, situations are drawn evenly.
    has_usual = any(each.usual is not None for each in priors.values())
    columns = {
        variable.column: _Read(priors[dimension], codes_of(compiled, dimension, variable) if dimension.choices else [])
        for dimension, variable in variables(space, compiled)
        if dimension.owner not in space.events and variable.kind.width == 1
        if not dimension.tag and not dimension.refers_to_member
        if priors[dimension].usual is not None or (has_usual and not dimension.is_discrete)
    }
    tags = {node: priors[each] for node, each in tag_tests(space, compiled).items()}
    ways, states = _ways(compiled, columns, tags), dict[Path, Changes | None]()

    def high(*results: Result) -> Changes | None:
        return _all(*(ways[each.instruction].high for each in results))

    for step in compiled.deciders:
        states |= _states(step, ways)
    for step in compiled.deciders:
        asked = _all(high(step.asked), *(states.get(step.path[:n], NO_CHANGES) for n in range(len(step.path))))
        own = [high(compiled.actions[each].available, compiled.actions[each].score) for each in step.actions]
        yield from filter(None, (_all(asked, each) for each in (*own, *(high(goal.applies) for goal in step.goals))))


def _states(step: DeciderStep, ways: Sequence[_Ways]) -> dict[Path, Changes | None]:
    """By the fewest transitions from the start of a machine."""
    if not step.machine or not isinstance(machine := step.definition, Machine):
        return {}
    start, exits = machine.start or next(iter(machine.states)), defaultdict[str, list[tuple[str, Changes | None]]](list)
    written: list[tuple[str, Path, list[Transition]]] = [(start, ("any",), machine.any)]
    written += [(name, ("states", name, "transitions"), each.transitions) for name, each in machine.states.items()]
    for source, place, transitions in written:
        for index, each in enumerate(transitions):
            changes = ways[step.machine.taken[*step.path, *place, index].instruction].high
            exits[source] += [(target, changes) for target in ([each.to] if isinstance(each.to, str) else each.to)]
    found, queue = {start: NO_CHANGES}, [start]
    for source in queue:
        for target, changes in exits[source]:
            if target not in found and changes is not None:
                found[target] = found[source] | changes
                queue.append(target)
    return {(*step.path, "states", name): found.get(name) for name in machine.states}


def _ways(compiled: CompiledBrain, columns: Mapping[int, _Read], tags: Mapping[int, Prior]) -> list[_Ways]:
    instructions, found, loads = compiled.program.instructions, list[_Ways](), dict[int, _Read]()
    for node, (op, _, operands, numbers) in enumerate(instructions):
        ways, given = _Ways(), [found[each] for each in operands]
        constants = [instructions[each].op is Op.CONSTANT for each in operands]
        if op is Op.CONSTANT:
            ways = _Ways(low=None) if numbers[0] > 0 else _Ways(high=None)
        elif op is Op.LOAD and numbers[0] in columns:
            prior, _ = loads[node] = columns[int(numbers[0])]
            ways = _turned(Change(prior.dimension), bool(prior.usual)) if prior.dimension.kind is Kind.TRUTH else ways
        elif node in tags:
            ways = _turned(Change(tags[node].dimension), bool(tags[node].usual))
        elif op in TESTS and any(constants):
            side = constants.index(True)
            constant, other = instructions[operands[side]].numbers[0], operands[1 - side]
            if other in loads:
                ways = _compared(op, side, constant, *loads[other])
            elif op is not Op.EQUAL:
                ways = found[other].negated if side else found[other]
        elif op in _ALL:
            ways = _Ways(_fewest(*(each.low for each in given)), _all(*(each.high for each in given)))
        elif op in _ANY and not any(constants):
            ways = _Ways(_all(*(each.low for each in given)), _fewest(*(each.high for each in given)))
        elif op is Op.WHERE:
            (fails, holds), then, otherwise = given
            ways = _Ways(*(_fewest(_all(holds, a), _all(fails, b)) for a, b in zip(then, otherwise, strict=True)))
        elif (op is Op.LINE and numbers[1] < 0) or (op is Op.SUBTRACT and constants[0]):
            ways = given[-1].negated
        elif op in _RISING:
            ways = given[0]
        if op is Op.BROADCAST and operands[0] in loads:
            loads[node] = loads[operands[0]]
        found.append(ways)
    return found


def _compared(op: Op, side: int, constant: float, prior: Prior, codes: Sequence[float]) -> _Ways:
    """`side` is the constant's."""

    def holds(value: Any) -> bool:
        return bool(TESTS[op](value, constant) if side else TESTS[op](constant, value))

    dimension = prior.dimension
    if codes:
        assert prior.usual is not None
        outcomes = list(map(holds, codes))
        usually_holds = outcomes[int(prior.usual)]
        others = (Change(dimension, n, n) for n, each in enumerate(outcomes) if each != usually_holds)
        return _turned(next(others, None), usually_holds)
    # Without a default, the wider side of a threshold is the usual one.
    usual = sum(dimension.ends) / 2 if prior.usual is None else float(prior.usual)
    near = (math.nextafter(constant, -math.inf), constant, math.nextafter(constant, math.inf))
    turning = [each for each in near if holds(each) != holds(usual)]
    low, high = -math.inf if near[0] in turning else turning[0], math.inf if near[2] in turning else turning[-1]
    is_possible = low <= dimension.ends[1] and dimension.ends[0] <= high
    return _turned(Change(dimension, low, high) if is_possible else None, holds(usual))


def _turned(change: Change | None, usually_holds: bool) -> _Ways:
    ways = _Ways(high=frozenset([change]) if change else None)
    return ways.negated if usually_holds else ways


def _all(*parts: Changes | None) -> Changes | None:
    return None if None in parts else NO_CHANGES.union(*filter(None, parts))


def _fewest(*parts: Changes | None) -> Changes | None:
    return min((each for each in parts if each is not None), key=len, default=None)
