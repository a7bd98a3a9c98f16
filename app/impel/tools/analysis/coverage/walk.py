"""Goes down a brain's deciders, and gives each aim an approach from the conditions on the way to it."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache
from typing import TypeAlias

from impel.compiler.compiled import DeciderStep
from impel.compiler.state_table import NONE
from impel.ir.keys import key_of
from impel.runtime.brain import Blueprint
from impel.schema.deciders import Branch, Machine, Rules, Switch, Utility, inner_deciders
from impel.syntax.yaml.nodes import Path
from impel.tools.analysis.coverage.aims import (
    Aim,
    MachineGraph,
    Move,
    RowWin,
    State,
    Win,
    aims_of,
    asked,
    planned,
    possible_steps,
    row_aims,
)
from impel.tools.analysis.coverage.approach import Approach
from impel.tools.analysis.coverage.intervals import HUGE
from impel.tools.analysis.coverage.inverses import Need, fails, holds, positive
from impel.tools.analysis.coverage.regression import opening, regressed
from impel.tools.analysis.coverage.solver import Box, Solver

Aimed: TypeAlias = Iterator[tuple[Aim, Approach]]

# The shares of the span of its scores by which an action is let fall short of its best.
_SHORTFALLS = (1e-9, 1e-3, 0.1, 0.5)
# Where many actions score by the same few inputs, not all can be kept low, and finding that out is slow.
_STEPS_FOR_RIVALS = 2000
_STARTS_FOR_A_GOAL = 4


class Walk:
    def __init__(
        self,
        blueprint: Blueprint,
        machines: Mapping[Path, MachineGraph],
        solver: Solver,
        aims: Mapping[Aim, object],
        reached: Container[State],
    ) -> None:
        self._roots, self._compiled = blueprint.definition.roots, blueprint.compiled
        self._machines, self._solver, self._aims, self._reached = machines, solver, aims, reached
        self._steps = {step.path: step for step in self._compiled.deciders}
        self._others = dict(aims)
        self._wins_of = cache(self._wanted_wins)
        self._wanted: set[Path] = set()
        for step in self._compiled.deciders:
            for aim in (each for each in aims_of(self._compiled, step) if each in aims):
                self._others.pop(aim, None)
                self._wanted.update(step.path[:length] for length in range(len(step.path) + 1))

    def approaches(self) -> Aimed:
        nothing: Box = {}
        anywhere = Approach(self._solver, nothing, nothing)
        for aim in self._others:
            if isinstance(aim, Need):
                yield aim, anywhere.requiring([aim])
        time = self._compiled.state.given.get("time")
        for root in self._roots:
            is_due = {time: (root.every, self._solver.intervals.columns[time][1])} if root.every and time else {}
            found = self._below(root.path, anywhere.given(is_due) if is_due else anywhere)
            yield from (each for each in found if each[0] in self._aims)

    def _condition(self, path: Path) -> list[Need]:
        site = self._compiled.sites.get(path)
        return [holds(site.results[0].instruction)] if site else []

    def _negation(self, path: Path) -> list[list[Need]]:
        return [[fails(each.node)] for each in self._condition(path)]

    def _below(self, path: Path, approach: Approach) -> Aimed:
        if path not in self._wanted:
            return
        step = self._steps[path]
        yield asked(step), approach
        match decider := step.definition:
            case Rules():
                yield from self._rules(step, decider, approach)
            case Branch():
                yield from self._below((*path, "then"), approach.requiring(self._condition((*path, "if"))))
                yield from self._below((*path, "else"), approach.requiring(*self._negation((*path, "if"))))
            case Switch():
                yield from self._switch(step, decider, approach)
            case Machine():
                yield from self._machine(step, decider, approach)
            case _:
                quiet = self._without_options(step, approach)
                yield from self._plan(step, quiet) if step.kind == "plan" else self._options(step, quiet, step.actions)
                for below, _ in inner_deciders(decider):
                    yield from self._below((*path, *below), quiet)

    def _rules(self, step: DeciderStep, decider: Rules, rest: Approach) -> Aimed:
        wanted = [each for each in range(len(decider.rules)) if (*step.path, "rules", each, "then") in self._wanted]
        for index in range(max(wanted, default=-1) + 1):
            condition, then = (*step.path, "rules", index, "if"), (*step.path, "rules", index, "then")
            if then in self._wanted:
                yield from self._below(then, rest.loosened().requiring(self._condition(condition)))
            rest = rest.preferring(*self._negation(condition), [Need(self._steps[then].choice.instruction, -1, -1)])

    def _switch(self, step: DeciderStep, decider: Switch, approach: Approach) -> Aimed:
        subject = self._compiled.sites[*step.path, "switch"]
        codes = self._compiled.enum_codes
        needs = {name: [Need(subject.results[0].instruction, codes[name], codes[name])] for name in subject.choices}
        for name in decider.cases:
            yield from self._below((*step.path, "cases", name), approach.requiring(needs.pop(name)))
        yield from self._below((*step.path, "else"), approach.requiring(*needs.values()))

    def _machine(self, step: DeciderStep, decider: Machine, outer: Approach) -> Aimed:
        machine, random = self._machines[step.path], self._solver.random
        moves: dict[int | None, list[Move]] = defaultdict(list)
        for move in machine.moves:
            moves[move.source].append(move)
        names, ways_in, stays = list(decider.states), defaultdict[int, list[Approach]](list), dict[int, Approach]()
        wanted = {position for position, name in enumerate(names) if (*step.path, "states", name) in self._wanted}
        for source in (None, *range(len(names))):
            rest = outer.placed((machine.slot, int(NONE) if source is None else source))
            for move in moves[source]:
                if move.is_taken in self._aims or not wanted.isdisjoint(move.targets):
                    yield move.is_taken, (taking := rest.loosened().requiring(self._condition((*move.path, "if"))))
                    for target in move.targets:
                        ways_in[target].append(taking)
                rest = rest.preferring(*self._negation((*move.path, "if")))
            if source is None:
                outer = rest._replace(states=outer.states)
                ways_in[machine.start].append(rest)
            else:
                stays[source] = rest
        # A state acts both in the decision that enters it and in those that stay, and some can do only one.
        for position in sorted(wanted):
            known = [each for each in ways_in[position] if each.states[-1] in self._reached or each.states[-1][1] < 0]
            entries = known or ways_in[position]
            way = random.choice(entries) if entries and random.random() < 0.3 else stays[position]
            yield from self._below((*step.path, "states", names[position], "do"), way)

    def _without_options(self, step: DeciderStep, approach: Approach) -> Approach:
        """In which as few of its actions as possible are available, or score."""
        actions = [self._compiled.actions[each] for each in step.actions] if len(step.actions) > 1 else []
        self._solver.random.shuffle(actions)
        for action in actions:
            approach = approach.preferring([fails(action.gate.instruction)])
        last_step = self._solver.steps + _STEPS_FOR_RIVALS + 4 * len(actions)
        for action in actions if step.kind == "utility" else ():
            if self._solver.steps < last_step:
                least, most = self._solver.intervals.nodes[score := action.score.instruction]
                bounds = (max(least, 0.0) + each * (most - least) for each in _SHORTFALLS[:3])
                lowest = ([Need(score, -HUGE, each)] for each in bounds)
                approach = approach.preferring([fails(action.gate.instruction)], *lowest)
        return approach

    def _wanted_wins(self, action: int) -> list[Aim]:
        wins: list[Aim] = [Win(action), *row_aims(self._compiled, action)]
        return [each for each in wins if each in self._aims]

    def _options(self, step: DeciderStep, quiet: Approach, positions: Iterable[int]) -> Aimed:
        for position, aim in ((each, aim) for each in positions for aim in self._wins_of(each)):
            action, approach = self._compiled.actions[position], quiet.loosened()
            if isinstance(aim, RowWin):
                approach = approach.given({self._solver.intervals.row_columns[aim.table]: (aim.row, aim.row)})
            approach = approach.requiring(opening(action))
            for group in self._compiled.program.groups_of(action.domain):
                if group < len(self._compiled.groups) and not approach.box.get(group, (0, 0))[0]:
                    approach = approach.given({group: (1.0, 1.0)})
            if isinstance(decider := step.definition, Utility):
                least, most = self._solver.intervals.nodes[score := action.score.instruction]
                shortfalls = _SHORTFALLS[self._solver.random.choice([0, 0, 0, 1, 2, 3]) :]
                highest = [[Need(score, most - each * (most - max(least, 0.0)), HUGE)] for each in shortfalls]
                approach = approach.requiring(*highest, [positive(score)])
                if decider.select == "weighted":
                    key = key_of("/".join(map(str, (*step.path, action.name))))
                    approach = approach.given(self._solver.settling(key, 0.0, 0.0))
            yield aim, approach

    def _plan(self, step: DeciderStep, quiet: Approach) -> Aimed:
        rest, others = quiet, possible_steps(self._compiled, step)
        for goal in step.goals:
            applies, reach = goal.applies.instruction, goal.is_reached.instruction
            pursued = rest.loosened().requiring([holds(applies)])
            yield planned(goal), pursued.requiring([fails(reach)])
            starts = regressed(self._compiled, self._solver, pursued.required, reach, step.actions)
            for count, (position, start) in enumerate(starts):
                approach = pursued.given(start)
                others.discard(position)
                yield Win(position), approach
                if count < _STARTS_FOR_A_GOAL:
                    yield planned(goal), approach
            rest = rest.preferring([fails(applies)], [holds(reach)])
        yield from self._options(step, quiet, sorted(others))
