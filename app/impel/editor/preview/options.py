"""The options of a what-if, as the editor lists them."""

from typing import Any, cast

from impel.compiler.compiled import CompiledBrain, ScoredAction
from impel.editor.schemas.previews import ActionOptions, Option
from impel.runtime.explaining.explanations import best_rows, explained_option
from impel.runtime.explaining.reasons import OptionReasons
from impel.runtime.explaining.trace import Trace

_MOST_OPTIONS = 200
_MOST_OF_ONE_ACTION = 20


class Options:
    def __init__(self, compiled: CompiledBrain, trace: Trace) -> None:
        self._compiled = compiled
        self._trace = trace
        self._reasons = OptionReasons(compiled, trace)
        self._best = {
            each.name: best_rows(each, trace, self._reasons.chosen_rows(each), _MOST_OPTIONS)
            for each in compiled.actions
        }

    def best_row(self, action: ScoredAction) -> int | None:
        """That of the chosen option, else of the highest that is available."""
        rows = self._best[action.name]
        return rows[0] if rows and self._trace.holds(action.available, rows[0]) else None

    def ranked(self) -> list[Option]:
        """The chosen first, then the available by priority and score, with those that compete before the others."""
        compiled, trace = self._compiled, self._trace
        competing = {compiled.actions[each].name for step in trace.asked(compiled) for each in step.actions}
        chosen = {(each.name, row) for each in compiled.actions for row in self._reasons.chosen_rows(each)}

        def rank(option: tuple[ScoredAction, int]) -> tuple[Any, ...]:
            action, row = option
            is_available, score = trace.holds(action.available, row), trace.number(action.score, row)
            return (
                (action.name, row) not in chosen,
                not is_available,
                is_available and action.name not in competing and compiled.has_several_targets,
                -action.priority if is_available and score > 0 else float("inf"),
                -score,
            )

        options = [(action, row) for action in compiled.actions for row in self._best[action.name]]
        return [self._explained(*option) for option in sorted(options, key=rank)[:_MOST_OPTIONS]]

    def of_action(self, action: ScoredAction, shown_row: int | None) -> ActionOptions:
        trace = self._trace
        rows = self._best[action.name][:_MOST_OF_ONE_ACTION]
        return ActionOptions(
            count=trace.members.count(action.domain),
            available=len(trace.where(action.available)),
            best=[self._explained(action, row) for row in rows if trace.holds(action.available, row)],
            shown=None if shown_row is None else self._explained(action, shown_row),
        )

    def _explained(self, action: ScoredAction, row: int) -> Option:
        return cast(Option, explained_option(self._trace.option(action, row), self._trace, self._reasons))
