"""One agent's rows of a run, and what they say of its options and its deciders."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from impel.compiler.compiled import ACTION, STARTED, TARGET, CompiledBrain, CompiledLayer, DeciderStep, ScoredAction
from impel.ir.program import Result
from impel.runtime.combinations import Combinations
from impel.runtime.deadline import check_deadline
from impel.runtime.requests.rows import Id
from impel.wording import listed

# Up to here a loop is quicker than a call of NumPy.
_FEW_ROWS = 200


class Option(NamedTuple):
    """`member` is its row in its action's domain."""

    action: ScoredAction
    member: int
    # `target`, and `targets` if there are several.
    keys: dict[str, Any]
    is_available: bool
    is_committed: bool
    score: float

    @property
    def target(self) -> Id | None:
        target: Id | None = self.keys["target"]
        return target

    def __str__(self) -> str:
        ids = self.keys.get("targets", self.keys).values()
        return self.action.name if self.target is None else f"{self.action.name} on {listed(map(str, ids))}"


class Trace:
    def __init__(
        self, compiled: CompiledBrain, rows: Callable[[Result], Sequence[float]], ids: Sequence[Sequence[Id]]
    ) -> None:
        """`ids` are those of the members that were sent, for each group."""
        self.rows = cache(rows)
        self.members = Combinations(compiled, ids)

    def number(self, result: Result, member: int = 0) -> float:
        return self.rows(result)[member]

    def holds(self, result: Result, member: int = 0) -> bool:
        return self.rows(result)[member] >= 0.5

    def where(self, result: Result) -> list[int]:
        """The rows in which it holds."""
        check_deadline()
        if len(degrees := self.rows(result)) > _FEW_ROWS:
            return list(np.flatnonzero(np.asarray(degrees) >= 0.5).tolist())
        return [row for row, degree in enumerate(degrees) if degree >= 0.5]

    def option(self, action: ScoredAction, member: int) -> Option:
        available, committed, score = (
            self.rows(each)[member] for each in (action.available, action.committed, action.score)
        )
        return Option(
            action, member, self.members.target_keys(action.domain, member), available >= 0.5, committed >= 0.5, score
        )

    def asked(self, compiled: CompiledBrain) -> list[DeciderStep]:
        """In the order in which they were asked."""
        return [step for step in compiled.deciders if self.holds(step.asked)]

    def chosen(self, compiled: CompiledBrain, layer: CompiledLayer) -> Option | None:
        action, member, _ = (int(self.number(result)) for result in choice_results(compiled, layer))
        return None if action < 0 else self.option(compiled.actions[action], max(member, 0))


def choice_results(compiled: CompiledBrain, layer: CompiledLayer) -> list[Result]:
    """The positions of its action and of the member, and whether that pair starts."""
    results = compiled.program.routines["decide"]
    return [results[layer.first + field]._replace(is_integer=False) for field in (ACTION, TARGET, STARTED)]
