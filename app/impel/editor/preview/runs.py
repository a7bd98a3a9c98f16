"""Runs the engine on a what-if, and keeps every value that the editor may show."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from impel.compiler.compiled import CompiledBrain
from impel.editor.preview.what_if import batch_of, situate
from impel.engine.one_shot import EMPTY, Listing, listing_of, run_once
from impel.ir.assembler import assemble
from impel.ir.program import Result
from impel.ir.routine import Routine
from impel.runtime.batches import input_columns
from impel.runtime.brain import Blueprint
from impel.runtime.combinations import Combinations
from impel.runtime.explaining.explanations import explanation_results
from impel.runtime.explaining.trace import Trace


class WhatIfRunner:
    """A brain that combines groups is assembled, since a register for each instruction would be far too large there."""

    def __init__(self, blueprint: Blueprint, earlier: Listing = EMPTY) -> None:
        self._blueprint = blueprint
        self._earlier = earlier

    @cached_property
    def _listing(self) -> Listing:
        return listing_of(self._blueprint.compiled.program.instructions, self._earlier)

    @cached_property
    def _routine(self) -> Routine:
        return assemble(self._blueprint.compiled.program, _shown_results(self._blueprint.compiled))

    def run(self, request: Mapping[str, Any], state: Any) -> tuple[Trace, list[str]]:
        """With the warnings."""
        blueprint, compiled = self._blueprint, self._blueprint.compiled
        ids = [[member["id"] for member in request["targets"][group.name]] for group in compiled.groups]
        batch = batch_of(blueprint, request)
        tick = situate(blueprint, batch, request, state)
        if compiled.program.products:
            columns = {
                each[:2]: rows for each, rows in zip(self._routine.results, tick.run(self._routine), strict=True)
            }
            return Trace(compiled, lambda result: columns[result[:2]].data, ids), batch.warnings
        members = Combinations(compiled, ids)
        inputs, most = input_columns(compiled.program, batch), max([1, *map(len, members.ids)])
        table = run_once(compiled.program, self._listing, inputs, tick.lists, most)

        def rows_of(result: Result) -> Sequence[float]:
            return [row[result.instruction] for row in table[: members.count(result.domain)]]

        return Trace(compiled, rows_of, ids), batch.warnings


def _shown_results(compiled: CompiledBrain) -> list[Result]:
    # What a handler computes belongs to one event, and not to the decision.
    def is_shown(path: Sequence[object]) -> bool:
        return path[0] not in ("events", "scenarios")

    results = [
        *compiled.program.routines["decide"],
        *explanation_results(compiled),
        *(result for site in compiled.sites.values() if is_shown(site.path) for result in site.results),
        *(each.present for action in compiled.actions for each in action.considerations if each.present),
        *(call.argument for call in compiled.curve_calls if is_shown(call.caller)),
        *(key for call in compiled.lookup_calls if is_shown(call.caller) for key in call.keys),
    ]
    return list(dict.fromkeys(result._replace(is_integer=False) for result in results))
