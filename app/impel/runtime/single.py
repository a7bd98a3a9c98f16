"""Decides for one agent. A call takes a few microseconds, nearly all of it here, so this is written for speed."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from pydantic_core import ValidationError

from impel.compiler.compiled import ACTION, SCORE, STARTED, TARGET, CompiledBrain
from impel.compiler.state_table import NONE
from impel.compiler.variables import Kind
from impel.engine.lists import NO_LISTS, Lists
from impel.errors import FieldError, RequestError
from impel.ir.keys import KEYS_WITH_TEXT
from impel.ir.program import FIRST_GROUP, LEAST_SLACK
from impel.runtime.decisions import Decision
from impel.runtime.execution_context import ExecutionContext
from impel.runtime.explaining import explanations
from impel.runtime.explaining.trace import Trace
from impel.runtime.replies import give_up_warnings, layer_reply
from impel.runtime.requests.fields import field_errors, has_past
from impel.runtime.requests.options import Options, fresh_seed, options_reader, options_validator, unknown_key_errors
from impel.runtime.requests.rows import Id, InputsReader, MembersReader, ReadMembers, check_combinations, known_groups
from impel.runtime.routines import DECIDE, Routines, detail_for
from impel.runtime.state.clock import backwards_warning, check_time
from impel.runtime.state.events_and_reports import EventsAndReports
from impel.runtime.state.eviction import fitted
from impel.runtime.state.records import packed_records, unpacked_records
from impel.runtime.state.stored import Entries, StateFormat

_NOTHING: Mapping[str, Any] = {}
_NO_MEMBERS: ReadMembers = ([], [])
_NO_KEY = NONE, None
_STATE = Options._fields.index("state")


class SingleDecider:
    def __init__(
        self,
        compiled: CompiledBrain,
        routines: Routines,
        form: StateFormat,
        events_and_reports: EventsAndReports,
        revision: str,
        describe: Callable[[Decision, Options, Trace], None] | None = None,
    ) -> None:
        """`describe` adds to a decision what was asked for beyond it."""
        # A bound method would be a cycle, and only a search for garbage could then free a brain.
        self._describe = describe or partial(_rank_and_explain, compiled)
        self._compiled = compiled
        self._routines = routines
        limits = form.limits
        self._form, self._events_and_reports = form, events_and_reports
        self._revision = revision
        self._inputs = InputsReader(compiled)
        # `decide` unpacks these, since Python is slow to call an attribute that is no method.
        self._validators = self._inputs.knows, self._inputs.validate, options_validator(limits).validate_python
        self._group_readers = [MembersReader(group, compiled, limits) for group in compiled.groups]
        self._has_groups = bool(compiled.groups or compiled.combinations)
        self._knows_groups = frozenset(group.name for group in compiled.groups).issuperset
        self._action_names = tuple(action.name for action in compiled.actions)
        self._action_groups = tuple(action.domain - FIRST_GROUP for action in compiled.actions)
        self._is_random, self._is_timed = compiled.state.is_random, compiled.state.is_timed
        layer = compiled.layers[0]
        is_plain = all(output.kind is Kind.NUMBER and output.actions is None for output in compiled.outputs)
        is_plain = is_plain and not layer.name and not layer.plan
        is_plain = is_plain and all(group < len(compiled.groups) for group in self._action_groups)
        self._plain_outputs = tuple((each.name, each.position) for each in compiled.outputs) if is_plain else None
        # A call takes an execution context and puts it back. Both are atomic, so threads never share one.
        self._idle: tuple[deque[ExecutionContext], ...] = (deque(), deque(), deque())

    def decide(self, inputs: Any, targets: Any, given: tuple[Any, ...], unknown: Mapping[str, Any]) -> Decision:
        """`given` holds the other keys in the order of `Options`."""
        warnings: list[str] = []
        form, (knows, validate_inputs, validate_options) = self._form, self._validators
        try:
            if type(inputs) is dict and knows(inputs):
                row = validate_inputs(inputs)
            else:
                row = self._inputs.read(_NOTHING if inputs is None else inputs, warnings)
            groups = self._read_groups(targets, given, warnings) if self._has_groups or targets is not None else ()
            agent, time, events, ended, state, seed, explain, ranked = options = validate_options(given)
            last_time, slots, target_memories = form.read(state, warnings)
            if self._is_timed:
                check_time(form.layout, time, has_past(state))
                if time is not None and time - last_time < -LEAST_SLACK:
                    warnings.append(backwards_warning(last_time, time))
            lists = None
            if events or ended or target_memories:
                lists = self._lists(events, ended, agent is not None, target_memories, warnings)
        except (RequestError, ValidationError) as error:
            # A check finds every fault, but for one in an iterator that has now been used up.
            first = error.errors if isinstance(error, RequestError) else field_errors(error)
            raise RequestError(self.check(inputs, targets, given, unknown, []) or first) from None
        if unknown:
            raise RequestError(unknown_key_errors(unknown))

        time = time or 0.0
        key, key_text = _NO_KEY if agent is None else KEYS_WITH_TEXT[agent]
        seed = None if not self._is_random else fresh_seed() if seed is None else seed
        detail = detail_for(explain, ranked) if explain or ranked is not None else DECIDE
        idle = self._idle[detail]
        try:
            context = idle.pop()
        except IndexError:
            context = ExecutionContext(self._compiled, self._routines[detail], [len(ids) for _, ids in groups])
        if groups and not context.put_members(groups):
            context = context.enlarged([len(ids) for _, ids in groups])
            context.put_members(groups)
        pack, cells, run, read_head = context.calls
        pack(cells, 0, time, last_time, seed or 0.0, key, *row.values(), *slots)
        if lists:
            context.put_lists(lists)
        if not run() and not context.frame.run_with_more_rows(run):
            raise RuntimeError("The engine refused a request that had been checked.")
        head, record_count = read_head(), 0
        if target_memories:
            target_memories = unpacked_records(context.frame.next_records(), len(target_memories))
            record_count = sum(map(len, target_memories))
        elif lists:
            context.put_lists(NO_LISTS)
        state = form.write(key_text, time, head, target_memories)
        if record_count > form.safe_entries:
            state = fitted(form, state, target_memories, warnings)

        if self._plain_outputs is None:
            decision = self._layered(head, [ids for _, ids in groups], state, warnings, seed)
        else:
            outputs = {}
            for name, position in self._plain_outputs:
                outputs[name] = head[position]
            if (action := head[ACTION]) < 0:
                decision = Decision(None, None, None, False, outputs, state, self._revision, warnings, seed)
            else:
                name, score, has_started = self._action_names[action], head[SCORE], head[STARTED] >= 0.5
                target = groups[self._action_groups[action]][1][head[TARGET]] if head[TARGET] >= 0 else None
                decision = Decision(name, target, score, has_started, outputs, state, self._revision, warnings, seed)
        if detail != DECIDE:
            self._describe(decision, Options._make(options), context.trace([ids for _, ids in groups]))
        idle.append(context)
        return decision

    def _lists(
        self, events: Any, ended: Any, has_id: bool, target_memories: Sequence[Entries], warnings: list[str]
    ) -> Lists:
        reader = self._events_and_reports
        return Lists(
            reader.packed_events(events, 0, has_id, warnings) if events else b"",
            reader.packed_reports(ended, 0, warnings) if ended else b"",
            packed_records(target_memories),
        )

    def _layered(
        self, head: tuple[Any, ...], ids: list[list[Id]], state: dict[str, Any], warnings: list[str], seed: int | None
    ) -> Decision:
        compiled = self._compiled
        layers = {layer.name: layer_reply(compiled, layer, head, ids) for layer in compiled.layers}
        if compiled.give_ups:
            warnings += give_up_warnings(compiled, head)
        first = layers[compiled.layers[0].name]
        decision = Decision(**first, state=state, revision=self._revision, warnings=warnings, seed=seed)
        if compiled.layers[0].name:
            decision.layers = layers
        return decision

    def _read_groups(self, targets: Any, given: tuple[Any, ...], warnings: list[str]) -> list[ReadMembers]:
        state = given[_STATE]
        if targets is None:
            targets = _NOTHING
        elif type(targets) is not dict or not self._knows_groups(targets):
            targets = known_groups(targets, self._compiled, warnings)
        groups = [
            reader.read(targets[reader.name], state, warnings) if reader.name in targets else _NO_MEMBERS
            for reader in self._group_readers
        ]
        if self._compiled.combinations:
            check_combinations(self._compiled, self._form.limits, [len(ids) for _, ids in groups])
        return groups

    def check(
        self, inputs: Any, targets: Any, given: tuple[Any, ...], unknown: Mapping[str, Any], warnings: list[str]
    ) -> list[FieldError]:
        """Every fault of a request, without deciding. The warnings are of the names that would be ignored."""
        errors = unknown_key_errors(unknown)

        def attempt(read: Any, *arguments: Any) -> Any:
            try:
                return read(*arguments)
            except RequestError as error:
                errors.extend(error.errors)

        attempt(self._inputs.read, _NOTHING if inputs is None else inputs, warnings)
        groups = attempt(known_groups, _NOTHING if targets is None else targets, self._compiled, warnings) or {}
        read = [attempt(each.read, groups.get(each.name, []), given[_STATE], warnings) for each in self._group_readers]
        attempt(check_combinations, self._compiled, self._form.limits, [len(each[1]) if each else 0 for each in read])
        if options := attempt(options_reader(self._form.limits), given):
            attempt(self._form.read, options.state, [])
            attempt(self._events_and_reports.packed_events, options.events or (), 0, True, warnings)
            attempt(check_time, self._form.layout, options.time, has_past(options.state))
        return errors


def _rank_and_explain(compiled: CompiledBrain, decision: Decision, options: Options, trace: Trace) -> None:
    if options.ranked is not None:
        decision.ranked = explanations.rank(compiled, trace, options.ranked)
    if options.explain:
        decision.explain = explanations.explain(compiled, trace)
