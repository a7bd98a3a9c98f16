"""Warnings about curves that do nothing, and divisions by zero."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from impel.analysis.checks.findings import Finding
from impel.analysis.curves import evaluated
from impel.analysis.sampling.playing import Player, Run
from impel.analysis.sampling.survey import Survey, share_text
from impel.compiler.compiled import CompiledBrain, Division, ScoredConsideration
from impel.compiler.curves import curve_at
from impel.compiler.graph import Graph
from impel.engine.program import AGENT, SHARED, Instruction, Op, Program, Result
from impel.runtime.plain_lists import Array

_LEVEL = 1e-9
# What a division by zero is made to give in place of 0, to see whether anything depends on it.
_STAND_INS = (1e6, -0.37)


def watched(compiled: CompiledBrain) -> Iterator[Result]:
    yield from (result for action in compiled.actions for each in action.considerations for result in each.results)
    yield from compiled.curve_arguments.values()
    for division in compiled.divisions:
        yield from (_divisor(compiled, division), *_own_results(compiled, division))


def findings(survey: Survey) -> Iterator[Finding]:
    compiled = survey.compiled
    for each in (each for action in compiled.actions for each in action.considerations):
        yield from _flat_consideration(survey, each)
    for place, argument in compiled.curve_arguments.items():
        name, xs = str(compiled.references.targets[place][1]), survey.rows(argument)
        if _varies(xs) and not _varies(ys := evaluated(partial(_called, compiled, name), xs)[0]):
            message = f"{name} gave {ys[0]:.3g} here in all {survey.tries:,} tries, for x from {xs.min():.4g} to"
            message += f" {xs.max():.4g}. It is flat, or is not drawn where it is read."
            yield Finding("flat_curve", place.path, message, survey.witness(partial(_has_rows, argument)))
    for division in compiled.divisions:
        yield from _division_by_zero(survey, division)


def _called(compiled: CompiledBrain, name: str, graph: Graph, x: int) -> list[int]:
    return [curve_at(graph, compiled.curves[name], x)]


def _varies(values: Array) -> bool:
    return bool(len(values) and values.max() > values.min() + _LEVEL)


def _has_rows(result: Result, run: Run) -> Array:
    return run.for_any(np.ones(len(run[result]), bool), result.domain)


def _flat_consideration(survey: Survey, consideration: ScoredConsideration) -> Iterator[Finding]:
    values, scaled, scores = (survey.rows(each) for each in consideration.results)
    if not _varies(values) or _varies(scores):
        return
    if _varies(scaled):
        cause = "Its curve is flat, or wholly clamped, there."
    else:
        low, high = consideration.range
        cause = (
            f"Its input ran from {values.min():.4g} to {values.max():.4g}, outside its range of {low:g} to {high:g}."
        )
    message = f"This consideration scored {scores[0]:.3g} in all {survey.tries:,} tries. {cause}"
    yield Finding("flat_curve", consideration.path, message, survey.witness(partial(_has_rows, consideration.score)))


def _divisor(compiled: CompiledBrain, division: Division) -> Result:
    instruction = compiled.program.instructions[division.node]
    return Result(instruction.operands[1], max(instruction.domain, AGENT))


def _own_results(compiled: CompiledBrain, division: Division) -> tuple[Result, ...]:
    """What no decision is computed from, such as a plan's cost, is judged by its own value."""
    reached = {result.instruction for result in compiled.program.routines["decide"]}
    for node in range(len(compiled.program.instructions) - 1, division.node, -1):
        reached.update(compiled.program.instructions[node].operands if node in reached else ())
    if division.node in reached:
        return ()
    site = compiled.sites.get(division.path)
    return site.results if site else (_divisor(compiled, division)._replace(instruction=division.node),)


def _division_by_zero(survey: Survey, division: Division) -> Iterator[Finding]:
    """Only where the result can reach the reply, so every way of guarding it counts."""
    compiled, player = survey.compiled, survey.player
    divisor, own = _divisor(compiled, division), _own_results(compiled, division)

    def is_zero(run: Run) -> Array:
        return run.for_any(run[divisor] == 0, divisor.domain)

    if not survey.hunt(is_zero, [divisor]):
        return
    moved, others = [_moved(each, division.node) for each in own], []
    for value in _STAND_INS:
        program = _giving(compiled.program, division.node, value)
        others.append(
            Player(player.blueprint._replace(compiled=replace(compiled, program=program)), player.space, moved)
        )

    def matters(run: Run) -> Array:
        differs = np.zeros(len(run), bool)
        for other in (each.play(run.moment, run.before) for each in others) if is_zero(run).any() else ():
            for layer in compiled.layers:
                differs |= np.any(
                    np.not_equal(run.head[layer.first : layer.end], other.head[layer.first : layer.end]), axis=0
                )
            for result, twin in zip(own, moved, strict=True):
                differs |= run.for_any(run[result] != other[twin], result.domain)
        return differs

    if witness := survey.witness(matters):
        message = (
            f"This can be 0, in {share_text(survey.share(matters))} of the situations. Dividing by it then gives 0."
        )
        yield Finding("division_by_zero", division.path, message, witness, division.span)


def _moved(result: Result, node: int) -> Result:
    return result._replace(instruction=result.instruction + 4 * (result.instruction >= node))


def _giving(program: Program, node: int, value: float) -> Program:
    """The program in which one division by zero gives another value."""
    division = program.instructions[node]
    added = [
        Instruction(Op.CONSTANT, SHARED, (), (0.0,)),
        Instruction(Op.CONSTANT, SHARED, (), (value,)),
        Instruction(Op.EQUAL, division.domain, (division.operands[1], node + 1)),
        Instruction(Op.WHERE, division.domain, (node + 3, node + 2, node)),
    ]

    def moved(position: int) -> int:
        return position + len(added) * (position >= node)

    rest = [each._replace(operands=tuple(map(moved, each.operands))) for each in program.instructions[node + 1 :]]
    return replace(
        program,
        instructions=(*program.instructions[: node + 1], *added, *rest),
        routines={"decide": tuple(_moved(each, node) for each in program.routines["decide"])},
        branches={},
    )
