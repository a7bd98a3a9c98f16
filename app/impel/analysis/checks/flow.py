"""Warnings about ways that a decision never takes: states, transitions, and the rules of a rule list."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from impel.analysis.checks.findings import Finding
from impel.analysis.sampling.playing import Run
from impel.analysis.sampling.survey import Survey, Test
from impel.compiler.compiled import CompiledBrain, DeciderStep, MachineNotes
from impel.engine.program import Result
from impel.runtime.plain_lists import Array
from impel.schema.deciders import Machine, Rules, Transition


def watched(compiled: CompiledBrain) -> Iterator[Result]:
    for step in compiled.deciders:
        yield step.asked
        yield from (step.machine.before, step.machine.after, *step.machine.taken.values()) if step.machine else ()


def findings(survey: Survey) -> Iterator[Finding]:
    for step in survey.compiled.deciders:
        if step.machine and isinstance(step.definition, Machine):
            yield from _unreachable_states(survey, step, step.definition, step.machine)
            yield from _dead_transitions(survey, step, step.definition, step.machine)
        if isinstance(step.definition, Rules):
            yield from _dead_rules(survey, step)


def _unreachable_states(survey: Survey, step: DeciderStep, machine: Machine, notes: MachineNotes) -> Iterator[Finding]:
    def is_in(state: int, run: Run) -> Array:
        return np.asarray((run[step.asked] >= 0.5) & (run[notes.after] == state))

    names = list(machine.states)
    for position, name in enumerate(names):
        # It may leave its start before it first acts.
        is_start = name == (machine.start or names[0]) and survey.finds(lambda run: run[step.asked] >= 0.5)
        if is_start or survey.hunt(partial(is_in, position), [*notes.taken.values(), step.asked]):
            continue
        sources = [each for each, state in enumerate(machine.states.values()) if _leads_to(state.transitions, name)]
        has_way = sources or _leads_to(machine.any, name) or name == (machine.start or names[0])
        cause = f"a way into it was {survey.not_found}" if has_way else "no transition leads to it"
        tests: list[Test] = [*(partial(is_in, each) for each in sources), lambda run: np.ones(len(run), bool)]
        witness = next(filter(None, map(survey.witness, tests)))
        yield Finding("unreachable_state", (*step.path, "states", name), f"{name} is never reached: {cause}.", witness)


def _holds(result: Result, run: Run) -> Array:
    return run[result] >= 0.5


def _dead_transitions(survey: Survey, step: DeciderStep, machine: Machine, notes: MachineNotes) -> Iterator[Finding]:
    """Where a state at either end is never reached, that is what is reported."""
    names = list(machine.states)

    def was_in(state: str | None, run: Run) -> Array:
        states = np.where(run[notes.before] < 0, names.index(machine.start or names[0]), run[notes.before])
        return np.asarray(_holds(step.asked, run) & (state is None or states == names.index(state)))

    def is_reached(state: str) -> bool:
        return survey.finds(lambda run: was_in(state, run) | (run[notes.after] == names.index(state)))

    for path, is_taken in notes.taken.items():
        way = path[len(step.path) :]
        source = str(way[1]) if way[0] == "states" else None
        to = (machine.states[source].transitions if source else machine.any)[int(way[-1])].to
        if not survey.finds(partial(was_in, source)) or (isinstance(to, str) and not is_reached(to)):
            continue
        if not survey.hunt(partial(_holds, is_taken), [is_taken]):
            message = f"This transition is never taken: a situation for it was {survey.not_found}."
            yield Finding("rule_never_fires", path, message, survey.witness(partial(was_in, source)))


def _dead_rules(survey: Survey, step: DeciderStep) -> Iterator[Finding]:
    if not survey.finds(is_asked := partial(_holds, step.asked)):
        return
    for then in survey.compiled.deciders:
        is_its_rule = then.path[:-2] == (*step.path, "rules") and then.path[-1] == "then"
        if is_its_rule and not survey.hunt(partial(_holds, then.asked), [then.asked]):
            message = "This rule never fires: a situation in which it holds, and no rule above it chooses, was"
            message += f" {survey.not_found}."
            yield Finding("rule_never_fires", then.path[:-1], message, survey.witness(is_asked))


def _leads_to(transitions: list[Transition], state: str) -> bool:
    return any(each.to == state if isinstance(each.to, str) else each.to.get(state) for each in transitions)
