"""How near each of an action's options comes to meeting its `when`."""

import numpy as np

from impel.compiler.compiled import CompiledBrain, ScoredAction
from impel.runtime.explaining.trace import Trace
from impel.runtime.requests.plain_lists import Array


def progress_through_gate(compiled: CompiledBrain, trace: Trace, action: ScoredAction) -> Array:
    """For each option, a number that is greater the more conditions it meets, the first of them counting most."""
    groups_of, ids = compiled.program.groups_of, trace.members.ids
    groups = groups_of(action.domain)
    progress = np.zeros([len(ids[group]) for group in groups])
    for order, (_, result) in enumerate(compiled.gate_conditions.get(action.name, ())):
        own = groups_of(result.domain)
        holds = np.reshape(np.asarray(trace.rows(result)) >= 0.5, [len(ids[group]) for group in own])
        aligned = holds.transpose(np.argsort([groups.index(group) for group in own]).tolist())
        progress += aligned.reshape([len(ids[group]) if group in own else 1 for group in groups]) * 0.5**order
    return progress.reshape(-1)
