"""An action's life in time: running, committed, cooling down and reported."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from impel.compiler.compiled import Spans
from impel.compiler.state import chance
from impel.compiler.state.slack import slack
from impel.compiler.state_table import NONE, STATUSES
from impel.compiler.symbols.context import Context
from impel.ir.graph import Node
from impel.ir.program import AGENT, LEAST_SLACK, NOTHING, Op
from impel.schema.brain import Root

_PLAIN_NUMBER = re.compile(r"\d+(\.\d+)?", re.ASCII)
_DONE, _FAILED = map(STATUSES.index, ("done", "failed"))


class LastResult:
    """The option that a layer last yielded. It is running unless something has ended it.

    Its `target` is the key of its combination. Of an action for several groups, each member's key is kept too.
    """

    def __init__(self, context: Context, layer: str) -> None:
        self._context = context
        self._graph, self._state = context.graph, context.state
        self._layer = layer
        suffix = f":{layer}" if layer else ""
        self.action_key, self.target_key, self.ends_key = (f"{kind}{suffix}" for kind in ("action", "target", "ends"))

    @property
    def action(self) -> Node:
        state, key = self._state, self.action_key
        return state.slot(key) if key in state else state.slot(key, "name", tuple(self._context.brain.actions))

    @property
    def target(self) -> Node:
        return self._state.slot(self.target_key, "member")

    @property
    def is_reported(self) -> Node:
        return self._state.is_reported(self.action)

    def member_slot(self, group: str) -> str:
        return f"member:{self._layer}:{group}"

    def is_on_member(self, domain: int) -> Node:
        graph, axes = self._graph, self._graph.axes(domain)
        if len(axes) == 1:
            return graph.apply(Op.EQUAL, self._state.member_key(domain), self.target)
        holds = graph.constant(1.0)
        for axis, key in zip(axes, self._state.keys_along(domain), strict=True):
            last = self._state.slot(self.member_slot(self._context.group_of(axis)), "member")
            holds = graph.both(holds, graph.apply(Op.EQUAL, key, last))
        return holds


class Start(NamedTuple):
    """A mask that holds where one layer starts an action, with the position and the key of its combination."""

    mask: Node
    member: Node
    key: Node


class Lifecycle:
    """Whatever is asked of it reads the state from before this decision."""

    def __init__(self, context: Context, name: str) -> None:
        self._context = context
        self._graph, self._state = context.graph, context.state
        self._name = name
        self._action = context.brain.actions[name]
        self.domain = context.action_domain(name)

    def was_yielded(self, layer: str) -> Node:
        return self._graph.equals(LastResult(self._context, layer).action, self._context.action_positions[self._name])

    def is_reported(self, layer: str) -> Node:
        """Whether this request ends it, given that the layer last yielded it."""
        graph, last = self._graph, LastResult(self._context, layer)
        if self.domain == AGENT or len(self._context.layers) == 1:
            return last.is_reported
        # Two layers can run it on two members, and a report concerns the later start.
        is_latest = graph.either(
            graph.apply(Op.EQUAL, self._last_target, last.target), graph.at_most(self._last_target, NONE)
        )
        return graph.both(last.is_reported, is_latest)

    @property
    def ends_by_itself(self) -> bool:
        action = self._action
        return not action.is_until_done and (action.duration is not None or action.cooldown is not None)

    def goes_on(self, layer: str) -> Node:
        """Whether the layer last yielded it, and neither a report nor time has ended it."""
        graph = self._graph
        goes_on = graph.both(self.was_yielded(layer), graph.fails(self.is_reported(layer)))
        return graph.both(goes_on, graph.fails(self._has_run_out(layer)))

    def _has_run_out(self, layer: str) -> Node:
        """Whether it has ended by itself, given that the layer last yielded it."""
        graph, duration = self._graph, self._action.duration
        if not self.ends_by_itself or duration is None:
            return graph.constant(self.ends_by_itself)
        ends = self._state.slot(LastResult(self._context, layer).ends_key)
        return graph.fails(self._is_ahead(ends, self._span_up_to(ends, duration)))

    def _span_up_to(self, end: Node, written: str) -> Node:
        """The length of a span that began at the last start. The start is only kept if the length can vary."""
        if _PLAIN_NUMBER.fullmatch(written):
            return self._graph.constant(float(written))
        return self._graph.subtract(end, self.last_start)

    def running(self, layer: str | None = None) -> Node:
        """On each member, before `abort_if` is tested. Without a layer, in any."""
        graph = self._graph
        if layer is None:
            return graph.either(*map(self.running, self._context.layers))
        return graph.both(self.goes_on(layer), LastResult(self._context, layer).is_on_member(self.domain))

    def committed(self, aborts: Node, layer: str | None = None) -> Node:
        graph = self._graph
        return (
            graph.constant(0.0)
            if self._action.duration is None
            else graph.both(self.running(layer), graph.fails(aborts))
        )

    @property
    def last_start(self) -> Node:
        return self._state.slot(f"started:{self._name}")

    def start_draw(self) -> Node:
        """A key to draw from, which stays the same until it next starts."""
        kept = self._state.slot(f"start_draw:{self._name}", "member")
        return self._graph.where(self._graph.at_least(kept, 0.0), kept, self._fresh_draw)

    @property
    def _fresh_draw(self) -> Node:
        return chance.fresh_key(self._context, ("actions", self._name))

    @property
    def status(self) -> Node:
        """How its last run ended, or NONE."""
        return self._graph.where(self._graph.at_least(self.ending, 0.0), self.ending, self._stored_status)

    @property
    def _stored_status(self) -> Node:
        return self._state.slot(f"status:{self._name}", "name", STATUSES)

    @property
    def ending(self) -> Node:
        """The status with which this decision finds it ended, or NONE."""
        graph, report = self._graph, self._state.report(self._name)
        if not self.ends_by_itself:
            return report
        has_finished = graph.either(*map(self._has_finished, self._context.brain.roots))
        is_unreported = graph.both(has_finished, graph.at_most(self._stored_status, NONE))
        return graph.where(graph.both(is_unreported, graph.at_most(report, NONE)), graph.constant(_DONE), report)

    def _has_finished(self, root: Root) -> Node:
        graph = self._graph
        has_finished = graph.both(self.was_yielded(root.layer), self._has_run_out(root.layer))
        if not root.every or len(self._context.layers) == 1:
            return has_finished
        # A held layer goes on showing a run that is over, while another layer may have started the next.
        is_latest = graph.apply(Op.LESS_OR_EQUAL, self.last_start, self._state.slot(f"decided:{root.layer}"))
        return graph.both(has_finished, is_latest)

    @property
    def _last_target(self) -> Node:
        """An edit of the brain may ask for it while the action runs, and then its layer still knows."""
        graph, key = self._graph, self._state.slot(f"last_target:{self._name}", "member")
        for layer in self._context.layers:
            is_unknown = graph.both(graph.at_most(key, NONE), self.was_yielded(layer))
            key = graph.where(is_unknown, LastResult(self._context, layer).target, key)
        return key

    @property
    def _cooling_domain(self) -> int | None:
        """The group whose members each have their own cooldown."""
        group = self._action.cooldown_per
        return self._context.groups.get(group) if group in self._action.groups else None

    def cooling(self, retry_after: Node | None) -> Node:
        graph, waits = self._graph, []
        if self._action.cooldown is not None and self._cooling_domain:
            waits.append(graph.above(self._state.waits(f"cooldowns:{self._name}", self._cooling_domain), 0.0))
        elif self._action.cooldown is not None:
            ready = self._state.slot(f"ready:{self._name}")
            waits.append(self._is_ahead(ready, self._span_up_to(ready, self._action.cooldown)))
        if retry_after is not None:
            waits.append(self._awaits_retry(retry_after))
        return graph.either(*waits)

    def _is_ahead(self, timestamp: Node, span: Node) -> Node:
        graph = self._graph
        return graph.apply(Op.LESS, graph.add(self._state.now(), slack(graph, span)), timestamp)

    def _awaits_retry(self, seconds: Node) -> Node:
        graph, state = self._graph, self._state
        has_failed = graph.equals(state.report(self._name), _FAILED)
        if graph.known(seconds) is None:
            # As it was at the start, since the member may be out of sight by the time of the report.
            kept = state.slot(f"retry_after:{self._name}")
            seconds = kept if graph.domain(seconds) > AGENT else graph.where(graph.above(kept, NOTHING), kept, seconds)
        if self.domain == AGENT:
            key = f"retry:{self._name}"
            until = graph.where(has_failed, graph.add(state.now(), seconds), state.slot(key))
            state.write(key, until)
            return self._is_ahead(until, seconds)
        key = f"retries:{self._name}"
        waiting = state.waits(key, self.domain)
        failed = graph.where(
            graph.both(has_failed, graph.above(seconds, LEAST_SLACK)), self._last_target, graph.constant(NONE)
        )
        state.remember(key, failed, seconds)
        has_just_failed = graph.apply(Op.EQUAL, state.combination_key(self.domain), failed)
        return graph.either(graph.above(waiting, 0.0), has_just_failed)

    @property
    def keeps_starts(self) -> bool:
        """Whether anything is written when it starts."""
        kinds = ("started", "status", "last_target", "ready", "cooldowns", "retry_after", "start_draw")
        return self.ends_by_itself or any(f"{kind}:{self._name}" in self._state for kind in kinds)

    def record(self, starts: Sequence[Start], spans: Spans) -> None:
        """Write each of its slots that something reads."""
        graph, state = self._graph, self._state

        def write(kind: str, before: Node, values: Sequence[Node]) -> None:
            for start, value in zip(starts, values, strict=True):
                before = graph.where(start.mask, value, before)
            state.write(f"{kind}:{self._name}", before)

        if f"started:{self._name}" in state:
            write("started", self.last_start, [state.now()] * len(starts))
        if f"status:{self._name}" in state:
            write("status", self.status, [graph.constant(NONE)] * len(starts))
        if f"start_draw:{self._name}" in state:
            write("start_draw", self.start_draw(), [self._fresh_draw] * len(starts))
        if f"last_target:{self._name}" in state:
            write("last_target", self._last_target, [start.key for start in starts])
        if spans.cooldown is not None and self._cooling_domain:
            for turn, start in enumerate(starts):
                seconds = self._at(spans.cooldown, start)
                member = self._at(state.member_key(self._cooling_domain), start)
                cools = graph.where(start.mask, graph.above(seconds, LEAST_SLACK), graph.constant(0.0))
                state.remember(
                    f"cooldowns:{self._name}", graph.where(cools, member, graph.constant(NONE)), seconds, turn
                )
        elif spans.cooldown is not None:
            ready = [self.after(spans.cooldown, start) for start in starts]
            write("ready", state.slot(f"ready:{self._name}"), ready)
        if spans.retry_after is not None and f"retry_after:{self._name}" in state:
            lengths = [self._at(spans.retry_after, start) for start in starts]
            write("retry_after", state.slot(f"retry_after:{self._name}"), lengths)

    def _at(self, node: Node, start: Start) -> Node:
        return self._graph.at_member(node, start.member, self.domain)

    def after(self, seconds: Node, start: Start) -> Node:
        """The timestamp that lies this long after a start."""
        graph = self._graph
        span = self._at(seconds, start)
        if graph.known(span) is None:
            span = graph.apply(Op.MAXIMUM, span, graph.constant(0.0))
        return graph.add(self._state.now(), span)
