"""Answers "why not?"."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from typing_extensions import TypedDict

from impel.compiler.compiled import CompiledBrain
from impel.errors import refusal
from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.explaining.explanations import explanation_results
from impel.runtime.explaining.trace import Trace
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.options import rows_with, sent_ids
from impel.tools.analysis.replay import Replayer
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.space import Space
from impel.tools.analysis.why.question import asked_positions
from impel.tools.analysis.why.reasons import reason_for
from impel.tools.analysis.why.remedies import Remedies
from impel.wording import listed, normalised, quoted, suggest_or_list

_MOST_OPTIONS = 100


class WhyNot(TypedDict):
    # What stopped it.
    reason: str
    # What would make it win, or how long that was looked for. Empty if it wins as it is.
    remedy: str
    # The changed request, in which it wins.
    request: dict[str, Any] | None


def why_not(
    brain: Brain,
    request: Mapping[str, Any],
    action: str,
    target: Any = None,
    seed: int = 0,
    targets: Mapping[str, Any] | None = None,
) -> WhyNot:
    """Raises RequestError. `target` is an id or a list of them, and `targets` are ids by group. Else any will do."""
    blueprint, action = blueprint_of(brain), normalised(action)
    if action not in brain.actions:
        raise refusal("action", f"There is no action {quoted(action)}.{suggest_or_list(action, brain.actions)}")
    compiled, position = blueprint.compiled, brain.actions.index(action)
    given = {key: value for key, value in request.items() if key not in ("explain", "ranked") and value is not None}
    # A draw must fall the same way each time that it is tried.
    given |= {"seed": given.get("seed", seed)} if compiled.state.is_random else {}
    # An explanation would leave out most of a large action's options.
    _, columns = Replayer(blueprint, explanation_results(compiled)).replay(given)
    trace = Trace(compiled, lambda result: columns[result].data, sent_ids(compiled, given))
    scored = compiled.actions[position]
    ids = {group: trace.members.ids[compiled.group_names.index(group)] for group in scored.definition.groups}
    unnamed = target if isinstance(target, list) else [] if target is None else [target]
    asked = asked_positions(action, ids, unnamed, targets or {})
    wanted = {group: ids[group][at] for group, at in asked.items()}
    name = f"{action} on {listed(map(str, wanted.values()))}" if wanted else action

    def wins_in(layer: int, run: Run) -> Array:
        members = run.members(layer) if asked else {}
        return np.asarray(np.all([run.actions(layer) == position, *(members[g] == asked[g] for g in asked)], axis=0))

    def wins(run: Run) -> Array:
        return np.asarray(np.any([wins_in(layer, run) for layer in range(len(compiled.layers))], axis=0))

    player = Player(blueprint, Space([blueprint]))
    if wins(player.ask(given))[0]:
        return WhyNot(reason=f"{name} was chosen.", remedy="", request=None)
    available, scores = trace.rows(scored.available), trace.rows(scored.score)
    rows = sorted(
        rows_with(compiled, trace.members, scored, wanted), key=lambda row: (available[row] < 0.5, -scores[row])
    )
    reason = reason_for(compiled, trace, position, rows[0] if rows else None)
    remedies = Remedies(player, wins, _foremost(compiled, trace, scored.domain, rows), seed)
    if found := remedies.first(given, {group: len(own) for group, own in ids.items() if group in player.space.groups}):
        return WhyNot(reason=reason, remedy=f"{name} wins if {listed(found.clauses)}.", request=found.request)
    remedy = f"No change that makes it win was found in {remedies.tries:,} tries."
    return WhyNot(reason=reason, remedy=remedy if remedies.tries else "It has no input to change.", request=None)


def _foremost(compiled: CompiledBrain, trace: Trace, domain: int, rows: Sequence[int]) -> dict[str, list[int]]:
    """By group, the members that most likely matter: of the best of these options, of the winners, of the rest."""
    chosen = filter(None, (trace.chosen(compiled, layer) for layer in compiled.layers))
    options = [(domain, row) for row in rows[:_MOST_OPTIONS]]
    options[1:1] = [(each.action.domain, each.member) for each in chosen]
    found = defaultdict[str, list[int]](list)
    for group, position in (pair for option in options for pair in trace.members.positions(*option).items()):
        found[compiled.group_names[group]].append(position)
    return found
