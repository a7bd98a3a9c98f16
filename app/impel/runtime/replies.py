"""Words one agent's results as the parts of a reply."""

from collections.abc import Mapping, Sequence
from typing import Any

from impel.compiler.compiled import FIRST_OUTPUT, CompiledBrain, CompiledLayer
from impel.ir.program import NOTHING
from impel.runtime.combinations import Combinations
from impel.runtime.requests.rows import Id


def layer_reply(
    compiled: CompiledBrain, layer: CompiledLayer, head: Sequence[float], ids: Sequence[Sequence[Id]]
) -> dict[str, Any]:
    own, members = head[layer.first : layer.end], Combinations(compiled, ids)
    position, member, score, started = own[:FIRST_OUTPUT]
    action = compiled.actions[int(position)] if position >= 0 else None
    reply: dict[str, Any] = {
        "action": action and action.name,
        **(members.target_keys(action.domain, int(member)) if action and member >= 0 else {"target": None}),
        "score": action and score,
        "started": started >= 0.5,
        "outputs": {
            each.name: members.value(each, own[each.position : each.position + each.width])
            for each in compiled.outputs
            if each.actions is None or position in each.actions
        },
    }
    if layer.name:
        reply["held"] = layer.held is not None and head[layer.held] >= 0.5
    if layer.plan:
        cost, *steps = head[layer.plan]
        if steps[0] >= 0:
            reply["plan"] = [compiled.actions[int(step)].name for step in steps if step >= 0]
        if cost > NOTHING:
            reply["cost"] = cost
    return reply


def give_up_warnings(compiled: CompiledBrain, head: Sequence[float] | Mapping[int, float]) -> list[str]:
    return list(dict.fromkeys(warning for warning, position in compiled.give_ups if head[position] >= 0.5))
