"""What a brain answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from impel.runtime.state.batch_state import BatchState


@dataclass(slots=True)
class Decision:
    """One agent's decision. In a brain with layers, the choice is the first layer's, and `layers` has them all."""

    action: str | None
    """The chosen action's name, or None if nothing was chosen."""
    target: str | int | None
    """The id of the member that the action is for, as it was sent, or None if there is no target. For an action
    over several groups, it is the first group's member."""
    score: float | None
    """The chosen option's score, or None if nothing was chosen."""
    started: bool
    """Whether this action starts now on this target, rather than goes on. Without a `state`, any choice starts."""
    outputs: dict[str, Any]
    """The outputs of the brain and of the chosen action, by name."""
    state: dict[str, Any]
    """What the agent remembers. Pass it to the agent's next decision. It is plain JSON data, so it can be saved."""
    revision: str
    """A hash of the meaning of the brain that decided."""
    warnings: list[str]
    """What was ignored or given up, such as an unknown input. It is empty if nothing was."""
    seed: int | None = None
    """The seed that was used, or None if the brain makes no random draws."""
    ranked: list[dict[str, Any]] | None = None
    """The best options, each with `action`, `target` and `score`, or None unless `ranked` was asked for."""
    explain: dict[str, Any] | None = None
    """The values, options, rules and deciders behind the choice, or None unless `explain` was asked for."""
    plan: list[str] | None = None
    """The names of the actions that a plan or a lookahead found, or None where there is neither."""
    cost: float | None = None
    """The plan's cost, or None if there is none."""
    held: bool | None = None
    """Whether the first layer repeats its last result because it is not yet due. None in a brain without layers."""
    layers: dict[str, dict[str, Any]] | None = None
    """Each layer's decision by name, or None in a brain without layers.

    Each has `action`, `target`, `score`, `started`, `outputs` and `held`, and `plan` and `cost` where they apply.
    So has `targets`.
    """
    targets: dict[str, str | int] | None = None
    """The chosen member's id for each of the action's groups, or None unless it has several."""

    def to_dict(self) -> dict[str, Any]:
        """The decision as plain JSON data, as the server and the command line give it."""
        reply: dict[str, Any] = {
            "action": self.action,
            "target": self.target,
            "score": self.score,
            "started": self.started,
            "outputs": self.outputs,
            "state": self.state,
            "revision": self.revision,
        }
        if self.targets is not None:
            reply["targets"] = self.targets
        if self.plan is not None:
            reply["plan"] = self.plan
            if self.cost is not None:
                reply["cost"] = self.cost
        if self.layers is not None:
            reply["held"], reply["layers"] = self.held, self.layers
        return with_extras(reply, self)


@dataclass(slots=True, eq=False)
class BatchLayer:
    """What many agents chose in one layer, as arrays with an element for each agent."""

    action_index: NDArray[np.int64]
    """The position of each agent's action in `Brain.actions`, or -1 if nothing was chosen."""
    target_index: NDArray[np.int64]
    """The position of each agent's target among its own members of the group, or -1 if there is no target."""
    score: NDArray[np.float64]
    """The score of each agent's choice, or 0 if nothing was chosen."""
    started: NDArray[np.bool_]
    """Whether each agent's action starts now on its target, rather than goes on."""
    outputs: dict[str, NDArray[Any]]
    """An array for each output, by name. Where the chosen action does not return it: NaN, or None for an enum."""
    held: NDArray[np.bool_] | None
    """Whether the layer repeats each agent's last result because it is not yet due. None in a brain without layers."""
    plan: NDArray[np.int64] | None
    """A row of action indices for each agent, padded with -1 to the longest plan. None if the layer does not plan."""
    cost: NDArray[np.float64] | None
    """The cost of each agent's plan, or NaN where there is none. None if the layer does not plan."""
    target_indices: dict[str, NDArray[np.int64]] | None
    """For each group that an action is for, as `target_index`: -1 where the chosen action is not for that group. None
    unless some action is for several groups."""

    def __len__(self) -> int:
        return len(self.score)


@dataclass(slots=True, eq=False)
class BatchDecision(BatchLayer):
    """Many agents' decisions, as arrays with an element for each agent.

    In a brain with layers, the arrays are the first layer's, and `layers` has them all.
    """

    state: BatchState
    """What the agents remember. Pass it to the next batch. `state[i]` is the state of agent i alone."""
    revision: str
    """A hash of the meaning of the brain that decided."""
    warnings: list[str]
    """What was ignored or given up, such as an unknown input. It is empty if nothing was."""
    seed: int | None = None
    """The seed that was used, or None if the brain makes no random draws."""
    ranked: Sequence[list[dict[str, Any]]] | None = None
    """Each agent's best options, as in `Decision.ranked`, or None unless `ranked` was asked for."""
    explain: Sequence[dict[str, Any]] | None = None
    """Each agent's explanation, as in `Decision.explain`, or None unless `explain` was asked for."""
    layers: dict[str, BatchLayer] | None = None
    """Each layer's arrays by name, or None in a brain without layers."""


def with_extras(reply: dict[str, Any], decision: Decision | BatchDecision) -> dict[str, Any]:
    """Add the keys that a reply has only where they apply."""
    if decision.seed is not None:
        reply["seed"] = decision.seed
    if decision.warnings:
        reply["warnings"] = decision.warnings
    if decision.ranked is not None:
        reply["ranked"] = decision.ranked
    if decision.explain is not None:
        reply["explain"] = decision.explain
    return reply
