"""Decides requests again, and reads chosen results off each run."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from impel.ir.program import Result
from impel.runtime.brain import Blueprint, state_format
from impel.runtime.decisions import Decision
from impel.runtime.explaining.trace import Trace
from impel.runtime.requests.options import Options
from impel.runtime.requests.plain_lists import Array
from impel.runtime.routines import Routines
from impel.runtime.single import SingleDecider
from impel.runtime.state.events_and_reports import EventsAndReports


class Replayer:
    def __init__(self, blueprint: Blueprint, results: Sequence[Result]) -> None:
        compiled, self._results = blueprint.compiled, list(dict.fromkeys(results))
        form = state_format(blueprint)
        routines = Routines(compiled, self._results)
        self._decider = SingleDecider(
            compiled, routines, form, EventsAndReports(compiled), blueprint.revision, self._read
        )

    def replay(self, request: Mapping[str, Any]) -> tuple[Decision, dict[Result, Array]]:
        """The decision, and the rows of each result. Raises RequestError."""
        given = Options._make(map(request.get, Options._fields))._replace(explain=True, ranked=None)
        decision = self._decider.decide(request.get("inputs"), request.get("targets"), given, {})
        assert decision.explain is not None
        return decision, decision.explain["rows"]

    def _read(self, decision: Decision, _: Options, trace: Trace) -> None:
        decision.explain = {"rows": {result: np.array(trace.rows(result)) for result in self._results}}
