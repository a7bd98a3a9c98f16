"""Why each option won or lost, in a few words."""

from itertools import accumulate

import numpy as np

from impel.compiler.compiled import CompiledBrain, DeciderStep, DrawNotes, ScoredAction
from impel.compiler.deciders.utility import EDGE_SLACK
from impel.ir.program import Result
from impel.runtime.explaining.trace import Option, Trace, choice_results
from impel.schema.deciders import Utility
from impel.syntax.yaml.nodes import Path

CHOSEN, HELD = "chosen", "held, since its layer is not due to decide"


class _Pool:
    """The options of a draw, with their scores after inertia. Those of other priorities are not in it."""

    def __init__(self, trace: Trace, rivals: list[tuple[ScoredAction, Result]]) -> None:
        columns = [
            np.where(np.asarray(trace.rows(rival.available)) >= 0.5, trace.rows(pulls), -np.inf)
            for rival, pulls in rivals
        ]
        self._starts = dict(
            zip((rival.name for rival, _ in rivals), accumulate(map(len, columns), initial=0), strict=False)
        )
        self._pulls = np.concatenate(columns)
        available = np.flatnonzero(self._pulls > -np.inf)
        self._ranks = np.zeros(len(self._pulls), np.intp)
        self._ranks[available[np.argsort(-self._pulls[available], kind="stable")]] = np.arange(len(available))
        self._best = float(self._pulls.max())

    def standing(self, option: Option) -> tuple[int, float, float]:
        """Its rank, its score, and the best score."""
        if option.action.name not in self._starts:
            return 0, 0.0, 0.0
        at = self._starts[option.action.name] + option.member
        return int(self._ranks[at]), float(self._pulls[at]), self._best


class OptionReasons:
    def __init__(self, compiled: CompiledBrain, trace: Trace) -> None:
        self._compiled = compiled
        self._trace = trace
        self._chosen = [trace.chosen(compiled, layer) for layer in compiled.layers]
        self._pools: dict[Path, _Pool] = {}
        # For each action, its option to which the agent is committed.
        self._holders: dict[str, Option | None] = {}
        asked = trace.asked(compiled)
        self._deciding = {step.layer for step in asked}
        self._asked = {compiled.actions[position].name: step for step in asked for position in step.actions}

    def chosen_rows(self, action: ScoredAction) -> set[int]:
        return {chosen.member for chosen in self._chosen if chosen and chosen.action is action}

    def on(self, option: Option) -> str:
        for layer, chosen in enumerate(self._chosen):
            if chosen and chosen.action is option.action and chosen.member == option.member:
                return CHOSEN if layer in self._deciding else HELD
        if not option.is_available:
            return self._unavailable(option)
        if (step := self._asked.get(option.action.name)) is None:
            return "no decider that was asked lists it"
        winner = self._chosen[step.layer] if self._trace.number(step.choice) >= 0 else None
        if (
            winner
            and winner.is_committed
            and (step.kind != "utility" or winner.action.priority >= option.action.priority)
        ):
            return f"the agent is committed to {winner}"
        if step.kind in ("plan", "lookahead"):
            best = "cheapest plan" if step.kind == "plan" else "best sequence"
            return f"the {best} starts with {winner}" if winner else f"the {step.kind} yielded nothing"
        if winner is None or (step.kind == "utility" and option.score <= 0 and not option.is_committed):
            return "its score is not above 0"
        return self._outscored(option, winner, step)

    def _unavailable(self, option: Option) -> str:
        trace, action = self._trace, option.action
        if trace.holds(action.aborts, option.member):
            return f"its abort_if holds: {action.definition.abort_if}"
        if action.name not in self._holders:
            self._holders[action.name] = next(
                (trace.option(action, row) for row in trace.where(action.committed)), None
            )
        if holder := self._holders[action.name]:
            return f"the agent is committed to {holder}"
        if not trace.holds(action.gate, option.member):
            return f"its when does not hold: {self._unmet_conditions(option)}"
        return "it is cooling down"

    def _unmet_conditions(self, option: Option) -> str:
        """Those that its `when` joins by "and", or else all of it."""
        trace, action = self._trace, option.action
        positions = trace.members.positions(action.domain, option.member)
        unmet = (
            text
            for text, result in self._compiled.gate_conditions.get(action.name, ())
            if not trace.holds(result, trace.members.row(result.domain, positions) or 0)
        )
        return " and ".join(unmet) or str(action.definition.when)

    def _outscored(self, option: Option, winner: Option, step: DeciderStep) -> str:
        if option.action.priority < winner.action.priority:
            return f"{winner.action.name} has a higher priority"
        if isinstance(step.definition, Utility):
            if step.draw:
                return self._undrawn(option, winner, step, step.draw)
            pull = step.pulls[[self._compiled.actions[each].name for each in step.actions].index(winner.action.name)]
            if winner.score <= option.score and self._trace.number(pull, winner.member) != winner.score:
                return f"{winner} is running, and inertia keeps it ahead"
        return "it ties, and the first wins" if option.score == winner.score else f"{winner} scores higher"

    def _undrawn(self, option: Option, winner: Option, step: DeciderStep, draw: DrawNotes) -> str:
        compiled, trace = self._compiled, self._trace
        if step.path not in self._pools:
            rivals = zip(map(compiled.actions.__getitem__, step.actions), step.pulls, strict=True)
            self._pools[step.path] = _Pool(
                trace, [each for each in rivals if each[0].priority == winner.action.priority]
            )
        rank, own, best = self._pools[step.path].standing(option)
        top, within = int(trace.number(draw.top)), trace.number(draw.within)
        if own < best * ((1 - within) * EDGE_SLACK):
            return f"it is not within {within:.0%} of the best, so it was not in the draw"
        if top == 1 and rank and option.score < winner.score:
            return f"{winner} scores higher"
        if top and rank >= top:
            return f"it is not among the best {top}, so it was not in the draw"
        if not trace.holds(choice_results(compiled, compiled.layers[step.layer])[-1]):
            return f"{winner} is running, so there was no new draw"
        return f"the draw went to {winner}"
