"""Decides for a batch of agents."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from impel.compiler.compiled import CompiledBrain
from impel.engine.vm import ColumnError
from impel.errors import RequestError, refusal
from impel.runtime.batch_replies import add_details, layer_columns
from impel.runtime.batch_tick import BatchTick
from impel.runtime.decisions import BatchDecision, BatchLayer
from impel.runtime.replies import give_up_warnings
from impel.runtime.requests.columns import Batch
from impel.runtime.requests.fields import whole_number
from impel.runtime.requests.options import BATCH_KEYS, fresh_seed, options_reader, unknown_key_errors
from impel.runtime.routines import DECIDE, Routines, detail_for
from impel.runtime.state.events_and_reports import EventsAndReports
from impel.runtime.state.stored import StateFormat
from impel.runtime.threads import MOST_THREADS

_LAYER_FIELDS = [field.name for field in fields(BatchLayer)]
_read_threads = whole_number(1, MOST_THREADS, f"a whole number from 1 to {MOST_THREADS}")


class BatchDecider:
    def __init__(
        self,
        compiled: CompiledBrain,
        routines: Routines,
        form: StateFormat,
        events_and_reports: EventsAndReports,
        revision: str,
    ) -> None:
        self._compiled = compiled
        self._routines = routines
        self._form = form
        self._events_and_reports = events_and_reports
        self._revision = revision

    def decide(
        self, inputs: Any, targets: Any, given: tuple[Any, ...], forget: Any, threads: Any, unknown: Mapping[str, Any]
    ) -> BatchDecision:
        """`given` holds the other keys in the order of `Options`."""
        compiled, limits = self._compiled, self._form.limits
        ids, time, events, ended, state, *rest = given
        if unknown:
            raise RequestError(unknown_key_errors(unknown, BATCH_KEYS))
        options = options_reader(limits)((None, None, None, None, None, *rest))
        try:
            threads = _read_threads(threads)
        except ValueError as error:
            raise refusal("threads", str(error)) from None
        detail = detail_for(options.explain, options.ranked)
        routine = self._routines[detail]
        seed = None if not compiled.state.is_random else fresh_seed() if options.seed is None else options.seed
        try:
            batch = Batch(compiled, limits, inputs, targets, ids, trusted=routine.loaded_columns)
            tick = BatchTick(compiled, self._form, batch, time, seed)
            tick.check_needs(state)
            tick.recall(state, forget)
            if events is not None or ended is not None:
                tick.receive(self._events_and_reports, events, ended)
            results = tick.run(routine, threads)
        except (RequestError, ColumnError):
            # Checked again in full, which raises with the place of every fault.
            Batch(compiled, limits, inputs, targets, ids)
            raise
        gave_up = {position: results[position].max(initial=0) for _, position in compiled.give_ups}
        layers = {layer.name: layer_columns(compiled, layer, results, batch) for layer in compiled.layers}
        first = {name: getattr(layers[compiled.layers[0].name], name) for name in _LAYER_FIELDS}
        state = tick.next_state(results)
        warnings = batch.warnings + give_up_warnings(compiled, gave_up)
        decision = BatchDecision(**first, state=state, revision=self._revision, warnings=warnings, seed=seed)
        if compiled.layers[0].name:
            decision.layers = layers
        if detail != DECIDE:
            head = len(self._routines[DECIDE].results)
            columns = dict(zip(routine.results[head:], results[head:], strict=True))
            add_details(decision, compiled, options, columns, batch)
        return decision
